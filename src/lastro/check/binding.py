"""Lays a contract's table over its data: which stored column is which, and how the rules are to read it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from lastro.check import conformity
from lastro.check.dataset import WHOLE_LINE, Dataset
from lastro.check.sources.source import Source
from lastro.contract.model import Column, Table
from lastro.contract.types import STRING, DataType, column_type, parse_type
from lastro.engines.base import StoredColumn
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.rules import sql
from lastro.rules.parsing import is_null_marker, parse, parse_native, stays_text
from lastro.rules.primitives import Primitive, call


class Reading(NamedTuple):
    """How one column is read."""

    column: Column
    stored: StoredColumn
    value: exp.Expr
    type: DataType  # of `value`
    text: exp.Expr | None = None  # where the value is parsed: what it is parsed from
    demand: Message | None = None  # on that text
    is_document: bool = False  # the value is JSON, whose parts the rules parse one by one


def field_of(column: Column) -> Field:
    """A format or zone that makes no sense is an error of its own rule, and the column is read without it."""
    try:
        return Field.of(column)
    except LastroError:
        kept = {key: node for key, node in column.constraints.items() if key not in ("format", "defaultTimezone")}
        return Field.of(replace(column, constraints=kept))


def matched(columns: Iterable[Column], stored: Sequence[StoredColumn]) -> dict[str, StoredColumn]:
    """By physical name, or else by that name in another case, as SQL would have it."""
    wanted = {column.name: column.stored_name for column in reversed(list(columns))}
    exact = {each.name: each for each in stored}
    claimed = set(wanted.values())
    loose = {each.name.lower(): each for each in stored if each.name not in claimed}
    return {name: found for name, its in wanted.items() if (found := exact.get(its) or loose.get(its.lower()))}


def readings(table: Table, source: Source) -> dict[str, Reading]:
    """Of the columns that the data has."""
    found, result = matched(table.columns, source.columns), dict[str, Reading]()
    for column in table.columns:
        if column.name in found and column.name not in result:
            result[column.name] = _reading(column, found[column.name], source)
    return result


def _reading(column: Column, stored: StoredColumn, source: Source) -> Reading:
    cell, wanted, actual = sql.column(stored.name), column_type(column), stored.type
    if source.store == "text":
        field = field_of(column)
        if stays_text(field.type):
            return Reading(column, stored, cell, actual)
        return Reading(column, stored, cell, actual, sql.column(names.text(stored.name)), field.demand)
    if source.store == "frame" and stored.name in source.untyped:
        return Reading(column, stored, cell, actual)
    if wanted.is_nested and actual.kind == "object" and conformity.is_document(stored):
        return Reading(column, stored, call(Primitive.JSON_NODE, cell), wanted, is_document=True)
    if conformity.is_typed(column) and not stays_text(wanted):
        if _is_written(column, stored, source):
            text = sql.case([(sql.negated(is_null_marker(sql.as_text(cell))), sql.as_text(cell))])
            return _parsed(column, stored, text, is_native=stored.name in source.untyped or source.store == "delta")
        if source.store == "frame" and _is_near(wanted, actual):
            return _parsed(column, stored, sql.as_text(cell), is_native=True)
    if stored.native == "money":
        return Reading(column, stored, exp.cast(cell, exp.DType.DECIMAL), DataType("decimal"))
    if actual.kind in ("other", "string") or conformity.is_document(stored):
        # As plain text, a padded `char`, a `citext` or an enum compares as it does on every other engine.
        is_plain = stored.native in ("varchar", "text") or stored.native.startswith("character varying")
        return Reading(column, stored, cell if is_plain else sql.as_text(cell), STRING)
    if source.store == "delta" and (with_times := _with_times(wanted, actual)) != actual:
        return Reading(column, stored, sql.cast(cell, with_times), with_times)
    return Reading(column, stored, cell, actual)


def _is_written(column: Column, stored: StoredColumn, source: Source) -> bool:
    """Whether the contract expects its values to be stored as text."""
    wanted, physical = column_type(column), parse_type(column.physical_type or "")
    if stored.type.kind != "string" or (wanted.is_nested and source.engine.dialect != "duckdb"):
        return False
    if stored.name in source.untyped or wanted.kind == "time" or (physical and physical.kind == "string"):
        return True
    return wanted.is_nested and (
        conformity.is_document(stored)
        or conformity.conforms(column, stored, source.store)
        or wanted == DataType("object")
    )


def _is_near(wanted: DataType, actual: DataType) -> bool:
    """A frame often has floats for integers or money and timestamps for dates, so there the values decide."""
    if wanted.kind in ("integer", "decimal") and actual.is_number:
        return (wanted.kind, wanted.precision, wanted.scale) != (actual.kind, actual.precision, actual.scale)
    return wanted.kind == "date" and actual.kind == "timestamp" and not actual.zoned


def _parsed(column: Column, stored: StoredColumn, text: exp.Expr, *, is_native: bool) -> Reading:
    field = field_of(column)
    value = (parse_native if is_native else parse)(text, field.type, field.spelling)
    is_json_text = field.type == DataType("object")
    return Reading(column, stored, value, STRING if is_json_text else field.type, text, field.demand)


def _with_times(wanted: DataType | None, actual: DataType) -> DataType:
    """Delta has no time of day, so Silver keeps one as text, also inside an array or an object."""
    if wanted is None:
        return actual
    if wanted.kind == "time" and actual.kind == "string":
        return DataType("time")
    inner = dict(wanted.fields)
    return replace(
        actual,
        item=actual.item and _with_times(wanted.item, actual.item),
        key=actual.key and _with_times(wanted.key, actual.key),
        fields=tuple((name, _with_times(inner.get(name), field)) for name, field in actual.fields),
    )


def dataset_of(table: Table, source: Source, read: dict[str, Reading], where: exp.Expr | None) -> Dataset:
    columns = [sql.named(reading.value, name) for name, reading in read.items()]
    written = {name: sql.column(names.text(name)) for name, reading in read.items() if reading.text}
    columns += [sql.named(reading.text, names.text(name)) for name, reading in read.items() if reading.text]
    places = [sql.column(name) for name in (names.FILE, names.LINE, names.FAULT, WHOLE_LINE) if source.annotated]
    condition = _sparing_unread_rows(where, read) if where and source.annotated else where
    return Dataset(
        engine=source.engine,
        table=table,
        rows=sql.select(
            [*columns, *places] or [sql.named(sql.literal(1), names.ROW)], source.annotated or source.table, condition
        ),
        stored=source.table,
        stored_names={name: reading.stored.name for name, reading in read.items()},
        slice=where,
        unreadable={
            name: sql.all_of([sql.is_null(sql.column(name)), sql.is_set(text)]) for name, text in written.items()
        },
        written=written,
        faulty=sql.is_set(places[2]) if places else None,
        file=places[0] if places else None,
        line=places[1] if places else None,
    )


def _sparing_unread_rows(where: exp.Expr, read: dict[str, Reading]) -> exp.Expr:
    """A row stays in the slice when what would tell cannot be read, or its fault would go unseen."""
    used = {column.name.lower() for column in where.find_all(exp.Column)}
    texts = [reading.text for reading in read.values() if reading.text and reading.stored.name.lower() in used]
    return sql.any_of([where, *map(sql.is_set, [sql.column(names.FAULT), *texts])])
