"""What the reports of `test` have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lastro.messages import Message
from lastro.report.bill import bill_sentences
from lastro.report.findings import Entry, Level
from lastro.report.words import tally
from lastro.results.check import Check, Sample, Status, TableSummary, TestResult

_GRAVEST_FIRST: tuple[Status, ...] = ("error", "failed", "warned")
_LEVELS: dict[Status, Level] = {
    "passed": "passed",
    "warned": "warning",
    "failed": "error",
    "error": "broken",
    "skipped": "skipped",
}


@dataclass(frozen=True)
class Unrun:
    """The checks that were skipped for one reason."""

    reason: str
    checks: list[Check]


def problems(checks: Sequence[Check]) -> list[Check]:
    return [check for status in _GRAVEST_FIRST for check in checks if check.status == status]


def unrun(checks: Sequence[Check]) -> list[Unrun]:
    groups: dict[str, list[Check]] = {}
    for check in checks:
        if check.status == "skipped":
            groups.setdefault(str(check.wording.params["reason"]), []).append(check)
    return [Unrun(reason, members) for reason, members in groups.items()]


def heading(table: TableSummary) -> str:
    if table.source is None:
        return table.name
    if table.rows is None:
        return str(Message("test_report.table", table=table.name, source=table.source))
    return str(Message("test_report.table_rows", table=table.name, source=table.source, rows=table.rows))


def totals(result: TestResult) -> str:
    counts = [tally(status, n) for status, n in result.counts.items() if n]
    left_out = Message("test_report.left_out", count=result.left_out) if result.left_out else None
    line = Message(
        "test_report.totals", checks=len(result.checks), counts=counts or 0, queries=result.queries, left_out=left_out
    )
    notes = [str(line), *([str(Message("check.nothing_ran"))] * result.nothing_ran)]
    if any(check.status == "skipped" and check.outcome == "failed" for check in result.checks):
        notes.append(str(Message("test_report.strict")))
    return " ".join([*notes, *bill_sentences(result.bill)])


def sample_count(check: Check) -> str:
    return str(Message("test_report.samples", shown=len(check.samples), of=check.failed_rows))


def sample_value(sample: Sample) -> str:
    """In quotes where its edges would not show."""
    value, null = sample.value, str(Message("test_report.null"))
    if value is None:
        return null
    return value if value and value == value.strip() and value != null else f'"{value}"'


def sample_place(sample: Sample) -> str:
    line = [f"{sample.file}:{sample.line}"] if sample.line else []
    return ", ".join([*line, *(f"{name}={sample_value(Sample(value))}" for name, value in sample.key.items())])


def entries(result: TestResult) -> Iterator[Entry]:
    """For the CI formats. They hold no sample, since more people read a CI log than may read the data."""
    for warning in result.warnings:
        place = warning.location
        yield Entry(warning.message.id, "warning", str(warning.message), place.path, place.line, place.path)
    for check in result.checks:
        level = "error" if check.outcome == "failed" else _LEVELS[check.status]
        yield Entry(check.id, level, check.message, check.location.path, check.location.line, check.table)
    if result.nothing_ran:
        yield Entry("nothing-ran", "broken", str(Message("check.nothing_ran")), None, None, "lastro")
