"""The check before publishing: `test`'s measuring and judging, on the files that are about to be Silver."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from sqlglot import exp

from lastro.check.dataset import Dataset
from lastro.check.judging import judge
from lastro.check.measuring import measure
from lastro.contract.model import Column, Table
from lastro.contract.types import column_type
from lastro.engines.base import Engine
from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.results.check import Check
from lastro.rules import sql
from lastro.rules.model import Rule


def judge_silver(
    files: Sequence[Path],
    table: Table,
    rules: Sequence[Rule],
    *,
    now: datetime,
    memory_limit: int | None,
    scratch: Path | None,
) -> list[Check]:
    """One check for each rule, in order. There must be a file, if only one with no rows."""
    if not rules:
        return []
    with DuckDB(memory_limit=memory_limit, scratch=scratch, columns=len(table.columns)) as engine:
        engine.confine(files)
        for name in {table.name.lower(): table.name, table.stored_name.lower(): table.stored_name}.values():
            engine.create_view(sql.table(name), sql.select([exp.Star()], read_parquet(files)))
        return judge_stored(engine, sql.table(table.stored_name), table, rules, now=now)


def judge_stored(
    engine: Engine, stored: exp.Table, table: Table, rules: Sequence[Rule], *, now: datetime
) -> list[Check]:
    stored_names = {column.name: column.stored_name for column in table.columns}
    dataset = Dataset(
        engine=engine, table=table, rows=silver_rows(table, stored), stored=stored, stored_names=stored_names
    )
    measured = measure(dataset, rules)
    return [judge(rule, measured, now=now) for rule in rules]


def silver_rows(table: Table, stored: exp.Expr) -> exp.Select:
    """Under the contract's names and types."""
    return sql.select([sql.named(_value(column), column.name) for column in table.columns], stored)


def _value(column: Column) -> exp.Expr:
    value, data_type = sql.column(column.stored_name), column_type(column)
    return sql.cast(value, data_type) if any(each.kind == "time" for each in data_type.walk()) else value
