"""Rows in portions that DuckDB can store as they come. To keep their order, it copies smaller ones together first."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

GROUP_BYTES = 32 << 20
_CELLS = 1_500_000
_VECTOR = 2048  # the rows that DuckDB works on at once


def group_rows(columns: int, row_bytes: float = 1) -> int:
    """For a Parquet file. Its writer holds a whole group for each core."""
    rows = min(122_880, max(8192, _CELLS // max(columns, 1)), GROUP_BYTES // max(row_bytes, 1))
    return max(1, int(rows // _VECTOR)) * _VECTOR


def in_groups(batches: Iterable[pa.RecordBatch], most: int, most_bytes: int = GROUP_BYTES) -> Iterator[pa.RecordBatch]:
    """Of so many rows each, or of fewer where the rows are long."""
    waiting: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in batches:
        while rows + len(batch) >= most:
            yield pa.concat_batches([*waiting, batch.slice(0, most - rows)])
            batch, waiting, rows, size = batch.slice(most - rows), [], 0, 0
        waiting.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        if size >= most_bytes:
            yield pa.concat_batches(waiting)
            waiting, rows, size = [], 0, 0
    if rows:
        yield pa.concat_batches(waiting)
