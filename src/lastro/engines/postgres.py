"""PostgreSQL, in place. Reading is one read-only transaction, and a run is one that commits only at its end."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, Self

import psycopg
import pyarrow as pa
from psycopg.sql import SQL
from sqlglot import exp
from sqlglot.errors import UnsupportedError

from lastro.contract.types import DataType, parse_type
from lastro.engines import postgres_sql, postgres_tables
from lastro.engines.base import EngineError, Row, StoredColumn
from lastro.messages import Message
from lastro.rules import sql

_SETTINGS = (
    "SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL standard_conforming_strings = on; "
    "SET LOCAL extra_float_digits = 1; "
    "SET LOCAL jit = off"  # compiling hundreds of conditions takes longer than it saves
)
_TABLES = """
    SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND (lower(n.nspname) = lower(%(schema)s::text)
           OR %(schema)s::text IS NULL AND n.nspname = ANY (current_schemas(false)))
    ORDER BY n.nspname = %(schema)s::text DESC, array_position(current_schemas(false), n.nspname), c.relname
"""
_ATTRIBUTES = """
    SELECT attname, atttypid, atttypmod FROM pg_catalog.pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum
"""
_TYPE = """
    SELECT format_type(oid, %s), typtype, typcategory, typelem, typrelid, typbasetype, typtypmod
    FROM pg_catalog.pg_type WHERE oid = %s
"""
_NOTE = """
    SELECT coalesce(obj_description(c.oid, 'pg_class'), '')
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = %s AND c.relname = %s
"""
_BEHIND = """
    WITH RECURSIVE reached(id) AS (
        SELECT %s::regclass::oid
        UNION
        SELECT d.refobjid FROM reached JOIN pg_catalog.pg_rewrite r ON r.ev_class = id AND r.ev_type = '1'
        JOIN pg_catalog.pg_depend d ON d.objid = r.oid AND d.classid = 'pg_catalog.pg_rewrite'::regclass
        WHERE d.refclassid = 'pg_catalog.pg_class'::regclass
    )
    SELECT c.relname, n.nspname
    FROM reached JOIN pg_catalog.pg_class c ON c.oid = id JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
