"""The SQL of a threshold, an age and a foreign key, whichever tool runs it and however that tool reads a column."""

from collections.abc import Sequence
from decimal import Decimal

from sqlglot import exp

from lastro.rules import sql
from lastro.rules.model import AgeRule

_MET = {
    "mustBe": ":figure = :low",
    "mustNotBe": ":figure <> :low",
    "mustBeGreaterThan": ":figure > :low",
    "mustBeLessOrEqualTo": ":figure <= :low",
    "mustBeLessThan": ":figure < :low",
    "mustBeGreaterOrEqualTo": ":figure >= :low",
    "mustBeBetween": ":figure > :low AND :figure < :high",
    "mustNotBeBetween": ":figure < :low OR :figure > :high",
    "mustBeBetweenOrOn": ":figure >= :low AND :figure <= :high",
    "mustNotBeBetweenOrOn": ":figure <= :low OR :figure >= :high",
}
_OPPOSITES = {
    "mustBe": "mustNotBe",
    "mustBeGreaterThan": "mustBeLessOrEqualTo",
    "mustBeLessThan": "mustBeGreaterOrEqualTo",
    "mustBeBetween": "mustNotBeBetween",
}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


def meets(operator: str, figure: exp.Expr, limits: Sequence[exp.Expr | Decimal]) -> exp.Expr:
    return sql.template(_MET[operator], figure=figure, low=limits[0], high=limits[-1])


def misses(operator: str, figure: exp.Expr, limits: Sequence[exp.Expr | Decimal]) -> exp.Expr:
    """A figure on the end of a range neither meets nor misses it."""
    return meets(_OPPOSITES[operator], figure, limits)


def overdue(rule: AgeRule, value: exp.Expr, source: exp.Expr, extreme: exp.Column, is_old: exp.Expr) -> exp.Select:
    """A row when the rule is broken. `is_old` reads the newest or the oldest value as the column `extreme`."""
    found = sql.template("MAX(:value)" if rule.of == "newest" else "MIN(:value)", value=value)
    is_broken = sql.any_of([sql.is_null(extreme), is_old]) if rule.of == "newest" else is_old
    return sql.select([exp.Star()], sql.select([sql.named(found, extreme.name)], source), is_broken)


def is_orphan(
    ours: Sequence[exp.Expr], theirs: Sequence[exp.Expr], are_comparable: Sequence[bool], parent: exp.Expr
) -> exp.Expr:
    """A key with a null in it refers to nothing. Parts of unlike types are compared as text."""
    equal = []
    for own, other, is_comparable in zip(ours, theirs, are_comparable, strict=True):
        left, right = (own, other) if is_comparable else map(sql.as_text, (own, other))
        equal.append(sql.template(":left = :right", left=left, right=right))
    is_found = exp.Exists(this=sql.select([sql.literal(1)], parent, sql.all_of(equal)))
    return sql.all_of([*map(sql.is_set, ours), sql.negated(is_found)])


def aliased(table: exp.Table, alias: str) -> exp.Table:
    table.set("alias", exp.TableAlias(this=sql.name(alias)))
    return table
