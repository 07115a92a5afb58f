"""Tells a spreadsheet's own respelling of a cell from a person's correction.

Nothing here reads a value for Silver. It only decides that a difference is to be ignored, so it tries every reading.
"""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal, InvalidOperation

from lastro.rules.parsing import FALSE_WORDS, TRUE_WORDS

_EXCEL_DIGITS = 15
_EXCEL_EPOCH = date(1899, 12, 30)
_MOMENT = re.compile(
    r"(?:([0-9]{1,4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,4}))?[t ,]*"
    r"(?:([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?([ap])?m?z?)?"
)


@dataclass(frozen=True)
class Cell:
    is_text: bool
    is_blamed: bool = False  # a rule failed on it
    is_unreadable: bool = False  # and that rule was its type


def is_reformatting(old: str, new: str, cell: Cell) -> bool:
    is_text, is_blamed = cell.is_text, cell.is_blamed
    if old.replace("\r\n", "\n") == new.replace("\r\n", "\n"):
        return True
    # Where a cell that broke a rule has two readings, the person may well have meant the other one.
    if cell.is_unreadable or (is_blamed and not is_text and (_has_two_readings(old) or _has_two_readings(new))):
        return False
    if re.sub("[0-9]", "0", old) == re.sub("[0-9]", "0", new):  # a person's edit, unless digits past the 15th went
        return old.isdigit() and not new[_EXCEL_DIGITS:].strip("0") and _is_same_number(old, new)
    if is_text and (is_blamed or len(new) > len(old)) and _numbers(old) & _numbers(new):
        return old.isdigit() and new == (old.lstrip("0") or "0")  # zeros that were lost, and not ones put back
    if _is_same_number(old, new):
        return True
    return not (is_text and is_blamed) and (_is_same_moment(old, new) or _is_same_truth(old, new))


def _has_two_readings(text: str) -> bool:
    moment = _MOMENT.fullmatch(text.strip().lower())
    months = {day[1] for day in _days(moment) if day and day[1] <= 12} if moment else set()
    return len(_numbers(text)) > 1 or len(months) > 1


def _numbers(text: str) -> set[Decimal]:
    bare = re.sub(r"R?\$|\s", "", text)
    bare = f"-{bare[1:-1]}" if bare.startswith("(") and bare.endswith(")") else bare
    found = set()
    for mark, thousands in ((",", r"\."), (".", ",")):
        if re.fullmatch(
            rf"[-+]?(?:[0-9]*|[0-9]{{1,3}}(?:{thousands}[0-9]{{3}})+)(?:[{mark}][0-9]+)?(?:[eE][-+]?[0-9]{{1,3}})?",
            bare,
        ):
            try:
                found.add(Decimal(re.sub(thousands, "", bare).replace(",", ".")))
            except InvalidOperation:
                continue
    return found


def _is_same_number(old: str, new: str) -> bool:
    """A spreadsheet keeps 15 digits, and saves a long number as it shows it: `1.23457E+13`."""
    for before in _numbers(old):
        for after in _numbers(new):
            shown = len(after.as_tuple().digits) if "e" in new.lower() else _EXCEL_DIGITS
            is_cut = len(before.as_tuple().digits) > shown
            if before == after or (is_cut and abs(before - after) < Decimal(1).scaleb(before.adjusted() + 1 - shown)):
                return True
    return False


def _is_same_moment(old: str, new: str) -> bool:
    before, after = (_MOMENT.fullmatch(text.strip().lower()) for text in (old, new))
    if before and before[1] and re.fullmatch("[0-9]{5}", new):  # the day's serial number
        day = _EXCEL_EPOCH + timedelta(int(new))
        return (day.year, day.month, day.day) in _days(before)
    if not (before and after and old.strip() and new.strip()):
        return False
    keeps_seconds = after[6] is not None or after[4] is None
    return (
        bool(_days(before) & _days(after)) and _clock(before)[: 2 + keeps_seconds] == _clock(after)[: 2 + keeps_seconds]
    )


def _days(moment: re.Match[str]) -> set[tuple[int, ...]]:
    if moment[1] is None:
        return {()}
    first, second, third = (int(part) for part in moment.groups()[:3])
    if len(moment[1]) == 4:
        return {(first, second, third)}
    years = (third,) if len(moment[3]) == 4 else (1900 + third, 2000 + third)
    return {(year, *order) for year in years for order in ((first, second), (second, first))}


def _clock(moment: re.Match[str]) -> tuple[int, ...]:
    hour, minute, second = (int(part or 0) for part in moment.groups()[3:6])
    return (hour % 12 + 12 * (moment[7] == "p") if moment[7] else hour, minute, second)


def _is_same_truth(old: str, new: str) -> bool:
    is_spreadsheets = new.lower() in ("true", "false", "verdadeiro", "falso")
    return is_spreadsheets and any(old.lower() in words and new.lower() in words for words in (TRUE_WORDS, FALSE_WORDS))
