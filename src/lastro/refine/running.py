"""One run of one pipeline, from the files that were delivered to the result."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lastro.files.survey import AmbiguousError
from lastro.lake import recipes, silver
from lastro.lake.journal import Abandoned, Corrected, Held, Load
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Publication, Withheld
from lastro.lake.targets import pipeline_name, require_same_owner
from lastro.messages import LastroError, Location, Message, Notice
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.refine import guards, intake, outputs
from lastro.refine.admission import Admission
from lastro.refine.building import Build, building
from lastro.refine.changes import changes_between
from lastro.refine.session import Options, Session, opened
from lastro.refine.shown_sql import shown_sql
from lastro.results.run import RunResult, Status


@dataclass(frozen=True)
class Request:
    files: tuple[Path, ...] = ()
    rebuild: bool = False
    show_sql: bool = False
    looks_for_files: bool = True
    retry: bool = False  # what is held, or only `loads`
    loads: tuple[int, ...] = ()
    force: bool = False
    correction: Corrected | None = None


def run_pipeline(pipeline: Pipeline, request: Request, options: Options) -> RunResult:
    Recipe(pipeline).checked()
    given = intake.given_files(request.files, pipeline, options.lake)
    with opened(pipeline, options) as session:
        return run_in(session, pipeline, replace(request, files=tuple(given)))


def run_in(session: Session, pipeline: Pipeline, request: Request) -> RunResult:
    current, elder = session.target.current, session.target.elder
    if not request.rebuild:
        require_same_owner(session.target, pipeline)
    withheld = current.withheld if current else Withheld()
    if request.retry and not request.loads:
        abandoned = frozenset(_abandoned(session))
        withheld = replace(withheld, corrections=withheld.corrections & abandoned, recipes=())
    if current and pipeline.fingerprint in withheld.recipes:
        session.warn(Message("run.edit_withheld"))
        pipeline = recipes.recall(session.lake, current, pipeline)
    elif current and pipeline.fingerprint != current.recipe:
        withheld = replace(withheld, recipes=())
    # A load is judged once, so a new major version starts with what the first one accepted.
    origin = current or elder
    if current is None and elder:
        withheld = replace(elder.withheld, recipes=())
    ledger = Ledger(
        session.journal, session.target.table, pipeline.source.mode, origin.accepted if origin else (), withheld
    )
    with building(session, Recipe(pipeline).checked(), ledger, request.correction) as build:
        run = _Run(build, request)
        result = run.execute()
    if run.latest and not session.options.dry_run:
        outputs.refresh(session, pipeline, run.latest)
    return session.finish(result)


def _abandoned(session: Session) -> set[int]:
    facts = session.journal.all(Abandoned)
    return {number for fact in facts if fact.table == session.target.table for number in fact.corrections}


class _Run:
    def __init__(self, build: Build, request: Request) -> None:
        self._build = build
        self._request = request
        self._session = build.session
        self._ledger = build.ledger
        self._pipeline = build.recipe.pipeline
        self._current = build.session.target.current
        self._details: dict[str, Any] = {}
        self.latest: Publication | None = self._current

    def execute(self) -> RunResult:
        if self._request.looks_for_files:
            self._take_deliveries()
        candidates, stale, was_active = self._candidates(), self._staleness(), self._ledger.active()
        if self._request.show_sql and (candidates or was_active):
            self._details["sql"] = shown_sql(self._build.stage, (candidates or was_active)[-1])
        if not candidates and not (stale and was_active):
            return self._concluded({}, Message("run.unchanged"))
        admission = Admission(self._session, self._build.stage, self._ledger, force=self._request.force)
        if self._current is None or self._current.recipe != self._pipeline.fingerprint:
            admission.require_known_columns(reversed([*was_active, *candidates]))
        for load in candidates:
            admission.judge(load)
        self._details |= {"not_run": self._build.not_run, "files": tuple(load.path for load in candidates)}
        if not admission.accepted and not (stale and was_active):
            self._details |= {"load": admission.set_aside, "rules": tuple(admission.set_aside_rules)}
            return self._concluded(admission.halts, None)
        is_addition = not stale and self._ledger.active() == [*was_active, *admission.accepted]
        try:
            return self._publish(admission, self._current if is_addition else None, stale)
        except AmbiguousError as error:  # in an earlier load, under today's pipeline or corrections
            return self._refused(admission, str(error))

    def _take_deliveries(self) -> None:
        session, pipeline = self._session, self._pipeline
        door = intake.Intake(session, self._build.recipe, self._ledger, lambda: self._build.stage)
        if pipeline.source.query:
            door.take_query()
        elif self._request.files:
            door.take(self._request.files, by_name=True)
        else:
            files, unmatched = intake.source_files(pipeline, session.lake.root)
            if not files and not session.journal.all(Load):
                problem = unmatched[0] if unmatched else Notice(Message("run.no_source"), Location(str(pipeline.path)))
                raise LastroError(problem.message, problem.location)
            for notice in unmatched:
                session.warn(notice)
            door.take(files, by_name=False)
        self._build.in_place |= door.in_place

    def _candidates(self) -> list[Load]:
        request, holds = self._request, self._ledger.holds()

        def is_due(number: int, state: str) -> bool:
            is_retried = request.retry and (number in request.loads or not request.loads)
            if state == "held":
                return is_retried or (request.correction is None and holds[number].inputs != self._build.inputs)
            return is_retried if state == "rolled back" else state == "waiting" and request.correction is None

        return [
            self._session.journal.load(number)
            for number, state in self._ledger.states().items()
            if is_due(number, state)
        ]

    def _staleness(self) -> Message | None:
        """Why Silver must be made again from every load."""
        current, build = self._current, self._build
        if current is None:
            return Message("stale.first")
        if current.recipe != self._pipeline.fingerprint or current.pipeline != pipeline_name(self._pipeline):
            return Message("stale.recipe")
        if current.inputs != build.inputs:
            return Message("stale.lookups")
        if current.corrections != {correction.number for correction in build.corrections}:
            return Message("stale.corrections")
        if not silver.is_as_published(self._session.lake, current):
            return Message("stale.files")
        return Message("stale.asked") if self._request.rebuild else None

    def _publish(self, admission: Admission, base: Publication | None, stale: Message | None) -> RunResult:
        build, session, current = self._build, self._session, self._current
        contest, rows = build.settle(base)
        stage = build.stage
        new = [load.number for load in admission.accepted if load.number in stage.standings]
        shown = new or list(stage.standings)
        self._details |= {
            "load": stage.counts(new, contest.is_loser),
            "files": tuple(session.journal.load(number).path for number in new),
            "rules": (*stage.rule_counts(shown, contest.is_loser), *contest.rule_count(shown)),
        }
        for warning in contest.spoiled_wins(shown):
            session.warn(warning)
        for rule in self._details["rules"]:
            if rule.outcome == "warning":
                session.warn(Message("run.row_warning", rule=rule.rule, rows=rule.rows, demand=rule.message))
        shrunk = guards.silver_halt(self._pipeline, current.rows.silver, rows.silver) if current else None
        if shrunk and not self._request.force:
            return self._refused(admission, str(shrunk))
        draft = build.write(contest, rows, base)
        if failures := build.failures(draft):
            return self._refused(admission, " ".join(failures))
        if current and current.rows.silver and not rows.silver:
            session.warn(Message("run.emptied"))
        if current and new and stale and stale.id in ("stale.recipe", "stale.lookups", "stale.files"):
            session.warn(Message("run.rebuilt", why=stale))
        if current and new and self._pipeline.source.mode == "snapshot":
            self._details["changes"] = changes_between(stage, current, session.lake, draft.silver_files())
        self._details |= {"rows": rows, "published": True, "silver": str(session.lake.silver(session.target.table))}
        if self._request.correction and current:
            fewer = current.rows.invalid - rows.invalid
            message = Message("run.corrected", rows=len(self._request.correction.rows), fewer=fewer)
        elif admission.accepted:
            message = Message("run.published", loads=len(admission.accepted))
        else:
            message = Message("run.rebuilt", why=stale)
        result = self._concluded(admission.halts, message)
        self.latest = build.publish(draft, result, current.run if current else None)
        return result

    def _refused(self, admission: Admission, cause: str) -> RunResult:
        """Silver as a whole would break a promise, so it stays as it was, and every new load waits."""
        self._ledger.accepted -= {load.number for load in admission.accepted}
        halts = admission.halts | {load.number: cause for load in admission.accepted}
        return self._concluded(halts, None, cause)

    def _concluded(self, halts: dict[int, str], message: Message | None, cause: str | None = None) -> RunResult:
        session = self._session
        session.journal.add(
            *(Held(number, self._ledger.table, session.run, why, self._build.inputs) for number, why in halts.items())
        )
        held = self._ledger.held()
        waiting = [load for load in held if not load.rolled_back]
        for load in held:
            if load.rolled_back:
                session.warn(Message("run.load_withheld", load=load.load), load.file)
        if self._ledger.withheld.corrections - _abandoned(session):
            session.warn(Message("run.corrections_withheld"))
        still_held = {load.load for load in held}
        for number in halts.keys() - still_held:  # a later load took its place
            session.warn(Message("run.passed_over", cause=halts[number]))
        causes = [*(why for number, why in halts.items() if number in still_held), *([cause] if cause else [])]
        causes += [
            str(Message("run.still_held", load=load.load, cause=load.cause))
            for load in waiting
            if load.load not in halts
        ]
        if causes:
            return session.result("halted", "\n".join(dict.fromkeys(causes)), held=tuple(held), **self._details)
        status: Status = "published" if self._details.get("published") else "unchanged"
        return session.result(status, message or Message("run.unchanged"), held=tuple(held), **self._details)
