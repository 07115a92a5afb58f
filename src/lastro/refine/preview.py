"""What a run would keep and reject, on a sample. It goes through the stages of a run, and writes nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.lake import raw
from lastro.lake.journal import Load
from lastro.lake.ledger import Ledger
from lastro.messages import LastroError, Location, Message, did_you_mean, reworded, speaking
from lastro.pipeline import names
from lastro.pipeline.headers import match_headers
from lastro.pipeline.reasons import STANDINGS_OF, Standing
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.verdict import reason_entries
from lastro.refine import sampling
from lastro.refine.admission import Admission
from lastro.refine.building import Build
from lastro.refine.contest import WINNER, Contest, duplicate_reason
from lastro.refine.corrections import raw_rows
from lastro.refine.drift import Drift
from lastro.refine.marked_sql import marked_sql
from lastro.refine.sampling import SampledStage
from lastro.refine.session import Options, Session, opened
from lastro.refine.staged import ROW, STANDING, stands
from lastro.refine.staging import OpenLoad
from lastro.results.run import Counts, Outcome, RuleCount
from lastro.rules import sql
from lastro.rules.model import KeyRule

SHOWN = 50  # of the kept rows, and of the rejected ones


@dataclass(frozen=True)
class Rejected:
    file: str
    line: int
    outcome: Outcome
    cells: Mapping[str, str]  # as the file has them
    reasons: Sequence[tuple[str, str]]  # each one's rule and words
    blamed: frozenset[str]  # the cells that those are about
    beaten_by: int | None  # the line of a duplicate's winner


@dataclass(frozen=True)
class Preview:
    counts: Counts
    is_sample: bool
    columns: Sequence[str]
    kept: Sequence[Sequence[Any]]
    rejected: Sequence[Rejected]
    rules: Sequence[RuleCount]
    headers: Sequence[str]  # of the newest load
    unread: Sequence[str]
    renamings: Mapping[str, Sequence[str]]  # by column, its headers with the one that seems to be its new name
    warnings: Sequence[str]
    sql: Sequence[tuple[str, str | None]]


def preview(recipe: Recipe, options: Options, new_engine: Callable[..., DuckDB]) -> Preview:
    """`options` must be those of a dry run. Every engine comes from `new_engine`, so that the caller can stop it."""
    assert options.dry_run
    pipeline = recipe.pipeline
    with (
        opened(pipeline, options) as session,
        speaking(options.language),
        new_engine(columns=len(recipe.fields)) as engine,
    ):
        ledger = Ledger(session.journal, session.target.table, session.target.current or session.target.elder)
        ledger.accepted -= ledger.discarded()
        ledger.mode = pipeline.source.mode
        if query := pipeline.source.query:
            result = session.scratch / "query.parquet"
            with new_engine() as querying:
                is_whole = sampling.save_query_sample(querying, session.lake, query, session.target.source, result)
            loads = [sampling.pretended_load(session, f"{session.target.table}.query")]
            in_place = {loads[0].number: result}
        else:
            loads, in_place, is_whole = sampling.newest_loads(session, pipeline, ledger)
        if not loads:
            place = pipeline.source.paths[0].location if pipeline.source.paths else Location(str(pipeline.path))
            raise LastroError(Message("preview.no_rows"), place)
        build, rows = Build(session, recipe, ledger, engine, None), sampling.ROWS // len(loads)
        try:
            stage = SampledStage(session, engine, build.stage.program, build.corrections, in_place)
        except LastroError as error:
            path = in_place.get(loads[-1].number) or raw.stored_file(session.journal, loads[-1])
            headers = sampling.sample_of(session, recipe, loads[-1], path, rows).headers
            raise _misspelled(recipe, headers, error.location) or error from None
        stage.new_engine, stage.rows_per_load, stage.is_whole = new_engine, rows, is_whole
        engine.confine(())
        Admission(session, stage, ledger, force=False).require_known_columns(reversed(loads))
        return _judged(session, stage, loads)


def _misspelled(recipe: Recipe, headers: Sequence[str], place: Location | None) -> LastroError | None:
    """A name that is no column is taken for a text, and the engine then complains only of its type."""
    for field in () if recipe.row_sql else recipe.fields:
        name = field.headers[0]
        if field.column is None and field.location is place and not match_headers({name: (name,)}, headers):
            hint = did_you_mean(name, [*(column.name for column in recipe.pipeline.table.columns), *headers])
            return LastroError(Message("run.unknown_column", column=name, hint=hint), place)
    return None


def _judged(session: Session, stage: SampledStage, loads: Sequence[Load]) -> Preview:
    program, read = stage.program, {}
    for load in loads:
        read[load.number] = newest = stage.open(load)
        stage.add(newest)
    contest = Contest(stage)
    is_kept = sql.all_of([stands(Standing.VALID), sql.negated(contest.is_loser())])
    drift = Drift(newest, program.recipe, ())
    halt = drift.halt()
    drifts = [Message("preview.would_halt", cause=halt)] if halt else drift.warnings()
    warnings = [*(each for each in drifts if each.id != "drift.unread"), *_repeated_keys(stage, is_kept)]
    return Preview(
        counts=contest.counts(read),
        is_sample=not stage.is_whole,
        columns=[column.name for column in program.table.columns],
        kept=stage.engine.fetch(stage.rows(program.silver_columns(), is_kept).order_by(ROW).limit(SHOWN)),
        rejected=list(_rejected(stage, contest, read, sql.negated(is_kept))),
        rules=[replace(rule, message=reworded(rule.message)) for rule in contest.rule_counts(read)],
        headers=[header for header in newest.headers if header],
        unread=drift.new,
        renamings=dict(drift.renamings()),
        warnings=[*map(reworded, session.result("unchanged", "").warnings), *map(str, warnings)],
        sql=marked_sql(stage, newest),
    )


def _repeated_keys(stage: SampledStage, is_kept: exp.Expr) -> Iterator[Message]:
    """A key that repeats in the sample repeats in the whole, and halts the run."""
    for rule in stage.program.table_rules:
        if isinstance(rule, KeyRule) and rule.severity == "error" and rule.threshold.tolerates_none:
            keyed = stage.rows([sql.count_rows()], is_kept, sql.any_of(map(sql.is_set, rule.key)))
            if stage.engine.fetch(keyed.group_by(*rule.key).having(sql.template("COUNT(*) > 1")).limit(1)):
                yield Message("preview.repeated_key", columns=rule.needs)


def _rejected(
    stage: SampledStage, contest: Contest, read: Mapping[int, OpenLoad], test: exp.Expr
) -> Iterator[Rejected]:
    program, engine = stage.program, stage.engine
    rows = engine.fetch(stage.rows([ROW, STANDING, reason_entries()], test).order_by(ROW).limit(SHOWN))
    winners: dict[Any, Any] = dict(engine.fetch(contest.losers([ROW, WINNER]))) if contest.has_losers else {}
    cells: dict[tuple[int, int], Mapping[str, str]] = {}
    for number, load in read.items():
        lines = [row % names.LINES_PER_LOAD for row, _, _ in rows if row // names.LINES_PER_LOAD == number]
        for batch in load.corrected.batches(np.array(lines, np.int64)):
            cells |= {(number, line): row for line, row in raw_rows(batch, raw.labels(load.corrected.headers))}
    for row, standing, entries in rows:
        number, line = divmod(row, names.LINES_PER_LOAD)
        outcome: Outcome = "dropped" if standing in STANDINGS_OF["dropped"] else "invalid"
        found = [(program.reasons[entry["reason"] - 1], entry["value"]) for entry in entries or ()]
        found = [(reason, value) for reason, value in found if reason.effect == outcome]
        reasons = [(reason.rule, str(reason.message or reworded(value))) for reason, value in found]
        columns, beaten_by = {name for reason, _ in found for name in reason.inputs}, None
        if row in winners:
            rule, _, message = duplicate_reason(program)
            outcome, reasons, beaten_by = "duplicate", [(rule, reworded(message))], winners[row] % names.LINES_PER_LOAD
            columns = {name for part in program.recipe.key.values() for name in part.inputs}
        load = read[number]
        blamed = frozenset(load.table.headers[at] for name, at in load.typed.positions.items() if name in columns)
        yield Rejected(load.load.path, line, outcome, cells[number, line], reasons, blamed, beaten_by)
