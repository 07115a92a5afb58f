"""Where a rule applies: to a column, or to a field, an item or a key at any depth inside one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from lastro.contract.model import Column
from lastro.contract.types import STRING, DataType, column_type
from lastro.rules import documents, sql
from lastro.rules.constraints import Subject
from lastro.rules.primitives import Primitive, any_item, call


@dataclass(frozen=True)
class Place:
    subject: Subject
    root: str
    lift: Callable[[exp.Expr], exp.Expr] = lambda condition: condition  # from a condition on it to one on the row
    repeats: bool = False  # it lies in an array or a map
    absent: bool = False  # the data has no such field
    tags: tuple[str, ...] = ()  # its own, and those of what it lies in


def place_of(column: Column, data_type: DataType, *, is_json: bool) -> Place:
    subject = _subject(sql.column(column.name), data_type, column, column.name, is_json)
    return Place(subject, column.name, tags=column.tags)


def _subject(value: exp.Expr, data_type: DataType, column: Column, path: str, is_node: bool) -> Subject:
    return documents.subject_at(value, column, path) if is_node else Subject(value, data_type, column, path)


def inner_places(place: Place) -> Iterator[Place]:
    parent = place.subject
    for child in parent.column.columns:
        found = parent.type.field(child.stored_name)
        name, child_type = found or (child.stored_name, column_type(child))
        yield replace(
            place,
            subject=_subject(parent.field(name), child_type, child, f"{parent.path}.{child.name}", bool(parent.node)),
            # A null object breaks its own `required`, and nothing of its fields.
            lift=lambda condition: place.lift(sql.all_of([sql.is_set(parent.value), condition])),
            absent=place.absent or found is None,
            tags=place.tags + child.tags,
        )
    if parent.type.kind == "map":
        yield from _items(place, parent.column.keys, parent.type.key, "{key}", call(Primitive.MAP_KEYS, parent.value))
        yield from _items(place, parent.column.items, parent.type.item, "{}", call(Primitive.MAP_VALUES, parent.value))
    else:
        yield from _items(place, parent.column.items, parent.type.item, "[]", parent.value)


def _items(place: Place, column: Column | None, actual: DataType | None, mark: str, array: exp.Expr) -> Iterator[Place]:
    if column:
        path = place.subject.path + mark
        is_node = bool(place.subject.node) and mark != "{key}"
        data_type = STRING if place.subject.node else actual or column_type(column)  # a JSON key is text
        yield replace(
            place,
            subject=_subject(sql.name(path), data_type, column, path, is_node),
            lift=lambda condition: place.lift(any_item(path, array, lambda _: condition)),
            repeats=True,
            absent=place.absent or actual is None,
            tags=place.tags + column.tags,
        )
