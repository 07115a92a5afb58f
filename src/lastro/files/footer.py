"""Where a table ends, above its totals and notes."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from lastro.files.edges import Body, Row, key_of, kind_of
from lastro.rules.parsing import Mark, numbers

TOTAL = r"\W*(?:(?:grand|sub|valor)[- ]?)?(?:tota(?:l|is|ls|lizador)|t o t a (?:l|i s)|soma(?:t[óo]ri[oa])?|sum)\b"
_TOTAL = re.compile(TOTAL + "(.*)", re.I | re.S)
_NOTE = re.compile(
    r"\W*(?:(?:fontes?|sources?|notas?|notes?|obs|observa[çc](?:[ãa]o|[õo]es)|legenda?|elabora[çc][ãa]o)"
    r"\s*(?:[:.(]|- |$)"
    r"|(?:relat[óo]rio |arquivo |report )?(?:gerado|emitido|exportado|impresso|extra[íi]do|atualizado)"
    r" (?:em|por|pel[oa])\b"
    r"|(?:report )?(?:generated|exported|printed|created) (?:on|at|by)\b"
    r"|(?:fim d[oe]|end of) (?:relat[óo]rio|arquivo|report|file)\b|(?:p[áa]gina|page) \d"
    r"|(?:total|qtde?\.?|quantidade|n[úu]mero) (?:de |of )?(?:registros|linhas|rows|records)\b"
    r"|(?:registros|linhas|rows|records)\s*:\s*\d"
    r"|\d[\d.,]* (?:registros?|linhas?|rows?|records?)\b)",
    re.I,
)
_WHOLE = ("geral", "gerais", "general")
_OF = ("de", "da", "do", "das", "dos", "no", "na", "em", "a", "of", "for")
_AMOUNTS = ("number", "year", "empty")


class _Above(NamedTuple):
    """The rows above one that may be their total."""

    rows: Sequence[Row]
    is_all: bool  # or only the last of a long file

    def cells(self, column: int) -> list[str]:
        return [row.filled[column] for row in self.rows if column in row.filled and not _TOTAL.match(row.first)]

    def add_up_to(self, total: str, column: int) -> bool:
        """Exactly or, where only some are at hand, in that the total is beyond their sum."""
        cells = [cell for cell in self.cells(column) if kind_of(cell) != "empty"]
        for mark in numbers.readings(total):
            whole, *parts = (_amount(text, mark) for text in (total, *cells))
            known = [part for part in parts if part is not None]
            if whole and len(known) == len(parts) > 2:
                is_beyond = len(known) >= 50 and min(known) >= 0 and whole > sum(known) > 0
                is_equal = abs(whole - sum(known)) <= abs(whole) / 10**12  # a spreadsheet adds doubles
                if is_equal if self.is_all else is_beyond:
                    return True
        return False


def _amount(text: str, mark: Mark) -> Decimal | None:
    digits = numbers.readings(text).get(mark)
    return None if digits is None else Decimal(digits) * (-1 if re.search(r"(?<![eE])[-\u2212(]", text) else 1)


def find_footer(first_rows: Sequence[Row], last_rows: Sequence[Row], fields: int) -> Row | None:
    """The row that opens the footer. Only what is plainly a total or a note does: a damaged row must be rejected."""
    rows = [row for row in first_rows if len(row.cells) == fields and not _is_labelled(row)]
    body = Body(rows[:60])
    opener = None
    for index in reversed(range(len(last_rows))):
        row = last_rows[index]
        is_apart = index > 0 and not row.follows(last_rows[index - 1])
        above = _Above(last_rows[:index], is_all=bool(first_rows) and last_rows[0] == first_rows[0])
        is_noted = opener is not None and opener is last_rows[index + 1] and not _TOTAL.match(opener.first)
        if (
            not row.is_broken
            and rows
            and (
                _is_total(row, above, body, has_notes_below=is_noted)
                or _is_unlabelled_total(row, above, body)
                or _is_note(row, body, is_apart)
            )
        ):
            opener = row
        elif _may_be_data(row, body):
            return _total_over_summary(above, row, body) or opener
    return opener


def _total_over_summary(above: _Above, last: Row, body: Body) -> Row | None:
    """A total that adds up opens the footer though a few figures follow it, such as a mean or a balance."""
    rows = [*above.rows, last]
    fullness = min((len(row.filled) for row in body.rows[:3]), default=0)
    for index in range(len(rows) - 1, max(len(rows) - 5, 0), -1):
        row, earlier = rows[index], _Above(rows[:index], above.is_all)
        if row.is_broken or not body.spans(row) or kind_of(row.first) != "text" or len(row.filled) + 2 > fullness:
            break
        is_labelled = re.search(r"\btotal\b", row.first, re.I)
        if is_labelled and any(earlier.add_up_to(text, column) for column, text in row.filled.items()):
            return row
    return None


def _is_labelled(row: Row) -> bool:
    return bool(_TOTAL.match(row.first) or _NOTE.match(row.first))


def _may_be_data(row: Row, body: Body) -> bool:
    fits, misfits = body.votes(row)
    if body.spans(row) and len(row.filled) * 2 > len(body.used):
        return fits > misfits or not body.kinds or (fits > 0 and len(body.kinds) > 2)
    if len(row.filled) == 1:
        return fits > 0 and kind_of(row.first) != "code"  # `1 - Preliminary` is a note
    is_usual = body.spans(row) and any(other.filled.keys() == row.filled.keys() for other in body.rows)
    return fits > misfits or (is_usual and not misfits)


def _is_total(row: Row, above: _Above, body: Body, *, has_notes_below: bool) -> bool:
    label = _TOTAL.match(row.first)
    column, *others = row.filled
    others = [index for index in others if not (_TOTAL.match(row.filled[index]) or _NOTE.match(row.filled[index]))]
    if not label or any(kind_of(row.filled[index]) not in _AMOUNTS for index in others):
        return False
    if any(other.filled.get(column) == row.first for other in above.rows):
        return False  # a value of the column, as in a table with a total for each year
    rest = key_of(re.sub(r"\(.*\)|R\$", "", label[1]))
    is_bare = rest in ("", *_WHOLE) or row.first.endswith(":")
    if len(body.used) < 2:
        return is_bare and column in body.kinds
    if rest in _WHOLE or any(above.add_up_to(row.filled[index], index) for index in others):
        return True
    has_gaps = not body.spans(row) or any(kind_of(row.cells[index]) == "empty" for index in _always_filled(body))
    could_sum = any(_could_sum(row.filled[index], above.cells(index)) for index in others)
    if is_bare:
        return column in body.kinds or could_sum or has_gaps or has_notes_below
    is_phrase = label[1].split()[0].lower() in _OF  # and no name, such as `Total Express`
    if column in body.kinds:
        return is_phrase or has_gaps or could_sum
    return could_sum and (is_phrase or (has_gaps and not above.is_all))


def _is_unlabelled_total(row: Row, above: _Above, body: Body) -> bool:
    """As a spreadsheet's sum leaves it: amounts alone, and nothing of what tells the other rows apart."""
    if not body.spans(row) or any(kind_of(text) not in _AMOUNTS for text in row.filled.values()):
        return False
    is_anonymous = any(index < min(row.filled) for index in _always_filled(body))
    return is_anonymous and any(above.add_up_to(text, index) for index, text in row.filled.items())


