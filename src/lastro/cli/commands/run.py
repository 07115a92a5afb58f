from pathlib import Path

import click

from lastro.cli.options import PATH, format_option, lake_option, memory_option, metrics_option, table_option
from lastro.cli.progress import progress_bar
from lastro.cli.run_output import end_with, promise_run_keys
from lastro.cli.servers import server_option
from lastro.cli.tuning import loading_engines


@click.command("run")
@click.argument("pipeline", type=PATH, metavar="PIPELINE|CONTRACT|FOLDER")
@click.argument("files", type=PATH, nargs=-1, metavar="[FILE]...")
@table_option
@server_option
@click.option("--rebuild", is_flag=True, help="Make Silver again from all of Bronze.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@click.option("--show-sql", is_flag=True, help="Also print the SQL, with one named step for each stage.")
@memory_option
@metrics_option
@lake_option
@format_option()
def command(
    pipeline: Path,
    files: tuple[Path, ...],
    table: str | None,
    server: str | None,
    rebuild: bool,
    dry_run: bool,
    show_sql: bool,
    memory_limit: int | None,
    metrics_file: Path | None,
    lake: Path,
    output_format: str,
) -> None:
    """Clean raw files from Bronze to Silver, and account for every row.

    Loads each FILE, or else the pipeline's `source.path`. Exits with 1 while a load is halted; rejected rows alone
    are exit 0.
    """
    with loading_engines():
        from lastro.warehouse.entry import run

    promise_run_keys()
    with progress_bar() as progress:
        result = run(
            pipeline, files, lake=lake, table=table, server=server, rebuild=rebuild, dry_run=dry_run,
            show_sql=show_sql, memory_limit=memory_limit, progress=progress, metrics_file=metrics_file,
        )  # fmt: skip
    end_with(result, output_format)
