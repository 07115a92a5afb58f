"""The facts about a table's Bronze, in one append-only file of JSON lines."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, get_args

from lastro.lake import disk
from lastro.messages import LastroError, Location, Message


@dataclass(frozen=True)
class Load:
    """One delivery of one file."""

    number: int
    table: str  # the major version that took it in
    path: str  # as people see it, and the same for every delivery of one file
    places: Sequence[str]  # from the pipeline's folder, from the lake and from the root: any one tells the file again
    sha256: str
    size: int
    stored: str  # its name in Bronze
    received_at: str
    run: str
    stamp: str | None = None  # while the source shows the same, its bytes are the same

    @property
    def ingested_at(self) -> datetime:
        return datetime.fromisoformat(self.received_at)


@dataclass(frozen=True)
class Reading:
    """What was detected in a load, under the settings that were declared."""

    load: int
    settings: Mapping[str, Any]
    layout: Mapping[str, Any]


@dataclass(frozen=True)
class Measured:
    """What later loads are compared with."""

    load: int
    table: str
    rows: int
    invalid: int
    rules: Mapping[str, int]
    headers: Sequence[str]  # the file's own, and those after `sql`
    unwanted: int = 0  # duplicates and dropped rows, which are known only once the load is in Silver


@dataclass(frozen=True)
class Held:
    load: int
    table: str
    run: str
    cause: str
    inputs: str  # it is tried again once these differ
    forceable: bool = True


@dataclass(frozen=True)
class Discarded:
    load: int
    table: str
    at: str
    by: str
    unreadable: bool = False  # then the same bytes are taken again, since settings may have changed


@dataclass(frozen=True)
class Corrected:
    """One resubmission."""

    number: int
    table: str
    at: str
    by: str
    rows: Sequence[Mapping[str, Any]]  # `load`, `line`, `old` (the whole raw row), `new` (cells that differ), `native`


@dataclass(frozen=True)
class Abandoned:
    """Resubmissions that were rolled back, and then given up."""

    table: str
    corrections: Sequence[int]


@dataclass(frozen=True)
class Dismissed:
    table: str
    at: str
    by: str
    rejects: Sequence[str]


Fact: TypeAlias = Load | Reading | Measured | Held | Discarded | Corrected | Abandoned | Dismissed
F = TypeVar("F", bound=Fact)

_KINDS = {kind.__name__.lower(): kind for kind in get_args(Fact)}


class Journal:
    def __init__(self, folder: Path, *, in_memory: bool = False) -> None:
        """With `in_memory`, new facts are not written."""
        self.folder = folder
        self._path = folder / "journal.jsonl"
        self._in_memory = in_memory
        self._facts: dict[type, list[Any]] = {kind: [] for kind in _KINDS.values()}
        content = self._path.read_bytes() if self._path.exists() else b""
        self._whole = content.rfind(b"\n") + 1  # a crash may have left half a line, which no run relied on
        for number, line in enumerate(content[: self._whole].splitlines(), start=1):
            try:
                entry = json.loads(line)
                fact = _KINDS[entry.pop("fact")](**entry)
            except (ValueError, KeyError, TypeError, AttributeError):
                raise LastroError(Message("lake.damaged"), Location(str(self._path), number)) from None
            self._facts[type(fact)].append(fact)

    def all(self, kind: type[F]) -> list[F]:
        return self._facts[kind]

    def load(self, number: int) -> Load:
        return self.all(Load)[number - 1]

    def add(self, *facts: Fact) -> None:
        """Call it only under the table's lock."""
        if facts and not self._in_memory:
            lines = (json.dumps({"fact": type(fact).__name__.lower(), **asdict(fact)}) + "\n" for fact in facts)
            disk.make_folder(self.folder)
            with self._path.open("ab") as file:
                file.truncate(self._whole)
                written = file.write("".join(lines).encode("ascii"))
                file.flush()
                os.fsync(file.fileno())
            disk.sync_folder(self.folder)
            self._whole += written
        for fact in facts:
            self._facts[type(fact)].append(fact)
