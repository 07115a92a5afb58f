"""`lastro.test`."""
# ruff: noqa: PT028

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

from lastro.check import failures
from lastro.check.dataset import Dataset
from lastro.check.failed_rows import Write, failed_rows_file, header_of
from lastro.check.judging import judge
from lastro.check.measuring import Measurements, measure
from lastro.check.planning import Plan, Planner, Prospect, home_server
from lastro.check.request import Request, as_paths, contracts_at, data_by_table
from lastro.check.selection import Selection
from lastro.check.sources.opener import Opener
from lastro.contract.document import Node
from lastro.contract.model import Contract, Server
from lastro.messages import LastroError, Location, Message, Notice
from lastro.pipeline.locales import locale_named
from lastro.results.check import Check, TableSummary, TestResult
from lastro.rules.model import KeyRule, RowRule

PathLike: TypeAlias = str | os.PathLike[str]

# These say how a contract was read. Its other notices tell of a promise that has no effect.
_HARMLESS_NOTICES = ("contract.flat", "contract.read_as_list", "contract.read_as_entry")


def test(
    contract: PathLike | Iterable[PathLike],
    data: Any = None,
    *,
    server: str | None = None,
    where: str | None = None,
    only: str | Iterable[str] = (),
    samples: int = 5,
    failed_rows: PathLike | None = None,
    now: datetime | None = None,
    strict: bool = False,
    show_sql: bool = False,
    locale: str | None = None,
    memory_limit: int | None = None,
) -> TestResult:
    """Check data against one or more contracts.

    `data` is a path, a pattern, a list of those or a frame; or a dict from table names to any of these. Without it,
    the contract's `server` is read. Data that breaks the contract or cannot be read shows in the result, and a
    request that makes no sense raises `LastroError`.
    """
    prospects = [Prospect(each) for each in contracts_at(as_paths(contract))]
    selection = Selection.read([only] if isinstance(only, str) else only)
    selection.require_matches([rule for each in prospects for rules in each.rules.values() for rule in rules])
    wanted = [
        table
        for each in prospects
        for at, table in enumerate(each.contract.tables)
        if selection.may_take(each.rules[at])
    ]
    if not wanted:
        raise LastroError(Message("check.only_disjoint"))
    known = [each.contract for each in prospects] + [to.contract for each in prospects for to in each.referred()]
    now = now or datetime.now(UTC)
    request = Request(
        data=data_by_table(data, wanted, known),
        server=server,
        where=where,
        selection=selection,
        samples=max(samples, 0),
        now=now if now.tzinfo else now.replace(tzinfo=UTC),
        strict=strict,
        locale=locale_named(Node(locale, Location("--locale"), "locale", locale)) if locale else None,
        memory_limit=memory_limit,
        output=Path(failed_rows) if failed_rows else None,
    )
    involved = [each for each in prospects if any(map(selection.may_take, each.rules.values()))]
    servers = [home_server(each.contract, request) for each in involved]
    columns = [column.name for table in wanted for column in table.columns]
    with failed_rows_file(request.output, columns) if request.output else nullcontext() as write:
        session = _Session(request, write, show_sql)
        for prospect, home in zip(involved, servers, strict=True):
            session.test(prospect, home)
    uninvolved = (rules for each in prospects if each not in involved for rules in each.rules.values())
    return session.result(left_out=sum(map(len, uninvolved)))


test.__test__ = False  # type: ignore[attr-defined]  # or pytest would run it wherever it is imported


@dataclass
class _Session:
    request: Request
    write: Write | None
    show_sql: bool
    checks: list[Check] = field(default_factory=list)
    tables: list[TableSummary] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    queries: int = 0
    left_out: int = 0

    def result(self, left_out: int) -> TestResult:
        return TestResult(
            checks=tuple(self.checks),
            tables=tuple(self.tables),
            warnings=tuple(self.warnings),
            queries=self.queries,
            sql=tuple(self.statements),
            left_out=self.left_out + left_out,
        )

    def test(self, prospect: Prospect, server: Server | None) -> None:
        contract, request = prospect.contract, self.request
        self._note_what_was_passed_over(contract)
        width = max(len(table.columns) for table in contract.tables)
        with Opener(request, columns=width) as opener:
            for plan in Planner(prospect, request, server, opener).plans():
                self.left_out += plan.left_out
                if plan.rules:
                    checks = self._test_table(contract, plan)
                    self.checks += (_without_secrets(check, opener) for check in checks)
            for engine in opener.engines:
                self.queries += len(engine.queries)
                for query in engine.queries if self.show_sql else ():
                    text = query.strip() if isinstance(query, str) else engine.render(query, pretty=True)
                    self.statements.append(text)

    def _note_what_was_passed_over(self, contract: Contract) -> None:
        for number, notice in enumerate(contract.notices, start=1):
            if not self.request.strict or notice.message.id in _HARMLESS_NOTICES:
                self.warnings.append(notice)
                continue
            self.checks.append(
                Check(
                    id=f"{contract.id}.contract.{number}",
                    table=contract.tables[0].name,
                    column=None,
                    kind="contract",
                    status="failed",
                    wording=notice.message,
                    location=notice.location,
                )
            )

    def _test_table(self, contract: Contract, plan: Plan) -> list[Check]:
        request, dataset, source = self.request, plan.dataset, plan.source
        measured = measure(dataset, plan.rules) if dataset else Measurements()
        checks = [judge(rule, measured, now=request.now, strict=request.strict) for rule in plan.rules]
        self.tables.append(
            TableSummary(plan.table.name, contract.location.path, source.label if source else None, measured.rows)
        )
        self.warnings += source.notices if source else ()
        broken = [
            rule
            for rule, check in zip(plan.rules, checks, strict=True)
            if isinstance(rule, RowRule | KeyRule) and check.failed_rows and check.status != "passed"
        ]
        if not (dataset and broken):
            return checks
        if self.write:
            _write_failing_rows(dataset, broken, self.write)
        try:
            samples = failures.samples(dataset, broken, measured, request.samples) if request.samples else {}
        except LastroError as error:
            message = Message("check.no_samples", table=plan.table.name, cause=error.message)
            self.warnings.append(Notice(message, plan.table.location))
            return checks
        return [replace(check, samples=tuple(samples.get(check.id, ()))) for check in checks]


def _write_failing_rows(dataset: Dataset, rules: Sequence[RowRule | KeyRule], write: Write) -> None:
    demands = {rule.id: f"{rule.demand}." for rule in rules}
    for file, line, broken, values in failures.failing_rows(dataset, rules):
        ids = [rule.id for rule in broken]
        facts = {"_table": dataset.table.name, "_file": file, "_line": line}
        reasons = {"_rules": "; ".join(ids), "_reasons": " ".join(demands[each] for each in ids)}
        write(facts | reasons | {header_of(name): value for name, value in values.items()})


def _without_secrets(check: Check, opener: Opener) -> Check:
    """Only a driver's own words can hold one, and only a check that could not run has those."""
    if check.wording.id != "check.could_not_run":
        return check
    cause = check.wording.params["cause"]
    assert isinstance(cause, Message)
    return replace(check, wording=Message("check.could_not_run", rule=check.id, cause=opener.secrets.scrubbed(cause)))
