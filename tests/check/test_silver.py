"""What `run` publishes, `test` passes."""

import csv
import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from support import write
from support.checking import column, contract, not_passed, table

import lastro

CLOCK = column("at", "time", options={"maximum": "12:00"})
ITEM = column("item", "object", properties=[column("n", "integer", "uint8", options={"minimum": 1}), CLOCK])
PAIRS = {"key": column("k", "string", "varchar(2)"), "value": column("v", "number", "float", options={"maximum": 0.1})}

# A column, a text that suits it, and others that may not.
KINDS = [
    (column("", "string", "varchar(3)"), "ção", "abcd", " "),
    (column("", "string", "char(2)", options={"format": "uf"}), "SP", "sp"),
    (column("", "string", "uuid", options={"format": "uuid"}), "123e4567-e89b-12d3-a456-426614174000", "x"),
    (column("", "string", "jsonb"), "{}", "{"),
    (column("", "string", options={"pattern": "^[a-z]+$", "enum": ["a", "B"]}), "a", "B", "c"),
    (column(""), "anything", "1"),
    (column("", None, "bytea"), "bytes", "é"),
    (column("", "integer", "tinyint"), "127", "128", "1.5"),
    (column("", "integer", "int", options={"multipleOf": 3}), "9", "10", "3.0"),
    (column("", "integer", "uint16"), "65535", "-1"),
    (column("", "integer", "ubigint", options={"minimum": 1}), "18446744073709551615", "0"),
    (column("", "integer", "hugeint"), "9" * 38, "9" * 39),
    (column("", "integer", "NUMBER(38,0)", options={"format": "i8"}), "5", "500"),
    (column("", "number", "bigint"), "5", "5.5"),
    (column("", "number", "decimal(6,2)", options={"exclusiveMinimum": 0}), "1.299,90", "0", "12,9051"),
    (column("", "number", "numeric", options={"multipleOf": 0.25}), "0.75", "0.1"),
    (column("", "number", "money"), "R$ 5,50", "x"),
    (column("", "number", "real", options={"maximum": 0.1}), "0.1", "0.10000001", "NaN"),
    (column("", "number", options={"format": "f32"}), "1e30", "1e300"),
    (column("", "number", "varchar(10)"), "0.125000", "1e300", "1.1250"),
    (column("", "boolean", "tinyint"), "sim", "2"),
    (column("", "boolean", options={"enum": [True]}), "true", "false"),
    (column("", "date", "varchar(10)", options={"format": "dd/MM/yyyy", "minimum": "2026-01-01"}), "02/01/2026", "1/1"),
    (column("", "date", "datetime"), "2026-01-31 10:00:00", "2026-02-30"),
    (column("", "timestamp", "timestamp_ntz", options={"timezone": False}), "2026-01-31 10:00:00", "soon"),
    (
        column(
            "",
            "timestamp",
            "timestamp without time zone",
            options={"defaultTimezone": "Asia/Tokyo", "minimum": "2026-01-31T09:00:00"},
        ),
        "2026-01-31 09:00:00",
        "2026-01-31 08:59:59",
    ),
    (column("", "time", "time", options={"format": "hh:mm a", "minimum": "09:00"}), "01:30 PM", "08:00 AM"),
    (column("", "time", "timetz"), "10:00:00.5", "25:00"),
    (column("", "object"), '{"a": [1]}', "[1]"),
    (
        column("", "object", "jsonb", properties=[CLOCK, column("more", "object")]),
        '{"at": "11:00", "more": {}}',
        '{"at": "13:00"}',
    ),
    (column("", "array", "real[]", options={"uniqueItems": True}), "[0.1, 2]", "[1, 1]", "[]"),
    (column("", "array", "time[]"), '["10:00"]', '["x"]'),
    (column("", "array"), '["a", 1]', "{}"),
    (
        column("", "array", items=ITEM, options={"minItems": 1}),
        '[{"n": 255, "at": "09:00"}]',
        '[{"n": 0}]',
        "[]",
        "[null]",
    ),
    (column("", "map", map=PAIRS), '{"ab": 0.1}', '{"abc": 0}', '{"a": 1}'),
    (column("", "vector", options={"dimensions": 2}), "[1, 2.5]", "[1]"),
]


def run_then_test(folder, columns, rows, /, **steps):
    key = column("id", "integer", primaryKey=True)
    path = contract(table(key, *columns), path=folder / "t.odcs.yaml")
    with (folder / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", *(each["name"] for each in columns)], *rows])
    pipeline = {"contract": path.name, "source": {"path": "t.csv"}, "dedupe": {"key": ["id"]}, **steps}

    ran = lastro.run(write(folder / "t.pipeline.yaml", json.dumps(pipeline)), lake=folder / "lake")

    assert ran.status == "published", ran.message
    result = lastro.test(path, folder / "lake/silver/t", strict=True)
    assert (not_passed(result), result.tables[0].rows) == ({}, ran.rows.silver)
    return ran.rows


def test_every_type_at_once():
    columns = [kind[0] | {"name": f"c{at}"} for at, kind in enumerate(KINDS)]
    good = [kind[1] for kind in KINDS]
    odd = [[*good[:at], text, *good[at + 1 :]] for at, kind in enumerate(KINDS) for text in (*kind[2:], "")]

    rows = run_then_test(Path(), columns, [[number, *row] for number, row in enumerate([good, *odd])])

    assert rows.silver > len(KINDS) < rows.rejected


def test_a_physical_type_that_lastro_does_not_know_is_listed_and_does_not_spoil_the_result():
    path = contract(table(column("place", "string", "geography")))
    lastro.run(path, write("t.csv", "place\nPOINT(0 0)\n"))

    result = lastro.test(path, "lake/silver/t")

    assert (result.status, not_passed(result)) == ("passed", {"t.place.physicalType": "skipped"})


@settings(max_examples=12)
@given(st.data())
def test_any_pipeline(data):
    kinds = data.draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=3))
    columns = [
        kind[0]
        | {"name": f"c {at}", "required": data.draw(st.booleans())}
        | data.draw(st.sampled_from([{}, {"physicalName": f"É{at}"}]))
        for at, kind in enumerate(kinds)
    ]
    cells = st.tuples(st.sampled_from(["1", "2", "3", "x", ""]), *(st.sampled_from([*kind[1:], ""]) for kind in kinds))
    rows = [(0, *(kind[1] for kind in kinds)), *data.draw(st.lists(cells, max_size=8))]
    choices = {
        "drop": st.sampled_from([{"odd": "id % 2 = 1"}, {"all": "id >= 0"}]),
        "checks": st.just({"small": "id < 3"}),
        "columns": st.sampled_from([{"c 0": {"default": kinds[0][1]}}, {"c 0": {"clean": ["trim"]}}]),
    }

    with tempfile.TemporaryDirectory() as folder:
        counts = run_then_test(Path(folder), columns, rows, **data.draw(st.fixed_dictionaries({}, optional=choices)))

    assert counts.bronze == counts.silver + counts.rejected
