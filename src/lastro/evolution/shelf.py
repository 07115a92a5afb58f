"""The contracts, event schemas and pipelines in a folder or at a commit. A file is parsed only when it is asked for."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.events.files import FOREIGN_FOLDERS, is_searched
from lastro.contract.events.formats import EventFormat
from lastro.contract.events.recognition import SUFFIXES, format_by_suffix, format_found
from lastro.contract.loading import event_format_of, is_contract
from lastro.contract.yaml_loader import MAX_BYTES, parse_document
from lastro.evolution.edition import Edition
from lastro.evolution.git import Repository
from lastro.messages import LastroError, Location

_SUFFIXES = (".yaml", ".yml", ".json", *SUFFIXES)
_CONTRACT_NAME = re.compile(r"(\.odcs|(^|/)datacontract)\.(ya?ml|json)$", re.IGNORECASE)
_CONTRACT_TEXT = re.compile(
    rb"""(kind\W{1,9}DataContract\b|(dataContractSpecification|quantumName)["']?\s*:|apiVersion\W{1,9}v[23]\.[0-9])"""
)
_PIPELINE_TEXT = re.compile(rb"""(^|["{])contract["']?\s*:""", re.MULTILINE)
_LINKED = "x-linked"


class Shelf:
    """Files go by their name from `root`. Those in `named` are contracts because the user said so."""

    def __init__(
        self, root: Path, files: Mapping[str, bytes], named: Collection[str] = (), *, past: bool = False
    ) -> None:
        self.root = root
        self.files = files
        self._named = named
        self._past = past
        self._editions: dict[str, Edition | None] = {}

    @classmethod
    def in_folder(cls, folder: Path, depth: int | None = None) -> Shelf:
        return cls(folder.resolve(), _read(folder, _walk(folder, depth)))

    @classmethod
    def checked_out(cls, repository: Repository, named: Collection[str] = ()) -> Shelf:
        names = [*filter(_is_document, repository.working_files()), *named]
        return cls(repository.root, _read(repository.root, names), named)

    @classmethod
    def committed(cls, repository: Repository, commit: str, named: Collection[str] = ()) -> Shelf:
        blobs = {
            name: blob for name, blob in repository.files_at(commit).items() if _is_document(name) or name in named
        }
        contents = repository.contents(list(blobs.values()))
        files = {name: data or b"" for name, data in zip(blobs, contents, strict=True)}
        return cls(repository.root, files, named, past=True)

    @cached_property
    def candidates(self) -> list[str]:
        """The files that look like contracts."""
        return [
            name
            for name, data in self.files.items()
            if (self._is_declared(name) or _CONTRACT_TEXT.search(data.replace(b"\0", b"")))  # the NULs of UTF-16
            and name not in self.schemas
        ]

    @cached_property
    def schemas(self) -> dict[str, EventFormat]:
        """The Avro, JSON Schema and Protobuf files."""
        return {name: written_in for name in sorted(self.files) if (written_in := self._event_format(name))}

    def _event_format(self, name: str) -> EventFormat | None:
        if name in self._named and not format_by_suffix(name):
            with suppress(LastroError):
                return event_format_of(self._document(name))
        return None if _CONTRACT_NAME.search(name) else format_found(name, self.files[name])

    def edition(self, name: str) -> Edition | None:
        """`None` when it proves to be something else. Raises when it cannot be read."""
        if name not in self._editions:
            root = self._document(name)
            is_ours = is_contract(root) and ("schema" in root.entries() or "metadata" not in root.entries())
            if self._past and is_ours and root.get("dataContractSpecification"):
                root = _with_linked_files(root, name, self._document)
            self._editions[name] = Edition.read(root) if is_ours or self._is_declared(name) else None
        return self._editions[name]

    def readable(self, name: str) -> Edition | None:
        try:
            return self.edition(name)
        except LastroError:
            self._editions.setdefault(name, None)
            return None

    @cached_property
    def by_id(self) -> dict[str, list[Edition]]:
        editions: dict[str, list[Edition]] = {}
        for edition in filter(None, map(self.readable, self.candidates)):
            editions.setdefault(edition.contract.id, []).append(edition)
        return editions

    @cached_property
    def pipelines(self) -> list[Node]:
        """As documents, since a pipeline that names a renamed column no longer loads."""
        found = []
        for name in (name for name, data in self.files.items() if _PIPELINE_TEXT.search(data)):
            with suppress(LastroError):
                root = self._document(name)
                if not is_contract(root) and root.text_of("contract"):
                    found.append(root)
        return found

    def shown(self, name: str) -> str:
        path = self.root / name
        return os.path.relpath(path) if path.drive == Path.cwd().drive else str(path)

    def _is_declared(self, name: str) -> bool:
        return name in self._named or bool(_CONTRACT_NAME.search(name))

    def _document(self, name: str) -> Node:
        return parse_document(self.files.get(name, b""), self.shown(name))


def _is_document(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and FOREIGN_FOLDERS.isdisjoint(name.split("/"))


def _walk(folder: Path, depth: int | None) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        within = Path(parent).relative_to(folder)
        is_deepest = depth is not None and len(within.parts) >= depth
        folders[:] = sorted(n for n in folders if is_searched(n) and not is_deepest)
        yield from filter(_is_document, ((within / name).as_posix() for name in sorted(names)))


def _read(root: Path, names: Iterable[str]) -> dict[str, bytes]:
    files = {}
    for name in names:
        if (root / name).is_file() and not (root / name).is_symlink():
            with suppress(PermissionError), (root / name).open("rb") as file:
                files[name] = file.read(MAX_BYTES + 1)
    return files


def _with_linked_files(root: Node, name: str, load: Callable[[str], Node]) -> Node:
    """The reader would follow a `$ref` to today's file, so the files of the same commit are set inside the document."""
    names, documents = [name], [root]
    for at, document in enumerate(documents):  # it grows as links are found
        for node in document.walk():
            if isinstance(node.value, dict) and (ref := node.value.get("$ref")) and "://" not in ref.written:
                file, _, pointer = ref.written.partition("#")
                target = posixpath.normpath(posixpath.join(posixpath.dirname(names[at]), file)) if file else names[at]
                if target not in names:
                    names.append(target)
                    try:
                        documents.append(load(target))
                    except LastroError:
                        documents.append(Node({}, ref.location))
                text = f"#{f'/{_LINKED}/{names.index(target)}' * (target != name)}{pointer}"
                node.value["$ref"] = Node(text, replace(ref.location, path=root.location.path), ref.key, text)
    linked = {str(at): document for at, document in enumerate(documents) if at}
    return replace(root, value={**root.entries(), _LINKED: Node(linked, Location(name))}) if linked else root
