"""Reads a CHECK's condition as a contract's constraints, where they refuse the same values."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, TypeAlias

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.contract.types import DataType
from lastro.interop.exporters.sql.checks import opposite
from lastro.interop.importers.sql.patterns import ecma_pattern
from lastro.rules.queries import quiet_sqlglot

TypeOf: TypeAlias = Callable[[exp.Column], DataType | None]
Demand: TypeAlias = tuple[str, Any]  # a constraint's key and its value

_BOUNDS: dict[type, str] = {
    exp.GTE: "minimum", exp.GT: "exclusiveMinimum", exp.LTE: "maximum", exp.LT: "exclusiveMaximum",
}  # fmt: skip
_MIRRORED: dict[type, type[exp.Expr]] = {
    exp.GTE: exp.LTE, exp.GT: exp.LT, exp.LTE: exp.GTE, exp.LT: exp.GT, exp.EQ: exp.EQ, exp.NEQ: exp.NEQ,
}  # fmt: skip
# These mean the same on every engine, so a condition made of them can run as a query anywhere.
_PORTABLE = (
    *_MIRRORED, exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Paren, exp.And, exp.Or, exp.Not,
    exp.Is, exp.In, exp.Between, exp.Add, exp.Sub, exp.Mul, exp.Neg, exp.Coalesce, exp.Abs, exp.Upper, exp.Lower,
)  # fmt: skip
_MOMENTS = {
    "date": r"\d{4}-\d\d-\d\d",
    "time": r"\d\d:\d\d:\d\d(?:\.\d+)?",
    "timestamp": r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:\d\d(?:\.\d+)?)?",
}


def conjuncts(condition: str, dialect: str, type_of: TypeOf) -> list[exp.Expr] | None:
    """The parts that must all hold, without the casts that pg_dump adds. `None` when it cannot be read."""
    try:
        with quiet_sqlglot():
            root = exp.Paren(this=sqlglot.parse_one(condition, dialect))
        for node in reversed(list(root.this.walk(bfs=True))):
            parent, key, index = node.parent, node.arg_key, node.index
            if parent and key and (plain := _plain(node, type_of)) is not node:
                parent.set(key, plain, index)
        return list(_split(root.this))
    except (SqlglotError, RecursionError):
        return None


def _plain(node: exp.Expr, type_of: TypeOf) -> exp.Expr:
    inner: exp.Expr = node.this
    if isinstance(node, exp.Paren) and isinstance(inner, exp.Column | exp.Literal | exp.Array | exp.Neg | exp.Paren):
        return inner
    if type(node) is exp.Cast and not node.to.find(exp.DataTypeParam):
        to_text = node.to.this in (*exp.DataType.TEXT_TYPES, exp.DType.BPCHAR)
        if isinstance(inner, exp.Array) or (isinstance(inner, exp.Column) and to_text and _is_text(type_of(inner))):
            return inner
        if (number := _number(inner)) is not None and node.to.this in exp.DataType.NUMERIC_TYPES:
            is_rounded = node.to.this in exp.DataType.INTEGER_TYPES and number != number.to_integral_value()
            return node if is_rounded else exp.Literal.number(f"{number:f}")
        is_cut = node.to.this == exp.DType.DATE and not re.fullmatch(_MOMENTS["date"], inner.name)
        if inner.is_string and not is_cut and (to_text or node.to.this in exp.DataType.TEMPORAL_TYPES):
            return inner
    if isinstance(node, exp.EQ | exp.NEQ) and (array := _quantified(node)):
        among = exp.In(this=inner, expressions=array.expressions)
        return among if isinstance(node, exp.EQ) else exp.Not(this=among)
    return node


def _quantified(test: exp.Expr) -> exp.Array | None:
    """The array of `= ANY (...)` or of `<> ALL (...)`."""
    side = test.expression
    if isinstance(side, exp.Anonymous) and side.name.upper() == "ALL" and isinstance(test, exp.NEQ):
        inner = side.expressions[0] if side.expressions else None
    else:
        inner = side.this if isinstance(side, exp.Any if isinstance(test, exp.EQ) else exp.All) else None
    return inner if isinstance(inner, exp.Array) else None


def _split(condition: exp.Expr) -> Iterator[exp.Expr]:
    condition = condition.unnest()
    if isinstance(condition, exp.And):
        for part in condition.flatten():
            yield from _split(part)
    elif isinstance(condition, exp.Between) and not condition.args.get("symmetric"):
        yield exp.GTE(this=condition.this.copy(), expression=condition.args["low"].copy())
        yield exp.LTE(this=condition.this.copy(), expression=condition.args["high"].copy())
    elif isinstance(condition, exp.Not) and isinstance(condition.this.unnest(), (*_MIRRORED, exp.Or, exp.Not)):
        yield from _split(opposite(condition.this))
    elif isinstance(condition, exp.Or) and (rest := _unless_null(condition)):
        yield from _split(rest)
    else:
        yield condition


def _unless_null(either: exp.Or) -> exp.Expr | None:
    """`a IS NULL OR a > 0` is `a > 0`, which a null passes anyway."""
    sides = either.this.unnest(), either.expression.unnest()
    for test, rest in (sides, sides[::-1]):
        is_null = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null) and not test.args.get("negate")
        is_strict = not rest.find(exp.Is, exp.Coalesce, exp.Case, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Anonymous)
        if is_null and is_strict and set(rest.find_all(exp.Column)) == {test.this}:
            whole: exp.Expr = rest
            return whole
    return None


def is_portable(condition: exp.Expr) -> bool:
    return all(isinstance(node, _PORTABLE) for node in condition.walk())


def is_nan_guard(part: exp.Expr) -> bool:
    """A contract's bounds refuse NaN without being told to."""
    if isinstance(part, exp.Not):
        return isinstance(part.this.unnest(), exp.IsNan)
    return isinstance(part, exp.NEQ) and part.expression.name == "NaN"


