"""`lastro test`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lastro.cli.options import CI_FORMATS, PATH, format_option, memory_option, metrics_option, moment
from lastro.cli.output import ERROR_KEYS, print_review, warn
from lastro.cli.tuning import loading_engines
from lastro.report.terminal import visible

if TYPE_CHECKING:
    from lastro.results.check import TestResult


def _by_table(ctx: click.Context, _: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    """A path may hold `=` too, as `uf=SP/part.parquet` does."""
    given: dict[str, list[str]] = {}
    for value in values:
        table, found, path = value.partition("=")
        is_path = not found or "/" in table or "\\" in table or Path(value.partition("/")[0]).exists()
        given.setdefault("" if is_path else table, []).append(value if is_path else path)
    return given


@click.command("test")
@click.argument("contracts", nargs=-1, required=True, type=PATH, metavar="CONTRACT...")
@click.option(
    "--data", multiple=True, callback=_by_table, metavar="[TABLE=]FILE",
    help="A file, folder, pattern, Delta table, DuckDB file or s3:// address to test. Repeat it for more.",
)  # fmt: skip
@click.option("--server", metavar="NAME", help="The contract's server to test, when it has several.")
@click.option("--where", metavar="SQL", help="Test only the rows that meet this condition.")
@click.option(
    "--only", multiple=True, metavar="[FACET:]NAME", help="Run only the checks of a table, column, tag, kind or id."
)
@click.option("--samples", type=click.IntRange(0), default=5, show_default=True, help="Failing values to show a check.")
@click.option("--failed-rows", type=PATH, metavar="FILE", help="Write every failing row here: csv, jsonl or parquet.")
@click.option("--now", callback=moment, metavar="ISO_TIME", help="Measure freshness and retention at this time.")
@click.option("--locale", metavar="NAME", help="Settles what a text file leaves ambiguous, such as 1.299: pt-BR.")
@click.option("--strict", is_flag=True, help="Also fail on undeclared columns and on rules that were not run.")
@click.option("--show-sql", is_flag=True, help="Print the statements that read rows.")
@click.option("-v", "--verbose", is_flag=True, help="List the checks that passed too.")
@click.option(
    "--sql-timeout", type=float, metavar="SECONDS",
    help="Stop a contract's own query after this long; 0 is never.  [default: LASTRO_SQL_TIMEOUT, or 1800]",
)  # fmt: skip
@click.option("--dry-run", is_flag=True, help="Read no row, and give the bytes that BigQuery would bill.")
@click.option("--max-bytes", metavar="SIZE", help="Refuse a BigQuery job that would bill more than this, as in 50GB.")
@memory_option
@metrics_option
@format_option("markdown", *CI_FORMATS, "html")
@click.pass_context
def command(
    ctx: click.Context, /, contracts: tuple[Path, ...], output_format: str, verbose: bool, **options: Any
) -> None:
    """Check data against its contract."""
    with loading_engines():
        from lastro.check.session import test

    ctx.meta[ERROR_KEYS] = {"queries": 0, "checks": []}
    result = test(contracts, **options)
    _show(result, output_format, verbose)
    for warning in result.delivery_warnings:
        warn(warning)
    ctx.exit(result.exit_code)


def _show(result: "TestResult", output_format: str, verbose: bool) -> None:
    from lastro.report import check_markdown, check_parts, check_text

    for statement in result.sql if output_format in CI_FORMATS else ():
        click.echo(f"{visible(statement, keep_lines=True)};", err=True)
    if output_format == "html":
        from lastro.report import check_html

        click.echo(check_html.render(result))
    else:
        text = partial(check_text.render, verbose=verbose)
        print_review(
            result, output_format, "test", text=text, markdown=check_markdown.render, entries=check_parts.entries
        )
