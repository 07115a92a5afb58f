"""`run` against the design's rules, written again in plain Python."""

import csv
import io
import random
import re
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from support.projects import Project, column

NAMES = [
    "id",
    "Preço",
    "unit price",
    "in/out",
    'a"b',
    "order",
    "select",
    "2024",
    "it's",
    "x;y",
    "ação",
    "a.b",
    "%s",
    "line",
]
KEYS = ["a", "b", "ç", "A", 'say "hi"', "x;y", "two\nlines", "d'água", " a", ""]
PRICES = ["12,90", "0,01", "199.90", "1.299,90", "0", "-5", "", "abc", "12,9051", "10", "33,33", "R$ 7,50", "N/A"]
QUANTITIES = ["1", "2", "3", "3.0", "7", "0", "-3", "", "1.7", "x"]
DAYS = ["2026-01-01", "2026-01-02", "2026-01-02", "2026-01-03", "", "2026-02-30"]
STATUSES = ["pago", "pago", " PAGO ", "cancelado", "anulado", "", "outro"]
BROKEN = object()


def number(text, places):
    text = text.removeprefix("R$ ")
    if text in ("", "N/A"):
        return None
    plain = text.replace(".", "").replace(",", ".") if "," in text else text
    if not re.fullmatch(r"-?\d+(\.\d+)?", plain) or (Fraction(plain) * 10**places).denominator != 1:
        return BROKEN
    return Fraction(plain)


def day(text):
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        return BROKEN


def cents(value):
    whole = int(abs(value) * 100 + Fraction(1, 2))
    return Decimal(whole if value >= 0 else -whole).scaleb(-2)


def judged(cells):
    """The row's values, and the positions of the columns to blame."""
    key, part, price, quantity, when, status = cells
    price, quantity, when = number(price, 2), number(quantity, 0), day(when)
    status = status.strip().lower()
    status = {"anulado": "cancelado", "": "pago"}.get(status, status)
    blamed = {at for at, value in ((2, price), (3, quantity), (4, when)) if value is BROKEN}
    blamed |= {2} if price is None or (price is not BROKEN and price < 0) else set()
    blamed |= {5} if status not in ("pago", "cancelado") else set()
    share = None
    if price not in (None, BROKEN) and quantity is not BROKEN:
        blamed |= {6} if quantity == 0 else set()
        share = cents(price / quantity * Fraction(11, 10)) if quantity else None
    if blamed:
        return None, blamed
    return [key or None, part or None, cents(price), quantity and int(quantity), when, status, share], blamed


def reference(rows, keep):
    outcomes, valid = {}, {}
    for line, cells in rows.items():
        values, blamed = judged(cells)
        if blamed:
            outcomes[line] = ("invalid", blamed)
        else:
            valid[line] = values
    for line, values in valid.items():
        rivals = [at for at, other in valid.items() if other[:2] == values[:2]] if any(values[:2]) else [line]
        dated = [at for at in rivals if valid[at][4]]
        winner = (max if keep == "last" else min)(dated or rivals, key=lambda at: (valid[at][4] or date.min, at))
        if winner != line:
            outcomes[line] = ("duplicate", f"t:L1-{winner}")
        elif values[5] == "cancelado":
            outcomes[line] = ("dropped", None)
    return [values for line, values in valid.items() if line not in outcomes], outcomes


def written(names, rows, rng):
    """The file, and its rows by the line on which each starts."""
    text, by_line = io.StringIO(), {}
    style = {"quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), "lineterminator": rng.choice(["\n", "\r\n"])}
    writer, order = csv.writer(text, delimiter=rng.choice(";,\t|"), **style), rng.sample(range(6), 6)
    writer.writerow([names[at] for at in order])
    for cells in rows:
        by_line[text.getvalue().count("\n") + 1] = cells
        writer.writerow([cells[at] for at in order])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "cp1252"])), by_line


@pytest.mark.parametrize("seed", range(30))
def test_every_row_has_the_reference_outcome_and_values(seed):
    rng = random.Random(seed)
    names, keep = rng.sample(NAMES, 7), rng.choice(["first", "last"])
    pools = (rng.sample(KEYS, 4), ["", "x"], PRICES, QUANTITIES, DAYS, STATUSES)
    rows = [[rng.choice(pool) for pool in pools] for _ in range(rng.randint(0, 60))]
    rows.insert(rng.randint(0, len(rows)), ["k", "", "10", "3", "", "pago"])
    content, by_line = written(names, [cells for cells in rows if any(cells)], rng)
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    columns = [
        column(names[0]),
        column(names[1]),
        column(names[2], "decimal(12,2)", required=True, minimum=0),
        column(names[3], "integer"),
        column(names[4], "date"),
        column(names[5], required=True, pattern="^(pago|cancelado)$"),
        column(names[6], "decimal(18,2)"),
    ]
    pipeline = {
        "columns": {
            names[5]: {"clean": ["trim", "lower"], "map": {"anulado": "cancelado"}, "default": "pago"},
            names[6]: {"derive": f"{quoted[2]} / {quoted[3]} * 1.1"},
        },
        "dedupe": {"key": names[:2], "order_by": names[4], "keep": keep},
        "drop": {"cancelado": f"{quoted[5]} = 'cancelado'"},
    }
    project = Project(columns, pipeline)
    project.load(content)

    silver, outcomes = reference(by_line, keep)
    assert [list(row.values()) for row in project.silver()] == silver
    found = {}
    for reject in project.rejects():
        assert reject["raw"] == dict(zip(names, by_line[reject["line"]], strict=False))
        blamed = {names.index(reason["column"]) for reason in reject["reasons"] if reject["outcome"] == "invalid"}
        found[reject["line"]] = (reject["outcome"], blamed or reject["beaten_by"])
    assert found == outcomes
