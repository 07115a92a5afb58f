"""Text to date, timestamp and time. A text that is no such value gives null.

A pattern rewrites the text as nine parts between bars, and `_assembler` makes the value from those. Fixed-width digits
skip that and are only cut and cast.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import cache

from sqlglot import exp

from lastro.contract.types import NAIVE, DataType, Kind
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.parsing import date_patterns
from lastro.rules.parsing.date_patterns import PARTS, DatePattern, java_pattern
from lastro.rules.parsing.spelling import Spelling, trimmed
from lastro.rules.primitives import Routine, instant, is_shaped, let, matches, rewrite

_ISO_LAYOUTS = {"date": "yyyy-MM-dd", "timestamp": "yyyy-MM-dd HH:mm:ss", "time": "HH:mm:ss"}
_ISO_DAY = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_ISO_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?"
_ISO_SHAPES = {"date": _ISO_DAY, "timestamp": f"{_ISO_DAY}[ T]{_ISO_CLOCK}", "time": _ISO_CLOCK}
_UP_TO_12, _PAST_12 = "(?:0?[1-9]|1[0-2])", "(?:1[3-9]|2[0-9]|3[01])"


def _opens_with(text: exp.Expr, first: str, second: str) -> exp.Expr:
    return is_shaped(text, f"[^0-9]*{first}[-/.]{second}[-/.][0-9]{{4}}(?:[^0-9][^]*)?")


def needs_order(text: exp.Expr, *, day_first: bool) -> exp.Expr:
    """Whether the text is a date only in this order of day and month."""
    return _opens_with(text, _PAST_12, _UP_TO_12) if day_first else _opens_with(text, _UP_TO_12, _PAST_12)


def is_ambiguous(text: exp.Expr) -> exp.Expr:
    """Whether the text is one date with the day first and another with the month first, as `03/04/2026` is."""
    twins = "|".join(f"0?{number}[-/.]0?{number}" for number in range(1, 13))
    is_twin = is_shaped(text, f"[^0-9]*(?:{twins})[-/.][^]*")
    return sql.all_of([_opens_with(text, _UP_TO_12, _UP_TO_12), sql.negated(is_twin)])


def is_month(text: exp.Expr) -> exp.Expr:
    """Whether the text names a month and a year, and no day."""
    return _month_test()(text)


@cache
def _month_test() -> Routine:
    shapes = "|".join(pattern.regex for pattern in date_patterns.MONTHS)
    return Routine.define("is_month", lambda text: is_shaped(exp.Lower(this=text), rf"\s*(?:{shapes})\s*"))


def check_format(pattern: str, kind: Kind) -> DatePattern:
    compiled = java_pattern(pattern)
    if not ("hour" in compiled.parts if kind == "time" else compiled.has_date):
        raise LastroError(Message("date_format.incomplete", pattern=pattern))
    return compiled


@cache
def temporal_parser(kind: Kind, spelling: Spelling) -> Routine:
    declared = [check_format(pattern, kind) for pattern in spelling.formats]

    def parse(text: exp.Expr) -> exp.Expr:
        def general(lower: exp.Expr) -> exp.Expr:
            assemble = _assembler(kind, spelling.zone)
            if declared:
                return sql.coalesce([let("parts", _parts(lower, [pattern]), assemble) for pattern in declared])
            return let("parts", _undeclared_parts(lower, kind, spelling), assemble)

        # DuckDB compiles a pattern inside a `let` again for every 2,048 rows, so hopeless texts stay out.
        shapes = "|".join(f"(?:{pattern.regex})" for pattern in declared)
        has_hope = (
            is_shaped(exp.Lower(this=text.copy()), rf"\s*(?:{shapes})\s*") if declared else matches(text, "[0-9]")
        )
        slow = sql.case([(has_hope, let("lower", exp.Lower(this=trimmed(text)), general))])
        return sql.coalesce([*_quick(text, kind, spelling, declared), slow])

    return Routine.define(f"parse_{kind}_{_label(spelling)}", parse)


def _label(spelling: Spelling) -> str:
    order = {True: "day_first", False: "month_first", None: "any"}[spelling.day_first]
    words = spelling.formats or (order + "_or_month" * spelling.months,)
    label = re.sub("[^A-Za-z0-9]+", "_", "_or_".join(words))[:40]
    if spelling.formats or spelling.zone:
        label += "_" + hashlib.sha256(repr(spelling).encode()).hexdigest()[:6]
    return label.lower()


def _quick(text: exp.Expr, kind: Kind, spelling: Spelling, declared: Sequence[DatePattern]) -> list[exp.Expr]:
    """Shortcuts that give either the same value as the general way, or null."""
    if declared and declared[0] is not date_patterns.ISO:
        return _cut_and_cast(text, kind, spelling.zone, declared[0])
    shortcuts = [sql.case([(is_shaped(text, _ISO_SHAPES[kind]), _cast(text, kind, spelling.zone))])]
    if spelling.day_first is not None and kind != "time":
        layout = ("dd/MM/yyyy" if spelling.day_first else "MM/dd/yyyy") + " HH:mm:ss" * (kind == "timestamp")
        shortcuts += _cut_and_cast(text, kind, spelling.zone, java_pattern(layout))
    return shortcuts


def _cut_and_cast(text: exp.Expr, kind: Kind, zone: str | None, pattern: DatePattern) -> list[exp.Expr]:
    layout, iso = pattern.layout, _ISO_LAYOUTS[kind]
    if layout is None or sorted(re.sub("[^A-Za-z]", "", layout)) != sorted(re.sub("[^A-Za-z]", "", iso)):
        return []
    pieces = [
        sql.template("SUBSTRING(:text, :start, :size)", text=text, start=layout.index(token) + 1, size=len(token))
        if token.isalpha()
        else sql.literal(token)
        for token in re.findall("[A-Za-z]+|.", iso)
    ]
    shape = pattern.regex.replace("([0-9]{4})", "[1-9][0-9]{3}")
    return [sql.case([(is_shaped(text, shape), _cast(text if layout == iso else sql.concat(pieces), kind, zone))])]


def _cast(iso: exp.Expr, kind: Kind, zone: str | None) -> exp.Expr:
    return instant(sql.try_cast(iso, NAIVE), zone) if kind == "timestamp" else sql.try_cast(iso, DataType(kind))


def _split(lower: exp.Expr, pattern: DatePattern) -> exp.Expr:
    return rewrite(lower, f"^(?:{pattern.regex})$", pattern.replacement())


def _parts(lower: exp.Expr, patterns: Sequence[DatePattern], otherwise: exp.Expr | None = None) -> exp.Expr:
    return sql.case([(is_shaped(lower, pattern.regex), _split(lower, pattern)) for pattern in patterns], otherwise)


def _undeclared_parts(lower: exp.Expr, kind: Kind, spelling: Spelling) -> exp.Expr:
    if kind == "time":
        return _parts(lower, [date_patterns.TIME_OF_DAY])
    by_day, by_month = (_split(lower, order) for order in (date_patterns.DAY_FIRST, date_patterns.MONTH_FIRST))
    settled = {True: by_day, False: by_month, None: exp.Null()}[spelling.day_first]
    ordered = sql.case([(needs_order(lower, day_first=False), by_month), (is_ambiguous(lower), settled)], by_day)
    plain = [*date_patterns.PLAIN, *(date_patterns.MONTHS if spelling.months else ())]
    return _parts(lower, plain, sql.case([(is_shaped(lower, date_patterns.DAY_FIRST.regex), ordered)]))


@cache
def _assembler(kind: Kind, zone: str | None) -> Routine:
    def assemble(parts: exp.Expr) -> exp.Expr:
        part = {
            name: sql.template("NULLIF(SPLIT_PART(:parts, '|', :position), '')", parts=parts, position=position)
            for position, name in enumerate(PARTS, start=1)
        }
        clock = sql.template(
            "CAST(:hour AS TEXT) || ':' || LPAD(COALESCE(:minute, '0'), 2, '0') || ':' "
            "|| LPAD(COALESCE(:second, '0'), 2, '0') || '.' || COALESCE(:fraction, '0')",
            **{**part, "hour": _hour(part)},
        )
        if kind == "time":  # which has no room for an offset
            is_utc = sql.template("COALESCE(:minutes, 0) = 0", minutes=_offset_minutes(part["offset"]))
            return sql.case([(sql.all_of([sql.is_set(parts), is_utc]), sql.try_cast(clock, DataType("time")))])
        if kind == "date":
            is_midnight = is_shaped(clock, r"0:00:00\.0+")
            return sql.case([(is_midnight, sql.try_cast(_day(part), DataType("date")))])
        naive = sql.try_cast(sql.concat([_day(part), sql.literal(" "), clock]), NAIVE)
        return let("naive", naive, lambda moment: _in_its_zone(moment, part["offset"], zone))

    label = re.sub("[^a-z0-9]", "_", zone.lower().replace("+", "plus")) if zone else "utc"
    return Routine.define(f"{kind}_from_parts_{label}", assemble)


def _hour(part: dict[str, exp.Expr]) -> exp.Expr:
    return sql.template(
        "CASE WHEN :half IS NULL THEN CAST(COALESCE(:hour, '0') AS INT) WHEN CAST(:hour AS INT) BETWEEN 1 AND 12 "
        "THEN CAST(:hour AS INT) % 12 + CASE WHEN :half = 'p' THEN 12 ELSE 0 END END",
        **part,
    )


def _day(part: dict[str, exp.Expr]) -> exp.Expr:
    numbers = " ".join(f"{index % 12 + 1:03}" for index in range(24))
    month = sql.template(
        "CASE WHEN LENGTH(:month) <= 2 THEN :month "
        "ELSE SUBSTRING(:numbers, STRPOS(:names, SUBSTRING(:month, 1, 3)) + 1, 2) END",
        month=part["month"],
        numbers=numbers,
        names=date_patterns.MONTH_PREFIXES,
    )
    return sql.template(
        "NULLIF(:year, '0000') || '-' || :month || '-' || COALESCE(:day, '1')", **{**part, "month": month}
    )


def _offset_minutes(offset: exp.Expr) -> exp.Expr:
    digits = sql.template("CAST(RPAD(:digits, 4, '0') AS INT)", digits=rewrite(offset, "[^0-9]"))
    return sql.template(
        "CASE WHEN :offset LIKE '-%' THEN -1 ELSE 1 END * (:digits // 100 * 60 + :digits % 100)",
        offset=offset,
        digits=digits,
    )


def _in_its_zone(naive: exp.Expr, offset: exp.Expr, zone: str | None) -> exp.Expr:
    utc = sql.template(":naive - :minutes * (INTERVAL '1' MINUTE)", naive=naive, minutes=_offset_minutes(offset))
    return sql.case([(sql.is_null(offset), instant(naive, zone))], instant(utc, None))
