"""Finds the keys that may repeat by sorting their hashes: 8 bytes a row, and a fraction of the time of grouping."""

from collections.abc import Iterable
from itertools import count

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.rules import sql

_BLOCK = 1 << 20
_serial = count(1)


def among_repeated(engine: DuckDB, digest: exp.Expr, hashes: exp.Query) -> exp.Expr | None:
    """The condition that `digest` is one of the `hashes` that come twice, or `None` when none does."""
    repeated = _repeated(batch.column(0) for batch in engine.stream(hashes))
    if not len(repeated):
        return None
    name = f"lastro_repeated_{next(_serial)}"
    # From the buffer, since `pa.array` and `pa.table` import pandas wherever it is installed.
    column = pa.Array.from_buffers(pa.uint64(), len(repeated), [None, pa.py_buffer(repeated)])
    batch = pa.RecordBatch.from_arrays([column], schema=pa.schema([("hash", pa.uint64())]))
    engine.register_stream(name, batch.schema, lambda: [batch])
    return exp.In(this=digest.copy(), query=exp.Subquery(this=sql.select([sql.column("hash")], sql.table(name))))


def _repeated(batches: Iterable[pa.Array]) -> NDArray[np.uint64]:
    gathered = bytearray()  # which grows in place, where joining arrays would hold every hash twice
    for batch in batches:
        gathered += memoryview(batch.buffers()[1])[8 * batch.offset : 8 * (batch.offset + len(batch))]
    hashes = np.frombuffer(gathered, np.uint64)
    hashes.sort()
    found = [np.empty(0, np.uint64)]
    for start in range(0, len(hashes), _BLOCK):
        block = hashes[start : start + _BLOCK + 1]
        twins = block[1:][block[1:] == block[:-1]]
        found.append(np.concatenate([twins[:1], twins[1:][twins[1:] != twins[:-1]]]))
    return np.concatenate(found)
