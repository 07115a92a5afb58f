"""Tells which lines are plain rows, and reads those in bulk."""

import codecs

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lastro.files import limits
from lastro.files.blocks import Mask, as_lines, matching
from lastro.files.layout import Lines

_WIDEST_PATTERN = 400  # fields; beyond it RE2 runs out of room, and splitting in Python is cheap per cell


class Screen:
    """A plain row is one line with the right number of fields, each either bare or wholly in quotes."""

    def __init__(self, delimiter: str, fields: int) -> None:
        self._delimiter = delimiter
        self._fields = fields
        self._separators = delimiter.encode() * (fields - 1)
        self._ordinary = bytes(set(range(256)) - set(b'"\r\n' + delimiter.encode()))
        mark = rf"\x{ord(delimiter):02x}"
        field = rf'(?:"(?:[^"\r\n]|"")*"| *(?:[^ "\r\n{mark}][^\r\n{mark}]*)?)'
        self._pattern = rf"\A{field}(?:{mark}{field}){{{fields - 1}}}[\r\n]+\z"
        # Where a line break is in quotes with no delimiter but a sentence's, its lines cannot be rows.
        prose = rf'"(?:(?:[^ "{mark}]|"")(?:[^"{mark}]|""|{mark} )*)?"'
        field = rf'(?:{prose}|"(?:[^ "\r\n]|"")(?:[^"\r\n]|"")*"|[^ "\r\n{mark}][^"\r\n{mark}]*|)'
        self._tall_pattern = rf"\A{field}(?:{mark}{field}){{{fields - 1}}}(?:\r\n?|\n)\z"
        self._is_usable = delimiter.isascii() and delimiter not in " \0\x7f"

    def bare_lines(self, data: bytes) -> int | None:
        """How many lines there are, if all are plain and have no quote. This is the fastest test."""
        if not self._is_usable or self._fields == 1 or b'"' in data:
            return None
        shape = data.translate(None, self._ordinary)
        row = self._separators + (b"\r\n" if data.endswith(b"\r\n") else data[-1:])
        count = len(shape) // len(row)
        is_plain = shape == row * count and (not row.endswith(b"\r\n") or data.count(b"\r\n") == count)
        return count if is_plain else None

    def plain(self, lines: pa.Array) -> Mask:
        if not self._is_usable or self._fields > _WIDEST_PATTERN:
            return np.zeros(len(lines), np.bool_)
        if self._fields == 1:  # Arrow would skip a blank line, which here is a row
            return matching(lines, self._pattern) & ~matching(lines, r"\A[\r\n]")
        return matching(lines, self._pattern)

    def continuations(self, data: bytes, offsets: Lines, plain: Mask) -> Mask:
        """The later lines of rows that are plain but for line breaks in quotes. All their lines are marked in `plain`.

        Quotes are paired from the start of the block, so the search ends at the first one in doubt.
        """
        later = np.zeros(len(plain), np.bool_)
        if not self._is_usable or not 1 < self._fields <= _WIDEST_PATTERN or b'"' not in data:
            return later
        quotes = np.searchsorted(np.flatnonzero(np.frombuffer(data, np.uint8) == ord('"')), offsets)
        starts = np.flatnonzero(quotes % 2 == 0)
        if len(starts) < 2:
            return later
        is_tall = np.diff(starts) > 1
        is_sound = plain[starts[:-1]] | (np.diff(quotes[starts]) == 0)
        is_sound[is_tall] = matching(as_lines(data, offsets[starts]).filter(is_tall), self._tall_pattern)
        is_sound &= np.diff(offsets[starts]) < limits.ROW_BYTES
        sound = len(is_sound) if is_sound.all() else int(is_sound.argmin())
        later[: starts[sound]] = quotes[: starts[sound]] % 2
        plain[later] = plain[np.flatnonzero(later) - 1] = True
        return later

    def cells(self, data: bytes | pa.Buffer, rows: int, *, has_breaks: bool) -> list[pa.Array]:
        """The columns of lines that are all plain and valid UTF-8."""
        if bytes(data[:3]) == codecs.BOM_UTF8:
            data = b"\n" + bytes(data)  # or Arrow would drop the mark from the first cell
        names = [str(index) for index in range(self._fields)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=self._delimiter, newlines_in_values=has_breaks),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        if table.num_rows != rows:
            raise AssertionError(f"{rows} plain lines gave {table.num_rows} rows")
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
