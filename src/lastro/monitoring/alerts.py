"""What a chat message says: of one tenant, or of all that share the webhook. It holds no value from the data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lastro.messages import Message
from lastro.monitoring.news import News
from lastro.notify.payloads import Alert
from lastro.report.monitor_text import LABELS, counted
from lastro.report.words import word
from lastro.results.check import Check, Status, worst
from lastro.results.monitor import TenantResult, summary_of

_GRAVITY: tuple[Status, ...] = ("failed", "error", "warned")
_NAMES_SHOWN = 5
# Errors whose wording quotes no engine, which in turn might quote a value.
_PLAIN_ERRORS = (
    "monitor.out_of_time",
    "monitor.no_engine",
    "monitor.which_server",
    "monitor.dbt_server",
    "dbt_tests.out_of_time",
    "dbt_tests.no_tests",
    "dbt_tests.no_program",
)


@dataclass(frozen=True)
class Told:
    """A tenant, with only the suites that this chat may see."""

    tenant: TenantResult
    news: News


def alert_of(entries: Sequence[Told], task_id: str, reports: str) -> Alert:
    """`reports` is the folder of all tenants."""
    tenants = [entry.tenant for entry in entries]
    checks = [check for tenant in tenants for check in tenant.checks]
    status = worst(tenant.status for tenant in tenants)
    totals = Message("monitor.alert.totals", checks=len(checks), counts=counted([c.status for c in checks]) or 0)
    suites = [suite for tenant in tenants for suite in tenant.suites if suite.owner]
    troubled = [suite for suite in suites if suite.result.status != "passed"]
    owners = sorted({str(suite.owner) for suite in troubled or suites})
    footer = [Message("monitor.alert.owner", owners=owners)] if owners else []
    facts: dict[str, object] = {"status": status, "task_id": task_id, "summary": summary_of(checks), "owners": owners}
    if len(tenants) == 1:
        title = Message("monitor.alert.tenant", tenant=tenants[0].name, status=word(status))
        footer += [Message("monitor.alert.report", place=tenants[0].report)] if tenants[0].report else []
        facts |= {"tenant": tenants[0].name, "report": tenants[0].report}
    else:
        title = Message("monitor.alert.digest", tenants=len(tenants), counts=counted([t.status for t in tenants]))
        footer.append(Message("monitor.alert.reports", place=reports))
        facts |= {"tenants": {tenant.name: tenant.status for tenant in tenants}, "reports": reports}
    items = [str(item) for item in _items(entries)]
    return Alert(str(title), str(totals), items, [str(line) for line in footer], facts)


def _items(entries: Sequence[Told]) -> Iterator[Message]:
    """What is new, what has recovered, then the rest: each by gravity, by tenants and by rows."""
    groups: dict[tuple[str, str, Status], list[tuple[str, Check]]] = defaultdict(list)
    recovered: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in entries:
        for suite in entry.tenant.suites:
            for check in suite.result.checks:
                if check.outcome != "passed":
                    groups[suite.name, check.id, check.outcome].append((entry.tenant.name, check))
        for mended in sorted(entry.news.recovered):
            recovered[mended].append(entry.tenant.name)
    new = {failure for entry in entries for failure in entry.news.new}
    ranked = sorted(
        groups,
        key=lambda key: (_GRAVITY.index(key[2]), -len(groups[key]), -sum(c.failed_rows or 0 for _, c in groups[key])),
    )
    for key in ranked:
        if key in new:
            yield Message("monitor.alert.new", item=_problem(groups[key], len(entries)))
    for (_, check_id), names in recovered.items():
        where = Message("monitor.alert.where", count=len(names), of=len(entries), names=_some(names))
        yield Message("monitor.alert.recovered", check=check_id, where=where if entries[1:] else None)
    yield from (_problem(groups[key], len(entries)) for key in ranked if key not in new)
    if notices := {str(notice) for entry in entries for notice in entry.tenant.combined.warnings}:
        yield Message("monitor.alert.notices", label=LABELS["warned"], count=len(notices))


def _problem(found: Sequence[tuple[str, Check]], tenants: int) -> Message:
    check = found[0][1]
    label = LABELS[check.outcome]
    if tenants == 1:
        is_plain = check.status in ("failed", "warned") or check.wording.id in _PLAIN_ERRORS
        finding = check.wording if is_plain else Message("monitor.alert.see_report")
        if check.wording.id == "monitor.not_loaded":  # the parser's words may quote a password
            finding = Message("monitor.alert.not_loaded")
        return Message("monitor.alert.problem", label=label, check=check.id, finding=finding)
    names = list(dict.fromkeys(name for name, _ in sorted(found, key=lambda each: -(each[1].failed_rows or 0))))
    where = Message("monitor.alert.where", count=len(names), of=tenants, names=_some(names))
    return Message("monitor.alert.grouped", label=label, check=check.id, status=word(check.outcome), where=where)


def _some(names: Sequence[str]) -> list[str | Message]:
    rest = len(names) - _NAMES_SHOWN
    return [*names[:_NAMES_SHOWN], *([Message("monitor.alert.more", count=rest)] if rest > 0 else [])]
