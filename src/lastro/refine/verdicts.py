"""Which rows are left out of Silver and why, in the order of their lines. They wait in a scratch file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from lastro.contract.types import INTEGER
from lastro.pipeline.reasons import STANDINGS_OF, Standing
from lastro.pipeline.verdict import reason_entries
from lastro.refine.contest import KEY_TEXT, WINNER, Contest
from lastro.refine.spans import Span
from lastro.refine.staged import ROW, stands
from lastro.refine.staging import Stage
from lastro.rules import sql

_DUPLICATE = 0  # the other reasons count from 1
_BATCH_ROWS = 4096


class Verdicts:
    """Each has a row's `names.ROW`, its `outcome`, its `reasons` by position, and the `winner` that beat it."""

    def __init__(self, stage: Stage, contest: Contest, spans: Sequence[Span], path: Path) -> None:
        self._path = path
        self.rows = 0
        with path.open("wb") as file:
            for query in _queries(stage, contest, spans):
                for batch in stage.engine.stream(query, _BATCH_ROWS):
                    if not self.rows:
                        file.write(batch.schema.serialize())
                    file.write(batch.serialize())
                    self.rows += len(batch)

    def batches(self) -> Iterator[pa.RecordBatch]:
        if self.rows:
            with self._path.open("rb") as file:
                yield from pa.ipc.open_stream(file)


def _queries(stage: Stage, contest: Contest, spans: Sequence[Span]) -> Iterator[exp.Query]:
    """One for each span, so that no sort is long. Winners of earlier loads that lost come first."""
    if contest.displacement.duplicate:
        yield _in_order(contest.losers(_as_duplicate(), contest.is_displaced()))
    for span in spans:
        judged = _judged(stage, span, contest.is_loser(span.holds()))
        if contest.has_losers:
            yield _in_order(judged.union(contest.losers(_as_duplicate(), span.holds()), distinct=False))
        else:
            yield judged


def _in_order(rows: exp.Query) -> exp.Query:
    return sql.select([exp.Star()], rows).order_by(ROW)


def _judged(stage: Stage, span: Span, is_loser: exp.Expr) -> exp.Select:
    is_invalid = stands(*STANDINGS_OF["invalid"])
    outcome = sql.case([(is_invalid, sql.literal("invalid"))], sql.literal("dropped"))
    effects = exp.Array(expressions=[sql.literal(reason.effect) for reason in stage.program.reasons])
    reasons = sql.template(
        "LIST_FILTER(:reasons, LAMBDA entry: LIST_EXTRACT(:effects, entry['reason']) = :outcome)",
        reasons=reason_entries(),
        effects=effects,
        outcome=outcome,
    )
    columns = _columns(outcome, reasons, sql.cast(exp.Null(), INTEGER))
    return stage.rows(
        columns, span.holds(), sql.negated(stands(Standing.VALID)), sql.negated(is_loser), loads=span.loads
    )


def _as_duplicate() -> list[exp.Expr]:
    reason = sql.template("[{'reason': :position, 'value': :key}]", position=_DUPLICATE, key=KEY_TEXT)
    return _columns(sql.literal("duplicate"), reason, WINNER)


def _columns(outcome: exp.Expr, reasons: exp.Expr, winner: exp.Expr) -> list[exp.Expr]:
    return [ROW, sql.named(outcome, "outcome"), sql.named(reasons, "reasons"), sql.named(winner, "winner")]
