from pathlib import Path

import click

from lastro.cli.options import PATH, format_option, lake_option, table_option
from lastro.cli.output import print_json
from lastro.messages import Message
from lastro.report.terminal import visible


@click.command("verify")
@click.argument("pipeline", type=PATH, required=False)
@table_option
@lake_option
@format_option()
def command(pipeline: Path | None, table: str | None, lake: Path, output_format: str) -> None:
    """Check Bronze's hashes, and that every table's rows add up.

    Exits with 1 when something does not.
    """
    from lastro.cli.tables import publication_of
    from lastro.lake import silver, upkeep
    from lastro.lake.folders import Lake

    opened = Lake.existing(lake)
    publications = [publication_of(opened, pipeline, table)] if pipeline else silver.published(opened)
    sources = [publications[0].source] if pipeline else opened.names("bronze")
    found = [str(problem) for source in sources for problem in upkeep.verify_bronze(opened, source)]
    found += [str(problem) for publication in publications for problem in upkeep.verify_table(opened, publication)]
    if output_format == "json":
        print_json({"status": "failed" if found else "passed", "problems": found})
    else:
        click.echo("\n".join(map(visible, found)) or Message("verify.sound", tables=len(publications)))
    click.get_current_context().exit(1 if found else 0)
