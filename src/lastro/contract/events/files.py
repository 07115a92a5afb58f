"""One side's files: those on disk, at a commit or in a registry. A schema reads what it refers to only from here."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from lastro.contract.document import Node
from lastro.contract.linked_files import path_beside
from lastro.contract.yaml_loader import MAX_BYTES, parse_document
from lastro.messages import LastroError, Location, Message, os_error

FOREIGN_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})


class Files(ABC):
    """A path is spelled as findings show it."""

    @abstractmethod
    def find(self, path: str) -> bytes | None:
        """`None` when there is no such file."""

    @abstractmethod
    def under(self, folder: str, suffix: str) -> list[str]:
        """The files with this suffix in a folder and below it, sorted."""

    def read(self, path: str) -> bytes:
        data = self.find(path)
        if data is None:
            raise LastroError(Message("file.missing", path=path))
        if len(data) > MAX_BYTES:
            raise LastroError(Message("yaml.too_large", limit=MAX_BYTES), Location(path))
        return data

    def document(self, path: str) -> Node:
        return parse_document(self.read(path), path)

    def linked(self, link: str, beside: str) -> str:
        """The path of the file that `beside` refers to. An empty link is that file itself."""
        name = unquote(link.removeprefix("file://"))
        return path_beside(name, beside) if name else beside

    def imported(self, name: str, beside: str) -> str | None:
        """The file that is named from a root, which is the nearest folder above `beside` that has it."""
        paths = (os.path.normpath(folder / name) for folder in folders_above(beside))
        return next((path for path in paths if self.find(path) is not None), None)

    def neighbours(self, path: str, suffix: str) -> list[str]:
        """The other files that may define a name which this one uses."""
        return [each for each in self.under(str(Path(path).parent), suffix) if Path(each) != Path(path)]


class Disk(Files):
    def find(self, path: str) -> bytes | None:
        # Opening a pipe or a device could wait for ever.
        if not os.path.isfile(path):  # noqa: PTH113 (Path raises on a name that is too long)
            return None
        try:
            with Path(path).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise os_error(error, path) from None

    def under(self, folder: str, suffix: str) -> list[str]:
        return sorted(self._walk(folder, suffix))

    def _walk(self, folder: str, suffix: str) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = filter(is_searched, folders)
            yield from (os.path.normpath(Path(parent, name)) for name in names if name.lower().endswith(suffix))


class Held(Files):
    """Files that are not on disk, or not as they are there, by the paths that they would have."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = {os.path.abspath(path): data for path, data in contents.items()}  # noqa: PTH100

    def find(self, path: str) -> bytes | None:
        return self._contents.get(os.path.abspath(path))  # noqa: PTH100

    def under(self, folder: str, suffix: str) -> list[str]:
        top = os.path.abspath(folder).rstrip(os.sep) + os.sep  # noqa: PTH100
        inside = (Path(path.removeprefix(top)) for path in self._contents if path.startswith(top))
        wanted = (each for each in inside if each.name.lower().endswith(suffix))
        return sorted(os.path.normpath(folder / each) for each in wanted if all(map(is_searched, each.parts[:-1])))


def is_searched(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in FOREIGN_FOLDERS


def folders_above(path: str) -> Iterator[Path]:
    """The file's own first, and each spelled from there, so that a relative path stays relative."""
    folder = Path(path).parent
    return (folder.joinpath(*[".."] * height) for height in range(len(Path(os.path.abspath(folder)).parts)))  # noqa: PTH100
