import random
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from support.projects import Project, column

INPUTS = [column("a", "decimal(18,2)"), column("b", "decimal(18,4)"), column("n", "integer"), column("d", "date")]


def derived(expression, kind, row):
    project = Project([*INPUTS, column("x", kind)], {"columns": {"x": {"derive": expression}}})
    project.load(f"a;b;n;d;extra\n{row}\n;;;;\n;;;2026-01-01;\n")
    return project.blame().get(2) or project.values("x")[0]


@pytest.mark.parametrize(
    ("expression", "kind", "row", "expected"),
    [
        ("a / n", "decimal(18,2)", "2.01;;2;;", Decimal("1.01")),
        ("a / n", "decimal(18,2)", "-2.01;;2;;", Decimal("-1.01")),
        ("a / n * n", "decimal(18,2)", "9007199254740993.01;;3;;", Decimal("9007199254740993.01")),
        ("a * b", "decimal(38,2)", "9999999999999999.99;1000.0005;;;", Decimal("10000004999999999990.00")),
        ("n * n", "decimal(38,0)", ";;10000000000;;", 10**20),
        ("b::double", "decimal(9,2)", ";1.0050;;;", Decimal("1.01")),
        ("a / n", "number", "1;;8;;", 0.125),
        ("n / 2", "integer", ";;5;;", 3),
        ("a / n", "decimal(18,2)", "1;;0;;", ["x.derive"]),
        ("a / (b / n)", "decimal(18,2)", "1;1;0;;", ["x.derive"]),
        ("sqrt(a) / n", "number", "4;;0;;", ["x.derive"]),
        ("a / nullif(n, 0)", "decimal(18,2)", "1;;0;;", None),
        ("case when n = 0 then 0 else a / n end", "decimal(18,2)", "1;;0;;", 0),
        ("a * 1000", "decimal(4,2)", "1;;;;", ["x.type"]),
        ("a / n = 0.1", "boolean", "0.30;;3;;", True),
        ("d + n", "date", ";;3;2026-01-30;", date(2026, 2, 2)),
        ("date_trunc('month', d)", "date", ";;;2026-01-30;", date(2026, 1, 1)),
        ("d + interval (n) hour", "date", ";;3;2026-01-30;", ["x.type"]),
        ("d", "timestamp", ";;;2026-01-30;", datetime(2026, 1, 30, tzinfo=UTC)),
        ("substr(extra, 3)", "integer", ";;;;P-17", 17),
        ("substr(extra, 3)", "integer", ";;;;P-1.7", ["x.type"]),
        ("extra::int + 1", "integer", ";;;;abc", ["x.derive"]),
        ("_file || ':' || _line || ':' || _load", "string", ";;;;e", "data.csv:2:1"),
    ],
)
def test_a_derived_value(expression, kind, row, expected):
    assert derived(expression, kind, row) == expected


def test_columns_are_derived_in_the_order_that_they_need():
    steps = {"c": {"derive": "b + 1"}, "b": {"derive": "a * 2"}, "a": {"derive": "a / 100"}}
    project = Project([column(name, "decimal(9,2)") for name in "cba"], {"columns": steps})
    project.load("a\n150\nx\n")
    assert project.silver() == [{"c": 4, "b": 3, "a": Decimal("1.5")}]
    assert project.blame() == {3: ["a.type"]}


def test_now_is_when_the_row_arrived_so_a_rebuild_gives_the_same():
    steps = {"at": {"derive": "now()"}, "same": {"derive": "current_date = _ingestao_em::date"}}
    project = Project([column("a"), column("at", "timestamp"), column("same", "boolean")], {"columns": steps})
    started = datetime.fromisoformat(project.load("a\n1\n")["started_at"])
    project.run("--rebuild")
    assert project.silver() == [{"a": "1", "at": started, "same": True}]


def test_a_null_condition_neither_drops_nor_invalidates_and_a_failed_one_invalidates():
    project = Project([column("id"), column("n", "integer")], "checks: {big: 10 / n > 1}\ndrop: {three: n = 3}")
    project.load("id,n\na,\nb,0\nc,3\nd,20\n")
    assert (project.values("id"), project.blame()) == (["a"], {3: ["big"], 4: ["three"], 5: ["big"]})


def half_away(value, places):
    whole = int(abs(value) * 10**places + Fraction(1, 2))
    return Fraction(whole if value >= 0 else -whole, 10**places)


FORMS = [
    ("({} + {})", lambda x, y: x + y),
    ("({} - {})", lambda x, y: x - y),
    ("({} * {})", lambda x, y: x * y),
    ("({} / {})", lambda x, y: x / y),
    ("({} / {})", lambda x, y: x / y),
    ("greatest({}, {})", max),
    ("abs({} / {})", lambda x, y: abs(x / y)),
    ("round({} / {}, 1)", lambda x, y: half_away(x / y, 1)),
    ("floor({} / {})", lambda x, y: x // y),
    ("ceil({} / {})", lambda x, y: -(-x // y)),
    ("cast({} / {} as decimal(18, 3))", lambda x, y: half_away(x / y, 3)),
    ("coalesce(null, -({} / {}))", lambda x, y: -x / y),
    ("if({0} / 3 between -1 and {1}, {0} / 7, {1})", lambda x, y: x / 7 if -1 <= x / 3 <= y else y),
]


def expression(rng, depth):
    if depth == 0:
        leaf = rng.choice(["a", "b", "n", "3", "0.7"])
        return leaf, lambda row: Fraction(row.get(leaf, leaf))
    (shape, apply), (left, first), (right, second) = (
        rng.choice(FORMS),
        expression(rng, depth - 1),
        expression(rng, rng.randrange(depth)),
    )
    return shape.format(left, right), lambda row: apply(first(row), second(row))


@pytest.mark.parametrize("seed", range(8))
def test_random_arithmetic_equals_fractions_rounded_once(seed):
    rng = random.Random(seed)
    formulas = {f"x{at}": expression(rng, 2) for at in range(6)}
    rows = [
        {
            "a": f"{rng.randint(-999, 999) / 100:.2f}",
            "b": f"{rng.randint(-9, 9) / 16:.4f}",
            "n": str(rng.randint(-8, 8)),
        }
        for _ in range(60)
    ]
    steps = {name: {"derive": text} for name, (text, _) in formulas.items()}
    project = Project([*INPUTS[:3], *(column(name, "decimal(18,2)") for name in formulas)], {"columns": steps})
    project.load("a;b;n\n" + "".join(";".join(row.values()) + "\n" for row in rows))
    kept, rejected = [], set()
    for line, row in enumerate(rows, start=2):
        try:
            kept.append([half_away(Fraction(value(row)), 2) for _, value in formulas.values()])
        except ZeroDivisionError:
            rejected.add(line)
    assert [[Fraction(row[name]) for name in formulas] for row in project.silver()] == kept
    assert project.blame().keys() == rejected


def test_expressions_see_times_in_the_contracts_zone():
    columns = [column("ts", "timestamp", defaultTimezone="America/Sao_Paulo"), column("day", "date")]
    project = Project(columns, "columns: {day: {derive: 'ts::date'}}")
    project.load("ts\n2026-01-31 22:30\n")
    assert project.silver() == [{"ts": datetime(2026, 2, 1, 1, 30, tzinfo=UTC), "day": date(2026, 1, 31)}]
