"""Text for a terminal. Styles are ANSI codes, which Click drops when the output is not one."""

import re
from collections.abc import Collection, Iterable, Sequence

import click
from rich.cells import cell_len

from lastro.messages import formats

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_COLOURS = {
    **dict.fromkeys(("passed", "published"), "green"),
    **dict.fromkeys(("warned", "warning", "warn"), "yellow"),
    **dict.fromkeys(("failed", "error", "block", "halted"), "red"),
    **dict.fromkeys(("skipped", "unchanged"), "blue"),
    **dict.fromkeys(("info", "notice"), "cyan"),
}


def visible(text: str, *, keep_lines: bool = False) -> str:
    """A person's text with its control characters spelled out, so that it cannot move the cursor or forge a line."""
    return _INVISIBLE.sub(lambda found: found[0] if keep_lines and found[0] == "\n" else ascii(found[0])[1:-1], text)


def shortened(text: str, limit: int = 60) -> str:
    return visible(formats.cut(text, limit))


def aligned(rows: Sequence[Sequence[str]], *, right: Collection[int] = (), indent: int = 0) -> list[str]:
    """Rows as lines, in columns two spaces apart. No cell is cut or wrapped."""
    lengths = [[cell_len(click.unstyle(cell)) for cell in row] for row in rows]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    lines = []
    for row, row_lengths in zip(rows, lengths, strict=True):
        gaps = (" " * (width - length) for width, length in zip(widths, row_lengths, strict=True))
        cells = (
            gap + cell if at in right else cell + gap for at, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        lines.append((" " * indent + "  ".join(cells)).rstrip())
    return lines


def dim(text: str) -> str:
    return click.style(text, dim=True)


def titled(
    titles: Iterable[object], rows: Iterable[Sequence[str]], *, right: Collection[int] = (), indent: int = 0
) -> list[str]:
    return aligned([[dim(visible(str(title))) for title in titles], *rows], right=right, indent=indent)


def coloured(text: str, verdict: str) -> str:
    """In the colour of a status, a severity or a response."""
    return click.style(text, fg=_COLOURS[verdict], bold=True)
