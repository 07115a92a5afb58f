"""Every function that a server allows gives DuckDB's value, and fails on the rows where DuckDB's does."""

import math
import random
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial

import pyarrow as pa
import pytest
import sqlglot

from lastro.contract.types import DataType
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Location
from lastro.pipeline.computing import Computer
from lastro.pipeline.expressions import Expression
from lastro.rules import sql
from lastro.warehouse.layers import Layers, PlainNames, in_pieces
from lastro.warehouse.portable.computer import ServerComputer
from lastro.warehouse.portable.dialects import DIALECTS
from lastro.warehouse.portable.sheet import Sheet

moment = partial(datetime, tzinfo=UTC)
MONEY = [Decimal(each) for each in ("0.00", "2.50", "-2.50", "0.05", "1.00", "-1.00", "9999999999.99", "12.35")]
DAYS = [date(2026, 1, 31), date(2024, 2, 29), date(1969, 12, 31), date(2026, 12, 27), date(2000, 3, 1)]
MOMENTS = [moment(2026, 1, 31, 1, 2, 3), moment(2024, 2, 29, 23, 59, 59, 500_000), moment(1969, 12, 31, 12)]
WORDS = [
    "",
    "a",
    "São Paulo",
    "  x y\u00a0",
    "ABC-123-z",
    "100%",
    "a_b",
    "Z",
    "l1\nl2",
    "R$ 1.234,50",
    "ab😀cd",
    "a\\b",
]
NUMERALS = ["12", " -7 ", "1.5", "2.555", "1e3", ".5", "x", "", "99999999999999999999", "true", "N", "0"]
DATES = ["2026-01-31", "2026/1/5", "2026-02-30", "2026-03-04 10:20:30", "2026-03-04T23:20:30-03:00", "31/01/2026", "x"]
COLUMNS = {
    "i": (pa.int64(), [0, 1, -1, 7, -7, 25, 2**63 - 1, -(2**63)]),
    "j": (pa.int64(), [0, 1, -1, 2, 3, -4, 13]),
    "m": (pa.decimal128(12, 2), MONEY),
    "n": (pa.decimal128(12, 2), MONEY),
    "r": (pa.decimal128(20, 6), [Decimal(each) for each in ("0.000001", "5.123456", "-0.333333", "0", "99999999999")]),
    "x": (pa.float64(), [0.0, 2.5, -2.5, 3.5, 0.1, 1.005, 12345678.25, 1e308, -1e-300]),
    "y": (pa.float64(), [0.0, 2.0, -0.5, 1e308, 1e-300]),
    "s": (pa.string(), WORDS),
    "u": (pa.string(), ["", "a", "Z", "-", "São", "z"]),
    "v": (pa.string(), NUMERALS),
    "w": (pa.string(), [*DATES, "5/1/2026 07:08"]),
    "d": (pa.date32(), DAYS),
    "e": (pa.date32(), DAYS),
    "t": (pa.timestamp("us", "UTC"), MOMENTS),
    "b": (pa.bool_(), [True, False]),
}
GROUPS = {
    "exact": """
        i + j; i - j; i * j; -i; abs(i); i // j; i % j; sign(i); sign(m); m + n; m - i; m * i; m * n; -m; abs(m); m % n
        r * m; r * r; r + m; m * 1.0825; round(m); round(m, 1); round(m, -1); round(j * 5, -1); floor(m); ceil(m)
        trunc(m); trunc(r, 2); m::int; i::smallint; r::decimal(6, 2); try_cast(r as decimal(6, 2)); m::double
        b::int; j::boolean; try(i * j); j + null""",
    "quotients": "m / n; m / n > 1; floor(m / n); m // n",
    "shares": "round(m / j, 2); i / j; (m - n) / n * 100",
    "guarded": "coalesce(m / nullif(n, 0), 0); case when j > 0 then m / j else 0 end",
    "doubles": """
        x + y; x - y; x * y; x / y; -x; abs(x); round(x); round(x, 2); floor(x); ceil(x); trunc(x); x::bigint; sign(x)
        x::decimal(12, 2); sqrt(x); pow(y, 2); x / y > 1; isnan(x / y); isfinite(x * y); x = m; greatest(x, y); floor(j)
        case when abs(x) between 0.01 and 1e9 then x::text end""",
    "logic": """
        i = m; s < u; s >= u; s <> u; j between -1 and 2; u not between 'A' and 'b'; j in (1, 2, null)
        u not in ('a', 'Z')
        i is null; b is true; b is not false; not b; b and j > 0; b or j > 0; i is distinct from j; d > '2025-01-01'
        s is not distinct from u; coalesce(i, j, 0); ifnull(m, i * j); nullif(j, 1); greatest(i, m); least(s, u); d < t
        if(b, s, u); case j when 1 then 'one' when 2 then s end; case when j = 0 then 0 else i % j end
        case when j <> 0 and 7 % j = 1 then 1 else 2 end; case when j = 0 or 7 % j = 1 then 1 end; j = 0 or 7 % j = 1
        j <> 0 and 7 % j = 1; v = 12""",
    "text": r"""
        upper(s); lower(s); length(s); reverse(u); trim(s); ltrim(s, ' a'); rtrim(s); s || u; s || j || m || d || b
        concat(s, '-', j); concat_ws(', ', s, u, j); substring(s, 2, 3); substring(s, j); substring(s, 3, j); left(s, j)
        substring(s, j, 2); right(s, j); lpad(s, 5, '0'); rpad(s, 4, 'xy'); replace(s, u, '!'); strpos(s, u)
        contains(s, u); starts_with(s, u); ends_with(s, u); split_part(s, '-', 2); split_part(s, '-', -1)
        strip_accents(s); md5(s); sha256(s); r::text""",
    "patterns": r"""
        s like 'a%'; s not like '_'; s ilike 'são%'; s like '%!%' escape '!'; s like 'a\b'; s like 'l%2'
        regexp_matches(s, '^\w+$'); regexp_matches(s, 'abc', 'i'); regexp_full_match(s, '.+'); s similar to 'a.*'
        regexp_matches(s, 'y\s'); regexp_replace(s, '[^0-9]', '', 'g'); regexp_replace(s, '([a-z])', '<\1$>')
        regexp_replace(s, 'R\$|\.', '', 'g'); regexp_extract(s, '[0-9]+'); regexp_extract(s, '(\w+)-(\d+)', 2)""",
    "casts": """
        v::bigint; v::decimal(6, 2); v::double; v::boolean; try_cast(v as int); w::date; w::timestamp; w::timestamptz
        strptime(w, '%d/%m/%Y'); try_strptime(w, '%d/%m/%Y %H:%M'); t::date; d::timestamptz; date(t)""",
    "dates": """
        d + j; d - j; d - e; d + interval 1 month; d - interval (j) year; t + interval '3 days'; t - interval 90 minute
        date_add(d, interval 2 week); t + interval (j) quarter; year(d); quarter(t); month(t); day(t); hour(t)
        minute(t)
        second(t); dayofweek(d); isodow(d); dayofyear(t); extract(month from d); date_part('dow', t); last_day(d)
        date_trunc('month', t); date_trunc('week', d); date_trunc('hour', t); date_trunc('year', d)
        make_date(2026, j, 31)
        date_diff('day', d, t); date_diff('month', d, e); date_diff('year', e, d); date_diff('hour', d, t)
        strftime(t, '%d/%m/%Y %H:%M:%S')""",
}


