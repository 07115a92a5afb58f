"""What a snapshot changed in Silver."""

from collections.abc import Sequence
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb_sql import read_parquet
from lastro.lake.folders import Lake
from lastro.lake.publication import Publication
from lastro.pipeline.program import Program
from lastro.refine.staging import Stage
from lastro.results.run import Changes
from lastro.rules import sql


def changes_between(stage: Stage, old: Publication, lake: Lake, new_files: Sequence[Path]) -> Changes | None:
    """Rows are compared by 64-bit hashes. `None` when the columns differ, or the old files are gone."""
    if not old.is_whole(lake):
        return None
    before, after = (sql.select([exp.Star()], read_parquet(files)) for files in (old.silver_files(lake), new_files))
    if stage.engine.describe(before) != stage.engine.describe(after):
        return None
    columns = [column.stored_name for column in stage.program.table.columns]
    key, row = (
        exp.Anonymous(this="hash", expressions=list(map(sql.column, part)))
        for part in (_key(stage.program) or columns, columns)
    )
    sides = [
        sql.select([sql.named(key, "k"), sql.named(row, "r"), sql.named(sql.literal(side), "side")], rows)
        for side, rows in ((-1, before), (1, after))
    ]
    sums = [sql.template("SUM(side) AS more"), sql.template("SUM(side * CAST(r AS HUGEINT)) AS difference")]
    by_key = sql.select(sums, exp.Union(this=sides[0], expression=sides[1], distinct=False)).group_by(sql.column("k"))
    totals = ("SUM(GREATEST(more, 0))", "COUNT_IF(more = 0 AND difference <> 0)", "SUM(GREATEST(-more, 0))")
    [found] = stage.engine.fetch(sql.select(map(sql.template, totals), by_key))
    return Changes(*(int(total or 0) for total in found))


def _key(program: Program) -> list[str]:
    table = program.table
    stored = {column.name: column.stored_name for column in table.columns}
    if program.key and stored.keys() >= set(program.key):
        return [stored[name] for name in program.key]
    unique = [column for column in table.columns if "unique" in column.constraints and column.required]
    return [column.stored_name for column in table.primary_key or unique[:1]]
