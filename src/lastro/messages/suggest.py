"""Hints for typos."""

from collections.abc import Iterable
from difflib import get_close_matches

from lastro.messages.message import Message


def did_you_mean(word: str, known: Iterable[str]) -> Message | None:
    """The nearest known word or, when none is near and they are few, all of them."""
    by_lower_case = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.6):
        return Message("hint.nearest", name=by_lower_case[close[0]])
    if 0 < len(by_lower_case) <= 15:
        return Message("hint.choices", names=list(by_lower_case.values()))
    return None
