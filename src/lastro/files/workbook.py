"""The cells of a workbook's sheets as text, through fastexcel."""

import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce

import fastexcel
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastro.files import limits
from lastro.files.content import CHUNK_BYTES, Content
from lastro.files.native import as_text
from lastro.messages import LastroError, Message

_ERRORS = {"Div0": "#DIV/0!", "NA": "#N/A", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!", "Ref": "#REF!"}
_EXCEL_DIGITS = 15  # what Excel shows of a number; the digits after those are binary noise
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^<>]*(?<!/)>')
_FAR_COLUMN = re.compile(rb'c r="([A-Z]{2,3})[0-9]+"[^<>]*(?<!/)>')
_UNCALCULATED = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Sheet:
    """From cell A1. A number, date or boolean is only roughly written here: see `Workbook.typed`."""

    name: str
    columns: list[pa.Array]
    is_hidden: bool

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0


class Workbook:
    def __init__(self, content: Content) -> None:
        self._content = content
        data = content.whole()
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise content.error(Message("read.password"))
        if not data.startswith(b"PK") and _ends_the_process(data):
            raise content.error(Message("read.damaged_xls"))
        with self._errors():
            self.uncalculated = self._scan(data) if data.startswith(b"PK") else 0
            self._reader = fastexcel.read_excel(data)
        self.names = self._reader.sheet_names

    def sheet(self, name: str) -> Sheet:
        with self._errors():
            loaded = self._load(name, "string")
            batch, errors = loaded.to_arrow_with_errors()
        columns = batch.columns
        failed: dict[int, dict[int, str]] = {}
        for error in errors.errors if errors else ():
            kind = re.search(r"Error\((\w+)\)", error.detail)
            failed.setdefault(error.position[1], {})[error.position[0]] = _ERRORS.get(
                kind[1] if kind else "", "#VALUE!"
            )
        for index, texts in failed.items():  # or a failed formula would pass for an empty cell
            columns[index] = _replaced(columns[index], texts)
        columns = [pc.if_else(pc.equal(column, ""), None, column.cast(pa.string())) for column in columns]
        return Sheet(name, _from_column_a(loaded, columns), loaded.visible != "visible")

    def typed(self, sheet: Sheet) -> list[tuple[pa.Array, pa.Array]]:
        """Each column's exact text, and which of its cells had a type.

        fastexcel gives a column one type, so the sheet is read as each: only a number or a boolean converts to a
        boolean, and only a date to a duration.
        """
        numeric = self._as(sheet, "boolean", r"^(?:-?[0-9]|true|false)")
        numbers = self._as(sheet, "float", "^-?[0-9]")
        dated = self._as(sheet, "duration", "^[0-9]{4}-[0-9]{2}-[0-9]{2}")
        typed = []
        for text, flag, number, span in zip(sheet.columns, numeric, numbers, dated, strict=True):
            is_number = pc.and_kleene(flag.is_valid(), pc.invert(pc.is_in(text, pa.array(["true", "false"]))))
            if is_number.true_count:
                text = pc.replace_with_mask(text, is_number, _without_noise(number.filter(is_number)))
            if span.null_count < len(span):
                text = pc.replace_with_mask(
                    text, span.is_valid(), _moments(text.filter(span.is_valid()), span.drop_null())
                )
            typed.append((text, pc.or_(flag.is_valid(), span.is_valid())))
        return typed

    def _as(self, sheet: Sheet, kind: fastexcel.DType, telltale: str) -> list[pa.Array]:
        if not any(pc.match_substring_regex(column, telltale).true_count for column in sheet.columns):
            return [pa.nulls(sheet.height)] * len(sheet.columns)
        with self._errors():
            loaded = self._load(sheet.name, kind)
            return _from_column_a(loaded, loaded.to_arrow().columns)

    def _load(self, name: str, kind: fastexcel.DType) -> fastexcel.ExcelSheet:
        return self._reader.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)

    def _scan(self, data: bytes) -> int:
        """Refuses a sheet that would not fit in memory, where every cell of its range takes room.

        Returns how many formulas have no saved result.
        """
        uncalculated = 0
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise self._content.error(Message("read.workbook_too_large", limit=limits.WORKBOOK_BYTES))
            for part in (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
                rows, columns = 0, 1
                with archive.open(part) as stream:
                    while chunk := stream.read(CHUNK_BYTES):
                        last = _FILLED_CELL.findall(chunk[-50_000:]) or _FILLED_CELL.findall(chunk)
                        rows = max([rows, *(int(row) for _, row in last)])
                        columns = max([columns, *map(_column_number, set(_FAR_COLUMN.findall(chunk)))])
                        uncalculated += len(_UNCALCULATED.findall(chunk)) if b"</f>" in chunk else 0
                if rows * columns > limits.SHEET_CELLS:
                    message = Message("read.sheet_too_large", rows=rows, columns=columns, limit=limits.SHEET_CELLS)
                    raise self._content.error(message)
        return uncalculated

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (LastroError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in the Rust reader is no `Exception`
            cause = str(error).partition("\n")[0].rstrip(".")
            raise self._content.error(Message("read.damaged_workbook", cause=cause)) from None


def _ends_the_process(data: bytes) -> bool:
    """A damaged xls can make the Rust reader ask for terabytes and abort, so another process opens it first."""
    trial = "import sys, fastexcel; fastexcel.read_excel(sys.stdin.buffer.read())"
    finished = subprocess.run([sys.executable, "-P", "-c", trial], input=data, capture_output=True, check=False)
    return b"memory allocation of" in finished.stderr or finished.returncode < 0


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


def _from_column_a(loaded: fastexcel.ExcelSheet, columns: list[pa.Array]) -> list[pa.Array]:
    skipped = loaded.selected_columns[0].absolute_index if columns else 0
    return [pa.nulls(len(columns[0]), columns[0].type) for _ in range(skipped)] + columns


def _replaced(column: pa.Array, texts: dict[int, str]) -> pa.Array:
    mask = np.zeros(len(column), np.bool_)
    mask[list(texts)] = True
    return pc.replace_with_mask(column, pa.array(mask), pa.array([texts[row] for row in sorted(texts)], column.type))


def _without_noise(numbers: pa.Array) -> pa.Array:
    text = as_text(numbers)
    is_long = pc.and_(pc.greater(pc.binary_length(text), _EXCEL_DIGITS + 1), pc.match_substring(text, "."))
    rounded = [float(f"{number:.{_EXCEL_DIGITS}g}") for number in numbers.filter(is_long).to_pylist()]
    return pc.replace_with_mask(text, is_long, as_text(pa.array(rounded, pa.float64())))


def _moments(text: pa.Array, spans: pa.Array) -> pa.Array:
    """Excel keeps dates, times and durations all as days since 1900. Below a year, it is a time or a duration."""
    is_clock = pc.match_substring_regex(text, "^(?:1899|1900)")
    is_clock = pc.and_(is_clock, pc.not_equal(text, "1900-01-01 00:00:00"))  # a common stand-in for "no date"
    if not pc.match_substring_regex(text.filter(pc.invert(is_clock)), " (?:.*[1-9])").true_count:
        text = pc.replace_substring(text, " 00:00:00", "")
    clocks = []
    for span in spans.filter(is_clock).to_pylist():
        minutes, seconds = divmod(span.days * 86_400 + span.seconds, 60)
        fraction = f".{span.microseconds:06}".rstrip("0").rstrip(".")
        clocks.append(f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{fraction}")
    return pc.replace_with_mask(text, is_clock, pa.array(clocks, pa.string()))
