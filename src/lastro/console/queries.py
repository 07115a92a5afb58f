"""A page's SQL over the lake's views: read-only, confined to the lake's files, and within a time limit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from lastro.authoring.time_limit import NewEngine, in_time
from lastro.console.cells import Cell, cell_of
from lastro.engines.duckdb import DuckDB
from lastro.files import writing
from lastro.lake import raw, views
from lastro.lake.folders import Lake
from lastro.messages import LastroError, Message, current_language
from lastro.rules import sql

TIME_LIMIT = 30  # seconds


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: list[list[Cell]]
    has_more: bool


def all_of(layer: str, table: str) -> exp.Select:
    """`_ingestao_em` only repeats `_ingested_at`."""
    star = exp.Star(except_=[sql.column("_ingestao_em")]) if layer == "bronze" else exp.Star()
    return sql.select([star], exp.Table(this=sql.name(table), db=sql.name(layer)))


def first_rows(lake: Lake, query: str, limit: int) -> Grid:
    columns: list[str] = []
    rows: list[tuple[object, ...]] = []

    def read(engine: DuckDB) -> None:
        names, found = views.select(engine, lake, query)
        columns.extend(names)
        rows.extend(islice(found, limit + 1))

    _limited(read)
    return Grid(columns, [list(map(cell_of, row)) for row in rows[:limit]], len(rows) > limit)


def save_table(lake: Lake, layer: str, table: str, path: Path) -> None:
    with DuckDB() as engine:
        views.expose(engine, lake, f"{layer}.{table}")
        _save(engine, all_of(layer, table), path)


def save_result(lake: Lake, query: str, path: Path) -> None:
    """The limit is on the query, so its result is first set down as it comes."""
    spool = path.with_suffix(".arrows")

    def set_down(engine: DuckDB) -> None:
        views.expose(engine, lake, query)
        reader = engine.select_as_written(query)
        with pa.ipc.new_stream(str(spool), reader.schema) as writer:
            for batch in reader:
                writer.write_batch(batch)

    def batches() -> Iterator[pa.RecordBatch]:
        with pa.OSFile(str(spool)) as file:
            yield from (batch.rename_columns(schema.names) for batch in pa.ipc.open_stream(file))

    _limited(set_down)
    with pa.OSFile(str(spool)) as file:
        given = pa.ipc.open_stream(file).schema
    schema = pa.schema(field.with_name(name) for field, name in zip(given, raw.labels(given.names), strict=True))
    with DuckDB() as engine:
        engine.register_stream("result", schema, batches)
        _save(engine, sql.select([exp.Star()], sql.table("result")), path)


def _save(engine: DuckDB, rows: exp.Select, path: Path) -> None:
    if path.suffix == ".csv":
        writing.write_csv(engine, rows, path, decimal_comma=current_language() != "en")
    else:
        writing.require_room(engine.fetch(sql.select([sql.count_rows()], rows))[0][0])
        writing.write_workbook(engine, rows, path, path.stem)


def _limited(work: Callable[[DuckDB], None]) -> None:
    def on_an_engine(new_engine: NewEngine) -> None:
        with new_engine() as engine:
            work(engine)

    in_time(on_an_engine, TIME_LIMIT, LastroError(Message("console.query_too_slow", seconds=TIME_LIMIT)))
