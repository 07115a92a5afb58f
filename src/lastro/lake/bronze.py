"""Takes a file into Bronze, byte for byte."""

import hashlib
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lastro.messages import LastroError, Location, Message, os_error

_CHUNK = 4 << 20
_COARSEST_CLOCK_NS = 2 * 10**9  # of a file system


class Copy(NamedTuple):
    path: Path
    sha256: str
    size: int
    stamp: str | None

    def stored_name(self, original: Path) -> str:
        suffix = re.search(r"(\.[A-Za-z0-9]{1,8})?$", original.name)
        return self.sha256 + (suffix[0].lower() if suffix else "")


def stamp_of(path: Path) -> str | None:
    """Changes whenever the file does, as git's index does. `None` where that is not certain."""
    status = path.stat()
    if os.name == "nt" or time.time_ns() - status.st_ctime_ns < _COARSEST_CLOCK_NS:
        return None
    return _identity(status)


def _identity(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise os_error(error, path) from None


def copy(source: Path, target: Path) -> Copy:
    stamp, before, digest, size = stamp_of(source), source.stat(), hashlib.sha256(), 0
    with source.open("rb") as reader, target.open("wb") as writer, ThreadPoolExecutor(1) as helper:
        chunk = reader.read(_CHUNK)
        while chunk:
            written = helper.submit(writer.write, chunk)
            digest.update(chunk)
            chunk = reader.read(_CHUNK)
            size += written.result()
    if source.is_file() and (_identity(source.stat()) != _identity(before) or size != before.st_size):
        raise LastroError(Message("lake.file_changed"), Location(str(source)))
    return Copy(target, digest.hexdigest(), size, stamp if source.is_file() else None)
