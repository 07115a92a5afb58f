"""Changes to an enum's values."""

from collections.abc import Iterator

from lastro.contract.protobuf.model import EnumType, EnumValue
from lastro.evolution.events.change import SchemaChange
from lastro.evolution.protobuf.numbering import removal, renumbering, reserved_changes
from lastro.evolution.protobuf.rules import change
from lastro.messages import Message


def enum_changes(old: EnumType, new: EnumType) -> Iterator[SchemaChange]:
    before, after = _by_number(old), _by_number(new)
    by_name = {value.name: value for value in new.values}
    for number, values in before.items():
        names, path = [value.name for value in values], f"{old.name}.{values[0].name}"
        moved = next((by_name[name] for name in names if name in by_name and by_name[name].number != number), None)
        if number not in after:
            yield from removal("value", path, number, names, new)
        elif not {value.name for value in after[number]}.issuperset(names):
            sides = (", ".join(names), ", ".join(value.name for value in after[number]))
            message = Message("proto.renamed", path=path, new=sides[1])
            for value in after[number]:
                yield change(
                    "proto-value-renamed", path, value.location, message, Message("proto.way.alias"), sides=sides
                )
        if moved:
            yield renumbering("value", path, number, moved, new)
    known = {value.name for value in old.values}
    for value in (values[0] for number, values in after.items() if number not in before):
        path = f"{new.name}.{value.name}"
        if value.name not in known and old.is_closed:
            message, safe_way = Message("proto.closed_value_added", path=path), Message("events.do.readers_first")
            yield change("proto-closed-value-added", path, value.location, message, safe_way)
        elif value.name not in known:
            yield change("proto-value-added", path, value.location, Message("proto.added", path=path))
    yield from reserved_changes(old, new)


def _by_number(enum: EnumType) -> dict[int, list[EnumValue]]:
    values: dict[int, list[EnumValue]] = {}
    for value in enum.values:
        values.setdefault(value.number, []).append(value)
    return values
