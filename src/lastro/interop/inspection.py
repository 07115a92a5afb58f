"""Reads a whole file, to tell how it is read and what its columns seem to be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from lastro.engines.base import rows_of
from lastro.engines.duckdb import DuckDB
from lastro.files import TextTable, open_table
from lastro.files.avro.table import AvroTable
from lastro.files.parquet import ParquetTable
from lastro.files.profile.census import Census, take_census
from lastro.files.profile.evidence import Evidence
from lastro.files.profile.judging import habits_of, judge
from lastro.messages import Message, reworded
from lastro.pipeline.spec import FileSettings, Locale
from lastro.results.inspect import ColumnProfile, FaultyRow, InspectResult
from lastro.rules import sql

_ROWS_SHOWN = 5


@dataclass(frozen=True)
class Inspection:
    table: TextTable
    census: Sequence[Census]
    result: InspectResult


def inspect_file(
    path: Path, settings: FileSettings, locale: Locale | None = None, progress: Callable[[float], None] | None = None
) -> Inspection:
    table = open_table(path, settings)
    tally = _Tally(len(table.headers))
    census = take_census(table, tally.watching(table.batches(progress=progress)))
    layout = table.layout()
    evidence = [Evidence(header, column) for header, column in zip(table.headers, census, strict=True)]
    habits = habits_of(evidence, layout, locale)
    columns = _stored_types(table) or [judge(each, habits) for each in evidence]
    result = InspectResult(
        file=str(path),
        layout=layout,
        reasons={**_reasons(layout, settings, tally), "locale": habits.reason},
        rows=tally.rows,
        faulty=tally.faulty,
        first_faulty=[replace(row, fault=reworded(row.fault)) for row in tally.first_faulty],
        first_rows=tally.first_rows,
        set_aside=table.set_aside(),
        columns=columns,
        locale=habits.locale,
    )
    return Inspection(table, census, result)


class _Tally:
    def __init__(self, width: int) -> None:
        self._width = width
        self.rows = self.faulty = 0
        self.first_rows: dict[int, Sequence[str | None]] = {}
        self.first_faulty: list[FaultyRow] = []

    def watching(self, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            faulty = batch.select(["line", "fault", "raw"]).filter(batch["fault"].is_valid())
            self.rows, self.faulty = self.rows + len(batch), self.faulty + len(faulty)
            self.first_faulty += [FaultyRow(*row) for row in rows_of(faulty[: _ROWS_SHOWN - len(self.first_faulty)])]
            if room := _ROWS_SHOWN - len(self.first_rows):
                sound = rows_of(batch.filter(batch["fault"].is_null())[:room])
                self.first_rows |= {row[self._width]: row[: self._width] for row in sound}
            yield batch


def _stored_types(table: TextTable) -> list[ColumnProfile]:
    if isinstance(table, AvroTable):
        return list(map(ColumnProfile, table.headers, table.stored_types()))
    if not isinstance(table, ParquetTable):
        return []
    empty = table.stored_schema.empty_table().rename_columns(table.schema.names[: len(table.headers)])
    with DuckDB() as engine:
        engine.register("stored", empty)
        stored = engine.columns(sql.table("stored"))
    return [ColumnProfile(header, column.type) for header, column in zip(table.headers, stored, strict=True)]


def _reasons(layout: dict[str, Any], settings: FileSettings, tally: _Tally) -> dict[str, Message]:
    columns = len(layout.get("headers", ()))
    split = Message("why.delimiter", rows=tally.rows - tally.faulty, columns=columns)
    detected = {
        "sheet": Message("why.sheet"),
        "encoding": _ENCODINGS.get(layout.get("encoding", ""), Message("why.wide_text")),
        "delimiter": split if layout.get("delimiter") else Message("why.one_column"),
        "header_line": Message("why.header"),
        "footer_lines": Message("why.footer") if layout.get("footer_lines") else Message("why.no_footer"),
    }
    declared = Message("guess.declared")
    return {key: why if getattr(settings, key) is None else declared for key, why in detected.items() if key in layout}


_ENCODINGS = {"utf-8": Message("why.utf8"), "utf-8-sig": Message("why.utf8_mark"), "cp1252": Message("why.cp1252")}
