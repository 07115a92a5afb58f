"""Where a table starts among titles and notes. It judges rows of text, from any kind of file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

from lastro.files.profile.hints import is_usual_name

Kind: TypeAlias = Literal["empty", "text", "code", "number", "year", "date"]

BLANK = " \t\r\n\0\x1a\xa0\ufeff"  # NUL and Ctrl-Z end the files of old systems
SAMPLE_ROWS = 300
_HEADER_WITHIN = 100  # rows
_MONTH = r"(?:jan|fe[vb]|mar|a[bp]r|ma[iy]|ju[nl]|ago|aug|se[tp]|o[uc]t|nov|de[zc])[a-zç]*\.?"
_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("empty", re.compile(r"[-.*–]*|#?(?:null|nulo|n/a|nan)#?", re.I)),  # noqa: RUF001
    ("year", re.compile(r"(?:19|20)\d\d")),
    ("number", re.compile(r"[-+(]?\s?(?:[A-Z]{0,2}[$€£]\s?)?[-+]?[.,]?\d[\d.,\s]{0,40}(?:[eE][-+]?\d+)?\s?[%)-]?")),
    ("date", re.compile(r"\d{1,4}[-/.:]\d{1,4}(?:[-/.:]\d{1,4})?(?:[ T]\d.*)?")),
    ("date", re.compile(rf"(?:\d+(?: de |[-/ ]))?{_MONTH}(?: de |[-/ ])\d[\d, :]*|\d{{4}}[-/ ]{_MONTH}", re.I)),
    ("code", re.compile(r"[A-Za-z]{0,4}[-/.]?\d{3}[\w./-]*|[A-Za-z]{1,4}-\d+|\d+ .*")),
)


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    text = cell.strip(BLANK)
    return next((kind for kind, pattern in _KINDS if pattern.fullmatch(text[:200])), "text")


def key_of(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]
    lines: int = 1
    is_broken: bool = False  # its cells are only a rough split

    @cached_property
    def filled(self) -> dict[int, str]:
        return {index: text for index, cell in enumerate(self.cells) if (text := cell.strip(BLANK))}

    @property
    def first(self) -> str:
        return next(iter(self.filled.values()), "")

    def names_among(self, expected: Collection[str]) -> int:
        return len(set(map(key_of, self.filled.values())) & set(map(key_of, expected)) - {""}) if expected else 0

    @cached_property
    def usual_names(self) -> int:
        """How many cells are worded as headers usually are, or 0 when they are under half."""
        count = sum(map(is_usual_name, set(self.filled.values())))
        return count if count > 1 and count * 2 >= len(self.filled) else 0

    def follows(self, other: "Row") -> bool:
        return self.line == other.line + other.lines


class Body:
    """What the rows of a table are like."""

    def __init__(self, rows: Sequence[Row]) -> None:
        lengths = Counter(len(row.cells) for row in rows)
        self.fields = max(lengths, key=lambda length: lengths[length] * (length - 0.9), default=0)
        self.rows = [row for row in rows if len(row.cells) == self.fields]
        self.used = sorted({index for row in self.rows for index in row.filled})
        self.kinds: dict[int, Kind] = {}  # of the columns that are not plain text
        probe = self.rows[-max(8, min(60, 3000 // max(self.fields, 1))) :]
        for index in self.used:
            kinds = Counter(kind_of(row.cells[index]) for row in reversed(probe))  # on a tie, the lower row is data
            del kinds["empty"]
            if kinds["number"] >= kinds["year"]:
                kinds["number"] += kinds.pop("year", 0)
            words = kinds.pop("text", 0)
            is_only_named = len(probe) > 2 and not any(index in row.filled for row in probe[1:])
            if kinds.total() >= max(words, 1) and not is_only_named:
                self.kinds[index] = kinds.most_common(1)[0][0]

    def votes(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells are of their column's kind, and how many are of another."""
        pairs = [(kind_of(text), self.kinds[index]) for index, text in row.filled.items() if index in self.kinds]
        fits = sum(kind == usual or (kind, usual) == ("number", "year") for kind, usual in pairs)
        return fits, sum(kind != "empty" for kind, _ in pairs) - fits

    def is_data(self, row: Row) -> bool:
        fits, misfits = self.votes(row)
        return fits > 0 and fits >= misfits

    def spans(self, row: Row) -> bool:
        return len(row.cells) > max(self.used, default=0)

    def could_name(self, row: Row) -> bool:
        """Whether the row has a different name for most columns."""
        is_setting = row.first.endswith(":") and len(row.filled) <= 2
        return self.spans(row) and len(set(row.filled.values())) * 2 > len(self.used) and not is_setting


@dataclass(frozen=True)
class Header:
    row: Row
    upper: Mapping[int, str] = field(default_factory=dict)  # by column, in a header of several lines

    def names(self) -> list[str]:
        """A name that is missing comes from the line above, and one that repeats gains its group from there."""
        names = list(self.row.cells)
        repeats, group = Counter(names), ""
        for index, name in enumerate(names if self.upper else ()):
            above = self.upper.get(index, "")
            group = above or group
            if index not in self.row.filled:
                names[index] = above
            elif repeats[name] > 1:
                names[index] = f"{group} {name}".strip()
        return names


def told_apart(names: Sequence[str], used: Collection[int]) -> list[str]:
    """Columns with values and no name are named by their position, unless the empty name finds the only one."""
    if sum(not name.strip() for name in names) < 2:
        return list(names)
    return [f"column_{at + 1}" if at in used and not name.strip() else name for at, name in enumerate(names)]


