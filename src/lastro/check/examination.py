"""Carries out the plans of each contract, and gathers the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from lastro.check import failures, reuse
from lastro.check.dataset import Dataset
from lastro.check.failed_rows import Write, header_of
from lastro.check.judging import judge, skipped
from lastro.check.measuring import Measurements, measure
from lastro.check.planning import Plan, Planner
from lastro.check.prospect import Prospect
from lastro.check.request import Request
from lastro.check.rule_kinds import SettledRule
from lastro.check.sources.opener import Opener
from lastro.contract.model import Contract, Server
from lastro.engines.base import Engine
from lastro.engines.bigquery.bill import WithheldError
from lastro.engines.metering import Metered
from lastro.messages import LastroError, Message, Notice
from lastro.results.check import Check, Sample, TableSummary, TestResult
from lastro.rules.model import AgeRule, KeyRule, RowCountRule, RowRule, Rule, UnrunRule

# These say how a contract was read. Its other notices tell of a promise that has no effect.
_HARMLESS_NOTICES = ("contract.flat", "contract.read_as_list", "contract.read_as_entry")


@dataclass
class Examination:
    request: Request
    write: Write | None
    show_sql: bool
    checks: list[Check] = field(default_factory=list)
    tables: list[TableSummary] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    queries: int = 0
    left_out: int = 0
    extremes: dict[str, object] = field(default_factory=dict)  # by an age rule's id: the value that it found
    windows: dict[str, int] = field(default_factory=dict)  # by table: the days that were looked at
    unseen: set[str] = field(default_factory=set)  # tables whose size or age the budget kept unknown
    memory: reuse.Memory | None = None
    _engines: Sequence[Engine] = ()

    def cancel(self) -> None:
        """From another thread: stop the statement that is running."""
        self.request.account.is_closed = True
        for engine in list(self._engines):
            engine.cancel()

    def result(self) -> TestResult:
        return TestResult(
            checks=tuple(self.checks),
            tables=tuple(self.tables),
            warnings=tuple(self.warnings),
            queries=self.queries,
            sql=tuple(self.statements),
            left_out=self.left_out,
            bill=self.request.account.bill,
        )

    def examine(self, prospect: Prospect, server: Server | None) -> None:
        contract, request = prospect.contract, self.request
        self._note_what_was_passed_over(contract)
        width = max(len(table.columns) for table in contract.tables)
        is_personal = any(failures.is_sensitive(column) for table in contract.tables for column in table.columns)
        with Opener(request, columns=width, contract=contract.id) as opener:
            self._engines = opener.engines
            if contract.format == "jsonschema" and self._held_to_the_whole_schema(contract, opener):
                return
            for plan in Planner(prospect, request, server, opener).plans():
                self.left_out += plan.left_out
                if plan.rules:
                    checks = self._test_table(contract, plan)
                    self.checks += (_without_secrets(check, opener, is_personal) for check in checks)
            for engine in opener.engines:
                self.queries += len(engine.queries)
                for query in engine.queries if self.show_sql else ():
                    text = query.strip() if isinstance(query, str) else engine.render(query, pretty=True)
                    self.statements.append(opener.secrets.hidden(text))

    def _held_to_the_whole_schema(self, contract: Contract, opener: Opener) -> bool:
        """False when the data is not JSON, and so is a table like any other."""
        from lastro.check.payloads import check_payloads

        outcomes = check_payloads(contract, self.request, opener, self.write)
        for summary, checks in outcomes:
            self.tables.append(summary)
            self.checks += checks
        return bool(outcomes)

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
        memory = reuse.TableMemory(self.memory, dataset, plan.rules, request.samples)
        measured = self._measured(plan, dataset, memory) if dataset else Measurements()
        ages = {rule.id: measured.figures[rule.id] for rule in plan.rules if isinstance(rule, AgeRule)}
        self.extremes |= ages
        if any(isinstance(each, WithheldError) for each in (measured.uncounted, *ages.values())):
            self.unseen.add(plan.table.name)
        checks = [self._judged(plan, rule, measured) for rule in plan.rules]
        label = source.label if source else None
        if plan.window:
            self.windows[plan.table.name] = plan.window.days
            label = str(Message("window.source", source=label, days=plan.window.days))
        self.tables.append(TableSummary(plan.table.name, contract.location.path, label, measured.rows))
        self.warnings += source.notices if source else ()
        if (request.where or plan.window) and measured.rows == 0:
            message = Message("check.empty_slice", table=plan.table.name)
            message = Message("window.empty", table=plan.table.name, days=plan.window.days) if plan.window else message
            self.warnings.append(Notice(message, plan.table.location))
        broken = [
            rule
            for rule, check in zip(plan.rules, checks, strict=True)
            if isinstance(rule, RowRule | KeyRule) and check.failed_rows and check.status != "passed"
            if not memory.has_samples(rule)
        ]
        samples = self._samples(plan, dataset, broken, measured) if dataset and broken else {}
        return [memory.settled(replace(check, samples=samples.get(check.id, ())), measured) for check in checks]

    def _measured(self, plan: Plan, dataset: Dataset, memory: reuse.TableMemory) -> Measurements:
        request = self.request
        if request.account.dry_run and not isinstance(dataset.engine, Metered):
            withheld = WithheldError(Message("bill.dry_run_elsewhere"))
            return Measurements(figures={rule.id: withheld for rule in plan.rules})
        known = memory.recall_rows(dataset) if plan.window else None
        sizes = [rule for rule in plan.rules if plan.window and isinstance(rule, RowCountRule)]
        rules = [rule for rule in plan.rules if rule.id not in memory.recalled and rule not in sizes]
        measured = measure(dataset, rules, request.sql_timeout, always_count=request.count_rows, rows=known)
        if plan.window and known is None and measured.rows is not None:
            memory.keep_rows(dataset, measured.rows)
        if sizes and plan.whole:  # a promise about the table's size is not one about the window's
            measured.figures |= measure(plan.whole, sizes).figures
        for rule, earlier in memory.recalled.items():
            measured.figures[rule] = measured.uncounted or earlier.figure
        return measured

    def _judged(self, plan: Plan, rule: Rule, measured: Measurements) -> Check:
        request, window, figure = self.request, plan.window, measured.figures.get(rule.id)
        if isinstance(figure, WithheldError) and not isinstance(rule, SettledRule | UnrunRule):
            return skipped(rule, figure.message, "warned" if request.account.dry_run else "error")
        if window and isinstance(rule, RowCountRule) and isinstance(figure, int):
            return judge(rule, replace(measured, rows=figure), now=request.now)
        if window and isinstance(rule, AgeRule) and figure is None and rule.limit > timedelta(days=window.days):
            return skipped(rule, Message("window.needs_all", days=window.days), "warned")
        check = judge(rule, measured, now=request.now, strict=request.strict)
        if window and not isinstance(rule, SettledRule) and check.status not in ("error", "skipped"):
            return replace(check, wording=window.told(check.wording), window_days=window.days)
        return check

    def _samples(
        self, plan: Plan, dataset: Dataset, broken: Sequence[RowRule | KeyRule], measured: Measurements
    ) -> dict[str, tuple[Sample, ...]]:
        if self.write:
            _write_failing_rows(dataset, broken, self.write)
        if isinstance(dataset.engine, Metered):  # each column costs, so a key that is not under test is not shown
            read = {name for rule in plan.rules if not isinstance(rule, SettledRule | UnrunRule) for name in rule.needs}
            dataset = replace(dataset, stored_names={k: v for k, v in dataset.stored_names.items() if k in read})
        try:
            found = failures.samples(dataset, broken, measured, self.request.samples) if self.request.samples else {}
        except LastroError as error:
            message = Message("check.no_samples", table=plan.table.name, cause=error.message)
            self.warnings.append(Notice(message, plan.table.location))
            return {}
        return {rule: tuple(samples) for rule, samples in found.items()}


def _write_failing_rows(dataset: Dataset, rules: Sequence[RowRule | KeyRule], write: Write) -> None:
    demands = {rule.id: f"{rule.demand}." for rule in rules}
    for row in failures.failing_rows(dataset, rules):
        ids = [rule.id for rule in row.broken]
        facts = {"_table": dataset.table.name, "_file": row.file, "_line": row.line}
        reasons = {"_rules": "; ".join(ids), "_reasons": str(row.unsplit or " ".join(demands[each] for each in ids))}
        write(facts | reasons | {header_of(name): value for name, value in row.values.items()})


def _without_secrets(check: Check, opener: Opener, is_personal: bool) -> Check:
    """Only a driver's own words can hold one, and only a check that could not run has those."""
    if check.wording.id != "check.could_not_run":
        return check
    cause = check.wording.params["cause"]
    assert isinstance(cause, Message)
    cause = failures.without_values(cause) if is_personal else cause
    return replace(check, wording=Message("check.could_not_run", rule=check.id, cause=opener.secrets.scrubbed(cause)))
