"""What a pipeline file says."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from lastro.contract.document import Node
from lastro.contract.model import Contract, Table
from lastro.messages import Location
from lastro.rules.parsing import Mark

Mode: TypeAlias = Literal["append", "replace", "snapshot"]


@dataclass(frozen=True)
class FileSettings:
    """What a person declared about reading a file. The rest is detected."""

    delimiter: str | None = None
    encoding: str | None = None  # a name that Python's codecs know
    header_line: int | None = None
    footer_lines: int | None = None
    sheet: str | int | None = None  # a name, or a position from 1


class Locale(NamedTuple):
    decimal_mark: Mark
    day_first: bool


@dataclass(frozen=True)
class Source:
    paths: tuple[Node, ...] = ()
    query: Node | None = None
    table: Node | None = None  # Bronze, on a server
    mode: Mode = "append"
    settings: FileSettings = FileSettings()
    locale: Locale | None = None
    null_values: tuple[str, ...] = ()


@dataclass(frozen=True)
class ColumnSteps:
    location: Location
    sources: tuple[str, ...] = ()  # `from`: the first of these that a file has is read
    clean: tuple[str, ...] = ()
    replacements: Mapping[str, Node] = field(default_factory=dict)  # `map`
    default: Node | None = None
    decimal_mark: Mark | None = None
    formats: tuple[Node, ...] = ()
    derive: Node | None = None


class Join(NamedTuple):
    source: Node  # `silver.NAME`, or else a file or, on a server, a table
    match: Mapping[str, Node]  # from a column here to one there


class Dedupe(NamedTuple):
    location: Location
    key: tuple[Node, ...]
    order_by: tuple[Node, ...] = ()
    keep: Literal["first", "last"] = "last"
    delete_when: Node | None = None


@dataclass(frozen=True)
class Limit:
    """A number of rows, or a share of them."""

    amount: Decimal
    percent: bool

    def is_exceeded(self, rows: int, out_of: int) -> bool:
        return rows * 100 > self.amount * out_of if self.percent else rows > self.amount

    def __str__(self) -> str:
        return f"{self.amount:f}{'%' * self.percent}"


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    path: Path  # of the pipeline file or, when there is none, of the contract
    contract: Contract
    table: Table
    document: Node | None = None  # of the pipeline file
    fingerprint: str  # changes when the contract or the pipeline says something else
    source: Source = Source()
    sql: Node | None = None
    webhook: Node | None = None
    joins: Mapping[str, Join] = field(default_factory=dict)
    outputs: tuple[Node, ...] = ()
    columns: Mapping[str, ColumnSteps] = field(default_factory=dict)  # by the column's name in the contract
    checks: Mapping[str, Node] = field(default_factory=dict)
    dedupe: Dedupe | None = None
    drops: Mapping[str, Node] = field(default_factory=dict)
    max_invalid: Limit | None = None
    max_shrink: Limit | None = None

    @property
    def has_file(self) -> bool:
        return self.document is not None
