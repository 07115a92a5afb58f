"""The result of `test` for a terminal: what went wrong, what was not run, and the totals."""

import click

from lastro.report import check_parts as parts
from lastro.report.terminal import aligned, coloured, dim, shortened, visible
from lastro.report.words import word
from lastro.results.check import STATUSES, Check, Status, TestResult


def render(result: TestResult, *, verbose: bool = False) -> str:
    """`verbose` lists the checks that passed too."""
    passed = [check for check in result.checks if check.status == "passed" and verbose]
    blocks = [
        *([visible(statement, keep_lines=True) + ";"] for statement in result.sql),
        [click.style(visible(parts.heading(table)), bold=True) for table in result.tables],
        [f"{_label('passed')}{visible(check.id)}  {dim(visible(check.message))}" for check in passed],
        *map(_problem, parts.problems(result.checks)),
        [_label("warned") + visible(str(warning)) for warning in result.warnings],
        *map(_unrun, parts.unrun(result.checks)),
        [_label(result.status) + parts.totals(result)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _label(status: Status) -> str:
    return coloured(word(status).upper(), status) + " " * (_indent() - len(word(status)))


def _indent() -> int:
    return max(len(word(status)) for status in STATUSES) + 2


def _problem(check: Check) -> list[str]:
    lines = [f"{_label(check.status)}{visible(check.id)}  {dim(visible(str(check.location)))}"]
    lines.append(" " * _indent() + visible(check.message))
    if check.samples:
        rows = [[shortened(parts.sample_value(s), 100), dim(visible(parts.sample_place(s)))] for s in check.samples]
        lines += [" " * _indent() + dim(parts.sample_count(check)), *aligned(rows, indent=_indent() + 2)]
    return lines


def _unrun(group: parts.Unrun) -> list[str]:
    ids = visible(", ".join(check.id for check in group.checks))
    place = "" if group.checks[1:] else f"  {dim(visible(str(group.checks[0].location)))}"
    return [_label("skipped") + ids + place, " " * _indent() + visible(group.reason)]
