from pathlib import Path

import click

from lastro.cli.options import effective_limit, format_option, lake_option, limit_option, memory_option
from lastro.cli.output import print_json_list


@click.command("query")
@click.argument("sql")
@limit_option
@memory_option
@lake_option
@format_option()
def command(sql: str, limit: int | None, memory_limit: int | None, lake: Path, output_format: str) -> None:
    """Run one SELECT over bronze.T, silver.T and rejects.T.

    It is DuckDB's SQL, and can neither write nor read any other file.
    """
    from itertools import islice

    from lastro.engines.duckdb import DuckDB
    from lastro.lake import views
    from lastro.lake.folders import Lake
    from lastro.report import listing

    with DuckDB(memory_limit=memory_limit) as engine:
        columns, rows = views.select(engine, Lake.existing(lake), sql)
        shown = islice(rows, effective_limit(limit, output_format))
        if output_format == "json":
            print_json_list(dict(zip(columns, row, strict=True)) for row in shown)
        else:
            head = list(shown)
            click.echo(listing.table(columns, head, has_more=next(rows, None) is not None))
