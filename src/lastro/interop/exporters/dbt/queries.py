"""For each kind of rule, a query that returns rows only when the rule is broken."""

from datetime import timedelta

from sqlglot import exp

from lastro.contract.types import NAIVE
from lastro.interop.exporters._checks import shapes
from lastro.interop.exporters.dbt.warehouse import ROWS, Stored
from lastro.rules import sql
from lastro.rules.model import AgeRule, KeyRule, RowRule
from lastro.rules.primitives import instant
from lastro.rules.thresholds import Condition, Threshold

OTHER = "lastro_other"  # the table that a foreign key refers to
# A value on the very end of a range only warns, so the row says how bad it is.
GRADED = {"fail_calc": "coalesce(max(grade), 0)", "warn_if": ">0", "error_if": ">1"}


def _count() -> exp.Expr:
    return sql.template("COUNT(*)")


def is_graded(threshold: Threshold) -> bool:
    return any(condition.limits[1:] for condition in threshold.conditions)


def judged(measures: exp.Expr, threshold: Threshold) -> exp.Select:
    """`measures` has one row, with `measured` and, for a percentage, `total`."""
    measured = sql.column("measured")
    figure = sql.template(":value * 100", value=measured) if threshold.percent else measured

    def limits(condition: Condition) -> list[exp.Expr]:
        """A percentage is multiplied out, since a division would round."""
        shape = ":limit * GREATEST(:total, 1)" if threshold.percent else ":limit"
        return [sql.template(shape, limit=limit, total=sql.column("total")) for limit in condition.limits]

    misses = (shapes.misses(each.operator, figure, limits(each)) for each in threshold.conditions)
    missed = sql.any_of([sql.is_null(measured), *misses])
    if not is_graded(threshold):
        return sql.select([exp.Star()], measures, missed)
    ends = [
        sql.template(":value IN (:ends)", value=figure, ends=limits(c)) for c in threshold.conditions if c.limits[1:]
    ]
    grade = sql.named(sql.case([(missed, sql.literal(2))], sql.literal(1)), "grade")
    return sql.select([exp.Star(), grade], measures, sql.any_of([missed, *ends]))


def bad_rows(stored: Stored, rule: RowRule) -> exp.Select:
    violation = stored.bound(rule.violation)
    if rule.threshold.tolerates_none:
        return sql.select([exp.Star()], sql.table(ROWS), violation)
    failing = sql.template("COUNT(CASE WHEN :violation THEN 1 END)", violation=violation)
    return judged(
        sql.select([sql.named(failing, "measured"), sql.named(_count(), "total")], sql.table(ROWS)), rule.threshold
    )


def repeated_keys(stored: Stored, rule: KeyRule) -> exp.Select:
    """Without a tolerance, a row for each key that repeats, with `n_records` as in dbt's own `unique`."""
    names = [f"key_{at}" for at in range(1, len(rule.key) + 1)]
    keys = sql.select(
        [sql.named(stored.bound(part), name) for part, name in zip(rule.key, names, strict=True)], sql.table(ROWS)
    )
    parts = [sql.column(name) for name in names]
    groups = sql.select([*parts, sql.named(_count(), "n_records")], keys, sql.any_of(map(sql.is_set, parts)))
    groups = groups.group_by(*(part.copy() for part in parts)).having(sql.template("COUNT(*) > 1"))
    if rule.threshold.tolerates_none:
        return groups
    surplus = sql.template("COALESCE(SUM(:copies - 1), 0)", copies=sql.column("n_records"))
    total = exp.Subquery(this=sql.select([_count()], sql.table(ROWS)))
    return judged(sql.select([sql.named(surplus, "measured"), sql.named(total, "total")], groups), rule.threshold)


def row_count(threshold: Threshold) -> exp.Select:
    return judged(sql.select([sql.named(_count(), "measured")], sql.table(ROWS)), threshold)


def answered(answer: exp.Expr, threshold: Threshold) -> exp.Select:
    return judged(sql.select([sql.named(answer, "measured")]), threshold)


def orphans(stored: Stored, names: tuple[str, ...], there: Stored, theirs: list[str]) -> exp.Select:
    ours = [stored.bound(sql.column(name), "child") for name in names]
    others = [there.bound(sql.column(name), "parent") for name in theirs]
    alike = [stored.read[a].type.compares_with(there.read[b].type) for a, b in zip(names, theirs, strict=True)]
    is_orphan = shapes.is_orphan(ours, others, alike, shapes.aliased(sql.table(OTHER), "parent"))
    return sql.select([exp.Star()], shapes.aliased(sql.table(ROWS), "child"), is_orphan)


def too_old(stored: Stored, rule: AgeRule) -> exp.Select:
    held, extreme = stored.read[rule.needs[0]].type, sql.column("extreme")
    value = stored.bound(sql.column(rule.needs[0]))
    moment: exp.Expr = extreme
    shape, limit = ":moment < CURRENT_TIMESTAMP - :limit", rule.limit
    if held.kind == "date":  # its age is in whole days, so it is too old from a midnight on
        shape, limit = ":moment <= CURRENT_TIMESTAMP - :limit", timedelta(days=limit.days + 1)
        moment = sql.cast(moment, NAIVE)
    if not held.zoned:
        moment = instant(moment, rule.zone)
    minutes, seconds = divmod(int(limit.total_seconds()), 60)
    amount, unit = (minutes * 60 + seconds, "SECOND") if seconds else (minutes, "MINUTE")
    old = sql.template(shape, moment=moment, limit=exp.Interval(this=sql.literal(str(amount)), unit=exp.var(unit)))
    return shapes.overdue(rule, value, sql.table(ROWS), extreme, old)
