"""A JSON Schema once it is read: one dialect, and no reference left to follow."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from pathlib import Path
from typing import Any

from lastro.contract.document import Node
from lastro.messages import LastroError, Location, formats

_EXACT = Context(prec=100_000, Emax=10**15, Emin=-(10**15))


class Schema(dict[str, Any]):
    """The keywords that demand something, as 2020-12 spells them, with a `Schema` for each subschema.

    A reference is the first of `allOf`, so a recursive schema is a cycle. `false` is `not: {}`.
    """

    def __init__(self, node: Node) -> None:
        super().__init__()
        self.node = node
        self.written: dict[str, Node] = {}  # the source of each keyword, which may have had another name

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __repr__(self) -> str:
        return f"<schema at {self.node.location}>"

    @property
    def is_false(self) -> bool:
        return self.node.value is False

    def line_of(self, keyword: str) -> Location:
        return self.written.get(keyword, self.node).location

    def in_place(self) -> Iterator[Schema]:
        """The subschemas that are about the same value."""
        for keyword in ("allOf", "anyOf", "oneOf"):
            yield from self.get(keyword, ())
        yield from (self[keyword] for keyword in ("not", "if", "then", "else") if keyword in self)
        yield from self.get("dependentSchemas", {}).values()


@dataclass(frozen=True)
class JsonSchema:
    path: str
    root: Schema
    schemas: tuple[Schema, ...]  # all that its file defines or refers to
    documents: tuple[Node, ...]  # the files that those are in, its own first
    drafts: dict[int, int]  # by the `id` of each subschema's node
    problems: tuple[LastroError, ...]  # `lint` lists them all, and nothing else may go on

    def usable(self) -> Schema:
        if self.problems:
            raise self.problems[0]
        return self.root

    @property
    def stem(self) -> str:
        return Path(self.path).stem.removesuffix(".schema")


def conjuncts(schemas: Iterable[Schema]) -> list[Schema]:
    """These, and all that they bring in through `allOf` and references."""
    found: dict[Schema, None] = {}
    waiting = list(schemas)[::-1]
    while waiting:
        if (schema := waiting.pop()) not in found:
            found[schema] = None
            waiting += schema.get("allOf", [])[::-1]
    return list(found)


def json_line(value: Any, *, canonical: bool = False) -> str:
    """Exact JSON. Values that JSON Schema holds equal have the same `canonical` text: 1 and 1.0, but not true."""
    if isinstance(value, dict):
        keys = sorted(value) if canonical else value
        return "{" + ", ".join(f"{json_line(k)}: {json_line(value[k], canonical=canonical)}" for k in keys) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(json_line(item, canonical=canonical) for item in value) + "]"
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return str(Decimal(value or 0).normalize(_EXACT) if canonical else value)
    return json.dumps(value, ensure_ascii=False)


def brief(value: Any, limit: int = 80) -> str:
    return formats.cut(json_line(value).encode(errors="backslashreplace").decode(), limit)


def step_into(path: str, step: str | int) -> str:
    """A JSONPath, one step longer."""
    if isinstance(step, int):
        return f"{path}[{step}]"
    return f"{path}.{step}" if step.replace("-", "_").isidentifier() else f"{path}[{brief(step)}]"
