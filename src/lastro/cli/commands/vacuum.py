import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from lastro.cli.options import PATH, format_option, lake_option, table_option
from lastro.cli.output import report
from lastro.messages import Message

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "": "days", "w": "weeks"}


def _duration(ctx: click.Context, _: click.Parameter, value: str) -> timedelta:
    match = re.fullmatch(r"([0-9]{1,4}) ?([smhdw]?)", value.lower())
    if match is None:
        raise click.BadParameter("write a length of time such as 7d or 12h.")
    return timedelta(**{_UNITS[match[2]]: int(match[1])})


@click.command("vacuum")
@click.argument("pipeline", type=PATH, required=False)
@click.option(
    "--retention", default="7d", show_default=True, callback=_duration, metavar="TIME", help="How far back to keep."
)
@click.option("--dry-run", is_flag=True, help="Report what would be freed.")
@table_option
@lake_option
@format_option()
def command(
    pipeline: Path | None, retention: timedelta, dry_run: bool, table: str | None, lake: Path, output_format: str
) -> None:
    """Free old versions of Silver and the rejects. Never Bronze.

    A rollback to a freed version makes it again from Bronze.
    """
    from lastro.cli.tables import publication_of
    from lastro.lake import silver, upkeep
    from lastro.lake.folders import Lake

    opened, since, freed = Lake.existing(lake), datetime.now(UTC) - retention, dict[Path, int]()
    for publication in [publication_of(opened, pipeline, table)] if pipeline else silver.published(opened):
        freed |= upkeep.vacuum(opened, publication, since, dry_run=dry_run)
    files, size = len(freed), sum(freed.values())
    if dry_run:
        message = Message("vacuum.would_free", files=files, megabytes=f"{size / 1e6:,.1f}")
    else:
        message = Message("vacuum.freed", files=files, megabytes=f"{size / 1e6:,.1f}")
    report(message, output_format, files=files, bytes=size)