def rows():
    chance, size = random.Random(8), 72
    columns = {"at": list(range(size))}
    for name, (kind, values) in COLUMNS.items():
        column = ([*values, None] * size)[:size]
        chance.shuffle(column)
        columns[name] = pa.array(column, kind)
    return pa.table(columns)


def expression(text):
    return Expression(sqlglot.parse_one(text, read="duckdb"), text, Location("p.yaml", 3), ())


def computed(computer, texts):
    """Each expression's value, and whether it failed."""
    for at, text in enumerate(texts):
        each = expression(text)
        tree, _ = computer.value(each, DataType("decimal", precision=18, scale=4) if "/" in text else None)
        value = computer.attempted(tree, each)
        yield from (sql.named(value, f"value {at}"), sql.named(computer.failed(tree, value, each), f"failed {at}"))


def comparable(value):
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC)
    return "nan" if isinstance(value, float) and math.isnan(value) else value


@pytest.mark.parametrize(
    ("group", "zone"), [*((group, None) for group in GROUPS), ("dates", "America/Sao_Paulo"), ("casts", "Asia/Tokyo")]
)
def test_a_server_computes_what_duckdb_does(site, group, zone):
    texts = [text.strip() for line in GROUPS[group].strip().splitlines() for text in line.split("; ")]
    table = rows()
    site.store("sample", table)
    with DuckDB() as local, site.engine() as engine:
        local.register("sample", table)
        local.set_zone(zone)
        types = dict(local.describe(sql.select([sql.exp.Star()], sql.table("sample"))))
        columns = [sql.column("at"), *computed(Computer(local, dict(types)), texts)]
        expected = local.fetch(sql.select(columns, sql.table("sample")))
        sheet, plain = Sheet(DIALECTS[engine.dialect], zone), PlainNames()
        columns = [sql.column("at"), *computed(ServerComputer(sheet, local, dict(types)), texts)]
        stored = engine.locate([site.server.get("schema") or site.server["dataset"], "sample"])
        first = sql.select((sql.named(sql.column(name), plain[name]) for name in types), stored)
        query = in_pieces(engine, Layers(sheet, plain, {}).query(first, [], columns))
        found = sorted(engine.fetch(query), key=lambda row: row[0])
    differences = {}
    for inputs, ours, theirs in zip(table.to_pylist(), expected, found, strict=True):
        for at, text in enumerate(texts):
            wanted, given = (tuple(map(comparable, row[1 + 2 * at : 3 + 2 * at])) for row in (ours, theirs))
            if wanted != given:
                used = {column.name: inputs[column.name] for column in expression(text).tree.find_all(sql.exp.Column)}
                differences.setdefault(text, f"{text}: {used} gives {given}, not {wanted}")
    assert not differences, "\n".join(differences.values())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("levenshtein(s, 'a') > 1", "`levenshtein`"),
        ("1 + ln(j)", "`ln`"),
        ("pow(j, 3)", "`pow"),
        ("s like s", "s LIKE s"),
        ("regexp_extract(s, 'a|ab')", "`regexp_extract`"),
        ("regexp_replace(s, 'a*', '-', 'g')", "`regexp_replace`"),
        ("strftime(t, '%B')", "`strftime`"),
        ("[j, 2][1]", "[j, 2]"),
    ],
)
def test_anything_else_is_refused_by_name_and_line(text, named):
    types = {"s": DataType("string"), "j": DataType("integer", bits=64), "t": DataType("timestamp", zoned=True)}
    with DuckDB() as local, pytest.raises(LastroError) as raised:
        list(computed(ServerComputer(Sheet(DIALECTS["postgres"]), local, types), [text]))
    assert str(raised.value).startswith("p.yaml:3: ")
    assert named in str(raised.value)
