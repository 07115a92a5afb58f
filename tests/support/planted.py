"""One contract with every kind of rule, and data with planted faults, on which another tool must agree with lastro.

A rule whose id has `bad` in it is broken by the data, and one with `mild` gives a warning. The others hold, most
of them narrowly: on the boundary, or with nulls. So does every `present` and `type`.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa

import lastro
from support.checking import column, contract, parquet, sql_rule, table

ROWS = 10
ODD_NAME = "Preço d'água (R$)"
ODD_TEXTS = ["d'água", 'say "hi"', "back\\slash", "{{ 1 + 1 }}", "{% raw %}", "${var.x}", "$x", "50%", ":name", "no"]

_TYPES = {
    "text": ("string", None, pa.string()),
    "int": ("integer", None, pa.int64()),
    "money": ("number", "decimal(10,2)", pa.decimal128(10, 2)),
    "double": ("number", "double", pa.float64()),
    "date": ("date", None, pa.date32()),
    "moment": ("timestamp", None, pa.timestamp("us")),
}
_DAY, _NOON, _SECOND = date(2024, 2, 29), datetime(2024, 2, 29, 12), timedelta(seconds=1)

# name: (type, options, the values that hold, the one more that does not)
_OPTIONS = {
    "pattern": ("text", {"pattern": r"\d{3}"}, ["123", "ab123cd"], "١٢٣"),
    "anchored": ("text", {"pattern": "^[A-Z]{2}$"}, ["AB"], "AB\n"),
    "quoted": ("text", {"pattern": r"^d'a\.\w+$"}, ["d'a.b"], "d'axb"),
    "uf": ("text", {"format": "uf"}, ["SP", "TO"], "sp"),
    "cpf": ("text", {"format": "cpf"}, ["529.982.247-25", "52998224725"], "529.982.247-26"),
    "cnpj": ("text", {"format": "cnpj"}, ["11.222.333/0001-81"], "11.222.333/0001-82"),
    "email": ("text", {"format": "email"}, ["a.b@example.com"], "a@b"),
    "shortest": ("text", {"minLength": 3}, ["ção", "long"], "çã"),
    "longest": ("text", {"maxLength": 3}, ["ção", ""], "abc "),
    "least": ("int", {"minimum": 0}, [0, 5], -1),
    "most": ("money", {"maximum": 99.99}, [Decimal("99.99")], Decimal("100.00")),
    "above": ("double", {"exclusiveMinimum": 0}, [0.001], 0.0),
    "below": ("int", {"exclusiveMaximum": 10}, [9], 10),
    "step": ("money", {"multipleOf": 0.05}, [Decimal("0.15"), Decimal("-1.10")], Decimal("0.16")),
    "since": ("date", {"minimum": "2024-02-29"}, [_DAY], _DAY - timedelta(days=1)),
    "before": ("moment", {"exclusiveMaximum": "2024-02-29T12:00:00"}, [_NOON - _SECOND], _NOON),
}

# name: (the metric, the values, a threshold that holds, one that does not)
_TOLERANCES = {
    "nulls": ({"metric": "nullValues"}, ["a"] * 8, {"mustBeLessOrEqualTo": 2}, {"mustBeLessThan": 2}),
    "null_share": (
        {"metric": "nullValues", "unit": "percent"},
        ["a"] * 7,
        {"mustBeLessOrEqualTo": 30},
        {"mustBeLessThan": 30},
    ),
    "missing": (
        {"metric": "missingValues", "arguments": {"missingValues": ["", "N/A"]}},
        ["", "N/A", *"abcdefg"],
        {"mustBe": 3},
        {"mustBeLessOrEqualTo": 2},
    ),
    # One of ten rows, which is one of four values: the share is of all rows.
    "invalid_share": (
        {"metric": "invalidValues", "unit": "percent", "arguments": {"validValues": ["a"]}},
        ["a", "a", "a", "x"],
        {"mustBeLessOrEqualTo": 10},
        {"mustBeLessOrEqualTo": 9.9},
    ),
    # Three surplus rows, in two values that fill five rows.
    "repeats": ({"metric": "duplicateValues"}, [*"aaabbc"], {"mustBe": 3}, {"mustBeLessOrEqualTo": 2}),
    "repeat_share": (
        {"metric": "duplicateValues", "unit": "percent"},
        [*"aaabbc"],
        {"mustBeBetween": [29, 31]},
        {"mustBeGreaterThan": 30},
    ),
}


@dataclass(frozen=True)
class Planted:
    contract: Path  # with the tables `orders` and `stores`
    files: dict[str, Path]  # a Parquet file for each table
    database: Path  # DuckDB, with the same tables in the schema `main`
    stored_names: dict[str, str]

    def verdicts(self):
        """The status that `lastro test` gives each rule, by its id."""
        return {check.id: check.status for check in lastro.test(self.contract, self.files).checks}

    def failed(self):
        return {rule for rule, status in self.verdicts().items() if status == "failed"}

    def warned(self):
        return {rule for rule, status in self.verdicts().items() if status == "warned"}

    def copy_to(self, schema):
        """Creates the same tables in a schema of PostgreSQL."""
        from psycopg.sql import SQL, Identifier, Literal

        with duckdb.connect(self.database, read_only=True) as connection:
            for name in self.stored_names.values():
                rows = connection.table(name)
                kinds = (str(kind).replace("DOUBLE", "FLOAT8") for kind in rows.types)
                columns = [SQL("{} {}").format(Identifier(c), SQL(k)) for c, k in zip(rows.columns, kinds, strict=True)]
                schema.execute(SQL("CREATE TABLE {} ({})").format(Identifier(name), SQL(", ").join(columns)))
                for row in rows.to_arrow_table().to_pylist():
                    values = SQL(", ").join(map(Literal, row.values()))
                    schema.execute(SQL("INSERT INTO {} VALUES ({})").format(Identifier(name), values))


def plant(folder):
    folder = Path(folder)
    columns = list(_columns())
    data = {
        "orders": {described["name"]: values for described, values in columns},
        "stores": {"code": pa.array([1, 1, 2]), "region": pa.array(["N", "S", "N"])},
    }
    orders = table(
        *(described for described, _ in columns),
        name="orders",
        quality=_table_quality(),
        relationships=[
            {"from": ["orders.store_ok", f"orders.{region}"], "to": ["stores.code", "stores.region"]}
            for region in ("region_ok", "region_bad")
        ],
    )
    stores = table(
        column("code", "integer", primaryKey=True, primaryKeyPosition=1),
        column("region", "string", primaryKey=True, primaryKeyPosition=2),
        name="stores",
    )
    levels = [
        {"property": "freshness", "value": 24, "unit": "h", "element": f"orders.{name}"}
        for name in ("loaded_ok", "loaded_bad")
    ]
    path = contract(orders, stores, path=folder / "planted.odcs.yaml", status="active", slaProperties=levels)
    return stored(path, data, {name: name for name in data})


def stored(path, data, stored_names):
    """Writes each table's columns beside the contract."""
    files = {name: parquet(path.with_name(f"{name}.parquet"), **values) for name, values in data.items()}
    database = path.with_name(path.name.split(".")[0] + ".duckdb")
    with duckdb.connect(database) as connection:
        for name, file in files.items():
            connection.read_parquet(str(file)).create(stored_names[name])
    return Planted(path, files, database, stored_names)


