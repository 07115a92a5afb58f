"""Cuts the staged rows into runs that are written one at a time, so that no step holds them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from sqlglot import exp

from lastro.pipeline import names
from lastro.refine.staged import LOAD, ROW
from lastro.refine.staging import Stage
from lastro.rules import sql


@dataclass(frozen=True)
class Span:
    """A row's place in it counts the lines before it, through all its loads."""

    ranges: dict[int, range]  # of `ROW` in each load, in order

    @property
    def loads(self) -> list[int]:
        return list(self.ranges)

    @property
    def size(self) -> int:
        return sum(map(len, self.ranges.values()))

    def holds(self) -> exp.Expr:
        first, last = self.ranges[self.loads[0]], self.ranges[self.loads[-1]]
        return sql.template(":row >= :start AND :row < :stop", row=ROW, start=first.start, stop=last.stop)

    def place(self) -> exp.Expr:
        """DuckDB may compute it for a row outside the span, which then gets the nearest place."""
        shifts = list(map(sql.literal, self._shifts()))
        shift = shifts[0]
        if shifts[1:]:
            shape = "LIST_EXTRACT(:shifts, :load - :first + 1)"
            shift = sql.template(shape, shifts=exp.Array(expressions=shifts), load=LOAD, first=self.loads[0])
        return sql.template("LEAST(GREATEST(:row - :shift, 0), :last)", row=ROW, shift=shift, last=self.size - 1)

    def places(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        shifts: NDArray[np.int64] = np.array(self._shifts())[rows // names.LINES_PER_LOAD - self.loads[0]]
        return rows - shifts

    def _shifts(self) -> list[int]:
        """From `ROW` to the place, for each load from the first to the last."""
        before = accumulate(map(len, self.ranges.values()), initial=0)
        shifts = {load: rows.start - lines for (load, rows), lines in zip(self.ranges.items(), before, strict=False)}
        return [shifts.get(load, 0) for load in range(self.loads[0], self.loads[-1] + 1)]


def spans(stage: Stage, most: int) -> list[Span]:
    """All staged rows in order, at most so many in each."""
    extents = sorted(stage.extents.items())
    if not extents:
        return []
    cuts = [extents[0][1].start, *_cuts(stage, most), extents[-1][1].stop]
    return [
        Span(
            {load: shared for load, rows in extents if (shared := range(max(start, rows.start), min(stop, rows.stop)))}
        )
        for start, stop in pairwise(cuts)
    ]


def _cuts(stage: Stage, most: int) -> Iterator[int]:
    """The row that starts each span but the first."""
    if stage.counts(stage.standings).bronze <= most:
        return
    until_next = most
    for batch in stage.engine.stream(stage.rows([ROW])):
        yield from batch.column(0).to_numpy()[until_next::most].tolist()
        until_next = until_next - len(batch) if until_next >= len(batch) else (until_next - len(batch)) % most
