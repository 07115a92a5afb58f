"""Whether a type holds more, less or other values than another."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeAlias

from lastro.contract.model import Column
from lastro.contract.types import DEFAULT_SCALE, MAX_PRECISION, DataType, column_type, logical_kind, parse_type
from lastro.evolution.difference import Difference, Place
from lastro.messages import Message

Relation: TypeAlias = Literal["same", "widened", "narrowed", "changed", "unclear"]

# The model reads these as a plainer type, but a database treats them as types of their own.
_DISTINCT = re.compile(r"uuid|uniqueidentifier|enum|json|jsonb|variant|money|smallmoney")
_PADDED = re.compile(r"(char|character|bpchar|nchar)(\(.*)?")
_UNLIMITED = float("inf")


def type_name(column: Column) -> str:
    return column.physical_type or column.logical_type or (column_type(column).kind if is_typed(column) else "any")


def is_typed(column: Column) -> bool:
    return bool(column.logical_type or column.physical_type or column.parts)


def type_difference(found: Relation, place: Place, old: str, new: str) -> Difference:
    path = place.path
    message = {
        "widened": Message("diff.type_widened", path=path, old=old, new=new),
        "narrowed": Message("diff.type_narrowed", path=path, old=old, new=new),
        "changed": Message("diff.type_changed", path=path, old=old, new=new),
        "unclear": Message("diff.type_unclear", path=path, old=old, new=new),
    }[found]
    return Difference(f"type-{found}", place, message, old, new)


def column_relation(old: Column, new: Column) -> Relation:
    if not (is_typed(old) and is_typed(new)):
        return "narrowed" if is_typed(new) else "widened" if is_typed(old) else "same"
    before, after = column_type(old), column_type(new)
    if old.physical_type and new.physical_type:  # then a plain `timestamp` says that it has no zone
        before, after = (replace(each, zoned=bool(each.zoned)) for each in (before, after))
    # What lies inside is compared part by part.
    found = relation(*(replace(each, item=None) for each in (before, after)))
    return _combined(found, *_by_spelling(old, new, is_same=found == "same"))


def relation(old: DataType, new: DataType) -> Relation:
    if old.kind != new.kind:
        return _between_kinds(old, new)
    if old.kind == "array" and old.item and new.item:
        return relation(old.item, new.item)
    if None not in (old.zoned, new.zoned) and old.zoned != new.zoned:
        return "changed"
    sizes = zip(_room(old), _room(new), strict=True)
    return _combined(*("same" if a == b else "widened" if a < b else "narrowed" for a, b in sizes))


def _room(data_type: DataType) -> tuple[float, ...]:
    """Sizes that each let more values in as they grow."""
    match data_type.kind:
        case "string":
            return (data_type.length or _UNLIMITED,)
        case "integer":
            bits = data_type.bits or 64
            return (bits - (not data_type.unsigned), 0 if data_type.unsigned else bits)
        case "double":
            return (data_type.bits or 64,)
        case "decimal":
            scale = DEFAULT_SCALE if data_type.precision is None else data_type.scale or 0
            return ((data_type.precision or MAX_PRECISION) - scale, scale)
    return (data_type.zoned is None,)


def _between_kinds(old: DataType, new: DataType) -> Relation:
    if old.kind == "integer" and new.kind == "decimal":
        return "widened" if _room(new)[0] >= len(str(2 ** int(_room(old)[0]))) else "changed"
    if old.kind == "integer" and new.kind == "double":
        return "widened"
    return "narrowed" if old.is_number and new.kind == "integer" else "changed"


def _by_spelling(old: Column, new: Column, *, is_same: bool) -> Iterator[Relation]:
    """What the types as they are written show, and the model's reading of them does not."""
    if not all(logical_kind(column) or not column.logical_type for column in (old, new)):
        yield "same" if _plain(old.logical_type) == _plain(new.logical_type) else "unclear"
    first, second = _plain(old.physical_type), _plain(new.physical_type)
    if first == second:
        return
    before, after = parse_type(old.physical_type or ""), parse_type(new.physical_type or "")
    if (first and not before) or (second and not after):
        yield "unclear"
    elif before and after:
        if _DISTINCT.fullmatch(first) or _DISTINCT.fullmatch(second):
            yield "unclear" if before.is_nested else "changed"
        elif before.kind != column_type(old).kind or after.kind != column_type(new).kind or before.item:
            yield relation(before, after)
        elif is_same and bool(_PADDED.fullmatch(first)) != bool(_PADDED.fullmatch(second)):
            yield "unclear"
        elif is_same and re.search(r"[(<]", first + second) and not _is_sized(before) and not new.parts:
            yield "unclear"  # such as `timestamp(3)` or `struct<a int>`, whose details the model drops


def _is_sized(data_type: DataType) -> bool:
    return bool(data_type.length or data_type.precision)


def _plain(name: str | None) -> str:
    return "".join((name or "").lower().split())


def _combined(*relations: Relation) -> Relation:
    found = set(relations)
    if found >= {"widened", "narrowed"}:
        return "changed"
    by_gravity: tuple[Relation, ...] = ("changed", "narrowed", "unclear", "widened")
    return next((each for each in by_gravity if each in found), "same")
