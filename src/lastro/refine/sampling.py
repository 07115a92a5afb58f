"""The first rows of a table's newest loads, as a stage reads them. Nothing here writes to the lake."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp

from lastro.contract.document import Node
from lastro.engines.duckdb import DuckDB
from lastro.files import TextTable
from lastro.files.layout import Lines
from lastro.lake import bronze, raw
from lastro.lake.folders import Lake
from lastro.lake.journal import Load, Reading
from lastro.lake.ledger import Ledger
from lastro.messages import Message, speaking
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.pipeline.steps import temporary_table
from lastro.refine import intake, source_query
from lastro.refine.session import Session
from lastro.refine.staging import Stage
from lastro.rules import sql

ROWS = 2000
_LOADS = 3
_QUERY_ROWS = 20_000  # of each table that a `source.query` reads
_HASHED_BYTES = 20_000_000  # a larger file is taken for a load of the same size
_REMEMBERED = 12

_samples: dict[Hashable, "Sample"] = {}
_lock = threading.Lock()


class Sample:
    """A `TextTable` of another's first rows, in memory."""

    def __init__(self, table: TextTable, rows: int) -> None:
        self.headers, self.native, self.mixed, self.schema = table.headers, table.native, table.mixed, table.schema
        self.is_whole = True
        self._layout, self._set_aside = table.layout(), table.set_aside()
        self._batches: list[pa.RecordBatch] = []
        for batch in table.batches():
            if rows:
                self._batches.append(batch.take(pa.array(range(min(rows, len(batch))), pa.int64())))
            if len(batch) > rows:
                self.is_whole = False
                break
            rows -= len(batch)

    def layout(self) -> dict[str, Any]:
        return self._layout

    def set_aside(self) -> Sequence[Message]:
        return self._set_aside

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        for batch in self._batches:
            yield batch if only is None else batch.filter(pc.is_in(batch["line"], pa.array(only)))


class SampledStage(Stage):
    in_memory = True
    rows_per_load = ROWS
    is_whole = True

    def _read(self, load: Load, path: Path) -> TextTable:
        sample = sample_of(self._session, self.program.recipe, load, path, self.rows_per_load)
        self.is_whole &= sample.is_whole
        return sample


def sample_of(session: Session, recipe: Recipe, load: Load, path: Path, rows: int) -> Sample:
    """Remembered, since a person types faster than a workbook opens."""
    settings, status = recipe.pipeline.source.settings, path.stat()
    readings = [fact for fact in session.journal.all(Reading) if fact.load == load.number]
    hints = repr(readings[0]) if readings else tuple(recipe.expected_headers)
    key = (path, status.st_size, status.st_mtime_ns, settings, hints, rows)
    if (sample := _samples.get(key)) is None:
        with speaking("en"):
            sample = Sample(raw.open_load(session.journal, load, path, settings, recipe.expected_headers), rows)
        with _lock:
            _samples[key] = sample
            for old in list(_samples)[:-_REMEMBERED]:
                del _samples[old]
    return sample


def newest_loads(session: Session, pipeline: Pipeline, ledger: Ledger) -> tuple[list[Load], dict[int, Path], bool]:
    """Of those that the next run would have. Also where the ones not yet in Bronze lie, and whether these are all."""
    known, in_place = list(session.journal.all(Load)), {}
    found, unmatched = intake.source_files(pipeline, session.lake.root)
    for notice in unmatched:
        session.warn(notice)
    files = [file for file in found if not _is_among(file, known)]
    for file in files[-_LOADS:]:
        label = intake.places_of(file, pipeline.path.parent, session.lake.root)[0]
        in_place[pretended_load(session, label).number] = file
    states = ledger.states()
    ledger.accepted |= {number for number, state in states.items() if state in ("waiting", "held")}
    loads = ledger.active()
    return loads[-_LOADS:], in_place, len(loads) <= _LOADS and len(files) <= _LOADS


def _is_among(file: Path, loads: Sequence[Load]) -> bool:
    size, stamp = file.stat().st_size, bronze.stamp_of(file)
    rivals = [load for load in loads if load.size == size]
    if not rivals or size > _HASHED_BYTES or (stamp and any(load.stamp == stamp for load in rivals)):
        return bool(rivals)
    return bronze.sha256_of(file) in {load.sha256 for load in rivals}


def pretended_load(session: Session, label: str) -> Load:
    """The session must be a dry run."""
    number = len(session.journal.all(Load)) + 1
    load = Load(number, session.target.table, label, (), "", 0, "", session.started.isoformat(), session.run)
    session.journal.add(load)
    return load


def save_query_sample(engine: DuckDB, lake: Lake, query: Node, own_table: str, target: Path) -> bool:
    """What the query gives for the first rows of each table that it reads. Says whether those were all the rows."""
    is_whole = True
    with source_query.exposed(engine, lake, query, own_table):
        source_query.identity(lake, query)  # which refuses a table that the lake lacks
        for at, (layer, name) in enumerate(source_query.views_read(query)):
            view, head = sql.table(name, layer), f"(sample {at})"
            engine.execute(temporary_table(head, sql.select([exp.Star()], view).limit(_QUERY_ROWS)))
            engine.create_view(view, sql.select([exp.Star()], sql.table(head)))
            is_whole &= engine.fetch(sql.select([sql.count_rows()], sql.table(head)))[0][0] < _QUERY_ROWS
        return source_query.write(engine, query, target, _QUERY_ROWS) and is_whole
