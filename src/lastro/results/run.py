"""What `run` returns. The run log keeps the same."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

Status: TypeAlias = Literal["published", "unchanged", "halted", "error"]
Outcome: TypeAlias = Literal["invalid", "duplicate", "dropped"]

OUTCOMES: tuple[Outcome, ...] = ("invalid", "duplicate", "dropped")


@dataclass(frozen=True)
class Counts:
    silver: int = 0
    invalid: int = 0
    duplicate: int = 0
    dropped: int = 0

    @property
    def rejected(self) -> int:
        return self.invalid + self.duplicate + self.dropped

    @property
    def bronze(self) -> int:
        return self.silver + self.rejected

    def __add__(self, other: Counts) -> Counts:
        return Counts(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    def to_dict(self) -> dict[str, int]:
        return {"bronze": self.bronze, "silver": self.silver, "rejected": self.rejected} | vars(self)

    @classmethod
    def from_dict(cls, counts: Mapping[str, int]) -> Counts:
        return cls(*(counts[name] for name in ("silver", *OUTCOMES)))


@dataclass(frozen=True)
class RuleCount:
    """The rows that one rule caught, and the first of them. A row with two reasons counts under both."""

    rule: str
    outcome: Outcome | Literal["warning"]
    rows: int
    message: str
    value: str | None
    file: str
    line: int | None  # a table on a server has none


@dataclass(frozen=True)
class NotRun:
    rule: str
    reason: str


@dataclass(frozen=True)
class HeldLoad:
    table: str
    load: int
    file: str
    run: str
    cause: str
    rolled_back: bool = False
    forceable: bool = True  # `--force` overrides neither an ambiguous value nor a table-wide rule


@dataclass(frozen=True)
class Changes:
    """Between two snapshots, by key. With no key, a changed row is one removed and one added."""

    added: int
    changed: int
    removed: int


@dataclass(frozen=True, kw_only=True)
class RunResult:
    run: str
    status: Status
    table: str
    message: str
    started_at: str  # ISO 8601, in UTC
    seconds: float = 0.0
    action: Literal["run", "resubmit", "rollback"] = "run"
    rows: Counts = Counts()  # of the table's active loads
    load: Counts = Counts()  # of this run's new rows
    files: tuple[str, ...] = ()  # that those came from
    warnings: tuple[str, ...] = ()
    rules: tuple[RuleCount, ...] = ()  # in the new rows or, when there are none, in those that were judged again
    not_run: tuple[NotRun, ...] = ()
    held: tuple[HeldLoad, ...] = ()
    changes: Changes | None = None
    published: bool = False  # a halted run may still have published other loads
    dry_run: bool = False
    silver: str | None = None  # the folder of the Delta table, or the table on the server
    server: str | None = None
    pipeline: str | None = None  # its file, from the lake's folder
    sql: str | None = field(default=None, repr=False)  # when asked for
    tables: tuple[RunResult, ...] = ()  # one for each pipeline, when a folder was run

    @property
    def exit_code(self) -> int:
        return {"error": 2, "halted": 1}.get(self.status, 0)

    def to_dict(self) -> dict[str, Any]:
        nested = {"rows": self.rows.to_dict(), "load": self.load.to_dict()}
        return asdict(self) | nested | {"tables": [result.to_dict() for result in self.tables]}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> RunResult:
        fields = dict(stored)
        fields |= {name: Counts.from_dict(stored[name]) for name in ("rows", "load")}
        fields |= {name: tuple(stored[name]) for name in ("files", "warnings", "tables")}
        for name, kind in (("rules", RuleCount), ("not_run", NotRun), ("held", HeldLoad)):
            fields[name] = tuple(kind(**each) for each in stored[name])
        fields["changes"] = Changes(**stored["changes"]) if stored["changes"] else None
        return cls(**fields)
