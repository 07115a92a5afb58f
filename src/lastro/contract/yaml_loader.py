"""Reads YAML 1.2 (and so JSON) into `Node`s, within limits, since a contract may come from anyone."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import Reader

from lastro.contract.document import Node, Scalar
from lastro.messages import LastroError, Location, Message, os_error

MAX_BYTES = 5_000_000
MAX_DEPTH = 64
MAX_VALUES = 500_000  # with aliases expanded

_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_FRACTION = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,4})?")


def load_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise os_error(error, path) from None
    return parse_document(data, str(path))


def parse_document(data: bytes, path: str) -> Node:
    if len(data) > MAX_BYTES:
        raise LastroError(Message("yaml.too_large", limit=MAX_BYTES), Location(path))
    yaml = YAML(typ="safe", pure=True)
    yaml.Reader = _Reader
    try:
        return _Composer(yaml.parse(decode(data, path)), path).document()
    except MarkedYAMLError as error:
        raise _syntax_error(error, path) from None
    except (YAMLError, AssertionError, ValueError) as error:  # the scanner raises these for directives and escapes
        raise LastroError(Message("yaml.syntax", cause=str(error).partition("\n")[0]), Location(path)) from None


def _syntax_error(error: MarkedYAMLError, path: str) -> LastroError:
    mark = error.problem_mark or error.context_mark
    location = Location(path, mark.line + 1 if mark else None)
    if error.context_mark and mark and error.context_mark.line != mark.line:
        began = error.context_mark.line + 1
        return LastroError(Message("yaml.syntax_from", cause=error.problem, line=began), location)
    return LastroError(Message("yaml.syntax", cause=error.problem), location)


def decode(data: bytes, path: str) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise LastroError(Message("yaml.not_text"), Location(path))


def _resolve(text: str) -> Scalar:
    """YAML 1.2's core schema, but with exact fractions. A date stays text."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    return Decimal(text) if _FRACTION.fullmatch(text) else text


class _Reader(Reader):
    def check_printable(self, data: str) -> None:
        """YAML allows all that Python prints. The pattern for the rest is slow to compile."""
        if not data.replace("\n", "").replace("\r", "").isprintable():
            super().check_printable(data)


class _Composer:
    def __init__(self, stream: Iterator[events.Event], path: str) -> None:
        self._stream = stream
        self._path = path
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # with its count of values and its height
        self._values = 0
        self._deepest = 0

    def document(self) -> Node:
        roots = []
        for event in self._stream:
            if isinstance(event, events.NodeEvent):
                roots.append(self._node(event, "", 0))
        roots = [root for root in roots if root.value is not None]
        if not roots:
            raise LastroError(Message("yaml.empty"), Location(self._path))
        if len(roots) > 1:
            raise LastroError(Message("yaml.several_documents"), roots[1].location)
        return roots[0]

    def _node(self, event: events.Event, key: str, depth: int) -> Node:
        assert isinstance(event, events.NodeEvent)
        location = Location(self._path, event.start_mark.line + 1)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise LastroError(Message("yaml.unknown_alias", name=event.anchor), location)
            node, size, height = self._anchors[event.anchor]
            self._count(size, depth + height, location)
            return replace(node, key=key)
        values_before, deepest_before = self._values, self._deepest
        self._deepest = 0
        self._count(1, depth, location)
        if isinstance(event, events.ScalarEvent):
            # JSON writes a character beyond U+FFFF as two escapes.
            text = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
            is_plain = event.style is None and not str(event.tag).endswith(":str")
            node = Node(_resolve(text) if is_plain else text, location, key, text)
        elif isinstance(event, events.SequenceStartEvent):
            node = Node([self._node(item, key, depth + 1) for item in self._children()], location, key)
        else:
            node = Node(self._mapping(key, depth + 1), location, key)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - values_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _children(self) -> Iterator[events.Event]:
        for event in self._stream:
            if isinstance(event, events.CollectionEndEvent):
                return
            yield event

    def _mapping(self, parent_key: str, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for event in self._children():
            key = self._node(event, parent_key, depth)
            if isinstance(key.value, list | dict):
                raise LastroError(Message("yaml.complex_key"), key.location)
            value = self._node(next(self._stream), key.written, depth)
            if key.written == "<<" and not getattr(event, "style", None):
                for source in value.one_or_many():
                    merged = source.entries() | merged
            elif key.written in entries:
                first = entries[key.written].location.line
                raise LastroError(Message("yaml.duplicate_key", key=key.written, line=str(first)), key.location)
            else:
                entries[key.written] = replace(value, location=key.location)
        return merged | entries

    def _count(self, values: int, depth: int, location: Location) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise LastroError(Message("yaml.too_deep", limit=MAX_DEPTH), location)
        if self._values > MAX_VALUES:
            raise LastroError(Message("yaml.too_many_values", limit=MAX_VALUES), location)
