import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from support import cli, write
from support.checking import by_id, column, contract, not_passed, parquet, sql_rule, table
from support.servers import s3_bucket

import lastro

ROWS = {"id": [1, 2, 2], "uf": ["SP", "RJ", "XX"]}
TABLE = table(column("id", "integer", unique=True), column("uf", "string", options={"format": "uf"}))
FAULTS = {"t.id.unique": 1, "t.uf.format": 1}


def duckdb_file(path):
    with duckdb.connect(path) as connection:
        connection.from_arrow(pa.table(ROWS)).create("t")
    return path


def delta(path, **options):
    write_deltalake(path, pa.table({"id": [9], "uf": ["??"]}), **options)
    write_deltalake(path, pa.table(ROWS), mode="overwrite", **options)
    return path


def parts():
    write("d/_SUCCESS", "")
    return [parquet("d/a/1.parquet", id=[1, 2], uf=["SP", "RJ"]), parquet("d/b/2.parquet", uf=["XX"], id=[2])]


def partitions():
    return [parquet(f"h/year=1/uf={uf}/0.parquet", id=[number]) for number, uf in zip(*ROWS.values(), strict=True)]


SOURCES = {
    "parquet": lambda: parquet(**ROWS),
    "a name that looks like a pattern": lambda: parquet("v1.parquet", id=[1]) and parquet("id=9/v[1].parquet", **ROWS),
    "list": parts,
    "folder": lambda: parts() and "d",
    "pattern": lambda: parts() and "d/**/*.parquet",
    "partition folders": lambda: partitions() and "h",
    "csv": lambda: write("t.csv", "id;uf\n1;SP\n2;RJ\n2;XX\n"),
    "csvs in another order": lambda: [write("1.csv", "id,uf\n1,SP\n2,RJ\n"), write("2.csv", "UF,ID\nXX,2\n")],
    "csv and parquet": lambda: [write("1.csv", "id,uf\n2,XX\n"), parts()[0]],
    "json": lambda: write("t.json", '[{"id": 1, "uf": "SP"}, {"id": 2, "uf": "RJ"}, {"uf": "XX", "id": 2}]'),
    "json lines": lambda: write("t.jsonl", '{"id": 1, "uf": "SP"}\n{"id": 2, "uf": "RJ"}\n{"uf": "XX", "id": 2}\n'),
    "delta": lambda: delta("the lake/100%"),
    "partitioned delta": lambda: delta("lake", partition_by=["uf"]),
    "duckdb": lambda: duckdb_file("main.duckdb"),
    "arrow": lambda: pa.table(ROWS),
    "arrow reader": lambda: pa.table(ROWS).to_reader(),
    "polars": lambda: pl.DataFrame(ROWS).with_columns(pl.col("uf").cast(pl.Categorical)),
    "lazy polars": lambda: pl.LazyFrame(ROWS),
    "pandas": lambda: pd.DataFrame(ROWS, index=[5, 3, 1]),
    "pandas with an index": lambda: pd.DataFrame(ROWS).set_index("id"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_same_verdicts(source):
    own = sql_rule("select sum(id) from t", mustBe=5)

    result = lastro.test(contract(TABLE | {"quality": [own]}), SOURCES[source]())

    assert (not_passed(result), result.warnings) == (FAULTS, ())
    assert by_id(result)["t.uf.format"].samples[0].key == {"id": "2"}


def test_a_delta_table_is_read_as_its_log_says():
    write_deltalake("lake", pa.table({"id": [1, 1, 2]}), configuration={"delta.enableDeletionVectors": "true"})
    DeltaTable("lake").delete("id = 1")
    write_deltalake("lake", pa.table({"id": [3], "uf": ["SP"]}), mode="append", schema_mode="merge")

    result = lastro.test(contract(TABLE), "lake")

    assert (result.status, result.tables[0].rows) == ("passed", 2)


def test_in_a_frame_the_values_decide_between_near_types():
    frame = pd.DataFrame(
        {
            "n": [1, None, 2.5],
            "day": [datetime(2026, 1, 1), None, datetime(2026, 1, 1, 9)],
            "price": [0.1, 12.905, None],
            "note": [None] * 3,
        }
    )
    columns = [
        column("n", "integer"),
        column("day", "date"),
        column("price", "number", "decimal(6,2)"),
        column("note", "date"),
    ]

    assert not_passed(lastro.test(contract(table(*columns)), frame)) == {
        "t.n.type": 1,
        "t.day.type": 1,
        "t.price.type": 1,
    }


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (lambda: "nowhere.parquet", "There is no file nowhere.parquet."),
        (lambda: "*.parquet", "There is no data file at *.parquet."),
        (lambda: write("cut.parquet", parquet(**ROWS).read_bytes()[:-20]), "cut.parquet"),
        (lambda: write("lake/_delta_log/0.json", "{").parent.parent, "Delta table"),
        (lambda: [delta("lake"), parquet(**ROWS)], "must be alone"),
        (pd.DataFrame, "at least one column"),
        (lambda: 42, "this is a int"),
        (lambda: pd.DataFrame({"id": [1, "a"]}), "typed columns"),
    ],
)
def test_data_that_cannot_be_read_is_an_error_and_every_rule_is_listed(data, says):
    result = lastro.test(contract(TABLE), data())

    assert result.exit_code == 2
    assert says in by_id(result)["t.data"].message
    assert result.counts == {"passed": 0, "warned": 0, "failed": 0, "error": 1, "skipped": 6}


