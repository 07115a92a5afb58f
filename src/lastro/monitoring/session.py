"""`lastro.monitor`."""

import os
import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from lastro.engines.bigquery.bill import Budget, byte_limit
from lastro.messages import LastroError, Location, Message, did_you_mean, in_this_language
from lastro.monitoring.announcing import Announcer
from lastro.monitoring.dbt_tests import DbtTests
from lastro.monitoring.discovery import with_discovered
from lastro.monitoring.observed import conclude, observed_visit
from lastro.monitoring.reports import safe_task_id
from lastro.monitoring.settings import Settings, load_settings
from lastro.monitoring.stores import open_store
from lastro.monitoring.tenants import Tenant
from lastro.monitoring.visit import OWN_SUITE, Visitor, errors
from lastro.notify.observer import Observer, target_of
from lastro.results.monitor import MonitorResult, Suite, TenantResult

_DISCOVERY = "(discovery)"  # no tenant can have this name


def monitor(
    config: str | os.PathLike[str] = "lastro.yaml",
    *,
    tenants: str | Iterable[str] = (),
    task_id: str | None = None,
    now: datetime | None = None,
    lake: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    dry_run: bool = False,
    budget: int | str | None = None,
    on_tenant: Callable[[TenantResult], None] = lambda _: None,
    metrics_file: str | os.PathLike[str] | None = None,
) -> MonitorResult:
    """Check each tenant once, keep its report and history, and send the chat messages.

    `config` is a lastro.yaml or a project's folder. `on_tenant` is called as each tenant finishes. What goes wrong for
    a tenant shows in the result, and settings that make no sense raise `LastroError`. `budget` limits the bytes that
    BigQuery bills for the whole pass. A `dry_run` estimates them: it reads no row, keeps no report and tells no chat.
    `metrics_file` is a file or a folder for Prometheus's metrics, in place of `$LASTRO_METRICS_FILE`.
    """
    names = [tenants] if isinstance(tenants, str) else list(tenants)
    project = target_of([Path(config)])
    with (
        Observer("monitor", target_of([Path(config)], *sorted(set(names))), metrics_file, dry_run=dry_run) as observer,
        ExitStack() as stack,
    ):
        settings = load_settings(Path(config))
        settings = replace(
            settings, jobs=jobs or settings.jobs, timeout=settings.timeout if timeout is None else timeout
        )
        limit = settings.budget if budget is None else byte_limit(budget, "--budget")
        now = now or datetime.now(UTC)
        now = now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC)
        task_id = safe_task_id(task_id or secrets.token_hex(4))
        chosen, faults = _chosen(settings, names)
        lake = Path(lake or os.environ.get("LASTRO_LAKE") or "lake")
        visitor = Visitor(
            settings=settings,
            store=open_store(settings.reports, settings.folder, lake, stack),
            dbt=_dbt(settings, lake, stack),
            task_id=task_id,
            now=now,
            stopping=threading.Event(),
            dry_run=dry_run,
            budget=Budget(limit) if limit else None,
        )
        results = _visit_all(visitor, partial(observed_visit, observer, project, visitor), chosen, on_tenant)
        announcer = Announcer(visitor.store, settings.owners, all_loaded=not settings.unloaded)
        for tenant, result in () if dry_run else zip(chosen, results, strict=True):
            announcer.add(result, tenant.channel)
        if faults:
            wordings = [Message("monitor.discover_failed", cause=fault) for fault in faults]
            suite = Suite(OWN_SUITE, errors("discover", wordings, Location(str(config))))
            results.append(TenantResult(name=_DISCOVERY, suites=(suite,)))
            on_tenant(results[-1])
            announcer.add(results[-1], replace(settings.channel, notify="failure"))  # it has no history
        warnings = [] if dry_run else announcer.announce(task_id)
        outcome = MonitorResult(task_id=task_id, at=now, tenants=tuple(results), warnings=tuple(warnings), budget=limit)
        conclude(observer, outcome)
    return replace(outcome, warnings=(*outcome.warnings, *observer.warnings))


def _chosen(settings: Settings, names: Sequence[str]) -> tuple[Sequence[Tenant], list[Message]]:
    tenants, faults = with_discovered(settings)
    if not names:
        return tenants, faults
    known = {tenant.name: tenant for tenant in tenants}
    for name in names:
        if name not in known and faults:
            raise LastroError(Message("monitor.discover_failed", cause=faults[0]))
        if name not in known:
            raise LastroError(Message("monitor.unknown_tenant", name=name, hint=did_you_mean(name, known)))
    return [known[name] for name in dict.fromkeys(names)], faults


def _dbt(settings: Settings, lake: Path, stack: ExitStack) -> DbtTests | None:
    if settings.dbt_project is None:
        return None
    cache = settings.dbt_cache or lake / "dbt-cache"
    return stack.enter_context(DbtTests(settings.dbt_project, fuse=settings.fuse, cache=cache))


def _visit_all(
    visitor: Visitor,
    visit: Callable[[Tenant], TenantResult],
    tenants: Sequence[Tenant],
    on_tenant: Callable[[TenantResult], None],
) -> list[TenantResult]:
    pool = ThreadPoolExecutor(max(visitor.settings.jobs, 1), thread_name_prefix="lastro-tenant")
    try:
        futures = [pool.submit(in_this_language(visit), tenant) for tenant in tenants]
        for future in as_completed(futures):
            on_tenant(future.result())
        return [future.result() for future in futures]
    finally:
        visitor.stopping.set()
        pool.shutdown(cancel_futures=True)
