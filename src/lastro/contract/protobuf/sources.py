"""Gathers .proto files and what they import.

Each gets a name of its own, and its imports are rewritten to those names. So protoc needs no import root, and a file
that is imported under two spellings is still one file.
"""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from lastro.contract.events.files import Disk, Files, folders_above
from lastro.contract.events.ownership import VENDOR_FOLDERS
from lastro.contract.yaml_loader import decode
from lastro.messages import LastroError, Location, Message

_PROSE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", re.DOTALL)
_IMPORT = re.compile(r"""(?<![\w.])import(?:\s+(?:public|weak|option))?\s*["']( *)["']""")
_CUSTOM_OPTION = re.compile(r"(?:\boption|[\[,])\s*\(")
# A registry knows these options without an import, and this type without a reference.
_CONFLUENT_OPTION = re.compile(r"\(\.?confluent\.\w+_meta\)")
_CONFLUENT = {
    "confluent/type/decimal.proto": b'syntax = "proto3"; package confluent.type; '
    b"message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }"
}


@dataclass
class Source:
    path: str
    staged_name: str
    is_own: bool
    text: str
    states_syntax: bool = True
    missing: list[tuple[str, Location]] = field(default_factory=list)


def well_known_folder() -> Path:
    spec = find_spec("grpc_tools")
    if spec is None or spec.origin is None:
        raise LastroError(Message("source.missing_extra", extra="protobuf"))
    return Path(spec.origin).parent / "_proto"


def gather(members: Sequence[str], files: Files) -> list[Source]:
    gatherer = _Gatherer(members, files)
    for source in gatherer.sources:  # it grows as imports are found
        gatherer.link(source)
    is_any_missing = any(source.missing for source in gatherer.sources)
    for source in gatherer.sources:
        if is_any_missing or _CONFLUENT_OPTION.search(source.text):
            source.text = _without_custom_options(source.text)
    return gatherer.sources


class _Gatherer:
    def __init__(self, members: Sequence[str], files: Files) -> None:
        self._files = files
        self._members = members
        self._well_known = well_known_folder()
        self._by_path: dict[str, Source] = {}
        self.sources: list[Source] = []
        for path in members:
            if len(members) == 1 or not self._is_well_known("/".join(Path(path).parts[-3:])):  # a vendored copy
                self._source(path, files.read(path), is_own=True)

    def _is_well_known(self, name: str) -> bool:
        return name.startswith("google/protobuf/") and os.path.isfile(self._well_known / name)  # noqa: PTH113

    def _source(self, path: str, data: bytes, *, is_own: bool = False) -> Source:
        key = os.path.abspath(path)  # noqa: PTH100
        if key not in self._by_path:
            text = re.sub(r"\r\n?", "\n", decode(data, path))
            self._by_path[key] = Source(path, f"source-{len(self.sources)}.proto", is_own, text)
            self.sources.append(self._by_path[key])
        return self._by_path[key]

    def link(self, source: Source) -> None:
        code, text = _code_of(source.text), source.text
        source.states_syntax = bool(re.match(r"\s*(syntax|edition)\b", code))
        pieces, done = [], 0
        for found in _IMPORT.finditer(code):
            name = text[found.start(1) : found.end(1)]
            if self._is_well_known(name):
                continue
            if imported := self._imported(name, source.path):
                pieces += [text[done : found.start(1)], imported.staged_name]
                done = found.end(1)
                continue
            location = Location(source.path, text.count("\n", 0, found.start()) + 1)
            if not _CUSTOM_OPTION.search(code):
                raise LastroError(Message("proto.import_missing", name=name), location)
            # It may only define options, which change nothing on the wire.
            source.missing.append((name, location))
            pieces += [text[done : found.start()], _blank(found[0])]
            done = found.end()
        source.text = "".join(pieces) + text[done:]

    def _imported(self, name: str, beside: str) -> Source | None:
        if path := self._files.imported(name, beside) or _only_one(self._members, name):
            return self._source(path, self._files.read(path))
        for root in filter(None, os.environ.get("LASTRO_PROTO_PATH", "").split(os.pathsep)):
            path = os.path.normpath(Path(root, name))
            if (data := self._files.find(path) or Disk().find(path)) is not None:
                return self._source(path, data)
        if path := _only_one(self._files.neighbours(beside, ".proto"), name) or self._vendored(name, beside):
            return self._source(path, self._files.read(path))
        installed = Disk().find(str(self._well_known.parents[1] / name)) if name.startswith("google/") else None
        return self._source(name, data) if (data := installed or _CONFLUENT.get(name)) else None

    def _vendored(self, name: str, beside: str) -> str | None:
        for folder in folders_above(beside):
            roots = (os.path.normpath(folder / each) for each in VENDOR_FOLDERS)
            if found := _only_one([path for root in roots for path in self._files.under(root, ".proto")], name):
                return found
        return None


def _only_one(paths: Sequence[str], name: str) -> str | None:
    found = [path for path in paths if f"/{Path(path).as_posix()}".endswith(f"/{name}")]
    return found[0] if len(found) == 1 else None


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _code_of(text: str) -> str:
    """The same length and lines, with comments and the insides of strings blank."""
    return _PROSE.sub(lambda m: _blank(m[0]) if m[0][0] == "/" else m[0][0] + _blank(m[0][1:-1]) + m[0][0], text)


def _without_custom_options(text: str) -> str:
    letters = list(text)
    for start, end in _custom_options(_code_of(text)):
        letters[start:end] = _blank(text[start:end])
    return "".join(letters)


def _custom_options(code: str) -> Iterator[tuple[int, int]]:
    done = 0
    for found in re.finditer(r"\boption\s*\(|\[", code):
        if found.start() < done:
            continue
        if found[0] != "[":
            done = _next(code, found.start(), ";") + 1
            yield found.start(), done
            continue
        marks = [found.start()]  # the brackets, and the commas between them
        while marks[-1] < len(code) and code[marks[-1]] != "]":
            marks.append(_next(code, marks[-1] + 1, ",]"))
        done = marks[-1] + 1
        plain = [
            at for at, mark in enumerate(marks[:-1]) if not code[mark + 1 : marks[at + 1]].lstrip().startswith("(")
        ]
        if not plain:
            yield marks[0], done
            continue
        yield marks[0] + 1, marks[plain[0]] + 1
        yield from ((marks[at], marks[at + 1]) for at in range(plain[0], len(marks) - 1) if at not in plain)


def _next(code: str, start: int, marks: str) -> int:
    """Where the first of these marks stands outside any brackets."""
    depth = 0
    for at in range(start, len(code)):
        if depth == 0 and code[at] in marks:
            return at
        depth += (code[at] in "[{<") - (code[at] in "]}>")
    return len(code)
