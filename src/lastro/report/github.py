"""GitHub Actions workflow commands, which show as annotations on the lines of a pull request."""

from collections import Counter
from collections.abc import Iterable

from lastro.messages import Message
from lastro.report.findings import Entry, repository_path
from lastro.report.terminal import visible

# GitHub shows only the first ten of each kind, so the gravest come first.
_KINDS = {"broken": "error", "error": "error", "warning": "warning", "skipped": "notice", "info": "notice"}


def render(entries: Iterable[Entry], *, command: str) -> str:
    shown = sorted((entry for entry in entries if entry.level in _KINDS), key=lambda e: list(_KINDS).index(e.level))
    kinds = Counter(_KINDS[entry.level] for entry in shown)
    total = Message(
        "report.annotations", command=command, errors=kinds["error"], warnings=kinds["warning"], notices=kinds["notice"]
    )
    return "\n".join([*map(_annotation, shown), str(total)])


def _annotation(entry: Entry) -> str:
    place = {"file": repository_path(entry.file).as_posix(), "line": entry.line} if entry.file else {}
    properties = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in {**place, "title": entry.rule}.items()
        if value
    )
    return f"::{_KINDS[entry.level]} {properties}::{_escaped(entry.message)}"


def _escaped(text: str) -> str:
    return visible(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
