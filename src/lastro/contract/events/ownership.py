"""Which of the schemas that a search comes upon are the project's own, and not a vendor's or a tool's."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from lastro.contract.events.files import is_searched

VENDOR_FOLDERS = ("vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "bower_components")


def foreign(root: Path, searched: Mapping[str, str]) -> set[str]:
    """Files are named from `root`, each with the folder that was searched, whose own name does not count."""
    in_submodules = {name for name, folder in searched.items() if _is_in_submodule(root, name, folder)}
    searched = {name: folder for name, folder in searched.items() if name not in in_submodules}
    if not searched:
        return in_submodules
    said = _git(root, ["check-attr", "lastro", "linguist-vendored"], list(searched))
    marks = dict(zip(zip(said[::3], said[1::3], strict=True), said[2::3], strict=True))
    ignored = set(_git(root, ["check-ignore"], [*searched, *(f"{each}/" for each in set(searched.values()))]))

    def is_foreign(name: str, folder: str) -> bool:
        if (wish := marks.get((name, "lastro"), "unspecified")) != "unspecified":
            return wish in ("unset", "false")
        between = PurePath(name).parent.relative_to(folder).parts
        return (
            marks.get((name, "linguist-vendored")) in ("set", "true")
            or (name in ignored and f"{folder}/" not in ignored)
            or any(part.lower() in VENDOR_FOLDERS or not is_searched(part) for part in between)
        )

    return in_submodules | {name for name, folder in searched.items() if is_foreign(name, folder)}


def git_environment() -> dict[str, str]:
    """In a hook git sets these two for its own working directory, which is not ours."""
    return {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE")}


def _is_in_submodule(root: Path, name: str, folder: str) -> bool:
    between = PurePath(name).relative_to(folder).parents[:-1]
    return any((root / folder / each / ".git").is_file() for each in between)


def _git(folder: Path, command: Sequence[str], names: Sequence[str]) -> list[str]:
    """Nothing, where there is no git or no repository."""
    arguments = ["git", command[0], "-z", "--stdin", *command[1:]]
    given = b"".join(os.fsencode(name) + b"\0" for name in names)
    try:
        ran = subprocess.run(
            arguments, cwd=folder, env=git_environment(), input=given, capture_output=True, check=False
        )
    except OSError:
        return []
    return [os.fsdecode(each) for each in ran.stdout.split(b"\0")[:-1]]
