"""Spark, in the caller's session or through Spark Connect. The session is left as it was found."""

from __future__ import annotations

import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import UTC
from itertools import islice
from typing import Any, Self

import pyarrow as pa
from pyspark.sql import types
from pyspark.sql.pandas.types import to_arrow_schema
from sqlglot import exp

from lastro.contract.types import DataType, parse_type
from lastro.engines import spark_sql
from lastro.engines.base import EngineError, Row, StoredColumn, rows_of
from lastro.engines.spark_session import engine_errors, exclusive, is_connect, on_ctrl_c, our_settings
from lastro.messages import LastroError, Message
from lastro.rules import sql


class Spark:
    dialect = "spark"

    def __init__(self, session: Any, catalog: str | None = None, schema: str | None = None) -> None:
        """`catalog` and `schema` are for names that have none. Without them, the session's own are used."""
        self.session = session
        self.queries: list[exp.Expr | str] = []
        self._home = catalog, schema
        self._tag = _unique_name()
        self._views: list[str] = []
        self._aliases: dict[str, exp.Table] = {}  # what a bare name means, in lower case
        self._listed: dict[str, exp.Table] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(EngineError), engine_errors():  # a session that has ended has no views
            while self._views:
                self.session.catalog.dropTempView(self._views.pop())

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str:
        root = exp.Paren(this=tree.copy() if self._aliases else tree)
        for table in list(root.find_all(exp.Table)) if self._aliases else ():
            if view := table.meta.get("view"):
                table.replace(sql.table(view).as_(table.args.get("alias") or table.this))
        return spark_sql.render(root.this.pop(), pretty=pretty)

    def view(self, rows: Any) -> exp.Table:
        """A DataFrame or a query under a name of our own, until the engine is closed. No row is read."""
        name = _unique_name()
        is_ours = isinstance(rows, exp.Expr)
        # A caller's frame keeps the meaning that it has under the caller's settings.
        with engine_errors(), our_settings(self.session) if is_ours else exclusive(self.session):
            # Without a step of its own, dropping the view would also uncache the caller's frame.
            (self.session.sql(self.render(rows)) if is_ours else rows.where("true")).createTempView(name)
        self._views.append(name)
        return sql.table(name)

    def loaded(self, read: Callable[[Any], Any]) -> exp.Table:
        """A view of what `read` makes of the session's DataFrameReader."""
        with engine_errors(), our_settings(self.session):
            return self.view(read(self.session.read.options(ignoreCorruptFiles=False, ignoreMissingFiles=False)))

    def called(self, view: exp.Table, *names: str) -> exp.Table:
        """Lets a contract's SQL call a view by these names, without hiding any view of the session."""
        for name in names:
            self._aliases.setdefault(name.lower(), view)
        if self._aliases[names[0].lower()] is not view:
            return view
        known = sql.table(names[0])
        known.meta["view"] = view.name
        return known

    def tables(self, catalog: str | None, schema: str | None) -> list[exp.Table]:
        """Those of one schema. With no schema, the session's temporary views and then its current schema's tables."""
        home = self._schema(catalog, schema)
        found = self._command(f"SHOW TABLES IN {self.render(home)}")
        views = [sql.table(name) for _, name, is_temporary in found if is_temporary and not schema]
        tables = [_in(home, name) for _, name, is_temporary in found if not is_temporary]
        self._listed = {each.name.lower(): each for each in [*tables, *views]} | self._listed
        return [each for each in [*views, *tables] if each.name not in self._views]

    def columns(self, table: exp.Table) -> list[StoredColumn]:
        return [_column(field) for field in self._fields(sql.select([exp.Star()], table))]

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        return [(field.name, _data_type(field.dataType)) for field in self._fields(query)]

    def fetch(self, query: exp.Query) -> list[Row]:
        with engine_errors(), self._running(self.render(query)) as frame:
            self.queries.append(query)
            return rows_of(frame.toArrow())

    def stream(self, query: exp.Query, rows: int = 10_000) -> Iterator[pa.RecordBatch]:
        with engine_errors(), self._running(self.render(query)) as frame:
            self.queries.append(query)
            names, schema = [name for name, _ in self.describe(query)], to_arrow_schema(frame.schema, timezone="UTC")
            found = frame.toLocalIterator()
            while batch := list(islice(found, rows)):
                yield pa.record_batch(list(map(_array, zip(*batch, strict=True), schema.types)), names=names)

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        # Inside a SELECT, Spark's grammar has no room for a statement that writes.
        own = exp.Subquery(this=exp.Var(this=spark_sql.one_query(text)), alias=exp.TableAlias(this=sql.name("own")))
        whole = sql.select([exp.Star()], own).limit(limit, copy=False)
        named = [
            exp.CTE(this=sql.select([exp.Star()], table), alias=exp.TableAlias(this=sql.name(name)))
            for name, table in (self._listed | self._aliases).items()
            if re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", text.lower())
        ]
        whole.set("with_", exp.With(expressions=named) if named else None)
        with engine_errors(), self._running(self.render(whole)) as frame:
            self.queries.append(text)
            try:
                return rows_of(frame.toArrow())
            except (pa.ArrowException, OverflowError):  # a value that Python cannot hold
                raise LastroError(Message("check.sql_not_number")) from None

    def cancel(self) -> None:
        with suppress(EngineError), engine_errors():  # the statement itself will tell of a session that is lost
            if is_connect(self.session):
                self.session.interruptTag(self._tag)
            else:
                self.session.sparkContext.cancelJobsWithTag(self._tag)

    def locate(self, parts: Sequence[str]) -> exp.Table:
        full = [*self._home[: 3 - len(parts)], *parts]
        return _in(self._schema(full[0], full[1]), parts[-1])

    def note(self, table: exp.Table) -> str | None:
        name, catalog = self.render(table), self.session.catalog
        with engine_errors(), our_settings(self.session):
            return (catalog.getTable(name).description or "") if catalog.tableExists(name) else None

    def behind(self, table: exp.Table) -> list[exp.Table]:
        """Only its plan tells this of a DataFrame's view."""
        [(plan,)] = self._command(f"EXPLAIN EXTENDED {self.render(sql.select([exp.Star()], table))}")
        return [each for each in spark_sql.tables_in_plan(plan) if each != table]

    def writing(self, table: exp.Table) -> AbstractContextManager[None]:
        return nullcontext()

    def create(self, table: exp.Table, query: exp.Query, note: str, *, scratch: bool = False) -> None:
        comment = exp.Properties(expressions=[exp.SchemaCommentProperty(this=sql.literal(note))])
        with engine_errors():
            text = self.render(exp.Create(this=table.copy(), kind="TABLE", expression=query.copy(), properties=comment))
        self.queries.append(query)
        self._command(text)

    def replace(self, table: exp.Table, draft: exp.Table, previous: exp.Table) -> None:
        """Not atomic: between two renames, the table's name is missing."""
        exists = self.note(table) is not None
        if exists:
            self.drop(previous)
            self._rename(table, previous)
        try:
            self._rename(draft, table)
        except BaseException:
            if exists and self.note(table) is None:
                self._rename(previous, table)
            raise

    def drop(self, table: exp.Table) -> None:
        self._command(f"DROP TABLE IF EXISTS {self.render(table)}")

    def _rename(self, old: exp.Table, new: exp.Table) -> None:
        target = new.copy()
        if new.catalog == "spark_catalog":  # which refuses its own name there
            target.set("catalog", None)
        self._command(f"ALTER TABLE {self.render(old)} RENAME TO {self.render(target)}")

    def _schema(self, catalog: str | None, schema: str | None) -> exp.Table:
        with engine_errors():
            catalog = catalog or self.session.catalog.currentCatalog()
            return sql.table(schema or self.session.catalog.currentDatabase(), catalog)

    def _fields(self, query: exp.Query) -> list[types.StructField]:
        with engine_errors(), our_settings(self.session):
            return list(self.session.sql(self.render(query)).schema.fields)

    def _command(self, text: str) -> list[Row]:
        with engine_errors(), self._cancellable(), our_settings(self.session):
            return [tuple(row) for row in self.session.sql(text).collect()]

    @contextmanager
    def _running(self, text: str) -> Iterator[Any]:
        """The query's frame: resolved under our settings, to be run after the caller's are back."""
        session, view = self.session, _unique_name()
        with our_settings(session):
            frame = session.sql(text)
            frame = frame.toDF(*(f"c{at}" for at in range(len(frame.columns))))
            if is_connect(session):  # which would resolve the text again for each action, but not a view
                frame.createTempView(view)
                self._views.append(view)
                frame = session.table(view)
        with self._cancellable():
            yield frame

    @contextmanager
    def _cancellable(self) -> Iterator[None]:
        if is_connect(self.session):
            add, remove = self.session.addTag, self.session.removeTag
        else:
            add, remove = self.session.sparkContext.addJobTag, self.session.sparkContext.removeJobTag
        add(self._tag)
        try:
            with on_ctrl_c(self.cancel):
                yield
        finally:
            remove(self._tag)


