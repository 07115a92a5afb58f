"""A load's rows with people's corrections laid over them. Bronze itself is never changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lastro.files import TextTable
from lastro.files.batches import schema_of
from lastro.files.layout import Lines
from lastro.lake import raw
from lastro.lake.journal import Corrected, Journal, Load
from lastro.messages import Message
from lastro.pipeline.headers import normalised

_GLUE = "\x1f"


class Fix(NamedTuple):
    old: Mapping[str, str]  # the whole raw row
    new: Mapping[str, str]  # the cells that differ
    native: Sequence[str]  # those of them that a workbook held as a number or a date
    line: int | None  # absent where it was made on an earlier delivery, and fits any row that reads the same


def fixes_for(load: Load, corrections: Sequence[Corrected], journal: Journal, mode: str) -> list[Fix]:
    """Oldest first."""
    fixes = []
    for row in (row for correction in corrections for row in correction.rows):
        is_same_data = mode == "snapshot" or (mode == "replace" and journal.load(row["load"]).path == load.path)
        if row["load"] == load.number or (row["load"] < load.number and is_same_data):
            fixes.append(
                Fix(row["old"], row["new"], row["native"], row["line"] if row["load"] == load.number else None)
            )
    return fixes


def raw_rows(batch: pa.RecordBatch, labels: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by header."""
    for row in batch.to_pylist():
        cells = {label: row[f"c{at}"] or "" for at, label in enumerate(labels)}
        yield row["line"], cells if row["fault"] is None else {raw.WHOLE_LINE: row["raw"]}


def _respelled(fix: Fix, labels: Sequence[str]) -> Fix | None:
    """The fix under a file's own spelling of the headers, or `None` if the file lacks one."""
    alike = {normalised(label): label for label in labels}
    spelled = {
        name: name if name in (*labels, raw.WHOLE_LINE) else alike.get(normalised(name), "")
        for name in (*fix.old, *fix.new)
    }
    if not all(spelled.values()):
        return None
    old, new = ({spelled[name]: text for name, text in cells.items()} for cells in (fix.old, fix.new))
    return Fix(old, new, [spelled[name] for name in fix.native], fix.line)


class CorrectedTable:
    """A `TextTable`."""

    def __init__(self, table: TextTable, fixes: Sequence[Fix]) -> None:
        self.original = table
        self._positions = {label: at for at, label in enumerate(raw.labels(table.headers))}
        fixes = [fitted for fix in fixes if (fitted := _respelled(fix, list(self._positions)))]
        self.has_fixes = bool(fixes)
        # For each set of headers: the fixes by the text of the row that they were made on.
        self._fixes: dict[tuple[str, ...], dict[str, list[tuple[int, Fix]]]] = {}
        for age, fix in enumerate(fixes):
            self._fixes.setdefault(tuple(fix.old), {}).setdefault(_GLUE.join(fix.old.values()), []).append((age, fix))
        touched = frozenset(self._positions[label] for fix in fixes for label in fix.new if label in self._positions)
        typed = frozenset(self._positions[label] for fix in fixes for label in fix.native if label in self._positions)
        self.headers = table.headers
        self.native = table.native - touched  # what a person typed is read as a person's
        self.mixed = table.mixed | (table.native & touched) | typed
        self.schema = schema_of(len(table.headers), self.mixed)
        self.rows_read = 0  # by the latest pass over all rows

    def layout(self) -> dict[str, Any]:
        return self.original.layout()

    def set_aside(self) -> Sequence[Message]:
        return self.original.set_aside()

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        rows = 0
        for batch in self.original.batches(only, progress):
            rows += len(batch)
            yield self._corrected(batch) if self._fixes or self.mixed != self.original.mixed else batch
        self.rows_read = rows if only is None else self.rows_read

    def _corrected(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        changes: dict[str, dict[int, object]] = {}
        for row, fix in self._matches(batch).items():
            for label, text in fix.new.items():
                changes.setdefault(f"c{self._positions[label]}", {})[row] = text or None
                changes.setdefault(f"n{self._positions[label]}", {})[row] = label in fix.native
            for name in ("fault", "raw") if fix.new else ():
                changes.setdefault(name, {})[row] = None
        columns = []
        for field in self.schema:
            if field.name in batch.schema.names:
                column = batch[field.name]
            else:
                column = pa.repeat(int(field.name.removeprefix("n")) in self.original.native, len(batch))
            if cells := changes.get(field.name):
                mask = pc.is_in(pa.array(range(len(batch))), pa.array(list(cells)))
                column = pc.replace_with_mask(column, mask, pa.array([cells[row] for row in sorted(cells)], field.type))
            columns.append(column)
        return pa.record_batch(columns, schema=self.schema)

    def _matches(self, batch: pa.RecordBatch) -> dict[int, Fix]:
        """The latest fix of each row that has one."""
        found: list[tuple[int, int, Fix]] = []
        for labels, by_text in self._fixes.items():
            cells = [batch[f"c{self._positions[label]}" if label in self._positions else "raw"] for label in labels]
            texts = pc.binary_join_element_wise(*cells, _GLUE, null_handling="replace")
            is_faulty = pc.is_valid(batch["fault"])
            has_shape = pc.invert(is_faulty) if labels[0] in self._positions else is_faulty
            for row in pc.indices_nonzero(pc.and_(has_shape, pc.is_in(texts, pa.array(list(by_text))))).to_pylist():
                lines = (None, batch["line"][row].as_py())
                found += [(age, row, fix) for age, fix in by_text[texts[row].as_py()] if fix.line in lines]
        return {row: fix for _, row, fix in sorted(found, key=lambda match: match[0])}
