"""Writes rows as CSV or as a workbook, so that a spreadsheet shows them as they are and runs none of them."""

import codecs
import math
import re
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow.csv
from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.base import rows_of
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.primitives import matches

EXCEL_ROWS = 1_048_575  # below the header
_EXCEL_CELL = 32_767
_EXCEL_DIGITS = 15
_FIRST_EXCEL_DAY = date(1900, 3, 1)  # Excel believes in 29 February 1900

# A spreadsheet would run these. The apostrophe that stops it is itself one, so that it can be told and removed.
_FORMULA = r"^'*[=+\-@\t\r]"


def defused(text: str) -> str:
    return "'" + text if re.match(_FORMULA, text) else text


def rearmed(text: str) -> str:
    return text[1:] if text.startswith("'") and re.match(_FORMULA, text) else text


def require_room(rows: int) -> None:
    if rows > EXCEL_ROWS:
        raise LastroError(Message("output.too_many_rows", rows=rows, limit=EXCEL_ROWS))


def _flat(name: str, data_type: DataType) -> exp.Expr:
    """Times are in UTC, since neither format has a zone."""
    value = sql.column(name)
    if data_type.kind == "timestamp":
        return sql.template("MAKE_TIMESTAMP(EPOCH_US(:value))", value=value)
    if data_type.is_nested:
        return sql.as_text(sql.template("TO_JSON(:value)", value=value))
    return sql.as_text(value) if data_type.kind == "binary" else value


def write_csv(engine: DuckDB, rows: exp.Query, path: Path, *, decimal_comma: bool = False) -> None:
    """In UTF-8, with the byte order mark by which Excel knows it."""
    columns = []
    for name, data_type in engine.describe(rows):
        text = sql.as_text(_flat(name, data_type))
        if data_type.kind == "string":
            text = sql.case([(matches(text, _FORMULA), sql.concat([sql.literal("'"), text]))], text)
        elif data_type.is_number and decimal_comma:
            text = sql.template("REPLACE(:text, '.', ',')", text=text)
        columns.append(sql.named(text, defused(name)))
    query = sql.select(columns, rows)
    options = pyarrow.csv.WriteOptions(delimiter=";" if decimal_comma else ",")
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        with pyarrow.csv.CSVWriter(file, engine.fetch_arrow(query.limit(0)).schema, write_options=options) as writer:
            for batch in engine.stream(query):
                writer.write_batch(batch)


def write_workbook(engine: DuckDB, rows: exp.Query, path: Path, title: str, *, as_text: bool = False) -> None:
    """With `as_text`, what is later typed into any cell stays text too."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    columns = engine.describe(rows)
    with TemporaryDirectory(prefix="lastro-") as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", "_", title)[:31])
        styles = [book.add_format({"num_format": "@" if as_text else _number_format(kind)}) for _, kind in columns]
        bold = book.add_format({"bold": True})
        for at, (name, _) in enumerate(columns):
            sheet.set_column(
                at, at, min(40, max(20 if columns[at][1].kind == "timestamp" else 14, len(name) + 2)), styles[at]
            )
            sheet.write_string(0, at, name, bold)
        sheet.freeze_panes(1, 0)
        flat = sql.select((_flat(name, kind) for name, kind in columns), rows)
        for number, row in enumerate((row for batch in engine.stream(flat, 10_000) for row in rows_of(batch)), start=1):
            for at, value in enumerate(row):
                _write_cell(sheet, number, at, value, styles[at])
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _number_format(data_type: DataType) -> str:
    if data_type.kind in ("integer", "decimal"):
        return "0." + "0" * data_type.scale if data_type.scale else "0"
    return {"date": "yyyy-mm-dd", "timestamp": "yyyy-mm-dd hh:mm:ss", "string": "@"}.get(data_type.kind, "General")


def _write_cell(sheet: Any, row: int, column: int, value: object, style: object) -> None:
    """A value that Excel would change goes in as text."""
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, date) and (value.date() if isinstance(value, datetime) else value) >= _FIRST_EXCEL_DAY:
        sheet.write_datetime(row, column, value, style)
    elif isinstance(value, float | int | Decimal) and _fits_excel(value):
        sheet.write_number(row, column, value, style)
    else:
        text = f"{value:f}" if isinstance(value, Decimal) else str(value)
        if len(text) > _EXCEL_CELL:
            raise LastroError(Message("output.long_cell", row=row + 1, limit=_EXCEL_CELL))
        if text.startswith("<r>") and text.endswith("</r>"):  # the library would take it for its own markup
            sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)


def _fits_excel(number: float | Decimal) -> bool:
    if isinstance(number, float):
        return math.isfinite(number)
    return len(f"{Decimal(number):f}".replace("-", "").replace(".", "").strip("0")) <= _EXCEL_DIGITS
