"""What many tests need."""

import atexit
import json
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from lastro.cli import lastro

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SHUTDOWN = ExitStack()  # pytest closes it when the tests end, since xdist would interrupt a slow `atexit`
atexit.register(SHUTDOWN.close)


def shared(relative):
    """A path in the corpus beside the checkout. The test is skipped where that is absent."""
    if not (SHARED / relative).exists():
        pytest.skip(f"needs ../shared/{relative}")
    return SHARED / relative


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return path


def contents(folder):
    """Each file's bytes and each folder's presence, by path."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """Run the command in this process. An exception that would be a traceback fails the test."""
    result = CliRunner().invoke(lastro, [str(argument) for argument in arguments], catch_exceptions=False)
    return Finished(result.exit_code, result.stdout, result.stderr)
