"""Walks the tables and columns of two versions side by side."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lastro.contract.model import Column, Contract, Element, Table
from lastro.evolution.catalog import READERS, WRITERS
from lastro.evolution.constraint_changes import constraint_changes
from lastro.evolution.custom_changes import DCS_COPIES, custom_changes
from lastro.evolution.difference import Difference, Place, changed, own_criticality
from lastro.evolution.edition import Edition, meaning
from lastro.evolution.pairing import Pairing, pair_elements
from lastro.evolution.policy import is_deprecated
from lastro.evolution.quality_changes import quality_changes, rejects_nulls, with_values_as_enum
from lastro.evolution.type_changes import Relation, column_relation, type_difference, type_name
from lastro.evolution.unmodelled import Scope, unmodelled_changes
from lastro.messages import Message

_QUERIED_ALIKE = {"table", "view", "materialized view", "materialized_view", "external table"}
_RANKS = ("low", "ordinary", "critical")


class SchemaWalk:
    """`as_stored` compares as a schema registry does, for which a renamed column is one gone and one new."""

    def __init__(self, old: Edition, new: Edition, *, as_stored: bool) -> None:
        self._editions = (old, new)
        self._as_stored = as_stored
        # Filled by the walk, for the elements that both sides have, by their old path.
        self.new_paths: dict[str, str] = {}
        self.places: dict[str, Place] = {}

    def changes(self, root: Place) -> Iterator[Difference]:
        old, new = (edition.contract for edition in self._editions)
        tables = pair_elements(old.tables, new.tables, storage_first=self._as_stored)
        for before, after in tables.pairs:
            yield from self._table(before, after, root.inside(before, after.location))
        for table in tables.removed:
            place = root.inside(table, self._editions[1].line_of(new.location, "schema", "models")).as_a_whole()
            yield Difference("table-removed", place, Message("diff.table_removed", path=place.path), table.name)
        for table in tables.added:
            place = root.beside(table)
            yield Difference("table-added", place, Message("diff.table_added", path=place.path), new=table.name)

    def _table(self, old: Table, new: Table, place: Place) -> Iterator[Difference]:
        paths = (old.name, new.name)
        if names := _renaming(old, new):
            message = Message("diff.table_renamed", old=names[0], new=names[1])
            victims = () if old.stored_name == new.stored_name else None
            yield Difference("table-renamed", self._at_name(old, new, place), message, *names, registry_victims=victims)
        yield from self._storage(old, new, place)
        columns = self._paired(old, new)
        renames = self._renames([*columns.pairs, (old, new)])
        yield from self._element("table", old, new, place, paths, renames)
        yield from self._columns(columns, place, paths, (old, new))
        yield from _key_changes(old, new, columns, place)

    def _storage(self, old: Table, new: Table, place: Place) -> Iterator[Difference]:
        was, now = (
            (meaning(written.get("physicalType") or written.get("type")) or "table").lower()
            for written in (self._editions[0].written_at(old.location), self._editions[1].written_at(new.location))
        )
        if was != now:
            rule = "unknown-change" if {was, now} <= _QUERIED_ALIKE else "table-moved"
            here = place.at(self._editions[1].line_of(new.location, "physicalType", "type")).as_a_whole()
            yield changed(rule, here, "physicalType", was, now)

    def _paired(self, old: Element, new: Element) -> Pairing[Column]:
        return pair_elements(_plain_columns(old), _plain_columns(new), storage_first=self._as_stored)

    def _renames(self, pairs: list[tuple[Element, Element]]) -> dict[str, str]:
        followed = [(a, b) for a, b in pairs if not self._as_stored or a.stored_name == b.stored_name]
        return {a.stored_name: b.stored_name for a, b in followed} | {a.name: b.name for a, b in followed}

    def _at_name(self, old: Element, new: Element, place: Place) -> Place:
        key = "name" if old.name != new.name else "physicalName"
        return place.at(self._editions[1].line_of(new.location, key)).as_a_whole()

    def _columns(
        self, columns: Pairing[Column], parent: Place, paths: tuple[str, str], owners: tuple[Element, Element]
    ) -> Iterator[Difference]:
        for old, new in columns.pairs:
            place = parent.inside(old, new.location)
            if names := _renaming(old, new):
                is_moved = old.stored_name != new.stored_name
                yield Difference(
                    "column-renamed",
                    self._at_name(old, new, place),
                    Message("diff.column_renamed", path=place.path, new=names[1]),
                    *names,
                    registry_victims=(READERS * rejects_nulls(old) + WRITERS * rejects_nulls(new)) * is_moved,
                )
            yield from self._flags(old, new, owners, place)
            yield from self._column(old, new, place, (f"{paths[0]}.{old.name}", f"{paths[1]}.{new.name}"))
        for old in columns.removed:
            place = parent.inside(old, parent.location).as_a_whole()
            message = Message("diff.column_removed", path=place.path)
            yield Difference("column-removed", place, message, old.name, registry_victims=READERS * rejects_nulls(old))
        for new in columns.added:
            place = parent.beside(new)
            if rejects_nulls(new):
                message = Message("diff.required_column_added", path=place.path)
                yield Difference("required-column-added", place, message, new=new.name)
            else:
                yield Difference("column-added", place, Message("diff.column_added", path=place.path), new=new.name)

    def _flags(self, old: Column, new: Column, owners: tuple[Element, Element], place: Place) -> Iterator[Difference]:
        """What follows from joining or leaving the primary key is told once, as the change of key."""
        keys = [owner.primary_key if isinstance(owner, Table) else () for owner in owners]
        in_key = [any(part.name == column.name for part in key) for key, column in zip(keys, (old, new), strict=True)]
        is_key = [is_in and len(key) == 1 for key, is_in in zip(keys, in_key, strict=True)]
        if old.required != new.required and in_key[0] == in_key[1]:
            here = place.at(self._editions[1].line_of(new.location, "required"))
            if new.required:
                message = Message("diff.required_added", path=place.path)
                yield Difference("required-added", here, message, "optional", "required")
            else:
                message = Message("diff.required_removed", path=place.path)
                yield Difference("required-removed", here, message, "required", "optional")
        was, now = ("unique" in column.constraints for column in (old, new))
        is_implied = is_key[0] if now else is_key[1]
        if was != now and not is_implied:
            here = place.at(self._editions[1].line_of(new.location, "unique"))
            if now:
                yield Difference("unique-added", here, Message("diff.unique_added", path=place.path), new="unique")
            else:
                yield Difference("unique-removed", here, Message("diff.unique_removed", path=place.path), "unique")

    def _column(self, old: Column, new: Column, place: Place, paths: tuple[str, str]) -> Iterator[Difference]:
        edition = self._editions[1]
        found = column_relation(old, new)
        if found != "same":
            yield _type_change(found, old, new, place, edition)
        if old.classification != new.classification:
            here = place.at(edition.line_of(new.location, "classification"))
            yield changed("classification-changed", here, "classification", old.classification, new.classification)
        old, new = with_values_as_enum(old), with_values_as_enum(new)
        columns = self._paired(old, new)
        yield from self._element("column", old, new, place, paths, self._renames([*columns.pairs, (old, new)]))
        if found == "changed":
            return  # the old type's limits and parts say nothing about the new one's
        yield from constraint_changes(_without_own_fields(old), _without_own_fields(new), place)
        yield from self._columns(columns, place, paths, (old, new))
        is_map = bool(old.keys or new.keys)
        for mark, was, now in (("{key}", old.keys, new.keys), ("{}" if is_map else "[]", old.items, new.items)):
            if was or now:
                was, now = was or _unstated_part(old), now or _unstated_part(new)
                inner = place.inside(was, now.location, mark)
                yield from self._flags(was, now, (old, new), inner)
                yield from self._column(was, now, inner, paths)

    def _element(
        self, scope: Scope, old: Element, new: Element, place: Place, paths: tuple[str, str], renames: Mapping[str, str]
    ) -> Iterator[Difference]:
        """What tables and columns have in common."""
        self.new_paths.setdefault(*paths)
        self.places.setdefault(paths[0], place)

        def at(*keys: str) -> Place:
            return place.at(self._editions[1].line_of(new.location, *keys))

        if (old.description or "").split() != (new.description or "").split():
            is_grave = place.criticality == "critical" and bool(old.description)
            rule = "critical-description-changed" if is_grave else "wording-changed"
            yield changed(rule, at("description"), "description", old.description, new.description)
        if old.id != new.id:
            yield changed("id-changed" if old.id else "wording-changed", at("id"), "id", old.id, new.id)
        if set(old.tags) != set(new.tags):
            was, now = (", ".join(element.tags) or None for element in (old, new))
            yield changed("wording-changed", at("tags"), "tags", was, now)
        if is_deprecated(new) and not is_deprecated(old):
            yield Difference("deprecated", at("deprecated"), Message("diff.deprecated", path=place.path))
        elif is_deprecated(old) and not is_deprecated(new):
            yield changed("wording-changed", at("deprecated"), "deprecated", "true", "false")
        yield from criticality_changes(old, new, at("criticalDataElement"))
        is_dcs = any(edition.contract.format == "dcs" for edition in self._editions)
        yield from custom_changes(old.custom, new.custom, place, DCS_COPIES if is_dcs else ())
        yield from quality_changes(old, new, self._editions, place, renames)
        yield from unmodelled_changes(scope, old.location, new.location, self._editions, place)


def criticality_changes(old: Contract | Element, new: Contract | Element, place: Place) -> Iterator[Difference]:
    was, now = own_criticality(old), own_criticality(new)
    if was != now:
        is_lower = _RANKS.index(now) < _RANKS.index(was)
        yield changed("protection-lowered" if is_lower else "wording-changed", place, "criticality", was, now)


def _renaming(old: Element, new: Element) -> tuple[str, str] | None:
    if old.stored_name != new.stored_name:
        return old.stored_name, new.stored_name
    return (old.name, new.name) if old.name != new.name else None


def _plain_columns(parent: Element) -> list[Column]:
    """An object may list its required fields itself, which is the same as each saying so."""
    listed = parent.constraints.get("requiredProperties") if isinstance(parent, Column) else None
    names = {item.written: item for item in listed.one_or_many()} if listed else {}
    return [
        replace(column, constraints={**column.constraints, "required": names[column.name]})
        if column.name in names
        else column
        for column in parent.columns
    ]


def _without_own_fields(column: Column) -> Column:
    """Leaves in its list of required fields only those that it does not declare."""
    listed = column.constraints.get("requiredProperties")
    if listed is None:
        return column
    declared = {field.name for field in column.columns}
    others = replace(listed, value=[item for item in listed.one_or_many() if item.written not in declared])
    return replace(column, constraints={**column.constraints, "requiredProperties": others})


def _unstated_part(parent: Column) -> Column:
    """A copy of the location, so that the parent's keys are not taken for its own."""
    return Column(name="item", location=replace(parent.location))


