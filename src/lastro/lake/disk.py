"""Writes that survive a power cut. Neither DuckDB nor deltalake syncs what it writes."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lastro.messages import LastroError, Location, Message


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:  # Windows syncs only a file that is open for writing
        os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Makes the names in it last. Windows has no such call, and its file system journals names by itself."""
    if os.name != "nt":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_folder(path: Path) -> Path:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        sync_folder(path.parent)
    return path


def move_into_place(finished: Path, target: Path) -> None:
    sync_file(finished)
    finished.replace(make_folder(target.parent) / target.name)
    sync_folder(target.parent)


def beside(target: Path) -> Path:
    """A name to write under until the file is whole."""
    return target.with_name(f".{secrets.token_hex(4)}.tmp")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the target's place unless the block fails."""
    make_folder(target.parent)
    draft = beside(target)
    try:
        yield draft
        move_into_place(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_json(target: Path, value: object) -> None:
    with replacing(target) as draft:
        draft.write_text(json.dumps(value), encoding="ascii")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, FileNotFoundError):
        raise LastroError(Message("lake.damaged"), Location(str(path))) from None
