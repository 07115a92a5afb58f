"""Dates and timestamps, worked on as days and microseconds from 1970. A result outside the years 1 to 9999 fails."""

import re

from sqlglot import exp

from lastro.contract.types import DATE, INTEGER, NAIVE
from lastro.rules import sql
from lastro.rules.primitives import instant, is_shaped, rewrite
from lastro.rules.regex import escape
from lastro.warehouse.portable.sheet import Sheet, UnsupportedError, Value, constant, where_set

_SECOND = 10**6
DAY = 86_400 * _SECOND
MICROS = {"second": _SECOND, "minute": 60 * _SECOND, "hour": 3600 * _SECOND, "day": DAY, "week": 7 * DAY}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # the first is a Monday
_FIELDS = {"Y": "year", "m": "month", "d": "day", "H": "hour", "M": "minute", "S": "second"}


def _formula(sheet: Sheet, shape: str, **parts: exp.Expr | int) -> exp.Expr:
    """Of integers too small to overflow. `//` and `%` see none that is negative."""
    longs = {name: constant(str(part), INTEGER) if isinstance(part, int) else part for name, part in parts.items()}
    tree = exp.Paren(this=sql.template(shape, **longs))
    for node in reversed(list(tree.find_all(exp.IntDiv, bfs=True))):
        node.replace(sql.cast(sheet.dialect("quotient", a=node.this, b=node.expression), INTEGER))
    return sheet.once(tree.this)


def local(sheet: Sheet, moment: Value) -> exp.Expr:
    """What the clocks show."""
    if moment.type.kind not in ("date", "timestamp"):
        raise UnsupportedError
    if moment.type.zoned and sheet.zone:
        return sheet.once(sheet.dialect("in_zone", instant=moment.tree, zone=sheet.zone))
    return sheet.once(sql.cast(moment.tree, NAIVE))


def day_of(sheet: Sheet, moment: Value) -> exp.Expr:
    return sheet.once(moment.tree if moment.type.kind == "date" else sql.cast(local(sheet, moment), DATE))


def days(sheet: Sheet, day: exp.Expr) -> exp.Expr:
    """Since the first day of the year 1."""
    return _formula(sheet, "CAST(:days AS BIGINT) - :first", days=sheet.dialect("days", day=day), first=_FIRST_DAY)


def _micros(sheet: Sheet, naive: exp.Expr) -> exp.Expr:
    return _formula(sheet, ":micros - :first", micros=sheet.dialect("micros", moment=naive), first=_FIRST_DAY * DAY)


def _counted_from_first(sheet: Sheet, operation: str, count: exp.Expr, per_day: int) -> exp.Expr:
    shape = "CASE WHEN :count >= 0 AND :count < :end THEN :count + :first END"
    inside = _formula(sheet, shape, count=count, end=(_LAST_DAY - _FIRST_DAY + 1) * per_day, first=_FIRST_DAY * per_day)
    return sheet.checked(sheet.dialect(operation, days=inside, micros=inside), count)


def _from_micros(sheet: Sheet, micros: exp.Expr) -> exp.Expr:
    return _counted_from_first(sheet, "from_micros", micros, DAY)


def plus_days(sheet: Sheet, day: exp.Expr, count: exp.Expr) -> exp.Expr:
    return _counted_from_first(sheet, "from_days", _formula(sheet, ":a + :b", a=days(sheet, day), b=count), 1)


