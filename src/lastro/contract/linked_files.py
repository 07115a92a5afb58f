"""The files that a contract points at. Only local ones are read, never the network."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from lastro.messages import LastroError, Message


def local_file(link: str, beside: str) -> str:
    """The path of a link in the file `beside`. An empty link is that file itself."""
    name = unquote(link.removeprefix("file://")) if link.startswith("file://") else link
    if not name:
        return os.path.normpath(beside)
    path = path_beside(name, beside)
    # Opening a pipe or a device could wait for ever.
    if not os.path.isfile(path):  # noqa: PTH113 (Path raises on a name that is too long)
        raise LastroError(Message("file.missing", path=path))
    return path


def path_beside(name: str, beside: str) -> str:
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://|[/\\]{2}", name):
        raise LastroError(Message("ref.remote"))
    return os.path.normpath(Path(beside).parent / name)
