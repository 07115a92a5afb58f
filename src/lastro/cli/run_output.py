"""Prints a run's result, and ends with its exit code."""

from typing import NoReturn

import click

from lastro.cli.output import ERROR_KEYS, print_json
from lastro.report import run_text
from lastro.results.run import Counts, RunResult


def promise_run_keys() -> None:
    """So that an error's JSON has the keys of any other run's."""
    nothing = Counts().to_dict()
    click.get_current_context().meta[ERROR_KEYS] = {"run": None, "warnings": [], "rows": nothing, "load": nothing}


def print_run(result: RunResult, output_format: str) -> None:
    if output_format == "json":
        print_json(result.to_dict())
    else:
        click.echo(run_text.render(result))


def end_with(result: RunResult, output_format: str) -> NoReturn:
    print_run(result, output_format)
    click.get_current_context().exit(result.exit_code)
