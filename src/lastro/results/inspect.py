"""What `inspect` and `init` found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lastro.contract.types import DataType
from lastro.messages import Message


@dataclass(frozen=True)
class ColumnProfile:
    header: str
    type: DataType
    decimal_mark: str | None = None
    formats: tuple[str, ...] = ()  # the commonest first
    notes: tuple[Message, ...] = ()  # what was a guess, and what does not fit

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.header,
            "type": self.type.kind,
            "physical_type": str(self.type),
            "decimal_mark": self.decimal_mark,
            "format": self.formats[0] if self.formats else None,
            "formats": list(self.formats),
            "notes": list(map(str, self.notes)),
        }


@dataclass(frozen=True)
class FaultyRow:
    line: int
    fault: str
    raw: str


@dataclass(frozen=True, kw_only=True)
class InspectResult:
    file: str
    layout: Mapping[str, Any]
    reasons: Mapping[str, Message]  # why, by the layout's key
    rows: int  # the faulty ones too
    faulty: int
    first_faulty: Sequence[FaultyRow]
    first_rows: Mapping[int, Sequence[str | None]]  # by line
    set_aside: Sequence[Message]
    columns: Sequence[ColumnProfile]
    locale: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            **{key: self.layout.get(key) for key in ("format", "encoding", "delimiter", "sheet", "header_line")},
            "rows": self.rows,
            "footer_lines": self.layout.get("footer_lines", 0),
            "locale": self.locale,
            "reasons": {key: str(reason) for key, reason in self.reasons.items()},
            "set_aside": list(map(str, self.set_aside)),
            "columns": [column.to_dict() for column in self.columns],
            "first_rows": [{"line": line, "cells": list(cells)} for line, cells in self.first_rows.items()],
            "faulty_rows": self.faulty,
            "first_faulty_rows": [
                {"line": row.line, "message": row.fault, "raw": row.raw} for row in self.first_faulty
            ],
        }


@dataclass(frozen=True)
class InitResult:
    contract: Path
    pipeline: Path | None  # a database table is tested in place, and has none
    rows: int
    columns: int
    notes: Sequence[Message]

    def to_dict(self) -> dict[str, Any]:
        files = {"contract": str(self.contract), "pipeline": self.pipeline and str(self.pipeline)}
        return {**files, "rows": self.rows, "columns": self.columns, "notes": list(map(str, self.notes))}