def demands(part: exp.Expr, held: DataType, dialect: str) -> list[Demand] | None:
    """Of a condition on one column, whose type is `held`."""
    is_negated = isinstance(part, exp.Not)
    test = part.this.unnest() if is_negated else part
    if type(test) in _MIRRORED and not test.this.find(exp.Column):
        test = _MIRRORED[type(test)](this=test.expression.copy(), expression=test.this.copy())
    subject = test.this.unnest() if isinstance(test.this, exp.Expr) else None
    if not isinstance(subject, exp.Column):
        return None if is_negated or subject is None else _of_measure(test, subject, held, dialect)
    if isinstance(test, exp.Is) and isinstance(test.expression, exp.Null):
        return [("required", True)] if is_negated != bool(test.args.get("negate")) else None
    if isinstance(test, exp.In | exp.EQ):
        values = [_value(each, held) for each in (test.expressions if isinstance(test, exp.In) else [test.expression])]
        return None if not values or None in values else [("missingValues" if is_negated else "enum", values)]
    if is_negated:
        return None
    if type(test) in _BOUNDS and (held.is_number or held.is_temporal):
        return None if (bound := _value(test.expression, held)) is None else [(_BOUNDS[type(test)], bound)]
    if held.kind == "string" and isinstance(test, exp.NEQ) and test.expression == exp.Literal.string(""):
        return [("minLength", 1)]
    pattern = ecma_pattern(test, dialect) if held.kind == "string" else None
    return None if pattern is None else [("pattern", pattern)]


def _of_measure(test: exp.Expr, measure: exp.Expr, held: DataType, dialect: str) -> list[Demand] | None:
    limit = _number(test.expression) if isinstance(test, exp.Binary) else None
    if limit is None or not isinstance(measure.this, exp.Column):
        return None
    if isinstance(measure, exp.Mod) and isinstance(test, exp.EQ) and held.kind in ("integer", "decimal"):
        return (
            [("multipleOf", _whole_if_so(abs(step)))] if (step := _number(measure.expression)) and not limit else None
        )
    # MySQL's LENGTH counts bytes, SQL Server's drops spaces, and `array_length` is null for PostgreSQL's empty array.
    is_length = isinstance(measure, exp.Length) and not measure.args.get("binary") and dialect != "tsql"
    is_size = isinstance(measure, exp.ArraySize) and not measure.expression
    unit = "Length" if is_length and held.kind == "string" else "Items" if is_size and held.kind == "array" else None
    ends: dict[type, list[tuple[str, int]]] = {
        exp.GTE: [("min", 0)], exp.GT: [("min", 1)], exp.LTE: [("max", 0)], exp.LT: [("max", -1)],
        exp.EQ: [("min", 0), ("max", 0)],
    }  # fmt: skip
    if unit is None or type(test) not in ends or limit != int(limit):
        return None
    return [(end + unit, int(limit) + shift) for end, shift in ends[type(test)]]


def _is_text(held: DataType | None) -> bool:
    return held is not None and held.kind == "string"


def _number(node: exp.Expr) -> Decimal | None:
    if isinstance(node, exp.Neg):
        return None if (size := _number(node.this)) is None else size.copy_negate()
    try:
        number = Decimal(node.name) if isinstance(node, exp.Literal) else None
    except InvalidOperation:
        return None
    return number if number is not None and number.is_finite() and abs(number.adjusted()) < 400 else None


def _whole_if_so(number: Decimal) -> int | Decimal:
    return int(number) if number == int(number) else number


def _value(node: exp.Expr, held: DataType) -> Any:
    if held.is_number:
        return None if (number := _number(node)) is None else _whole_if_so(number)
    if held.kind == "boolean":
        return node.this if isinstance(node, exp.Boolean) else None
    if not node.is_string or not (held.kind == "string" or held.is_temporal):
        return None
    if held.kind == "string":
        return node.name
    found = re.fullmatch(rf"({_MOMENTS[held.kind]})(?:([-+]\d\d)(:\d\d)?)?", node.name)
    if found is None or held.zoned not in (None, bool(found[2])):  # it would depend on the writer's time zone
        return None
    return found[1].replace(" ", "T") + (found[2] + (found[3] or ":00") if found[2] else "")
