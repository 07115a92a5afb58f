"""Results go to stdout; errors and progress to stderr."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeVar

import click

from lastro.cli.options import CI_FORMATS, FORMAT
from lastro.messages import LastroError, Message
from lastro.report.json_text import json_text
from lastro.report.terminal import visible

if TYPE_CHECKING:
    from lastro.report.findings import Entry

COULD_NOT = 2
ERROR_KEYS = "lastro.error_keys"  # in `ctx.meta`: the other keys that a command's JSON always has


class _Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


_R = TypeVar("_R", bound=_Result)


def print_review(
    result: _R, output_format: str, command: str, *, text: Callable[[_R], str], markdown: Callable[[_R], str],
    entries: "Callable[[_R], Iterable[Entry]]",
) -> None:  # fmt: skip
    """The result of `lint`, `test` or `diff`, in any format that the three share."""
    if output_format in CI_FORMATS:
        _print_findings(entries(result), output_format, command)
    elif output_format == "json":
        print_json(result.to_dict())
    else:
        click.echo((text if output_format == "text" else markdown)(result))


def _print_findings(entries: "Iterable[Entry]", output_format: str, command: str) -> None:
    click.echo(import_module(f"lastro.report.{output_format}").render(entries, command=command))


def print_json(value: object) -> None:
    click.echo(json_text(value))


def print_json_list(items: Iterable[object]) -> None:
    """One item a line, so that millions need no memory."""
    opening = "[\n"
    for item in items:
        click.echo(opening + json_text(item, indent=None), nl=False)
        opening = ",\n"
    click.echo("[]" if opening.startswith("[") else "\n]")


def report(message: Message, output_format: str, **facts: object) -> None:
    if output_format == "json":
        print_json({"message": str(message), **facts})
    else:
        click.echo(visible(str(message)))


def warn(message: Message) -> None:
    click.echo(click.style(f"{Message('summary.warning')}: ", fg="yellow", bold=True) + visible(str(message)), err=True)


def fail(error: LastroError, ctx: click.Context) -> NoReturn:
    if ctx.meta.get(FORMAT) == "json":
        place = {"file": error.location.path, "line": error.location.line} if error.location else {}
        print_json({"status": "error", "message": str(error), **place, **ctx.meta.get(ERROR_KEYS, {})})
    elif ctx.meta.get(FORMAT) in CI_FORMATS:  # a job that uploads the report needs one, and it must not look clean
        _print_findings([_as_finding(error)], ctx.meta[FORMAT], str(ctx.invoked_subcommand))
    label = click.style(f"{Message('summary.error')}: ", fg="red", bold=True)
    click.echo(label + visible(str(error), keep_lines=True), err=True)
    ctx.exit(COULD_NOT)


def _as_finding(error: LastroError) -> "Entry":
    from lastro.report.findings import Entry

    file, line = (error.location.path, error.location.line) if error.location else (None, None)
    return Entry("could-not-run", "broken", str(error.message), file, line, file or "lastro")
