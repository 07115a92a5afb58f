"""Reads files as git has them, in a number of calls that does not grow with theirs."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from lastro.contract.events.ownership import git_environment
from lastro.contract.yaml_loader import MAX_BYTES
from lastro.messages import LastroError, Message


@dataclass(frozen=True)
class Revision:
    commit: str
    day: date
    name: str  # that the file had then


@dataclass(frozen=True)
class Repository:
    """Files are named as git names them: from the root, with forward slashes."""

    root: Path

    @classmethod
    def around(cls, path: Path) -> Repository:
        folder = next(each for each in (path.resolve(), *path.resolve().parents) if each.is_dir())
        try:
            root = _git(folder, "rev-parse", "--show-toplevel")
        except subprocess.CalledProcessError as error:
            raise LastroError(Message("diff.no_repository", path=str(path), cause=_cause(error))) from None
        return cls(Path(os.fsdecode(root.removesuffix(b"\n"))).resolve())

    def name_of(self, path: Path) -> str:
        if not path.resolve().is_relative_to(self.root):
            raise LastroError(Message("diff.outside_repository", path=str(path), root=str(self.root)))
        return path.resolve().relative_to(self.root).as_posix()

    def commit(self, ref: str) -> str:
        try:
            found = _git(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        except subprocess.CalledProcessError:
            if self.is_shallow():
                raise LastroError(Message("diff.shallow_ref", ref=ref)) from None
            raise LastroError(Message("diff.unknown_ref", ref=ref)) from None
        return found.decode().strip()

    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository").strip() == b"true"

    def working_files(self) -> list[str]:
        """Those that are tracked, and the new ones that are not ignored."""
        listed = self._ask("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return sorted({os.fsdecode(name) for name in listed.split(b"\0") if name})

    def files_at(self, commit: str) -> dict[str, str]:
        """The object behind each plain file that is small enough to be a contract."""
        files = {}
        for entry in filter(None, self._ask("ls-tree", "-r", "-z", "--long", commit).split(b"\0")):
            facts, _, name = entry.partition(b"\t")
            mode, _, blob, size = facts.decode().split()
            if mode.startswith("100") and int(size) <= MAX_BYTES:
                files[os.fsdecode(name)] = blob
        return files

    def contents(self, objects: Sequence[str]) -> list[bytes | None]:
        answer = self._ask("cat-file", "--batch", given=b"".join(os.fsencode(name) + b"\n" for name in objects))
        found: list[bytes | None] = []
        start = 0
        for _ in objects:
            end = answer.index(b"\n", start)
            size = answer[start:end].rpartition(b" ")[2]
            found.append(answer[end + 1 : end + 1 + int(size)] if size.isdigit() else None)
            start = end + 1 + (int(size) + 1 if size.isdigit() else 0)
        return found

    def revisions(self, commit: str, name: str) -> list[Revision]:
        """Those that were on the branch itself, newest first, through the file's renames."""
        options = ("--follow", "--first-parent", "--no-show-signature", "--format=%x01%H %ct", "--name-only", "-z")
        revisions = []
        for entry in self._ask("log", *options, commit, "--", name).split(b"\1")[1:]:
            heading, _, then = entry.partition(b"\0")
            found, seconds = heading.decode().split()
            day = datetime.fromtimestamp(int(seconds), UTC).date()
            revisions.append(Revision(found, day, os.fsdecode(then.strip(b"\n\0")) or name))
        return revisions

    def commits_touching(self, commit: str, names: Sequence[str], suffix: str = "") -> list[str]:
        """Those on the branch itself that changed a file of this suffix at or under these names, newest first."""
        options = ("--first-parent", "--no-show-signature", "--format=%x01%H", "--name-only", "-z")
        entries = (entry.split(b"\0") for entry in self._ask("log", *options, commit, "--", *names).split(b"\1")[1:])
        return [found.decode() for found, *files in entries if any(file.endswith(suffix.encode()) for file in files)]

    def _ask(self, *arguments: str, given: bytes = b"") -> bytes:
        try:
            return _git(self.root, *arguments, given=given)
        except subprocess.CalledProcessError as error:
            raise LastroError(Message("diff.git_failed", command=arguments[0], cause=_cause(error))) from None


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    command, environment = ["git", "--literal-pathspecs", *arguments], git_environment()
    try:
        return subprocess.run(command, cwd=folder, env=environment, input=given, capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise LastroError(Message("diff.no_git")) from None


def _cause(error: subprocess.CalledProcessError) -> str:
    return " ".join(os.fsdecode(error.stderr).split())
