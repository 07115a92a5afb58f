"""What every kind of file shares in making the batches of a `TextTable`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from lastro.engines.arrays import as_arrow
from lastro.files.layout import Lines
from lastro.messages import Message

_SPANS_SHOWN = 8


def schema_of(width: int, mixed: Collection[int] = ()) -> pa.Schema:
    return pa.schema(
        [(f"c{index}", pa.string()) for index in range(width)]
        + [("line", pa.int64()), ("fault", pa.string()), ("raw", pa.string())]
        + [(f"n{index}", pa.bool_()) for index in sorted(mixed)]
    )


def sound_rows(
    schema: pa.Schema, cells: Sequence[pa.Array], lines: Lines, flags: Sequence[pa.Array] = ()
) -> pa.RecordBatch:
    nothing = pa.nulls(len(lines), pa.string())
    return pa.RecordBatch.from_arrays([*cells, as_arrow(lines), nothing, nothing, *flags], schema=schema)


def faulty_rows(schema: pa.Schema, rows: Sequence[tuple[int, Message, str]]) -> pa.RecordBatch:
    """From each row's line, fault and text. A fault may be stored, so it is in English."""
    lines, faults, texts = zip(*rows, strict=True)
    given = {"line": lines, "fault": [fault.in_english() for fault in faults], "raw": texts}
    columns = [pa.array(given[f.name], f.type) if f.name in given else pa.nulls(len(rows), f.type) for f in schema]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def in_line_order(parts: Sequence[pa.RecordBatch]) -> pa.RecordBatch:
    return parts[0] if len(parts) == 1 else pa.concat_batches(parts).sort_by("line")


def wanted(only: Lines, first: int, count: int) -> Lines:
    """The positions, among `count` lines from line `first`, of those in `only`."""
    start, stop = np.searchsorted(only, [first, first + count])
    return only[start:stop] - first


@dataclass
class LineSet:
    """A count of rising lines, and the first few runs of them."""

    count: int = 0
    _spans: list[list[int]] = field(default_factory=list)

    def add(self, lines: Iterable[int]) -> "LineSet":
        for line in lines:
            self.count += 1
            if self._spans and self._spans[-1][1] == line - 1:
                self._spans[-1][1] = line
            elif len(self._spans) <= _SPANS_SHOWN:
                self._spans.append([line, line])
        return self

    def worded(self) -> Message:
        spans = [str(first) if first == last else f"{first}-{last}" for first, last in self._spans[:_SPANS_SHOWN]]
        if len(self._spans) > _SPANS_SHOWN:
            return Message("lines.many", spans=spans, count=self.count)
        return Message("lines.one", line=spans[0]) if self.count == 1 else Message("lines.few", spans=spans)


def set_aside(above: range, blank: LineSet, footer: range, footer_text: str) -> list[Message]:
    notes = []
    if above:
        notes.append(Message("aside.above", lines=LineSet().add(above).worded()))
    if blank.count:
        notes.append(Message("aside.blank", lines=blank.worded()))
    if footer and footer_text:
        notes.append(Message("aside.footer", lines=LineSet().add(footer).worded(), text=footer_text[:60]))
    elif footer:
        notes.append(Message("aside.blank", lines=LineSet().add(footer).worded()))
    return notes
