"""The result of `monitor` as a short log, and as one tenant's whole report."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

import click

from lastro.messages import Message, formats
from lastro.report import check_parts, check_text
from lastro.report.bill import job_blocks
from lastro.report.terminal import visible
from lastro.report.words import tally, word
from lastro.results.check import Status
from lastro.results.monitor import MonitorResult, TenantResult

# dbt's words, which people search their logs for in any language.
LABELS: dict[Status, str] = {"passed": "PASS", "warned": "WARN", "failed": "FAIL", "error": "ERROR", "skipped": "SKIP"}
_LONGEST_LINE = 400


def log_lines(tenant: TenantResult) -> Iterator[str]:
    for check in check_parts.problems(tenant.checks):
        yield _line(check.status, tenant.name, f"{check.id}: {check.message}")
    for check in tenant.checks:
        if check.status == "skipped" and check.outcome != "passed":
            yield _line(check.outcome, tenant.name, check.message)
    for notice in tenant.combined.warnings:
        yield _line("warned", tenant.name, str(notice))
    place = Message("monitor.log.report", place=tenant.report) if tenant.report else None
    yield visible(str(Message("monitor.log.tenant", tenant=tenant.name, totals=_totals(tenant), report=place)))


def overall(result: MonitorResult) -> Message:
    return Message(
        "monitor.log.overall", tenants=len(result.tenants), counts=counted([t.status for t in result.tenants])
    )


def counted(statuses: list[Status]) -> list[Message]:
    seen = Counter(statuses)
    return [tally(each, seen[each]) for each in LABELS if seen[each]]


def heading(tenant: TenantResult, task_id: str, at: datetime) -> str:
    status = word(tenant.status)
    return str(Message("monitor.report.title", tenant=tenant.name, status=status, task=task_id, at=at.isoformat()))


def report(tenant: TenantResult, task_id: str, at: datetime) -> str:
    blocks = [visible(heading(tenant, task_id, at)), click.unstyle(check_text.render(tenant.combined, verbose=True))]
    if tenant.saved:
        blocks.append(str(Message("monitor.saved", saved=tenant.saved)))
    blocks += job_blocks(tenant.combined.bill)
    blocks += (visible(str(warning)) for warning in tenant.warnings)
    if tenant.dbt_output:
        blocks += [str(Message("monitor.report.dbt")), plain_output(tenant)]
    return "\n\n".join(blocks) + "\n"


def plain_output(tenant: TenantResult) -> str:
    return "\n".join(visible(line.expandtabs()) for line in click.unstyle(tenant.dbt_output).splitlines())


def _totals(tenant: TenantResult) -> str:
    totals = check_parts.totals(tenant.combined)
    return f"{totals} {Message('monitor.saved', saved=tenant.saved)}" if tenant.saved else totals


def _line(status: Status, tenant: str, text: str) -> str:
    text = formats.cut(" ".join(text.split()), _LONGEST_LINE)
    return visible(f"{LABELS[status]:<5} {tenant}  {text}")
