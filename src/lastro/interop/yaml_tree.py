"""A YAML document as plain values that can be edited and compared, and the text of new values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from lastro.contract.document import Node
from lastro.contract.yaml_loader import parse_document
from lastro.interop.yaml_text import flow


@dataclass(frozen=True)
class Bare:
    """A number, a flag or a null, as it is written: `007` and `1.50` must not become `7` and `1.5`."""

    written: str


Tree: TypeAlias = Any  # a `str`, a `Bare`, a list of trees, or a dict of them by text
Path: TypeAlias = tuple[str | int, ...]
TRUE, NULL = Bare("true"), Bare("null")

_WIDTH = 70  # of a collection that goes on one line
_PLAIN_IN_BLOCK = re.compile(r"\d+\.\d+\.\d+|(?:[^\W\d]|\()(?!.*(?:: | #)).*[^: ]")


@lru_cache(maxsize=32)  # each keystroke brings the same few texts again
def parsed(text: str, path: str) -> Node:
    return parse_document(text.encode(errors="backslashreplace"), path)


def tree_of(node: Node) -> Tree:
    if isinstance(node.value, dict):
        return {key: tree_of(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [tree_of(child) for child in node.value]
    return node.value if isinstance(node.value, str) else Bare(node.written or NULL.written)


def paths_in(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    yield path, node
    if isinstance(node.value, dict | list):
        for key, child in node.value.items() if isinstance(node.value, dict) else enumerate(node.value):
            yield from paths_in(child, (*path, key))


def text_of(value: Tree) -> str:
    """A scalar as a person would type it, and nothing for a null or a collection."""
    if isinstance(value, Bare):
        return "" if value.written.lower() in ("null", "~") else value.written
    return value if isinstance(value, str) else ""


def at(tree: Tree, *path: str | int) -> Tree:
    """`None` where the path leads nowhere."""
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step)
        else:
            tree = tree[step] if isinstance(tree, list) and isinstance(step, int) and step < len(tree) else None
    return tree


def many(value: Tree) -> list[Tree]:
    """For keys that take one value or a list."""
    return value if isinstance(value, list) else [value] if text_of(value) else []


@dataclass(frozen=True)
class Writer:
    is_json: bool = False
    uses_literals: bool = True  # `|` for a text of several lines

    def inline(self, value: Tree, *, in_flow: bool = True, quote: str | None = None) -> str:
        """`quote` is the style of the text that it replaces."""
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.inline(key)}: {self.inline(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(self.inline, value))}]"
        if isinstance(value, Bare):
            return value.written
        if not value.isprintable():
            return json.dumps(value) if self.is_json else flow(value)
        if quote == "'":
            return "'{}'".format(value.replace("'", "''"))
        if quote == '"' or self.is_json:
            return json.dumps(value, ensure_ascii=False)
        is_word = value.isalpha()  # such as `true`, which `flow` knows
        return value if not (in_flow or is_word) and _PLAIN_IN_BLOCK.fullmatch(value) else flow(value)

    def fits_a_line(self, value: Tree) -> bool:
        if isinstance(value, str):
            return not self._is_literal(value)
        if isinstance(value, Bare) or not value:
            return True
        if isinstance(value, list):
            return not any(isinstance(item, dict) for item in value)
        return len(self.inline(value)) <= _WIDTH and all(map(self.fits_a_line, value.values()))

    def entry(self, head: str, value: Tree, *, spread: bool = False) -> list[str]:
        """The lines of a key or of a list's dash, with its value. `spread` gives a mapping a line for each key."""
        is_item = head == "-"
        if self.fits_a_line(value) and not ((spread or is_item) and value and isinstance(value, dict)):
            return [f"{head} {self.inline(value, in_flow=False)}"]
        if isinstance(value, str):
            lines = value.removesuffix("\n").split("\n")
            return [f"{head} |{'' if value.endswith(chr(10)) else '-'}", *(line and f"  {line}" for line in lines)]
        first, *rest = self._block(value)
        if is_item:
            return [f"- {first}", *(line and f"  {line}" for line in rest)]
        return [head, *(line and f"  {line}" for line in (first, *rest))]

    def _block(self, value: Tree) -> Iterator[str]:
        for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
            yield from self.entry("-" if key is None else f"{self.inline(key)}:", item)

    def _is_literal(self, text: str) -> bool:
        is_tidy = not text[:1].isspace() and not text.endswith("\n\n") and text.replace("\n", "").isprintable()
        return self.uses_literals and "\n" in text and is_tidy
