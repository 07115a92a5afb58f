"""What the CI formats print: one line of the result of `lint`, `test` or `diff`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

# error, warning and info are verdicts on the user's work; broken is a check that could not execute.
Level: TypeAlias = Literal["error", "warning", "info", "passed", "skipped", "broken"]


@dataclass(frozen=True)
class Entry:
    rule: str
    level: Level
    message: str
    file: str | None
    line: int | None
    group: str  # such as the file or the table: a JUnit suite


def repository_path(file: str) -> Path:
    """CI services want paths from the repository's root, which is where their jobs run."""
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def repository_root(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)
