"""Makes one publication: stage what is not yet staged, dedupe, write, check, commit."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.lake import raw, recipes, silver
from lastro.lake.journal import Corrected
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Publication
from lastro.lake.targets import pipeline_name
from lastro.messages import LastroError, Message
from lastro.pipeline.program import Program
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.silver_types import stored_type
from lastro.refine import guards
from lastro.refine.contest import Contest
from lastro.refine.draft import Draft
from lastro.refine.lookups import LakeLookups
from lastro.refine.session import Session
from lastro.refine.staging import Stage
from lastro.results.run import Counts, NotRun, RunResult


class Build:
    def __init__(
        self, session: Session, recipe: Recipe, ledger: Ledger, engine: DuckDB, unsaved: Corrected | None
    ) -> None:
        """`unsaved` is a correction that enters the journal only if the result is published."""
        self.session = session
        self.recipe = recipe
        self.ledger = ledger
        self.in_place: dict[int, Path] = {}
        self._engine = engine
        self.unsaved = unsaved
        self._lookups = LakeLookups(engine, session.lake, recipe, session.target.table)
        self.corrections = [*ledger.corrections(), *([unsaved] if unsaved else [])]
        self.lookups = hashlib.sha256(json.dumps(self._lookups.versions()).encode()).hexdigest()
        self.inputs = f"{recipe.pipeline.fingerprint}:{self.lookups}"
        self.published: Publication | None = None

    @cached_property
    def stage(self) -> Stage:
        """Made on first use, since a run with nothing to do needs none."""
        program = Program(self.recipe, self._engine, self._lookups)
        self._engine.set_zone(program.zone)
        for notice in program.warnings():
            self.session.warn(notice)
        return Stage(self.session, self._engine, program, self.corrections, self.in_place)

    @property
    def not_run(self) -> tuple[NotRun, ...]:
        return tuple(NotRun(rule.id, str(rule.reason)) for rule in self.stage.program.unrun)

    def settle(self, base: Publication | None) -> tuple[Contest, Counts]:
        """Decides every row. Without a `base`, all active loads are read again."""
        stage, active = self.stage, {load.number: load for load in self.ledger.active()}
        for number in stage.standings.keys() - active.keys():
            stage.remove(number)
        for number in sorted(active.keys() - stage.standings.keys() - (base.accepted if base else set())):
            stage.add_earlier(active[number])
        self.session.options.show(Message("progress.deduping"))
        contest = Contest(stage, index=base.index_files(self.session.lake) if base else ())
        return contest, (base.rows if base else Counts()) + contest.counts(stage.standings) + contest.displacement

    def write(self, contest: Contest, rows: Counts, base: Publication | None) -> Draft:
        draft = Draft(self.session, self.stage, contest, base)
        for parts, expected in ((draft.parts, rows.silver), (draft.rejects, rows.rejected)):
            if (found := sum(part.rows for part in parts)) != expected:
                raise LastroError(Message("run.unbalanced", found=found, expected=expected))
        return draft

    def failures(self, draft: Draft) -> list[Message]:
        """The check before publishing. A service level only warns."""
        session, rules = self.session, self.stage.program.table_rules
        if not rules:
            session.options.on_gate([])
            return []
        from lastro.check.gate import judge_silver, silver_rows

        session.options.show(Message("progress.checking"))
        checks = judge_silver(
            draft.silver_files(), self.stage.program.table, rules, now=session.started,
            memory_limit=session.options.memory_limit, scratch=session.scratch,
        )  # fmt: skip
        session.options.on_gate(checks)
        rows = silver_rows(self.stage.program.table, read_parquet(draft.silver_files()))
        failures, warnings = guards.verdicts(rules, checks, lambda rule: guards.repeated_key(self._engine, rule, rows))
        draft.warnings += warnings
        return failures

    def publish(self, draft: Draft, result: RunResult, previous: str | None) -> Publication:
        session, pipeline, program = self.session, self.recipe.pipeline, self.stage.program
        columns = [(column.stored_name, stored_type(program.types[column.name])) for column in pipeline.table.columns]
        withheld = self.ledger.withheld
        publication = Publication(
            run=session.run,
            previous=previous,
            table=session.target.table,
            source=session.target.source,
            contract_id=pipeline.contract.id,
            major=pipeline.contract.major,
            pipeline=pipeline_name(pipeline),
            recipe=pipeline.fingerprint,
            lookups=self.lookups,
            mode=pipeline.source.mode,
            settings=raw.declared(pipeline.source.settings),
            accepted=frozenset(self.ledger.accepted),
            corrections=frozenset(correction.number for correction in self.corrections),
            withheld=replace(withheld, loads=withheld.loads - self.ledger.accepted),
            schema=silver.delta_schema(columns),
            parts=tuple(draft.parts),
            is_indexed=draft.is_indexed,
            rejects=tuple(draft.rejects),
            result=replace(result, sql=None),
        )
        if not session.options.dry_run:
            draft.move_into_lake()
            recipes.keep(session.lake, session.target.table, pipeline)
            session.journal.add(*([self.unsaved] if self.unsaved else []))
            silver.commit(session.lake, publication)
        self.published = publication
        return publication


@contextmanager
def building(session: Session, recipe: Recipe, ledger: Ledger, unsaved: Corrected | None = None) -> Iterator[Build]:
    with DuckDB(
        memory_limit=session.options.memory_limit, scratch=session.scratch, columns=len(recipe.fields)
    ) as engine:
        yield Build(session, recipe, ledger, engine, unsaved)
