"""Turns service levels into rules, where one look at the table can measure them."""

import re
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from lastro.contract.model import Column, Contract, ServiceLevel, Table
from lastro.contract.types import column_type
from lastro.messages import LastroError, Message
from lastro.rules.model import AgeRule, Rule, UnrunRule
from lastro.rules.values import zone_of

AGES = ("freshness", "latency", "retention")

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_UNITS = {
    name: Decimal(str(seconds))
    for names, seconds in {
        "ms millisecond milliseconds": 0.001,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": _MINUTE,
        "h hr hrs hour hours": _HOUR,
        "d day days": _DAY,
        "w week weeks": 7 * _DAY,
        "mo month months": 30 * _DAY,
        "y yr yrs year years": 365 * _DAY,
    }.items()
    for name in names.split()
}
_AMOUNT = r"([0-9]{1,9}(?:\.[0-9]+)?)"
_ISO = re.compile(
    f"p(?:{_AMOUNT}y)?(?:{_AMOUNT}m)?(?:{_AMOUNT}w)?(?:{_AMOUNT}d)?(?:t(?:{_AMOUNT}h)?(?:{_AMOUNT}m)?(?:{_AMOUNT}s)?)?"
)


def duration(level: ServiceLevel) -> timedelta:
    """`90m`, `24 hours`, `PT24H`, or a number with a `unit`, which is days when absent."""
    text = level.value.written.strip().lower() if level.value else ""
    seconds = Decimal(-1)
    if (iso := _ISO.fullmatch(text)) and any(iso.groups()):
        units = ("y", "mo", "w", "d", "h", "m", "s")
        seconds = Decimal(sum(Decimal(n or 0) * _UNITS[unit] for n, unit in zip(iso.groups(), units, strict=True)))
    elif plain := re.fullmatch(rf"{_AMOUNT}\s*([a-z]*)", text):
        unit = plain[2] or (level.unit or "d").lower()
        unit = "mo" if unit == "m" and level.property == "retention" else unit
        seconds = Decimal(plain[1]) * _UNITS[unit] if unit in _UNITS else seconds
    if not 0 <= seconds <= 1000 * _UNITS["y"]:
        raise LastroError(Message("rule.bad_duration", value=f"{text} {level.unit or ''}".strip()), level.location)
    return timedelta(seconds=float(seconds))


def service_level_rules(contract: Contract, table: Table) -> Iterator[Rule]:
    """A level that names no table belongs to the first, so that it is listed once."""
    for level in contract.service_levels:
        for element in level.elements or (None,):
            owner, column_name = _place(contract, element)
            if owner is table:
                yield _rule(level, contract, table, column_name)


def _place(contract: Contract, element: str | None) -> tuple[Table, str | None]:
    if element is None:
        return contract.tables[0], None
    for table in contract.tables:
        for prefix in (table.name, table.stored_name):
            if element == prefix or element.startswith(prefix + "."):
                return table, element[len(prefix) + 1 :] or None
    owners = [table for table in contract.tables if table.column(element)]
    return owners[0] if len(owners) == 1 else contract.tables[0], element


def _rule(level: ServiceLevel, contract: Contract, table: Table, column_name: str | None) -> Rule:
    rule_id = level.id or ".".join(part for part in (table.name, column_name, level.property) if part)
    common: dict[str, Any] = {"id": rule_id, "kind": level.property, "table": table.name, "location": level.location}
    if level.property not in AGES:
        return UnrunRule(**common, reason=Message("rule.needs_history", property=level.property), cause="prose")
    column = table.column(column_name) if column_name else _only_clock(contract, level)
    if column is None and column_name is None:
        reason = Message("rule.which_clock", property=level.property)
        return UnrunRule(**common, reason=reason, cause="prose" if level.property == "retention" else "foreign")
    try:
        if column is None or column_type(column).kind not in ("date", "timestamp"):
            raise LastroError(Message("rule.no_clock", column=column_name))
        return AgeRule(
            **common,
            column=column.name,
            needs=(column.name,),
            of="oldest" if level.property == "retention" else "newest",
            limit=duration(level),
            zone=zone_of(column),
        )
    except LastroError as error:
        return UnrunRule(**common, reason=error.message, cause="broken")


def _only_clock(contract: Contract, level: ServiceLevel) -> Column | None:
    """Retention with no column is about how long data is stored, which no value tells."""
    clocks = [column for column in contract.tables[0].columns if column_type(column).kind == "timestamp"]
    return clocks[0] if len(contract.tables) == len(clocks) == 1 and level.property != "retention" else None
