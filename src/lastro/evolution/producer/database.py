"""The contracted tables as they are in a database that has been migrated. Only its catalog is read."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from sqlglot import exp

from lastro.check.sources.databases import postgres_settings
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.paths import located, signature
from lastro.check.sources.servers import Secrets
from lastro.contract.model import Contract, Server
from lastro.contract.types import STRING, DataType
from lastro.engines.base import Engine, Row, StoredColumn
from lastro.evolution.producer.delivery import Delivered, DeliveredColumn, Delivery, Unresolved
from lastro.evolution.producer.targets import Target, gathered, targets_of
from lastro.evolution.producer.type_names import type_in
from lastro.messages import LastroError, Location, Message
from lastro.rules import sql

_Place: TypeAlias = tuple[str, str]

_POSTGRES_TABLES = """
    SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
"""
_POSTGRES_COLUMNS = """
    SELECT a.attname, CASE WHEN c.relkind NOT IN ('v', 'm') THEN NOT (a.attnotnull OR t.typnotnull) END, t.typtype = 'e'
    FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    WHERE n.nspname = :schema AND c.relname = :name
"""
_DUCKDB_TABLES = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = :catalog"
_DUCKDB_COLUMNS = """
    SELECT column_name, CASE WHEN table_type <> 'VIEW' THEN is_nullable = 'YES' END
    FROM information_schema.columns JOIN information_schema.tables USING (table_catalog, table_schema, table_name)
    WHERE table_catalog = :catalog AND table_schema = :schema AND table_name = :name
