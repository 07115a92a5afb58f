"""Options that several commands share."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

FORMAT = "lastro.format"
CI_FORMATS = ("junit", "github", "sarif")  # each is a module of `report` that renders findings
PATH = click.Path(path_type=Path)  # a missing file gets the library's message, in the format asked for

_BYTES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12, "ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}


def format_option(*more: str) -> Callable[[F], F]:
    def remember(ctx: click.Context, _: click.Parameter, value: str) -> str:
        ctx.meta[FORMAT] = value
        return value

    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output_format", type=choices, default="text", callback=remember, help="Of stdout.")


def _size(ctx: click.Context, _: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) *([kmgt]i?|)b?", value.lower())
    if match is None:
        raise click.BadParameter("write a size such as 2GB or 800MB.")
    return int(float(match[1]) * _BYTES[match[2]])


def moment(ctx: click.Context, _: click.Parameter, value: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(value) if value else None
    except ValueError:
        raise click.BadParameter("write a time such as 2026-01-31T09:00:00-03:00.") from None


lake_option = click.option(
    "--lake", type=PATH, envvar="LASTRO_LAKE", default="lake", show_default=True, show_envvar=True, metavar="DIR",
    help="The folder that holds Bronze, Silver and the rejects.",
)  # fmt: skip
memory_option = click.option(
    "--memory-limit", callback=_size, metavar="SIZE", help="Spill to disk to stay within this, such as 2GB."
)
metrics_option = click.option(
    "--metrics-file", type=PATH, envvar="LASTRO_METRICS_FILE", show_envvar=True, metavar="PATH",
    help="Write Prometheus metrics to this file, or into this folder.",
)  # fmt: skip
table_option = click.option("--table", metavar="NAME", help="Which table, given a contract with several.")
limit_option = click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="Show at most this many; 0 is all. Text shows 100, JSON all.",
)

TEXT_LIMIT = 100


def names_a_file(named: Path) -> bool:
    """For an argument that may also be the name of a table."""
    return named.is_file() or named.suffix.lower() in (".yaml", ".yml", ".json")


def effective_limit(limit: int | None, output_format: str) -> int | None:
    return TEXT_LIMIT if limit is None and output_format == "text" else limit or None
