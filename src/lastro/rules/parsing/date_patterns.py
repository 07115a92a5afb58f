"""Date and time spellings as regular expressions: Java's DateTimeFormatter patterns, and those that need none."""

import re
from functools import cache
from typing import NamedTuple

from lastro.messages import LastroError, Message
from lastro.rules.regex import escape

PARTS = ("year", "month", "day", "hour", "minute", "second", "fraction", "half", "offset")

_MONTH_NAMES = (
    "january february march april may june july august september october november december "
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
)
MONTH_PREFIXES = " ".join(month[:3] for month in _MONTH_NAMES.split())
MONTH_NAME = "|".join(dict.fromkeys(f"{_MONTH_NAMES} marco sept {MONTH_PREFIXES}".split()))
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|s[aá]b|dom)[a-zç-]*\.?"
_OFFSET = "z|utc|gmt|[+-](?:0[0-9]|1[0-8])(?::?[0-5][0-9])?"
_HALF = r"([ap])\.?m\.?"


class DatePattern(NamedTuple):
    """Matches trimmed, lower-case text. Its groups capture `parts`, in order."""

    regex: str
    parts: tuple[str, ...]
    layout: str | None = None  # for fixed-width digits only: the pattern with one letter per digit
    century: str = ""  # before a two-digit year

    @property
    def has_date(self) -> bool:
        return "year" in self.parts and "month" in self.parts

    def replacement(self) -> str:
        """Rewrites a match as all of `PARTS`, joined by bars."""
        groups = [f"\\{self.parts.index(part) + 1}" if part in self.parts else "" for part in PARTS]
        return self.century + "|".join(groups)


_CLOCK = rf"([01]?[0-9]|2[0-3])[:h]([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{{1,6}})0*)?)?(?:\s?{_HALF})?"
_ZONE = rf"(?:\s?(?:utc|gmt)??({_OFFSET}))?"
_TIME = rf"(?:(?:t|,?\s+(?:(?:[àa]s|at|-)\s+)?){_CLOCK}{_ZONE})?"
_DAY, _YEAR, _NAME = "([0-9]{1,2})", "([0-9]{4})", rf"({MONTH_NAME})\.?"
_NUMBERED_DAY = _DAY + "(?:º|°|st|nd|rd|th)?"
_GAP = r"(?:\sde\s|\sof\s|[-/.,]?\s*)"
_LEAD = rf"(?:{WEEKDAY},?\s+)?"


def _dated(regex: str, order: str) -> DatePattern:
    return DatePattern(regex + _TIME, (*order.split(), *PARTS[3:]))


TIME_OF_DAY = DatePattern(_CLOCK + _ZONE, PARTS[3:])
DAY_FIRST = _dated(f"{_LEAD}{_DAY}[-/.]{_DAY}[-/.]{_YEAR}", "day month year")
MONTH_FIRST = DatePattern(DAY_FIRST.regex, ("month", "day", *PARTS[:1], *PARTS[3:]))
ISO = _dated(f"{_YEAR}-([0-9]{{2}})-([0-9]{{2}})", "year month day")
# Each of these can be read in one way only.
PLAIN = (
    _dated(f"{_YEAR}[-/.]{_DAY}[-/.]{_DAY}", "year month day"),
    DatePattern(
        rf"((?:19|20)[0-9]{{2}})([0-9]{{2}})([0-9]{{2}})(?:[t ]?([01][0-9]|2[0-3])([0-5][0-9])([0-5][0-9]){_ZONE})?",
        (*PARTS[:6], "offset"),
    ),
    _dated(f"{_LEAD}{_NUMBERED_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}", "day month year"),
    _dated(rf"{_LEAD}{_NAME}{_GAP}{_NUMBERED_DAY}(?:[-/.,]\s*|\s+){_YEAR}", "month day year"),
    _dated(f"{_YEAR}[-/. ]{_NAME}[-/. ]{_DAY}", "year month day"),
)
MONTHS = (
    DatePattern(f"{_DAY}[-/.]{_YEAR}", ("month", "year")),
    DatePattern(f"{_YEAR}[-/.]{_DAY}", ("year", "month")),
    DatePattern("((?:19|20)[0-9]{2})([0-9]{2})", ("year", "month")),
    DatePattern(f"{_NAME}{_GAP}{_YEAR}", ("month", "year")),
    DatePattern(f"{_YEAR}{_GAP}{_NAME}", ("year", "month")),
)

