"""Pieces of GitHub-flavoured Markdown in which a person's text stays text."""

import re
from collections.abc import Iterable, Sequence

from lastro.report.terminal import visible

_MARKUP = re.compile(r"[\\`*_\[\]|~$#!]|^[-+=]|(?<=[0-9])[.)](?= )|:(?=//)|(?<=www)\.", re.IGNORECASE)
# The comment keeps `@name` from being a mention, which no backslash does.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@<!-- -->", "\n": "<br>"})


def escape(text: str) -> str:
    """The text on one line, with no markup, HTML, link or mention."""
    return _MARKUP.sub(r"\\\g<0>", visible(text, keep_lines=True)).translate(_ENTITIES)


def code(text: str) -> str:
    shown = visible(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    gap = " " * ("`" in shown)
    return f"{fence}{gap}{shown}{gap}{fence}"


def sentence(text: str) -> str:
    """A message of ours: the names that it has between backticks show as code, and the rest is escaped."""
    parts = re.split(r"(?<!`)`([^`\n]+)`(?!`)", text)
    return "".join(code(part) if at % 2 else escape(part) for at, part in enumerate(parts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already, from `escape`, `code` or `sentence`."""
    lines = (" | ".join(map(_cell, row)) for row in (header, ["---"] * len(header), *rows))
    return "\n".join(f"| {line} |" for line in lines)


def _cell(markdown: str) -> str:
    """A bar ends a cell even inside code, unless a backslash is before it."""
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)
