"""What a person sees of the reader in `lastro run`."""

import io
import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable
from support import cli, write


def run(types, *files, steps="{}"):
    columns = ", ".join(f"{{name: {name}, logicalType: {kind}}}" for name, kind in types.items())
    write("c.yaml", f"apiVersion: v3.1.0\nkind: DataContract\nid: t\nschema: [{{name: t, properties: [{columns}]}}]")
    write("p.yaml", f"contract: c.yaml\ncolumns: {steps}")
    paths = [write(f"{index}.csv", content) for index, content in enumerate(files)]
    result = cli("run", "p.yaml", *paths, "--format", "json").json
    assert result["status"] == "published", result["message"]
    silver = sorted(tuple(row.values()) for row in DeltaTable("lake/silver/t").to_pyarrow_table().to_pylist())
    return silver, {row["line"]: row for row in cli("rejects", "list", "p.yaml", "--format", "json").json}


def test_ragged_rows_are_rejected_with_their_line_and_text():
    silver, rejects = run({"a": "integer", "b": "integer"}, "a,b\n1,2\n3\n4,5,6\n7,8\n")
    assert (silver, list(rejects)) == ([(1, 2), (7, 8)], [3, 4])
    assert "4,5,6" in str(rejects[4])


def test_nothing_is_rounded_or_cut_far_down_a_file():
    text = "n,day\n" + "1,2024-01-05\n" * 49_998 + "1.7,2024-01-05\n2,2024-01-05 10:30\n"
    silver, rejects = run({"n": "integer", "day": "date"}, text)
    assert set(silver) == {(1, date(2024, 1, 5))}
    assert {line: row["reasons"][0]["rule"] for line, row in rejects.items()} == {
        50_000: "t.n.type",
        50_001: "t.day.type",
    }


def test_a_declared_decimal_comma():
    money = {"v": 'number, physicalType: "decimal(12,2)"'}
    silver, rejects = run(money, "v\n1.234,56\n1.5\n", steps='{v: {decimal_mark: ","}}')
    assert (silver, list(rejects)) == ([(Decimal("1234.56"),)], [3])


def test_a_byte_order_mark_and_one_latin_byte():
    silver, rejects = run({"id": "integer", "name": "string"}, b"\xef\xbb\xbfid,name\n1,Ana\n2,Jos\xe9\n")
    assert silver == [(1, "Ana")]
    assert "\\xe9" in rejects[3]["reasons"][0]["message"]


def test_values_follow_the_header_of_each_file():
    assert run({"a": "integer", "b": "integer"}, "a,b\n1,2\n", "B;A\n4;3\n") == ([(1, 2), (3, 4)], {})


def test_strings_in_parquet_and_json_are_read_as_a_person_wrote_them():
    row = {"n": "1.299", "day": "03/04/2026", "x": 1.299}
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), sink)
    types = {"n": "number", "day": "date", "x": "number"}
    steps = '{n: {decimal_mark: ","}, day: {format: dd/MM/yyyy}, x: {decimal_mark: ","}}'
    silver, _ = run(types, sink.getvalue(), json.dumps([row]), steps=steps)
    assert silver == [(1299, date(2026, 4, 3), 1.299)] * 2
