"""Where each thing lies in a lake."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lastro.lake import disk
from lastro.messages import LastroError, Location, Message

FORMAT = 1
_LOCK_SECONDS = 600


def folder_name(table: str) -> str:
    """A table's name as one that every file system takes, and that leads nowhere else."""
    return re.sub(r"[^\w .-]|^[ .]|[ .]$", "_", table)[:100] or "_"


class Lake:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._marker = root / "lastro.json"
        if root.exists() and not root.is_dir():
            raise LastroError(Message("lake.not_a_folder", path=str(root)))
        if escape := re.search("%[0-9A-Fa-f]{2}", str(root.absolute())):  # deltalake would take it for a URL's
            raise LastroError(Message("lake.escaped_path", path=str(root.absolute()), part=escape[0]))
        found = disk.read_json(self._marker)["format"] if self.exists else FORMAT
        if found > FORMAT:
            raise LastroError(Message("lake.too_new", found=found, known=FORMAT), Location(str(root)))

    @classmethod
    def existing(cls, root: Path) -> "Lake":
        lake = cls(root)
        if not lake.exists:
            raise LastroError(Message("lake.missing", path=str(root)))
        return lake

    @property
    def exists(self) -> bool:
        return self._marker.exists()

    def bronze(self, source: str) -> Path:
        """`source` is a table's bare name: its major versions share one Bronze."""
        return self.root / "bronze" / source

    def silver(self, table: str) -> Path:
        return self.root / "silver" / table

    def rejects(self, table: str) -> Path:
        return self.root / "rejects" / table

    def state(self, table: str) -> Path:
        return self.root / "state" / table

    def winners(self, table: str) -> Path:
        return self.state(table) / "winners"

    def work(self, source: str) -> Path:
        """Scratch space of the run that holds the lock."""
        return self.root / "work" / source

    def names(self, layer: str) -> list[str]:
        folder = self.root / layer
        return sorted(entry.name for entry in folder.iterdir() if entry.is_dir()) if folder.is_dir() else []

    @contextmanager
    def locked(self, source: str, on_wait: Callable[[], None] = lambda: None, *, wait: bool = True) -> Iterator[None]:
        """Delta lets two writers both succeed. The system frees this lock when its process dies."""
        if not self.exists:
            disk.write_json(self._marker, {"format": FORMAT})
        lock = FileLock(disk.make_folder(self.root / "locks") / f"{source}.lock")
        try:
            try:
                lock.acquire(timeout=0)
            except Timeout:
                on_wait()
                lock.acquire(timeout=_LOCK_SECONDS * wait)
        except Timeout:
            raise BusyError(Message("lake.busy", table=source)) from None
        try:
            yield
        finally:
            lock.release()


class BusyError(LastroError):
    """Another run holds the table's lock."""