def test_a_local_path_is_relative_to_the_contract_and_else_to_the_working_folder():
    parquet("contracts/data/t.parquet", **ROWS)
    parquet("data/u.parquet", id=[1], uf=["SP"])
    server = {"server": "s", "type": "local", "path": "data/{model}.parquet"}

    result = lastro.test(contract(TABLE, TABLE | {"name": "u"}, servers=[server], path="contracts/c.yaml"))

    assert not_passed(result) == FAULTS
    assert [each.rows for each in result.tables] == [3, 1]


def test_a_text_file_has_one_reason_for_each_cause_and_gives_lines():
    columns = [
        column("a", "integer", required=True, primaryKey=True),
        column("b", "integer", primaryKey=True, options={"minimum": 0}),
    ]
    write("t.csv", "a,b\n1,2\n3\n4,5,6\nabc,-5\n1.7,-5\n,1\n1,2\n")

    result = lastro.test(contract(table(*columns)), "t.csv")

    assert {
        check.id: [(each.line, each.value) for each in check.samples]
        for check in result.checks
        if check.samples and check.kind != "shape"
    } == {
        "t.a.type": [(5, "abc"), (6, "1.7")],
        "t.a.required": [(7, None)],
        "t.b.minimum": [(5, "-5"), (6, "-5")],
        "t.primaryKey": [(8, "1, 2")],
    }
    assert [each.line for each in by_id(result)["t.shape"].samples] == [3, 4]


def test_a_slice_keeps_the_rows_of_which_it_cannot_tell():
    write("t.csv", "id,uf\n1,XX\n2,SP\nx,SP\n3\n")

    assert not_passed(lastro.test(contract(TABLE), "t.csv", where="id > 1")) == {"t.id.type": 1, "t.shape": 1}


def test_an_ambiguous_number_is_not_guessed_even_far_down_a_file():
    path = contract(table(column("n", "number", options={"maximum": 1000}), column("pad")))
    write("t.csv", "n;pad\n" + f"1;{'x' * 50}\n" * 300_000 + "1.299;x\n")

    assert "t.csv:300002: `1.299`" in by_id(lastro.test(path, "t.csv"))["t.data"].message
    assert not_passed(lastro.test(path, "t.csv", locale="pt-BR")) == {"t.n.maximum": 1}


def test_parquet_files_that_disagree_are_not_merged_in_silence():
    files = [parquet("1.parquet", id=[1], uf=["SP"]), parquet("2.parquet", uf=[7]), parquet("3.parquet", id=[None])]

    result = lastro.test(contract(table(column("id", "integer"), column("uf", "string"))), files)

    assert [(each.location.path, each.message.id) for each in result.warnings] == [
        ("2.parquet", "source.column_in_some"),
        ("3.parquet", "source.column_in_some"),
        ("2.parquet", "source.column_varies"),
    ]


