"""What a job read and wrote. There is no place here for a value from a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from lastro.contract.model import Column
from lastro.results.check import Check, Status

Use: TypeAlias = Literal["IDENTITY", "TRANSFORMATION", "JOIN", "FILTER", "GROUP_BY", "SORT"]


class Address(NamedTuple):
    """A dataset's name by OpenLineage's conventions."""

    namespace: str
    name: str

    @classmethod
    def of_path(cls, path: Path) -> "Address":
        return cls("file", path.resolve().as_posix())


@dataclass(frozen=True)
class Origin:
    dataset: Address
    column: str
    use: Use


@dataclass(frozen=True)
class Verdict:
    rule: str
    kind: str
    column: str | None
    status: Status
    failed_rows: int | None = None

    @classmethod
    def of(cls, check: Check) -> "Verdict":
        return cls(check.id, check.kind, check.column, check.status, check.failed_rows)


@dataclass(frozen=True, kw_only=True)
class Dataset:
    address: Address
    is_output: bool = False
    columns: Sequence[Column | str] = ()  # a bare name, where no contract gives the type
    rows: int | None = None  # that the job read, or wrote
    total_rows: int | None = None  # that an output has afterwards
    verdicts: Sequence[Verdict] = ()
    origins: Mapping[str, Sequence[Origin]] = field(default_factory=dict)  # by column
    influences: Sequence[Origin] = ()  # what decides which rows it has
