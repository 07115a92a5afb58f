"""Tells a file's format by its content, and opens it."""

from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

from lastro.files.content import Content
from lastro.files.delimited import DelimitedTable
from lastro.files.dialect import Dialect, detect_dialect
from lastro.files.encoding import Encoding, detect_encoding
from lastro.files.layout import TextTable
from lastro.files.parquet import ParquetTable
from lastro.pipeline.spec import FileSettings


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
    if (content.head(4) == b"PAR1" and content.tail(8).endswith(b"PAR1")) or content.head(5) == b"PAR1\x15":
        return ParquetTable(content)
    if layout:
        dialect = Dialect(**{entry.name: layout[entry.name] for entry in fields(Dialect)})
        return DelimitedTable(content, Encoding(layout["encoding"], layout["encoding_assumed"]), dialect)
    encoding = detect_encoding(content, settings.encoding)
    return DelimitedTable(content, encoding, detect_dialect(content, encoding, settings, expected))
