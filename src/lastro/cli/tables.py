"""A table of the lake may be named by its pipeline file, by its contract, or by its own name."""

import os
from pathlib import Path

from lastro.cli.options import names_a_file
from lastro.lake import run_log, silver
from lastro.lake.folders import Lake
from lastro.lake.publication import Publication
from lastro.lake.targets import target_of
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline.reader import load_pipeline
from lastro.pipeline.spec import Pipeline


def table_name(lake: Lake, named: Path, table: str | None = None) -> str:
    if names_a_file(named):
        return target_of(lake, load_pipeline(named, table)).table
    known = {name.lower(): name for name in (*lake.names("bronze"), *lake.names("silver"))}
    if str(named).lower() not in known:
        raise LastroError(Message("lake.unknown_table", name=str(named), hint=did_you_mean(str(named), known)))
    return known[str(named).lower()]


def publication_of(lake: Lake, named: Path, table: str | None = None) -> Publication:
    name = table_name(lake, named, table)
    publication = silver.current(lake, name)
    if publication is None:
        raise LastroError(Message("lake.nothing_published", table=name))
    return publication


def pipeline_of(lake: Lake, named: Path, table: str | None = None) -> Pipeline:
    """Given a table's name, the pipeline that last ran on it."""
    if names_a_file(named):
        return load_pipeline(named, table)
    name = table_name(lake, named)
    runs, publication = run_log.runs(lake, table=name), silver.current(lake, name)
    last = next((run for run in runs if run.status != "error"), publication.result if publication else None)
    written = (last or runs[0]).pipeline if last or runs else None
    path = Path(os.path.relpath((lake.root / (written or "")).resolve()))
    if not path.is_file():
        raise LastroError(Message("lake.pipeline_moved", table=name, path=str(path)))
    return load_pipeline(path, table or (publication.source if publication else name))
