"""A table as a warehouse will hold it: its types, its names, and SQL that reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import cast

from sqlglot import Dialect, exp

from lastro.check import conformity
from lastro.check.binding import Reading, readings
from lastro.check.sources import bigquery_types
from lastro.check.sources.source import Source
from lastro.check.structure import about
from lastro.contract.document import Node
from lastro.contract.model import Column, Contract, Table
from lastro.contract.types import STRING, DataType, column_type
from lastro.engines import duckdb_sql, postgres_sql
from lastro.engines.base import Engine, StoredColumn, inlined
from lastro.engines.bigquery import rendering as bigquery_sql
from lastro.engines.bigquery.tables import BIGNUMERIC, NUMERIC
from lastro.evolution.producer.type_names import type_in
from lastro.interop.exporters.sql.dialects import DIALECTS
from lastro.interop.exporters.sql.types import is_document, type_text
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.compiler import table_rules, with_distinct_ids
from lastro.rules.model import RowRule, Rule

ROWS = "lastro_rows"  # as the generic test calls the table


@dataclass(frozen=True)
class _Unconnected:
    """All that reading a column asks of an engine."""

    dialect: str


class Stored:
    def __init__(self, table: Table, dialect: str, written: dict[str, str]) -> None:
        """`written` has the types that the project already gives, by stored name. Those that fit are kept."""
        self.table = table
        self.dialect = dialect
        self.columns = {c.name: _stored(c, dialect, written.get(c.stored_name.lower())) for c in table.columns}
        engine, columns = cast(Engine, _Unconnected(dialect)), list(map(_as_reported, self.columns.values()))
        source = Source(engine=engine, store="database", label="", table=sql.table(ROWS), columns=columns)
        self.read: dict[str, Reading] = readings(table, source)

    def rules(self, contract: Contract) -> list[Rule]:
        """Those that `lastro test` would run on it."""
        table, columns, more = self.table, list(self.columns.values()), list(self._readable())
        if self.dialect == "bigquery":
            more += bigquery_types.size_rules(table, columns)
            table = bigquery_types.for_rules(table, columns)
            contract = replace(contract, tables=tuple(table if t is self.table else t for t in contract.tables))
        types = {name: reading.type for name, reading in self.read.items()}
        as_json = [name for name, reading in self.read.items() if reading.is_document]
        return with_distinct_ids([*more, *table_rules(contract, table, types, as_json)])

    def _readable(self) -> Iterator[Rule]:
        """Where values are stored as text, each must be one of its column's type."""
        for name, reading in self.read.items():
            if reading.text and reading.demand:
                is_written = sql.is_set(reading.text)
                for column in is_written.find_all(exp.Column):
                    column.meta["is_stored"] = True  # which `bound` leaves alone
                unread = sql.all_of([sql.is_null(sql.column(name)), is_written])
                yield RowRule(
                    **about(self.table, "type", name, [reading.column]), violation=unread, demand=reading.demand
                )

    def bound(self, tree: exp.Expr, alias: str | None = None) -> exp.Expr:
        """The tree with each column of the contract read from the stored one."""
        root = exp.Paren(this=tree.copy())
        for column in [each for each in root.find_all(exp.Column) if not each.meta.get("is_stored")]:
            value = self.read[column.name].value.copy()
            for inner in list(value.find_all(exp.Column)) if alias else ():
                inner.set("table", sql.name(alias or ""))
            column.replace(sql.operand(value))
        whole: exp.Expr = root.this.pop()
        return whole

    def is_plain(self, name: str) -> bool:
        return isinstance(self.read[name].value, exp.Column)

    def is_uuid(self, name: str) -> bool:
        """It is read as text, and is null or repeated exactly when that text is."""
        return self.read[name].stored.native == "uuid" and self.read[name].text is None

    def render(self, tree: exp.Expr) -> str:
        if self.dialect == "postgres":
            return postgres_sql.render(tree)
        if self.dialect == "duckdb":
            return duckdb_sql.render(inlined(tree))
        # BigQuery's renderer asks for the columns only of a table that has a dataset.
        tree = tree.copy()
        for table in tree.find_all(exp.Table):
            if table.name == ROWS:
                table.set("db", sql.name(ROWS))
        text = bigquery_sql.render(tree, lambda table: list(self.columns.values()))
        return text.replace(f"`{ROWS}`.`{ROWS}`", f"`{ROWS}`")


def _as_reported(column: StoredColumn) -> StoredColumn:
    """With the one name that an engine gives to all spellings of plain text."""
    is_text = re.fullmatch(r"(?:text|string|varchar|character varying)(?:\(\d+\))?", column.native.lower())
    return replace(column, native="varchar" if is_text else column.native.lower())


@cache
def _reserved() -> frozenset[str]:
    """Redshift's stand for PostgreSQL's, which sqlglot does not list."""
    generators = (Dialect.get_or_raise(name).generator_class for name in ("duckdb", "bigquery", "redshift"))
    return frozenset(word.lower() for generator in generators for word in generator.RESERVED_KEYWORDS)


def needs_quotes(name: str) -> bool:
    return not re.fullmatch(r"[a-z_][a-z0-9_]*", name) or name in _reserved()


def in_sql(name: str, dialect: str) -> str:
    return sql.name(name).sql(dialect) if needs_quotes(name) else name


def _stored(column: Column, dialect: str, written: str | None) -> StoredColumn:
    if re.search(r"[`\\]" if dialect == "bigquery" else '"', column.stored_name):  # dbt quotes, and does not escape
        raise LastroError(Message("dbt_export.unquotable", column=column.stored_name), column.location)
    native = _native(column, dialect)
    if written and written != native and "{" not in written:
        theirs = _described(column, written.lower(), dialect)
        is_free = not (conformity.is_typed(column) or column.physical_type)
        if is_free or (not theirs.type.is_nested and conformity.conforms(column, theirs, "database")):
            return replace(theirs, native=written)
    return _described(column, native, dialect)


def _described(column: Column, native: str, dialect: str) -> StoredColumn:
    found, wanted = type_in(dialect, native) or DataType("other"), column_type(column)
    if native == "uuid":
        found = DataType("other")
    elif dialect == "bigquery" and native in ("numeric", "bignumeric"):
        found = NUMERIC if native == "numeric" else BIGNUMERIC
    elif is_document(native):
        found = STRING if dialect == "duckdb" and found.kind == "object" else found  # JSON is text there
    elif found.is_nested or (found.kind == "decimal" and found.precision is None):
        found = wanted if wanted.kind == found.kind else found
    elif found.kind == "integer":
        found = replace(found, bits=found.bits or 64)
    return StoredColumn(column.stored_name, found, native)


def _native(column: Column, dialect: str) -> str:
    """As in the DDL, but a timestamp that states no zone is the warehouse's plain `timestamp`, as in most models."""
    stated = column_type(column)
    if stated.kind == "timestamp" and stated.zoned is None and "timezone" not in column.constraints:
        zone = {"timezone": Node(False, column.location)} if dialect != "bigquery" else {}
        column = replace(column, constraints={**column.constraints, **zone})
    text = type_text(column, DIALECTS[dialect])
    return re.sub(r"\([\d,]+\)", "", text) if dialect == "bigquery" else text  # dbt casts to it, which takes no size
