"""Where the judged rows of a run wait. They read as one table, in which `ROW` names each row."""

from collections.abc import Collection, Sequence
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.pipeline import names
from lastro.pipeline.reasons import Standing
from lastro.pipeline.steps import everything, temporary_table
from lastro.rules import sql

STAGED = "staged"
ROW, STANDING = sql.column(names.ROW), sql.column(names.STANDING)
LOAD = sql.template(":row // :size", row=ROW, size=names.LINES_PER_LOAD)


def stands(*standings: Standing) -> exp.Expr:
    return sql.template(":standing IN (:codes)", standing=STANDING, codes=[each.value for each in standings])


def in_loads(numbers: Collection[int]) -> exp.Expr:
    """The range lets DuckDB skip the other loads' rows."""
    low, high = min(numbers) * names.LINES_PER_LOAD, (max(numbers) + 1) * names.LINES_PER_LOAD
    shape = ":row >= :low AND :row < :high AND :load IN (:numbers)"
    return sql.template(shape, row=ROW, low=low, high=high, load=LOAD, numbers=sorted(numbers))


class InFiles:
    """A Parquet file for each load. That costs no more than a table in memory, and far less than one that spills."""

    def __init__(self, engine: DuckDB, folder: Path) -> None:
        self._engine = engine
        self._folder = folder

    def add(self, load: int, rows: exp.Query, group_rows: int) -> None:
        """The rows keep their order, which all that reads them relies on."""
        # DuckDB would make a join of a long `IN` list, and after a join each core writes as soon as it is ready.
        self._engine.configure("disabled_optimizers", "in_clause")
        self._engine.write_parquet(rows, self._file(load), group_rows=group_rows, is_scratch=True)
        self._engine.configure("disabled_optimizers", "")

    def remove(self, load: int) -> None:
        self._file(load).unlink()

    def of(self, loads: Sequence[int]) -> exp.Expr:
        return read_parquet(self.files(loads))

    def files(self, loads: Sequence[int]) -> list[Path]:
        return list(map(self._file, loads))

    def _file(self, load: int) -> Path:
        return self._folder / f"staged-{load}.parquet"


class InTable:
    """For an engine that may write no file, and for a key that Parquet would change."""

    def __init__(self, engine: DuckDB, copies: InFiles, columns: Collection[str]) -> None:
        """`copies` gets the `columns` of each load whose file is asked for."""
        self._engine = engine
        self._copies = copies
        self._columns = columns
        self._uncopied: dict[int, int] = {}  # with the rows of each one's groups
        self._exists = False

    def add(self, load: int, rows: exp.Query, group_rows: int) -> None:
        self._engine.execute(
            exp.Insert(this=sql.table(STAGED), expression=rows) if self._exists else temporary_table(STAGED, rows)
        )
        self._exists, self._uncopied[load] = True, group_rows

    def remove(self, load: int) -> None:
        self._engine.execute(exp.Delete(this=sql.table(STAGED), where=exp.Where(this=in_loads([load]))))

    def of(self, loads: Sequence[int]) -> exp.Expr:
        return sql.select([everything()], sql.table(STAGED), in_loads(loads)).order_by(ROW)

    def files(self, loads: Sequence[int]) -> list[Path]:
        for load in self._uncopied.keys() & loads:
            self._copies.add(
                load, sql.select(map(sql.column, self._columns), self.of([load])), self._uncopied.pop(load)
            )
        return self._copies.files(loads)
