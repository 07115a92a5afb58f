"""Holds what a producer will deliver to the contracts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from lastro.contract.model import Column, Table
from lastro.contract.types import DataType, column_type, logical_kind, parse_type
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import Edition
from lastro.evolution.impact import Impact
from lastro.evolution.producer import Delivered, DeliveredColumn, Delivery, delivered
from lastro.evolution.response import Judge
from lastro.evolution.type_changes import Relation, is_typed, relation, type_difference, type_name
from lastro.messages import Message, did_you_mean
from lastro.results.diff import Change


def delivery_changes(
    source: str, editions: Sequence[Edition], dialect: str | None, impact: Impact, today: date
) -> Iterator[Change]:
    told = set()
    for group in _with_distinct_ids(editions):
        delivery = delivered(source, [edition.contract for edition in group], dialect=dialect)
        for edition in group:
            judge = Judge(edition.contract, None, today)
            for each in _differences(edition, delivery):
                # Code that may touch any table is told once, and not for each contract.
                identity = (each.message, each.place.location, each.place.trail and edition.file)
                if identity not in told:
                    told.add(identity)
                    yield impact.added_to(judge.change(each), each.place, edition, edition)


def _with_distinct_ids(editions: Sequence[Edition]) -> list[list[Edition]]:
    """A delivery goes by contract id, which major versions side by side share."""
    groups: list[dict[str, Edition]] = []
    for edition in editions:
        if all(edition.contract.id in group for group in groups):
            groups.append({})
        next(group for group in groups if edition.contract.id not in group)[edition.contract.id] = edition
    return [list(group.values()) for group in groups]


def _differences(edition: Edition, delivery: Delivery) -> Iterator[Difference]:
    contract = edition.contract
    root = Place.of_contract(contract, contract.location)
    for doubt in delivery.unresolved:
        if doubt.table is None:
            yield Difference("producer-unresolved", root.at(doubt.location), doubt.message)
    for table in contract.tables:
        place, key = root.inside(table, table.location), (contract.id, table.name)
        doubts = [doubt for doubt in delivery.unresolved if doubt.table == key]
        yield from (Difference("producer-unresolved", place.at(doubt.location), doubt.message) for doubt in doubts)
        if key in delivery.tables:
            yield from _table(table, delivery.tables[key], place)
        elif not doubts:
            yield Difference("table-not-produced", place, Message("diff.table_not_produced", table=table.stored_name))


def _table(table: Table, made: Delivered, place: Place) -> Iterator[Difference]:
    place, name = place.at(made.location), table.stored_name
    if made.columns is None:
        if made.renamed_to:
            message = Message("diff.table_renamed", old=name, new=made.renamed_to)
            yield Difference("table-renamed", place.as_a_whole(), message, name, made.renamed_to)
        else:
            yield Difference("table-removed", place.as_a_whole(), Message("diff.table_removed", path=place.path), name)
        return
    exact = {c.name: c for c in made.columns}
    # Case is overlooked, unless a migration changed it where it counts.
    folded = {c.name.lower(): c for c in made.columns if c.name.lower() not in made.gone}
    found = [(c, exact.get(c.stored_name) or folded.get(c.stored_name.lower())) for c in table.columns]
    listed = {own.name for _, own in found if own}
    others = {own.name.lower(): own for own in made.columns if own.name not in listed}
    for column, own in found:
        if own:
            yield from _column(column, own, made, place.inside(column, own.location))
        else:
            yield _absent(column, made, others, place.inside(column, made.location).as_a_whole())
    yield from _lost_keys(table, made, place)
    for own in others.values() if table.columns else ():
        extra = replace(place, path=f"{place.path}.{own.name}", location=own.location)
        yield Difference("column-added", extra, Message("diff.column_undeclared", path=extra.path), new=own.name)


def _absent(column: Column, made: Delivered, others: dict[str, DeliveredColumn], place: Place) -> Difference:
    """Takes a renamed column's new name out of `others`, so that one rename is one finding."""
    name, gone = column.stored_name, made.gone.get(column.stored_name.lower())
    if gone is None:
        hint = did_you_mean(name, [own.name for own in others.values()])
        message = Message(
            "diff.column_missing", path=place.path, hint=hint if hint and hint.id == "hint.nearest" else None
        )
        return Difference("column-removed", place, message, name)
    place = place.at(gone.location)
    if gone.renamed_to is None:
        return Difference("column-removed", place, Message("diff.column_removed", path=place.path), name)
    others.pop(gone.renamed_to.lower(), None)
    message = Message("diff.column_renamed", path=place.path, new=gone.renamed_to)
    return Difference("column-renamed", place, message, name, gone.renamed_to)


def _column(column: Column, own: DeliveredColumn, made: Delivered, place: Place) -> Iterator[Difference]:
    if own.type and is_typed(column) and (found := _relation(column, own.type)) != "same":
        yield type_difference(found, place, type_name(column), own.type_name or str(own.type))
    if column.required and own.nullable:
        yield _nullable(own, made, place)


def _nullable(own: DeliveredColumn, made: Delivered, place: Place) -> Difference:
    """Where it never was NOT NULL, its writers may well keep the promise by themselves."""
    if own.loosened:
        message = Message("diff.required_removed", path=place.path)
        return Difference("required-removed", place.at(own.loosened), message, "required", "optional")
    # With no history the contract is the old side, unless the table enforces nothing, like one made from a query.
    if not made.has_history and any(column.nullable is False for column in made.columns or ()):
        message = Message("diff.required_missing", path=place.path)
        return Difference("required-removed", place, message, "required", "optional")
    return Difference("required-unenforced", place, Message("diff.required_unenforced", path=place.path))


def _lost_keys(table: Table, made: Delivered, place: Place) -> Iterator[Difference]:
    key = table.primary_key
    if dropped := made.lost_keys.get(frozenset(part.stored_name.lower() for part in key)):
        names = ", ".join(part.name for part in key)
        yield changed("key-removed", place.as_a_whole(*key).at(dropped), "primaryKey", names, None)
    for column in table.columns:
        dropped = made.lost_keys.get(frozenset([column.stored_name.lower()]))
        if dropped and "unique" in column.constraints and [column] != list(key):
            here = place.inside(column, dropped)
            yield Difference("unique-removed", here, Message("diff.unique_removed", path=here.path), "unique")


def _relation(column: Column, actual: DataType) -> Relation:
    """Only what both sides state is compared: a logical `string` is kept by any `varchar`."""
    promised = parse_type(column.physical_type or "")
    if promised and promised.kind == actual.kind:
        if promised.kind == "decimal" and None in (promised.precision, actual.precision):
            return "same" if promised.precision is None else "widened"
        if promised.is_number and promised.kind != "decimal" and None in (promised.bits, actual.bits):
            return "same"
        if None in (promised.zoned, actual.zoned):
            promised, actual = replace(promised, zoned=None), replace(actual, zoned=None)
        return relation(promised, actual)
    wanted = promised or column_type(column)
    is_any_number = logical_kind(column) == "double" and (promised is None or promised == DataType("decimal"))
    is_whole = wanted.kind == "integer" and actual.kind == "decimal" and actual.scale == 0
    is_document = wanted.is_nested and actual.kind == "object" and not actual.fields
    if wanted.kind == actual.kind or (is_any_number and actual.is_number) or is_whole or is_document:
        return "same"
    if actual.kind == "other" or not (promised or logical_kind(column) or column.parts):
        return "same" if wanted.kind == "string" else "unclear"
    return relation(wanted, actual)