def test_a_column_is_never_taken_for_one_whose_name_differs_in_case():
    twins = [column(name, "integer", physicalName=it, options={"minimum": 5}) for name, it in ("ax", "Ay")]

    assert not_passed(lastro.test(contract(table(*twins)), parquet(x=[9], y=[1]))) == {"t.A.minimum": "error"}


def test_nanoseconds_may_have_a_bound_that_they_cannot_hold():
    assert types_verdict("timestamp", None, pa.array([1], pa.timestamp("ns")), maximum="9999-12-31") == {}


def test_a_header_alone_is_an_empty_table():
    result = lastro.test(contract(TABLE), write("t.csv", "id,uf\n"))

    assert (result.status, result.tables[0].rows) == ("passed", 0)


def test_nested_json_is_parsed_and_checked():
    item = column("item", "object", properties=[column("sku", "string", required=True), column("n", "integer")])
    write("t.jsonl", '{"items": [{"sku": null}]}\n{"items": [{"sku": "a", "n": 1.5}]}\n{"items": [{"sku": "a"}]}\n')

    result = lastro.test(contract(table(column("items", "array", items=item))), "t.jsonl")

    assert not_passed(result) == {"t.items.type": 1, "t.items[].sku.required": 1}


@pytest.mark.parametrize("location", ["d/all.parquet", "d/p*/**/*.parquet", "d/parts", "d/rows.csv", "d/lake"])
def test_s3(location, monkeypatch):
    client, bucket = s3_bucket(monkeypatch)
    parquet("up/all.parquet", **ROWS)
    parquet("up/parts/1.parquet", id=[1, 2], uf=["SP", "RJ"])
    parquet("up/parts/x/2.parquet", id=[2], uf=["XX"])
    write("up/rows.csv", "id,uf\n1,SP\n2,RJ\n2,XX\n")
    delta("up/lake")
    for path in filter(Path.is_file, Path("up").rglob("*")):
        client.upload_file(path, bucket, f"d/{path.relative_to('up').as_posix()}")
    server = {
        "server": "s",
        "type": "s3",
        "location": f"s3://{bucket}/{location}",
        "endpointUrl": "${AWS_ENDPOINT_URL}",
    }

    assert not_passed(lastro.test(contract(TABLE, servers=[server]))) == FAULTS


def test_s3_tells_what_is_not_there(monkeypatch):
    _, bucket = s3_bucket(monkeypatch)

    assert "no data file" in lastro.test(contract(TABLE), f"s3://{bucket}/x").checks[0].message
    assert "NoSuchBucket" in lastro.test(contract(TABLE), f"s3://{bucket}-not/x").checks[0].message


@pytest.mark.parametrize(("extra", "driver"), [("s3", "boto3"), ("postgres", "psycopg")])
def test_a_missing_driver_prints_its_install_line(extra, driver, monkeypatch):
    monkeypatch.setitem(sys.modules, driver, None)
    monkeypatch.delitem(sys.modules, "lastro.engines.postgres", raising=False)

    done = cli("test", contract(TABLE, servers=[{"server": "s", "type": extra, "location": "s3://b/k"}]))

    assert done.code == 2
    assert f"pip install '.[{extra}]'" in done.out


def test_a_foreign_key_may_lead_into_another_contract():
    parquet("shop/customers.parquet", code=pa.array(["1", "2"]))
    home = {"server": "s", "type": "local", "path": "customers.parquet"}
    contract(table(column("code", id="c"), name="customers", id="t"), servers=[home], path="shop/customers.yaml")
    links = {
        "found": "shop/customers.yaml#/schema/t/properties/c",
        "typo": "shop/customers.yaml#customers.cod",
        "absent": "nowhere.yaml#customers.code",
        "remote": "https://example.invalid/c.yaml#customers.code",
    }
    path = contract(table(*(column(name, relationships=[{"to": to}]) for name, to in links.items())))
    rows = parquet(**dict.fromkeys(links, (1, 3)))

    result = lastro.test(path, rows)

    assert not_passed(result) == {
        "t.found.foreignKey": 1,
        "t.typo.foreignKey": "error",
        "t.absent.foreignKey": "error",
        "t.remote.foreignKey": "skipped",
    }
    assert "Did you mean `code`?" in by_id(result)["t.typo.foreignKey"].message
    overridden = lastro.test(path, {"t": rows, "customers": pa.table({"code": [1, 3]})})
    assert by_id(overridden)["t.found.foreignKey"].status == "passed"


