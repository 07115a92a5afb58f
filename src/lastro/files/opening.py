"""Tells a file's format by its content, and opens it."""

import re
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

from lastro.files.content import Content
from lastro.files.delimited import DelimitedTable
from lastro.files.dialect import Dialect, detect_dialect
from lastro.files.encoding import Encoding, detect_encoding
from lastro.files.json_table import JsonTable, find_rows_key
from lastro.files.json_values import json_format
from lastro.files.layout import TextTable
from lastro.messages import Message
from lastro.pipeline.fields import Expected
from lastro.pipeline.spec import FileSettings

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(rb"\s*<(?:\?xml|!doctype|html|head|body|table|meta|style)\b", re.IGNORECASE)


def open_table(
    path: Path,
    settings: FileSettings = FileSettings(),  # noqa: B008 (it is frozen)
    *,
    layout: dict[str, Any] | None = None,
    name: str | None = None,
    expected: Collection[str] = (),
) -> TextTable:
    """A `layout` from an earlier reading replaces detection and `settings`.

    `name` is what messages call the file. `expected` are the headers looked for, which help to find their line.
    """
    content = Content.of(path, name or str(path))
    start = content.head(8)
    if start.startswith(b"PAR1") and (start[4:5] == b"\x15" or content.tail(8).endswith(b"PAR1")):
        from lastro.files.parquet import ParquetTable

        return ParquetTable(content)
    if start.startswith(b"Obj\x01"):
        from lastro.files.avro.table import AvroTable

        return AvroTable(content)
    if start.startswith(_WORKBOOK_MARKS):
        from lastro.files.excel import ExcelTable  # only a workbook needs its library

        return ExcelTable(content, settings, layout, expected)
    return _as_stored(content, layout) if layout else _as_detected(content, settings, expected)


def _as_stored(content: Content, layout: dict[str, Any]) -> TextTable:
    encoding = Encoding(layout["encoding"], layout["encoding_assumed"])
    if layout["format"] == "delimited":
        return DelimitedTable(
            content, encoding, Dialect(**{key.name: layout[key.name] for key in fields(Dialect) if key.name in layout})
        )
    return JsonTable(
        content, encoding, layout["format"], layout["rows_key"], layout["headers"], layout.get("event_synonyms")
    )


def _as_detected(content: Content, settings: FileSettings, expected: Collection[str]) -> TextTable:
    encoding = detect_encoding(content, settings.encoding)
    head = encoding.recoded(content.head(1 << 20))
    if _MARKUP.match(head):
        raise content.error(Message("read.markup"))
    if kind := json_format(head):
        wanted = settings.sheet if isinstance(settings.sheet, str) else None
        rows_key = find_rows_key(content, encoding, wanted, expected) if kind == "json" else None
        synonyms = expected.synonyms if isinstance(expected, Expected) and expected.is_event else None
        return JsonTable(content, encoding, kind, rows_key, expected, synonyms)
    return DelimitedTable(content, encoding, detect_dialect(content, encoding, settings, expected))
