"""The embedded engine."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa
from sqlglot import exp
from sqlglot.errors import UnsupportedError

from lastro.contract.types import DataType
from lastro.engines import duckdb_sql
from lastro.engines.base import EngineError, Row, StoredColumn, rows_of
from lastro.engines.duckdb_opening import new_database
from lastro.engines.duckdb_replies import cause_of, would_write
from lastro.messages import LastroError, Message
from lastro.rules import sql

MIN_MEMORY = 300_000_000
_ENGINE_SHARE = 0.6  # of the process: Arrow's buffers and numpy's arrays lie outside DuckDB's own limit
_MEMORY_PER_THREAD = 125_000_000
_DEFAULT_MEMORY = 600_000_000


class DuckDB:
    dialect = "duckdb"

    def __init__(self, *, memory_limit: int | None = None, scratch: Path | None = None, columns: int = 0) -> None:
        """`memory_limit` is for the whole process, in bytes. Work beyond it spills under `scratch`."""
        if memory_limit is not None and memory_limit < MIN_MEMORY:
            raise LastroError(Message("engine.memory_too_small", least=MIN_MEMORY // 10**6))
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        default = max(_DEFAULT_MEMORY, min(cores, 8) * max(_MEMORY_PER_THREAD, columns * 2_000_000))
        memory = int(memory_limit * _ENGINE_SHARE) if memory_limit else default
        self.memory = memory  # DuckDB's own limit, in bytes
        self.threads = max(1, min(cores, memory // _MEMORY_PER_THREAD))
        self.spill = Path(tempfile.mkdtemp(prefix="lastro-spill-", dir=scratch))
        self._connection = new_database()
        self._connection.execute(f"SET memory_limit = '{memory:d}B'; SET threads = {self.threads:d}")
        self._connection.execute("SET temp_directory = ?", [str(self.spill)])
        self.queries: list[exp.Expr | str] = []
        self._macros: set[str] = set()
        self._stream_failure: BaseException | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()
        shutil.rmtree(self.spill, ignore_errors=True)

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str:
        return duckdb_sql.render(tree, pretty=pretty, tuned=True)

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        with self._errors():
            relation = self._connection.sql(self._prepared(query))
            return list(zip(relation.columns, map(duckdb_sql.data_type, relation.types), strict=True))

    def columns(self, table: exp.Table) -> list[StoredColumn]:
        with self._errors():
            relation = self._connection.sql(self._prepared(sql.select([exp.Star()], table)))
            pairs = zip(relation.columns, relation.types, strict=True)
            return [StoredColumn(name, duckdb_sql.data_type(native), str(native).lower()) for name, native in pairs]

    def attach(self, path: Path, name: str) -> None:
        """Open a database file, read-only, as the catalog `name`."""
        file, catalog = self.render(sql.literal(str(path.absolute()))), self.render(sql.name(name))
        with self._errors():
            self._connection.execute(f"ATTACH {file} AS {catalog} (TYPE duckdb, READ_ONLY)")

    def tables(self, catalog: str, schema: str) -> list[exp.Table]:
        listing = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = ? ORDER BY ALL"
        with self._errors():
            found = self._connection.execute(listing, [catalog]).fetchall()
        return [sql.table(name, home, catalog) for home, name in found if home.lower() == schema.lower()]

    def use(self, catalog: str, schema: str) -> None:
        """Make a table's bare name mean the one in this schema, unless a temporary one has it."""
        self.execute(exp.Use(this=sql.table(schema, catalog)))

    def set_zone(self, zone: str | None) -> None:
        """So that `ts::date` is the day on that zone's clocks."""
        self.configure("TimeZone", zone or "UTC")

    def configure(self, name: str, value: str) -> None:
        setting = exp.EQ(this=exp.var(name), expression=sql.literal(value))
        self.execute(exp.Set(expressions=[exp.SetItem(this=setting)]))

    def execute(self, statement: exp.Expr, *parameters: object) -> None:
        with self._errors():
            self._connection.execute(self._prepared(statement), parameters)

    def fetch(self, query: exp.Query) -> list[Row]:
        return rows_of(self.fetch_arrow(query))

    def fetch_arrow(self, query: exp.Query) -> pa.Table:
        with self._errors():
            return self._reading(query).to_arrow_table()

    def stream(self, query: exp.Query, rows: int = 100_000) -> Iterator[pa.RecordBatch]:
        """The result in order, a batch at a time. No other statement may run until it ends."""
        with self._errors():
            yield from self._reading(query).to_arrow_reader(rows)

    def select_as_written(self, text: str) -> pa.RecordBatchReader:
        """Run a person's own SQL, if it is one SELECT. Call `confine` first."""
        with self._errors():
            statements = self._connection.extract_statements(text)
            if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
                raise LastroError(Message("engine.one_select"))
            # A SELECT may hold a COPY or a DELETE in its WITH, and the files that it may read are writable too.
            [(_, plan)] = self._connection.execute(f"EXPLAIN (FORMAT json) {statements[0].query}").fetchall()
            if would_write(plan):
                raise LastroError(Message("engine.one_select"))
            relation = self._connection.sql(statements[0])
            self.queries.append(text)
            reader = relation.to_arrow_reader(10_000)
        return pa.RecordBatchReader.from_batches(reader.schema, self._guarded(reader))

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        rows: list[Row] = []
        for batch in self.select_as_written(text):
            try:
                rows += rows_of(batch.slice(0, limit - len(rows)))
            except (ValueError, OverflowError) as error:  # a date that Python cannot hold
                raise EngineError(Message("engine.failed", cause=cause_of(error))) from None
            if len(rows) == limit:
                break
        return rows

    def write_parquet(
        self, query: exp.Query, path: Path, *, group_rows: int = 122_880, is_scratch: bool = False
    ) -> dict[str, Any]:
        """Returns DuckDB's statistics of the file, with its rows as `count`."""
        options = f"FORMAT parquet, WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE {group_rows:d}, RETURN_STATS"
        if is_scratch:  # it gives up sooner on a dictionary, too
            options += f", COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT {group_rows // 16:d}"
        self.queries.append(query)
        with self._errors():
            result = self._connection.execute(
                f"COPY ({self._prepared(query)}) TO ? ({options})", [str(path.absolute())]
            )
            return dict(zip((entry[0] for entry in result.description), result.fetchall()[0], strict=True))

    def create_view(self, name: exp.Table, query: exp.Query) -> None:
        if name.db:
            self.execute(exp.Create(this=exp.Table(db=sql.name(name.db)), kind="SCHEMA", exists=True))
        self.execute(exp.Create(this=name, kind="VIEW", expression=query.copy(), replace=True))

    def register(self, name: str, table: pa.Table) -> None:
        with self._errors():
            self._connection.register(name, table)

    def register_stream(self, name: str, schema: pa.Schema, batches: Callable[[], Iterable[pa.RecordBatch]]) -> None:
        """A table that calls `batches` each time it is scanned, and holds only a few of them at once."""
        self._connection.register(name, _Stream(schema, lambda: self._watched(batches)))

    def confine(self, files: Iterable[Path]) -> None:
        """From now on, no statement reaches any other file or changes a setting."""
        paths = {spelled for file in files for spelled in (str(file.absolute()), duckdb_sql.path_literal(file).name)}
        self._connection.execute("SET allowed_paths = ?", [sorted(paths)])
        self._connection.execute("SET enable_external_access = false; SET lock_configuration = true")

    def cancel(self) -> None:
        self._connection.interrupt()

    def _reading(self, query: exp.Query) -> duckdb.DuckDBPyRelation:
        relation = self._connection.sql(self._prepared(query))
        self.queries.append(query)
        return relation

    def _prepared(self, tree: exp.Expr) -> str:
        for routine in duckdb_sql.routines_in(tree, self._macros):
            self._connection.execute(duckdb_sql.macro(routine))
            self._macros.add(routine.name)
        return self.render(tree)

    def _watched(self, batches: Callable[[], Iterable[pa.RecordBatch]]) -> Iterator[pa.RecordBatch]:
        try:
            yield from batches()
        except (Exception, KeyboardInterrupt) as error:  # DuckDB keeps only its text
            self._stream_failure = error
            raise

    def _guarded(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with self._errors():
            yield from batches

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, pa.ArrowException, OSError, RuntimeError, UnsupportedError) as error:
            failure, self._stream_failure = self._stream_failure, None
            if failure:
                raise failure from None
            if isinstance(error, duckdb.InterruptException) or str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            if isinstance(error, duckdb.OutOfMemoryException):
                raise EngineError(Message("engine.out_of_memory")) from None
            raise EngineError(Message("engine.failed", cause=cause_of(error))) from None


class _Stream:
    """Arrow's stream protocol. DuckDB asks for the stream more than once, so each answer must be a fresh one."""

    def __init__(self, schema: pa.Schema, batches: Callable[[], Iterable[pa.RecordBatch]]) -> None:
        self._schema = schema
        self._batches = batches

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__(requested_schema)
