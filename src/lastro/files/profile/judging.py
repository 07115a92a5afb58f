"""Chooses each column's type and spelling, and the file's locale, and says where that was a guess."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from lastro.contract.types import BOOLEAN, DOUBLE, INTEGER, MAX_PRECISION, STRING, DataType, Kind
from lastro.files.profile import hints
from lastro.files.profile.census import Shape
from lastro.files.profile.date_formats import merged
from lastro.files.profile.evidence import Evidence, Votes, is_most
from lastro.messages import Message
from lastro.pipeline.spec import Locale
from lastro.results.inspect import ColumnProfile
from lastro.rules.parsing import Mark

_SPARE_DIGITS = 3  # before the decimal mark, so that tomorrow's larger amounts fit
_LONGEST_INTEGER = 15  # digits; a longer one is an identifier
_LONGEST_FRACTION = 15  # digits; a longer one was printed from a double
_MIXED = 0.1  # the share at which a second decimal mark is a habit of the column and not damage
_TERM = re.compile(r"\s*(?:(?:19|20)\d\d[-/.][1-4]|[1-4][-/.](?:19|20)\d\d)\s*")  # a semester or a quarter
_LOCALES = {(True, True): "pt-BR", (True, False): "pt-BR", (False, True): "en-GB", (False, False): "en-US"}


@dataclass(frozen=True)
class Habits:
    """How the file as a whole writes what a column's own values leave open."""

    comma: bool
    day_first: bool
    reason: Message  # for the locale
    mark_reason: Message
    order_reason: Message
    grouping: Votes

    @property
    def locale(self) -> str:
        return _LOCALES[self.comma, self.day_first]


def habits_of(columns: Sequence[Evidence], layout: Mapping[str, Any], declared: Locale | None) -> Habits:
    if declared:
        reason = Message("guess.declared")
        return Habits(declared.decimal_mark == ",", declared.day_first, reason, reason, reason, Votes())
    numbers = [column for column in columns if column.is_number]
    comma = sum((column.mark_votes for column in numbers), Votes()).verdict
    day_first = sum((column.order_votes for column in columns if column.is_date), Votes()).verdict
    is_brazilian, clue = _origin(columns, layout, comma)
    by_others = Message("guess.other_columns")
    return Habits(
        is_brazilian if comma is None else comma,
        is_brazilian if day_first is None else day_first,
        clue if comma is None and day_first is None else Message("guess.own_values"),
        clue if comma is None else by_others,
        clue if day_first is None else by_others,
        sum((column.grouping_votes for column in numbers), Votes()),
    )


def _origin(columns: Sequence[Evidence], layout: Mapping[str, Any], comma: bool | None) -> tuple[bool, Message]:
    """Whether the file seems Brazilian and not American, and why."""
    language = hints.language((c.header for c in columns), (value for c in columns for value in c.census.sample[:20]))
    if language == "pt":
        return True, Message("guess.portuguese")
    if comma:
        return True, Message("guess.decimal_commas")
    if layout.get("delimiter") == ";":
        return True, Message("guess.semicolon")
    if language == "en":
        return False, Message("guess.english")
    if layout.get("encoding") == "cp1252":
        return True, Message("guess.cp1252")
    return False, Message("guess.no_clue")


def judge(column: Evidence, habits: Habits) -> ColumnProfile:
    profile, totals = _typed(column, habits), column.census.totals
    if totals and profile.type == STRING and totals.total() * 2 <= column.census.rows:
        note = Message("note.subtotals", count=totals.total(), value=next(iter(totals)))
        return replace(profile, notes=(*profile.notes, note))
    return profile


def _typed(column: Evidence, habits: Habits) -> ColumnProfile:
    text = ColumnProfile(column.header, STRING)
    if not column.values:
        return replace(text, notes=(Message("note.no_values"),))
    for bracket, nested in (("[", DataType("array", item=STRING)), ("{", DataType("object"))):
        if column.census.nested[bracket] == column.values:
            return replace(text, type=nested)
    if column.is_boolean:
        return replace(text, type=BOOLEAN)
    if column.is_date and (not column.is_number or hints.suggests(column.header, hints.DAY)):
        return text if all(map(_TERM.fullmatch, column.census.sample)) else _as_date(column, habits)
    if not column.is_number:
        return text
    longest = max(len(shape.most.strip()) for shape, _ in column.numbers)
    if column.has_leading_zeros and column.mark_votes == Votes():
        return replace(text, notes=(Message("note.leading_zeros"),))
    if column.is_digits and (longest > _LONGEST_INTEGER or hints.suggests(column.header, hints.CODE)):
        return replace(text, notes=(Message("note.code"),))
    if _is_numbering(column):
        return replace(text, notes=(Message("note.code"),))
    return _as_number(column, habits)


