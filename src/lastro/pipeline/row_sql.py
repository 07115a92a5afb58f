"""The pipeline's `sql`: a query over raw text that gives at most one row per Bronze row."""

from typing import NamedTuple

from sqlglot import exp

from lastro.contract.document import Node
from lastro.messages import LastroError, Location, Message
from lastro.pipeline import names
from lastro.pipeline.expressions import made_repeatable, parse_sql
from lastro.rules import sql

BRONZE = "bronze"
_NOT_ROW_BY_ROW = ("group", "having", "distinct", "limit", "offset", "qualify", "sample", "laterals", "joins")


class RowSql(NamedTuple):
    query: exp.Query  # it reads `names.LINE` and its kin from `bronze`, and gives the line back
    columns: tuple[str, ...]  # those that it asks of a file by name
    location: Location


def read_row_sql(node: Node) -> RowSql:
    query = parse_sql(node)
    if not isinstance(query, exp.Select):
        raise _refused(query.key.upper(), node)
    query = made_repeatable(query, sql.column("_ingested_at"), node.location)
    assert isinstance(query, exp.Select)
    columns = _columns_asked(query)
    named = {table.alias.lower(): table.this for table in query.ctes}
    _carry_identity(query, named, node)
    return RowSql(query, columns, node.location)


def _refused(part: str, node: Node) -> LastroError:
    return LastroError(Message("row_sql.not_row_by_row", part=part), node.location)


def _columns_asked(query: exp.Select) -> tuple[str, ...]:
    def is_made_here(column: exp.Column) -> bool:
        """An alias is not asked of the file, unless the column is read in order to make it."""
        makers = [alias for alias in query.find_all(exp.Alias) if alias.alias.lower() == column.name.lower()]
        return bool(makers) and column.find_ancestor(exp.Alias) not in makers

    asked = (column.name for column in query.find_all(exp.Column) if not column.is_star and not is_made_here(column))
    return tuple({name.lower(): name for name in asked if name.lower() not in names.META}.values())


def _carry_identity(query: exp.Expr, named: dict[str, exp.Expr], node: Node) -> None:
    """Hand the row's facts up from `bronze` through every SELECT on the way."""
    if not isinstance(query, exp.Select):
        raise _refused(query.key.upper(), node)
    for clause in _NOT_ROW_BY_ROW:
        if query.args.get(clause):
            raise _refused(clause.removesuffix("s").upper(), node)
    for part in query.find_all(exp.AggFunc, exp.Window, exp.Explode, exp.Subquery):
        if not isinstance(part.parent, exp.From):
            raise _refused(part.sql("duckdb"), node)
    origin = query.args["from_"].this if query.args.get("from_") else None
    if isinstance(origin, exp.Subquery):
        _carry_identity(origin.this, named, node)
    elif isinstance(origin, exp.Table) and origin.name.lower() in named:
        _carry_identity(named.pop(origin.name.lower()), named, node)
    elif not isinstance(origin, exp.Table) or origin.name.lower() != BRONZE or origin.db or origin.args.get("sample"):
        raise LastroError(Message("row_sql.not_bronze"), node.location)
    for column in list(query.find_all(exp.Column)):
        if column.name.lower() in names.META:
            fact = sql.column(names.META[column.name.lower()])
            column.replace(sql.named(fact, column.name) if isinstance(column.parent, exp.Select) else fact)
    if not any(part.is_star or (isinstance(part, exp.Columns) and part.this.is_star) for part in query.expressions):
        query.set("expressions", [*query.expressions, *map(sql.column, dict.fromkeys(names.META.values()))])
