"""The date format in which a text is written."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from lastro.messages import LastroError
from lastro.rules.parsing.date_patterns import MONTH_NAME, MONTH_PREFIXES, WEEKDAY, java_pattern

_CLOCK = re.compile(
    r"(?<![0-9:])(?P<hour>[0-9]{1,2})(?P<colon>[:h])[0-9]{2}(?P<second>:[0-9]{2}(?P<fraction>[.,][0-9]+)?)?"
    r"(?P<half> ?[ap]\.?m\.?)?(?P<zone> ?(?:z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?))?$"
)
_TOKEN = re.compile(rf"[0-9]+|(?:{MONTH_NAME}|{WEEKDAY})(?![^\W\d])|[^\W\d]+|.", re.DOTALL)
_COMPACT = {6: "yyyyMM", 8: "yyyyMMdd", 14: "yyyyMMddHHmmss"}
_COMPACT_DAY = re.compile(r"[0-3][0-9][0-3][0-9](?:19|20)[0-9]{2}")
_NUMERIC_DAY = re.compile(
    r"[0-9]{1,2}([-/.])[0-9]{1,2}\1[0-9]{4}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{2}-[0-9]{2}-[0-9]{2}"
)


@dataclass(frozen=True)
class Format:
    pattern: str
    day_first: bool | None  # none where the format leaves no choice

    @property
    def kind(self) -> str:
        parts = java_pattern(self.pattern).parts
        return "date" if "hour" not in parts else "timestamp" if "year" in parts else "time"


def formats_of(*texts: str) -> list[Format]:
    """Those that fit all these texts of one shape: none, one, or one for each order of day and month."""
    lower = [text.strip().lower() for text in texts]
    clock = _CLOCK.search(lower[0])
    day = lower[0][: clock.start()] if clock else lower[0]
    has_order = _COMPACT_DAY.fullmatch(day) or (_NUMERIC_DAY.search(day) and not re.match("[0-9]{4}", day))
    orders: list[bool | None] = [True, False] if has_order else [None]
    formats = []
    for day_first in orders:
        pattern = _day_pattern(day, day_first) if day else ""
        if pattern is not None and all(_fits(text, pattern + _clock_pattern(clock)) for text in lower):
            formats.append(Format(pattern + _clock_pattern(clock), day_first))
    return formats


def merged(counts: Iterable[tuple[str, int]]) -> list[str]:
    """The commonest first, and as one where they differ only in leading zeros or in a fraction of a second."""
    totals: Counter[str] = Counter()
    variants: dict[str, set[str]] = {}
    for pattern, count in counts:
        loose = re.sub(r"(?<!M)MM(?!M)|dd|HH|hh", lambda letters: letters[0][0], re.sub(r"\[.S+\]", "", pattern))
        loose = re.sub("MMMM?", "MMM", loose)
        totals[loose] += count
        variants.setdefault(loose, set()).add(pattern)
    patterns = []
    for loose, _ in totals.most_common():
        bare = {re.sub("MMMM?", "MMM", re.sub(r"\[.S+\]", "", pattern)) for pattern in variants[loose]}
        longest = max(sorted(variants[loose]), key=len)
        fractions = {found[0] for pattern in variants[loose] if (found := re.search(r"\[.S+\]", pattern))}
        if len(bare) == 1 and len(fractions) < 2 and all(fraction in longest for fraction in fractions):
            patterns.append(longest)
        else:
            patterns += [loose.replace("ss", "ss" + fraction) for fraction in sorted(fractions) or [""]]
    return patterns


def _day_pattern(text: str, day_first: bool | None) -> str | None:
    if text.isdigit():
        if day_first is not None:
            return "ddMMyyyy" if day_first else "MMddyyyy"
        return "MMyyyy" if len(text) == 6 and text[:2] <= "12" else _COMPACT.get(len(text))
    tokens = _TOKEN.findall(text)
    numbers = [token for token in tokens if token.isdigit()]
    has_name = any(re.fullmatch(MONTH_NAME, token) for token in tokens)
    if not numbers:
        return None
    if has_name:
        roles = "y" if len(numbers) == 1 else "yd" if len(numbers[0]) == 4 else "dy"
    elif len(numbers[0]) == 4:
        roles = "yMd"
    else:
        roles = "My" if len(numbers) == 2 and len(numbers[1]) == 4 else "dMy" if day_first else "Mdy"
    if len(numbers) > len(roles) or (roles in ("dMy", "Mdy") and day_first is None):
        return None
    if len(numbers) == 2 and not has_name and any(map(str.isalpha, tokens)):
        return None  # `2026 T1` is a quarter
    letters = iter(roles)
    return "".join(next(letters) * len(token) if token.isdigit() else _word_pattern(token) for token in tokens)


def _word_pattern(token: str) -> str:
    if re.fullmatch(MONTH_NAME, token):
        return "MMM" if len(token) == 3 else "MMMM"
    if re.fullmatch(WEEKDAY, token):
        return "EEE"
    return "'T'" if token == "t" else "''" if token == "'" else f"'{token}'" if token.isalpha() else token


def _clock_pattern(clock: re.Match[str] | None) -> str:
    if not clock:
        return ""
    pattern = ("h" if clock["half"] else "H") * len(clock["hour"]) + (":mm" if clock["colon"] == ":" else "'h'mm")
    pattern += ":ss" if clock["second"] else ""
    pattern += f"[{clock['fraction'][0]}SSSSSS]" if clock["fraction"] else ""
    for part, letters in ((clock["half"], "a"), (clock["zone"], "XXX")):
        pattern += " " * part.startswith(" ") + letters if part else ""
    return pattern


def _fits(text: str, pattern: str) -> bool:
    try:
        compiled = java_pattern(pattern)
    except LastroError:
        return False
    match = re.fullmatch(compiled.regex, text)
    if not match or (not compiled.has_date and "X" in pattern):
        return False
    found = dict(zip(compiled.parts, match.groups(), strict=True))
    if text.isdigit() and found["year"][:2] not in ("19", "20") and found["year"] != "9999":
        return False
    month = found.get("month", "1")
    number = int(month) if month.isdigit() else MONTH_PREFIXES.split().index(month[:3]) % 12 + 1
    try:
        date(int(compiled.century + found.get("year", "2000")), number, int(found.get("day", "1")))
    except ValueError:
        return False
    return True
