"""`source.query`: a table made from other tables of the lake."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from sqlglot import exp

from lastro.contract.document import Node
from lastro.engines.duckdb import DuckDB
from lastro.lake import silver, views
from lastro.lake.folders import Lake
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline.expressions import parse_sql
from lastro.refine.session import Session


def views_read(query: Node) -> set[tuple[str, str]]:
    """Each one's layer and name, in lower case."""
    named = {(table.db.lower(), table.name.lower()) for table in parse_sql(query).find_all(exp.Table)}
    return {(layer, name) for layer, name in named if layer in ("bronze", "silver", "rejects")}


def tables_read(query: Node) -> set[str]:
    return {name for _, name in views_read(query)}


def identity(lake: Lake, query: Node) -> str:
    known = {name.lower(): name for name in (*lake.names("bronze"), *lake.names("silver"))}
    versions = {}
    for name in sorted(tables_read(query)):
        publication = silver.current(lake, known[name]) if name in known else None
        if publication is None:
            raise LastroError(Message("run.no_such_table", table=name, hint=did_you_mean(name, known)), query.location)
        versions[name] = publication.run
    return json.dumps([query.text(), versions])


def save(session: Session, query: Node, target: Path) -> None:
    session.options.show(Message("progress.querying"))
    with (
        DuckDB(memory_limit=session.options.memory_limit, scratch=session.scratch) as engine,
        exposed(engine, session.lake, query, session.target.source),
    ):
        write(engine, query, target)


@contextmanager
def exposed(engine: DuckDB, lake: Lake, query: Node, own_table: str) -> Iterator[None]:
    """The lake's views are there to be read, and what fails is laid at the query's line."""
    if own_table.lower() in tables_read(query):
        raise LastroError(Message("run.reads_itself", table=own_table), query.location)
    try:
        views.expose(engine, lake, query.text())
        yield
    except pa.ArrowNotImplementedError as error:
        raise LastroError(Message("engine.failed", cause=str(error)), query.location) from None
    except LastroError as error:
        raise error.at(query.location) from None


def write(engine: DuckDB, query: Node, target: Path, enough: float = inf) -> bool:
    """Stops once it has `enough` rows, and says whether it wrote them all."""
    rows = engine.select_as_written(query.text())
    with pq.ParquetWriter(target, rows.schema) as writer:
        for batch in rows:
            writer.write_batch(batch)
            if (enough := enough - len(batch)) <= 0:
                return False
    return True
