"""Rules as SQL that another tool runs: without lastro's macros, and in a session of any time zone."""

import re
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.check.references import Target, target_of
from lastro.contract.loading import load_contract
from lastro.contract.types import DataType, column_type
from lastro.engines import duckdb_sql, postgres_sql
from lastro.engines.base import function, inlined, lowered
from lastro.interop.exporters._checks import shapes
from lastro.interop.exporters._checks.limits import Limit
from lastro.interop.exporters._checks.site import Site
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.model import AgeRule, ForeignKeyRule, KeyRule, RowCountRule, RowRule, Rule
from lastro.rules.primitives import Primitive, call, matches
from lastro.rules.values import zone_of

# Soda fills in `${…}`, and indents each line of a query.
FRAGILE = re.compile(r"(\$(?=\{)|[\x00-\x1f\x7f-\x9f\u2028\u2029])")
_NOT_A_NUMBER = (Primitive.IS_NAN, Primitive.IS_DECIMAL_NAN)


def text_of(site: Site, tree: exp.Expr) -> str:
    site.require_sql()
    # As text, since the column of a `number` may hold integers, which PostgreSQL cannot compare with NaN.
    tests = dict.fromkeys(_NOT_A_NUMBER if site.dialect == "postgres" else (), _is_nan)
    plain = lowered(inlined(tree), tests)
    try:
        sturdy = plain.transform(_sturdy)
        return postgres_sql.render(sturdy) if site.dialect == "postgres" else duckdb_sql.render(sturdy)
    except SqlglotError:
        raise LastroError(Message("checks.inexact", tool=site.tool.name)) from None


def _is_nan(number: exp.Expr) -> exp.Expr:
    return sql.template("(:text = 'NaN')", text=sql.as_text(number))


def _sturdy(node: exp.Expr) -> exp.Expr:
    is_pattern = isinstance(node.parent, exp.Anonymous)  # which is respelled later, with escapes
    if not (isinstance(node, exp.Literal) and node.is_string and FRAGILE.search(node.name)) or is_pattern:
        return node
    pieces = filter(None, FRAGILE.split(node.name))
    parts = [exp.Chr(expressions=[sql.literal(ord(p))]) if FRAGILE.match(p) else sql.literal(p) for p in pieces]
    return exp.Paren(this=sql.concat(parts))


def stored_table(site: Site) -> exp.Table:
    schema = site.setting("schema")
    return exp.Table(this=sql.name(site.table_name()), db=sql.name(schema) if schema else None)


def as_stored(site: Site, rule: Rule, tree: exp.Expr) -> exp.Expr:
    """A part of the rule, over the columns' stored names."""
    site.require_sql()
    is_inside = rule.kind not in ("required", "nullValues") or rule.column != rule.needs[0]
    if is_inside and site.dialect == "postgres" and any(site.type_of(name).is_nested for name in rule.needs):
        raise LastroError(Message("checks.nested", tool=site.tool.name))

    def stored(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column) and node.name in rule.needs:
            value = sql.column(site.column(node.name).stored_name)
            return sql.as_text(value) if site.needs_cast(node.name) else value
        if isinstance(node, exp.Cast) and node.to.this == exp.DType.TIMESTAMPTZ:
            return _moment(site, rule, node)
        return node

    return tree.transform(stored)


def _moment(site: Site, rule: Rule, cast: exp.Cast) -> exp.Expr:
    """Without a type, it takes the column's. Cast to an instant, it would meet a column read in the session's zone."""
    if not isinstance(cast.this, exp.Literal):  # the column, which lastro widens for a bound in a far year
        return as_stored(site, rule, cast.this)
    if rule.column != rule.needs[0] or site.type_of(rule.column).zoned:
        return cast.this
    zone = zone_of(site.column(rule.column))
    if zone and site.dialect != "postgres":
        raise LastroError(Message("checks.unknown_zone", column=rule.column))
    try:
        return sql.literal(datetime.fromisoformat(cast.this.name).astimezone(ZoneInfo(zone or "UTC")).isoformat(" "))
    except OverflowError:
        raise LastroError(Message("checks.unknown_zone", column=rule.column)) from None


