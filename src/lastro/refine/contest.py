"""Dedupe: among the valid rows with one key, one wins.

Hashes of the keys are sorted first, and only the few rows whose hash repeats are compared exactly.
"""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from sqlglot import exp

from lastro.engines.duckdb_sql import read_parquet
from lastro.engines.repeats import among_repeated
from lastro.messages import Message
from lastro.pipeline import names
from lastro.pipeline.program import Program, named_values
from lastro.pipeline.reasons import Standing
from lastro.pipeline.steps import Step, chained, everything, temporary_table
from lastro.refine.staged import LOAD, ROW, STANDING, in_loads, stands
from lastro.refine.staging import Stage
from lastro.results.run import Counts, RuleCount
from lastro.rules import sql

LOSERS = "losers"
WINNER, KEY_TEXT = sql.column("(winner)"), sql.column("(key)")

_BEATEN = sql.column("(beaten)")
_ENTRANTS, _RANKED, _RIVALS = "entrants", "ranked", "rivals"


def index_columns(program: Program) -> list[exp.Expr]:
    """What is kept of each winner, dropped or not, so that a later load can challenge it."""
    return [ROW.copy(), STANDING.copy(), *map(sql.column, dict.fromkeys((*program.key, *program.order)))]


def entrants_of(program: Program, staged: exp.Expr) -> exp.Select:
    """The staged rows that compete. Invalid ones enter only to tell whether they would have won."""
    has_key = sql.any_of(sql.is_set(sql.column(name)) for name in program.key)
    competes = sql.all_of([stands(Standing.VALID, Standing.UNWANTED, Standing.INVALID), has_key])
    return sql.select(index_columns(program), staged, competes)


def ranking(program: Program, entrants: exp.Expr, where: exp.Expr | None = None) -> exp.Select:
    """Each entrant that is beaten, and each invalid one that would have won."""
    dedupe = program.recipe.pipeline.dedupe
    is_last = dedupe is not None and dedupe.keep == "last"
    order = [
        exp.Ordered(this=sql.column(name), desc=is_last, nulls_first=False) for name in (*program.order, names.ROW)
    ]

    def first(value: exp.Expr) -> exp.Expr:
        return exp.Window(
            this=exp.IgnoreNulls(this=exp.FirstValue(this=value.copy())),
            partition_by=list(map(sql.column, program.key)),
            order=exp.Order(expressions=[each.copy() for each in order]),
            spec=exp.WindowSpec(
                kind="ROWS", start="UNBOUNDED", start_side="PRECEDING", end="UNBOUNDED", end_side="FOLLOWING"
            ),
        )

    is_valid, leader = sql.negated(stands(Standing.INVALID)), sql.column("(leader)")
    steps = [
        Step(_ENTRANTS, [everything()], source=sql.select([everything()], entrants, where) if where else entrants),
        Step(
            _RANKED,
            [
                everything(),
                sql.named(first(sql.case([(is_valid, ROW)])), WINNER.name),
                sql.named(first(ROW), leader.name),
            ],
        ),
    ]
    labels = (each.text for each in program.recipe.key.values())
    key = named_values({label: sql.as_text(sql.column(name)) for label, name in zip(labels, program.key, strict=True)})
    matters = sql.template(
        ":row <> :winner AND (:is_valid OR :row = :leader)", row=ROW, winner=WINNER, is_valid=is_valid, leader=leader
    )
    columns = [ROW, STANDING, WINNER, sql.named(key or exp.Null(), KEY_TEXT.name)]
    return chained(steps).select(*columns, append=False).where(matters)


