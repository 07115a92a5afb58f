"""Compares two sets of .proto files by the full names of what they define, whichever file that is in."""

import os
from collections.abc import Iterator, Mapping

from lastro.contract.protobuf.model import Definition, MessageType, ProtoFile, ProtoSet
from lastro.evolution.events.change import SchemaChange
from lastro.evolution.protobuf.enums import enum_changes
from lastro.evolution.protobuf.fields import FieldComparison
from lastro.evolution.protobuf.numbering import reserved_changes
from lastro.evolution.protobuf.rules import change, setting_changed
from lastro.messages import Location, Message


def compare(old: ProtoSet, new: ProtoSet) -> Iterator[SchemaChange]:
    fields, used = FieldComparison(old, new), _used(old)
    for name, message in old.messages.items():
        if name in used and (now := new.messages.get(name)) and not (message.is_map_entry or now.is_map_entry):
            yield from fields.changes(message, now)
            yield from reserved_changes(message, now)
    for name, enum in old.enums.items():
        if name in used and name in new.enums:
            yield from enum_changes(enum, new.enums[name])
    yield from _removals(old, new)
    yield from _file_changes(old, new)
    events, gone = {event.name for event in new.events()}, {each.local_name for each in _only_in(old, new)}
    for added in (each for each in _only_in(new, old) if each.local_name not in gone):
        rule = "proto-event-added" if added.name in events else "proto-type-added"
        safe_way = Message("events.do.readers_first") if added.name in events else None
        yield change(rule, added.name, added.location, Message("proto.added", path=added.name), safe_way)
    yield from _rpc_changes(old, new)


def _definitions(found: ProtoSet) -> Mapping[str, Definition]:
    return {**found.messages, **found.enums, **found.services}


def _used(found: ProtoSet) -> set[str]:
    """Its own definitions, those that it extends, and the imported ones that their fields hold."""
    own_files = {file.path for file in found.files}
    names = [name for name, each in _definitions(found).items() if each.is_own]
    names += [m.name for m in found.messages.values() if any(f.location.path in own_files for f in m.fields.values())]
    names += [
        part.removeprefix("stream ")
        for service in found.services.values()
        for rpc in service.rpcs.values()
        for part in rpc.signature.values()
    ]
    used: set[str] = set()
    while names:
        if (name := names.pop()) not in used:
            used.add(name)
            names += (
                [field.type_name for field in found.messages[name].fields.values()] if name in found.messages else []
            )
    return used


def _only_in(one: ProtoSet, other: ProtoSet) -> Iterator[Definition]:
    """Without those that come or go with the message around them."""
    ours, theirs = _definitions(one), _definitions(other)
    for name, each in ours.items():
        is_gone = type(theirs.get(name)) is not type(each)
        stands_alone = "." not in each.local_name or name.rpartition(".")[0] in theirs
        if each.is_own and is_gone and stands_alone and not (isinstance(each, MessageType) and each.is_map_entry):
            yield each


def _removals(old: ProtoSet, new: ProtoSet) -> Iterator[SchemaChange]:
    added = {each.local_name: each for each in _only_in(new, old)}
    for gone in _only_in(old, new):
        name, heir = gone.name, added.get(gone.local_name)
        if heir and heir.package != gone.package:
            yield _package_changed(gone.package, next(file for file in new.files if file.path == heir.location.path))
            continue
        location, removed = _vacancy(gone, new), Message("diff.column_removed", path=name)
        if name in old.services:
            yield change("proto-rpc-removed", name, location, removed, Message("proto.way.deprecate"))
        elif name in old.messages and "." not in gone.local_name:
            yield change("proto-message-removed", name, location, removed, Message("proto.way.deprecate"))
        else:
            yield change("proto-type-removed", name, location, removed)


def _file_changes(old: ProtoSet, new: ProtoSet) -> Iterator[SchemaChange]:
    before = {os.path.relpath(file.path, old.path): file.package for file in old.files}
    for file in new.files:
        if (package := before.get(os.path.relpath(file.path, new.path), file.package)) != file.package:
            yield _package_changed(package, file)


def _package_changed(was: str, file: ProtoFile) -> SchemaChange:
    message, safe_way = Message("proto.package_changed", old=was, new=file.package), Message("proto.way.package")
    return change("proto-package-changed", was, file.package_location, message, safe_way, sides=(was, file.package))


def _vacancy(gone: Definition, new: ProtoSet) -> Location:
    """Where it would stand in the new files."""
    if outer := new.messages.get(gone.name.rpartition(".")[0]):
        return outer.location

    def likeness(path: str) -> int:
        ends = zip(reversed(path), reversed(gone.location.path), strict=False)
        return next((at for at, (ours, theirs) in enumerate(ends) if ours != theirs), len(path))

    return Location(max((file.path for file in new.files), key=likeness, default=new.path))


def _rpc_changes(old: ProtoSet, new: ProtoSet) -> Iterator[SchemaChange]:
    for name, service in old.services.items():
        if not service.is_own or (now := new.services.get(name)) is None:
            continue
        for method, rpc in (service.rpcs | now.rpcs).items():
            path = f"{name}.{method}"
            if method not in now.rpcs:
                removed = Message("diff.column_removed", path=path)
                yield change("proto-rpc-removed", path, now.location, removed, Message("proto.way.deprecate"))
            elif method not in service.rpcs:
                yield change("proto-rpc-added", path, rpc.location, Message("proto.added", path=path))
            else:
                for part, was in service.rpcs[method].signature.items():
                    if was != rpc.signature[part]:
                        line, sides = rpc.lines.get(part, rpc.location), (was, rpc.signature[part])
                        yield setting_changed(
                            "proto-rpc-changed", path, line, part, sides, Message("proto.way.new_rpc")
                        )
