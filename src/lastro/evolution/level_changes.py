"""Compares service levels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from lastro.contract.model import ServiceLevel
from lastro.evolution.catalog import BOTH
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import Edition, meaning, shown
from lastro.evolution.pairing import pair_by
from lastro.evolution.policy import day_in
from lastro.evolution.unmodelled import unmodelled_changes
from lastro.messages import LastroError, Message
from lastro.rules.service_levels import duration
from lastro.rules.values import number

_AGES = ("freshness", "latency")
_ENDS = ("endofsupport", "endoflife")
_WAITS = (*_AGES, "processinglatency", "frequency", "timetodetect", "timetonotify", "timetorepair")
_MORE_IS_BETTER = ("availability", "throughput", "retention", *_ENDS)


def level_changes(
    editions: tuple[Edition, Edition],
    old: list[ServiceLevel],
    new: list[ServiceLevel],
    place_of: Callable[[ServiceLevel], Place],
    notice_ends: date,
) -> Iterator[Difference]:
    """The levels name their elements alike. An end before `notice_ends` gives consumers too little time."""
    found = pair_by(
        old,
        new,
        lambda level: (_kind(level), level.elements, _text(level)),
        lambda level: (_kind(level), level.elements),
        _kind,
    )
    for before, after in found.pairs:
        place = place_of(before).at(editions[1].line_of(after.location, "value"))
        if before.elements != after.elements:
            old_text, new_text = (f"{_text(level)} ({', '.join(level.elements)})" for level in (before, after))
            yield changed("sla-loosened", place, after.property, old_text, new_text, BOTH)
        elif rule := _verdict(before, after):
            # `test` holds the oldest row to the retention, so old data may fail a shorter one.
            victims = BOTH if rule == "sla-loosened" and after.property == "retention" else None
            yield changed(rule, place, after.property, _text(before), _text(after), victims)
        yield from unmodelled_changes("level", before.location, after.location, editions, place)
    for level in found.removed:
        rule = "sla-tightened" if level.property in _ENDS else "sla-loosened"
        yield changed(rule, place_of(level), level.property, _text(level), None)
    for level in found.added:
        yield _added(level, place_of(level).at(level.location), notice_ends)


def _added(level: ServiceLevel, place: Place, notice_ends: date) -> Difference:
    if level.property not in _ENDS:
        is_measured = level.property in _AGES or (level.property == "retention" and bool(level.elements))
        rule = "freshness-tightened" if is_measured else "sla-tightened"
        return changed(rule, place, level.property, None, _text(level))
    end = day_in(level.value)
    if end and end < notice_ends:
        message = Message("diff.short_notice", path=place.path, end=str(end), earliest=str(notice_ends))
        return Difference("short-notice", place, message, None, _text(level))
    return changed("deprecated" if end else "unknown-change", place, level.property, None, _text(level))


def _kind(level: ServiceLevel) -> str:
    return "latency" if level.property in _AGES else level.property


def _text(level: ServiceLevel) -> str:
    return f"{shown(level.value) or ''} {level.unit or ''}".strip()


def _verdict(old: ServiceLevel, new: ServiceLevel) -> str | None:
    if (meaning(old.value), old.unit) == (meaning(new.value), new.unit):
        return None
    try:
        before, after = _amount(old), _amount(new)
    except LastroError:
        return "unknown-change"
    if before is None or after is None or before[0] != after[0]:
        return "unknown-change"
    if before == after:
        return None
    if (after > before) != (new.property in _MORE_IS_BETTER):
        return "sla-loosened"
    return "freshness-tightened" if new.property in _AGES else "sla-tightened"


def _amount(level: ServiceLevel) -> tuple[str, Any] | None:
    """Its unit, and how much of it."""
    if level.property in _ENDS:
        return ("day", day) if (day := day_in(level.value)) else None
    if level.property in (*_WAITS, "retention"):
        return "time", duration(level)
    if level.value is None or level.property not in (*_MORE_IS_BETTER, "errorrate"):
        return None
    digits, percent, _ = level.value.written.partition("%")
    amount: Decimal = number(replace(level.value, written=digits))
    unit = (percent or level.unit or "").lower().replace("percent", "%")
    return (unit or "%" * (level.property == "availability" and amount > 1)), amount
