"""Reads what DuckDB says in words: its plans and its errors."""

import json
import re
from collections.abc import Iterator
from typing import Any

_WRITING = re.compile("COPY|INSERT|UPDATE|DELETE|MERGE_INTO|CREATE|EXECUTE|EXTERNAL_RESOURCE|GRAMMAR|CHECKPOINT")


def would_write(plan: str) -> bool:
    """`plan` is that of `EXPLAIN (FORMAT json)`."""
    return any(map(_WRITING.search, _operators(json.loads(plan))))


def _operators(steps: list[dict[str, Any]]) -> Iterator[str]:
    """The name of each step of a plan, and of each table function that it calls."""
    while steps:
        step = steps.pop()
        yield f"{step['name']} {step.get('extra_info', {}).get('Function', '')}".upper()
        steps += step["children"]


def cause_of(error: Exception) -> str:
    """DuckDB's message without its echo of the statement, which is ours and not the person's."""
    head = re.split(r"\n\s*(?:LINE \d+:|Candidate functions:)| Use TRY\(", str(error))[0]
    if wrapped := re.search(r'"exception_message":("(?:[^"\\]|\\.)*")', head):  # a failed write, as on a full disk
        head = json.loads(wrapped[1])
    return " ".join(re.sub(r"^[A-Za-z ]+ Error: ", "", head).split()).rstrip(".!")