def _unique_name() -> str:
    return f"lastro_{uuid.uuid4().hex[:16]}"


def _in(schema: exp.Table, name: str) -> exp.Table:
    return sql.table(name, schema.name, schema.db)


def _array(values: Sequence[Any], arrow: pa.DataType) -> pa.Array:
    """pyspark gives an instant as the wall clock of this machine."""
    is_instant = pa.types.is_timestamp(arrow) and arrow.tz
    return pa.array([value and value.astimezone(UTC) for value in values] if is_instant else values, arrow)


def _column(field: types.StructField) -> StoredColumn:
    if sized := field.metadata.get("__CHAR_VARCHAR_TYPE_STRING"):
        is_text = isinstance(field.dataType, types.StringType)
        return StoredColumn(field.name, (is_text and parse_type(sized)) or _data_type(field.dataType), sized)
    return StoredColumn(field.name, _data_type(field.dataType), field.dataType.simpleString())


def _data_type(native: types.DataType) -> DataType:
    if isinstance(native, types.ArrayType):
        return DataType("array", item=_data_type(native.elementType))
    if isinstance(native, types.MapType):
        return DataType("map", key=_data_type(native.keyType), item=_data_type(native.valueType))
    if isinstance(native, types.StructType):
        return DataType("object", fields=tuple((field.name, _data_type(field.dataType)) for field in native.fields))
    parsed = parse_type(native.simpleString().partition(" collate")[0]) or DataType("other")
    if parsed.kind == "double":
        return replace(parsed, bits=parsed.bits or 32)
    return replace(parsed, zoned=parsed.zoned is None) if parsed.kind == "timestamp" else parsed
