"""Counts the surplus rows of a key."""

from sqlglot import exp

from lastro.check.dataset import Dataset
from lastro.engines.base import function
from lastro.engines.duckdb import DuckDB
from lastro.engines.repeats import among_repeated
from lastro.rules import sql
from lastro.rules.model import KeyRule


def has_key(dataset: Dataset, rule: KeyRule) -> exp.Expr:
    return dataset.blamed(sql.any_of(map(sql.is_set, rule.key)), rule.needs)


def surplus_query(dataset: Dataset, rule: KeyRule) -> exp.Select:
    """For an engine that groups well by itself."""
    groups = dataset.select([sql.named(sql.count_rows(), "copies")], has_key(dataset, rule))
    groups = groups.group_by(*(part.copy() for part in rule.key)).having(sql.template("COUNT(*) > 1"))
    return sql.select([sql.template("COALESCE(SUM(:copies - 1), 0)", copies=sql.column("copies"))], groups)


def suspects(engine: DuckDB, dataset: Dataset, rule: KeyRule) -> exp.Expr | None:
    """A condition that every row of a repeated key meets and few others do, or `None` when no key repeats."""
    digest, is_keyed = function("hash", *(part.copy() for part in rule.key)), has_key(dataset, rule)
    among = among_repeated(engine, digest, dataset.select([digest.copy()], is_keyed))
    return sql.all_of([is_keyed, among]) if among else None


def suspect_key(suspect: exp.Expr, rule: KeyRule) -> exp.Expr:
    """The key itself on a suspect row and null on the others, so that hashes which collide do no harm."""
    key = function("row", *(part.copy() for part in rule.key)) if rule.key[1:] else rule.key[0]
    return sql.case([(suspect, key)])


def surplus_of(key: exp.Expr) -> exp.Expr:
    """An aggregate. DuckDB gathers every distinct value before it filters, so `key` must be null on most rows."""
    return sql.template("COUNT(:key) - COUNT(DISTINCT :key) FILTER (WHERE :key IS NOT NULL)", key=key)