def figure(site: Site, rule: RowRule | KeyRule | RowCountRule) -> exp.Expr:
    """The aggregate that the threshold is about. A percentage is of all rows."""
    if isinstance(rule, RowCountRule):
        return sql.template("COUNT(*)")
    if isinstance(rule, RowRule):
        count = sql.template("COUNT(CASE WHEN :bad THEN 1 END)", bad=as_stored(site, rule, rule.violation))
    else:
        parts = [as_stored(site, rule, part) for part in rule.key]
        key = sql.case([(sql.any_of(map(sql.is_set, parts)), function("row", *parts))]) if parts[1:] else parts[0]
        count = sql.template("COUNT(:key) - COUNT(DISTINCT :key)", key=key)
    if not rule.threshold.percent:
        return count
    rows = function("GREATEST", sql.template("COUNT(*)"), sql.literal(1))
    return exp.Div(this=sql.template(":count * 100.0", count=count), expression=rows, typed=True)


def beyond(limit: Limit, measure: exp.Expr, source: exp.Expr | None) -> exp.Select:
    """A row when the figure misses the limit, or is null."""
    measured = sql.select([sql.named(measure, "figure")], source)
    is_met = shapes.meets(limit.operator, sql.column("figure"), limit.values)
    return sql.select([exp.Star()], measured, sql.negated(sql.holds(is_met)))


def too_old(site: Site, rule: AgeRule, source: exp.Expr) -> exp.Select:
    """A row when the rule is broken. A date's age is in whole days."""
    value, moment = as_stored(site, rule, sql.column(rule.needs[0])), sql.column("moment")
    now, zone = exp.CurrentTimestamp(), sql.literal(rule.zone or "UTC")
    if site.type_of(rule.needs[0]).kind == "date":
        today, day = (sql.cast(each, DataType("date")) for each in (function("timezone", zone, now), moment))
        is_old = sql.template(":today - :day > :days", today=today, day=day, days=rule.limit.days)
    else:
        if rule.zone:
            has_offset = matches(sql.as_text(moment), r"[+-]\d\d(:\d\d)*$")
            past = sql.case([(has_offset, _epoch(moment))], _epoch(call(Primitive.FROM_ZONE, moment, zone)))
        else:
            past = _epoch(moment)
        seconds = Decimal(str(rule.limit.total_seconds()))
        is_old = sql.template(":now - :past > :seconds", now=_epoch(now), past=past, seconds=seconds)
    return shapes.overdue(rule, value, source, moment, is_old)


def _epoch(moment: exp.Expr) -> exp.Expr:
    return function("date_part", sql.literal("epoch"), moment.copy())


def referred_to(site: Site, rule: ForeignKeyRule) -> tuple[Site, Target]:
    """The other table must lie in the same database, since the tool has one connection."""
    target = target_of(rule, site.contract, load_contract)
    there = Site.of(site.job, site.tool, target.contract, target.table)
    if _database(there) != _database(site):
        raise LastroError(Message("checks.elsewhere", table=target.table.name))
    return there, target


def _database(site: Site) -> object:
    server = site.job.server_of(site.contract)
    settings = server.settings if server else {}
    return site.dialect, [settings[key].written for key in ("host", "port", "account", "database") if key in settings]


def are_comparable(site: Site, rule: ForeignKeyRule, target: Target) -> list[bool]:
    pairs = zip(map(site.type_of, rule.needs), map(column_type, target.columns), strict=True)
    return [left.compares_with(right) for left, right in pairs]


def orphans(site: Site, rule: ForeignKeyRule, source: exp.Expr) -> exp.Select:
    """The rows whose key has no null, and is not in the other table."""
    there, target = referred_to(site, rule)
    ours = [sql.column(site.column(name).stored_name, "source") for name in rule.needs]
    theirs = [sql.column(column.stored_name, "target") for column in target.columns]
    parent = shapes.aliased(stored_table(there), "target")
    is_orphan = shapes.is_orphan(ours, theirs, are_comparable(site, rule, target), parent)
    return sql.select([exp.Star()], sql.select([exp.Star()], source), is_orphan)
