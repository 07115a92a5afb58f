"""The DuckDB in which files and frames are tested."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.rules import sql

_RESERVED_CATALOGS = ("main", "memory", "system", "temp")


class Embedded:
    def __init__(self, engine: DuckDB, scratch: Path) -> None:
        self.engine = engine
        self._scratch = scratch
        self._readable: list[Path] = []
        self._catalogs: dict[Path, str] = {}
        self._views: set[str] = set()
        self._serial = count(1)

    def new_name(self) -> str:
        return f"lastro_{next(self._serial)}"

    def new_path(self) -> Path:
        return self._scratch / self.new_name()

    def allow(self, files: Iterable[Path]) -> None:
        self._readable += files

    def confine(self) -> None:
        """Call it once all data is open, and before any SQL of a contract's runs."""
        self.engine.confine(self._readable)

    def view(self, query: exp.Query, name: str | None = None) -> exp.Table:
        """Under the name asked for, unless an earlier view has it."""
        name = name if name and name.lower() not in self._views else self.new_name()
        self._views.add(name.lower())
        temporary = exp.Properties(expressions=[exp.TemporaryProperty()])
        self.engine.execute(
            exp.Create(this=sql.table(name), kind="VIEW", expression=query.copy(), properties=temporary)
        )
        return sql.table(name, "main", "temp")

    def catalog(self, path: Path) -> str:
        """A database file goes by its own name, as its views and its contract's SQL expect."""
        file = path.resolve()
        if file not in self._catalogs:
            is_taken = path.stem.lower() in (*_RESERVED_CATALOGS, *map(str.lower, self._catalogs.values()))
            name = self.new_name() if is_taken else path.stem
            self.engine.attach(file, name)
            self._catalogs[file] = name
        return self._catalogs[file]
