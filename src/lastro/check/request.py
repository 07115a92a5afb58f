"""What was asked of `test`, checked before any data is touched."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from lastro.check.selection import Selection
from lastro.check.window import Window
from lastro.contract.loading import load_contract, read_contract
from lastro.contract.model import Contract, Table
from lastro.contract.yaml_loader import load_document
from lastro.engines.bigquery.bill import Account
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline.reader import is_pipeline
from lastro.pipeline.spec import Locale


@dataclass(frozen=True, kw_only=True)
class Request:
    data: Mapping[str, Sequence[Any]]  # by a table's name, as it was given
    server: str | None
    where: str | None
    selection: Selection
    samples: int
    now: datetime
    strict: bool
    locale: Locale | None
    memory_limit: int | None
    sql_timeout: float  # in seconds, for each `sql` rule
    output: Path | None  # for the failing rows
    one_server: bool = False  # the tables of other contracts are on the same server, whatever those contracts say
    count_rows: bool = False  # even of a table whose rules read none
    spark: Any = None  # the caller's Spark session
    account: Account = field(default_factory=Account)  # for an engine that charges
    windows: Mapping[str, Window] = field(default_factory=dict)  # by a table's name in lower case

    def data_for(self, contract: Contract, table: Table) -> list[Any]:
        return [each for name, given in self.data.items() if contract.table(name) is table for each in given]


def contracts_at(paths: Iterable[Path]) -> list[Contract]:
    contracts: dict[Path, Contract] = {}
    for path in paths:
        found = list(_contracts_in(path)) if path.is_dir() else [load_contract(path)]
        if not found:
            raise LastroError(Message("check.no_contracts", path=str(path)))
        for contract in found:
            if not contract.tables:
                raise LastroError(Message("check.no_tables"), contract.location)
            contracts.setdefault(Path(contract.location.path).resolve(), contract)
    return list(contracts.values())


def _contracts_in(folder: Path) -> Iterator[Contract]:
    from lastro.linting.discovery import files_in, schemas_in  # only now, since they bring a schema validator along

    load = cache(load_document)
    try:
        files = files_in([folder], load)
    except LastroError as error:
        if error.message.id != "lint.nothing_found":
            raise
        schemas = (load_contract(file) for file in schemas_in(folder))
        yield from (schema for schema in schemas if schema.tables)
        return
    yield from (read_contract(load(file)) for file in files if not is_pipeline(load(file)))


def data_by_table(data: Any, wanted: Sequence[Table], known: Sequence[Contract]) -> dict[str, list[Any]]:
    """Data that names no table, or the table `""`, is for the only one that is `wanted`."""
    by_table: dict[str, list[Any]] = {}
    for name, given in ({} if data is None else data if isinstance(data, Mapping) else {"": data}).items():
        names = list(dict.fromkeys(table.name for table in wanted))
        if not name and len(names) != 1:
            raise LastroError(Message("check.data_for_which", names=names))
        if name and not any(contract.table(name) for contract in known):
            hint = did_you_mean(name, (table.name for contract in known for table in contract.tables))
            raise LastroError(Message("check.data_for_unknown", table=name, hint=hint))
        if isinstance(given, list | tuple) and not given:
            raise LastroError(Message("source.no_files", path=name or names[0]))
        by_table.setdefault(name or names[0], []).extend(given if isinstance(given, list | tuple) else [given])
    return by_table


def as_paths(given: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(each) for each in given]
