"""Parquet, Excel and JSON, whose values may have types."""

import gzip
import json
import struct
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from support.reading import read

from lastro.messages import LastroError


def refusal(content, **settings):
    with pytest.raises(LastroError) as raised:
        read(content, **settings)
    return raised.value


def parquet(table, **options):
    pq.write_table(table, "v[1]", **options)
    return Path("v[1]")


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (0.1, pa.float64(), "0.1"),
        (0.1, pa.float32(), "0.1"),
        (1e15, pa.float64(), "1000000000000000"),
        (1.5e-9, pa.float64(), "0.0000000015"),
        (1e300, pa.float64(), "1e+300"),
        (float("nan"), pa.float64(), "nan"),
        (Decimal("1.299"), pa.decimal128(9, 3), "1.299"),
        (Decimal("1e-9"), pa.decimal128(38, 10), "0.0000000010"),
        (2**64 - 1, pa.uint64(), "18446744073709551615"),
        (True, pa.bool_(), "true"),
        (date(2026, 3, 4), pa.date32(), "2026-03-04"),
        (datetime(2026, 3, 4, 5, 6, 7), pa.timestamp("ns"), "2026-03-04 05:06:07"),
        (datetime(2026, 3, 4, 5, 6, 0, 500_000), pa.timestamp("ms"), "2026-03-04 05:06:00.5"),
        (datetime(2026, 3, 4, tzinfo=UTC), pa.timestamp("us", "America/Sao_Paulo"), "2026-03-04 00:00:00+00:00"),
        (time(10, 30), pa.time64("us"), "10:30:00"),
        ("ação".encode(), pa.binary(), "ação"),
        ("x", pa.dictionary(pa.int8(), pa.string()), "x"),
        (uuid.UUID(int=1).bytes, pa.uuid(), "00000000-0000-0000-0000-000000000001"),
        ('{"a": 1}', pa.json_(), '{"a": 1}'),
        ([1, None], pa.list_(pa.int8()), "[1,null]"),
        (
            {"a b": Decimal("12345678901234567.10")},
            pa.struct({"a b": pa.decimal128(20, 2)}),
            '{"a b":12345678901234567.10}',
        ),
        ([("k", date(2026, 1, 2))], pa.map_(pa.string(), pa.date32()), '{"k":"2026-01-02"}'),
    ],
    ids=str,
)
def test_parquet_values_as_text(value, kind, text):
    table = read(parquet(pa.table({"v": pa.array([value, None], kind)})))
    assert (table.rows, table.native[1]) == ({1: [text], 2: [None]}, [text not in ("ação", "x")])


def test_parquet_rows_are_numbered_across_groups_and_names_may_repeat():
    table = read(parquet(pa.table([range(7), range(7)], names=["a", "a"]), row_group_size=2))
    assert (table.headers, table.rows) == (["a", "a"], {n + 1: [str(n)] * 2 for n in range(7)})


def test_a_blob_that_is_no_text_is_a_reject():
    table = read(parquet(pa.table({"id": [1, 2], "blob": [b"\xff", b"ok"]})))
    assert (table.raw, table.rows) == ({1: "1,\\xff"}, {2: ["2", "ok"]})


def test_packed_empty_and_damaged_parquet():
    data = parquet(pa.table({"a": [1]})).read_bytes()
    assert read(gzip.compress(data)).values == [["1"]]
    assert read(parquet(pa.table({"a": pa.array([], pa.int8())}))).rows == {}
    assert refusal(data[:-20]).message.id == "read.damaged_parquet"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save("book")
    return Path("book")