def _is_numbering(column: Evidence) -> bool:
    """Such as the account `1.101`. The name must open the header, since `saldo_conta` is an amount."""
    is_named = hints.suggests(hints.snake_case(column.header).removeprefix("nr_").partition("_")[0], hints.NUMBERED)
    is_written = all(re.fullmatch(r"\s*[0-9.]+\s*", shape.most) and not shape.is_native for shape, _ in column.numbers)
    return is_named and is_written and not _is_money(column)


def _as_number(column: Evidence, habits: Habits) -> ColumnProfile:
    votes, comma, notes = column.mark_votes, column.mark_votes.verdict, []
    written = votes.for_it + votes.against
    if votes.ambiguous > 3 * written and habits.grouping.verdict not in (None, comma) and _groups(column, habits):
        comma = None  # a few damaged values do not outvote the thousands that the other columns plainly have
    if comma is None and votes.ambiguous:
        example = next(shape.most for shape, found in column.numbers if len(set(found.values())) > 1)
        comma = habits.comma if not written or habits.grouping.verdict is None else habits.grouping.verdict
        notes.append(Message("note.mark", value=example, mark="," if comma else ".", reason=habits.mark_reason))
    mark: Mark | None = None if comma is None else "," if comma else "."
    if written and not votes.ambiguous and min(votes.for_it, votes.against) > _MIXED * written:
        mark = None
        notes.append(Message("note.both_marks"))
    digits, fitting = [], []
    for shape, readings in column.numbers:
        reading = readings.get("." if shape.is_native else mark or next(iter(readings)))
        if reading is not None:
            digits.append(reading)
            fitting.append(shape)
    data_type = _number_type(digits, is_money=_is_money(column))
    return ColumnProfile(column.header, data_type, mark, notes=(*notes, *_misfits(column, fitting)))


def _groups(column: Evidence, habits: Habits) -> bool:
    separator = "." if habits.grouping.verdict else ","
    return all(separator in shape.most for shape, readings in column.numbers if len(set(readings.values())) > 1)


def _is_money(column: Evidence) -> bool:
    has_sign = any(re.search("[$€£]", shape.most) for shape, _ in column.numbers)
    return has_sign or (hints.suggests(column.header, hints.MONEY) and not hints.suggests(column.header, "id"))


def _number_type(digits: Sequence[str], *, is_money: bool) -> DataType:
    whole = max(len(number.partition(".")[0]) for number in digits) + _SPARE_DIGITS
    seen = max(len(number.partition(".")[2]) for number in digits)
    scale = 2 if is_money and seen <= 2 else max(seen, 2) + 2
    if (
        any("e" in number for number in digits)
        or (seen > _LONGEST_FRACTION and not is_money)
        or whole + scale > MAX_PRECISION
    ):
        return DOUBLE
    if not seen and not is_money and whole <= 18:
        return INTEGER
    return DataType("decimal", precision=18 if max(whole, 12) + scale <= 18 else MAX_PRECISION, scale=scale)


def _as_date(column: Evidence, habits: Habits) -> ColumnProfile:
    day_first, notes = column.order_votes.verdict, []
    is_guess = day_first is None and column.order_votes.ambiguous > 0
    day_first = habits.day_first if day_first is None else day_first
    chosen = [
        (shape, entry) for shape, found in column.dates for entry in found if entry.day_first in (None, day_first)
    ]
    kinds: Counter[str] = Counter()
    for shape, entry in chosen:
        kinds[entry.kind] += shape.count
    dated = "timestamp" if kinds["timestamp"] else "date"
    kind = "time" if kinds["time"] * 2 > kinds.total() else dated
    chosen = [(shape, entry) for shape, entry in chosen if (entry.kind == "time") == (kind == "time")]
    if not is_most(sum(shape.count for shape, _ in chosen), column.values):
        return ColumnProfile(column.header, STRING)
    formats = merged((entry.pattern, shape.count) for shape, entry in chosen if not shape.is_native)
    if is_guess and kind != "time":
        example, guess = next((shape.most, entry.pattern) for shape, entry in chosen if entry.day_first is not None)
        notes.append(Message("note.order", value=example, pattern=guess, reason=habits.order_reason))
    if any(re.search("(?<!y)yy(?!y)", pattern) for pattern in formats):
        notes.append(Message("note.century"))
    notes += _misfits(column, [shape for shape, _ in chosen])
    return ColumnProfile(column.header, DataType(cast(Kind, kind)), formats=tuple(formats), notes=tuple(notes))


def _misfits(column: Evidence, fitting: Sequence[Shape]) -> list[Message]:
    count = column.values - sum(shape.count for shape in fitting)
    fits = set(map(id, fitting))
    others = (shape.most for shape in column.census.shapes.values() if id(shape) not in fits)
    return (
        [Message("note.misfits", count=count, value=next(others, column.census.first_word or "")[:60])] if count else []
    )
