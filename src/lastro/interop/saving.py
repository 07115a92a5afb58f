"""Writes the files of `init`, `import` and `export`."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from lastro.messages import LastroError, Message, os_error
from lastro.report.whole_file import write_whole


def ended(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"


def names_folder(out: str | Path | None) -> bool:
    """One that exists, or a name that ends in a slash."""
    if out is None:
        return False
    try:
        return stat.S_ISDIR(Path(out).stat().st_mode) or str(out).endswith(("/", os.sep))
    except FileNotFoundError:
        return str(out).endswith(("/", os.sep))
    except OSError as error:  # such as a link that leads to itself
        raise os_error(error, Path(out)) from None


def save(path: Path, text: str) -> None:
    """The file may hold a person's own entries, so a full disk must not leave half of it."""
    try:
        write_whole(path, text.encode(errors="backslashreplace"))
    except OSError as error:
        raise os_error(error, path) from None


def check_free(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise LastroError(Message("init.exists", path=str(path)))


def write_new(path: Path, lines: Iterable[str]) -> None:
    text = "\n".join(lines) + "\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise os_error(error) from None
