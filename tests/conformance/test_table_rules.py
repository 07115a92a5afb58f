import csv
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from math import nan
from pathlib import Path

import pyarrow as pa
import pytest
from support.checking import by_id, column, not_passed, sql_rule, table
from support.sites import quoted

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)


def counting(site):
    """The queries that a plain count of rows takes. BigQuery's metadata has it."""
    return site.dialect != "bigquery"


def metric(name, label, **more):
    return {"metric": name, "name": label, **more}


def test_null_breaks_only_required(site):
    columns = table(column("a", "string", required=True, unique=True, options={"minLength": 1, "enum": ["x"]}))

    assert not_passed(site.test(columns, rows={"t": {"a": ["x", None, None]}})) == {"t.a.required": 2}


@pytest.mark.parametrize(
    ("values", "surplus"),
    [
        (["a", "a", "a", None, None, "A", "a ", "á"], 2),
        ([nan, nan, 0.0, -0.0, 1.5], 2),
        ([[1], [1], [2], []], 1),
        (pa.array([], pa.string()), 0),
    ],
)
def test_unique_counts_surplus_rows(site, values, surplus):
    result = site.test(table(column("a", unique=True)), rows={"t": {"a": values}}, samples=0)

    assert by_id(result)["t.a.unique"].failed_rows == surplus
    assert result.queries == 1 + counting(site)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ([], {}),
        ([("A", 1)], {"t.primaryKey": 1}),
        ([("A", None)], {"t.line.required": 1}),
        (
            [("A", None), ("A", None), (None, None), (None, None)],
            {"t.line.required": 4, "t.order.required": 2, "t.primaryKey": 1},
        ),
    ],
)
def test_a_composite_key_is_required_and_unique_as_a_whole(site, more, expected):
    orders, lines = zip(("A", 1), ("A", 2), ("B", 1), *more, strict=True)
    key = table(column("order", "string", primaryKey=True), column("line", "integer", primaryKey=True))

    assert not_passed(site.test(key, rows={"t": {"order": orders, "line": lines}})) == expected


def test_every_metric_in_rows_and_in_percent(site):
    quality = [
        metric("nullValues", "nulls", mustBe=0),
        metric("missingValues", "missing", mustBe=0, arguments={"missingValues": ["", "N/A"]}),
        metric(
            "invalidValues", "invalid", mustBe=0, arguments={"validValues": ["x", "", "N/A", "yy"], "pattern": "^.?$"}
        ),
        metric("duplicateValues", "repeats", mustBe=0),
    ]
    quality += [rule | {"name": rule["name"] + "%", "unit": "percent"} for rule in quality]
    whole = [
        metric("rowCount", "rows", mustBe=8),
        metric("duplicateValues", "pairs", mustBe=0, arguments={"properties": ["a", "b"]}),
    ]
    rows = {"a": ["x", "x", "x", "", "N/A", None, "z", "yy"], "b": [1, 1, 2, 1, 1, 1, 1, 1]}

    result = site.test(table(column("a", quality=quality), column("b"), quality=whole), rows={"t": rows}, samples=0)

    assert {check.id: check.value for check in result.checks if check.kind != "present"} == {
        "nulls": 1, "missing": 3, "invalid": 3, "repeats": 2, "rows": 8, "pairs": 1,
        "nulls%": Decimal("12.5"), "missing%": Decimal("37.5"), "invalid%": Decimal("37.5"), "repeats%": 25,
    }  # fmt: skip
    assert result.queries == 3  # the scan, and one for each key


def test_an_empty_table_breaks_no_row_rule(site):
    quality = [metric("nullValues", "share", unit="percent", mustBeLessThan=5)]
    columns = table(
        column("a", required=True, quality=quality), quality=[metric("rowCount", "some", mustBeGreaterThan=0)]
    )

    assert not_passed(site.test(columns, rows={"t": {"a": pa.array([], pa.int64())}})) == {"some": "failed"}


def test_foreign_keys_ignore_nulls_and_may_be_composite(site):
    parent = table(column("x", id="x_id"), column("y"), name="parent", id="parent_id")
    links = [{"from": ["child.a", "child.b"], "to": ["parent.x", "parent.y"]}]
    single = column("a", relationships=[{"to": "schema/parent_id/properties/x_id"}])
    child = table(single, column("b"), name="child", relationships=links)
    rows = {
        "parent": {"x": [1, 1, 2, None], "y": ["p", "p", "q", "r"]},
        "child": {"a": [1, 2, 9, 9, None], "b": ["p", "p", None, "p", "r"]},
    }

    result = site.test(parent, child, rows=rows)

    assert not_passed(result) == {"child.a.foreignKey": 2, "child.a+b.foreignKey": 2}
    assert sorted(sample.value for sample in by_id(result)["child.a+b.foreignKey"].samples) == ["2, p", "9, p"]
    assert result.queries == 3 + counting(site)  # two lookups and the samples