def _type_change(found: Relation, old: Column, new: Column, place: Place, edition: Edition) -> Difference:
    was, now, keys = type_name(old), type_name(new), ("physicalType", "type", "logicalType")
    if was == now:
        was, now, keys = old.logical_type or "any", new.logical_type or "any", keys[::-1]
    elif old.logical_type != new.logical_type:
        keys = keys[::-1]
    here = place.at(edition.line_of(new.location, *keys))
    return type_difference(found, here.as_a_whole() if found == "changed" else here, was, now)


def _key_changes(old: Table, new: Table, columns: Pairing[Column], place: Place) -> Iterator[Difference]:
    successors = {a.name: b.name for a, b in columns.pairs}
    before, after = {successors.get(part.name) for part in old.primary_key}, {part.name for part in new.primary_key}
    if before == after or (before == {None} and not after):  # a key that left with its column is told as that
        return
    rule = "key-changed" if before and after else "key-added" if after else "key-removed"
    was, now = (", ".join(part.name for part in table.primary_key) or None for table in (old, new))
    moved = [(a, b) for a, b in columns.pairs if (b.name in before) != (b.name in after)]
    involved = (*old.primary_key, *(a for a, _ in moved))
    here = place.as_a_whole(*involved) if involved else place
    if moved:
        flag = moved[0][1].constraints.get("primaryKey")
        here = here.at(flag.location if flag else moved[0][1].location)
    yield changed(rule, here, "primaryKey", was, now)
