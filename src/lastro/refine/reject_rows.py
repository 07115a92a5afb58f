"""Writes the rows left out, each with its reasons and with its raw text, which is read from Bronze a second time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lastro.engines.arrays import as_arrow
from lastro.files.layout import Lines
from lastro.files.row_groups import in_groups
from lastro.lake import raw, rejects
from lastro.lake.journal import Journal
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.refine.contest import duplicate_reason
from lastro.refine.jobs import Job
from lastro.refine.staging import Stage
from lastro.refine.verdicts import Verdicts

_CELLS_AT_ONCE = 400_000
_BYTES_AT_ONCE = 6 << 20
_LINES_AT_ONCE = 2_000_000
_REPEATING = [
    "load",
    "file",
    "outcome",
    *(f"reasons.list.element.{part.name}" for part in rejects.REASON),
    "raw.key_value.key",
]


def write_rejects(stage: Stage, verdicts: Verdicts, journal: Journal, path: Path) -> Job:
    """It does not use the engine."""
    wording, waiting, done = _Wording(stage), _Cursor(verdicts.batches()), 0
    with pq.ParquetWriter(
        path,
        rejects.SCHEMA,
        compression="zstd",
        compression_level=1,
        use_dictionary=_REPEATING,
        write_statistics=["load", "line", "outcome", "beaten_by"],
    ) as writer:
        for number, lines in _lines_by_load(verdicts):
            load = journal.load(number)
            table = stage.text_of(load)
            labels, before = raw.labels(table.headers), done
            for text in in_groups(table.batches(only=lines), _CELLS_AT_ONCE // len(labels) + 1, _BYTES_AT_ONCE):
                size = len(text)
                verdict = waiting.take(size)
                if not np.array_equal(lines[done - before :][:size], text["line"].to_numpy()):
                    break
                where = [pa.repeat(load.number, size), pa.repeat(load.path, size), text["line"]]
                why = [verdict["outcome"], wording.of(verdict["reasons"]), verdict["winner"]]
                writer.write_batch(pa.record_batch([*where, *why, _by_header(text, labels)], schema=rejects.SCHEMA))
                done += size
                yield done / verdicts.rows
            if done - before != len(lines):
                raise LastroError(Message("run.unbalanced", found=done - before, expected=len(lines)))


def _lines_by_load(verdicts: Verdicts) -> Iterator[tuple[int, Lines]]:
    """A load with very many comes in portions, and is read from its start for each."""
    # Copied, or each would keep all of its batch in memory.
    waiting = _Cursor(pa.concat_batches([batch.select([names.ROW])]) for batch in verdicts.batches())
    for start in range(0, verdicts.rows, _LINES_AT_ONCE):
        loads, lines = np.divmod(
            waiting.take(min(verdicts.rows - start, _LINES_AT_ONCE))[0].to_numpy(), names.LINES_PER_LOAD
        )
        firsts = np.flatnonzero(np.diff(loads, prepend=-1))
        yield from zip(loads[firsts].tolist(), np.split(lines, firsts[1:]), strict=True)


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
    cells = pa.concat_arrays([*text.columns[:width], text["raw"]]).take(as_arrow(column * len(text) + row))
    keys = pa.array([*labels, raw.WHOLE_LINE]).take(as_arrow(column))
    return pa.MapArray.from_arrays(as_arrow(offsets.astype(np.int32)), keys, cells.fill_null(""))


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