def types_verdict(logical, physical, values, **options):
    result = lastro.test(contract(table(column("a", logical, physical, options=options or None))), parquet(a=values))
    return not_passed(result)


MONEY = pa.array([Decimal("1.50")], pa.decimal128(6, 2))
NAIVE, ZONED = (pa.array([datetime(2026, 1, 1)], pa.timestamp("us", zone)) for zone in (None, "UTC"))


@pytest.mark.parametrize(
    ("logical", "physical", "values"),
    [
        ("number", "NUMERIC(6, 2)", MONEY),
        ("number", None, [1]),
        ("number", "decimal", MONEY),
        ("integer", "NUMBER(38,0)", [1]),
        ("integer", "int", [1]),
        ("string", "varchar(3)", ["abc"]),
        ("string", "uuid", ["x"]),
        ("timestamp", "timestamp with time zone", ZONED),
        ("timestamp", "timestamp", ZONED),
        ("date", "timestamp", NAIVE),
        ("time", None, ["10:00:00"]),
        ("object", "json", ['{"a": 1}']),
        (None, "array<string>", [["a"]]),
    ],
)
def test_a_file_has_the_type(logical, physical, values):
    assert types_verdict(logical, physical, values) == {}


@pytest.mark.parametrize(
    ("logical", "physical", "values"),
    [
        ("number", "decimal(6,3)", MONEY),
        ("number", "decimal(6,2)", [1.5]),
        ("integer", None, [1.0]),
        ("integer", None, MONEY),
        ("integer", None, ["1"]),
        ("string", None, [1]),
        ("boolean", None, [1]),
        ("date", None, NAIVE),
        ("timestamp", None, [date(2026, 1, 1)]),
        ("timestamp", "timestamptz", NAIVE),
        ("timestamp", "timestamp_ntz", ZONED),
        ("array", None, ["[1]"]),
        (None, "array<string>", [[1]]),
    ],
)
def test_a_file_lacks_the_type(logical, physical, values):
    assert types_verdict(logical, physical, values) == {"t.a.type": "failed"}


def test_what_a_file_cannot_declare_is_checked_on_its_values_or_listed():
    assert types_verdict("string", "varchar(3)", ["abcd"]) == {"t.a.physicalType": 1}
    assert types_verdict("integer", "smallint", [32768, 1]) == {"t.a.physicalType": 1}
    assert types_verdict("string", "frobnicate", ["a"]) == {"t.a.physicalType": "skipped"}
    assert types_verdict("timestamp", None, NAIVE, timezone=True) == {"t.a.type": "failed"}
    assert types_verdict("string", None, [1], enum=["a"]) == {"t.a.type": "failed", "t.a.enum": "skipped"}


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (pd.Series([1]), "this is a Series"),
        (pl.Series([1]), "this is a Series"),
        (pa.table([[1], [2]], names=["id", "id"]), "more than one column named `id`"),
    ],
    ids=["pandas", "polars", "arrow"],
)
def test_what_is_no_table_of_named_columns_is_an_error(frame, words):
    result = lastro.test(contract(TABLE), frame)

    assert result.status == "error"
    assert words in by_id(result)["t.data"].message


@pytest.mark.parametrize("declared", [[], [column("a", "integer")]], ids=["none", "another"])
def test_a_required_property_that_is_not_declared_is_not_taken_for_absent(declared):
    columns = table(column("o", "object", options={"required": ["b"]}, properties=declared))

    result = lastro.test(contract(columns), write("t.jsonl", '{"o": {"a": 1, "b": 2}}\n'))

    assert not_passed(result) == {"t.o.requiredProperties": "skipped"}
    assert "Declare each" in by_id(result)["t.o.requiredProperties"].message
