"""Turns each constraint of a column into the condition that a bad value meets."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from sqlglot import exp

from lastro.contract.document import Node
from lastro.contract.model import Column
from lastro.contract.types import DOUBLE, MAX_PRECISION, DataType, column_type, parse_type
from lastro.messages import LastroError, Message, did_you_mean
from lastro.rules import formats, regex, sql
from lastro.rules.parsing.dates import check_format
from lastro.rules.primitives import Primitive, call, is_one_of, matches
from lastro.rules.values import number, possible_values, typed_value, zone_of

_EXACT = Context(prec=2000)
_SHOWN_VALUES = 10
_NANOSECOND_YEARS = range(1678, 2262)


class Subject(NamedTuple):
    """What a constraint is about."""

    value: exp.Expr
    type: DataType
    column: Column
    path: str
    node: exp.Expr | None = None  # the JSON from which `value` is parsed, where the engine keeps it so

    def field(self, name: str) -> exp.Expr:
        return call(Primitive.JSON_FIELD, self.value, sql.literal(name)) if self.node else sql.field(self.value, name)


class Violation(NamedTuple):
    condition: exp.Expr
    demand: Message


class InapplicableError(LastroError):
    """The constraint is not one that lastro knows for this type."""


def violation_of(kind: str, node: Node, subject: Subject) -> Violation | None:
    """`None` when the constraint is part of the column's type, and so is checked with it."""
    if kind not in _BUILDERS:
        raise InapplicableError(Message("rule.unknown_option", option=kind, hint=did_you_mean(kind, _BUILDERS)))
    return _BUILDERS[kind](kind, node, subject)


def _only_for(applies: bool, kind: str, subject: Subject) -> None:
    if not applies:
        raise InapplicableError(Message("rule.wrong_type", option=kind, type=subject.type.kind))


def is_missing(subject: Subject) -> Violation:
    return Violation(sql.is_null(subject.node or subject.value), Message("demand.required", column=subject.path))


def _text_of(subject: Subject) -> exp.Expr:
    return subject.value if subject.type.kind == "string" else sql.as_text(subject.value)


def _constant(value: sql.Value, subject: Subject) -> exp.Expr:
    if isinstance(value, Decimal) and (subject.type.kind == "double" or len(f"{value:f}") > MAX_PRECISION):
        # In the column's own width, or a float's 0.1 would be above a maximum of 0.1.
        width = exp.DType.FLOAT if subject.type.kind == "double" and subject.type.bits == 32 else exp.DType.DOUBLE
        return exp.Cast(this=sql.literal(str(value)), to=exp.DataType(this=width))
    return sql.literal(value)


def is_among(nodes: Sequence[Node], subject: Subject) -> exp.Expr:
    values = possible_values([node for node in nodes if node.value is not None], subject.column, subject.type)
    values = [each for each in values if not isinstance(each, Decimal) or _can_hold(subject.type, each)]
    value = sql.as_text(subject.value) if subject.type.kind == "other" else subject.value
    if not values:
        return sql.case([(sql.is_set(value), exp.false())])
    if subject.type.kind == "string" and len(texts := [each for each in values if isinstance(each, str)]) == len(
        values
    ):
        return is_one_of(value, texts)
    return sql.template(":value IN (:listed)", value=value, listed=[_exactly(each, subject) for each in values])


def _scale(data_type: DataType) -> int | None:
    return 0 if data_type.kind == "integer" else data_type.scale


def _can_hold(data_type: DataType, value: Decimal) -> bool:
    if (scale := _scale(data_type)) is None:
        return True
    units = Fraction(value) * 10**scale
    return units.denominator == 1 and len(str(abs(units.numerator))) <= (data_type.precision or MAX_PRECISION + 1)


def _exactly(value: sql.Value, subject: Subject) -> exp.Expr:
    """A number that the column can hold, with no spare decimals: to match those, DuckDB may go over to doubles."""
    if isinstance(value, Decimal) and _scale(subject.type) is not None:
        return sql.literal(value.normalize(_EXACT))
    return _constant(value, subject)


def listed(nodes: Sequence[Node]) -> Message:
    shown = [node.written or '""' for node in nodes if node.value is not None]
    if not shown:
        return Message("list.empty")
    if len(shown) <= _SHOWN_VALUES:
        return Message("list.whole", values=shown)
    return Message("list.cut", values=shown[:_SHOWN_VALUES], more=len(shown) - _SHOWN_VALUES)