_ISO_NAMES = ("date", "date-time", "datetime", "timestamp", "iso", "iso8601", "iso-8601", "iso 8601", "rfc3339")
_ISO_DEFAULTS = ("yyyy-mm-ddthh:mm:ssz", "yyyy-mm-ddthh:mm:ss.sssz")
_TOKEN = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|[^']", re.DOTALL)
_FIELDS = {
    "yyyy": ("year", _YEAR), "y": ("year", _YEAR), "yy": ("year", "([0-9]{2})"),
    "M": ("month", _DAY), "MM": ("month", "([0-9]{2})"), "MMM": ("month", _NAME), "MMMM": ("month", _NAME),
    "d": ("day", _DAY), "dd": ("day", "([0-9]{2})"),
    "H": ("hour", "([01]?[0-9]|2[0-3])"), "HH": ("hour", "([01][0-9]|2[0-3])"),
    "h": ("hour", "(0?[1-9]|1[0-2])"), "hh": ("hour", "(0[1-9]|1[0-2])"),
    "m": ("minute", "([0-5]?[0-9])"), "mm": ("minute", "([0-5][0-9])"),
    "s": ("second", "([0-5]?[0-9])"), "ss": ("second", "([0-5][0-9])"),
    "a": ("half", _HALF),
}  # fmt: skip
_FIXED_WIDTH = ("yyyy", "MM", "dd", "HH", "mm", "ss")
_STRFTIME = {"%Y": "yyyy", "%y": "yy", "%m": "MM", "%d": "dd", "%H": "HH", "%M": "mm", "%S": "ss", "%B": "MMMM"}


@cache
def java_pattern(pattern: str) -> DatePattern:
    if pattern.lower() in _ISO_NAMES or pattern.lower() in _ISO_DEFAULTS:
        return ISO
    if pattern.lower() == "time":
        return TIME_OF_DAY
    if "\0" in pattern:
        raise LastroError(Message("date_format.letter", pattern=pattern, letters="\0"))
    if "%" in pattern:
        meant = re.sub("%.", lambda code: _STRFTIME.get(code[0], code[0]), pattern)
        raise LastroError(Message("date_format.strftime", pattern=pattern, meant=meant))
    tokens = _tokens(pattern)
    pieces = [_piece(token, pattern) for token in tokens]
    parts = tuple(part for part, _ in pieces if part)
    if len(set(parts)) < len(parts) or not (parts and ({"year", "month"} <= set(parts) or parts[0] in PARTS[3:])):
        raise LastroError(Message("date_format.incomplete", pattern=pattern))
    is_fixed = all(token in _FIXED_WIDTH or token in "-/.: " for token in tokens)
    regex = "".join(piece for _, piece in pieces)
    return DatePattern(regex, parts, "".join(tokens) if is_fixed else None, "20" if "yy" in tokens else "")


def _tokens(pattern: str) -> list[str]:
    """Contracts write `YYYY-MM-DD` and `hh` with no am/pm for the calendar's year and day and the 24-hour clock."""
    tokens = [match[0] for match in _TOKEN.finditer(pattern)]
    depths = [tokens[:end].count("[") - tokens[:end].count("]") for end in range(len(tokens) + 1)]
    if "".join(tokens) != pattern or min(depths) < 0 or depths[-1]:
        raise LastroError(Message("date_format.unbalanced", pattern=pattern))
    same = {"Y": "y", "u": "y", "D": "d", "L": "M", "A": "y"} | ({} if "a" in tokens else {"h": "H"})
    return [token if token[0] == "'" else token.translate(str.maketrans(same)) for token in tokens]


def _piece(token: str, pattern: str) -> tuple[str | None, str]:
    if token in _FIELDS:
        return _FIELDS[token]
    if token in ("[", "]"):
        return None, "(?:" if token == "[" else ")?"
    if token[0] == "S":
        return "fraction", f"([0-9]{{1,{min(len(token), 6)}}})0*"
    if token[0] in "XxZz":
        return "offset", f"({_OFFSET})"
    if token[0] == "E":
        return None, WEEKDAY
    if token[0] == "'":
        return None, escape((token[1:-1].replace("''", "'") or "'").lower())
    if token.isascii() and token.isalpha() and token != "T":
        raise LastroError(Message("date_format.letter", pattern=pattern, letters=token))
    return None, escape(token.lower())
