"""Finds the keys that may repeat by sorting their hashes: 8 bytes a row, and a fraction of the time of grouping."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from threading import Thread
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sqlglot import exp

from lastro.engines.arrays import as_arrow
from lastro.engines.duckdb import DuckDB
from lastro.rules import sql

Hashes: TypeAlias = NDArray[np.uint64]

_BLOCK = 1 << 20
_SHARE = 0.25  # of the engine's own memory, which the hashes may take beside it
_MOST_BYTES = 1 << 30
_BOUNDS = np.arange(1, 256, dtype=np.uint64) << np.uint64(56)  # between the ranges that are spilled apart
_serial = count(1)


def among_repeated(engine: DuckDB, digest: exp.Expr, hashes: exp.Query) -> exp.Expr | None:
    """A condition that holds where `digest` is one of the `hashes` that come twice, or `None` when none does."""
    name = f"lastro_repeated_{next(_serial)}"
    batches = (batch.column(0) for batch in engine.stream(hashes))
    memory = int(engine.memory * _SHARE)
    found = [each for each in repeated(batches, memory, engine.spill / name) if len(each)]
    if not found:
        return None
    if sum(each.nbytes for each in found) > memory // 2:  # so many that looking them up would spill too
        return exp.true()
    schema = pa.schema([("hash", pa.uint64())])
    parts = [pa.RecordBatch.from_arrays([as_arrow(each)], schema=schema) for each in found]
    engine.register_stream(name, schema, lambda: parts)
    return exp.In(this=digest.copy(), query=exp.Subquery(this=sql.select([sql.column("hash")], sql.table(name))))


def repeated(batches: Iterable[pa.Array], memory: int, folder: Path) -> Iterator[Hashes]:
    """Each hash that comes more than once, at least once. What does not fit in `memory` bytes waits in `folder`."""
    gathered, size = np.empty(min(memory, _MOST_BYTES) // 8, np.uint64), 0  # whose pages cost nothing until filled
    for batch in batches:
        waiting = np.frombuffer(batch.buffers()[1], np.uint64, len(batch), 8 * batch.offset)
        while len(waiting):
            if size == len(gathered):
                yield from _spilled(_sorted(gathered), folder)
                size = 0
            taken, waiting = np.split(waiting, [len(gathered) - size])
            gathered[size : size + len(taken)] = taken
            size += len(taken)
    if not folder.exists():
        yield from _twins(_sorted(gathered[:size]))
        return
    yield from _spilled(_sorted(gathered[:size]), folder)
    del gathered
    for file in folder.iterdir():
        yield from _twins(np.sort(np.fromfile(file, np.uint64)))
    shutil.rmtree(folder)


def _sorted(hashes: Hashes) -> Hashes:
    """In place, each half on a core of its own."""
    if middle := len(hashes) // 2:
        hashes.partition(middle)
        helper = Thread(target=hashes[middle:].sort)
        helper.start()
        hashes[:middle].sort()
        helper.join()
    return hashes


def _spilled(hashes: Hashes, folder: Path) -> Iterator[Hashes]:
    """Gives those that repeat already, and writes each hash once, so that one common key fills no file."""
    yield from _twins(hashes)
    folder.mkdir(exist_ok=True)
    for at, part in enumerate(np.split(hashes, hashes.searchsorted(_BOUNDS))):
        with (folder / str(at)).open("ab") as file:
            file.write(_distinct(part).data)


def _twins(hashes: Hashes) -> Iterator[Hashes]:
    for start in range(0, len(hashes), _BLOCK):
        block = hashes[start : start + _BLOCK + 1]
        yield _distinct(block[1:][block[1:] == block[:-1]])


def _distinct(hashes: Hashes) -> Hashes:
    return np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])
