"""An alert as each service wants it: within its limits, and with no text able to mention anyone or make a link."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from lastro.messages import Message, formats
from lastro.notify.webhook import Kind
from lastro.report.json_text import json_text

MOST_ITEMS = 20  # a chat message is read at a glance, and the report has the rest
_LINE = 400  # escaped for Slack it is at most five times that, and a section holds 3,000
_TITLE = 150  # Slack's header
_FOOTER_LINES = 8
_BYTES: dict[Kind, int] = {"slack": 38_000, "google_chat": 30_000, "teams": 26_000, "json": 1_000_000}

_LINK = re.compile(r"(?i)\b(https?|ftp|mailto|www)(?=[:.]\S)")
_BREAK = "\u200b"  # of no width, and enough to keep a service from seeing a link or a mention


@dataclass(frozen=True)
class Alert:
    """All plain text."""

    title: str
    summary: str
    items: Sequence[str]  # the worst first
    footer: Sequence[str] = ()
    facts: Mapping[str, object] = field(default_factory=dict)  # for a program: only plain JSON carries them


def payload(kind: Kind, alert: Alert) -> bytes:
    shown = min(len(alert.items), MOST_ITEMS)
    footer = list(alert.footer[:_FOOTER_LINES])
    while True:
        left_out = len(alert.items) - shown
        lines = [alert.summary, *(f"• {item}" for item in alert.items[:shown])]
        lines += [*([str(Message("alert.left_out", count=left_out))] if left_out else []), *footer]
        body = _BUILDERS[kind](
            _one_line(alert.title, _TITLE), [_one_line(line, _LINE) for line in lines if line.strip()]
        )
        if kind == "json":
            body |= {"title": alert.title, "summary": alert.summary, "items": alert.items[:shown], "left_out": left_out}
            body |= alert.facts
        encoded = json_text(body, indent=None).encode(errors="replace")
        if len(encoded) <= _BYTES[kind] or not shown:
            return encoded
        shown -= 1


def _one_line(text: str, limit: int) -> str:
    """So that a text cannot forge a line of ours."""
    flat = " ".join("".join(character if character.isprintable() else " " for character in text).split())
    inert = re.sub(r"(?<!\w)@", f"@{_BREAK}", _LINK.sub(rf"\1{_BREAK}", flat))
    return formats.cut(inert, limit)


def _without_markup(text: str) -> str:
    """Google Chat and Teams have no sure escape, so what would open a mention, a link or a template is replaced."""
    return re.sub(r"<(?=\S)", "\u2039", text).replace("](", "] (").replace("{{", "{ {")


def _slack(title: str, lines: list[str]) -> dict[str, object]:
    def escaped(text: str) -> str:
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    header = {"type": "header", "text": {"type": "plain_text", "text": _without_markup(title)[:_TITLE], "emoji": False}}
    sections = [
        {"type": "section", "text": {"type": "mrkdwn", "text": escaped(line), "verbatim": True}} for line in lines
    ]
    return {"text": escaped(": ".join([title, *lines[:1]])), "blocks": [header, *sections], "unfurl_links": False}


def _google_chat(title: str, lines: list[str]) -> dict[str, object]:
    return {"text": "\n".join(map(_without_markup, [f"*{title}*", *lines]))}


def _teams(title: str, lines: list[str]) -> dict[str, object]:
    blocks: list[dict[str, object]] = [
        {"type": "TextBlock", "text": _without_markup(line), "wrap": True} for line in (title, *lines)
    ]
    blocks[0] |= {"weight": "Bolder", "size": "Medium"}
    card = {"type": "AdaptiveCard", "version": "1.2", "body": blocks}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }


_BUILDERS: dict[Kind, Callable[[str, list[str]], dict[str, object]]] = {
    "slack": _slack,
    "google_chat": _google_chat,
    "teams": _teams,
    "json": lambda title, lines: {"text": "\n".join(map(_without_markup, [title, *lines]))},
}
