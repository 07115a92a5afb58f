"""One sheet of a workbook as a `TextTable`. A row's line is its number in the sheet."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastro.files.batches import LineSet, schema_of, set_aside, sound_rows
from lastro.files.content import Content
from lastro.files.edges import SAMPLE_ROWS, Header, Row, find_header, header_at, told_apart
from lastro.files.footer import find_footer
from lastro.files.layout import Lines
from lastro.files.repeats import RepeatedHeaders
from lastro.files.workbook import Sheet, Workbook
from lastro.messages import Message, did_you_mean
from lastro.pipeline.spec import FileSettings

_BATCH_ROWS = 50_000


@dataclass(frozen=True)
class _Area:
    sheet: str
    headers: Sequence[str]
    header_line: int
    footer_lines: int
    header_cells: Sequence[str] = ()  # a row of just these is the header again


class ExcelTable:
    def __init__(
        self, content: Content, settings: FileSettings, layout: dict[str, Any] | None, expected: Collection[str]
    ) -> None:
        book = Workbook(content)
        wanted = layout["sheet"] if layout else settings.sheet
        sheet = _guessed_sheet(content, book, expected) if wanted is None else _named_sheet(content, book, wanted)
        texts, flags = zip(*book.typed(sheet), strict=True) if sheet.columns else ((), ())
        grid = _Grid(Sheet(sheet.name, list(texts), sheet.is_hidden))
        if layout:
            self._area = _Area(**{key: value for key, value in layout.items() if key in _Area.__annotations__})
        else:
            self._area = grid.area(content, settings, expected)
        self.headers = tuple(self._area.headers)
        first, end = self._area.header_line + 1, grid.last_line + 1 - self._area.footer_lines
        inside = np.arange(first, end)
        self._lines = inside if len(self.headers) == 1 else np.intersect1d(inside, grid.filled_lines)
        blank = LineSet().add(np.setdiff1d(inside, self._lines).tolist())
        repeats = RepeatedHeaders(content, self._area.header_cells)
        cells = [text.take(self._lines - 1) for text in texts[: len(self.headers)]]
        rows = repeats.removed_from(sound_rows(schema_of(len(cells)), cells, self._lines))
        self._cells, self._lines = rows.columns[: len(cells)], rows["line"].to_numpy()
        flagged = [flag.take(self._lines - 1) for flag in flags[: len(self.headers)]]
        typed = {index for index, flag in enumerate(flagged) if flag.true_count}
        self.native = frozenset(i for i in typed if flagged[i].false_count == self._cells[i].null_count)
        self.mixed = frozenset(typed - self.native)
        self._flags = [flagged[index] for index in sorted(self.mixed)]
        self.schema = schema_of(len(self.headers), self.mixed)

        footer = grid.rows(grid.filled_lines[grid.filled_lines >= max(first, end)][:1])
        below = range(max(first, end), grid.last_line + 1)
        self._aside = set_aside(range(1, first - 1), blank, below, footer[0].first if footer else "")
        self._aside += repeats.set_aside()
        if wanted is None and len(book.names) > 1:
            others = [name for name in book.names if name != sheet.name]
            self._aside.append(Message("aside.sheets", sheet=sheet.name, others=others))
        if book.uncalculated:
            self._aside.append(Message("aside.uncalculated", count=book.uncalculated))

    def layout(self) -> dict[str, Any]:
        return {"format": "excel", **asdict(self._area)}

    def set_aside(self) -> Sequence[Message]:
        return self._aside

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        rows = sound_rows(self.schema, self._cells, self._lines, self._flags)
        if only is not None:
            rows = rows.filter(np.isin(self._lines, only))
        for start in range(0, len(rows), _BATCH_ROWS):
            if progress:
                progress(min(1.0, (start + _BATCH_ROWS) / len(rows)))
            yield rows.slice(start, _BATCH_ROWS)


class _Grid:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        filled = [pc.match_substring_regex(column, r"[^\s\x{a0}]").fill_null(False) for column in sheet.columns]
        self._filled = [flags.to_numpy(zero_copy_only=False) for flags in filled]
        self.filled_lines: Lines = np.flatnonzero(reduce(np.logical_or, self._filled, np.zeros(sheet.height))) + 1
        self.last_line = int(self.filled_lines.max(initial=0))

    def rows(self, lines: Lines) -> list[Row]:
        columns = [column.take(lines - 1).fill_null("").to_pylist() for column in self.sheet.columns]
        return [Row(line, cells) for line, cells in zip(lines.tolist(), zip(*columns, strict=True), strict=True)]

    def header(self, expected: Collection[str]) -> Header | None:
        return find_header(self.rows(self.filled_lines[:SAMPLE_ROWS]), expected) if self.last_line else None

    def area(self, content: Content, settings: FileSettings, expected: Collection[str]) -> _Area:
        header = self._checked_header(content, settings.header_line, expected)
        below = self.filled_lines[self.filled_lines > header.row.line]
        footer_lines = settings.footer_lines
        if footer_lines is None:
            opener = find_footer(self.rows(below[:SAMPLE_ROWS]), self.rows(below[-SAMPLE_ROWS:]), len(self._filled))
            data = below[below < opener.line] if opener else below
            footer_lines = self.last_line - int(data.max(initial=header.row.line))
        names = header.names()
        body = slice(header.row.line, max(0, self.last_line - footer_lines))
        width = max(index + 1 for index, name in enumerate(names) if name.strip() or self._filled[index][body].any())
        names = told_apart(names[:width], {index for index in range(width) if self._filled[index][body].any()})
        return _Area(self.sheet.name, names, header.row.line, footer_lines, header.row.cells[:width])

    def _checked_header(self, content: Content, line: int | None, expected: Collection[str]) -> Header:
        if not self.last_line:
            raise content.error(Message("read.empty_sheet", sheet=self.sheet.name))
        if line and line not in self.filled_lines:
            raise content.error(Message("read.no_header_there", line=line))
        if line:
            rows = self.rows(self.filled_lines[self.filled_lines <= line][-3:])
            return header_at(rows, len(rows) - 1)
        if header := self.header(expected):
            return header
        first = int(self.filled_lines[0])
        raise content.error(Message("read.no_header", line=first), first)


def _named_sheet(content: Content, book: Workbook, wanted: str | int) -> Sheet:
    names = [name for name in book.names if name.strip().casefold() == str(wanted).strip().casefold()]
    if isinstance(wanted, int) and 1 <= wanted <= len(book.names):
        names = [book.names[wanted - 1]]
    if not names:
        raise content.error(Message("read.no_sheet", sheet=str(wanted), hint=did_you_mean(str(wanted), book.names)))
    return book.sheet(str(wanted) if wanted in names else names[0])


def _guessed_sheet(content: Content, book: Workbook, expected: Collection[str]) -> Sheet:
    """The sheet with most of the expected columns or, with none expected, the first that holds a table."""
    if len(book.names) == 1:
        return book.sheet(book.names[0])
    best: Sheet | None = None
    scores: dict[str, tuple[int, ...]] = {}
    for name in book.names:
        grid = _Grid(book.sheet(name))
        header = grid.header(expected)
        named, columns = (header.row.names_among(expected), len(header.row.filled)) if header else (0, 0)
        has_rows = header is not None and grid.last_line > header.row.line
        scores[name] = (named, not grid.sheet.is_hidden and grid.last_line > 0, has_rows, min(columns, 3))
        if best is None or scores[name] > scores[best.name]:
            best = grid.sheet
    if best is None:
        raise content.error(Message("read.empty"))
    rivals = [name for name, score in scores.items() if score == scores[best.name]]
    if len(rivals) > 1 and scores[best.name][0]:
        raise content.error(Message("read.which_sheet", sheets=rivals))
    return best
