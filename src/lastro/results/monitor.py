"""What `monitor` returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from lastro.messages import Message
from lastro.results.bill import Bill, total
from lastro.results.check import EXIT_CODES, Check, Outcome, TestResult, worst

_SUMMARY_KEYS = {"passed": "pass", "warned": "warn", "failed": "fail", "error": "error", "skipped": "skip"}


def summary_of(checks: Iterable[Check]) -> dict[str, int]:
    seen: Counter[str] = Counter(check.status for check in checks)
    return {key: seen[status] for status, key in _SUMMARY_KEYS.items()} | {"total": seen.total()}


@dataclass(frozen=True)
class Suite:
    """The checks of one contract, of the dbt project, or of the pass itself."""

    name: str
    result: TestResult
    owner: str | None = None


@dataclass(frozen=True, kw_only=True)
class TenantResult:
    name: str
    suites: tuple[Suite, ...]
    saved: int = 0  # queries that dbt would have sent, and the shared scans spared
    dbt_output: str = ""
    report: str | None = None  # the path or address of the text report, if it could be written
    deleted: tuple[str, ...] = ()  # reports past their retention
    warnings: tuple[Message, ...] = ()  # about history and retention; they change no status

    @cached_property
    def combined(self) -> TestResult:
        results = [suite.result for suite in self.suites]
        return TestResult(
            checks=tuple(check for result in results for check in result.checks),
            tables=tuple(table for result in results for table in result.tables),
            warnings=tuple(warning for result in results for warning in result.warnings),
            queries=sum(result.queries for result in results),
            bill=total(result.bill for result in results),
        )

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.combined.checks

    @property
    def bill(self) -> Bill | None:
        return self.combined.bill

    @property
    def queries(self) -> int:
        return self.combined.queries

    @property
    def status(self) -> Outcome:
        return self.combined.status

    @property
    def summary(self) -> dict[str, int]:
        return summary_of(self.checks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status,
            "report": self.report,
            "queries": self.queries,
            "queries_saved": self.saved,
            "summary": self.summary,
            "deleted": list(self.deleted),
            "warnings": [str(warning) for warning in (*self.combined.warnings, *self.warnings)],
            **({"bill": self.bill.to_dict()} if self.bill else {}),
        }


@dataclass(frozen=True, kw_only=True)
class MonitorResult:
    task_id: str
    at: datetime
    tenants: tuple[TenantResult, ...]
    warnings: tuple[Message, ...] = ()  # about chat messages; they change no status
    budget: int | None = None  # in bytes

    @property
    def bill(self) -> Bill | None:
        return total(tenant.bill for tenant in self.tenants)

    @property
    def status(self) -> Outcome:
        return worst(tenant.status for tenant in self.tenants)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "task_id": self.task_id,
            "at": self.at.isoformat(),
            "warnings": [str(warning) for warning in self.warnings],
            "tenants": [tenant.to_dict() for tenant in self.tenants],
            **({"bill": self.bill.to_dict() | {"budget": self.budget}} if self.bill else {}),
        }
