"""Which files of a folder are forward migrations, and the order in which their tool runs them."""

import re
from collections.abc import Sequence
from pathlib import Path

_FLYWAY = re.compile(r"([VBU])(\d+(?:[._]\d+)*)(?:__|\.\w+$)")
_NUMBERED = re.compile(r"[vV]?(\d+(?:\.\d+)*)")
_DATED = re.compile(r"\d{4}[-_]\d\d[-_]\d\d(?:[-_T]\d\d[-_]?\d\d(?:[-_]?\d\d)?)?(?!\d)|(?:19|20)\d{6}(?:\d{4})?(?!\d)")
_BACKWARD_FOLDERS = {"down", "downs", "revert", "verify", "rollback", "rollbacks", "undo"}
_BACKWARD_FILE = re.compile(r"(?:^|\.)(?:down|undo|rollback|revert)\.", re.IGNORECASE)
_BACKWARD_TWIN = re.compile(r"(.+)[-_](?:down|undo|rollback|revert)", re.IGNORECASE)
_FIRST = re.compile(r"before[A-Z]|(?i:init|schema|structure|base|create|setup)")
_SQL = (".sql", ".ddl", ".psql", ".pgsql")
_PROGRAMS = (".java", ".kt", ".scala", ".go", ".py", ".rb", ".js", ".ts", ".cs", ".php", ".exs", ".sh")

_Key = tuple[tuple[int, ...], list[str | int]]


def is_sql(path: Path) -> bool:
    return path.suffix.lower() in _SQL


def migration_files(folder: Path) -> list[Path]:
    """Numbered migrations in a programming language are among them, so that none is passed over in silence."""
    if (folder / "sqitch.plan").is_file():
        return _planned(folder)
    everything = {path for path in folder.rglob("*") if path.is_file() and _is_searched(path.relative_to(folder))}
    files = [
        path
        for path in everything
        if (is_sql(path) or (path.suffix in _PROGRAMS and _NUMBERED.match(path.name)))
        and not _is_backward(path, everything)
    ]
    if any(_FLYWAY.match(path.name) for path in files):
        files = _from_baseline(files)
    if any(_NUMBERED.match(part) for path in files for part in path.relative_to(folder).parts):
        files = [path for path in files if not _is_dump(path)]
    return sorted(files, key=lambda path: _rank(path.relative_to(folder)))


def _is_searched(path: Path) -> bool:
    is_hidden = any(part.startswith(".") or part == "node_modules" for part in path.parts)
    return not is_hidden and _BACKWARD_FOLDERS.isdisjoint(part.lower() for part in path.parts[:-1])


def _is_backward(path: Path, everything: set[Path]) -> bool:
    if _BACKWARD_FILE.search(path.name) or ((flyway := _FLYWAY.match(path.name)) and flyway[1] == "U"):
        return True
    twin = _BACKWARD_TWIN.fullmatch(path.stem)  # `3_scale_down.sql`, by itself, goes forward
    return bool(twin and any(path.with_stem(twin[1] + ending) in everything for ending in ("", "_up", "-up")))


def _is_dump(path: Path) -> bool:
    """dbmate and Rails keep the outcome of the migrations beside them."""
    return path.name in ("schema.sql", "structure.sql") and b"schema_migrations" in path.read_bytes()


def _from_baseline(files: Sequence[Path]) -> list[Path]:
    """Flyway starts a new database from the latest `B` file, which stands for all up to its version."""
    versions = {path: _numbers(found[2]) for path in files if (found := _FLYWAY.match(path.name))}
    baseline = max((path for path in versions if path.name[0] == "B"), key=versions.__getitem__, default=None)
    if baseline is None:
        return list(files)
    return [path for path in files if path == baseline or path not in versions or versions[path] > versions[baseline]]


def _rank(path: Path) -> tuple[int, list[_Key]]:
    if flyway := _FLYWAY.match(path.name):  # whose subfolders do not count
        return 1, [(_numbers(flyway[2]), _natural(path.name))]
    if path.name.startswith("R__"):
        return 3, [((), [path.name])]
    keys = [(_version(part), _natural(part)) for part in (*path.parts[:-1], path.stem)]
    if any(version for version, _ in keys):
        return 1, keys
    return (0 if _FIRST.match(path.name) else 4 if re.match("after[A-Z]", path.name) else 2), keys


def _version(name: str) -> tuple[int, ...]:
    """One folder may have both `20170831230457` and `2017-08-31-230457`."""
    if date := _DATED.match(name):
        return (int(re.sub(r"\D", "", date[0]).ljust(14, "0")),)
    return _numbers(number[1]) if (number := _NUMBERED.match(name)) else ()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.split("[._]", version)))


def _natural(name: str) -> list[str | int]:
    return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"(\d+)", name.lower()))]


def _planned(folder: Path) -> list[Path]:
    """Sqitch keeps the earlier script of a reworked change as `NAME@TAG.sql`."""
    lines = (folder / "sqitch.plan").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    entries = [words[0].lstrip("+") for line in lines if (words := line.split()) and words[0][0] not in "%#-"]
    files = []
    for at, change in enumerate(entries):
        if not change.startswith("@"):
            later = entries[at + 1 :]
            tags = [tag for tag in later[: later.index(change)] if tag.startswith("@")] if change in later else []
            scripts = [folder / "deploy" / f"{change}{tag}.sql" for tag in (*reversed(tags), "")]
            files.append(next((script for script in scripts if script.is_file()), scripts[0]))
    return files
