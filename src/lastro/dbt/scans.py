"""Counts the failures of all fused tests on a table with two queries: one for its keys, and one for the rest."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from lastro.dbt.fusing import Aggregate, FusedTest, Orphans, Repeats
from lastro.dbt.process import Deadline
from lastro.dbt.profile import ANY_DATABASE, ANY_SCHEMA, Profile
from lastro.engines.base import Engine, EngineError
from lastro.engines.bigquery.bill import StoppedError
from lastro.rules import sql

_MOST_TESTS = 500  # in one query: PostgreSQL allows 1,664 columns


@dataclass(frozen=True)
class Scan:
    """One query with a column for each test. It is built once, and serves every tenant."""

    tests: tuple[FusedTest, ...]
    dialect: str
    window: exp.Expr | None = None  # the rows to look at. A parent is still read whole.

    @cached_property
    def _query(self) -> exp.Select:
        stored, measures = self.tests[0].table, [test.measure for test in self.tests]
        table = sql.select([exp.Star()], stored, self.window) if self.window else stored
        keys = [measure for measure in measures if isinstance(measure, Repeats)]
        others = [measure for measure in measures if not isinstance(measure, Repeats)]
        return _repeats(table, keys, self.dialect) if keys else _totals(table, others)

    def query(self, profile: Profile) -> exp.Select:
        query = self._query.copy()
        query.meta["as_written"] = True
        for table in query.find_all(exp.Table):
            _relocate(table, profile)
        return query

    def table(self, profile: Profile) -> exp.Table:
        return _relocate(self.tests[0].table.copy(), profile)


def _relocate(table: exp.Table, profile: Profile) -> exp.Table:
    for part in table.parts:
        name = part.name.replace(ANY_DATABASE, profile.database).replace(ANY_SCHEMA, profile.schema)
        if name != part.name:
            part.set("quoted", part.args.get("quoted") or not name.isidentifier())
            part.set("this", name)
    return table


def planned(tests: Iterable[FusedTest], dialect: str) -> list[Scan]:
    groups: dict[tuple[str, bool], list[FusedTest]] = {}
    for test in tests:
        groups.setdefault((test.test.relations["model"], isinstance(test.measure, Repeats)), []).append(test)
    return [
        Scan(tuple(group[start : start + _MOST_TESTS]), dialect)
        for group in groups.values()
        for start in range(0, len(group), _MOST_TESTS)
    ]


def failures(engine: Engine, scan: Scan, profile: Profile, deadline: Deadline) -> dict[str, int]:
    """By unique id. A test whose SQL the engine refuses is left out, for dbt to run and to word the error."""

    def fetch(part: Scan) -> dict[str, int]:
        deadline.left()
        [counts] = engine.fetch(part.query(profile))
        return {each.test.unique_id: int(count) for each, count in zip(part.tests, counts, strict=True)}

    def sound(tests: tuple[FusedTest, ...]) -> tuple[FusedTest, ...]:
        deadline.left()
        try:
            engine.describe(replace(scan, tests=tests).query(profile))
        except EngineError:
            return sound(tests[: len(tests) // 2]) + sound(tests[len(tests) // 2 :]) if len(tests) > 1 else ()
        return tests

    try:
        return fetch(scan)
    except StoppedError:
        raise
    except EngineError:
        # Most faults show without reading a row, and then the other tests still share one scan.
        kept = sound(scan.tests)
    try:
        return fetch(replace(scan, tests=kept)) if 0 < len(kept) < len(scan.tests) else {}
    except StoppedError:
        raise
    except EngineError:
        return {}


def _totals(table: exp.Expr, measures: Sequence[Aggregate | Orphans]) -> exp.Select:
    scanned: list[exp.Expr] = []
    results: list[exp.Expr] = []
    for at, measure in enumerate(measures):
        if isinstance(measure, Aggregate):
            scanned.append(sql.named(measure.failures, f"lastro_{at}"))
            results.append(sql.column(f"lastro_{at}"))
        else:
            results.append(sql.named(exp.Subquery(this=_orphans(table, measure)), f"lastro_{at}"))
    return sql.select(results, sql.select(scanned, table) if scanned else None)


def _orphans(table: exp.Expr, measure: Orphans) -> exp.Select:
    """A join of its own: in the shared scan, a parent's repeated key would multiply the other tests' rows."""
    child = sql.select([sql.named(measure.column, "lastro_child")], table, measure.among)
    parent = sql.select([sql.named(measure.field, "lastro_parent")], measure.parent).subquery(sql.name("parent"))
    wanted, found = sql.column("lastro_child"), sql.column("lastro_parent")
    unmatched = sql.select([sql.count_rows()], child, sql.is_null(found))
    return unmatched.join(parent, on=sql.template(":a = :b", a=wanted, b=found), join_type="left")


def _repeats(table: exp.Expr, measures: Sequence[Repeats], dialect: str) -> exp.Select:
    """Groups by every key in one reading. GROUPING tells which key a group belongs to."""

    def identity(column: exp.Expr) -> str:
        return column.name if dialect == "postgres" and column.this.quoted else column.name.lower()

    columns = {identity(column): column for measure in measures for column in measure.key}
    keys = [tuple(sorted(set(map(identity, measure.key)))) for measure in measures]
    grouped = [
        sql.named(exp.Anonymous(this="GROUPING", expressions=[column.copy()]), f"lastro_apart_{at}")
        for at, column in enumerate(columns.values())
    ]
    results = []
    for at, (measure, key) in enumerate(zip(measures, keys, strict=True)):
        grouped.append(sql.named(_count(measure.among), f"lastro_rows_{at}"))
        is_its_group = [
            sql.template(":apart = :flag", apart=sql.column(f"lastro_apart_{place}"), flag=int(name not in key))
            for place, name in enumerate(columns)
        ]
        repeats = sql.template(":size > 1", size=sql.column(f"lastro_rows_{at}"))
        results.append(sql.named(_count(sql.all_of([*is_its_group, repeats])), f"lastro_{at}"))
    sets = [exp.Tuple(expressions=[columns[name].copy() for name in key]) for key in dict.fromkeys(keys)]
    groups = sql.select(grouped, table)
    groups.set("group", exp.Group(expressions=[exp.GroupingSets(expressions=sets)]))
    return sql.select(results, groups)


def _count(condition: exp.Expr) -> exp.Expr:
    return exp.Count(this=sql.case([(condition, sql.literal(1))]))
