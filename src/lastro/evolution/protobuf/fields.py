"""Changes to a message's fields. On the wire a field is its number, and only JSON knows its name."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from lastro.contract.protobuf.model import Default, Field, MessageType, ProtoSet
from lastro.evolution.catalog import READERS
from lastro.evolution.events.change import SchemaChange
from lastro.evolution.protobuf.numbering import removal, renumbering
from lastro.evolution.protobuf.rules import change, setting_changed
from lastro.messages import Message

_READ_ALIKE = (
    {"int32", "int64", "uint32", "uint64", "bool"},
    {"sint32", "sint64"},
    {"fixed32", "sfixed32"},
    {"fixed64", "sfixed64"},
)


@dataclass(frozen=True)
class FieldComparison:
    old: ProtoSet
    new: ProtoSet

    def changes(self, old: MessageType, new: MessageType, name: str | None = None) -> Iterator[SchemaChange]:
        name = name or old.name
        by_name = {field.name: field for field in new.fields.values()}
        if old.is_message_set != new.is_message_set:
            sides = (str(old.is_message_set).lower(), str(new.is_message_set).lower())
            what, safe_way = "message_set_wire_format", Message("proto.way.new_message")
            yield setting_changed("proto-encoding-changed", name, new.location, what, sides, safe_way)
        for number, was in old.fields.items():
            path = f"{name}.{was.name}"
            if (moved := by_name.get(was.name)) and moved.number != number:
                yield renumbering("field", path, number, moved, new)
            if now := new.fields.get(number):
                yield from self._kept(path, was, now)
            else:
                yield from _removed(path, was, new, is_name_kept=moved is not None)
        known = {field.name for field in old.fields.values()}
        for now in (field for number, field in new.fields.items() if number not in old.fields):
            path = f"{name}.{now.name}"
            if now.cardinality == "required":
                message, safe_way = Message("proto.required_added", path=path), Message("proto.way.optional")
                yield change("proto-required-added", path, now.location, message, safe_way)
            elif now.name not in known:
                yield change("proto-field-added", path, now.location, Message("diff.column_added", path=path))

    def _kept(self, path: str, was: Field, now: Field) -> Iterator[SchemaChange]:
        at, second = now.location, Message("proto.way.second_field", number=was.number)
        if was.name != now.name:
            message = Message("proto.renamed", path=path, new=now.name)
            safe_way = None if was.is_extension else Message("proto.way.json_name", name=was.json_name)
            safe_way = safe_way if was.json_name != now.json_name else None
            yield change("proto-field-renamed", path, at, message, safe_way, sides=(was.name, now.name))
        elif was.json_name != now.json_name:
            sides, safe_way = (was.json_name, now.json_name), Message("proto.way.json_name", name=was.json_name)
            yield setting_changed("proto-json-name-changed", path, at, "json_name", sides, safe_way)
        if was.cardinality != now.cardinality:
            is_same_wire = {was.cardinality, now.cardinality} == {"map", "repeated"}
            rule = "proto-map-changed" if is_same_wire else "proto-cardinality-changed"
            message = Message("proto.cardinality", path=path, old=was.cardinality, new=now.cardinality)
            yield change(rule, path, at, message, second, sides=(was.cardinality, now.cardinality))
        elif was.has_presence != now.has_presence and (was.oneof, was.kind) == (now.oneof, now.kind):
            message = (
                Message("proto.presence_lost", path=path)
                if was.has_presence
                else Message("proto.presence_gained", path=path)
            )
            yield change("proto-presence-changed", path, at, message)
        if was.oneof != now.oneof:
            yield setting_changed(
                "proto-oneof-changed", path, at, "oneof", (was.oneof or "-", now.oneof or "-"), second
            )
        yield from self._type_changes(path, was, now, second)
        if not _is_same_default(was, now):
            sides, safe_way = (_default_of(was), _default_of(now)), Message("proto.way.keep_default")
            yield setting_changed("proto-default-changed", path, at, "default", sides, safe_way)
        if now.deprecated and not was.deprecated:
            yield change("proto-deprecated", path, at, Message("diff.deprecated", path=path))

    def _type_changes(self, path: str, was: Field, now: Field, second: Message) -> Iterator[SchemaChange]:
        if "map" in (was.cardinality, now.cardinality) and was.kind == now.kind:
            # An entry's name comes from its field's, and means nothing.
            yield from self.changes(self.old.messages[was.type_name], self.new.messages[now.type_name], path)
            return
        if (was.kind, was.type_name) == (now.kind, now.type_name):
            return
        sides = (_type_of(was, self.old), _type_of(now, self.new))
        if any({was.kind, now.kind} <= group for group in _READ_ALIKE) or self._is_moved_enum(was, now):
            message = Message("proto.type_converted", path=path, old=sides[0], new=sides[1])
            yield change("proto-type-converted", path, now.location, message, second, sides=sides)
            return
        # All text is bytes, but not all bytes are text.
        breaks = READERS if (was.kind, now.kind) == ("string", "bytes") else None
        message = Message("diff.type_changed", path=path, old=sides[0], new=sides[1])
        yield change("proto-type-changed", path, now.location, message, second, sides=sides, breaks=breaks)

    def _is_moved_enum(self, was: Field, now: Field) -> bool:
        if not was.kind == now.kind == "enum" or was.type_name.split(".")[-1] != now.type_name.split(".")[-1]:
            return False
        before, after = self.old.enums[was.type_name].values, self.new.enums[now.type_name].values
        return {(value.name, value.number) for value in before} <= {(value.name, value.number) for value in after}


def _removed(path: str, was: Field, owner: MessageType, *, is_name_kept: bool) -> Iterator[SchemaChange]:
    if was.is_extension:  # it may only have moved to files that are not compared, and its range stays set aside
        yield change("proto-field-retired", path, owner.location, Message("diff.column_removed", path=path))
        return
    if not (is_name_kept and owner.reserves(was.number)):
        yield from removal("field", path, was.number, [] if is_name_kept else [was.name], owner)
    if was.cardinality == "required":
        message = Message("proto.required_removed", path=path)
        yield change("proto-required-removed", path, owner.location, message, Message("proto.way.deprecate"))
    elif was.oneof and owner.reserves(was.number):
        message = Message("proto.oneof_field_removed", path=path, oneof=was.oneof)
        yield change("proto-oneof-field-removed", path, owner.location, message, Message("proto.way.deprecate"))


def _type_of(field: Field, found: ProtoSet) -> str:
    if field.cardinality == "map":
        return f"map<{', '.join(_type_of(part, found) for part in found.messages[field.type_name].fields.values())}>"
    return f"group {field.type_name}" if field.kind == "group" else field.type_name or field.kind


def _default_of(field: Field) -> str:
    if field.kind in ("string", "bytes"):
        return f'"{field.shown_default}"'
    return field.shown_default or ("false" if field.kind == "bool" else "0")


def _is_same_default(was: Field, now: Field) -> bool:
    first, second = was.default, now.default
    if first is None or second is None or not (first or second):
        return True
    if "float" in (was.kind, now.kind):
        first, second = _in_32_bits(first, was), _in_32_bits(second, now)
    return first == second or all(isinstance(each, float) and math.isnan(each) for each in (first, second))


def _in_32_bits(value: Default, field: Field) -> Default:
    try:
        return float(struct.unpack("f", struct.pack("f", value))[0]) if field.kind in ("float", "double") else value
    except OverflowError:
        return value
