"""Finds how delimited text is laid out, from its first and last lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lastro.files import limits
from lastro.files.blocks import count_lines
from lastro.files.content import Content
from lastro.files.edges import SAMPLE_ROWS, Body, Header, Row, find_header, header_at, told_apart
from lastro.files.encoding import Encoding
from lastro.files.footer import find_footer
from lastro.files.records import Splitter
from lastro.messages import Message
from lastro.pipeline.spec import FileSettings

NO_DELIMITER = "\x1f"  # splits a file of one column: the unit separator, which text does not hold
_DELIMITERS = "\t;|,"  # on a tie, the one that is rarest in values wins
_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?[;,\t]*(?=[\r\n])', re.I)
_SAMPLE_BYTES = 1 << 17


@dataclass(frozen=True)
class Dialect:
    delimiter: str | None  # none in a file of one column
    headers: Sequence[str]
    header_line: int
    data_line: int  # the first after the header
    fields: int  # in a row: one per header, then any empty ones that trailing separators make
    footer_lines: int
    is_spaced: bool = False  # a space follows each delimiter, and is no part of the value
    header_cells: Sequence[str] = ()  # a row of just these is the header again
    unwraps_text: bool = False  # `="007"` is `007`


def detect_dialect(content: Content, encoding: Encoding, settings: FileSettings, expected: Collection[str]) -> Dialect:
    head, is_whole = _head(content, encoding, (settings.header_line or 1) + 20)
    announced = _SEP_LINE.match(head)
    if announced:
        head = head[announced.end() :]
    declared = settings.delimiter or (encoding.shown(announced[1]) if announced else None)
    readings = [
        _Reading(head, delimiter, encoding, settings.header_line, expected)
        for delimiter in ([declared] if declared else [d for d in _DELIMITERS if d.encode() in head])
    ]
    reading = max(readings, key=_Reading.score, default=None)
    if reading is None or not (declared or reading.is_credible()):
        reading = _Reading(head, NO_DELIMITER, encoding, settings.header_line, expected)
    header = reading.checked_header(content)
    if fault := encoding.fault(head.splitlines()[header.row.line - 1]):
        raise content.error(Message("read.header_bytes", fault=fault), header.row.line)
    headers, fields = _columns(header, reading.below(header))
    if len(headers) > limits.COLUMNS:
        raise content.error(Message("read.too_many_columns", count=len(headers), limit=limits.COLUMNS), header.row.line)
    data_line = header.row.line + header.row.lines
    if any(row.line == data_line and _is_underline(row) for row in reading.below(header)[:1]):
        data_line += 1
    footer_lines = settings.footer_lines
    if footer_lines is None:
        tail, skipped = (head, data_line - 1) if is_whole else _tail(content, encoding, head, data_line)
        last = [row for row in _rows(tail, reading.delimiter, encoding, fields) if row.line > skipped]
        footer_lines = _footer_lines(reading.below(header), last, fields, skipped, _lines_in(tail))
    delimiter = None if reading.delimiter == NO_DELIMITER else reading.delimiter
    is_spaced = _is_spaced([header.row]) and _is_spaced(reading.below(header))
    if is_spaced:
        headers[1:] = [name.removeprefix(" ") for name in headers[1:]]
    headers = told_apart(headers, {index for row in reading.below(header) for index in row.filled})
    cells = [*header.row.cells, *[""] * len(headers)][: len(headers)]
    return Dialect(delimiter, headers, header.row.line, data_line, fields, footer_lines, is_spaced, cells, True)


def _is_underline(row: Row) -> bool:
    """As SQL clients and SAP draw under the names. A lone `---` may be a row's only value."""
    texts = row.filled.values()
    is_drawn = all(re.fullmatch(r"[-=+]{2,}", text) for text in texts) and row.lines == 1
    return is_drawn and any(len(text) > 3 for text in texts) and len(texts) + 2 >= len(row.cells)


def _is_spaced(rows: Sequence[Row]) -> bool:
    """A cell that was in quotes has lost its space already, so most are enough."""
    spaced = [cell.startswith(" ") for row in rows for cell in row.cells[1:] if cell]
    return sum(spaced) * 2 > len(spaced)


