"""A manifest: all that one version of Silver was made of, and the files that hold it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from lastro.lake import disk
from lastro.lake.folders import Lake
from lastro.results.run import Counts, RunResult


@dataclass(frozen=True)
class Part:
    """A Parquet file of Silver or of the rejects. With a dedupe, a part of Silver has an index of the same name."""

    name: str
    rows: int
    size: int


@dataclass(frozen=True)
class Withheld:
    """What a rollback undid, and the next run must not publish again."""

    run: str = ""
    loads: frozenset[int] = frozenset()
    corrections: frozenset[int] = frozenset()
    recipes: tuple[str, ...] = ()
    lookups: str = ""


@dataclass(frozen=True, kw_only=True)
class Publication:
    run: str
    previous: str | None  # the run that a rollback goes to
    table: str
    source: str  # the name of its Bronze
    contract_id: str
    major: int | None
    pipeline: str | None  # the file's name
    recipe: str  # a fingerprint of the contract and the pipeline
    lookups: str  # a fingerprint of the tables that they read
    mode: str
    settings: Mapping[str, Any]  # what was declared about reading the files
    accepted: frozenset[int]  # the loads that passed, whether active or superseded
    corrections: frozenset[int]
    withheld: Withheld
    schema: Mapping[str, Any]  # Delta's
    parts: tuple[Part, ...]
    is_indexed: bool
    rejects: tuple[Part, ...]
    result: RunResult

    @property
    def rows(self) -> Counts:
        return self.result.rows

    def silver_files(self, lake: Lake) -> list[Path]:
        return [lake.silver(self.table) / part.name for part in self.parts]

    def index_files(self, lake: Lake) -> list[Path]:
        return [lake.winners(self.table) / part.name for part in self.parts if self.is_indexed]

    def reject_files(self, lake: Lake) -> list[Path]:
        return [lake.rejects(self.table) / part.name for part in self.rejects]

    def files(self, lake: Lake) -> list[Path]:
        return [*self.silver_files(lake), *self.index_files(lake), *self.reject_files(lake)]

    def is_whole(self, lake: Lake) -> bool:
        return all(file.exists() for file in self.files(lake))

    def save(self, lake: Lake) -> None:
        withheld = asdict(self.withheld) | {name: _spans(getattr(self.withheld, name)) for name in _WITHHELD_SETS}
        sets = {name: _spans(getattr(self, name)) for name in _SETS}
        stored = asdict(self) | sets | {"withheld": withheld, "result": replace(self.result, sql=None).to_dict()}
        disk.write_json(manifest_path(lake, self.table, self.run), stored)

    @classmethod
    def read(cls, lake: Lake, table: str, run: str) -> Publication:
        stored = disk.read_json(manifest_path(lake, table, run))
        withheld = stored["withheld"]
        withheld |= {name: _numbers(withheld[name]) for name in _WITHHELD_SETS} | {
            "recipes": tuple(withheld["recipes"])
        }
        stored |= {name: _numbers(stored[name]) for name in _SETS}
        stored |= {name: tuple(Part(**part) for part in stored[name]) for name in ("parts", "rejects")}
        return cls(**stored | {"withheld": Withheld(**withheld), "result": RunResult.from_dict(stored["result"])})


_SETS = ("accepted", "corrections")
_WITHHELD_SETS = ("loads", "corrections")


def manifest_path(lake: Lake, table: str, run: str) -> Path:
    return lake.state(table) / "manifests" / f"{run}.json"


def _spans(numbers: Iterable[int]) -> list[list[int]]:
    """Years of loads in a few pairs of first and last."""
    runs = (list(pairs) for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return [[pairs[0][1], pairs[-1][1]] for pairs in runs]


def _numbers(spans: Iterable[list[int]]) -> frozenset[int]:
    return frozenset(number for first, last in spans for number in range(first, last + 1))
