"""Runs a dbt project's tests for each tenant: those that lastro understands in shared scans, and the rest in dbt."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Self

from lastro.check.sources.servers import Secrets
from lastro.contract.model import Server
from lastro.dbt.packages import InstallError, Packages, packages_of
from lastro.dbt.process import Dbt, Deadline, OutOfTimeError
from lastro.dbt.profile import Profile
from lastro.dbt.project import Project
from lastro.dbt.suite import DbtTest, Stray
from lastro.dbt.verdicts import Verdict
from lastro.dbt.workspace import Workspace
from lastro.engines.base import EngineError, time_limit
from lastro.engines.bigquery.bill import WithheldError
from lastro.messages import LastroError, Location, Message, Notice, os_error
from lastro.monitoring import dbt_billing
from lastro.monitoring.dbt_plans import Once, Plan, cached_suite
from lastro.monitoring.dbt_servers import engine_of, profile_of
from lastro.monitoring.deadline import cancelled_when
from lastro.monitoring.terms import Terms
from lastro.results.check import Check, Outcome


@dataclass(frozen=True)
class DbtOutcome:
    checks: tuple[Check, ...]
    queries: int  # lastro's scans, and one for each test that dbt ran
    saved: int  # how many more it would have taken dbt alone
    output: str  # all that dbt printed
    deps: str | None  # the text of deps.txt
    warnings: tuple[Notice, ...] = ()


@dataclass
class _Progress:
    """How far one tenant got. A failure keeps what came before it."""

    terms: Terms
    secrets: Secrets = field(default_factory=Secrets)
    printed: list[str] = field(default_factory=list)
    deps: str | None = None
    tests: tuple[DbtTest, ...] = ()
    strays: tuple[Stray, ...] = ()
    warnings: list[Notice] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    queries: int = 0
    saved: int = 0


class DbtTests:
    """One for the whole pass, shared by its threads. `cache` is a folder that outlives the pass."""

    def __init__(self, project: Path, *, fuse: bool = True, cache: Path | None = None) -> None:
        self._folder = project
        self._fuse = fuse
        self._cache = cache
        self._packages: Once[Packages] = Once()
        self._plans: Once[Plan] = Once()

    def __enter__(self) -> Self:
        self._scratch = Path(tempfile.mkdtemp(prefix="lastro-dbt-"))
        self._project: Project | LastroError
        try:
            self._project = Project.read(self._folder.absolute())
        except LastroError as error:
            self._project = error
        except OSError as error:
            self._project = os_error(error)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def run(
        self,
        tenant: str,
        server: Server,
        *,
        base: Path,
        now: datetime,
        timeout: float | None,
        terms: Terms | None = None,
    ) -> DbtOutcome:
        """`base` is where the server's relative paths start. Whatever goes wrong comes back as `error` checks."""
        progress = _Progress(terms or Terms(now))
        failure: LastroError | None = None
        for name, value in os.environ.items():
            if name.startswith("DBT_ENV_SECRET"):
                progress.secrets.keep(value)
        variables = {"LASTRO_TENANT": tenant, "LASTRO_NOW": now.isoformat()}
        try:
            with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
                self._test(server, base, Path(folder), variables, Deadline(timeout), progress)
        except InstallError as error:
            failure, progress.deps = error, error.deps
        except LastroError as error:
            failure = error
        except OSError as error:
            failure = os_error(error)
        hidden = progress.secrets.hidden
        checks = (
            replace(check, wording=progress.secrets.scrubbed(check.wording))
            for check in self._checks(progress, failure)
        )
        deps = progress.deps and hidden(progress.deps)
        warnings = tuple(
            Notice(
                Message("dbt_tests.stray", test=each.name, missing=each.missing),
                Location(str(self._folder / each.file)),
            )
            for each in progress.strays
        )
        output = hidden("".join(progress.printed))
        return DbtOutcome(
            tuple(checks), progress.queries, progress.saved, output, deps, (*warnings, *progress.warnings)
        )

    def _test(
        self,
        server: Server,
        base: Path,
        folder: Path,
        variables: dict[str, str],
        deadline: Deadline,
        progress: _Progress,
    ) -> None:
        project = self._project
        if isinstance(project, LastroError):
            raise LastroError(project.message, project.location)
        profile = profile_of(server, progress.secrets, base, project.folder)
        dbt = Dbt(project, deadline)
        progress.printed = dbt.printed
        packages = self._packages.get((), dbt, lambda: packages_of(project, dbt, self._usable_cache()))
        progress.deps = packages.deps
        workspace = Workspace(folder / "tenant", project, packages, dbt, variables)
        fuse = self._fuse and not project.steers_dbt

        def plan_for_all() -> Plan:
            shared, anyone = Workspace(folder / "all", project, packages, dbt, {}), profile.for_any_tenant()
            suite = cached_suite(self._usable_cache(), project, packages, profile.adapter, lambda: shared.parse(anyone))
            return Plan.of(suite, profile.adapter, fuse=fuse)

        if is_tenants_own := any(each.depends_on_tenant for each in (project, *packages.unfamiliar)):
            plan = Plan.of(workspace.parse(profile), profile.adapter, fuse=fuse)
        else:
            plan = self._plans.get(profile.adapter, dbt, plan_for_all)
        progress.tests, progress.strays = plan.suite.tests, plan.suite.strays
        if not progress.tests:
            raise LastroError(Message("dbt_tests.no_tests", path=str(self._folder)))
        terms, is_billed = progress.terms, profile.adapter == "bigquery"
        for stray in dbt_billing.stray_windows(progress.tests, terms):
            if not is_tenants_own:  # or it may be another tenant's table
                raise LastroError(stray.message, stray.location)
            progress.warnings.append(stray)
        if terms.account.dry_run and not is_billed:
            verdict = dbt_billing.unrun(WithheldError(Message("bill.dry_run_elsewhere")))
            progress.verdicts = {test.unique_id: verdict for test in progress.tests}
        elif plan.scans and not (is_billed and _lacks_google_client()):
            _scan(plan, profile, server, deadline, progress)
        if not (rest := [test for test in progress.tests if test.unique_id not in progress.verdicts]):
            return
        estimates = {}
        if is_billed and (terms.account.dry_run or terms.account.budget):
            with engine_of(profile, server, terms.account) as engine:
                estimates = dbt_billing.estimated(engine, workspace.compiled(profile, rest))
        if terms.account.dry_run:
            progress.verdicts |= dbt_billing.rehearsed(terms, rest, estimates)
        else:
            verdicts, ran = dbt_billing.left_to_dbt(
                workspace, profile, plan.suite, rest, terms, estimates, deadline.left
            )
            progress.verdicts |= verdicts
            progress.queries += ran

    def _usable_cache(self) -> Path:
        """A container may have nowhere lasting to write."""
        if self._cache:
            with suppress(OSError):
                self._cache.mkdir(parents=True, exist_ok=True)
                if os.access(self._cache, os.W_OK):
                    return self._cache.absolute()
        return self._scratch / "cache"

    def _checks(self, progress: _Progress, failure: LastroError | None) -> list[Check]:
        """A failure is told once, and each test that it kept from running is listed as skipped."""
        stopped = Verdict("skipped", Message("dbt_tests.stopped"))
        checks = [
            self._check(test, progress.verdicts.get(test.unique_id, stopped), progress.terms) for test in progress.tests
        ]
        if failure:
            place = failure.location or Location(str(self._folder))
            wording = failure.message
            checks.insert(
                0, Check(id="dbt", table="", column=None, kind="dbt", status="error", wording=wording, location=place)
            )
        return checks

    def _check(self, test: DbtTest, verdict: Verdict, terms: Terms) -> Check:
        withheld: Outcome = "warned" if terms.account.dry_run else "error"
        return Check(
            id=test.name,
            table=test.table,
            column=test.column,
            kind=test.kind,
            status=verdict.status,
            wording=verdict.wording,
            location=Location(str(self._folder / test.file)),
            failed_rows=verdict.failures,
            value=verdict.failures,
            if_skipped=withheld if verdict.is_withheld else "passed",
            window_days=verdict.window_days,
            reused_from=verdict.reused_from,
        )


def _lacks_google_client() -> bool:
    """dbt may have an environment of its own, and then it can still run every test."""
    try:
        import_module("google.cloud.bigquery")
    except ImportError:
        return True
    return False


def _scan(plan: Plan, profile: Profile, server: Server, deadline: Deadline, progress: _Progress) -> None:
    with engine_of(profile, server, progress.terms.account) as engine:
        try:
            with time_limit(engine, deadline.left() or 0), cancelled_when(progress.terms.stopping, engine.cancel):
                for scan in plan.scans:
                    progress.verdicts |= dbt_billing.scanned(engine, scan, profile, deadline, progress.terms)
                    if progress.terms.stopping.is_set():
                        raise deadline.error()
        except (EngineError, OutOfTimeError):  # `scanned` lets no other error out
            raise deadline.error() from None
        finally:
            progress.queries += len(engine.queries)
            counted = sum(verdict.failures is not None for verdict in progress.verdicts.values())
            progress.saved = max(0, counted - len(engine.queries))
