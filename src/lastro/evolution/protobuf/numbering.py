"""What fields and enum values have in common: a number and a name, which must be reserved once they are given up."""

from collections.abc import Iterator

from lastro.contract.protobuf.model import Definition, EnumValue, Field
from lastro.evolution.events.change import SchemaChange
from lastro.evolution.protobuf.rules import change, setting_changed
from lastro.messages import Message


def renumbering(what: str, path: str, number: int, moved: Field | EnumValue, owner: Definition) -> SchemaChange:
    """Of a `field` or a `value`."""
    rule = "proto-number-retired" if owner.reserves(number) else f"proto-{what}-renumbered"
    safe_way = Message("proto.way.keep_number", number=number)
    return setting_changed(rule, path, moved.location, "number", (str(number), str(moved.number)), safe_way)


def removal(what: str, path: str, number: int, names: list[str], owner: Definition) -> Iterator[SchemaChange]:
    """Of a `field` or a `value`."""
    free = [name for name in names if name not in owner.reserved_names]
    sides = (str(number), None)
    if not owner.reserves(number):
        message = Message("proto.removed", path=path, number=number)
        safe_way = Message("proto.way.reserve", number=number, owner=owner.local_name)
        yield change(f"proto-{what}-removed", path, owner.location, message, safe_way, sides=sides)
    elif not free:
        message = Message("proto.retired", path=path, number=number)
        yield change(f"proto-{what}-retired", path, owner.location, message, sides=sides)
    if free:
        message, safe_way = Message("proto.name_free", path=path), Message("proto.way.reserve_name", names=free)
        yield change("proto-name-not-reserved", path, owner.location, message, safe_way)


def reserved_changes(old: Definition, new: Definition) -> Iterator[SchemaChange]:
    freed = [_spelled(each) for each in old.reserved if not _is_covered(each, new.reserved)]
    freed += [f'"{name}"' for name in old.reserved_names if name not in new.reserved_names]
    for each in freed:
        message, safe_way = Message("proto.unreserved", path=old.name, what=each), Message("proto.way.stay", what=each)
        path = f"{old.name}[reserved {each}]"
        yield change("proto-reserved-removed", path, new.location, message, safe_way, sides=(each, None))


def _is_covered(numbers: range, ranges: tuple[range, ...]) -> bool:
    reached = numbers.start
    for each in sorted(ranges, key=lambda each: each.start):
        reached = each.stop if reached in each else reached
    return reached >= numbers.stop


def _spelled(numbers: range) -> str:
    return str(numbers.start) if numbers.stop - numbers.start == 1 else f"{numbers.start} to {numbers.stop - 1}"
