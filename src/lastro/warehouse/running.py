"""One run of one pipeline on a server. It is always a full rebuild."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.files.survey import AmbiguousError
from lastro.lake.journal import Measured
from lastro.messages import LastroError, Location, Message, Notice, did_you_mean, speaking
from lastro.pipeline import names
from lastro.pipeline.headers import normalised
from lastro.pipeline.program import Program
from lastro.pipeline.reader import table_parts
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.refine import alerting, guards
from lastro.refine.admission import located
from lastro.refine.drift import Drift, absent_from
from lastro.refine.running import Request
from lastro.refine.session import Options, Session, opened
from lastro.results.run import Counts, NotRun, RunResult
from lastro.rules import sql
from lastro.warehouse.bronze import Bronze
from lastro.warehouse.gate import check_draft
from lastro.warehouse.layers import Layers, PlainNames
from lastro.warehouse.lookups import ServerLookups
from lastro.warehouse.portable.computer import ServerComputer
from lastro.warehouse.portable.dialects import DIALECTS
from lastro.warehouse.portable.sheet import Sheet
from lastro.warehouse.site import Note, Site, connected, server_of
from lastro.warehouse.staging import OUTCOME, REASONS, Stage, Tally


def run_on_server(
    pipeline: Pipeline, request: Request, options: Options, *, server: str | None, spark: Any = None
) -> RunResult:
    entry = server_of(pipeline, server)
    if request.files:
        raise LastroError(Message("warehouse.takes_no_files"))
    if pipeline.source.table is None:
        raise LastroError(Message("warehouse.no_source"), Location(str(pipeline.path)))
    recipe = Recipe(replace(pipeline, source=replace(pipeline.source, mode="snapshot"))).checked()
    with opened(pipeline, options, server=entry.name) as session:
        with connected(pipeline, entry, spark) as site, DuckDB() as probe, site.writing():
            result = _Run(session, site, recipe, probe, request).result()
        with speaking(options.language):
            alerting.tell(session, pipeline, result)
        return session.finish(result)


class _Run:
    def __init__(self, session: Session, site: Site, recipe: Recipe, probe: DuckDB, request: Request) -> None:
        self._session, self._site, self._recipe, self._probe, self._request = session, site, recipe, probe, request
        self._pipeline = recipe.pipeline
        self._source = self._find_source()
        self._label = site.shown(self._source)
        self._current = site.require_own(takes_over=request.rebuild)
        self._details: dict[str, Any] = {"files": (self._label,)}
        if self._current:
            self._details |= {"rows": self._current.rows, "silver": site.shown(site.silver)}

    def _find_source(self) -> exp.Table:
        node, site = self._pipeline.source.table, self._site
        assert node
        try:
            if (table := site.find(table_parts(node))) is None:
                raise LastroError(site.missing(table_parts(node)))
            site.require_apart(table)
        except LastroError as error:
            raise error.at(node.location) from None
        return table

    def result(self) -> RunResult:
        session, site = self._session, self._site
        try:
            cause = self._publish_unless_halted()
        except AmbiguousError as error:
            cause = located(error)
        if self._request.show_sql:
            made = (
                exp.Create(this=table.copy(), kind="TABLE", expression=rows.copy()) for table, rows in site.statements
            )
            text = "\n\n".join(f"{site.engine.render(each, pretty=True)};" for each in made)
            self._details["sql"] = site.secrets.hidden(text) or None
        if cause:
            session.alarms.append(cause)
            return session.result("halted", cause, **self._details)
        message = Message("warehouse.published", source=self._label)
        return session.result("published", message, published=True, **self._details)

    def _publish_unless_halted(self) -> Message | None:
        session, site, recipe = self._session, self._site, self._recipe
        self._probe.set_zone(recipe.zone)
        sheet, plain = Sheet(DIALECTS[site.engine.dialect], recipe.zone), PlainNames()
        bronze = Bronze(site, self._source, recipe, sheet, self._probe, session.started)
        self._require_known_columns(bronze)
        drift = Drift(bronze.shape, recipe, self._earlier_headers())
        if cause := drift.halt(self._label):
            return cause
        lookups = ServerLookups(site, recipe, sheet, plain)
        program = Program(recipe, self._probe, lookups, partial(ServerComputer, sheet))
        self._details["not_run"] = tuple(NotRun(rule.id, str(rule.reason)) for rule in program.unrun)
        self._warn(program, drift)
        session.options.show(Message("progress.reading", file=self._label))
        stage = Stage(site, program, bronze, sheet, Layers(sheet, plain, lookups.tables), plain)
        read, spellings = stage.settle(self._label)
        session.options.show(Message("warehouse.judging"))
        staged = stage.judge(spellings)
        tally = stage.tally(staged, self._label)
        _require_balance(tally.rows.bronze, read)
        self._details |= {"load": tally.rows, "rules": tally.rules}
        return self._guard(tally) or self._publish(program, stage, staged, tally)

    def _require_known_columns(self, bronze: Bronze) -> None:
        recipe, shape = self._recipe, bronze.shape
        seen = set(map(normalised, self._earlier_headers()))
        for absent in absent_from(shape, recipe):
            if absent.column is None and normalised(absent.names[0]) not in seen:
                hint = did_you_mean(absent.names[0], [*(c.name for c in self._pipeline.table.columns), *shape.headers])
                message = Message("warehouse.unknown_column", column=absent.names[0], table=self._label, hint=hint)
                raise LastroError(message, absent.location)
        if names.LINE not in bronze.facts and (use := next(_uses_of_line(recipe), None)):
            raise LastroError(Message("warehouse.no_lines", table=self._label), use)

    def _earlier_headers(self) -> Sequence[str]:
        """The rejects have the columns that the source had."""
        site, current = self._site, self._current
        rejects = site.rejects_of(current.run) if current and not self._request.rebuild else None
        stored = site.engine.columns(rejects) if rejects else ()
        return [column.name for column in stored if column.name not in (OUTCOME, REASONS)]

    def _warn(self, program: Program, drift: Drift) -> None:
        for notice in program.warnings():
            self._session.warn(notice)
        for warning in drift.warnings():
            self._session.warn(warning, self._label)
        for node in self._pipeline.outputs:
            self._session.warn(Notice(Message("warehouse.no_outputs", file=node.text()), node.location))

    def _guard(self, tally: Tally) -> Message | None:
        def measured(rows: Counts) -> Measured:
            return Measured(0, self._site.name, rows.bronze, rows.invalid, {}, [])

        before = [measured(self._current.rows)] if self._current else []
        invalid = [rule for rule in tally.rules if rule.outcome == "invalid"]
        if cause := guards.halt(self._pipeline, measured(tally.rows), before, invalid):
            return Message("located", place=self._label, message=cause)
        return guards.silver_halt(self._pipeline, self._current.rows.silver if self._current else 0, tally.rows.silver)

    def _publish(self, program: Program, stage: Stage, staged: exp.Table, tally: Tally) -> Message | None:
        session, site, contract, rows = self._session, self._site, self._pipeline.contract, tally.rows
        note = Note("silver", session.run, contract.id, contract.major, self._label, rows)
        session.options.show(Message("progress.writing"))
        silver = site.make("silver", stage.silver_rows(staged), note)
        session.options.show(Message("progress.checking"))
        failures, warnings = check_draft(
            site, program.table, program.table_rules, silver, session.started, session.options.on_gate
        )
        if failures:
            return Message("sentences", each=failures)
        session.options.show(Message("progress.rejects"))
        rejects = site.make("rejects", stage.rejected_rows(staged), replace(note, role="rejects"))
        sizes = [exp.Subquery(this=sql.select([sql.count_rows()], table)) for table in (silver, rejects)]
        for found, expected in zip(site.engine.fetch(sql.select(sizes))[0], (rows.silver, rows.rejected), strict=True):
            _require_balance(found, expected)
        for notice in warnings:
            session.warn(notice)
        for warning in self._row_warnings(tally):
            session.warn(warning)
        if not session.options.dry_run:
            site.publish(silver, rejects, self._current)
        self._details |= {"rows": rows, "silver": site.shown(site.silver)}
        return None

    def _row_warnings(self, tally: Tally) -> list[Message]:
        warned = (rule for rule in tally.rules if rule.outcome == "warning")
        warnings = [Message("run.row_warning", rule=rule.rule, rows=rule.rows, demand=rule.message) for rule in warned]
        if tally.spoiled_wins:
            warnings.append(Message("warehouse.invalid_would_win", rows=tally.spoiled_wins))
        if self._current and self._current.rows.silver and not tally.rows.silver:
            warnings.append(Message("run.emptied"))
        return warnings


def _uses_of_line(recipe: Recipe) -> Iterator[Location]:
    """A `sql` that only passes it on does not use it."""
    yield from (expression.location for expression in recipe.expressions if names.LINE in expression.inputs)
    if row_sql := recipe.row_sql:
        for column in row_sql.query.find_all(exp.Column):
            if column.name == names.LINE and not isinstance(column.parent, exp.Select):
                yield row_sql.location


def _require_balance(found: int, expected: int) -> None:
    if found != expected:
        raise LastroError(Message("warehouse.unbalanced", found=found, expected=expected))