"""
_HOME = "SELECT current_schema()"
_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"
_WATCH = "SET LOCAL client_connection_check_interval = '1s'"  # or a killed run's statement goes on, with the lock
_LONGEST_NAME = 63


class PostgreSQL:
    dialect = "postgres"

    def __init__(self, settings: Mapping[str, str]) -> None:
        """`settings` are libpq's. What they leave out comes from its own environment variables and files."""
        self.queries: list[exp.Expr | str] = []
        self._types: dict[tuple[int, int], tuple[DataType, str]] = {}
        self._cursors = count(1)
        self._schema: str | None = None
        defaults = {"connect_timeout": "10", "fallback_application_name": "lastro", "client_encoding": "utf8"}
        try:
            self._connection = psycopg.connect(psycopg.conninfo.make_conninfo("", **defaults | dict(settings)))
            self._connection.prepare_threshold = None
            self._begin(read_only=True)  # all queries see the same rows
        except (psycopg.Error, UnicodeError) as error:
            raise EngineError(Message("postgres.no_connection", cause=_cause(error))) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str:
        composites = any(data_type.fields for data_type, _ in self._types.values())
        return postgres_sql.render(tree, pretty=pretty, composites=composites)

    def tables(self, schema: str | None) -> list[exp.Table]:
        """Those of one schema, or of the search path."""
        found = self._catalog(_TABLES, {"schema": schema})
        return [sql.table(name, home, self._connection.info.dbname) for home, name in found]

    def use(self, schema: str) -> None:
        """Make a table's bare name mean the one in this schema."""
        self._schema = schema
        with self._errors():
            path = "SELECT set_config('search_path', quote_ident(%s) || ', ' || current_setting('search_path'), true)"
            self._connection.execute(path, [schema])

    def columns(self, table: exp.Table) -> list[StoredColumn]:
        found = self._catalog(_ATTRIBUTES, [self.render(table)])
        return [StoredColumn(name, *self._type(oid, modifier)) for name, oid, modifier in found]

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        with self._statement():
            result = self._connection.execute(self.render(sql.select([exp.Star()], query).limit(0))).pgresult
        assert result is not None
        return [
            ((result.fname(at) or b"").decode(), self._type(result.ftype(at), result.fmod(at))[0])
            for at in range(result.nfields)
        ]

    def fetch(self, query: exp.Query) -> list[Row]:
        with self._statement():
            text = self.render(query)
            self.queries.append(query)
            return self._connection.execute(text).fetchall()

    def stream(self, query: exp.Query, rows: int = 10_000) -> Iterator[pa.RecordBatch]:
        with self._statement(), self._cursor() as cursor:
            cursor.execute(self.render(query))
            self.queries.append(query)
            names = [column.name for column in cursor.description or ()]
            while batch := cursor.fetchmany(rows):
                yield pa.record_batch([pa.array(values) for values in zip(*batch, strict=True)], names=names)

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        # A cursor can be declared for one query only, and for none that writes.
        with self._statement(), self._cursor() as cursor:
            self._connection.execute("SET LOCAL transaction_read_only = on")  # nor may a function that it calls
            cursor.execute(text)
            self.queries.append(text)
            return cursor.fetchmany(limit)

    def cancel(self) -> None:
        with suppress(psycopg.Error):  # the statement itself will tell of a connection that is lost
            self._connection.cancel_safe()

    def locate(self, parts: list[str]) -> exp.Table:
        *catalog, schema, name = parts if parts[1:] else [self._schema or self._catalog(_HOME, [])[0][0], *parts]
        if catalog not in ([], [self._connection.info.dbname]):
            raise EngineError(Message("warehouse.other_database", database=catalog[0]))
        _require_whole([name, schema or ""])
        return sql.table(name, schema or "public")

    def note(self, table: exp.Table) -> str | None:
        found = self._catalog(_NOTE, [table.db, table.name])
        return found[0][0] if found else None

    def behind(self, table: exp.Table) -> list[exp.Table]:
        reached = (sql.table(name, schema) for name, schema in self._catalog(_BEHIND, [self.render(table)]))
        return [each for each in reached if each != table]

    @contextmanager
    def writing(self, table: exp.Table) -> Iterator[None]:
        """Each statement sees what is committed by then, so a run that waited for the lock sees the one before it."""
        with self._errors():
            self._begin(read_only=False)
            with suppress(psycopg.Error), self._connection.transaction():  # not every version and system has it
                self._connection.execute(_WATCH)
            self._connection.execute(_LOCK, [f"lastro {table.db}.{table.name}"])
        try:
            yield
            with self._errors():
                self._connection.commit()
        finally:
            with suppress(psycopg.Error, EngineError):
                self._begin(read_only=True)

    def create(self, table: exp.Table, query: exp.Query, note: str, *, scratch: bool = False) -> None:
        _require_whole(query.named_selects)
        with self._errors(), self._connection.transaction():
            rows = SQL(self.render(query))
            self.queries.append(query)
            postgres_tables.create(self._connection, table, rows, note, logged=not scratch)

    def replace(self, table: exp.Table, draft: exp.Table, previous: exp.Table) -> None:
        with self._errors(), self._connection.transaction():
            postgres_tables.replace(self._connection, table, draft, previous, (self.note(table), self.note(draft)))

    def drop(self, table: exp.Table) -> None:
        with self._errors(), self._connection.transaction():
            postgres_tables.drop(self._connection, table)

    def _begin(self, *, read_only: bool) -> None:
        levels = psycopg.IsolationLevel
        self._connection.rollback()
        self._connection.read_only = read_only
        self._connection.isolation_level = levels.REPEATABLE_READ if read_only else levels.READ_COMMITTED
        self._connection.execute(_SETTINGS)
        if self._schema:
            self.use(self._schema)

    def _cursor(self) -> psycopg.ServerCursor[Row]:
        return self._connection.cursor(f"lastro_{next(self._cursors)}")

    def _catalog(self, query: str, parameters: Any) -> list[Row]:
        with self._statement():
            return self._connection.execute(query, parameters).fetchall()

    def _type(self, oid: int, modifier: int) -> tuple[DataType, str]:
        if (oid, modifier) not in self._types:
            name, kind, category, item, relation, base, base_modifier = self._catalog(_TYPE, [modifier, oid])[0]
            if kind == "d":  # a domain
                data_type = self._type(base, base_modifier)[0]
            elif category == "A":
                data_type = DataType("array", item=self._type(item, modifier)[0])
            elif kind == "c":
                fields = self._catalog(_ATTRIBUTES, [str(relation)])
                data_type = DataType("object", fields=tuple((f, self._type(*of)[0]) for f, *of in fields))
            else:
                data_type = _base_type(name) if kind == "b" else DataType("other")
            self._types[oid, modifier] = data_type, name
        return self._types[oid, modifier]

    @contextmanager
    def _statement(self) -> Iterator[None]:
        """Rolled back to a savepoint, so that neither a failure nor a changed setting reaches the next statement."""
        with self._errors(), self._connection.transaction(force_rollback=True):
            yield

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnsupportedError) as error:
            raise EngineError(Message("engine.failed", cause=_cause(error))) from None


def _require_whole(names: list[str]) -> None:
    """PostgreSQL would cut a long name, and two could become one."""
    for name in names:
        if len(name.encode()) > _LONGEST_NAME:
            raise EngineError(Message("warehouse.long_name", name=name, most=_LONGEST_NAME))


def _base_type(name: str) -> DataType:
    parsed = parse_type(name)
    return DataType("other") if parsed is None or name in ("uuid", "money") else parsed


def _cause(error: Exception) -> str:
    primary = error.diag.message_primary if isinstance(error, psycopg.Error) else None
    return (primary or str(error).strip().partition("\n")[0]).rstrip(".")
