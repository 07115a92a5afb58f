"""Splits delimited text into records, one at a time. This is the slow path, and the one that defines the format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lastro.files import limits
from lastro.files.blocks import count_lines
from lastro.messages import Message

_LINE = re.compile(rb"[^\r\n]*+")
_LINE_END = re.compile(rb"\r\n?|\n|")
_QUOTED = re.compile(rb'"((?:[^"]++|"")*+)"')
_DIGIT = re.compile(rb"[0-9]")


class UnfinishedRecordError(Exception):
    """A quote is open at the end of the block, and the next block may close it."""


class Record(NamedTuple):
    text: bytes  # without its last line end
    end: int  # where the next record starts
    lines: int
    cells: list[bytes] | None
    fault: Message | None = None  # why it has no cells


class Splitter:
    def __init__(self, delimiter: str, fields: int | None = None) -> None:
        """`fields` is how many a whole row has. It tells a field with line breaks from rows between stray quotes."""
        self._delimiter = delimiter.encode()
        self._fields = fields
        separator = re.escape(self._delimiter)
        self._bare = re.compile(rb"[^\r\n]*?(?=" + separator + rb"|[\r\n]|\Z)")
        padding = b"" if delimiter == " " else b" *"
        self._opening = re.compile(padding + b'(?=")')
        self._closing = re.compile(padding + b"(?=" + separator + rb"|[\r\n]|\Z)")

    def all(self, data: bytes) -> Iterator[Record]:
        position = 0
        while position < len(data):
            for record in self.at(data, position, is_last=True):
                position = record.end
                yield record

    def at(self, data: bytes, start: int, *, is_last: bool) -> list[Record]:
        """The record that starts here or, when a stray quote does, each line up to the stray quote that closes it."""
        line_end = _end(_LINE, data, start)
        if data.find(b'"', start, line_end) < 0:
            return [_record(data, start, line_end, data[start:line_end].split(self._delimiter))]
        cells, end = self._cells(data, start, min(len(data), start + limits.ROW_BYTES), is_last=is_last)
        if cells is None:
            fault = Message("row.text_after_quote") if end < line_end else Message("row.open_quote")
            return [_record(data, start, line_end, None, fault)]
        if end > line_end and self._fields and self._fields > 1:
            if len(cells) == self._fields and any(self._holds_rows(cells, index) for index in range(len(cells))):
                return list(self._unmerged(data, start, end))
            if len(cells) != self._fields and self._runs_into_rows(data[start:end].splitlines()):
                return [_record(data, start, line_end, None, Message("row.open_quote"))]
        return [_record(data, start, end, cells)]

    def _cells(self, data: bytes, start: int, limit: int, *, is_last: bool) -> tuple[list[bytes] | None, int]:
        """The cells and where they end, or no cells and where the quoting broke."""
        cells: list[bytes] = []
        position, line_end = start, _end(_LINE, data, start)
        while True:
            opening = self._opening.match(data, position)
            is_padded = opening is not None and opening.end() > position
            quoted = opening and _QUOTED.match(data, opening.end(), limit)
            if opening and not quoted and not is_last and limit == len(data):
                raise UnfinishedRecordError
            if quoted and (closing := self._closing.match(data, quoted.end())):
                cells.append(quoted[1].replace(b'""', b'"'))
                position = closing.end()
            elif opening and not is_padded:
                return None, quoted.end() if quoted else limit
            else:
                end = _end(self._bare, data, position)
                cells.append(data[position:end])
                position = end
            if not data.startswith(self._delimiter, position):
                return cells, position
            if position > line_end and len(cells) > 2 * (self._fields or 200):
                return None, position  # or a run of stray quotes would be read again from each of its lines
            position += len(self._delimiter)

    def _is_whole(self, line: bytes) -> bool:
        return line.count(self._delimiter) + 1 == self._fields

    def _runs_into_rows(self, lines: list[bytes]) -> bool:
        first = lines[0].split(self._delimiter)
        whole = [line.split(self._delimiter) for line in lines[1:] if self._is_whole(line)]
        return len(whole) > 2 or any(_alike(first, row) for row in whole)

    def _holds_rows(self, cells: list[bytes], index: int) -> bool:
        """Whether the lines that this cell joins would each be a row, were its two quotes strays."""
        pieces = re.split(rb"\r\n?|\n", cells[index])
        is_prose = cells[index].count(self._delimiter + b" ") == cells[index].count(self._delimiter)
        if len(pieces) < 2 or (is_prose and not any(cell.startswith(b" ") for cell in cells)):
            return False
        first = cells[:index] + pieces[0].split(self._delimiter)
        last = pieces[-1].split(self._delimiter) + cells[index + 1 :]
        inner = [piece for piece in pieces[1:-1] if piece]
        whole = [piece.split(self._delimiter) for piece in inner if self._is_whole(piece)]
        if len(whole) * 2 < len(inner):
            return False
        first[index] = b""  # free text says nothing
        rows = [row for row in [last, *whole[:3]] if len(row) == len(cells) == len(first)]
        return len(whole) > 2 or any(_alike(first, row) for row in rows)

    def _unmerged(self, data: bytes, start: int, end: int) -> Iterator[Record]:
        position = start
        while position < end:
            line_end = _end(_LINE, data, position)
            is_edge = position == start or line_end >= end
            cells = None if is_edge else self._cells(data, position, line_end, is_last=True)[0]
            record = _record(data, position, line_end, cells, None if cells else Message("row.stray_quote"))
            position = record.end
            yield record


def _alike(one: list[bytes], other: list[bytes]) -> bool:
    """Rows of one table have their digits in much the same columns."""
    pairs = [(a, b) for a, b in zip(one, other, strict=False) if a and b and a.count(b'"') % 2 == 0]
    return sum(bool(_DIGIT.search(a)) != bool(_DIGIT.search(b)) for a, b in pairs) * 3 < max(len(pairs), 1)


def _end(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    match = pattern.match(data, start)
    assert match, "these patterns match anywhere"
    return match.end()


def _record(data: bytes, start: int, end: int, cells: list[bytes] | None, fault: Message | None = None) -> Record:
    text = data[start:end]
    return Record(text, _end(_LINE_END, data, end), count_lines(text) + 1, cells, fault)
