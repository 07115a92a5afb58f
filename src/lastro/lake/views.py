"""`bronze.T`, `silver.T` and `rejects.T`, for a person's own SQL."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
from sqlglot import exp

from lastro.engines.base import EngineError
from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.lake import raw, rejects, silver
from lastro.lake.folders import Lake
from lastro.lake.journal import Journal, Load
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Message
from lastro.pipeline.headers import normalised
from lastro.rules import sql

_FACTS = {
    "_load": pa.int64(),
    "_file": pa.string(),
    "_line": pa.int64(),
    "_ingested_at": pa.timestamp("us", "UTC"),
    "_ingestao_em": pa.timestamp("us", "UTC"),
}


def expose(engine: DuckDB, lake: Lake, query: str) -> None:
    """Defines the views, and confines the engine to their files. Bronze is opened only if the query names it."""
    publications = {publication.table: publication for publication in silver.published(lake)}
    engine.confine(
        file for each in publications.values() for file in (*each.silver_files(lake), *each.reject_files(lake))
    )
    for table, publication in publications.items():
        if publication.is_whole(lake):
            engine.create_view(
                sql.table(table, "silver"), sql.select([exp.Star()], read_parquet(publication.silver_files(lake)))
            )
            engine.create_view(sql.table(table, "rejects"), rejects.view(lake, publication))
    for source in lake.names("bronze") if re.search("bronze", query, re.IGNORECASE) else ():
        journal = Journal(lake.bronze(source))
        loads = _bronze_loads(journal, source, publications.get(source))
        if source.lower() in query.lower() and loads:
            _expose_bronze(engine, source, journal, loads, publications.get(source))


def select(engine: DuckDB, lake: Lake, query: str) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The names of the columns, and the rows."""
    expose(engine, lake, query)
    try:
        reader = engine.select_as_written(query)
    except EngineError as error:
        if not re.search(r"Table with name .* does not exist", str(error)):
            raise
        cause = re.sub(r"!? ?Did you mean.*", ".", str(error))
        raise LastroError(Message("lake.query_tables", cause=cause, tables=lake.names("silver"))) from None

    def rows() -> Iterator[tuple[object, ...]]:
        for batch in reader:
            yield from zip(*map(_values, batch.columns), strict=True)

    return raw.labels(reader.schema.names), rows()


def _values(column: pa.Array) -> list[Any]:
    try:
        values: list[Any] = column.to_pylist(maps_as_pydicts="lossy")
    except (ValueError, OverflowError) as error:  # a date that Python cannot hold
        raise LastroError(Message("engine.failed", cause=str(error))) from None
    # DuckDB's sum of integers arrives as a decimal with no places.
    is_whole = column.type == pa.decimal128(38, 0)
    return [value if value is None else int(value) for value in values] if is_whole else values


def _bronze_loads(journal: Journal, source: str, publication: Publication | None) -> list[Load]:
    """The active loads or, before anything is published, all of them."""
    ledger = Ledger(journal, source, publication)
    states = ledger.states()
    return (
        ledger.active() if publication else [load for load in journal.all(Load) if states[load.number] != "discarded"]
    )


def _expose_bronze(
    engine: DuckDB, source: str, journal: Journal, loads: Sequence[Load], publication: Publication | None
) -> None:
    """Loads share a column where their headers differ only in spelling."""
    columns: dict[str, str] = {}
    keys = {}
    for load in loads:
        labels = raw.labels(raw.open_as_published(journal, load, publication).headers)
        loose = [normalised(label) for label in labels]
        keys[load.number] = [key if loose.count(key) == 1 else label for key, label in zip(loose, labels, strict=True)]
        for key, label in zip(keys[load.number], labels, strict=True):
            columns.setdefault(key, f"{label} (source)" if label.lower() in (*_FACTS, raw.WHOLE_LINE) else label)
    schema = pa.schema(
        [*((label, pa.string()) for label in columns.values()), *_FACTS.items(), (raw.WHOLE_LINE, pa.string())]
    )

    def batches(order: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for load in loads:
            for batch in raw.open_as_published(journal, load, publication).batches():
                cells = dict(zip(keys[load.number], batch.columns, strict=False))
                arrived = pa.repeat(pa.scalar(load.ingested_at, _FACTS["_ingested_at"]), len(batch))
                facts = [pa.repeat(load.number, len(batch)), pa.repeat(load.path, len(batch)), batch["line"]]
                texts = [cells.get(key, pa.nulls(len(batch), pa.string())) for key in order]
                yield pa.record_batch([*texts, *facts, arrived, arrived, batch["raw"]], schema=schema)

    engine.register_stream(f"bronze of {source}", schema, partial(batches, list(columns)))
    engine.create_view(sql.table(source, "bronze"), sql.select([exp.Star()], sql.table(f"bronze of {source}")))
