"""Copies chosen rows from Parquet to Parquet. Arrow keeps the dictionaries, and so takes half of DuckDB's time."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lastro.files.row_groups import GROUP_BYTES, group_rows
from lastro.pipeline import names


class Sources:
    """Files with the same columns, read as one."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        largest = pq.read_metadata(max(files, key=lambda file: file.stat().st_size))
        first = largest.row_group(0) if largest.num_row_groups else None
        chunks = [first.column(at) for at in range(first.num_columns)] if first else []
        # The columns with few values, as the earlier writer found them.
        self.repeating = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
        plain = largest.schema.to_arrow_schema()
        self._coded = [field.name for field in plain if field.name in self.repeating and field.type == pa.string()]
        with self._opened(files[0]) as file:
            self.schema: pa.Schema = file.schema_arrow

    def batches(self, columns: Collection[str], rows: range | None = None) -> Iterator[pa.RecordBatch]:
        """With `rows`, only those whose `names.ROW` is in it. That must be the first column, and rising."""
        for path in self._files:
            with self._opened(path) as file:
                for group in range(file.num_row_groups):
                    known = file.metadata.row_group(group).column(0).statistics
                    if rows is None or (known.min < rows.stop and known.max >= rows.start):
                        for batch in file.read_row_group(group, list(columns), use_threads=False).to_batches():
                            yield batch if rows is None else _within(batch, rows)

    def _opened(self, path: Path) -> pq.ParquetFile:
        return pq.ParquetFile(path, read_dictionary=self._coded, pre_buffer=False, arrow_extensions_enabled=False)


def _within(batch: pa.RecordBatch, rows: range) -> pa.RecordBatch:
    start, stop = batch[names.ROW].to_numpy().searchsorted([rows.start, rows.stop])
    return batch.slice(start, stop - start)


class Sink:
    """A file of some of the sources' columns. `columns` has the name there of each of its own."""

    def __init__(self, path: Path, sources: Sources, columns: dict[str, str], *, is_index: bool = False) -> None:
        self._columns = list(columns.values())
        self._schema = pa.schema((name, sources.schema.field(source).type) for name, source in columns.items())
        self._waiting: list[pa.RecordBatch] = []
        self._group_rows = group_rows(len(columns))
        self._fullness = 0.0
        coded = [name for name, source in columns.items() if source in sources.repeating and name != names.ROW]
        self._writer = pq.ParquetWriter(
            path,
            self._schema,
            # An index is read only by lastro, whole, and Silver by every engine.
            compression="none" if is_index else "snappy",
            column_encoding={names.ROW: "DELTA_BINARY_PACKED"} if is_index else None,
            write_statistics=not is_index,
            use_dictionary=coded or False,
            store_decimal_as_integer=True,
            store_schema=False,
            write_batch_size=16_384,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._writer:
            if failure is None:
                self._flush()

    def add(self, batch: pa.RecordBatch, chosen: pa.Array) -> None:
        rows = pa.record_batch(batch.select(self._columns).filter(chosen).columns, schema=self._schema)
        self._waiting.append(rows)
        self._fullness += max(len(rows) / self._group_rows, rows.nbytes / GROUP_BYTES)
        if self._fullness >= 0.5:  # small loads share a group, and a full one is not copied again
            self._flush()

    def _flush(self) -> None:
        waiting, self._waiting, self._fullness = [batch for batch in self._waiting if len(batch)], [], 0
        if waiting:
            rows = pa.concat_batches(waiting) if waiting[1:] else waiting[0]
            self._writer.write_batch(pa.record_batch(list(map(_pruned, rows.columns)), schema=self._schema))


def _pruned(column: pa.Array) -> pa.Array:
    """Or the file's dictionary would hold the values of rows that were left out."""
    if not pa.types.is_dictionary(column.type):
        return column
    used = pc.dictionary_encode(column.indices)
    return pa.DictionaryArray.from_arrays(used.indices, column.dictionary.take(used.dictionary), safe=False)
