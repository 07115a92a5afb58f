"""Starts dbt as a program of its own, so that any dbt from 1.7 on serves."""

import os
import re
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lastro.dbt.project import Project
from lastro.messages import LastroError, Message, formats

_FIXED = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_USE_COLORS": "false",
    "DBT_LOG_LEVEL_FILE": "none",  # its log file would hold what the environment gave it
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",  # or a dbt that is stopped would take its output with it
}
_PASSED_ON = ("DBT_ENV_", "DBT_PACKAGE_HUB_URL")


class OutOfTimeError(LastroError):
    """The tenant's time is up. Another tenant may still try the same work."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._end = None if seconds is None else time.monotonic() + seconds

    def left(self) -> float | None:
        """Seconds, or `None` for no limit. Raises once there are none."""
        left = None if self._end is None else self._end - time.monotonic()
        if left is not None and left <= 0:
            raise self.error()
        return left

    def error(self) -> OutOfTimeError:
        return OutOfTimeError(Message("dbt_tests.out_of_time", seconds=f"{round(self._seconds or 0, 1):g}"))


def find_dbt() -> Path:
    named = os.environ.get("LASTRO_DBT_EXECUTABLE")
    found = shutil.which(named) if named else shutil.which("dbt") or shutil.which("dbt", path=_own_scripts())
    if found is None:
        raise LastroError(Message("dbt_tests.bad_program", path=named) if named else Message("dbt_tests.no_program"))
    return Path(found).absolute()


def _own_scripts() -> str:
    """cron starts lastro by its full path, with a PATH that lacks its environment."""
    return sysconfig.get_path("scripts")


@dataclass(frozen=True)
class Finished:
    code: int
    output: str

    @property
    def cause(self) -> str:
        """What dbt said of the error that stopped it, on one line."""
        _, found, rest = self.output.partition("Encountered an error")
        said = rest.partition("\n")[2] if found else "\n".join(self.output.strip().splitlines()[-3:])
        if found:  # up to dbt's next entry, which starts with the time
            said = re.split(r"(?m)^\d\d:\d\d:\d\d |Traceback \(most recent", said)[0]
        return one_line(said) or f"exit code {self.code}"


def one_line(text: str, most: int = 500) -> str:
    return formats.cut(" ".join(text.split()).rstrip("."), most)


class Dbt:
    """dbt for one tenant: it keeps to the deadline, and gathers all that dbt prints."""

    def __init__(self, project: Project, deadline: Deadline) -> None:
        self.deadline = deadline
        self.printed: list[str] = []
        self._project = project

    def run(self, arguments: Sequence[str], folder: Path, variables: Mapping[str, str] | None = None) -> Finished:
        """`folder` is the project, and holds the profile and the artifacts too."""
        places = {"DBT_PROFILES_DIR": folder, "DBT_TARGET_PATH": folder / "target", "DBT_LOG_PATH": folder / "logs"}
        environment = self._inherited() | _FIXED | {name: str(path) for name, path in places.items()}
        try:
            done = subprocess.run(
                [find_dbt(), *arguments],
                cwd=folder,
                env=environment | dict(variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=self.deadline.left(),
                check=False,
            )
        except subprocess.TimeoutExpired as expired:
            self.printed.append((expired.output or b"").decode(errors="replace"))
            raise self.deadline.error() from None
        self.printed.append(done.stdout.decode(errors="replace"))
        return Finished(done.returncode, self.printed[-1])

    def _inherited(self) -> dict[str, str]:
        """Without dbt's own settings, which could pick other tests or another target, unless the project reads them."""
        declared = (self._project.folder / name for name in ("packages.yml", "dependencies.yml"))
        code = self._project.code + "".join(path.read_text("utf-8", "replace") for path in declared if path.is_file())
        return {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("DBT_") or name.startswith(_PASSED_ON) or name in code
        }
