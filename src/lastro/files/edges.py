"""Where a table starts and ends among titles, notes and totals. It judges rows of text, from any kind of file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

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
_TOTAL = re.compile(r"\W*(?:(?:grand|sub|valor)[- ]?)?(?:tota(?:l|is|ls)|soma|sum)\b(.*)", re.I | re.S)
_NOTE = re.compile(
    r"\W*(?:(?:fontes?|sources?|notas?|notes?|obs|observa[çc](?:[ãa]o|[õo]es)|legenda?|elabora[çc][ãa]o)"
    r"\s*(?:[:.(]|- |$)"
    r"|(?:relat[óo]rio |arquivo |report )?(?:gerado|emitido|exportado|impresso|extra[íi]do|atualizado)"
    r" (?:em|por|pel[oa])\b"
    r"|(?:report )?(?:generated|exported|printed|created) (?:on|at|by)\b"
    r"|(?:fim d[oe]|end of) (?:relat[óo]rio|arquivo|report|file)\b|(?:p[áa]gina|page) \d"
    r"|(?:total|qtde?\.?|quantidade|n[úu]mero) (?:de |of )?(?:registros|linhas|rows|records)\b"
    r"|\d[\d.,]* (?:registros?|linhas?|rows?|records?)\b)",
    re.I,
)


@lru_cache(maxsize=4096)
def _kind(cell: str) -> Kind:
    text = cell.strip(BLANK)
    return next((kind for kind, pattern in _KINDS if pattern.fullmatch(text[:200])), "text")


def _key(name: str) -> str:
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
        return len(set(map(_key, self.filled.values())) & set(map(_key, expected)) - {""}) if expected else 0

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
            kinds = Counter(_kind(row.cells[index]) for row in probe)
            del kinds["empty"]
            if kinds["number"] >= kinds["year"]:
                kinds["number"] += kinds.pop("year", 0)
            words = kinds.pop("text", 0)
            if kinds.total() >= max(words, 1):
                self.kinds[index] = kinds.most_common(1)[0][0]

    def votes(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells are of their column's kind, and how many are of another."""
        pairs = [(_kind(text), self.kinds[index]) for index, text in row.filled.items() if index in self.kinds]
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


def find_header(rows: Sequence[Row], expected: Collection[str] = ()) -> Header | None:
    """`rows` are the first of the file, without the blank ones. None when they start with data."""
    skipped = _leading_groups(rows[:_HEADER_WITHIN])
    body = Body(rows[skipped:])
    index = _by_names(rows[:_HEADER_WITHIN], body, expected)
    if index is None:
        index = _by_shape(rows[skipped : skipped + _HEADER_WITHIN], body)
        if index is None:
            return None
        index += skipped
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
        is_names = all(_kind(text) == "text" for text in row.filled.values())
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
    has_values = any(_kind(text) in ("number", "date") for text in top[0].filled.values())
    return None if has_values and len(body.rows) > 1 and not body.votes(top[0])[1] else 0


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


def find_footer(first_rows: Sequence[Row], last_rows: Sequence[Row], fields: int) -> Row | None:
    """The row that opens the footer. Only what is plainly a total or a note does: a damaged row must be rejected."""
    rows = [row for row in first_rows if len(row.cells) == fields and not _is_labelled(row)]
    body = Body(rows[:60])
    opener = None
    for index in reversed(range(len(last_rows))):
        row = last_rows[index]
        is_apart = index > 0 and not row.follows(last_rows[index - 1])
        if not row.is_broken and rows and (_is_total(row, last_rows[:index], body) or _is_note(row, body, is_apart)):
            opener = row
        elif _may_be_data(row, body):
            break
    return opener


def _is_labelled(row: Row) -> bool:
    return bool(_TOTAL.match(row.first) or _NOTE.match(row.first))


def _may_be_data(row: Row, body: Body) -> bool:
    fits, misfits = body.votes(row)
    if body.spans(row) and len(row.filled) * 2 > len(body.used):
        return fits > misfits or not body.kinds or (fits > 0 and len(body.kinds) > 2)
    if len(row.filled) == 1:
        return fits > 0 and _kind(row.first) != "code"  # `1 - Preliminary` is a note
    is_usual = body.spans(row) and any(other.filled.keys() == row.filled.keys() for other in body.rows)
    return fits > misfits or (is_usual and not misfits)


def _is_total(row: Row, earlier: Sequence[Row], body: Body) -> bool:
    label = _TOTAL.match(row.first)
    column, *others = row.filled
    if not label or any(_kind(row.filled[index]) not in ("number", "year", "empty") for index in others):
        return False
    if any(other.filled.get(column) == row.first for other in earlier):
        return False  # a value of the column, as in a table with a total for each year
    is_bare = _key(label[1]) in ("", "geral", "gerais", "general") or row.first.endswith(":")
    if column in body.kinds:
        return len(body.used) > 1 or is_bare
    always_filled = [index for index in body.used if all(index in other.filled for other in body.rows)]
    has_gaps = body.spans(row) and any(_kind(row.cells[index]) == "empty" for index in always_filled)
    adds_up = any(_could_sum(row.filled[index], [other.filled.get(index, "") for other in earlier]) for index in others)
    if is_bare:
        return len(body.used) > 1 and (adds_up or has_gaps or not body.spans(row))
    return adds_up and (has_gaps or label[1].split()[0].lower() in ("de", "da", "do", "das", "dos", "of", "for"))


def _could_sum(total: str, cells: Sequence[str]) -> bool:
    """Roughly, since the decimal mark is not known yet, and only some of the rows are at hand."""

    def size(text: str) -> int:
        return int(re.sub(r"[.,](?:\d{1,2}|\d{4,})\D*$|\D", "", text[:50]) or 0)

    numbers = [cell for cell in cells if _kind(cell) in ("number", "year")]
    return any("-" in cell for cell in numbers) or (bool(numbers) and size(total) * 10 >= sum(map(size, numbers)) * 9)


def _is_note(row: Row, body: Body, is_apart: bool) -> bool:
    column = next(iter(row.filled))
    is_alone = len(row.filled) == 1 and len(body.used) > 1
    if _NOTE.match(row.first):
        return is_alone or (not body.votes(row)[0] and bool(body.kinds)) or len(row.filled) * 2 < len(body.used)
    if row.first.startswith(("*", "#", "(")) and is_alone and len(row.first.split()) > 2:
        return True
    is_prose = (
        is_alone and _kind(row.first) == "text" and len(row.first.split()) > 2 and not re.search(r"[;|\t]", row.first)
    )
    return is_prose and (is_apart or body.kinds.get(column, "code") != "code")
