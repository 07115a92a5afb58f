"""What the commands of a run share when its tables are on a server."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lastro.cli.options import names_a_file
from lastro.messages import LastroError, Message

if TYPE_CHECKING:
    from lastro.pipeline.spec import Pipeline

server_option = click.option("--server", metavar="NAME", help="Work on this server of the contract, not on the lake.")


def pipeline_named(named: Path, table: str | None, lake: Path, server: str) -> Pipeline:
    """A table's name stands for the pipeline that last ran on it there, which the run log knows."""
    from lastro.lake import run_log
    from lastro.lake.folders import Lake
    from lastro.pipeline.reader import load_pipeline

    if names_a_file(named):
        return load_pipeline(named, table)
    runs = run_log.runs(Lake(lake), table=str(named)) if Lake(lake).exists else []
    path = next((run.pipeline for run in runs if run.server == server and run.pipeline), None)
    if path is None:
        raise LastroError(Message("warehouse.unknown_table", name=str(named), server=server))
    return load_pipeline(Path(os.path.relpath((lake / path).resolve())), table)


def refuse_on_server(server: str | None, pipeline: Path, lake: Path) -> None:
    """For the commands that name a row. A pipeline with only `source.table` has no rows in the lake either."""
    from lastro.lake.folders import Lake
    from lastro.pipeline.reader import load_pipeline

    is_unseen = not server and pipeline.is_file() and not Lake(lake).names("silver")
    if server or (is_unseen and ".pipeline." in pipeline.name and load_pipeline(pipeline).source.table):
        raise LastroError(Message("warehouse.no_identity"))
