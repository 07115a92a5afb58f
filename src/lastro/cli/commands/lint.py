"""`lastro lint`."""

from pathlib import Path

import click

import lastro
from lastro.cli.options import CI_FORMATS, PATH, format_option
from lastro.cli.output import ERROR_KEYS, print_review


@click.command("lint")
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@format_option("markdown", *CI_FORMATS)
@click.pass_context
def command(ctx: click.Context, paths: tuple[Path, ...], strict: bool, output_format: str) -> None:
    """Check contracts and pipeline files for mistakes, reading no data.

    A PATH is a file, or a folder that is searched for them.

    Avro, JSON Schema and Protobuf files are contracts too.
    """
    from lastro.report import lint as report

    ctx.meta[ERROR_KEYS] = {"findings": []}
    result = lastro.lint(*paths, strict=strict)
    print_review(
        result, output_format, "lint", text=report.as_text, markdown=report.as_markdown, entries=report.as_entries
    )
    ctx.exit(result.exit_code)
