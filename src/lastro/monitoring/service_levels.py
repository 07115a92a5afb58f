"""Judges the service levels that need time: frequency, availability, and the ends of support and of life."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from lastro.check.judging import percentage, span_in_words
from lastro.contract.model import Contract, ServiceLevel
from lastro.messages import LastroError, Message
from lastro.monitoring.history import Pass, TableState, key_of
from lastro.results.check import Check, Outcome
from lastro.results.monitor import Suite
from lastro.rules.service_levels import duration, service_level_rules

_NEED_TIME = ("frequency", "availability", "endofsupport", "endoflife")
_AVAILABILITY_WINDOW = timedelta(days=30)
_NOTICE = timedelta(days=30)
_NAMED_INTERVALS = {"hourly": 1, "daily": 24, "weekly": 7 * 24, "monthly": 31 * 24}  # in hours
ROWS_ONLY = "rows:"  # begins the signature of a table that has no date or time


def judged(suite: Suite, contract: Contract, current: Pass, earlier: Sequence[Pass]) -> list[Check]:
    """The suite's checks, with a verdict for those that one look at the table had to skip."""
    waiting: dict[tuple[str, str], list[ServiceLevel]] = defaultdict(list)  # in the order of their checks
    for level in (each for each in contract.service_levels if each.property in _NEED_TIME):
        for table in contract.tables:
            rules = service_level_rules(replace(contract, service_levels=(level,)), table)
            waiting[table.name, level.property] += [level for _ in rules]

    def verdict(check: Check) -> Check:
        if check.status != "skipped" or not waiting[check.table, check.kind]:
            return check
        level = waiting[check.table, check.kind].pop(0)
        names = [check.table] if level.elements else [table.name for table in contract.tables]
        keys = {name: key_of(suite.name, name) for name in names}
        try:
            if level.property == "frequency":
                return _frequency(check, level, {name: current.tables[key] for name, key in keys.items()}, current.at)
            if level.property == "availability":
                return _availability(check, level, list(keys.values()), [*earlier, current])
            return _end(check, level, current.at)
        except LastroError as error:
            return _skipped(check, error.message, "warned")

    return list(map(verdict, suite.result.checks))


def _skipped(check: Check, reason: Message, outcome: Outcome = "passed") -> Check:
    return replace(check, wording=Message("check.not_run", rule=check.id, reason=reason), if_skipped=outcome)


def _written(level: ServiceLevel) -> str:
    return level.value.written.strip() if level.value else ""


def _frequency(check: Check, level: ServiceLevel, states: dict[str, TableState], now: datetime) -> Check:
    hours = _NAMED_INTERVALS.get(_written(level).lower())
    limit = timedelta(hours=hours) if hours else duration(level)
    if unread := [name for name, state in states.items() if state.rows is None]:
        return _skipped(check, Message("check.no_data", table=unread[0]))
    if empty := [name for name, state in states.items() if state.signature is None]:  # its window has had no row
        return _skipped(check, Message("check.no_data", table=empty[0]))
    table, state = min(states.items(), key=lambda each: (each[1].since, each[1].has_changed))
    still = now - datetime.fromtimestamp(state.since, UTC)
    age, allowed, seconds = span_in_words(still), span_in_words(limit), int(still.total_seconds())
    if still and still >= limit:
        if (state.signature or "").startswith(ROWS_ONLY):  # rows may have been updated in place
            wording = Message("monitor.same_count", table=table, age=age, limit=allowed)
            return replace(check, status="warned", wording=wording, value=seconds)
        wording = Message("monitor.not_updated", table=table, age=age, limit=allowed)
        return replace(check, status="failed", wording=wording, value=seconds)
    if not state.has_changed:
        return _skipped(check, Message("monitor.short_history", table=table, limit=allowed))
    wording = Message("monitor.updated", table=table, age=age, limit=allowed)
    return replace(check, status="passed", wording=wording, value=seconds)


def _availability(check: Check, level: ServiceLevel, keys: Sequence[str], passes: Sequence[Pass]) -> Check:
    text = f"{_written(level)} {level.unit or ''}".strip()
    found = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,20})?) *((?:% *)?(?:%|percent|percentage|pct))?", text.lower())
    if not found or Decimal(found[1]) > 100 or (Decimal(found[1]) <= 1 and not found[2]):  # 0.99 may mean 99%
        raise LastroError(Message("monitor.bad_availability", value=text))
    promised, now = Decimal(found[1]), passes[-1].at
    states = [
        [each.tables[key].is_up for key in keys if key in each.tables and each.tables[key].is_known]
        for each in passes
        if now - each.at < _AVAILABILITY_WINDOW
    ]
    ups = [all(each) for each in states if each]
    if not ups:
        return check
    exact = Fraction(100 * sum(ups), len(ups))
    share = percentage(exact, [promised])
    wording = Message(
        "monitor.availability", up=sum(ups), passes=len(ups), share=f"{share:f}", promised=f"{promised:f}"
    )
    return replace(check, status="passed" if exact >= Fraction(promised) else "failed", wording=wording, value=share)


def _end(check: Check, level: ServiceLevel, now: datetime) -> Check:
    try:
        end = datetime.fromisoformat(_written(level))
    except ValueError:
        raise LastroError(Message("monitor.bad_end", value=_written(level))) from None
    left = (end if end.tzinfo else end.replace(tzinfo=UTC)) - now
    what = Message("monitor.support") if level.property == "endofsupport" else Message("monitor.life")
    day = end.date().isoformat()
    if left <= timedelta(0):
        return replace(check, status="warned", wording=Message("monitor.ended", what=what, day=day))
    wording = Message("monitor.ends", what=what, day=day, left=span_in_words(left)[:1])
    return replace(check, status="warned" if left <= _NOTICE else "passed", wording=wording)