def test_a_slice_is_looked_up_in_the_whole_of_the_table_that_it_refers_to(site):
    staff = table(column("id"), column("boss", relationships=[{"to": "t.id"}]))

    result = site.test(staff, rows={"t": {"id": [1, 2, 3], "boss": [7, 1, 8]}}, where="id > 1")

    assert not_passed(result) == {"t.boss.foreignKey": 1}


def test_sql_rules_fill_placeholders_and_fail_alone(site):
    name = "My_Table" if site.dialect == "spark" else "My Table"  # its catalog allows no space
    quality = [
        sql_rule("SELECT COUNT(*) FROM {object} WHERE {property} < 0;", "negative"),
        sql_rule('select avg(o."${column}") from ${schema}.${table} o -- {nothing}', "mean", mustBeBetween=[0, 1]),
        sql_rule(
            "select max({object}.{property}) = 2 from {object} where '{property}' like 'the%'", "truth", mustBe=True
        ),
        sql_rule("select nope from {object}", "unknown"),
        sql_rule("select cast('x' || {property} as int) from {object}", "late"),
        sql_rule("select 1, 2", "wide"),
        sql_rule("select 0 from {object}", "long"),
        sql_rule("select 'zero'", "text"),
        sql_rule("select 0 from {object} where false", "empty"),
        sql_rule(f"select count(*) from {quoted(name, site.dialect)}", "by_name", mustBe=2),
    ]
    columns = table(column("v", physicalName="the value", required=True, quality=quality), physicalName=name)

    result = site.test(columns, rows={name: {"the value": [-1, 2]}})

    errors = dict.fromkeys(["unknown", "late", "wide", "long", "text"], "error")
    assert not_passed(result) == {"negative": "failed", "empty": "failed", **errors}
    assert by_id(result)["mean"].value == Decimal("0.5")
    assert result.exit_code == 2


@pytest.mark.parametrize("source", ["{object}", "{schema}.{object} x", "t"])
def test_a_sql_rule_sees_only_the_slice(site, source):
    columns = table(
        column("a"), quality=[sql_rule(f"with n as (select a from {source}) select sum(a) from n; ", mustBe=5)]
    )

    assert site.test(columns, rows={"t": {"a": [1, 2, 3]}}, where="a > 1").status == "passed"


@pytest.mark.parametrize(
    "query",
    ["delete from t", "select 0; delete from t", "drop table t", "with d as (delete from t returning 0) select 0"],
)
def test_a_sql_rule_cannot_write(site, query):
    quality = [sql_rule(query), sql_rule("select count(*) from t", "after", mustBe=1)]

    assert not_passed(site.test(table(column("a"), quality=quality), rows={"t": {"a": [1]}})) == {"own": "error"}


def test_nested_rules_name_their_path_and_count_rows(site):
    item = column("item", "object", properties=[column("sku", "string", required=True, options={"format": "cpf"})])
    address = column(
        "address",
        "object",
        properties=[column("city", "string", required=True), column("zip", "integer", options={"minimum": 1})],
        options={"minProperties": 2},
    )
    pairs = {
        "key": column("k", "string", options={"maxLength": 1}),
        "value": column("v", "integer", options={"minimum": 0}),
    }
    rows = {
        "items": [[{"sku": None}, {"sku": None}], [{"sku": "1"}], [], None],
        "address": [{"city": None, "zip": None}, {"city": "Rio", "zip": 0}, {"city": "Rio", "zip": 1}, None],
        "stock": pa.array([[("a", 1)], [("ab", -1), ("c", -2)], [], None], pa.map_(pa.string(), pa.int64())),
    }
    stock = column("stock", "map", map=pairs, options={"minProperties": 1})

    result = site.test(table(column("items", "array", items=item), address, stock), rows={"t": rows})

    assert not_passed(result) == dict.fromkeys(
        ["t.items[].sku.required", "t.items[].sku.format", "t.address.city.required", "t.address.zip.minimum",
         "t.address.minProperties", "t.stock{key}.maxLength", "t.stock{}.minimum", "t.stock.minProperties"], 1
    )  # fmt: skip
    assert "`items[].sku` must have a value" in by_id(result)["t.items[].sku.required"].message
    assert result.queries == 2