def _column(name, kind, values, **more):
    """Its description and its values, which nulls fill up."""
    logical, physical, arrow = _TYPES[kind]
    return column(name, logical, physical, **more), pa.array([*values, *[None] * (ROWS - len(values))], arrow)


def _twins(name, kind, good, fault, **more):
    yield _column(f"{name}_ok", kind, good, **more)
    yield _column(f"{name}_bad", kind, [*good, fault], **more)


def _columns():
    yield _column("id", "int", range(ROWS), primaryKey=True)
    yield _column("required_ok", "text", [""] * ROWS, required=True)
    yield _column("required_bad", "text", ["a"] * (ROWS - 1), required=True)
    yield from _twins("unique", "text", ["a", "A", "a "], "a", unique=True)
    yield from _twins("enum", "text", ODD_TEXTS[:8], "2", quality=[valid_values(ODD_TEXTS)])
    yield from _twins("code", "int", [1, 2], 3, quality=[valid_values([1, 2])])
    for name, (kind, options, good, fault) in _OPTIONS.items():
        yield from _twins(name, kind, good, fault, options=options)
    for name, (metric, values, holds, breaks) in _TOLERANCES.items():
        rules = [{"id": f"{name}_ok", **metric, **holds}, {"id": f"{name}_bad", **metric, **breaks}]
        yield _column(name, "text", values, quality=rules)
    yield from _twins("store", "int", [1, 2, 1, 2], 3, relationships=[{"to": "stores.code"}])
    yield _column("region_ok", "text", ["N", "N", "S", None, "unknown"])
    yield _column("region_bad", "text", ["N", "S"])
    # With `pair`, a key that is half null repeats, and one that is wholly null does not.
    yield _column("pair", "int", [1, 1, 2, 2])
    yield _column("pair_ok", "text", ["a", "b", "a", None])
    yield _column("pair_bad", "text", ["a", "b"])
    now = datetime.now(UTC).replace(tzinfo=None)
    yield _column("loaded_ok", "moment", [now - timedelta(hours=22), now - timedelta(days=9)])
    yield _column("loaded_bad", "moment", [now - timedelta(hours=24, minutes=10)])
    yield _column("note", "text", ["a"], quality=[_nulls("note_mild", 0), _nulls("note_ok", 9)])
    yield _column(f"{ODD_NAME} ok", "int", [1], options={"minimum": 1}, unique=True)
    yield _column(f"{ODD_NAME} bad", "int", [0, 0], options={"minimum": 1}, unique=True)
    negative = "SELECT COUNT(*) FROM {object} WHERE {property} < 0"
    yield _column(
        "order", "int", [-1, 0], quality=[sql_rule(negative, "sql_bad"), sql_rule(negative, "sql_ok", mustBe=1)]
    )


def valid_values(values):
    return {"metric": "invalidValues", "arguments": {"validValues": values}, "mustBe": 0}


def _nulls(name, count):
    return {"id": name, "metric": "nullValues", "mustBe": count, "severity": "warning"}


def _table_quality():
    return [
        {"id": "rows_ok", "metric": "rowCount", "mustBeGreaterOrEqualTo": ROWS},
        {"id": "rows_bad", "metric": "rowCount", "mustBeGreaterThan": ROWS},
        {"id": "rows_between_ok", "metric": "rowCount", "mustBeBetween": [ROWS - 1, ROWS + 1]},
        {"id": "rows_outside_bad", "metric": "rowCount", "mustNotBeBetween": [ROWS - 1, ROWS + 1]},
        *(
            {"id": name, "metric": "duplicateValues", "arguments": {"properties": ["pair", name]}, "mustBe": 0}
            for name in ("pair_ok", "pair_bad")
        ),
        sql_rule("SELECT AVG(id) FROM {object}", "mean_ok", mustBeBetween=[4, 5]),
        sql_rule("SELECT AVG(id) FROM {object}", "mean_mild", mustBeLessThan=4.5, severity="warning"),
    ]