class _Reading:
    """The first lines, split by one delimiter."""

    def __init__(
        self, head: bytes, delimiter: str, encoding: Encoding, header_line: int | None, expected: Collection[str]
    ) -> None:
        self.delimiter = delimiter
        self._header_line = header_line
        self._expected = expected
        self._rows = _rows(head, delimiter, encoding, most=SAMPLE_ROWS + (header_line or 0))
        self._header: Header | None = None
        if header_line:
            found = [index for index, row in enumerate(self._rows) if row.line == header_line]
            self._header = header_at(self._rows, found[0]) if found else None
        elif self._rows:
            self._header = find_header(self._rows, expected)

    def below(self, header: Header) -> list[Row]:
        return [row for row in self._rows if row.line > header.row.line]

    def score(self) -> tuple[bool, int, bool, int, int]:
        """On a tie, the reading that takes fewer lines for a title wins."""
        header = self._header.row if self._header else Row(0, [])
        others = sum(map("".join(header.cells).count, _DELIMITERS.replace(",", "")))
        is_clean = not header.is_broken and others < max(len(header.cells), 2)
        return self.is_credible(), header.names_among(self._expected), is_clean, self._agreeing(), -header.line

    def is_credible(self) -> bool:
        """False when the delimiter is only a character in the values of a single column."""
        if not self._header:
            return not self._header_line and self._agreeing() * 2 > len(self._rows)
        row = self._header.row
        if len(row.cells) < 2 or row.is_broken:
            return row.is_broken and len(row.cells) > 1 and self._agreeing() > 1
        if row is self._rows[0] or self._header_line or row.names_among(self._expected):
            return True
        below = self.below(self._header)
        if _is_named_alone(self._rows[0], self._expected):
            return False
        body = Body(below)
        is_prose = self.delimiter == "," and all(cell.startswith(" ") for cell in row.cells[1:])
        return body.votes(row)[1] > 0 or (not is_prose and (self._agreeing() - 1) * 2 >= len(below))

    def _agreeing(self) -> int:
        """The rows that are as long as the header, itself included."""
        header = self._header or (Header(self._rows[0]) if self._rows else None)
        if not header:
            return 0
        below = self.below(header)
        fields = _columns(header, below)[1]
        return (fields > 1) * (1 + sum(len(row.cells) == fields and not row.is_broken for row in below))

    def checked_header(self, content: Content) -> Header:
        if not self._rows:
            raise content.error(Message("read.empty"))
        if not self._header and self._header_line:
            raise content.error(Message("read.no_header_there", line=self._header_line))
        if not self._header:
            raise content.error(Message("read.no_header", line=self._rows[0].line), self._rows[0].line)
        if self._header.row.is_broken:
            raise content.error(Message("read.broken_header"), self._header.row.line)
        return self._header


def _is_named_alone(row: Row, expected: Collection[str]) -> bool:
    return len(row.cells) == 1 and row.names_among(expected) > 0


def _columns(header: Header, below: Sequence[Row]) -> tuple[list[str], int]:
    """The names, without the empty ones that only trailing separators make, and how many fields a row has."""
    names = header.names()
    longer = {len(row.cells) for row in below}
    if len(below) > 2 and len(longer) == 1 and not names[-1].strip():  # the names stop short, and the rows go on
        names += [""] * (longer.pop() - len(names))
    named = max((index + 1 for index, name in enumerate(names) if name.strip()), default=1)
    fitting = [row for row in below if len(row.cells) >= named and max(row.filled) < len(names)]
    lengths = Counter(len(row.cells) for row in fitting)
    fields = max(lengths, key=lambda length: (lengths[length], length == len(names)), default=len(names))
    if fields > len(names) and lengths[fields] * 2 <= len(below):
        fields = len(names)
    used = max((max(row.filled) + 1 for row in fitting if len(row.cells) == fields), default=0)
    return names[: max(named, used)], fields


def _footer_lines(first: Sequence[Row], last: Sequence[Row], fields: int, skipped: int, lines: int) -> int:
    opener = find_footer(first, last, fields)
    data = [row for row in last if not opener or row.line < opener.line]
    return lines - (data[-1].line + data[-1].lines - 1 if data else skipped)


def _rows(
    data: bytes, delimiter: str, encoding: Encoding, fields: int | None = None, most: int | None = None
) -> list[Row]:
    def every_row() -> Iterator[Row]:
        line = 1
        for record in Splitter(delimiter, fields).all(data):
            cells = record.cells or record.text.split(delimiter.encode())
            yield Row(line, list(map(encoding.shown, cells)), record.lines, is_broken=record.cells is None)
            line += record.lines

    return list(islice((row for row in every_row() if row.filled), most))


def _lines_in(data: bytes) -> int:
    return count_lines(data) + (bool(data) and not data.endswith((b"\n", b"\r")))


def _head(content: Content, encoding: Encoding, lines: int) -> tuple[bytes, bool]:
    """At least this many whole lines where the limits allow, and whether they are the whole file."""
    size = _SAMPLE_BYTES
    while True:
        raw = content.head(size)
        head = encoding.recoded(raw)
        if len(raw) < size:
            return head, True
        whole = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
        if count_lines(whole.strip()) >= lines or (size > limits.ROW_BYTES and whole.strip()):
            return whole, False
        if size > limits.ROW_BYTES:
            raise content.error(Message("read.line_too_long", limit=limits.ROW_BYTES), count_lines(whole) + 1)
        size *= 4


def _tail(content: Content, encoding: Encoding, head: bytes, data_line: int) -> tuple[bytes, int]:
    """The last lines, and how many of them to skip: the first is cut, and none may be above the data."""
    above = sum(map(len, head.splitlines(keepends=True)[: data_line - 1]))
    return encoding.recoded(content.tail(max(0, min(_SAMPLE_BYTES // 2, (len(head) - above) // 2)))), 1
