"""Writes the rows left out, each with its reasons and with its raw text, which is read from Bronze a second time."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sqlglot import exp

from lastro.contract.types import INTEGER
from lastro.lake import raw, rejects
from lastro.lake.journal import Journal
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.reasons import Standing
from lastro.refine.contest import KEY_TEXT, WINNER, Contest, duplicate_reason
from lastro.refine.staging import ROW, Stage, stands
from lastro.rules import sql

_CELLS_AT_ONCE = 400_000
_DUPLICATE = 0  # the other reasons count from 1


def write_rejects(
    stage: Stage, contest: Contest, journal: Journal, path: Path, progress: Callable[[float], None]
) -> int:
    """Says how many there are."""
    engine, query = stage.engine, _rejected(stage, contest)
    rows = engine.fetch_arrow(sql.select([ROW.copy()], query))[0].to_numpy().copy()
    rows.sort()
    wording = _Wording(stage)
    verdicts = _Cursor(engine.stream(sql.select([exp.Star()], query).order_by(ROW), 20_000))
    done = 0
    with pq.ParquetWriter(path, rejects.SCHEMA, compression="zstd", compression_level=1) as writer:
        while done < len(rows):
            load = journal.load(int(rows[done]) // names.LINES_PER_LOAD)
            first = load.number * names.LINES_PER_LOAD
            end, table = int(np.searchsorted(rows, first + names.LINES_PER_LOAD)), stage.text_of(load)
            labels = raw.labels(table.headers)
            texts = _Cursor(table.batches(only=rows[done:end] - first))
            while done < end:
                size = min(end - done, _CELLS_AT_ONCE // len(labels) + 1)
                verdict, text = verdicts.take(size), texts.take(size)
                if not np.array_equal(verdict[names.ROW].to_numpy() - first, text["line"].to_numpy()):
                    raise LastroError(Message("run.unbalanced", found=len(text), expected=size))
                where = [pa.repeat(load.number, size), pa.repeat(load.path, size), text["line"]]
                why = [verdict["outcome"], wording.of(verdict["reasons"]), verdict["winner"]]
                writer.write_batch(pa.record_batch([*where, *why, _by_header(text, labels)], schema=rejects.SCHEMA))
                done += size
                progress(done / len(rows))
    verdicts.close()
    return len(rows)


def _rejected(stage: Stage, contest: Contest) -> exp.Query:
    is_invalid = stands(Standing.INVALID, Standing.KEYLESS)
    outcome = sql.case([(is_invalid, sql.literal("invalid"))], sql.literal("dropped"))
    effects = exp.Array(expressions=[sql.literal(reason.effect) for reason in stage.program.reasons])
    reasons = sql.template(
        "LIST_FILTER(:reasons, LAMBDA entry: LIST_EXTRACT(:effects, entry['reason']) = :outcome)",
        reasons=sql.column(names.REASONS),
        effects=effects,
        outcome=outcome,
    )
    columns = [
        ROW,
        sql.named(outcome, "outcome"),
        sql.named(reasons, "reasons"),
        sql.named(sql.cast(exp.Null(), INTEGER), "winner"),
    ]
    judged = stage.rows(columns, sql.negated(stands(Standing.VALID)), sql.negated(contest.is_loser))
    if not contest.has_losers:
        return judged
    reason = sql.template("[{'reason': :position, 'value': :key}]", position=_DUPLICATE, key=KEY_TEXT)
    return exp.Union(
        this=judged, expression=contest.losers([ROW, sql.literal("duplicate"), reason, WINNER]), distinct=False
    )


class _Wording:
    """Spells out the reasons, which the staged rows give by position."""

    def __init__(self, stage: Stage) -> None:
        others = (
            (each.rule, each.column, str(each.message) if each.message else None) for each in stage.program.reasons
        )
        parts = zip(duplicate_reason(stage.program), *others, strict=True)
        self._rules, self._columns, self._messages = (pa.array(part, pa.string()) for part in parts)

    def of(self, lists: pa.Array) -> pa.Array:
        entries = lists.flatten()
        at, value = entries.field("reason"), entries.field("value")
        message = self._messages.take(at)
        shown = pc.if_else(pc.is_null(message), pa.scalar(None, pa.string()), value)
        parts = [self._rules.take(at), self._columns.take(at), shown, pc.coalesce(message, value)]
        offsets = pc.subtract(lists.offsets, lists.offsets[0])
        return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(parts, fields=list(rejects.REASON)))


def _by_header(text: pa.RecordBatch, labels: Sequence[str]) -> pa.Array:
    width, is_faulty = len(labels), np.asarray(pc.is_valid(text["fault"]))
    sizes = np.where(is_faulty, 1, width)
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    row = np.repeat(np.arange(len(text)), sizes)
    column = np.where(is_faulty[row], width, np.arange(len(row)) - offsets[row])
    cells = pa.concat_arrays([*text.columns[:width], text["raw"]]).take(column * len(text) + row)
    return pa.MapArray.from_arrays(
        offsets.astype(np.int32), pa.array([*labels, raw.WHOLE_LINE]).take(column), cells.fill_null("")
    )


class _Cursor:
    """Hands out the rows of a stream of batches in any portions."""

    def __init__(self, batches: Iterator[pa.RecordBatch]) -> None:
        self._batches = batches
        self._waiting: list[pa.RecordBatch] = []

    def take(self, rows: int) -> pa.RecordBatch:
        while (found := sum(map(len, self._waiting))) < rows:
            batch = next(self._batches, None)
            if batch is None:
                raise LastroError(Message("run.unbalanced", found=found, expected=rows))
            self._waiting.append(batch)
        joined = pa.concat_batches(self._waiting) if self._waiting[1:] else self._waiting[0]
        self._waiting = [joined.slice(rows)]
        return joined.slice(0, rows)

    def close(self) -> None:
        for _ in self._batches:
            pass
