"""Takes the figure that each rule needs, with one scan for all that an aggregate can give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlglot import exp

from lastro.check import keys, own_sql
from lastro.check.dataset import Dataset
from lastro.check.rule_kinds import LookupRule, ReadingRule
from lastro.engines.bigquery.bill import StoppedError
from lastro.engines.duckdb import DuckDB
from lastro.engines.metering import facts_of
from lastro.messages import LastroError
from lastro.rules import sql
from lastro.rules.model import AgeRule, KeyRule, QueryRule, RowCountRule, RowRule, Rule

_ROWS = ""  # no rule has this id


@dataclass
class Measurements:
    rows: int | None = None
    uncounted: LastroError | None = None  # why `rows` is unknown
    figures: dict[str, Any] = field(default_factory=dict)  # by rule id; a `LastroError` where measuring failed
    suspects: dict[str, exp.Expr] = field(default_factory=dict)  # by key rule's id: a cheap filter for its rows


def violation(dataset: Dataset, rule: RowRule) -> exp.Expr:
    return rule.violation if isinstance(rule, ReadingRule) else dataset.blamed(rule.violation, rule.needs)


def measure(
    dataset: Dataset,
    rules: Sequence[Rule],
    sql_timeout: float | None = None,
    *,
    always_count: bool = False,
    rows: int | None = None,
) -> Measurements:
    """A rule whose SQL fails gets the error as its figure, and the others are still measured.

    `rows` is the dataset's size, where that is known already.
    """
    found = Measurements(rows=_stored_rows(dataset) if rows is None else rows)
    aggregates: dict[str, exp.Expr] = {}
    computed: dict[str, exp.Expr] = {}  # by name: columns that an aggregate reads twice, and that cost a join
    first_with_key: dict[tuple[exp.Expr, ...], str] = {}
    for rule in rules:
        if isinstance(rule, KeyRule) and first_with_key.setdefault(rule.key, rule.id) != rule.id:
            continue
        if isinstance(rule, RowCountRule) and found.rows is not None:
            found.figures[rule.id] = found.rows
            continue
        try:
            taken = _figure_or_aggregate(dataset, rule, found, computed, sql_timeout)
        except LastroError as error:
            taken = error
        (aggregates if isinstance(taken, exp.Expr) else found.figures)[rule.id] = taken
    needs_count = always_count or any(isinstance(rule, RowRule | KeyRule | RowCountRule | AgeRule) for rule in rules)
    if aggregates or (needs_count and found.rows is None):
        found.figures |= _scan(dataset, {_ROWS: sql.count_rows()} | aggregates, computed)
        counted = found.figures.pop(_ROWS)
        if not isinstance(counted, LastroError):
            found.rows = int(counted)
        elif found.rows is None:
            found.uncounted = counted
            found.figures |= {rule.id: counted for rule in rules if not isinstance(rule, QueryRule)}
    for rule in rules:
        if isinstance(rule, KeyRule):
            twin = first_with_key[rule.key]
            found.figures[rule.id] = found.figures[twin]
            if twin in found.suspects:
                found.suspects[rule.id] = found.suspects[twin]
    return found


def _stored_rows(dataset: Dataset) -> int | None:
    """From the table's metadata, where that is exact."""
    facts = facts_of(dataset.engine, dataset.stored) if dataset.slice is None else None
    return facts.rows if facts else None


def _figure_or_aggregate(
    dataset: Dataset, rule: Rule, found: Measurements, computed: dict[str, exp.Expr], sql_timeout: float | None
) -> Any:
    engine = dataset.engine
    match rule:
        case LookupRule():
            return engine.fetch(dataset.select([sql.count_rows()], violation(dataset, rule)))[0][0]
        case RowRule():
            return sql.count_if(violation(dataset, rule))
        case RowCountRule():
            return sql.count_rows()
        case AgeRule():
            # As text, since Python has no value for some of an engine's, such as infinity.
            extreme = exp.Max if rule.of == "newest" else exp.Min
            return sql.as_text(extreme(this=sql.column(rule.needs[0])))
        case KeyRule() if isinstance(engine, DuckDB):
            if (suspect := keys.suspects(engine, dataset, rule)) is None:
                return 0
            found.suspects[rule.id] = suspect
            name = f"(suspect key {len(computed)})"
            computed[name] = keys.suspect_key(suspect, rule)
            return keys.surplus_of(sql.column(name))
        case KeyRule():
            return engine.fetch(keys.surplus_query(dataset, rule))[0][0]
        case QueryRule():
            return own_sql.answer(dataset, rule, sql_timeout)
    return None


def _scan(dataset: Dataset, aggregates: Mapping[str, exp.Expr], computed: Mapping[str, exp.Expr]) -> dict[str, Any]:
    def query(ids: Sequence[str]) -> exp.Select:
        figures = [sql.named(aggregates[each], f"m{at}") for at, each in enumerate(ids)]
        read = dict.fromkeys(column.name for figure in figures for column in figure.find_all(exp.Column))
        if computed.keys().isdisjoint(read):
            return dataset.select(figures)
        return sql.select(
            figures, dataset.select(sql.named(computed.get(each) or sql.column(each), each) for each in read)
        )

    def fetch(ids: Sequence[str]) -> dict[str, Any]:
        return dict(zip(ids, dataset.engine.fetch(query(ids))[0], strict=True))

    def prepare(ids: Sequence[str]) -> dict[str, Any]:
        dataset.engine.describe(query(ids))
        return {}

    try:
        return fetch(list(aggregates))
    except StoppedError as error:
        return dict.fromkeys(aggregates, error)
    except LastroError:
        # Most faults show without reading a row, and then the sound rules still share one scan.
        refused = _isolating(prepare, list(aggregates))
        return refused | _isolating(fetch, [each for each in aggregates if each not in refused])


def _isolating(attempt: Callable[[Sequence[str]], dict[str, Any]], ids: Sequence[str]) -> dict[str, Any]:
    """Halves the work until each error belongs to one id."""
    try:
        return attempt(ids) if ids else {}
    except LastroError as error:
        if len(ids) == 1 or isinstance(error, StoppedError):
            return dict.fromkeys(ids, error)
    return _isolating(attempt, ids[: len(ids) // 2]) | _isolating(attempt, ids[len(ids) // 2 :])
