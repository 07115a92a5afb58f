"""Turns a rule and its figure into a verdict. No SQL."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import Any
from zoneinfo import ZoneInfo

from lastro.check.measuring import Measurements
from lastro.check.rule_kinds import SettledRule
from lastro.messages import LastroError, Message
from lastro.results.check import Check, Outcome, Status
from lastro.rules.model import AgeRule, KeyRule, QueryRule, RowCountRule, RowRule, Rule, UnrunRule
from lastro.rules.thresholds import Threshold


def verdict(rule: Rule, status: Status, wording: Message, **figures: Any) -> Check:
    place: dict[str, Any] = {"table": rule.table, "column": rule.column, "location": rule.location}
    return Check(id=rule.id, kind=rule.kind, status=status, wording=wording, **place, **figures)


def could_not_run(rule: Rule, cause: Message) -> Check:
    return verdict(rule, "error", Message("check.could_not_run", rule=rule.id, cause=cause))


def skipped(rule: Rule, reason: Message, outcome: Outcome = "passed") -> Check:
    return verdict(rule, "skipped", Message("check.not_run", rule=rule.id, reason=reason), if_skipped=outcome)


def judge(rule: Rule, measured: Measurements, *, now: datetime, strict: bool = False) -> Check:
    if isinstance(rule, SettledRule):
        return verdict(rule, rule.status, rule.wording)
    if isinstance(rule, UnrunRule):
        if rule.cause == "broken":
            return could_not_run(rule, rule.reason)
        return skipped(rule, rule.reason, "failed" if strict else "warned" if rule.cause == "foreign" else "passed")
    figure, rows = measured.figures[rule.id], measured.rows or 0
    if isinstance(figure, LastroError):
        return could_not_run(rule, figure.message)
    match rule:
        case RowRule() | KeyRule():
            return _judge_rows(rule, int(figure), rows)
        case RowCountRule():
            fact = Message("check.row_count", table=rule.table, rows=rows)
            return _against(rule, rule.threshold, Fraction(rows), fact, value=rows, rows=rows)
        case QueryRule() if figure is None:
            return verdict(rule, _broken(rule), Message("check.sql_no_value", rule=_title(rule)))
        case QueryRule():
            fact = Message("check.sql_gave", rule=_title(rule), value=f"{Decimal(figure):,f}")
            return _against(rule, rule.threshold, Fraction(figure), fact, value=figure)
        case AgeRule():
            return _judge_age(rule, figure, now)
    raise TypeError(rule)


def _broken(rule: Rule) -> Status:
    return "failed" if rule.severity == "error" else "warned"


def _title(rule: QueryRule) -> Message:
    described = " ".join((rule.description or "").split()).rstrip(".")
    if described:
        return Message("check.sql_described", rule=rule.id, description=described)
    return Message("check.sql_named", rule=rule.id)


def _judge_rows(rule: RowRule | KeyRule, failed: int, rows: int) -> Check:
    threshold = rule.threshold
    exact = Fraction(100 * failed, rows or 1)
    limits = [limit for condition in threshold.conditions for limit in condition.limits if threshold.percent]
    share = percentage(exact, limits)
    figures = {"failed_rows": failed, "rows": rows, "value": share if threshold.percent else failed}
    if not failed:
        fact = Message("check.no_row_fails", demand=rule.demand, rows=rows)
    elif isinstance(rule, KeyRule):
        fact = Message("check.rows_repeat", demand=rule.demand, failed=failed, rows=rows, share=f"{share:f}")
    else:
        fact = Message("check.rows_fail", demand=rule.demand, failed=failed, rows=rows, share=f"{share:f}")
    if threshold.tolerates_none:
        return verdict(rule, _broken(rule) if failed else "passed", Message("check.plain", fact=fact), **figures)
    return _against(rule, threshold, exact if threshold.percent else Fraction(failed), fact, **figures)


def _against(rule: Rule, threshold: Threshold, figure: Fraction, fact: Message, **figures: Any) -> Check:
    limits = threshold.in_words()
    match threshold.judge(figure):
        case "met":
            return verdict(rule, "passed", Message("check.within", fact=fact, limits=limits), **figures)
        case "on_an_end":
            return verdict(rule, "warned", Message("check.on_an_end", fact=fact, limits=limits), **figures)
    return verdict(rule, _broken(rule), Message("check.beyond", fact=fact, limits=limits), **figures)


def percentage(exact: Fraction, limits: Iterable[Decimal] = ()) -> Decimal:
    """Rounded to two decimals, or to as many more as keep it on its own side of 0, 100 and each limit."""
    marks = [Fraction(mark) for mark in (Decimal(0), Decimal(100), *limits)]
    for digits in count(2):
        near = round(exact, digits)
        if all((near > mark, near < mark) == (exact > mark, exact < mark) for mark in marks):
            break
    return Decimal(format((Decimal(near.numerator) / near.denominator).normalize(), "f"))


def _judge_age(rule: AgeRule, extreme: str | None, now: datetime) -> Check:
    if extreme is None:
        status = _broken(rule) if rule.of == "newest" else "passed"
        return verdict(rule, status, Message("check.no_age", column=rule.column, property=rule.kind))
    try:
        age = _age(extreme, rule.zone, now)
    except (ValueError, OverflowError):
        return could_not_run(rule, Message("check.no_moment", column=rule.column, value=extreme))
    which = Message("check.newest") if rule.of == "newest" else Message("check.oldest")
    if age < timedelta(0):
        wording = Message("check.age_ahead", which=which, column=rule.column, age=span_in_words(-age))
    else:
        wording = Message(
            "check.age",
            which=which,
            column=rule.column,
            age=span_in_words(age),
            property=rule.kind,
            limit=span_in_words(rule.limit),
        )
    status = "passed" if age <= rule.limit else _broken(rule)
    if rule.of == "newest" and age < -timedelta(days=1):  # more than a time zone explains, and it hides the true age
        status = "warned"
    return verdict(rule, status, wording, value=int(age.total_seconds()))


def _age(text: str, zone_name: str | None, now: datetime) -> timedelta:
    """A date has no hour, so its age is in whole days."""
    zone = ZoneInfo(zone_name) if zone_name else UTC
    moment = datetime.fromisoformat(text)
    if len(text) == len("2026-01-31"):
        return now.astimezone(zone).date() - moment.date()
    return now.astimezone(UTC) - (moment if moment.tzinfo else moment.replace(tzinfo=zone))


def span_in_words(length: timedelta) -> list[Message]:
    """Its two largest units."""
    hours, minutes, seconds = length.seconds // 3600, length.seconds // 60 % 60, length.seconds % 60
    parts = [
        (length.days, Message("span.days", count=length.days)),
        (hours, Message("span.hours", count=hours)),
        (minutes, Message("span.minutes", count=minutes)),
        (seconds, Message("span.seconds", count=seconds)),
    ]
    return [words for amount, words in parts if amount][:2] or [parts[-1][1]]
