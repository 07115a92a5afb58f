"""CSV and its kin as a `TextTable`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastro.engines.arrays import as_arrow
from lastro.files import blocks, limits
from lastro.files.batches import LineSet, faulty_rows, in_line_order, schema_of, set_aside, sound_rows, wanted
from lastro.files.content import Content
from lastro.files.dialect import NO_DELIMITER, Dialect
from lastro.files.edges import BLANK
from lastro.files.encoding import Encoding
from lastro.files.layout import Lines
from lastro.files.records import Record, Splitter, UnfinishedRecordError
from lastro.files.repeats import RepeatedHeaders
from lastro.files.screen import Screen
from lastro.messages import Message

_WRAPPED = r'^="([^"]*)"$'  # how an export keeps Excel from dropping the zeros of `007`


@dataclass
class _Piece:
    """What the lines at the start of a block turned out to be."""

    lines: int
    continued: int = 0  # how many are the later lines of plain rows
    rest: bytes = b""  # an unfinished record, to be read with the next block
    batches: list[pa.RecordBatch] = field(default_factory=list)
    records: list[tuple[int, Record]] = field(default_factory=list)  # by line; not yet in a batch
    blank: list[int] = field(default_factory=list)


class DelimitedTable:
    native: frozenset[int] = frozenset()
    mixed: frozenset[int] = frozenset()

    def __init__(self, content: Content, encoding: Encoding, dialect: Dialect) -> None:
        self.headers = tuple(dialect.headers)
        self.schema = schema_of(len(self.headers))
        self._content = content
        self._encoding = encoding
        self._dialect = dialect
        self._screen = Screen(dialect.delimiter or NO_DELIMITER, dialect.fields)
        self._splitter = Splitter(dialect.delimiter or NO_DELIMITER, dialect.fields)
        self._aside = set_aside(range(1, dialect.header_line), LineSet(), range(0), "")
        self._screened: dict[tuple[int, int], int] = {}  # the lines in each plain block, by its first line and size

    def layout(self) -> dict[str, Any]:
        return {"format": "delimited", **self._encoding.layout(), **asdict(self._dialect)}

    def set_aside(self) -> Sequence[Message]:
        return self._aside

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        line, rest, footer, blank = 1, b"", b"", LineSet()
        repeats = RepeatedHeaders(self._content, self._dialect.header_cells)
        chunks = self._encoding.to_utf8(self._content.chunks())
        try:
            for block in blocks.blocks(chunks, hold_back=self._dialect.footer_lines):
                data = rest + block.data
                if line < self._dialect.data_line:
                    above = blocks.line_offsets(data)[: self._dialect.data_line - line + 1]
                    line, data = line + len(above) - 1, data[above[-1] :]
                if block.is_last:
                    cut = blocks.start_of_last(data, self._dialect.footer_lines)
                    data, footer = data[:cut], data[cut:]
                piece = self._read(data, line, only, is_last=block.is_last) if data else _Piece(0)
                line, rest = line + piece.lines, piece.rest
                blank.add(sorted(piece.blank))
                if progress:
                    progress(block.share)
                if parts := [batch for batch in piece.batches if batch.num_rows]:
                    batch = repeats.removed_from(self._unspaced(in_line_order(parts)))
                    if batch.num_rows:
                        yield self._unwrapped(batch) if self._dialect.unwraps_text and b"=" in data else batch
                if only is not None and (not len(only) or line > only[-1]):
                    return
        except blocks.LineTooLongError:
            message = Message("read.line_too_long", limit=limits.ROW_BYTES)
            raise self._content.error(message, line + blocks.count_lines(rest)) from None
        if only is None:
            self._note_aside(blank, footer, line)
            self._aside += repeats.set_aside()

    def _note_aside(self, blank: LineSet, footer: bytes, first: int) -> None:
        filler = f'{BLANK}"{self._dialect.delimiter or ""}'
        texts = (text.strip(filler) for text in self._encoding.shown(footer).splitlines())
        lines = range(first, first + blocks.count_lines(footer))
        self._aside = set_aside(range(1, self._dialect.header_line), blank, lines, next(filter(None, texts), ""))

    def _unspaced(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        for index in range(1, len(self.headers)) if self._dialect.is_spaced else ():
            batch = _rewritten(batch, index, "^ ", "")
        return batch

    def _unwrapped(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        for index in range(len(self.headers)):
            if pc.starts_with(batch.column(index), '="').true_count:
                batch = _rewritten(batch, index, _WRAPPED, r"\1")
        return batch

    def _read(self, data: bytes, first: int, only: Lines | None, *, is_last: bool) -> _Piece:
        count = self._screened.get((first, len(data)))
        is_well_encoded = count is not None or blocks.is_well_encoded(data, self._encoding)
        if count is None and is_well_encoded:
            count = self._screen.bare_lines(data)
        if count is not None and only is None:
            piece = _Piece(count)
            self._add_plain(piece, data, np.arange(first, first + count), data, first)
            self._screened[first, len(data)] = count
        elif count is not None and only is not None and not len(wanted(only, first, count)):
            return _Piece(count)
        else:
            piece = self._read_by_line(data, first, only, count is not None, is_well_encoded, is_last)
        self._add_records(piece)
        spanned = sum(batch.num_rows for batch in piece.batches) + len(piece.blank) + piece.continued
        spanned += sum(record.lines - 1 for _, record in piece.records)
        if only is None and spanned != piece.lines:
            raise AssertionError(f"{piece.lines} lines from line {first} gave rows for {spanned}")
        return piece

    def _read_by_line(
        self, data: bytes, first: int, only: Lines | None, is_plain: bool, is_well_encoded: bool, is_last: bool
    ) -> _Piece:
        offsets = blocks.line_offsets(data)
        lines = blocks.as_lines(data, offsets)
        plain = np.ones(len(lines), np.bool_) if is_plain else self._screen.plain(lines)
        if not is_well_encoded:
            plain &= blocks.well_encoded(lines, self._encoding)
        is_later = np.zeros(len(lines), np.bool_)
        if plain.all():
            self._screened[first, len(data)] = len(lines)
        elif is_well_encoded:
            is_later = self._screen.continuations(data, offsets, plain)
        piece = self._split_odd(data, offsets, plain, first, is_last)
        if only is not None:
            chosen = np.zeros(len(lines), np.bool_)
            chosen[wanted(only, first, len(lines))] = True
            plain &= chosen[np.maximum.accumulate(np.where(is_later, 0, np.arange(len(lines))))]
            piece.records = [(line, record) for line, record in piece.records if chosen[line - first]]
        if plain.any():
            piece.continued = int(is_later.sum())
            text = data if plain.all() else blocks.joined(lines, plain)
            self._add_plain(piece, text, np.flatnonzero(plain & ~is_later) + first, data, first)
        return piece

    def _split_odd(self, data: bytes, offsets: Lines, plain: blocks.Mask, first: int, is_last: bool) -> _Piece:
        """Splits each record that starts on a line that is not plain, and strikes the lines it spans from `plain`."""
        piece, taken = _Piece(len(plain)), 0
        opening = np.frombuffer(data, np.uint8)[offsets[:-1]]
        is_empty = ((opening == ord("\n")) | (opening == ord("\r"))) & ~plain & (len(self.headers) > 1)
        for index in np.flatnonzero(~plain & ~is_empty).tolist():
            if index < taken:
                continue
            start, taken = int(offsets[index]), index
            try:
                records = self._splitter.at(data, start, is_last=is_last)
            except UnfinishedRecordError:
                piece.lines, piece.rest = index, data[start:]
                plain[index:] = is_empty[index:] = False
                break
            for record in records:
                piece.records.append((first + taken, record))
                taken += record.lines
            plain[index:taken] = is_empty[index:taken] = False
        piece.blank += (np.flatnonzero(is_empty) + first).tolist()
        return piece

    def _add_plain(self, piece: _Piece, text: bytes | pa.Buffer, lines: Lines, data: bytes, first: int) -> None:
        columns = self._screen.cells(text, len(lines), has_breaks=piece.continued > 0)
        cells, trailing = columns[: len(self.headers)], columns[len(self.headers) :]
        batch, left_out = sound_rows(self.schema, cells, lines), np.zeros(len(lines), np.bool_)
        if len(cells) > 1 and all(column.null_count for column in cells):
            left_out = blocks.as_mask(reduce(pc.and_, (column.is_null() for column in columns)))
            piece.blank += lines[left_out].tolist()
        if any(column.null_count < len(lines) for column in trailing):
            overflows = blocks.as_mask(reduce(pc.or_, (column.is_valid() for column in trailing)))
            offsets = blocks.line_offsets(data)
            for line in lines[overflows].tolist():
                [record] = self._splitter.at(data, int(offsets[line - first]), is_last=True)
                piece.records.append((line, record))
                piece.continued -= record.lines - 1
            left_out |= overflows
        piece.batches.append(batch.filter(as_arrow(~left_out)) if left_out.any() else batch)

    def _add_records(self, piece: _Piece) -> None:
        width = len(self.headers)
        rows, lines, faults = [], [], []
        for line, record in sorted(piece.records, key=lambda entry: entry[0]):
            if width > 1 and self._is_blank(record):
                piece.blank.append(line)
            elif fault := self._encoding.fault(record.text) or record.fault or self._misfit(record.cells or []):
                faults.append((line, fault, self._encoding.shown(record.text)))
            else:
                rows.append([cell or None for cell in (record.cells or [])[:width]])
                lines.append(line)
        if rows:
            cells = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
            piece.batches.append(sound_rows(self.schema, cells, np.array(lines, np.int64)))
        if faults:
            piece.batches.append(faulty_rows(self.schema, faults))

    def _is_blank(self, record: Record) -> bool:
        if record.cells is None or record.lines > 1:
            return False
        if len(record.cells) == self._dialect.fields:
            return not any(record.cells)
        return not self._encoding.shown(b"".join(record.cells)).strip(BLANK)

    def _misfit(self, cells: list[bytes]) -> Message | None:
        width, fields = len(self.headers), self._dialect.fields
        # Where rows end in a separator, one that is a field shorter and ends in one too has lost a field.
        if (len(cells) == fields and not any(map(bytes.strip, cells[width:]))) or (len(cells) == width and cells[-1]):
            return None
        if len(cells) == fields:
            return Message("row.beyond_header", columns=width)
        if width == 1 and not any(cells):
            return None
        return Message("row.field_count", found=len(cells), expected=fields)


def _rewritten(batch: pa.RecordBatch, index: int, pattern: str, replacement: str) -> pa.RecordBatch:
    cells = pc.replace_substring_regex(batch.column(index), pattern, replacement, max_replacements=1)
    return batch.set_column(index, batch.schema.field(index), pc.if_else(pc.equal(cells, ""), None, cells))
