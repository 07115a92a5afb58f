"""Parquet as a `TextTable`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lastro.files.batches import faulty_rows, in_line_order, schema_of, sound_rows, wanted
from lastro.files.content import Content
from lastro.files.layout import Lines
from lastro.files.native import as_text, is_text
from lastro.messages import Message

_BATCH_CELLS = 1_000_000


class ParquetTable:
    mixed: frozenset[int] = frozenset()

    def __init__(self, content: Content) -> None:
        self._content = content
        with self._opened() as file:
            self.stored_schema: pa.Schema = file.schema_arrow
        self.headers = tuple(self.stored_schema.names)
        if not self.headers:
            raise content.error(Message("read.empty"))
        self.native = frozenset(index for index, kind in enumerate(self.stored_schema.types) if not is_text(kind))
        self.schema = schema_of(len(self.headers))

    def layout(self) -> dict[str, Any]:
        return {"format": "parquet"}

    def set_aside(self) -> Sequence[Message]:
        return ()

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        first, size = 1, min(100_000, max(1000, _BATCH_CELLS // len(self.headers)))
        with self._opened() as file:
            for group in range(file.num_row_groups):
                rows = file.metadata.row_group(group).num_rows
                if only is not None and not len(wanted(only, first, rows)):
                    first += rows
                    continue
                for batch in file.iter_batches(size, row_groups=[group], use_threads=False):
                    chosen = np.arange(len(batch)) if only is None else wanted(only, first, len(batch))
                    if len(chosen):
                        yield self._as_text(batch if only is None else batch.take(chosen), chosen + first)
                    first += len(batch)
                    if progress:
                        progress((first - 1) / max(file.metadata.num_rows, 1))

    def _as_text(self, batch: pa.RecordBatch, lines: Lines) -> pa.RecordBatch:
        columns = [as_text(column) for column in batch.columns]
        try:
            return sound_rows(self.schema, [column.cast(pa.string()) for column in columns], lines)
        except pa.ArrowInvalid:
            return self._with_bad_bytes(columns, lines)

    def _with_bad_bytes(self, columns: list[pa.Array], lines: Lines) -> pa.RecordBatch:
        faults = []
        sound = np.ones(len(lines), np.bool_)
        for index, row in enumerate(
            zip(*(pc.cast(column, pa.binary()).to_pylist() for column in columns), strict=True)
        ):
            texts = [(cell or b"").decode(errors="backslashreplace") for cell in row]
            bad = [
                name
                for name, cell, text in zip(self.headers, row, texts, strict=True)
                if text.encode() != (cell or b"")
            ]
            if bad:
                sound[index] = False
                faults.append((int(lines[index]), Message("row.binary_value", column=bad[0]), ",".join(texts)))
        cells = [column.filter(sound).cast(pa.string()) for column in columns]
        return in_line_order([sound_rows(self.schema, cells, lines[sound]), faulty_rows(self.schema, faults)])

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        content = self._content
        try:
            with (
                pa.BufferReader(content.whole()) if content.packing else pa.OSFile(str(content.path)) as source,
                pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file,
            ):
                yield file
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise self._content.error(Message("read.damaged_parquet", cause=cause)) from None
