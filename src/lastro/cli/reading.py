"""The options by which `inspect` and `init` overrule what is detected in a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from lastro.cli.options import F
from lastro.cli.progress import progress_bar
from lastro.messages import Location, Message

if TYPE_CHECKING:
    from lastro.pipeline.spec import FileSettings, Locale

_OPTIONS = (
    click.option("--delimiter", metavar="CHAR", help="Between fields: one character, or `tab`."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1252."),
    click.option("--header-line", type=click.IntRange(min=1), metavar="N", help="The line of the column names."),
    click.option("--footer-lines", type=click.IntRange(min=0), metavar="N", help="How many last lines are no rows."),
    click.option("--sheet", metavar="NAME", help="A sheet's name or position, or the key of a JSON's list of rows."),
    click.option("--locale", metavar="NAME", help="Settles 1.299 and 03/04/2026, such as pt-BR or en-US."),
)


def reading_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def declared(options: dict[str, Any]) -> "tuple[FileSettings, Locale | None]":
    """Checked as the same keys are in a pipeline file."""
    from lastro.contract.document import Node
    from lastro.pipeline.reader import read_source

    sheet = options["sheet"]
    given = options | {"sheet": int(sheet) if sheet and sheet.isdecimal() and len(sheet) < 3 else sheet}
    nodes = {
        key: Node(value, Location("--" + key.replace("_", "-")), key=key, written=str(value))
        for key, value in given.items()
        if value is not None
    }
    source = read_source(Node(nodes, Location("")))
    return source.settings, source.locale


@contextmanager
def reading_progress(file: str) -> Iterator[Callable[[float], None] | None]:
    with progress_bar() as show:
        yield partial(show, str(Message("inspect.reading", file=file))) if show else None