def _enum(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(not subject.type.is_nested, kind, subject)
    demand = Message("demand.enum", column=subject.path, values=listed(node.items()))
    return Violation(sql.negated(is_among(node.items(), subject)), demand)


def _pattern(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(not subject.type.is_nested, kind, subject)
    text = _text_of(subject)
    misses = [
        sql.negated(matches(text, search.pattern)) if search.wanted else matches(text, search.pattern)
        for search in regex.searches(node.text())
    ]
    return Violation(sql.any_of(misses), Message("demand.pattern", column=subject.path, pattern=node.text()))


def _length(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(not subject.type.is_nested, kind, subject)
    return length_violation(subject, node.whole_number(), at_least=kind == "minLength")


def length_violation(subject: Subject, limit: int, *, at_least: bool) -> Violation:
    text = _text_of(subject)
    if at_least:
        demand = Message("demand.min_length", column=subject.path, limit=limit)
        return Violation(sql.template("LENGTH(:text) < :limit", text=text, limit=limit), demand)
    demand = Message("demand.max_length", column=subject.path, limit=limit)
    return Violation(sql.template("LENGTH(:text) > :limit", text=text, limit=limit), demand)


_BOUNDS: dict[str, tuple[str, str, Callable[[str], Message]]] = {
    "minimum": (":value < :bound", ROUND_CEILING, lambda limit: Message("threshold.at_least", limit=limit)),
    "maximum": (":value > :bound", ROUND_FLOOR, lambda limit: Message("threshold.at_most", limit=limit)),
    "exclusiveMinimum": (":value <= :bound", ROUND_FLOOR, lambda limit: Message("threshold.above", limit=limit)),
    "exclusiveMaximum": (":value >= :bound", ROUND_CEILING, lambda limit: Message("threshold.below", limit=limit)),
}


def _bound(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(subject.type.is_number or subject.type.is_temporal, kind, subject)
    shape, rounding, words = _BOUNDS[kind]
    bound = typed_value(node, subject.column, subject.type)
    if isinstance(bound, Decimal) and subject.type.scale is not None and bound != round(bound):
        # At the column's scale the verdicts are the same, and the engine need not widen a value that may not fit.
        bound = bound.quantize(Decimal(1).scaleb(-subject.type.scale), rounding, _EXACT)
    value = subject.value
    if isinstance(bound, datetime) and bound.year not in _NANOSECOND_YEARS and subject.type.kind == "timestamp":
        value = sql.cast(value, subject.type)  # or the bound would be cast to nanoseconds, and overflow
    condition = sql.template(shape, value=value, bound=_constant(bound, subject))
    return Violation(
        _or_nan(condition, subject), Message("demand.bound", column=subject.path, bound=words(node.written))
    )


def _or_nan(condition: exp.Expr, subject: Subject) -> exp.Expr:
    test = {"double": Primitive.IS_NAN, "decimal": Primitive.IS_DECIMAL_NAN}.get(subject.type.kind)
    return sql.any_of([condition, call(test, subject.value)]) if test else condition


def _multiple(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(subject.type.is_number, kind, subject)
    step = abs(number(node))
    if step == 0:
        raise node.mistake(Message("yaml.kind.not_zero"))
    condition = sql.template(":value % :step <> 0", value=subject.value, step=step)
    if (scale := _scale(subject.type)) is not None:
        # The least multiple at the column's scale gives the same verdicts: among integers, 5 for 2.5.
        least = Decimal((Fraction(step) * 10**scale).numerator).scaleb(-scale, _EXACT)
        shape = ":value % :step <> 0" if _can_hold(subject.type, least) else ":value <> 0"
        condition = sql.template(shape, value=subject.value, step=_exactly(least, subject))
    if subject.type.kind == "double":  # 0.3 is a multiple of 0.1, though neither double is what was written
        condition = sql.template(
            # The ends are settled apart, where the division would overflow or underflow.
            "CASE WHEN ABS(:value) > :huge THEN ABS(:value) > 1.7976931348623157e308 "
            "WHEN ABS(:value) < :tiny THEN :value <> 0 "
            "ELSE ABS(:value - ROUND(:value / :step) * :step) > ABS(:value) * :slack END",
            value=subject.value,
            **{
                name: sql.cast(sql.literal(str(constant)), DOUBLE)
                for name, constant in {
                    "step": step,
                    "huge": step * 10**16,
                    "tiny": step / 2,
                    "slack": "1e-7" if subject.type.bits == 32 else "1e-15",
                }.items()
            },
        )
    return Violation(_or_nan(condition, subject), Message("demand.multiple", column=subject.path, step=node.written))


def _format(kind: str, node: Node, subject: Subject) -> Violation | None:
    name = node.text()
    if subject.type.is_temporal:
        check_format(name, subject.type.kind)
        return None
    if subject.type.is_number:
        return _number_format(name, subject)
    if name.lower() in formats.HINTS:
        return None
    _only_for(subject.type.kind in ("string", "other"), kind, subject)
    known = formats.string_format(name)
    if known is None:
        raise InapplicableError(Message("rule.unknown_format", format=name, hint=did_you_mean(name, formats.NAMES)))
    is_valid, words = known
    return Violation(sql.negated(is_valid(_text_of(subject))), Message("demand.kind", column=subject.path, kind=words))


def _number_format(name: str, subject: Subject) -> Violation | None:
    width = parse_type(name)
    if width is None or not width.is_number:
        raise InapplicableError(Message("rule.unknown_format", format=name, hint=None))
    if width.kind == "integer":
        return range_violation(subject, width)
    if width.bits != 32:
        return None
    too_large = sql.template("ABS(:value) > 3.4028235e38", value=subject.value)
    return Violation(too_large, Message("demand.kind", column=subject.path, kind=Message("format.f32")))


def range_violation(subject: Subject, width: DataType) -> Violation:
    low, high = width.integer_range
    ends = {"low": _constant(Decimal(low), subject), "high": _constant(Decimal(high), subject)}
    condition = sql.template(":value < :low OR :value > :high", value=subject.value, **ends)
    return Violation(condition, Message("demand.range", column=subject.path, low=str(low), high=str(high)))


def _size(kind: str, node: Node, subject: Subject) -> Violation:
    if kind.endswith("Properties") and subject.type.fields:
        present = (sql.is_set(subject.field(name)) for name, _ in subject.type.fields)
        ones = [sql.case([(test, sql.literal(1))], sql.literal(0)) for test in present]
        total = ones[0]
        for one in ones[1:]:
            total = exp.Add(this=total, expression=one)
        size = sql.case([(sql.is_set(subject.value), total)])
    elif subject.type.kind == "map":
        size = exp.ArraySize(this=call(Primitive.MAP_KEYS, subject.value))
    elif kind.endswith("Properties") and column_type(subject.column).kind == "object":
        raise InapplicableError(Message("rule.no_properties", option=kind))
    else:
        _only_for(subject.type.kind == "array" and not kind.endswith("Properties"), kind, subject)
        size = exp.ArraySize(this=subject.value.copy())
    limit = str(node.whole_number())
    shape, words = {
        "min": (":size < :limit", Message("threshold.at_least", limit=limit)),
        "max": (":size > :limit", Message("threshold.at_most", limit=limit)),
        "dim": (":size <> :limit", Message("threshold.equal", limit=limit)),
    }[kind[:3]]
    condition = sql.template(shape, size=size, limit=int(limit))
    return Violation(condition, Message("demand.size", column=subject.path, size=words))


def _unique_items(kind: str, node: Node, subject: Subject) -> Violation | None:
    _only_for(subject.type.kind == "array", kind, subject)
    demand = Message("demand.unique_items", column=subject.path)
    return Violation(call(Primitive.HAS_REPEATS, subject.value), demand) if node.flag() else None


def _required_properties(kind: str, node: Node, subject: Subject) -> Violation:
    _only_for(bool(subject.type.fields) or column_type(subject.column).kind == "object", "required", subject)
    names = [item.text() for item in node.items()]
    stored = [child.stored_name if (child := subject.column.column(name)) else name for name in names]
    fields = [subject.type.field(name) for name in stored]
    if subject.node:
        absent = [sql.is_null(subject.field(name)) for name in stored]
    else:
        # JSON text is parsed into the declared properties alone, so nothing is known of any other.
        only_declared = all(column_type(subject.column).field(name) for name, _ in subject.type.fields)
        unknown = [name for name, field in zip(names, fields, strict=True) if not field]
        if only_declared and (unknown := [name for name in unknown if not subject.column.column(name)]):
            raise InapplicableError(Message("rule.undeclared_properties", names=unknown))
        absent = [sql.is_null(subject.field(field[0])) if field else exp.true() for field in fields]
    condition = sql.all_of([sql.is_set(subject.value), sql.any_of(absent)])
    return Violation(condition, Message("demand.properties", column=subject.path, names=names))


def _part_of_type(kind: str, node: Node, subject: Subject) -> None:
    if kind == "defaultTimezone":
        zone_of(subject.column)
    elif kind != "timezone":
        stated = parse_type(subject.column.physical_type or "")
        if kind == "elementType" or stated is None or getattr(stated, kind) != node.value:
            raise InapplicableError(Message("rule.belongs_in_type", option=kind))


_BUILDERS: dict[str, Callable[[str, Node, Subject], Violation | None]] = {
    "required": lambda kind, node, subject: is_missing(subject),
    "enum": _enum,
    "pattern": _pattern,
    "format": _format,
    "multipleOf": _multiple,
    "uniqueItems": _unique_items,
    "requiredProperties": _required_properties,
    **dict.fromkeys(_BOUNDS, _bound),
    **dict.fromkeys(("minLength", "maxLength"), _length),
    **dict.fromkeys(("minItems", "maxItems", "minProperties", "maxProperties", "dimensions"), _size),
    **dict.fromkeys(("timezone", "defaultTimezone", "elementType", "precision", "scale"), _part_of_type),
}