"""


@dataclass(frozen=True)
class _Database:
    location: Location
    places: Sequence[_Place]
    columns: Callable[[str, str], list[DeliveredColumn]]

    def outcomes(self, target: Target) -> list[Delivered | Unresolved]:
        places = target.among(self.places)
        if places[1:]:
            return [target.ambiguous(places, self.location)]
        return [Delivered(tuple(self.columns(*place)), self.location) for place in places]


def is_database_file(path: Path) -> bool:
    head = signature(path)
    return head[8:] == b"DUCK" or head.startswith(b"SQLite forma")


def from_file(path: Path, contracts: Sequence[Contract]) -> Delivery:
    with _file(path, Location(str(path))) as database:
        return gathered((target, database.outcomes(target)) for target in targets_of(contracts))


def from_address(address: str, contracts: Sequence[Contract]) -> Delivery:
    settings, secrets = _address_settings(address), Secrets()
    secrets.keep(settings.get("password") or os.environ.get("PGPASSWORD", ""))
    host = ":".join(settings[key] for key in ("host", "port") if key in settings)
    location = Location(f"postgresql://{host}/{settings.get('dbname', '')}")
    with _hiding(secrets), _postgres(settings, location) as database:
        return gathered((target, database.outcomes(target)) for target in targets_of(contracts))


def from_server(name: str, contracts: Sequence[Contract]) -> Delivery:
    """Each contract on its own server of that name, whose schema is binding."""
    secrets, outcomes = Secrets(), []
    opened: dict[object, _Database] = {}
    with _hiding(secrets), ExitStack() as stack:
        for contract in contracts:
            if (server := next((each for each in contract.servers if each.name == name), None)) is None:
                continue
            where = _whereabouts(server, secrets)
            key = where if isinstance(where, Path) else frozenset(where.items())
            if key not in opened:
                opening = (
                    _file(where, server.location) if isinstance(where, Path) else _postgres(where, server.location)
                )
                opened[key] = stack.enter_context(opening)
            schema = (secrets.setting(server, ["schema"]) or "").lower()
            for target in targets_of([contract]):
                home = target.schema or schema
                places = [place for place in opened[key].places if home in ("", place[0].lower())]
                own = [
                    _relocated(each, server.location) for each in replace(opened[key], places=places).outcomes(target)
                ]
                outcomes.append((target, own))
    return gathered(outcomes)


def _relocated(outcome: Delivered | Unresolved, location: Location) -> Delivered | Unresolved:
    """Contracts share a connection, and each points at its own server."""
    if isinstance(outcome, Delivered):
        columns = tuple(replace(column, location=location) for column in outcome.columns or ())
        return Delivered(columns, location)
    return replace(outcome, location=location)


def _whereabouts(server: Server, secrets: Secrets) -> Path | dict[str, str]:
    if server.type.lower() in ("postgres", "postgresql"):
        return postgres_settings(server, secrets)
    if server.type.lower() in ("duckdb", "sqlite", "local", "custom"):
        path = located(secrets.need(server, "database", "path"), [Path(server.location.path).parent, Path()])[0]
        if is_database_file(path):
            return path
    raise LastroError(Message("producer.bad_server", server=server.name, type=server.type), server.location)


def _address_settings(address: str) -> dict[str, str]:
    with needing_extra("postgres"):
        import psycopg
    try:
        given = psycopg.conninfo.conninfo_to_dict("postgresql://" + address.partition("://")[2])
    except (psycopg.Error, ValueError):  # whose text would repeat the password
        raise LastroError(Message("producer.bad_address")) from None
    settings = {key: str(value) for key, value in given.items()}
    # An unescaped `@` or `/` puts part of the password where the host, the port or the database should be.
    if "@" in settings.get("host", "") + settings.get("dbname", "") or settings.get("port", "").strip("0123456789,"):
        raise LastroError(Message("producer.bad_address"))
    return settings


@contextmanager
def _hiding(secrets: Secrets) -> Iterator[None]:
    try:
        yield
    except LastroError as error:
        raise LastroError(secrets.scrubbed(error.message), error.location) from None


@contextmanager
def _postgres(settings: Mapping[str, str], location: Location) -> Iterator[_Database]:
    with needing_extra("postgres"):
        from lastro.engines.postgres import PostgreSQL

    def columns(schema: str, name: str) -> list[DeliveredColumn]:
        facts = {column: rest for column, *rest in _ask(engine, _POSTGRES_COLUMNS, schema=schema, name=name)}
        return [
            DeliveredColumn(c.name, STRING if is_enum else _type(c, "postgres"), c.native, nullable, location)
            for c in engine.columns(exp.Table(this=sql.name(name), db=sql.name(schema)))
            for nullable, is_enum in [facts[c.name]]
        ]

    with PostgreSQL(settings) as engine:
        yield _Database(location, _ask(engine, _POSTGRES_TABLES), columns)


def _file(path: Path, location: Location) -> AbstractContextManager[_Database]:
    return (_duckdb if signature(path)[8:] == b"DUCK" else _sqlite)(path, location)


@contextmanager
def _duckdb(path: Path, location: Location) -> Iterator[_Database]:
    from lastro.engines.duckdb import DuckDB

    # Its views expect it under its own name.
    catalog = "source" if path.stem.lower() in ("main", "memory", "system", "temp") else path.stem

    def columns(schema: str, name: str) -> list[DeliveredColumn]:
        nullable: dict[str, bool | None] = dict(
            _ask(engine, _DUCKDB_COLUMNS, catalog=catalog, schema=schema, name=name)
        )
        stored = engine.columns(exp.Table(this=sql.name(name), db=sql.name(schema), catalog=sql.name(catalog)))
        return [DeliveredColumn(c.name, _type(c, "duckdb"), c.native, nullable.get(c.name), location) for c in stored]

    with DuckDB() as engine:
        engine.attach(path, catalog)
        yield _Database(location, _ask(engine, _DUCKDB_TABLES, catalog=catalog), columns)


@contextmanager
def _sqlite(path: Path, location: Location) -> Iterator[_Database]:
    def columns(_: str, name: str) -> list[DeliveredColumn]:
        found = connection.execute('SELECT name, lower(type), "notnull" OR pk FROM pragma_table_xinfo(?)', [name])
        is_view = kinds[name] == "view"
        return [
            DeliveredColumn(column, type_in("sqlite", its), its or None, None if is_view else not required, location)
            for column, its, required in found
        ]

    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            kinds = dict(connection.execute("SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')"))
            yield _Database(location, [("main", name) for name in kinds], columns)
    except sqlite3.Error as error:
        raise LastroError(Message("engine.failed", cause=str(error)), location) from None


def _ask(engine: Engine, shape: str, **values: str) -> list[Row]:
    query = sql.template(shape, **values)
    assert isinstance(query, exp.Query)
    return engine.fetch(query)


def _type(column: StoredColumn, dialect: str) -> DataType | None:
    """An engine calls `uuid` and the like "other", while a contract knows them by name."""
    is_other = "other" in (column.type.kind, column.type.item and column.type.item.kind)
    return type_in(dialect, column.native) if is_other else column.type
