"""What the readers share: taking values leniently, with a notice for each one that is passed over."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TypeAlias, TypeVar

from lastro.contract.document import Node
from lastro.contract.odcs_keys import key_hint
from lastro.messages import LastroError, Location, Message, Notice

T = TypeVar("T")

Part: TypeAlias = Node | str | int | list[Node] | Mapping[str, "Part"] | None


def node_of(part: Part, location: Location, key: str = "") -> Node:
    """A piece of a tree that a reader writes itself. The nodes in it keep their own lines."""
    if isinstance(part, Node):
        return part
    if isinstance(part, Mapping):
        entries = {name: node_of(inner, location, name) for name, inner in part.items() if inner is not None}
        return Node(entries, location, key)
    return Node(part, location, key, "" if isinstance(part, list | None) else str(part))


def picked(node: Node, *keys: str) -> dict[str, Node]:
    return {key: child for key, child in node.entries().items() if key in keys}


class Notes:
    def __init__(self) -> None:
        self._notices: dict[Notice, None] = {}  # an alias or a `$ref` brings the same line more than once

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(sorted(self._notices, key=lambda notice: (notice.location.path, notice.location.line or 0)))

    def add(self, message: Message, location: Location) -> None:
        self._notices[Notice(message, location)] = None

    def unknown_keys(self, node: Node, known: Collection[str]) -> None:
        # A mistyped `required` must not pass for an optional column without a word.
        for key, child in node.entries().items():
            if key not in known and not key.startswith("x-"):
                problem = Message("yaml.unknown_key", key=key, hint=key_hint(key, known))
                self.add(Message("contract.key_ignored", problem=problem), child.location)

    def read(self, node: Node | None, how: Callable[[Node], T]) -> T | None:
        """`None` when the value is absent or of the wrong kind."""
        try:
            return how(node) if node else None
        except LastroError as error:
            self.add(Message("contract.value_ignored", problem=error.message), error.location or Location(""))
            return None

    def text(self, node: Node, key: str) -> str | None:
        return self.read(node.get(key), Node.text)

    def texts(self, node: Node, key: str) -> tuple[str, ...]:
        given = node.get(key)
        texts = (self.read(item, Node.text) for item in (given.one_or_many() if given else ()))
        return tuple(text for text in texts if text is not None)

    def flag(self, node: Node, key: str) -> bool:
        return bool(self.read(node.get(key), Node.flag))

    def mapping(self, node: Node, key: str) -> Node:
        """An empty one when there is none."""
        given = node.get(key)
        return Node(self.read(given, Node.entries) or {}, (given or node).location, key)

    def named(self, node: Node, key: str) -> dict[str, Node]:
        """The entries of a mapping that are mappings themselves, or empty."""
        entries = self.mapping(node, key).entries()
        return {name: entry for name, entry in entries.items() if self.read(entry, Node.entries) is not None}

    def records(self, node: Node, key: str, named_by: str | None = None) -> list[Node]:
        """The mappings in a list. People also write one without its dash, or several under their names."""
        given = node.get(key)
        if given and isinstance(given.value, dict):
            return self._unlisted(given, named_by)
        records = []
        for item in self.read(given, Node.items) or ():
            if isinstance(item.value, dict):
                records.append(item)
            else:
                self.add(Message("contract.entry_ignored", key=item.key), item.location)
        return records

    def _unlisted(self, given: Node, named_by: str | None) -> list[Node]:
        entries = given.entries()
        if named_by and all(isinstance(entry.value, dict) for entry in entries.values()):
            self.add(Message("contract.read_as_list", key=given.key, name=named_by), given.location)
            return [
                replace(entry, value={named_by: node_of(name, entry.location, named_by)} | entry.entries())
                for name, entry in entries.items()
            ]
        if named_by is None or named_by in entries:
            self.add(Message("contract.read_as_entry", key=given.key), given.location)
            return [given]
        return self.read(given, Node.items) or []
