"""Cuts the staged rows into runs that are written one at a time, so that no step holds them all."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sqlglot import exp

from lastro.refine.staged import ROW
from lastro.refine.staging import Stage
from lastro.rules import sql


class Span(NamedTuple):
    rows: range  # of `ROW`, most values of which no row has
    loads: list[int]
    size: int  # how many rows there are

    def holds(self) -> exp.Expr:
        return sql.template(":row >= :start AND :row < :stop", row=ROW, start=self.rows.start, stop=self.rows.stop)


def spans(stage: Stage, most: int) -> list[Span]:
    """All staged rows in order, at most so many in each."""
    extents, total = sorted(stage.extents.items()), stage.counts(stage.standings).bronze
    if not total:
        return []
    starts = _starts(stage, most) if total > most else [extents[0][1].start]
    return [
        Span(
            range(start, stop),
            [load for load, rows in extents if rows.start < stop and rows.stop > start],
            min(most, total - at * most),
        )
        for at, (start, stop) in enumerate(pairwise([*starts, extents[-1][1].stop]))
    ]


def _starts(stage: Stage, most: int) -> Iterator[int]:
    """The first row of each span."""
    seen = 0
    for batch in stage.engine.stream(stage.rows([ROW])):
        yield from batch.column(0).to_numpy()[-seen % most :: most].tolist()
        seen += len(batch)
