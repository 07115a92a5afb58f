"""Results go to stdout; errors and progress to stderr."""

from typing import NoReturn

import click

from lastro.cli.options import FORMAT
from lastro.messages import LastroError
from lastro.report.json_text import json_text
from lastro.report.terminal import visible

COULD_NOT = 2
ERROR_KEYS = "lastro.error_keys"  # in `ctx.meta`: the other keys that a command's JSON always has


def print_json(value: object) -> None:
    click.echo(json_text(value))


def fail(error: LastroError, ctx: click.Context) -> NoReturn:
    if ctx.meta.get(FORMAT) == "json":
        place = {"file": error.location.path, "line": error.location.line} if error.location else {}
        print_json({"status": "error", "message": str(error), **place, **ctx.meta.get(ERROR_KEYS, {})})
    click.echo(click.style("error: ", fg="red", bold=True) + visible(str(error), keep_lines=True), err=True)
    ctx.exit(COULD_NOT)