def test_a_nested_field_is_checked_for_presence_and_type(site):
    fields = [column("a", "string"), column("b", "integer", required=True)]

    result = site.test(table(column("o", "object", properties=fields)), rows={"t": {"o": [{"a": 1, "c": 2}]}})

    assert not_passed(result) == {
        "t.o.a.type": "failed", "t.o.b.present": "failed", "t.o.b.type": "skipped", "t.o.b.required": "skipped",
        "t.o.c.undeclared": "warned",
    }  # fmt: skip
    assert result.queries == 0


@pytest.mark.parametrize(
    ("logical", "values", "options", "level", "status"),
    [
        ("date", [date(2026, 3, 10)], None, ("freshness", "2d"), "passed"),
        ("date", [date(2026, 3, 10)], None, ("freshness", "1h"), "passed"),
        ("date", [date(2026, 3, 7), None], None, ("freshness", "2d"), "failed"),
        ("timestamp", [NOW - timedelta(minutes=30)], None, ("latency", "1h"), "passed"),
        ("timestamp", [NOW - timedelta(minutes=61)], None, ("latency", "PT1H"), "failed"),
        ("timestamp", [datetime(2026, 3, 10, 11, 30)], None, ("freshness", "1h"), "passed"),
        ("timestamp", [datetime(2026, 3, 10, 8, 30)], None, ("freshness", "1h"), "failed"),
        (
            "timestamp",
            [datetime(2026, 3, 10, 8, 30)],
            {"defaultTimezone": "America/Sao_Paulo"},
            ("freshness", "1h"),
            "passed",
        ),
        ("timestamp", pa.array([None], pa.timestamp("us")), None, ("freshness", "1h"), "failed"),
        ("timestamp", [NOW + timedelta(hours=14)], None, ("freshness", "1h"), "passed"),
        ("date", [date(2020, 1, 1), date(9999, 12, 31)], None, ("freshness", "2d"), "warned"),
        ("timestamp", [NOW, NOW - timedelta(days=400)], None, ("retention", "1y"), "failed"),
        ("timestamp", [NOW, NOW - timedelta(days=300)], None, ("retention", "1y"), "passed"),
    ],
)
def test_ages(site, logical, values, options, level, status):
    levels = [{"property": level[0], "value": level[1], "element": "t.at"}]

    result = site.test(
        table(column("at", logical, options=options)), rows={"t": {"at": values}}, levels=levels, now=NOW
    )

    assert result.status == by_id(result)[f"t.at.{level[0]}"].status == status
    assert result.queries == 1


def test_values_stored_as_text_are_parsed_strictly_and_blamed_once(site):
    day = column("day", "date", "varchar", required=True, options={"format": "dd/MM/yyyy", "minimum": "2026-01-01"})

    result = site.test(table(day), rows={"t": {"day": ["31/01/2026", "31/02/2026", "2026-01-31", "01/01/2020", None]}})

    assert not_passed(result) == {"t.day.type": 2, "t.day.minimum": 1, "t.day.required": 1}
    assert [sample.value for sample in by_id(result)["t.day.type"].samples] == ["31/02/2026", "2026-01-31"]


def test_odd_names_work_in_every_check_sample_and_output(site):
    names = ["unit price", "in/out", "Preço", 'a"b', "order", "it's; --", "50%", "a.b", "{object}", ":x"]
    rules = [sql_rule("select count(*) from {object} where {property} < 0", name=None)]
    columns = [
        column(
            name,
            "integer",
            unique=True,
            options={"minimum": 0},
            quality=rules,
            relationships=[{"to": f"2024_sales.{name}"}],
        )
        for name in names
    ]
    rows = {"2024_sales": {name: [-1, 1, 1] for name in names}}

    result = site.test(table(*columns, name="2024_sales"), rows=rows, failed_rows="bad.csv")

    kinds = {"unique": 1, "minimum": 1, "sql": "failed"}
    assert not_passed(result) == {f"2024_sales.{name}.{kind}": n for name in names for kind, n in kinds.items()}
    assert by_id(result)['2024_sales.a"b.minimum'].samples[0].key == {"unit price": "-1"}
    with Path("bad.csv").open(encoding="utf-8") as file:
        written = list(csv.DictReader(file))
    assert list(written[0])[5:] == names
    assert sum(row["_rules"].count(".unique") for row in written) == len(names)


