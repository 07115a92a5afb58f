"""Beside `planted`: the corners where another tool's quoting, clock or arithmetic could change a verdict."""

from datetime import UTC, date, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

import pyarrow as pa

from support.checking import column, contract, sql_rule, table
from support.planted import stored, valid_values

_ZONE = "America/Sao_Paulo"
_TEXTS = ["two\nlines", "${env.HOME}", r"a\:b", " :c", "{batch}", "%s %(x)s", "1", ""]


def plant_corners(folder):
    now, columns, levels = datetime.now(UTC), [], []

    def add(name, logical, values, physical=None, kind=None, **more):
        columns.append((column(name, logical, physical, **more), pa.array([*values, *[None] * 10][:10], kind)))

    def aged(name, logical, value, hours, what="freshness", kind=None, **more):
        add(name, logical, [value], kind=kind, **more)
        levels.append({"property": what, "value": hours, "unit": "h", "element": f"corners.{name}"})

    add("texts_ok", "string", _TEXTS, quality=[valid_values(_TEXTS)])
    add("texts_bad", "string", ["two\n  lines"], quality=[valid_values(_TEXTS)])
    add("renamed", "integer", [1, 1], physicalName="Stored Name", unique=True, required=True, options={"maximum": 1})
    add('say "hi"', "integer", [1, 1], unique=True, options={"minimum": 1})
    add("nan", "number", [1.0, float("nan")], "double", options={"minimum": 0, "maximum": 2})
    add("tenths", "number", [0.3, 0.7], "double", options={"multipleOf": 0.1, "maximum": 0.7})
    add("whole", "number", [1, 2], options={"minimum": 1})
    add("token", "string", [UUID(int=1).bytes], kind=pa.uuid(), options={"format": "uuid", "minLength": 37})
    add("short", "string", ["abcd"], "varchar(3)")
    add("flag", "boolean", [True, False], quality=[valid_values([True])])
    add("day", "string", ["2023-02-29"], options={"format": "date"})
    add("looks_ahead", "string", ["ab1", "b1"], options={"pattern": r"^(?=.*\d)(?!b)[a-z]{1,2}"})
    add("twice", "string", ["a"], required=True, quality=[{"metric": "nullValues", "mustBe": 0}])
    noon = datetime(2024, 1, 1, 12)
    for name, value in {"naive": noon, "instant": noon.replace(tzinfo=UTC)}.items():
        add(name, "timestamp", [value], options={"minimum": "2024-01-01T12:00:00", "maximum": "2024-01-01T09:00-03:00"})
    local, there = now.astimezone(ZoneInfo(_ZONE)) - timedelta(hours=1), {"options": {"defaultTimezone": _ZONE}}
    for verdict, hours in {"ok": 2, "bad": 0.5}.items():
        aged(f"wall_{verdict}", "timestamp", local.replace(tzinfo=None), hours, **there)
        aged(f"zoned_{verdict}", "timestamp", local, hours, **there)
        aged(f"kept_{verdict}", "timestamp", local, hours, "retention")
    aged("day_ok", "date", now.date() - timedelta(days=1), 48)
    aged("day_bad", "date", now.date() - timedelta(days=2), 47)
    aged("never", "timestamp", None, 1, kind=pa.timestamp("us"))
    add("days", "date", [date(2024, 1, 1)], quality=[valid_values(["2024-01-01"])])
    quality = [
        {"id": "on_an_end", "metric": "rowCount", "mustBeBetween": [10, 20]},
        {"id": "off_an_end", "metric": "rowCount", "mustNotBeBetween": [10, 10]},
        {"id": "two_limits", "metric": "rowCount", "mustBeGreaterThan": 1, "mustBeLessThan": 9.5},
        sql_rule("SELECT MAX(whole) FROM {object} WHERE whole > 9", "no_value"),
        sql_rule("SELECT MAX(LENGTH('two\nlines')) FROM {object}", "broken_line", mustBe=9),
        sql_rule('WITH c AS (SELECT 1 FROM corner_cases) SELECT COUNT(*) FROM c, "corner_cases"', "bare", mustBe=100),
        sql_rule("SELECT COUNT(*) = 10 FROM {object}; -- all", "truth", mustBe=1),
        sql_rule("SELECT COUNT(*) FROM {object} a JOIN {object} b ON a.whole::int = b.whole", "joined", mustBe=2),
        sql_rule("SELECT COUNT(*) FROM {object}\nWHERE texts_ok IN (' :c', 'a\\:b', '%s %(x)s')", "texts", mustBe=3),
    ]
    promised = [*(each for each, _ in columns), column("absent")]
    described = table(*promised, name="corners", physicalName="corner_cases", quality=quality)
    path = contract(described, path=folder / "corners.odcs.yaml", status="active", slaProperties=levels)
    data = {each.get("physicalName", each["name"]): values for each, values in columns}
    return stored(path, {"corners": data}, {"corners": "corner_cases"})
