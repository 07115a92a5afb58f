"""One run of one pipeline, from the files that were delivered to the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lastro.lake import recipes, silver
from lastro.lake.journal import Corrected, Load
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Withheld
from lastro.lake.targets import pipeline_name, require_same_owner
from lastro.messages import LastroError, Location, Message, Notice, speaking
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.refine import intake, outputs
from lastro.refine.admission import Admission
from lastro.refine.building import Build, building
from lastro.refine.conclusion import Conclusion
from lastro.refine.publishing import Publisher
from lastro.refine.session import Options, Session, opened
from lastro.refine.shown_sql import shown_sql
from lastro.results.run import RunResult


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
    outputs.require_apart(pipeline, given)
    with opened(pipeline, options) as session:
        return run_in(session, pipeline, replace(request, files=tuple(given)))


def run_in(session: Session, pipeline: Pipeline, request: Request) -> RunResult:
    current = session.target.current
    if not request.rebuild:
        require_same_owner(session.target, pipeline)
    ledger = _ledger(session, pipeline, releases=request.retry and not request.loads)
    if current and pipeline.fingerprint in ledger.withheld.recipes:
        session.warn(Message("run.edit_withheld"))
        pipeline = recipes.recall(session.lake, current, pipeline)
    elif current and pipeline.fingerprint != current.recipe:
        ledger.withheld = replace(ledger.withheld, recipes=())
    ledger.mode = pipeline.source.mode
    with building(session, Recipe(pipeline).checked(), ledger, request.correction) as build:
        result = _execute(build, request)
    latest = build.published or current
    if latest and not session.options.dry_run:
        outputs.refresh(session, pipeline, latest)
    if session.alarms:
        from lastro.refine import alerting  # and with it an HTTP client

        with speaking(session.options.language):
            alerting.tell(session, pipeline, result)
    return session.finish(result)


def _ledger(session: Session, pipeline: Pipeline, *, releases: bool) -> Ledger:
    """A load is judged once, so a new major version starts with the loads and corrections of the first."""
    target = session.target
    is_heir = target.current is None and not pipeline.source.query
    ledger = Ledger(session.journal, target.table, target.elder if is_heir else target.current)
    ledger.accepted -= ledger.discarded()
    if is_heir:
        ledger.withheld = Withheld(ledger.withheld.run, ledger.withheld.loads)
    elif releases:
        given_up = ledger.withheld.corrections & ledger.abandoned()
        ledger.withheld = Withheld(ledger.withheld.run, ledger.withheld.loads, given_up)
    return ledger


def _execute(build: Build, request: Request) -> RunResult:
    session, current, conclusion = build.session, build.session.target.current, Conclusion(build)
    door = intake.Intake(session, build.recipe, build.ledger, lambda: build.stage)
    if request.looks_for_files:
        _take_deliveries(build, door, request.files)
    candidates, was_active = _candidates(build, request, door), build.ledger.active()
    if door.unreadable and not candidates and len(door.unreadable) == 1:
        raise door.unreadable[0]
    conclusion.errors += map(str, door.unreadable)
    stale = _staleness(build, request, has_new=bool(candidates)) if was_active else None
    if request.show_sql and (candidates or was_active):
        stage = build.stage
        with speaking(session.options.language):  # its comments, which are not stored
            conclusion.note(sql=shown_sql(stage, (candidates or was_active)[-1]))
    if not (candidates or stale):
        return conclusion.result()
    admission = Admission(session, build.stage, build.ledger, force=request.force)
    if current is None or current.recipe != build.recipe.pipeline.fingerprint:
        admission.require_known_columns(reversed([*was_active, *candidates]))
    for load in candidates:
        admission.judge(load)
    conclusion.halts |= admission.halts
    conclusion.unforceable += admission.unforceable
    conclusion.note(not_run=build.not_run, files=tuple(load.path for load in candidates))
    if not (admission.accepted or stale):
        conclusion.note(load=admission.set_aside, rules=tuple(admission.set_aside_rules))
        return conclusion.result()
    return Publisher(build, conclusion, was_active, stale, force=request.force).publish(admission.accepted)


def _take_deliveries(build: Build, door: intake.Intake, given: Sequence[Path]) -> None:
    session, pipeline = build.session, build.recipe.pipeline
    if pipeline.source.query:
        door.take_query()
    elif given:
        door.take(given, by_name=True)
    else:
        files, unmatched = intake.source_files(pipeline, session.lake.root)
        if not files and not session.journal.all(Load):
            problem = unmatched[0] if unmatched else Notice(Message("run.no_source"), Location(str(pipeline.path)))
            raise LastroError(problem.message, problem.location)
        for notice in unmatched:
            session.warn(notice)
        door.take(files, by_name=False)
    build.in_place |= door.in_place


def _candidates(build: Build, request: Request, door: intake.Intake) -> list[Load]:
    holds, journal = build.ledger.holds(), build.session.journal

    def is_due(number: int, state: str) -> bool:
        is_retried = request.retry and (number in request.loads or not request.loads)
        if state == "held":
            return is_retried or holds[number].inputs != build.inputs
        if state == "another's":
            return request.looks_for_files and door.would_take(journal.load(number))
        return is_retried if state == "rolled back" else state == "waiting"

    due = [journal.load(number) for number, state in build.ledger.states().items() if is_due(number, state)]
    return [] if request.correction else due


def _staleness(build: Build, request: Request, *, has_new: bool) -> Message | None:
    """Why Silver must be made again from every load."""
    current, pipeline = build.session.target.current, build.recipe.pipeline
    if current is None:
        return Message("stale.first")
    if current.recipe != pipeline.fingerprint or current.pipeline != pipeline_name(pipeline):
        return Message("stale.recipe")
    if current.accepted != build.ledger.accepted:
        return Message("stale.discarded")
    if current.lookups != build.lookups:
        if has_new or build.lookups != build.ledger.withheld.lookups:
            return Message("stale.lookups")
        build.session.warn(Message("run.lookups_withheld"))
    if current.corrections != {correction.number for correction in build.corrections}:
        return Message("stale.corrections")
    if not silver.is_as_published(build.session.lake, current):
        return Message("stale.files")
    return Message("stale.asked") if request.rebuild else None
