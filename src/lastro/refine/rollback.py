"""A rollback is a new run that publishes an earlier publication again."""

from dataclasses import replace

from lastro.lake import recipes, silver
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Publication, Withheld
from lastro.lake.targets import require_same_owner
from lastro.messages import LastroError, Message
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.refine import outputs
from lastro.refine.building import building
from lastro.refine.session import Options, Session, opened
from lastro.results.run import RunResult


def roll_back(pipeline: Pipeline, to: str | None, options: Options) -> RunResult:
    with opened(pipeline, options, "rollback") as session:
        current = session.target.current
        if current is None:
            raise LastroError(Message("lake.nothing_published", table=session.target.table))
        require_same_owner(session.target, pipeline)
        target = _target(session, current, to)
        withheld = Withheld(
            run=session.run,
            loads=(current.accepted | current.withheld.loads) - target.accepted,
            corrections=(current.corrections | current.withheld.corrections) - target.corrections,
            recipes=tuple(sorted({*current.withheld.recipes, current.recipe, pipeline.fingerprint} - {target.recipe})),
            lookups=current.lookups if current.lookups != target.lookups else current.withheld.lookups,
        )
        ledger = Ledger(session.journal, target.table, replace(target, withheld=withheld))
        held = tuple(ledger.held())
        for load in held:
            if load.rolled_back:
                session.warn(Message("run.load_withheld", load=load.load), load.file)
        if withheld.corrections - current.withheld.corrections:
            session.warn(Message("run.corrections_withheld"))
        if pipeline.fingerprint in withheld.recipes:
            session.warn(Message("run.edit_withheld"))
        if current.lookups != target.lookups and current.recipe == target.recipe:
            session.warn(Message("run.lookups_withheld"))
        result = session.result(
            "published", Message("rollback.done", run=target.run), rows=target.rows, published=True, held=held
        )
        if target.is_whole(session.lake):
            publication = replace(target, run=session.run, withheld=withheld, result=result)
            silver.commit(session.lake, publication)
        else:
            publication = _recomputed(session, recipes.recall(session.lake, target, pipeline), ledger, target, result)
        outputs.refresh(session, pipeline, publication)
        return session.finish(publication.result)


def _target(session: Session, current: Publication, to: str | None) -> Publication:
    if to is None:
        if current.previous is None:
            raise LastroError(Message("rollback.nothing_before", table=current.table))
        return Publication.read(session.lake, current.table, current.previous)
    found = [publication for publication in silver.history(session.lake, current.table) if to in publication.run]
    if len(found) != 1:
        raise LastroError(Message("rollback.not_one", run=to, table=current.table, found=len(found)))
    return found[0]


def _recomputed(
    session: Session, pipeline: Pipeline, ledger: Ledger, target: Publication, result: RunResult
) -> Publication:
    """Its files were vacuumed, and Bronze has all that they were made from."""
    with building(session, Recipe(pipeline).checked(), ledger) as build:
        if build.lookups != target.lookups:
            session.warn(Message("rollback.other_lookups"))
        contest, rows = build.settle(None)
        return build.publish(build.write(contest, rows, None), replace(result, rows=rows), target.previous)
