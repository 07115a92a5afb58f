from pathlib import Path

import click

from lastro.cli.options import PATH, format_option, lake_option, memory_option, table_option
from lastro.cli.progress import progress_bar
from lastro.cli.run_output import end_with, promise_run_keys


@click.command("rollback")
@click.argument("pipeline", type=PATH)
@click.option("--to", metavar="RUN", help="The run to go back to. The default is the publication before this one.")
@table_option
@memory_option
@lake_option
@format_option()
def command(
    pipeline: Path, to: str | None, table: str | None, memory_limit: int | None, lake: Path, output_format: str
) -> None:
    """Publish an earlier Silver again, with its rejects and counts.

    Later loads, corrections and edits are held until `runs retry` or `runs discard`.
    """
    from lastro.cli.tables import pipeline_of
    from lastro.lake.folders import Lake
    from lastro.refine.rollback import roll_back
    from lastro.refine.session import Options

    promise_run_keys()
    chosen = pipeline_of(Lake.existing(lake), pipeline, table)
    with progress_bar() as progress:
        result = roll_back(chosen, to, Options(lake, False, memory_limit, progress))
    end_with(result, output_format)