@pytest.mark.parametrize(
    ("value", "text", "is_native"),
    [
        (1.299, "1.299", True),
        ("1.299", "1.299", False),
        ("007", "007", False),
        (1.1 * 3 * 1000, "3300", True),
        (4.35 * 100, "435", True),
        (1.23456789012e-7, "0.000000123456789012", True),
        (12345678901234, "12345678901234", True),
        (False, "false", True),
        (date(2026, 3, 4), "2026-03-04", True),
        (datetime(2026, 3, 4, 10, 0, 1), "2026-03-04 10:00:01", True),
        (time(10, 30), "10:30:00", True),
        (timedelta(hours=30), "30:00:00", True),
        ("2026-03-04 00:00:00", "2026-03-04 00:00:00", False),
        ("#DIV/0!", "#DIV/0!", False),
        ("NULL", "NULL", False),
    ],
    ids=str,
)
def test_excel_cells_as_text(value, text, is_native):
    table = read(workbook(s=[[], [None, "id", "v"], [None, 1, value], [None, 2, "x"], [None, 3, 5]]))
    assert (table.rows[3][2], [flags[2] for flags in table.native.values()]) == (text, [is_native, False, True])


def test_titles_blank_rows_and_totals_in_a_sheet():
    rows = [["Sales"], [], ["id", "amount"], [1, 2.5], [], [2, 3.5], ["Total", 6], [], ["Source: ERP"]]
    table = read(workbook(s=rows))
    assert (table.headers, table.rows) == (["id", "amount"], {4: ["1", "2.5"], 6: ["2", "3.5"]})
    assert table.aside == (
        "Set aside above the header: lines 1-2. Set aside as blank: line 5. "
        "Set aside as a footer: lines 7-9, starting `Total`."
    )


def test_an_old_xls_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("s")
    for column, (name, value) in enumerate({"preço": 19.9, "code": "007"}.items()):
        sheet.write(0, column, name)
        sheet.write(1, column, value)
    sheet.write(0, 2, "day")
    sheet.write(1, 2, date(2026, 3, 4), xlwt.easyxf(num_format_str="DD/MM/YYYY"))
    book.save("old")
    table = read(Path("old"))
    assert (table.headers, table.rows) == (["preço", "code", "day"], {2: ["19.9", "007", "2026-03-04"]})


def test_the_sheet_is_chosen_by_setting_then_by_expected_names_then_as_the_first_table():
    sales, people = [["id", "qty", "price"], [1, 2, 3]], [["name", "city", "age"], ["Ana", "Rio", 3]]
    path = workbook(cover=[["Read me"]], empty=[], hidden=people, Sales=sales, People=people)
    assert read(path).layout["sheet"] == "Sales"
    assert "set aside `cover`, `empty`, `hidden`, `People`" in read(path).aside
    assert read(path, expected=["name", "age"]).layout["sheet"] == "People"
    assert read(path, sheet="people").layout["sheet"] == read(path, sheet=5).layout["sheet"] == "People"
    assert "Did you mean `Sales`?" in str(refusal(path, sheet="Sale"))
    assert refusal(path, sheet="empty").message.id == "read.empty_sheet"


def test_two_sheets_with_the_expected_columns_need_the_setting():
    rows = [["id", "qty"], [1, 2]]
    assert "`Jan`, `Feb`" in str(refusal(workbook(Jan=rows, Feb=rows), expected=["id", "qty"]))


def test_a_formula_that_was_never_calculated_is_reported():
    assert "1 formula with no saved result" in read(workbook(s=[["a", "b"], [1, "=A2*2"]])).aside


def test_a_stray_cell_that_would_exhaust_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save("far")
    assert refusal(Path("far")).message.id == "read.sheet_too_large"


def test_an_xls_that_claims_billions_of_rows_is_refused():
    book = xlwt.Workbook()
    book.add_sheet("s").write(0, 0, "a")
    book.save("old")
    dimensions = struct.Struct("<HHIIHH")
    sound, absurd = dimensions.pack(0x200, 14, 0, 1, 0, 1), dimensions.pack(0x200, 14, 0, 2**32 - 1, 0, 255)
    assert refusal(Path("old").read_bytes().replace(sound, absurd)).message.id == "read.damaged_xls"


