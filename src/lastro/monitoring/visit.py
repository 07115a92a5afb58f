"""One tenant's part of a pass: check, judge against its history, and keep the report."""

import math
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from lastro.contract.model import Server
from lastro.engines.bigquery.bill import Account, Budget
from lastro.messages import LastroError, Location, Message
from lastro.monitoring import reports, service_levels
from lastro.monitoring.anomalies import anomalies
from lastro.monitoring.contracts import Examined, Watched
from lastro.monitoring.dbt_tests import DbtOutcome, DbtTests
from lastro.monitoring.deadline import Deadline
from lastro.monitoring.history import History, Pass, TableState, key_of
from lastro.monitoring.loading import Unloaded
from lastro.monitoring.settings import Settings
from lastro.monitoring.stores import Store
from lastro.monitoring.tenants import Tenant
from lastro.monitoring.terms import Terms, load_memory, save_memory
from lastro.results.check import Check, TestResult
from lastro.results.monitor import Suite, TenantResult

OWN_SUITE = "monitor"


def errors(name: str, wordings: Sequence[Message], location: Location) -> TestResult:
    """For work that could not be done."""
    checks = (
        Check(id=name, table="", column=None, kind="monitor", status="error", wording=wording, location=location)
        for wording in wordings
    )
    return TestResult(checks=tuple(checks))


