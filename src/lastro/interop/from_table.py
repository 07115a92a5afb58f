"""Drafts a contract from a table in PostgreSQL or in a DuckDB file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from lastro.check.sources.extras import needing_extra
from lastro.engines.base import Engine
from lastro.engines.duckdb import DuckDB
from lastro.files.content import Content
from lastro.files.profile.census import Census
from lastro.files.profile.hints import snake_case
from lastro.interop.draft import DraftColumn, add_promises
from lastro.interop.draft_yaml import contract_lines
from lastro.interop.from_file import relative_path
from lastro.interop.saving import check_free, write_new
from lastro.interop.yaml_text import flow
from lastro.messages import LastroError, Message, did_you_mean
from lastro.results.inspect import InitResult
from lastro.rules import sql

_SAMPLE_CELLS = 500_000
_POSTGRES = ("postgres://", "postgresql://")
_NOT_NULL = """
    SELECT column_name FROM information_schema.columns
    WHERE table_catalog = :catalog AND table_schema = :schema AND table_name = :name AND is_nullable = 'NO'
"""
_PRIMARY_KEY = """
    SELECT k.column_name FROM information_schema.table_constraints AS c
    JOIN information_schema.key_column_usage AS k USING (table_catalog, table_schema, table_name, constraint_name)
    WHERE table_catalog = :catalog AND table_schema = :schema AND table_name = :name
      AND c.constraint_type = 'PRIMARY KEY'
    ORDER BY k.ordinal_position
"""


def is_database(source: str) -> bool:
    return source.startswith(_POSTGRES) or Content(Path(source), source).head(12)[8:] == b"DUCK"


def init_from_table(
    source: str, table: str | None, out: Path, *, name: str | None = None, silver: str | None = None
) -> InitResult:
    """`table` may start with its schema and a dot. With `silver`, the contract is of that table, made from this one."""
    if silver and not source.startswith(_POSTGRES):
        raise LastroError(Message("warehouse.silver_option"))
    schema, _, wanted = (table or "").rpartition(".")
    opened = _postgres(source, schema) if source.startswith(_POSTGRES) else _duckdb(Path(source), schema, out)
    with opened as (engine, tables, server):
        stored = _chosen(tables, wanted)
        home, _, made = silver.rpartition(".") if silver else ("", "", stored.name)
        name = snake_case(name or made)[:100] or "data"
        contract, pipeline = out / f"{name}.odcs.yaml", out / f"{name}.pipeline.yaml" if silver else None
        if pipeline and (not made or (home or stored.db, made.lower()) == (stored.db, stored.name.lower())):
            raise LastroError(Message("warehouse.silver_is_source"))
        check_free(filter(None, [contract, pipeline]))
        columns = _columns(engine, stored)
        for column in columns if silver else ():  # Silver has lastro's own types for these
            column.physical_type = column.physical_type if column.type.is_number else None
        rows = add_promises(columns, engine, sql.select([exp.Star()], stored))
    label = f"{stored.db}.{stored.name}"
    write_new(contract, contract_lines(name, made, label, columns, {**server, "schema": home or stored.db}))
    if pipeline:
        parts = (part if part.isidentifier() else sql.name(part).sql() for part in (stored.db, stored.name))
        write_new(pipeline, [f"contract: {flow(contract.name)}", "source:", f"  table: {flow('.'.join(parts))}"])
    notes = [Message("note.of_column", column=column.name, note=note) for column in columns for note in column.notes]
    login = [Message("note.login")] if source.startswith(_POSTGRES) else []
    login += [Message("warehouse.drafted", pipeline=str(pipeline))] if pipeline else []
    return InitResult(contract, pipeline, rows, len(columns), [*notes, *login])


@contextmanager
def _postgres(address: str, schema: str) -> Iterator[tuple[Engine, list[exp.Table], dict[str, object]]]:
    with needing_extra("postgres"):
        import psycopg

        from lastro.engines.postgres import PostgreSQL
    try:
        settings = {key: str(value) for key, value in psycopg.conninfo.conninfo_to_dict(address).items()}
        port = int(settings.get("port") or os.environ.get("PGPORT") or 5432)
    except (psycopg.Error, ValueError):  # whose text would repeat the password
        raise LastroError(Message("init.bad_address")) from None
    if "@" in settings.get("host", "") + settings.get("dbname", ""):  # part of a password that was not escaped
        raise LastroError(Message("init.bad_address"))
    with PostgreSQL(settings) as engine:
        tables = engine.tables(schema or None)
        host = settings.get("host") or os.environ.get("PGHOST") or "localhost"
        place = {"host": host, "port": port, "database": tables and tables[0].catalog}
        yield engine, tables, {"server": "source", "type": "postgres", **place}


@contextmanager
def _duckdb(path: Path, schema: str, out: Path) -> Iterator[tuple[Engine, list[exp.Table], dict[str, object]]]:
    catalog = "source" if path.stem.lower() in ("main", "memory", "system", "temp") else path.stem
    with DuckDB() as engine:
        engine.attach(path, catalog)
        server: dict[str, object] = {"server": "source", "type": "duckdb", "database": relative_path(path, out)}
        yield engine, engine.tables(catalog, schema or "main"), server


def _chosen(tables: Sequence[exp.Table], wanted: str) -> exp.Table:
    names = [table.name for table in tables]
    if not wanted and len(tables) != 1:
        raise LastroError(Message("init.which_table", hint=did_you_mean("", names)))
    found = [table for table in tables if table.name == wanted] or [
        t for t in tables if wanted.lower() in ("", t.name.lower())
    ]
    if not found:
        raise LastroError(Message("init.no_table", table=wanted, hint=did_you_mean(wanted, names)))
    return found[0]


def _columns(engine: Engine, table: exp.Table) -> list[DraftColumn]:
    def catalog(shape: str) -> list[str]:
        query = sql.template(shape, catalog=table.catalog, schema=table.db, name=table.name)
        assert isinstance(query, exp.Query)
        return [name for (name,) in engine.fetch(query)]

    stored, not_null, key = engine.columns(table), catalog(_NOT_NULL), catalog(_PRIMARY_KEY)
    if not stored:
        raise LastroError(Message("init.no_columns"))
    texts = [sql.as_text(sql.column(column.name)) for column in stored]
    sample = engine.fetch(sql.select([text.copy() for text in texts], table).limit(_SAMPLE_CELLS // len(stored)))
    columns = []
    for index, (column, text) in enumerate(zip(stored, texts, strict=True)):
        census = Census()
        census.add(pa.array([row[index] for row in sample], pa.string()), is_native=True)
        draft = DraftColumn(name=column.name, type=column.type, text=text, census=census, physical_type=column.native)
        draft.required = column.name in not_null
        draft.key_position = key.index(column.name) + 1 if column.name in key else None
        columns.append(draft)
    return columns
