"""One version of a contract: its model, and the document behind it for what the model leaves out."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from lastro.contract.document import Node
from lastro.contract.loading import read_contract
from lastro.contract.model import Contract
from lastro.messages import Location


@dataclass(frozen=True, eq=False)
class Edition:
    contract: Contract
    document: Node

    @classmethod
    def read(cls, document: Node) -> Edition:
        return cls(read_contract(document), document)

    @property
    def file(self) -> str:
        return self.contract.location.path

    def written_at(self, location: Location) -> Mapping[str, Node]:
        """The keys of the mapping from which an element was read."""
        return self._mappings.get(id(location), {})

    def line_of(self, location: Location, *keys: str) -> Location:
        """That of the first of these keys that the element has, or else its own."""
        written = self.written_at(location)
        return next((written[key].location for key in keys if key in written), location)

    @cached_property
    def _mappings(self) -> dict[int, Mapping[str, Node]]:
        # By identity: an element keeps its node's location object, while many nodes may share a line.
        return {id(node.location): node.value for node in self.document.walk() if isinstance(node.value, dict)}


def meaning(node: Node | None) -> str | None:
    """Equal for values that differ only in order, quoting or layout, and `None` for an empty one."""
    if node is None or node.value is None:
        return None
    if isinstance(node.value, dict):
        entries = sorted(f"{key!r}: {said}" for key, child in node.value.items() if (said := meaning(child)))
        return "{" + ", ".join(entries) + "}" if entries else None
    if isinstance(node.value, list):
        items = sorted(filter(None, map(meaning, node.value)))
        return "[" + ", ".join(items) + "]" if items else None
    if isinstance(node.value, bool):
        return str(node.value).lower()
    if isinstance(node.value, Decimal) and "." in (digits := str(node.value)) and "E" not in digits:
        return digits.rstrip("0").rstrip(".")
    return " ".join(node.written.split()) or None


def shown(node: Node | None) -> str | None:
    if node is None or meaning(node) is None:
        return None
    if isinstance(node.value, dict | list):
        return json.dumps(node.plain(), ensure_ascii=False, default=str)
    return node.written.strip()