def _always_filled(body: Body) -> list[int]:
    rows = [row for row in body.rows if any(kind_of(text) not in _AMOUNTS for text in row.filled.values())]
    return [index for index in body.used if all(index in row.filled for row in rows or body.rows[:-1])]


def _could_sum(total: str, cells: Sequence[str]) -> bool:
    """Roughly, since the decimal mark is not known yet, and only some of the rows are at hand."""

    def size(text: str) -> int:
        return int(re.sub(r"[.,](?:\d{1,2}|\d{4,})\D*$|\D", "", text[:50]) or 0)

    amounts = [cell for cell in cells if kind_of(cell) in ("number", "year")]
    return any("-" in cell for cell in amounts) or (bool(amounts) and size(total) * 10 >= sum(map(size, amounts)) * 9)


def _is_note(row: Row, body: Body, is_apart: bool) -> bool:
    column = next(iter(row.filled))
    is_alone = len(row.filled) == 1 and len(body.used) > 1
    if _NOTE.match(row.first):
        return is_alone or (not body.votes(row)[0] and bool(body.kinds)) or len(row.filled) * 2 < len(body.used)
    if row.first.startswith(("*", "#", "(")) and is_alone and len(row.first.split()) > 2:
        return True
    words = row.first.split()
    if not is_alone or len(words) < 3 or kind_of(row.first) != "text":
        return False
    # A row in another dialect is no sentence.
    is_prose = kind_of(words[0]) != "date" and not re.search(r"[;|\t]|,[^\s\d]|\D,\d", row.first)
    return is_prose and (is_apart or body.kinds.get(column, "code") != "code")
