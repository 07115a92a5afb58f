"""A file's cells as an event schema's own reader would see them. Bronze itself is never changed.

Avro fills in defaults and follows aliases. JSON may hold an Avro moment, or a Protobuf enum, as a number.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from lastro.contract.model import Column
from lastro.files.json_values import Number, as_json, from_json
from lastro.files.layout import TextTable
from lastro.pipeline.fields import Field

_WHOLE = re.compile(r"-?[0-9]{1,19}")


class Resolution:
    """The table's own columns, then one for each field that needs resolving."""

    def __init__(self, table: TextTable, fields: Sequence[Field], positions: Mapping[str, int]) -> None:
        self._table = table
        self.positions = dict(positions)
        self._fields: list[tuple[Field, Column]] = []
        self._width = len(table.headers)
        events = [(field, field.column) for field in fields if field.column and field.column.is_of_event]
        self._is_json = bool(events) and "event_synonyms" in table.layout()
        for field, column in events:
            if field.name in positions:
                is_filled = self._is_json and field.schema_default is not None
                if is_filled or (not field.is_read_its_own_way and _changes(column, self._is_json)):
                    self._fields.append((field, column))
            elif field.schema_default is not None:
                self._fields.append((field, column))
        # Each gets a column of its own, since two fields may read one header.
        self._sources = [positions.get(field.name) for field, _ in self._fields]
        self.positions |= {field.name: self._width + at for at, (field, _) in enumerate(self._fields)}
        added = range(self._width, self._width + len(self._fields))
        self.mixed = table.mixed | frozenset(added)
        self.schema = table.schema
        for at in added:
            self.schema = self.schema.append(pa.field(f"c{at}", pa.string())).append(pa.field(f"n{at}", pa.bool_()))

    def batches(self, progress: Callable[[float], None] | None = None) -> Iterator[pa.RecordBatch]:
        for batch in self._table.batches(progress=progress):
            added = [
                array
                for (field, column), source in zip(self._fields, self._sources, strict=True)
                for array in self._resolved(batch, field, column, source)
            ]
            yield pa.RecordBatch.from_arrays([*batch.columns, *added], schema=self.schema) if added else batch

    def _resolved(self, batch: pa.RecordBatch, field: Field, column: Column, source: int | None) -> list[Any]:
        default = None if field.schema_default is None else _cell(_default_of(column))
        is_default_typed = column.logical_type != "string"
        if source is None:
            return [pa.repeat(pa.scalar(default, pa.string()), len(batch)), pa.repeat(is_default_typed, len(batch))]
        cells = batch[f"c{source}"].to_pylist()
        is_mixed = source in self._table.mixed
        typed = batch[f"n{source}"].to_pylist() if is_mixed else [source in self._table.native] * len(cells)
        changes = not field.is_read_its_own_way and _changes(column, self._is_json)
        for at, cell in enumerate(cells):
            if cell is None:
                is_written_null = not self._is_json or (is_mixed and typed[at])
                if not is_written_null:
                    cells[at], typed[at] = default, is_default_typed
            elif changes and typed[at]:
                cells[at] = self._respelled(cell, column)
        return [pa.array(cells, pa.string()), pa.array(typed, pa.bool_())]

    def _respelled(self, cell: str, column: Column) -> str | None:
        try:
            return _cell(_value(from_json(cell) if column.parts else Number(cell), column, self._is_json))
        except (ValueError, RecursionError):  # the column's type refuses it
            return cell


def _changes(column: Column, reads_numbers: bool) -> bool:
    """Whether a value of this column may need resolving."""
    return (
        (reads_numbers and bool(column.epoch_unit or column.numbered))
        or any(child.aliases or child.default is not None for child in column.columns)
        or any(_changes(part, reads_numbers) for part in column.parts)
    )


def _cell(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else as_json(value)


def _default_of(column: Column) -> Any:
    return _value(from_json(column.default or "null"), column, reads_numbers=True)


def _value(value: Any, column: Column, reads_numbers: bool) -> Any:
    """What does not fit is left as it is, for the rules to refuse."""
    if isinstance(value, Number):
        return _named(value, column) if reads_numbers and _WHOLE.fullmatch(value) else value
    if isinstance(value, list) and column.items:
        return [_value(item, column.items, reads_numbers) for item in value]
    if isinstance(value, dict) and column.items:
        return {key: _value(item, column.items, reads_numbers) for key, item in value.items()}
    if not isinstance(value, dict):
        return value
    resolved = dict(value)
    for child in column.columns:
        if key := next((name for name in (child.stored_name, child.json_name, *child.aliases) if name in value), None):
            resolved[child.stored_name] = _value(value[key], child, reads_numbers)
        elif child.default is not None:
            resolved[child.stored_name] = _default_of(child)
    return resolved


def _named(number: Number, column: Column) -> str:
    from lastro.files.avro.values import moment_speller

    spell = moment_speller(column.epoch_unit or "")
    try:
        return spell(int(number)) if spell else column.numbered.get(int(number), number)
    except (OverflowError, ValueError):
        return number