def find_header(rows: Sequence[Row], expected: Collection[str] = ()) -> Header | None:
    """`rows` are the first of the file, without the blank ones. None when they start with data."""
    skipped = _leading_groups(rows[:_HEADER_WITHIN])
    body = Body(rows[skipped:])
    index = _by_names(rows[:_HEADER_WITHIN], body, expected)
    if index is None:
        index = _by_shape(rows[skipped : skipped + _HEADER_WITHIN], body)
        index = _by_wording(rows[:_HEADER_WITHIN], body, None if index is None else index + skipped)
        if index is None:
            return None
    below = rows[index + 1] if index + 1 < len(rows) else None
    if below and _completes(rows[index], below, body):
        joined = Header(below, rows[index].filled)
        if Row(0, joined.names()).names_among(expected) >= rows[index].names_among(expected):
            return joined
    return header_at(rows, index)


def header_at(rows: Sequence[Row], index: int) -> Header:
    """With the lines of names just above it laid over one another, the nearest on top."""
    names: dict[int, str] = {}
    for at in range(index - 1, max(index - 3, -1), -1):
        above = rows[at]
        if not rows[at + 1].follows(above) or len(above.filled) < 2 or above.first.endswith(":"):
            break
        names = above.filled | names
    return Header(rows[index], names)


def _leading_groups(top: Sequence[Row]) -> int:
    """How many rows stand apart above a line of names that is fuller than any of them."""
    fullest = 0
    for index, (above, row, below) in enumerate(zip(top, top[1:], top[2:], strict=False), start=1):
        fullest = max(fullest, len(above.filled))
        is_names = all(kind_of(text) == "text" for text in row.filled.values())
        if is_names and len(row.filled) > fullest and not row.follows(above) and below.follows(row):
            return index if len(row.cells) <= len(below.cells) + 1 and len(below.filled) > 1 else 0
    return 0


def _by_names(top: Sequence[Row], body: Body, expected: Collection[str]) -> int | None:
    scores = [(row.names_among(expected), body.spans(row)) for row in top]
    index = scores.index(max(scores))
    named = scores[index][0]
    return (
        index
        if named > 1 or (named and (len(top[index].filled) == 1 == len(expected) or index == 0 < scores[0][1]))
        else None
    )


def _by_shape(top: Sequence[Row], body: Body) -> int | None:
    start = next((i for i, row in enumerate(top) if body.spans(row) and _starts_data(row, body)), None)
    candidates = [index for index, row in enumerate(top[:start]) if body.could_name(row)]
    if start is None:
        return _among_text(top, candidates[0], body) if candidates else 0
    if candidates:
        # Of several groups of lines, the header opens the one nearest to the data.
        index = candidates.pop()
        while candidates and not (body.votes(top[index])[1] and _is_apart(top[candidates[-1] : index + 1])):
            index = candidates.pop()
        return index
    if start:
        return max(reversed(range(start)), key=lambda index: (len(top[index].cells) > 1, not body.is_data(top[index])))
    has_values = any(kind_of(text) in ("number", "date") for text in top[0].filled.values())
    has_values |= kind_of(top[0].cells[0]) == "year"  # years that name columns do not start in the first
    return None if has_values and len(body.rows) > 1 and not body.votes(top[0])[1] else 0


def _by_wording(top: Sequence[Row], body: Body, index: int | None) -> int | None:
    """Shape cannot tell a header from a title as wide as it, or from a row with words in every column."""
    if index is not None and index >= len(top):
        return index
    best = index
    for at, row in enumerate(top[: (index or 0) + 12]):
        rival = Row(0, []) if best is None else top[best]
        if not body.could_name(row) or row.is_broken or row.usual_names <= rival.usual_names:
            continue
        fits, misfits = body.votes(row)
        is_as_full = len(row.filled) >= len(rival.filled)
        if best is not None and at < best:
            best = at if is_as_full and not fits and at == 0 else best
        elif body.kinds:
            is_below_data = any(body.votes(other)[0] == len(body.kinds) for other in top[best or 0 : at])
            best = at if is_as_full and misfits == len(body.kinds) and not is_below_data else best
        elif not rival.usual_names and len(row.filled) > len(rival.filled) and row.usual_names == len(row.filled):
            best = at
    return best


def _starts_data(row: Row, body: Body) -> bool:
    return body.is_data(row) and not row.first.endswith(":") and (len(row.filled) > 1 or len(body.used) == 1)


def _is_apart(rows: Sequence[Row]) -> bool:
    return not all(rows[index].follows(rows[index - 1]) for index in range(1, len(rows)))


def _among_text(top: Sequence[Row], index: int, body: Body) -> int:
    """Where all is text, a slightly narrower line just above is a header whose rows are too long, and no title."""
    above = top[index - 1]
    is_near = len(above.filled) > 1 and len(above.filled) * 3 >= len(body.used) * 2 and not above.first.endswith(":")
    return index - 1 if index and is_near and top[index].follows(above) else index


def _completes(upper: Row, lower: Row, body: Body) -> bool:
    """Whether `lower` names the columns that `upper` only groups."""
    distinct = len(set(upper.filled.values()))
    unnamed = [i for i in body.used if i not in upper.filled or upper.cells[i] == upper.cells[i - 1]]
    fits, misfits = body.votes(lower)
    is_names = misfits > 1 and not fits and lower.follows(upper) and not lower.is_broken
    return is_names and distinct < len(body.used) and any(i in lower.filled for i in unnamed if i > min(upper.filled))