@dataclass(frozen=True, kw_only=True)
class Visitor:
    """What all tenants share. Only the budget changes during a pass."""

    settings: Settings
    dbt: DbtTests | None
    store: Store
    task_id: str
    now: datetime
    stopping: threading.Event
    dry_run: bool = False
    budget: Budget | None = None

    def visit(self, tenant: Tenant) -> TenantResult:
        deadline = Deadline(self.settings.timeout, self.stopping)
        try:
            return self._visit(tenant, deadline)
        except Exception as error:  # whatever it is, the other tenants go on
            return self._with_error(TenantResult(name=tenant.name, suites=()), "tenant", _cause(error, deadline))

    def _visit(self, tenant: Tenant, deadline: Deadline) -> TenantResult:
        terms = self._terms(tenant)
        examined = {each: self._examined(each, tenant, deadline, terms.apart()) for each in self.settings.contracts}
        suites = [Suite(each.name, found.result, each.contract.owner) for each, found in examined.items()]
        suites += map(_not_loaded, self.settings.unloaded)
        result, deps = TenantResult(name=tenant.name, suites=tuple(suites)), None
        if self.dbt:
            checked, outcome = self._dbt_tests(self.dbt, tenant, deadline, terms.apart())
            result = replace(result, suites=(*suites, Suite("dbt", checked)))
            if outcome:
                result, deps = replace(result, saved=outcome.saved, dbt_output=outcome.output), outcome.deps
        if self.dry_run or self.stopping.is_set():  # an interrupted pass is no outage, and must not count as one
            return result
        result = self._with_history(result, examined)
        try:
            if terms.memory:
                save_memory(self.store, tenant.name, terms.memory)
        except LastroError as error:
            result = replace(result, warnings=(*result.warnings, Message("reuse.not_kept", cause=error.message)))
        try:
            result = reports.write_reports(self.store, result, self.task_id, self.now, deps)
        except Exception as error:  # the results must still reach the log and the chat
            return self._with_error(result, "report", Message("monitor.no_report", cause=_fault(error)))
        return reports.without_expired(self.store, result, self.now, self.settings.retention)

    def _terms(self, tenant: Tenant) -> Terms:
        settings, memory = self.settings, None
        servers = (
            [tenant.server]
            if isinstance(tenant.server, Server)
            else [s for w in settings.contracts for s in w.contract.servers]
        )
        if settings.reuse and any(server.type.lower() == "bigquery" for server in servers):
            with suppress(LastroError):  # the history will tell that the store cannot be read
                memory = load_memory(self.store, tenant.name, self.now, settings.retention)
        account = Account(tenant=tenant.name, task=self.task_id, dry_run=self.dry_run, budget=self.budget)
        return Terms(self.now, account, settings.windows, memory, self.stopping, settings.dbt_windows)

    def _examined(self, watched: Watched, tenant: Tenant, deadline: Deadline, terms: Terms) -> Examined:
        try:
            return watched.examine(tenant, terms, self.settings.samples, deadline)
        except Exception as error:
            failed = errors(watched.name, [_cause(error, deadline)], watched.contract.location)
            return Examined(replace(failed, bill=terms.account.bill))

    def _dbt_tests(
        self, dbt: DbtTests, tenant: Tenant, deadline: Deadline, terms: Terms
    ) -> tuple[TestResult, DbtOutcome | None]:
        try:
            server, left = self.dbt_server(tenant), deadline.left
            if not left:
                raise TimeoutError
            base, timeout = Path(server.location.path).parent, left if math.isfinite(left) else None
            outcome = dbt.run(tenant.name, server, base=base, now=self.now, timeout=timeout, terms=terms)
        except Exception as error:
            return errors("dbt", [_cause(error, deadline)], Location(str(self.settings.dbt_project))), None
        checks = tuple(map(_with_reason, outcome.checks))
        return TestResult(
            checks=checks, warnings=outcome.warnings, queries=outcome.queries, bill=terms.account.bill
        ), outcome

    def dbt_server(self, tenant: Tenant) -> Server:
        if isinstance(tenant.server, Server):
            return tenant.server
        servers = [each.server_for(tenant) for each in self.settings.contracts]
        if len({repr(sorted((key, node.written) for key, node in each.settings.items())) for each in servers}) != 1:
            raise LastroError(Message("monitor.dbt_server"))
        return servers[0]

    def _with_history(self, result: TenantResult, examined: dict[Watched, Examined]) -> TenantResult:
        history = History(self.store, result.name, self.now)
        try:
            history.load()
            earlier = history.earlier
            current = self._measured(result, examined, earlier)
            contracts = {each.name: each.contract for each in examined}
            suites = []
            for suite in result.suites:
                contract = contracts.get(suite.name)
                checks = service_levels.judged(suite, contract, current, earlier) if contract else suite.result.checks
                checks = (*checks, *anomalies(suite, current, earlier))
                suites.append(replace(suite, result=replace(suite.result, checks=checks)))
            result = replace(result, suites=tuple(suites), warnings=tuple(history.warnings))
            history.add(current, result, self.task_id)
        except Exception as error:  # the results must still reach the report
            return self._with_error(result, "history", Message("monitor.no_history", cause=_fault(error)))
        return result

    def _measured(self, result: TenantResult, examined: dict[Watched, Examined], earlier: Sequence[Pass]) -> Pass:
        # Not only the last pass, which lacks the tables of a contract that did not load.
        current, before = Pass(self.now), {key: state for each in earlier for key, state in each.tables.items()}
        for watched, found in examined.items():
            for table in watched.contract.tables:
                key = key_of(watched.name, table.name)
                current.tables[key] = found.state_of(table.name, before.get(key, TableState()), self.now)
        for suite in result.suites:
            for check in suite.result.checks:
                if check.failed_rows is not None:
                    current.failed_rows[key_of(suite.name, check.id)] = check.failed_rows
                if check.window_days:
                    current.windows[key_of(suite.name, check.id)] = check.window_days
        return current

    def _with_error(self, result: TenantResult, name: str, wording: Message) -> TenantResult:
        suite = Suite(OWN_SUITE, errors(name, [wording], Location(self.store.address(f"tenants/{result.name}"))))
        return replace(result, suites=(*result.suites, suite))


def _not_loaded(contract: Unloaded) -> Suite:
    wording = Message("monitor.not_loaded", cause=str(contract.error))
    return Suite(OWN_SUITE, errors(contract.name, [wording], contract.error.location or Location(contract.name)))


def _with_reason(check: Check) -> Check:
    """Reports group the checks that were skipped by their reason."""
    if check.status != "skipped" or "reason" in check.wording.params:
        return check
    return replace(check, wording=Message("check.not_run", rule=check.id, reason=check.wording))


def _fault(error: Exception) -> Message:
    return error.message if isinstance(error, LastroError) else Message("monitor.fault", error=type(error).__name__)


def _cause(error: Exception, deadline: Deadline) -> Message:
    if isinstance(error, TimeoutError) and not deadline.left:
        return Message("monitor.out_of_time", seconds=f"{deadline.seconds:g}")
    if isinstance(error, LastroError):
        return error.message
    return Message("monitor.unexpected", error=type(error).__name__)  # its words may hold a secret
