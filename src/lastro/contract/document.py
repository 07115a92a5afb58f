"""A YAML or JSON document as a tree of values that know their line."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from lastro.messages import LastroError, Location, Message, did_you_mean

Scalar: TypeAlias = str | int | Decimal | bool | None

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Node:
    value: Scalar | list[Node] | dict[str, Node]
    location: Location  # of its key, where it has one
    key: str = ""  # the nearest key above it, for messages
    written: str = ""  # a scalar as typed: `007` is the number 7, but the text 007

    def get(self, key: str) -> Node | None:
        """The value under a key. An empty one counts as absent."""
        child = self.entries().get(key)
        return None if child is None or child.value is None else child

    def attribute(self, key: str) -> Node | None:
        """As `get`, for a node that need not be a mapping."""
        return self.get(key) if isinstance(self.value, dict) else None

    def at(self, steps: Iterable[str | int]) -> Node:
        node = self
        for step in steps:
            node = node.items()[step] if isinstance(step, int) else node.entries()[step]
        return node

    def walk(self) -> Iterator[Node]:
        """Itself and all that is inside it."""
        yield self
        if isinstance(self.value, dict | list):
            for child in self.value.values() if isinstance(self.value, dict) else self.value:
                yield from child.walk()

    def need(self, key: str) -> Node:
        child = self.get(key)
        if child is None:
            raise LastroError(Message("yaml.missing_key", key=key), self.location)
        return child

    def entries(self) -> dict[str, Node]:
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.mistake(Message("yaml.kind.mapping"))
        return self.value

    def items(self) -> list[Node]:
        if not isinstance(self.value, list):
            raise self.mistake(Message("yaml.kind.list"))
        return self.value

    def one_or_many(self) -> list[Node]:
        return self.value if isinstance(self.value, list) else [self]

    def items_of(self, key: str) -> list[Node]:
        child = self.get(key)
        return child.items() if child else []

    def text(self) -> str:
        if isinstance(self.value, list | dict) or self.value is None:
            raise self.mistake(Message("yaml.kind.text"))
        return self.written

    def text_of(self, key: str) -> str | None:
        child = self.get(key)
        return child.text() if child else None

    def flag(self) -> bool:
        if self.written.lower() not in _FLAGS:
            raise self.mistake(Message("yaml.kind.flag"))
        return _FLAGS[self.written.lower()]

    def flag_of(self, key: str) -> bool:
        child = self.get(key)
        return child is not None and child.flag()

    def whole_number(self, least: int = 0) -> int:
        if isinstance(self.value, bool) or not isinstance(self.value, int) or self.value < least:
            raise self.mistake(Message("yaml.kind.whole_number", least=least))
        return self.value

    def choice(self, choices: Collection[str]) -> str:
        text = self.text()
        if text not in choices:
            hint = did_you_mean(text, choices)
            raise LastroError(Message("yaml.unknown_value", key=self.key, value=text, hint=hint), self.location)
        return text

    def unknown_keys(self, known: Collection[str]) -> Iterator[tuple[Message, Location]]:
        for key, child in self.entries().items():
            if key not in known:
                yield Message("yaml.unknown_key", key=key, hint=did_you_mean(key, known)), child.location

    def allow_only(self, *known: str) -> Node:
        for message, location in self.unknown_keys(known):
            raise LastroError(message, location)
        return self

    def plain(self) -> Any:
        """The same tree as ordinary Python values."""
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return self.value

    def fingerprint(self) -> str:
        """Changes with what the document says, not with its comments or layout."""
        return hashlib.sha256(json.dumps(self._spelled()).encode()).hexdigest()

    def _spelled(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child._spelled() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child._spelled() for child in self.value]
        return [type(self.value).__name__, self.written]

    def mistake(self, expected: Message) -> LastroError:
        if self.key:
            return LastroError(Message("yaml.wrong_kind", key=self.key, expected=expected), self.location)
        return LastroError(Message("yaml.wrong_document", expected=expected), self.location)
