"""What `test` returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal, TypeAlias

from lastro.messages import Location, Message, Notice
from lastro.results.bill import Bill

Outcome: TypeAlias = Literal["passed", "warned", "failed", "error"]
Status: TypeAlias = Literal["passed", "warned", "failed", "error", "skipped"]

STATUSES: tuple[Status, ...] = ("passed", "warned", "failed", "error", "skipped")
EXIT_CODES: dict[Outcome, int] = {"error": 2, "failed": 1, "warned": 0, "passed": 0}  # worst first


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=list(EXIT_CODES).index, default="error")


@dataclass(frozen=True)
class Sample:
    """One failing value as text, and where to find its row."""

    value: str | None
    key: Mapping[str, str | None] = field(default_factory=dict)
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Check:
    id: str
    table: str
    column: str | None
    kind: str
    status: Status
    wording: Message
    location: Location  # of the promise in the contract
    failed_rows: int | None = None
    rows: int | None = None  # how many were looked at
    value: int | Decimal | None = None  # the figure that was judged: a count, a percentage, or an age in seconds
    samples: tuple[Sample, ...] = ()
    if_skipped: Outcome = "passed"  # what skipping it makes of the whole result
    window_days: int | None = None  # only the rows of so many days were looked at
    reused_from: datetime | None = None  # the time of the pass that measured it

    @property
    def message(self) -> str:
        return str(self.wording)

    @property
    def outcome(self) -> Outcome:
        return self.if_skipped if self.status == "skipped" else self.status

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "table": self.table,
            "column": self.column,
            "kind": self.kind,
            "status": self.status,
            "failed_rows": self.failed_rows,
            "rows": self.rows,
            "value": self.value,
            "message": self.message,
            "file": self.location.path,
            "line": self.location.line,
            "samples": [vars(sample) | {"key": dict(sample.key)} for sample in self.samples],
            **({"window_days": self.window_days} if self.window_days else {}),
            **({"reused_from": self.reused_from.isoformat()} if self.reused_from else {}),
        }


@dataclass(frozen=True)
class TableSummary:
    name: str
    contract: str
    source: str | None  # where its rows were read, if they were found
    rows: int | None


@dataclass(frozen=True, kw_only=True)
class TestResult:
    __test__ = False  # for pytest, which would take it for a class of tests

    checks: tuple[Check, ...]
    tables: tuple[TableSummary, ...] = ()
    warnings: tuple[Notice, ...] = ()
    queries: int = 0  # statements that read rows
    sql: tuple[str, ...] = ()  # their text, when asked for
    left_out: int = 0  # checks that `only` did not select
    bill: Bill | None = None  # where an engine charges for queries
    delivery_warnings: tuple[Message, ...] = ()  # about lineage and metrics; they change no status

    @property
    def nothing_ran(self) -> bool:
        is_estimate = self.bill and self.bill.estimated
        return not is_estimate and all(check.status == "skipped" for check in self.checks)

    @property
    def status(self) -> Outcome:
        outcomes = {check.outcome for check in self.checks}
        if self.warnings:
            outcomes.add("warned")
        return "error" if self.nothing_ran else worst(outcomes)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    @property
    def counts(self) -> dict[Status, int]:
        seen = Counter(check.status for check in self.checks)
        return {status: seen[status] for status in STATUSES}

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "queries": self.queries,
            "summary": self.counts,
            "left_out": self.left_out,
            "tables": [vars(table).copy() for table in self.tables],
            "warnings": [str(warning) for warning in (*self.warnings, *self.delivery_warnings)],
            "checks": [check.to_dict() for check in self.checks],
            **({"bill": self.bill.to_dict()} if self.bill else {}),
            **({"sql": list(self.sql)} if self.sql else {}),
        }