def made_date(sheet: Sheet, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
    """Null where there is no such day."""
    year, month, day = map(sheet.once, (year, month, day))
    inside = "(:year BETWEEN 1 AND 9999) AND (:month BETWEEN 1 AND 12) AND (:day BETWEEN 1 AND 31)"
    text = sql.concat([_padded(year, 4), sql.literal("-"), _padded(month, 2), sql.literal("-"), _padded(day, 2)])
    return sheet.once(sql.case([(sql.template(inside, year=year, month=month, day=day), sql.try_cast(text, DATE))]))


def _padded(number: exp.Expr, size: int) -> exp.Expr:
    return sql.template("LPAD(CAST(:number AS TEXT), :size, '0')", number=number, size=size)


def part(sheet: Sheet, unit: str, moment: Value) -> exp.Expr:
    if unit in ("hour", "minute", "second"):
        size, micros = MICROS[unit], _micros(sheet, local(sheet, moment))
        return _formula(sheet, "(:micros // :size) % :n", micros=micros, size=size, n=24 if unit == "hour" else 60)
    day = day_of(sheet, moment)
    if unit in ("year", "month", "day", "quarter"):
        return sheet.once(sql.cast(exp.Extract(this=exp.var(unit.upper()), expression=day.copy()), INTEGER))
    if unit in ("dow", "dayofweek", "isodow"):
        return _formula(sheet, ":days % 7 + 1" if unit == "isodow" else "(:days + 1) % 7", days=days(sheet, day))
    if unit in ("doy", "dayofyear"):
        first = made_date(sheet, part(sheet, "year", Value(day, DATE)), sql.literal(1), sql.literal(1))
        return _formula(sheet, ":a - :b + 1", a=days(sheet, day), b=days(sheet, first))
    raise UnsupportedError


def _months(sheet: Sheet, moment: Value) -> exp.Expr:
    day = Value(day_of(sheet, moment), DATE)
    return _formula(sheet, ":year * 12 + :month - 1", year=part(sheet, "year", day), month=part(sheet, "month", day))


def _in_month(sheet: Sheet, months: exp.Expr, day: exp.Expr) -> exp.Expr:
    """That day of the month, or its last if it is shorter."""
    year = _formula(sheet, "CASE WHEN :months >= 0 THEN :months // 12 END", months=months)
    month = _formula(sheet, ":months % 12 + 1", months=months)
    length = _formula(
        sheet,
        "CASE WHEN :month IN (4, 6, 9, 11) THEN 30 WHEN :month <> 2 THEN 31 "
        "WHEN :year % 4 = 0 AND (:year % 100 <> 0 OR :year % 400 = 0) THEN 29 ELSE 28 END",
        year=year,
        month=month,
    )
    return sheet.checked(made_date(sheet, year, month, sql.template("LEAST(:a, :b)", a=day, b=length)), months)


def last_day(sheet: Sheet, moment: Value) -> exp.Expr:
    return _in_month(sheet, _months(sheet, moment), sql.literal(31))


def _zoned_like(sheet: Sheet, naive: exp.Expr, moment: Value, zone: str | None) -> exp.Expr:
    return instant(naive, zone) if moment.type.zoned else sheet.once(naive)


def shifted(sheet: Sheet, moment: Value, count: exp.Expr, unit: str) -> exp.Expr:
    """Days and months go by the clocks, and smaller units by the time that passes."""
    moment = Value(sheet.once(moment.tree), moment.type)
    if unit in MONTHS:
        months = _formula(sheet, ":a + :count * :size", a=_months(sheet, moment), count=count, size=MONTHS[unit])
        day = _in_month(sheet, months, part(sheet, "day", moment))
        shape = ":days * :day + :micros % :day"
        micros = _formula(sheet, shape, days=days(sheet, day), day=DAY, micros=_micros(sheet, local(sheet, moment)))
        return _zoned_like(sheet, _from_micros(sheet, micros), moment, sheet.zone)
    if unit not in MICROS:
        raise UnsupportedError
    zone = sheet.zone if MICROS[unit] >= DAY else None
    start = _micros(sheet, local(sheet, moment) if zone else sql.cast(moment.tree, NAIVE))
    shape = "CASE WHEN ABS(:count) <= :most THEN :start + :count * :size WHEN :start + :count IS NOT NULL THEN -1 END"
    micros = _formula(sheet, shape, count=count, start=start, size=MICROS[unit], most=10**18 // MICROS[unit])
    return _zoned_like(sheet, _from_micros(sheet, micros), moment, zone)


def _periods(sheet: Sheet, unit: str, moment: Value) -> exp.Expr:
    if unit in MONTHS:
        return _formula(sheet, ":months // :size", months=_months(sheet, moment), size=MONTHS[unit])
    if unit not in MICROS:
        raise UnsupportedError
    return _formula(sheet, ":micros // :size", micros=_micros(sheet, local(sheet, moment)), size=MICROS[unit])


def truncated(sheet: Sheet, unit: str, moment: Value) -> exp.Expr:
    periods = _periods(sheet, unit, moment)
    start = _formula(sheet, ":periods * :size", periods=periods, size=MONTHS.get(unit) or MICROS[unit])
    naive = sql.cast(_in_month(sheet, start, sql.literal(1)), NAIVE) if unit in MONTHS else _from_micros(sheet, start)
    return _zoned_like(sheet, naive, moment, sheet.zone)


def boundaries(sheet: Sheet, unit: str, start: Value, end: Value) -> exp.Expr:
    if unit == "week":  # DuckDB counts these in one way for dates and another for instants
        raise UnsupportedError
    if MICROS.get(unit, DAY) < DAY:
        start, end = (Value(sql.cast(each.tree, NAIVE), NAIVE) for each in (start, end))
    return _formula(sheet, ":b - :a", a=_periods(sheet, unit, start), b=_periods(sheet, unit, end))


def _pieces(layout: str) -> list[str]:
    pieces: list[str] = re.findall("%.?|[^%]+", layout)
    if any(piece[0] == "%" and piece[1:] not in _FIELDS for piece in pieces):
        raise UnsupportedError
    return pieces


def formatted(sheet: Sheet, moment: Value, layout: str) -> exp.Expr:
    naive = Value(local(sheet, moment), NAIVE)
    texts = [
        _padded(part(sheet, _FIELDS[piece[1]], naive), 4 if piece == "%Y" else 2)
        if piece[0] == "%"
        else sql.literal(piece)
        for piece in _pieces(layout)
    ]
    return where_set(sql.concat(texts or [sql.literal("")]), naive.tree)


def parsed(sheet: Sheet, text: exp.Expr, layout: str) -> exp.Expr:
    """Null where the text does not fit."""
    pieces, text = _pieces(layout), sheet.once(text)
    fields = [piece[1] for piece in pieces if piece[0] == "%"]
    if len(set(fields)) != len(fields):
        raise UnsupportedError
    shape = ""
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        size = 4 if piece == "%Y" else 2
        least = size if following.startswith("%") else 1
        shape += f"([0-9]{{{least},{size}}})" if piece[0] == "%" else re.sub(" +", " +", escape(piece))
    shape = f" *{shape} *"
    fits, absent = sheet.once(is_shaped(text, shape)), {"Y": 1900, "m": 1, "d": 1}

    def number(field: str) -> exp.Expr:
        if field not in fields:
            return sql.literal(absent.get(field, 0))
        digits = rewrite(text, f"^{shape}$", f"\\{fields.index(field) + 1}")
        return sheet.once(sql.case([(fits, sql.cast(digits, INTEGER))]))

    micros = _formula(
        sheet,
        "CASE WHEN :fits AND :h < 24 AND :m < 60 AND :s < 60 "
        "THEN :days * :day + ((:h * 60 + :m) * 60 + :s) * :unit END",
        fits=fits,
        days=days(sheet, made_date(sheet, *map(number, "Ymd"))),
        day=DAY,
        unit=_SECOND,
        **{field.lower(): number(field) for field in "HMS"},
    )
    return _from_micros(sheet, micros)