class Contest:
    def __init__(self, stage: Stage, *, only: Collection[int] = (), index: Sequence[Path] = ()) -> None:
        """Between the staged rows, or those of some loads, and the earlier winners in `index`."""
        self._stage = stage
        self._engine, program = stage.engine, stage.program
        self._lock = Lock()
        self.has_losers = False
        self._moves: dict[int, Counts] = {}  # what losing changes in each load's counts
        self._earlier: set[int] = set()  # the loads of the index that have losers
        self._rule_counts: dict[frozenset[int], tuple[RuleCount, ...]] = {}
        if not (program.key and stage.standings):
            return
        staged = entrants_of(program, stage.source(only))
        entrants: exp.Query = staged
        digest = exp.Anonymous(this="hash", expressions=list(map(sql.column, program.key)))
        if index:
            challenged = exp.In(this=digest.copy(), query=exp.Subquery(this=sql.select([digest.copy()], staged)))
            self._engine.execute(temporary_table(_RIVALS, sql.select([everything()], read_parquet(index), challenged)))
            earlier = sql.select(index_columns(program), sql.table(_RIVALS))
            entrants = exp.Union(this=entrants, expression=earlier, distinct=False)
        suspects = among_repeated(self._engine, digest, sql.select([digest.copy()], entrants))
        if suspects:
            self.has_losers = True
            self._engine.execute(temporary_table(LOSERS, ranking(program, entrants, suspects)))
            self._count_losers()

    def _count_losers(self) -> None:
        query = self.losers([LOAD, STANDING, sql.count_rows()]).group_by(LOAD, STANDING)
        for number, standing, rows in self._engine.fetch(query):
            move = Counts(duplicate=rows, **{"silver" if standing == Standing.VALID else "dropped": -rows})
            self._moves[number] = self._moves.get(number, Counts()) + move
        self._earlier = self._moves.keys() - self._stage.standings.keys()

    def counts(self, loads: Collection[int]) -> Counts:
        """Of these staged loads, after dedupe."""
        return sum((self._moves.get(number, Counts()) for number in loads), self._stage.counts(loads))

    @property
    def displacement(self) -> Counts:
        """The change in the earlier loads' counts, as winners of theirs become duplicates."""
        return sum((self._moves[number] for number in self._earlier), Counts())

    def is_displaced(self) -> exp.Expr:
        """Whether a loser is a winner of an earlier load. There must be some."""
        return in_loads(self._earlier)

    def is_loser(self, *among: exp.Expr) -> exp.Expr:
        """Of a staged row. Conditions on `ROW` that the row is known to meet make it cheaper."""
        if not self.has_losers:
            return exp.false()
        beaten = self.losers([sql.named(ROW, _BEATEN.name)], *among)
        return exp.Exists(this=sql.select([sql.literal(1)], beaten, _BEATEN.eq(ROW)))

    def lost_rows(self, among: exp.Expr) -> NDArray[np.int64]:
        """Their `ROW`, sorted. Any thread may ask."""
        if not self.has_losers:
            return np.empty(0, np.int64)
        with self._lock:
            rows: NDArray[np.int64] = np.sort(self._engine.fetch_arrow(self.losers([ROW], among))[0].to_numpy())
        return rows

    def losers(self, columns: Sequence[exp.Expr], *conditions: exp.Expr) -> exp.Select:
        is_valid = sql.negated(stands(Standing.INVALID))
        return sql.select((column.copy() for column in columns), sql.table(LOSERS), sql.all_of([is_valid, *conditions]))

    def rule_counts(self, loads: Collection[int]) -> tuple[RuleCount, ...]:
        """What each rule caught in these loads, the dedupe included. The summary and the jump both ask."""
        key = frozenset(loads)
        if key not in self._rule_counts:
            self._rule_counts[key] = (*self._stage.rule_counts(loads, self.is_loser()), *self._duplicates(loads))
        return self._rule_counts[key]

    def _duplicates(self, loads: Collection[int]) -> Iterator[RuleCount]:
        example = exp.Anonymous(this="arg_min_null", expressions=[KEY_TEXT.copy(), ROW.copy()])
        query = self.losers([sql.count_rows(), exp.Min(this=ROW.copy()), example], in_loads(loads))
        for rows, first, key in self._engine.fetch(query) if self.has_losers else ():
            if rows:
                rule, _, message = duplicate_reason(self._stage.program)
                yield RuleCount(rule, "duplicate", rows, message, key, *self._stage.place(first))

    def spoiled_wins(self, loads: Collection[int]) -> Iterator[Message]:
        """Silver holds an older version of these keys, because the newer one is invalid."""
        columns = [sql.count_rows(), exp.Min(this=ROW.copy())]
        query = sql.select(columns, sql.table(LOSERS), sql.all_of([stands(Standing.INVALID), in_loads(loads)]))
        for rows, first in self._engine.fetch(query) if self.has_losers else ():
            if rows:
                file, line = self._stage.place(first)
                yield Message("run.invalid_would_win", rows=rows, file=file, line=str(line))


def duplicate_reason(program: Program) -> tuple[str, str | None, str]:
    """Its rule, column and message."""
    key = [expression.text for expression in program.recipe.key.values()]
    return f"{program.table.name}.dedupe", key[0] if len(key) == 1 else None, str(Message("reason.duplicate", key=key))
