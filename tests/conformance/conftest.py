"""Every test here runs on every engine. An engine joins with one fixture that gives a `Site`, named in `SITES`."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import count

import duckdb
import pyarrow as pa
import pytest
from support.checking import contract
from support.servers import postgres_schema

import lastro
from lastro.engines.duckdb import DuckDB
from lastro.rules import sql

SITES = ("on_duckdb", "on_postgres")


@dataclass
class Site:
    server: dict  # a contract's entry for it
    store: Callable[[str, pa.Table], None]  # makes a table
    engine: Callable[[], AbstractContextManager]  # lastro's engine, for expressions that need no table

    def test(self, *tables, rows, levels=(), **options):
        for name, columns in rows.items():
            self.store(name, pa.table(columns))
        return lastro.test(contract(*tables, servers=[self.server], slaProperties=list(levels)), **options)

    def evaluate(self, expression, texts):
        """The expression's value for each text."""
        text = sql.column("text")
        rows = [
            sql.select([sql.named(sql.literal(at), "at"), sql.named(sql.as_text(sql.literal(each)), "text")])
            for at, each in enumerate(texts)
        ]
        source = sql.exp.union(*rows, distinct=False) if rows[1:] else rows[0]
        with self.engine() as engine:
            return [row[0] for row in engine.fetch(sql.select([expression(text)], source).order_by(sql.column("at")))]


@pytest.fixture(params=SITES)
def site(request):
    return request.getfixturevalue(request.param)


def quoted(name):
    return sql.name(name).sql()


@pytest.fixture
def on_duckdb(tmp_path):
    path = tmp_path / "site.duckdb"

    def store(name, rows):
        with duckdb.connect(path) as connection:
            connection.register("incoming", rows)
            connection.execute(f"CREATE OR REPLACE TABLE {quoted(name)} AS FROM incoming")

    return Site({"server": "db", "type": "duckdb", "database": str(path)}, store, DuckDB)


@pytest.fixture
def on_postgres():
    from lastro.engines.postgres import PostgreSQL

    plain = {"string": "text", "double": "float8", "float": "real", "int16": "smallint", "int32": "int"}
    plain |= {"int64": "bigint", "bool": "boolean", "date32[day]": "date", "time64[us]": "time"}
    numbers = count()

    def definition(fields):
        return ", ".join(f"{quoted(field.name)} {type_of(field.type)}" for field in fields)

    def type_of(arrow):
        if pa.types.is_struct(arrow):
            schema.execute(f"CREATE TYPE record_{(number := next(numbers))} AS ({definition(arrow)})")
            return f"record_{number}"
        if pa.types.is_map(arrow):
            return "jsonb"
        if pa.types.is_list(arrow):
            return type_of(arrow.value_type) + "[]"
        if pa.types.is_timestamp(arrow):
            return "timestamptz" if arrow.tz else "timestamp"
        return f"numeric({arrow.precision},{arrow.scale})" if pa.types.is_decimal(arrow) else plain[str(arrow)]

    def store(name, rows):
        schema.execute(f"DROP TABLE IF EXISTS {quoted(name)}; CREATE TABLE {quoted(name)} ({definition(rows.schema)})")
        written = json.dumps(rows.to_pylist(maps_as_pydicts="strict"), default=str)
        records = json.dumps(json.loads(written, parse_constant=str))  # NaN as "NaN"
        statement = f"INSERT INTO {quoted(name)} SELECT * FROM json_populate_recordset(NULL::{quoted(name)}, "
        schema.execute(statement.replace("%", "%%") + "%s)", [records])

    with postgres_schema() as schema:
        yield Site(schema.server, store, lambda: PostgreSQL({**schema.settings, "dbname": "postgres"}))
