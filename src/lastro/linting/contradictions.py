"""What a contract says against itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from math import ceil, floor
from typing import Any, NamedTuple, TypeVar

from lastro.contract.document import Node
from lastro.contract.model import Column, Contract, Element, Metric, Quality, Server, ServiceLevel, Table, Values
from lastro.contract.types import DataType, column_type, logical_kind, parse_type
from lastro.linting.catalog import finding
from lastro.messages import LastroError, Message
from lastro.results.lint import Finding
from lastro.rules.values import number, typed_value

T = TypeVar("T", bound=Element | Quality | Server | ServiceLevel)

_LOWER = {"minimum": False, "exclusiveMinimum": True, "mustBeGreaterOrEqualTo": False, "mustBeGreaterThan": True}
_UPPER = {"maximum": False, "exclusiveMaximum": True, "mustBeLessOrEqualTo": False, "mustBeLessThan": True}
_FAMILIES = {"integer": "number", "decimal": "number", "double": "number", "map": "object"} | dict.fromkeys(
    ("date", "timestamp", "time"),
    "moment",  # ODCS 3.0 has only `date` for all three
)


class _Bound(NamedTuple):
    name: str
    node: Node
    value: Any  # a number, a date or a time
    strict: bool = False


def contradictions(contract: Contract) -> Iterator[Finding]:
    for twin, first in _twins(contract.servers, lambda server: server.settings.get("server") and server.name):
        message = Message("contract.name_twice", name=twin.name, line=str(first.location.line))
        yield finding("duplicate-name", message, twin.location)
    yield from _repeated_ids(contract.service_levels)
    yield from _siblings(contract.tables)
    for element in contract.elements():
        yield from _siblings(element.columns)
        yield from _repeated_ids(element.quality)
        for quality in element.quality:
            yield from _threshold(quality)
        if isinstance(element, Column):
            yield from _column(element)
        elif isinstance(element, Table):
            for column, other in _twins(element.primary_key, lambda column: column.key_position):
                message = Message("lint.key_position", column=column.name, other=other.name)
                yield finding("key-position", message, column.location)


def _twins(things: Iterable[T], key: Callable[[T], object]) -> Iterator[tuple[T, T]]:
    """Each that has the key of an earlier one, with that one."""
    first: dict[object, T] = {}
    for thing in things:
        if key(thing) and (other := first.setdefault(key(thing), thing)) is not thing:
            yield thing, other


def _repeated_ids(things: Iterable[Element | Quality | ServiceLevel]) -> Iterator[Finding]:
    for twin, first in _twins(things, lambda thing: thing.id):
        if not (isinstance(twin, Element) and isinstance(first, Element) and twin.name == first.name):
            yield finding(
                "duplicate-id", Message("lint.id_twice", id=twin.id, line=str(first.location.line)), twin.location
            )


def _siblings(siblings: Sequence[Element]) -> Iterator[Finding]:
    """The reader has already noted those that have the very same name."""
    yield from _repeated_ids(siblings)
    for twin, first in _twins(siblings, lambda element: element.stored_name.lower()):
        if twin.name != first.name:
            yield finding("similar-name", Message("lint.similar_name", name=twin.name, other=first.name), twin.location)


def _column(column: Column) -> Iterator[Finding]:
    data_type, given = column_type(column), column.constraints
    physical = parse_type(column.physical_type or "")
    lower: list[_Bound] = []
    upper: list[_Bound] = []
    if data_type.is_number or data_type.is_temporal:
        lower, upper = (
            _bounds(given, names, lambda node: typed_value(node, column, data_type)) for names in (_LOWER, _UPPER)
        )
    crossed = list(_crossed(lower, upper, whole=data_type.kind == "integer"))
    for size in ("Length", "Items", "Properties"):
        least, most = (_bounds(given, {end + size: False}, number) for end in ("min", "max"))
        if size == "Length" and physical and physical.length is not None:
            most.append(
                _Bound("physicalType", Node(None, column.location, written=column.physical_type or ""), physical.length)
            )
        crossed += _crossed(least, most)
    yield from crossed
    if not crossed and "enum" in given:
        yield from _impossible_values(column, data_type, lower, upper)
    yield from _type_conflict(column, physical)


def _bounds(given: Values, names: dict[str, bool], read: Callable[[Node], Any]) -> list[_Bound]:
    """One that cannot be read is reported as a rule that cannot run."""
    bounds = []
    for name in (name for name in names if name in given):
        try:
            bounds.append(_Bound(name, given[name], read(given[name]), names[name]))
        except LastroError:
            continue
    return bounds


def _has_room(low: _Bound, high: _Bound, *, whole: bool = False) -> bool:
    if whole:
        first = floor(low.value) + 1 if low.strict else ceil(low.value)
        last = ceil(high.value) - 1 if high.strict else floor(high.value)
        return bool(first <= last)
    start, end = low.value, high.value
    if type(start) is not type(end) and not isinstance(start, Decimal):  # a day, and a moment in one
        return bool(start.isoformat()[:10] <= end.isoformat()[:10])
    return bool(start < end if low.strict or high.strict else start <= end)


def _crossed(lower: list[_Bound], upper: list[_Bound], *, whole: bool = False) -> Iterator[Finding]:
    for low, high in ((low, high) for low in lower for high in upper if not _has_room(low, high, whole=whole)):
        message = Message("lint.crossed", low=low.name, least=low.node.written, high=high.name, most=high.node.written)
        yield finding("crossed-bounds", message, low.node.location)
        return


def reversed_ranges(quality: Quality) -> list[str]:
    def is_reversed(node: Node) -> bool:
        try:
            low, high = map(number, node.items())
        except (LastroError, ValueError):
            return False
        return low > high

    return [name for name, node in quality.operators.items() if name.endswith("Between") and is_reversed(node)]


def _threshold(quality: Quality) -> Iterator[Finding]:
    operators = quality.operators
    for name in reversed_ranges(quality):
        yield finding("crossed-bounds", Message("lint.reversed", key=name), operators[name].location)
    lower, upper = (_bounds(operators, names | {"mustBe": False}, number) for names in (_LOWER, _UPPER))
    yield from _crossed(lower, upper)
    zero = _Bound("", Node(0, quality.location), Decimal(0))
    for high in upper if isinstance(quality.measure, Metric) else ():
        if not _has_room(zero, high):
            yield finding("crossed-bounds", Message("lint.negative_count", key=high.name), high.node.location)


def _impossible_values(
    column: Column, data_type: DataType, lower: list[_Bound], upper: list[_Bound]
) -> Iterator[Finding]:
    def is_possible(node: Node) -> bool:
        try:
            value = _Bound("", node, typed_value(node, column, data_type))
        except LastroError:
            return False
        if isinstance(value.value, str):
            least, most = (_bounds(column.constraints, {key: False}, number) for key in ("minLength", "maxLength"))
            size = len(value.value)
            return all(low.value <= size for low in least) and all(size <= high.value for high in most)
        is_whole = data_type.kind != "integer" or value.value == floor(value.value)
        return (
            is_whole and all(_has_room(low, value) for low in lower) and all(_has_room(value, high) for high in upper)
        )

    enum = column.constraints["enum"]
    if values := [
        node.written for node in enum.one_or_many() if node.value is not None and node.written and not is_possible(node)
    ]:
        yield finding("impossible-value", Message("lint.impossible", column=column.name, values=values), enum.location)


def _type_conflict(column: Column, physical: DataType | None) -> Iterator[Finding]:
    """Text can hold anything and JSON any shape, so only other types can conflict."""
    logical = logical_kind(column)
    if physical is None:
        return
    if physical.precision is not None and (physical.scale or 0) > physical.precision:
        yield finding("type-conflict", Message("lint.scale", type=column.physical_type), column.location)
    elif logical in (None, "string") or physical.kind in ("string", "object", "binary") or logical == "boolean":
        return
    elif _FAMILIES.get(logical or "", logical) != _FAMILIES.get(physical.kind, physical.kind):
        message = Message(
            "lint.type_conflict", column=column.name, logical=column.logical_type, physical=column.physical_type
        )
        yield finding("type-conflict", message, column.location)
