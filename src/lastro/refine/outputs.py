"""Plain copies of Silver, for a spreadsheet or a dashboard to refresh from."""

from collections.abc import Sequence
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.files import writing
from lastro.lake import disk
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Message, Notice
from lastro.pipeline.spec import Pipeline
from lastro.refine.session import Session
from lastro.rules import sql


def require_apart(pipeline: Pipeline, given: Sequence[Path]) -> None:
    named = (*pipeline.source.paths, *(join.source for join in pipeline.joins.values()))
    read = {path.resolve() for path in (*given, *(pipeline.path.parent / node.text() for node in named))}
    for node in pipeline.outputs:
        if (pipeline.path.parent / node.text()).resolve() in read:
            raise LastroError(Message("output.is_source", file=node.text()), node.location)


def refresh(session: Session, pipeline: Pipeline, publication: Publication) -> None:
    """Writes each output that is missing or behind. One that cannot be written is a warning, and is tried next time."""
    record = session.lake.state(publication.table) / "outputs.json"
    written = disk.read_json(record) if pipeline.outputs and record.exists() else {}
    for node in pipeline.outputs:
        target = pipeline.path.parent / node.text()
        if written.get(node.text()) == publication.run and target.exists():
            continue
        session.options.show(Message("progress.output", file=str(target)))
        try:
            _write(session, pipeline, publication, target)
            written[node.text()] = publication.run
            disk.write_json(record, written)
        except (OSError, LastroError) as error:
            cause = _cause(error)
            session.warn(Notice(Message("output.failed", file=str(target), cause=cause), node.location))


def _cause(error: OSError | LastroError) -> Message:
    if isinstance(error, PermissionError):
        return Message("output.locked")
    return error.message if isinstance(error, LastroError) else Message("file.system_error", cause=error.strerror)


def _write(session: Session, pipeline: Pipeline, publication: Publication, target: Path) -> None:
    suffix, locale = target.suffix.lower(), pipeline.source.locale
    if suffix == ".xlsx":
        writing.require_room(publication.rows.silver)
    rows = sql.select([exp.Star()], read_parquet(publication.silver_files(session.lake)))
    with (
        disk.replacing(target) as draft,
        DuckDB(memory_limit=session.options.memory_limit, scratch=session.scratch) as engine,
    ):
        if suffix == ".parquet":
            engine.write_parquet(rows, draft)
        elif suffix == ".csv":
            writing.write_csv(engine, rows, draft, decimal_comma=bool(locale and locale.decimal_mark == ","))
        else:
            writing.write_workbook(engine, rows, draft, publication.table)