def test_a_damaged_workbook():
    assert refusal(b"\xd0\xcf\x11\xe0" + bytes(600)).message.id == "read.damaged_workbook"


OBJECTS = [{"id": 1, "name": "João"}, {"name": "Bia", "id": 2, "tags": ["a"]}]
VALUES = [["1", "João", None], ["2", "Bia", '["a"]']]


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (json.dumps(OBJECTS), [1, 2]),
        (json.dumps(OBJECTS, indent=2), [2, 6]),
        ("\r\n\r\n".join(map(json.dumps, OBJECTS)), [1, 3]),
        ("\n".join(json.dumps(row, indent=1) for row in OBJECTS), [1, 5]),
        (json.dumps({"count": 2, "data": OBJECTS, "next": None}), [1, 2]),
        (json.dumps({"result": {"fields": [{"id": "x"}], "records": OBJECTS}}), [1, 2]),
        (json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"), [1, 2]),
    ],
    ids=["array", "indented", "lines", "one after another", "wrapped", "wrapped twice", "utf-16"],
)
def test_json_forms(text, lines):
    table = read(text)
    assert (table.headers, table.values, list(table.rows)) == (["id", "name", "tags"], VALUES, lines)


def test_json_numbers_keep_their_digits_and_are_native():
    table = read('{"v": 12345678901234567890.10}\n{"v": "1.299"}\n{"v": {"a": 1.10}}\n{"v": true}\n{"v": ""}\n')
    assert table.values == [["12345678901234567890.10"], ["1.299"], ['{"a":1.10}'], ["true"], [None]]
    assert [flag for [flag] in table.native.values()] == [True, False, True, True, False]


@pytest.mark.parametrize(
    "bad",
    ['{"id": 2', "[2]", "oops", '{"id": 2, "id": 3}', '{"id": "\\ud800"}', '{"id": 2} x', "[" * 99_999],
    ids=lambda text: text[:20],
)
def test_a_broken_json_line_is_a_reject(bad):
    table = read(f'{{"id": 1}}\n{bad}\n{{"id": 3}}\n')
    assert (table.raw, list(table.rows)) == ({2: bad}, [1, 3])


@pytest.mark.parametrize("bad", ['{"id": 1', '"id": 1}', "oops"])
def test_a_broken_first_json_line_is_a_reject(bad):
    assert read(f'{bad}\n{{"id": 2}}\n{{"id": 3}}\n').raw == {1: bad}


def test_a_key_that_first_appears_far_down_is_a_column():
    table = read('{"a": 1}\n' * 10_001 + '{"a": 1, "b": "x"}\n')
    assert (table.rows[1], table.rows[10_002]) == (["1", None], ["1", "x"])


def test_one_object_with_the_expected_keys_is_a_row_and_no_wrapper():
    assert read('{"id": 1, "items": [{"sku": "a"}]}', expected=["id", "items"]).values == [["1", '[{"sku":"a"}]']]


def test_an_empty_list_has_the_expected_columns_and_no_rows():
    table = read("[]", expected=["id"])
    assert (table.headers, table.rows) == (["id"], {})


@pytest.mark.parametrize(
    ("text", "line"), [('[\n{"a": 1},\n{"a": }\n]', 3), ('[\n{"a": 1},\n{"a": 2}', 3), ('[{"a": 1}\n{"a": 2}]', 2)]
)
def test_a_broken_json_array_is_refused_with_its_line(text, line):
    assert refusal(text).location.line == line


def test_the_header_of_a_second_page_of_a_sheet_is_set_aside():
    table = read(workbook(one=[["id", "name"], [1, "Ana"], ["id", "name"], [2, "Bia"]]))
    assert (table.rows, table.native[4]) == ({2: ["1", "Ana"], 4: ["2", "Bia"]}, [True, False])
    assert table.aside == "Set aside as a repeat of the header: line 3."
