"""`source.query`: a table made from other tables of the lake."""

import json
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


def tables_read(query: Node) -> set[str]:
    """In lower case."""
    tables = parse_sql(query).find_all(exp.Table)
    return {table.name.lower() for table in tables if table.db.lower() in ("bronze", "silver", "rejects")}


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
    if session.target.source.lower() in tables_read(query):
        raise LastroError(Message("run.reads_itself", table=session.target.source), query.location)
    session.options.show(Message("progress.querying"))
    try:
        with DuckDB(memory_limit=session.options.memory_limit, scratch=session.scratch) as engine:
            views.expose(engine, session.lake, query.text())
            rows = engine.select_as_written(query.text())
            with pq.ParquetWriter(target, rows.schema) as writer:
                for batch in rows:
                    writer.write_batch(batch)
    except pa.ArrowNotImplementedError as error:
        raise LastroError(Message("engine.failed", cause=str(error)), query.location) from None
    except LastroError as error:
        raise error.at(query.location) from None
