"""Writes a part of Silver, and the index of its winners: from the staged rows, or again without some rows."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from lastro.engines.arrays import as_arrow
from lastro.files.blocks import Mask
from lastro.pipeline import names
from lastro.pipeline.program import Program
from lastro.pipeline.reasons import Standing
from lastro.refine.contest import index_columns
from lastro.refine.jobs import Job
from lastro.refine.sifting import Sink, Sources
from lastro.refine.spans import Span

Rows = NDArray[np.int64]  # values of `names.ROW`, sorted


def write_part(
    program: Program, staged: Sequence[Path], span: Span, losers: Callable[[], Rows], silver: Path, index: Path | None
) -> Job:
    sources, lost, done = Sources(staged), losers(), 0
    indexed = {column.name: column.name for column in index_columns(program)}
    with ExitStack() as files:
        sinks = [(files.enter_context(Sink(silver, sources, program.stored_columns)), Standing.VALID)]
        if index:
            sinks.append((files.enter_context(Sink(index, sources, indexed, is_index=True)), Standing.UNWANTED))
        read = {names.ROW, names.STANDING, *program.stored_columns.values(), *(indexed if index else ())}
        for batch in sources.batches(read, span.rows):
            wins, standings = ~_among(batch[names.ROW].to_numpy(), lost), batch[names.STANDING].to_numpy()
            for sink, worst in sinks:
                sink.add(batch, as_arrow(wins & (standings <= worst)))
            done += len(batch)
            yield done / max(span.size, 1)


def kept_in(index: Path, displaced: Rows) -> tuple[Mask, Mask]:
    """Of the part, and of its index, which lists the same rows in order with the dropped winners between them."""
    with pq.ParquetFile(index) as file:
        winners = file.read([names.ROW, names.STANDING], use_threads=False)
    stays = np.isin(winners[names.ROW].to_numpy(), displaced, invert=True)  # an older lake's index may be unsorted
    return stays[winners[names.STANDING].to_numpy() == Standing.VALID], stays


def rewrite(source: Path, kept: Mask, target: Path, *, is_index: bool) -> Job:
    sources, done = Sources([source]), 0
    with Sink(target, sources, {name: name for name in sources.schema.names}, is_index=is_index) as sink:
        for batch in sources.batches(sources.schema.names):
            sink.add(batch, as_arrow(kept[done : done + len(batch)]))
            done += len(batch)
            yield done / len(kept)


def _among(rows: Rows, marked: Rows) -> Mask:
    """Both are sorted, and few are marked."""
    found = np.zeros(len(rows), np.bool_)
    if len(rows):
        near = marked[slice(*marked.searchsorted([rows[0], rows[-1] + 1]))]
        places = rows.searchsorted(near)
        found[places[rows[places] == near]] = True
    return found
