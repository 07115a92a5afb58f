"""The values that a contract states (bounds, allowed values), read as the type of their column."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

from lastro.contract.document import Node
from lastro.contract.model import Column
from lastro.contract.types import DataType
from lastro.messages import LastroError, Message
from lastro.rules.parsing.date_patterns import java_pattern
from lastro.rules.regex import respell
from lastro.rules.sql import Value

_NUMBER = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,3})?")
_TRUTHS = {"true": True, "false": False}


def number(node: Node) -> Decimal:
    if not _NUMBER.fullmatch(node.written.strip()):
        raise node.mistake(Message("yaml.kind.number"))
    return Decimal(node.written.strip())


def zone_of(column: Column) -> str | None:
    """The zone of the column's times that carry none, or `None` for UTC."""
    node = column.constraints.get("defaultTimezone")
    if node is None or node.text().upper() in ("UTC", "ETC/UTC", "GMT", "Z"):
        return None
    try:
        return ZoneInfo(node.text()).key
    except (KeyError, ValueError, OSError):
        raise LastroError(Message("rule.unknown_zone", zone=node.text()), node.location) from None


def typed_value(node: Node, column: Column, data_type: DataType) -> Value:
    """Raises when the node is no value of this type."""
    if data_type.is_number:
        return number(node)
    if data_type.kind == "boolean":
        if node.text().lower() not in _TRUTHS:
            raise node.mistake(Message("yaml.kind.flag"))
        return _TRUTHS[node.text().lower()]
    if not data_type.is_temporal:
        return node.text()
    try:
        return _temporal(node.text().strip(), column, data_type)
    except ValueError:
        example = "10:30:00" if data_type.kind == "time" else "2026-01-31"
        raise node.mistake(Message("yaml.kind.moment", example=example)) from None


def possible_values(nodes: Sequence[Node], column: Column, data_type: DataType) -> list[Value]:
    """Those that the column could hold. `N/A` among an integer's missing values, say, can never be met."""
    values = []
    for node in nodes:
        if isinstance(node.value, list | dict):
            raise node.mistake(Message("yaml.kind.values"))
        try:
            values.append(typed_value(node, column, data_type))
        except LastroError:
            continue
    return values


def _temporal(text: str, column: Column, data_type: DataType) -> Value:
    if data_type.kind == "time":
        clock = time.fromisoformat(text)
        if clock.utcoffset():
            raise ValueError(text)
        return clock.replace(tzinfo=None)
    moment = _as_formatted(text, column) or datetime.fromisoformat(text)
    if data_type.kind == "date":
        return moment.date() if moment.time() == time() else moment.replace(tzinfo=None)
    name = zone_of(column)
    zone: tzinfo = ZoneInfo(name) if name else UTC
    moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    # A column with no zone holds the wall clock of the contract's.
    return _wall_clock(moment, zone) if data_type.zoned is False else moment


def _wall_clock(moment: datetime, zone: tzinfo) -> datetime:
    """One that falls outside the years 1 to 9999 becomes the nearest moment within them."""
    try:
        return moment.astimezone(zone).replace(tzinfo=None)
    except OverflowError:  # perhaps only on the way, in UTC
        clock = moment.replace(tzinfo=None)
        shift = (zone.utcoffset(clock) or timedelta()) - (moment.utcoffset() or timedelta())
        return clock + max(datetime.min - clock, min(shift, datetime.max - clock))  # noqa: DTZ901


def _as_formatted(text: str, column: Column) -> datetime | None:
    """A bound may be written in the column's own format, if that is all digits."""
    declared = column.constraints.get("format")
    try:
        pattern = java_pattern(declared.text()) if declared else None
    except LastroError:
        return None
    match = re.fullmatch(respell(pattern.regex, "python"), text) if pattern and pattern.layout else None
    if not (pattern and match):
        return None
    part = {"day": 1} | dict(zip(pattern.parts, map(int, match.groups()), strict=True))
    clock = time(part.get("hour", 0), part.get("minute", 0), part.get("second", 0))
    return datetime.combine(date(part["year"], part["month"], part["day"]), clock)
