"""Builds SQL trees. Users' text enters only as a literal or a quoted name, never as SQL."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import TypeAlias

import sqlglot
from sqlglot import exp

from lastro.contract.types import DataType

Value: TypeAlias = str | int | Decimal | bool | date | datetime | time | None


def template(shape: str, /, **parts: exp.Expr | Value | Sequence[exp.Expr | Value]) -> exp.Expr:
    """Fill the `:name` holes of a fixed piece of DuckDB SQL with trees or values. A list fills `IN (:name)`."""
    tree = exp.Paren(this=_parsed(shape).copy())
    for hole in list(tree.find_all(exp.Placeholder)):
        part = parts[hole.name]
        if isinstance(part, exp.Expr | Value):
            hole.replace(_fitted(part, hole))
        else:
            hole.replace([_fitted(item, hole) for item in part])
    filled: exp.Expr = tree.this.pop()
    return filled


@cache
def _parsed(shape: str) -> exp.Expr:
    return sqlglot.parse_one(shape, read="duckdb")


def _fitted(part: exp.Expr | Value, hole: exp.Expr) -> exp.Expr:
    tree = part.copy() if isinstance(part, exp.Expr) else literal(part)
    beside_operator = isinstance(hole.parent, exp.Binary | exp.Unary | exp.Predicate | exp.Bracket)
    return operand(tree) if beside_operator and not isinstance(hole.parent, exp.Paren) else tree


def operand(tree: exp.Expr) -> exp.Expr:
    """The tree, in parentheses if an operator beside it could otherwise split it."""
    is_open = isinstance(tree, exp.Binary | exp.Unary | exp.Predicate | exp.AtTimeZone | exp.Interval)
    return exp.Paren(this=tree) if is_open and not isinstance(tree, exp.Paren | exp.Dot) else tree


def literal(value: Value) -> exp.Expr:
    if value is None:
        return exp.Null()
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    if isinstance(value, int | Decimal):
        digits = exp.Literal(this=format(Decimal(value).copy_abs(), "f"), is_string=False)
        return exp.Neg(this=digits) if value < 0 else digits
    if isinstance(value, datetime):
        # It keeps its own offset: in UTC, the last hours of 9999 in São Paulo are a year that Python lacks.
        return cast(literal(value.isoformat(" ")), DataType("timestamp", zoned=value.tzinfo is not None))
    if isinstance(value, date | time):
        return cast(literal(value.isoformat()), DataType("date" if isinstance(value, date) else "time"))
    if "\0" in value:  # no SQL string can hold one
        pieces = [part for piece in value.split("\0") for part in (exp.Chr(expressions=[literal(0)]), literal(piece))]
        return exp.Paren(this=concat(pieces[1:]))
    return exp.Literal.string(value)


def name(text: str) -> exp.Identifier:
    return exp.Identifier(this=text, quoted=True)


def column(text: str, table: str | None = None) -> exp.Column:
    return exp.Column(this=name(text), table=name(table) if table else None)


def table(text: str, schema: str | None = None, catalog: str | None = None) -> exp.Table:
    home = {key: name(part) for key, part in (("db", schema), ("catalog", catalog)) if part is not None}
    return exp.Table(this=name(text), **home)


def field(parent: exp.Expr, text: str) -> exp.Expr:
    return exp.Dot(this=exp.Paren(this=parent.copy()), expression=name(text))


def named(tree: exp.Expr, alias: str) -> exp.Expr:
    if isinstance(tree, exp.Column) and not tree.table and tree.name == alias:
        return tree.copy()
    return exp.Alias(this=tree.copy(), alias=name(alias))


def select(columns: Iterable[exp.Expr], source: exp.Expr | None = None, where: exp.Expr | None = None) -> exp.Select:
    if isinstance(source, exp.Query) and not isinstance(source, exp.Subquery):
        source = exp.Subquery(this=source.copy(), alias=exp.TableAlias(this=name("source")))
    elif source:
        source = source.copy()
    return exp.Select(
        expressions=list(columns),
        from_=exp.From(this=source) if source else None,
        where=exp.Where(this=where.copy()) if where else None,
    )


def names_cte(table: exp.Table) -> bool:
    """One that it can see. In `WITH t AS (SELECT * FROM t)`, the inner `t` is a table."""
    inner: exp.Expr = table
    while not table.db and (outer := inner.parent):
        if isinstance(outer, exp.With):
            steps = outer.expressions if outer.recursive else outer.expressions[: inner.index]
        else:
            steps = outer.ctes if isinstance(outer, exp.Query) and not isinstance(inner, exp.With) else []
        if any(step.alias.lower() == table.name.lower() for step in steps):
            return True
        inner = outer
    return False


def any_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _balanced(exp.Or, [condition.copy() for condition in conditions] or [exp.false()])


def all_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _balanced(exp.And, [condition.copy() for condition in conditions] or [exp.true()])


def concat(pieces: Iterable[exp.Expr]) -> exp.Expr:
    """Null when any piece is."""
    return _balanced(exp.DPipe, [piece.copy() for piece in pieces])


def _balanced(operator: type[exp.Binary], terms: list[exp.Expr]) -> exp.Expr:
    """Thousands of terms in a chain would overflow Python's stack; as a balanced tree they print the same."""
    if len(terms) == 1:
        return terms[0]
    sides = (_balanced(operator, terms[: len(terms) // 2]), _balanced(operator, terms[len(terms) // 2 :]))
    loose = exp.Connector if issubclass(operator, exp.Connector) else exp.Binary
    left, right = (exp.Paren(this=s) if isinstance(s, loose) and not isinstance(s, operator) else s for s in sides)
    return operator(this=left, expression=right)


def case(branches: Iterable[tuple[exp.Expr, exp.Expr]], otherwise: exp.Expr | None = None) -> exp.Expr:
    ifs = [exp.If(this=condition.copy(), true=result.copy()) for condition, result in branches]
    if not ifs:
        return otherwise.copy() if otherwise else exp.Null()
    return exp.Case(ifs=ifs, default=otherwise.copy() if otherwise else None)


def is_null(value: exp.Expr) -> exp.Expr:
    return template(":value IS NULL", value=value)


def is_set(value: exp.Expr) -> exp.Expr:
    return template(":value IS NOT NULL", value=value)


def holds(condition: exp.Expr) -> exp.Expr:
    """The condition, with null as false."""
    return template("COALESCE(:condition, FALSE)", condition=condition)


def negated(condition: exp.Expr) -> exp.Expr:
    return exp.Not(this=operand(condition.copy()))


def coalesce(values: Iterable[exp.Expr]) -> exp.Expr:
    first, *others = (value.copy() for value in values)
    return exp.Coalesce(this=first, expressions=others) if others else first


def count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star())


def count_if(condition: exp.Expr) -> exp.Expr:
    return template("COALESCE(COUNT_IF(:condition), 0)", condition=condition)


def cast(value: exp.Expr, to: DataType) -> exp.Expr:
    return exp.Cast(this=value.copy(), to=sql_type(to))


def try_cast(value: exp.Expr, to: DataType) -> exp.Expr:
    return exp.TryCast(this=value.copy(), to=sql_type(to))


def as_text(value: exp.Expr) -> exp.Expr:
    return cast(value, DataType("string"))


_INTEGERS = {8: "TINYINT", 16: "SMALLINT", 32: "INT", 64: "BIGINT", 128: "HUGEINT"}
_PLAIN = {"double": "DOUBLE", "boolean": "BOOLEAN", "date": "DATE", "time": "TIME", "binary": "BLOB"}


def sql_type(data_type: DataType) -> exp.DataType:
    """An object of unknown shape is JSON text."""
    match data_type.kind:
        case "integer":
            return _type_named(("U" if data_type.unsigned else "") + _INTEGERS[data_type.bits or 64])
        case "decimal":
            return _type_named(f"DECIMAL({data_type.precision}, {data_type.scale})")
        case "timestamp":
            return _type_named("TIMESTAMP" if data_type.zoned is False else "TIMESTAMPTZ")
        case "array" if data_type.item:
            return exp.DataType(this=exp.DType.ARRAY, expressions=[sql_type(data_type.item)], nested=True)
        case "map" if data_type.key and data_type.item:
            parts = [sql_type(data_type.key), sql_type(data_type.item)]
            return exp.DataType(this=exp.DType.MAP, expressions=parts, nested=True)
        case "object" if data_type.fields:
            fields = [exp.ColumnDef(this=name(label), kind=sql_type(inner)) for label, inner in data_type.fields]
            return exp.DataType(this=exp.DType.STRUCT, expressions=fields, nested=True)
    return _type_named(_PLAIN.get(data_type.kind, "TEXT"))


def _type_named(spelling: str) -> exp.DataType:
    built: exp.DataType = _parsed(f"CAST(NULL AS {spelling})").args["to"].copy()
    return built
