"""The settings that keep a pass cheap: windows and the budget."""

import re

from lastro.check.window import Window
from lastro.contract.document import Node
from lastro.engines.bigquery.bill import byte_limit
from lastro.messages import LastroError, Message

_MOST_DAYS = 3650


def windows_of(node: Node | None) -> dict[str, Window]:
    """`orders: 3d` is short for `orders: {days: 3}`."""
    return {name.lower(): _window(each) for name, each in (node.entries() if node else {}).items()}


def _window(node: Node) -> Window:
    is_long = isinstance(node.value, dict)
    days = node.allow_only("days", "column").need("days") if is_long else node
    found = re.fullmatch(r"([0-9]{1,4}) ?(?:d|days?)?", days.written.strip().lower())
    if not found or not 1 <= int(found[1]) <= _MOST_DAYS:
        raise LastroError(Message("window.bad_days"), days.location)
    return Window(int(found[1]), node.text_of("column") if is_long else None)


def budget_of(node: Node | None) -> int | None:
    if node is None:
        return None
    try:
        return byte_limit(node.text(), "budget")
    except LastroError as error:
        raise error.at(node.location) from None