def test_a_personal_column_is_masked_as_a_value_and_as_a_key(site):
    cpf = column("cpf", primaryKey=True, classification="restricted", options={"format": "cpf"})
    rows = {"t": {"cpf": ["123secret", "123secret"], "age": [-1, 5]}}

    result = site.test(table(cpf, column("age", "integer", options={"minimum": 0})), rows=rows)

    assert "secret" not in str(result.to_dict())
    assert [(sample.value, sample.key) for sample in by_id(result)["t.age.minimum"].samples] == [("-1", {"cpf": "***"})]


def test_a_missing_table_breaks_the_contract(site):
    result = site.test(table(column("a"), name="order"), rows={"orders": {"a": [1]}})

    assert not_passed(result) == {"order.present": "failed", "order.a.present": "skipped"}
    assert "Did you mean `orders`?" in result.checks[0].message


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "Asia/Tokyo"])
@pytest.mark.parametrize("stored_zone", [None, "UTC"])
@pytest.mark.parametrize("offset", ["", "Z", "-11:00", "+11:00"])
def test_bounds_may_be_the_ends_of_the_calendar(site, zone, stored_zone, offset):
    first, last = f"0001-01-01T00:00:00{offset}", f"9999-12-31T23:59:59{offset}"
    columns = table(
        column("a", "timestamp", options={"defaultTimezone": zone, "minimum": first, "maximum": last}),
        column("b", "timestamp", options={"defaultTimezone": zone, "minimum": last, "maximum": first}),
    )
    values = pa.array([NOW], pa.timestamp("us", stored_zone))

    result = site.test(columns, rows={"t": {"a": values, "b": values}})

    assert not_passed(result) == {"t.b.minimum": 1, "t.b.maximum": 1}


@pytest.mark.parametrize("site", ["on_duckdb", "on_postgres"], indirect=True)  # the others have tests of their own
def test_a_query_that_takes_too_long_is_stopped_alone(site):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n"
    rules = [sql_rule(endless, "slow"), sql_rule("SELECT COUNT(*) - 1 FROM {object}", "quick")]

    result = site.test(table(column("a", required=True), quality=rules), rows={"t": {"a": [1]}}, sql_timeout=0.5)

    assert not_passed(result) == {"slow": "error"}
    assert "stopped after 0.5 s" in by_id(result)["slow"].message


@pytest.mark.parametrize(
    ("arrow", "values", "options", "failing"),
    [
        (pa.decimal128(38, 0), [10**37, 3], {"multipleOf": 0.05}, 0),
        (pa.decimal128(38, 0), [10**37, 10**37 + 1, 5, 3], {"multipleOf": 2.5}, 2),
        (pa.decimal128(38, 9), [Decimal("0.15"), Decimal("0.16"), 10**28 + 1], {"multipleOf": 0.05}, 1),
        (pa.decimal128(38, 37), [0, 1], {"multipleOf": 100}, 1),
        (pa.int64(), [1, 2**63 - 1], {"multipleOf": 1e-50}, 0),
        (pa.decimal128(38, 0), [10**37, 3, 2], {"enum": [1.5, 3.0, 10**37]}, 1),
        (pa.int64(), [2**53, 2**53 + 1], {"enum": [2**53, 1e60]}, 1),
    ],
)
def test_exact_numbers_are_never_compared_as_doubles(site, arrow, values, options, failing):
    result = site.test(table(column("a", options=options)), rows={"t": {"a": pa.array(values, arrow)}})

    assert by_id(result)[f"t.a.{next(iter(options))}"].failed_rows == failing


@pytest.mark.parametrize(("source", "status"), [("t.a", "passed"), ("t.b", "error")])
def test_a_foreign_key_under_one_column_cannot_be_from_another(site, source, status):
    columns = table(column("a", relationships=[{"from": source, "to": "t.a"}]), column("b"))

    assert by_id(site.test(columns, rows={"t": {"a": [1], "b": [2]}}))["t.a.foreignKey"].status == status


@pytest.mark.parametrize("to", ["INT", "DATE"])
def test_an_engine_error_does_not_quote_a_masked_value(site, to):
    rule = sql_rule(f"SELECT COUNT(CAST({{property}} AS {to})) FROM {{object}}")
    columns = table(column("a", classification="restricted", quality=[rule]))

    check = by_id(site.test(columns, rows={"t": {"a": ["d'Avila"]}}))["own"]

    assert check.status == "error"
    assert "***" in check.message
    assert "Avila" not in check.message
