"""`lastro diff`."""

from datetime import datetime
from pathlib import Path

import click

import lastro
from lastro.cli.options import CI_FORMATS, PATH, format_option
from lastro.cli.output import ERROR_KEYS, print_review


@click.command("diff")
@click.argument("paths", nargs=-1, type=click.Path(), metavar="OLD NEW | PATH...")
@click.option("--against", metavar="REF", help="Compare the contracts under the paths with this git branch or commit.")
@click.option("--producer", metavar="SOURCE", help="Compare them with SQL migrations, a dbt project or a database.")
@click.option("--dialect", metavar="NAME", help="Of the producer's SQL, such as postgres or mysql.")
@click.option(
    "--mode",
    metavar="MODE",
    help="Judge as a schema registry does: backward, forward or full, each also with _transitive, or none.",
)
@click.option("--dbt-manifest", type=PATH, metavar="FILE", help="Name the dbt models and exposures that are hurt.")
@click.option("--now", metavar="ISO_TIME", help="Count deprecation periods from this day, and not from today.")
@format_option("markdown", *CI_FORMATS)
@click.pass_context
def command(
    ctx: click.Context,
    paths: tuple[str, ...],
    against: str | None,
    producer: str | None,
    dialect: str | None,
    mode: str | None,
    dbt_manifest: Path | None,
    now: str | None,
    output_format: str,
) -> None:
    """Block a change that would break a contract's consumers, and say who they are.

    Give two files or folders, or paths with --against or --producer. It reads no rows.

    A file may be Avro, JSON Schema or Protobuf, and OLD may be the URL of a subject in a schema registry.
    """
    from lastro.report import diff as report
    from lastro.report import diff_notice

    ctx.meta[ERROR_KEYS] = {"required_bump": "none", "changes": []}
    try:
        today = datetime.fromisoformat(now).date() if now else None
    except ValueError:
        raise click.BadParameter("write a day such as 2026-01-31.", param_hint="--now") from None
    result = lastro.diff(
        *paths, against=against, producer=producer, dialect=dialect, mode=mode, dbt_manifest=dbt_manifest, today=today
    )
    print_review(
        result, output_format, "diff", text=report.as_text, markdown=diff_notice.render, entries=report.as_entries
    )
    ctx.exit(result.exit_code)
