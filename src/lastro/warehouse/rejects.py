"""The rows left out of a Silver table on a server, listed and exported as the lake's are."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.files import writing
from lastro.lake.raw import labels
from lastro.lake.rejects import Selection
from lastro.messages import LastroError, Message, reworded
from lastro.pipeline.spec import Pipeline
from lastro.refine import reject_sheet
from lastro.rules import sql
from lastro.warehouse.portable.dialects import DIALECTS
from lastro.warehouse.site import Site, connected, server_of
from lastro.warehouse.staging import OUTCOME, REASONS

_BATCH = 10_000


class Rejects:
    def __init__(self, site: Site, selection: Selection) -> None:
        note = site.note(site.silver)
        table = site.rejects_of(note.run) if note else None
        if note is None or table is None:
            raise LastroError(Message("warehouse.nothing_published", table=site.shown(site.silver)))
        self._site, self._source = site, note.source
        self._headers = [column.name for column in site.engine.columns(table) if column.name not in (OUTCOME, REASONS)]
        self._table, self._chosen = table, _chosen(selection)

    def count(self) -> int:
        return int(self._site.engine.fetch(sql.select([sql.count_rows()], self._table, self._chosen))[0][0])

    def read(self, limit: int | None = None) -> Iterator[dict[str, Any]]:
        """In the order of their text. Equal rows share an id, which is a hash of that text."""
        columns = list(map(sql.column, (*self._headers, OUTCOME, REASONS)))
        dialect = DIALECTS[self._site.engine.dialect]
        order = [exp.Ordered(this=dialect("sortable", text=each), nulls_first=False) for each in columns[:-1]]
        query = sql.select(columns, self._table, self._chosen).order_by(*order)
        batches: Any = self._site.engine.stream(query.limit(limit) if limit else query, _BATCH)
        with closing(batches):
            for batch in batches:
                for *cells, outcome, reasons in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield self._reject([cell or "" for cell in cells], outcome, reasons)

    def _reject(self, cells: list[str], outcome: str, reasons: str) -> dict[str, Any]:
        raw = dict(zip(self._headers, cells, strict=True))
        line = raw.get("_line", "")
        return {
            "id": f"{self._site.name}:{hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:12]}",
            "load": None,
            "file": raw.get("_file") or self._source,
            "line": int(line) if line.isdecimal() else None,
            "outcome": outcome,
            "reasons": [reason | {"message": reworded(reason["message"])} for reason in json.loads(reasons)],
            "raw": raw,
            "beaten_by": None,
            "dismissed": False,
        }

    def export(self, target: Path, *, semicolons: bool) -> int:
        """Says how many rows it wrote."""
        reject_sheet.require_fit(target)
        if target.suffix.lower() == ".xlsx":
            writing.require_room(self.count())
        headers = labels([reject_sheet.ID, reject_sheet.REASONS, *self._headers])
        schema, total = pa.schema([(header, pa.string()) for header in headers]), 0
        with TemporaryDirectory(prefix="lastro-") as folder, DuckDB() as engine:
            path, rows = Path(folder) / "rejects.parquet", map(_sheet_row, self.read())
            with pq.ParquetWriter(path, schema) as writer:
                while batch := list(islice(rows, _BATCH)):
                    writer.write_table(pa.table(list(map(list, zip(*batch, strict=True))), schema=schema))
                    total += len(batch)
            everything = sql.select([exp.Star()], read_parquet([path]))
            reject_sheet.write(engine, everything, total, target, self._site.name, semicolons=semicolons)
        return total


def _sheet_row(reject: dict[str, Any]) -> list[str]:
    said = "; ".join(f"{reason['rule']}: {reason['message']}" for reason in reject["reasons"])
    return [reject["id"], said, *reject["raw"].values()]


def _chosen(selection: Selection) -> exp.Expr:
    """A rule may be named by its id, by the end of its id, or by its column. In a value, quotes are escaped."""
    if selection.loads:
        raise LastroError(Message("warehouse.no_loads"))
    tests, marks = [], []
    if selection.outcomes:
        tests.append(sql.template(":outcome IN (:wanted)", outcome=sql.column(OUTCOME), wanted=selection.outcomes))
    for name in (json.dumps(rule, ensure_ascii=False) for rule in selection.rules):
        marks += [f'"rule": {name}', f'"column": {name}', f'.{name[1:]}, "column": ']
    if marks:
        tests.append(sql.any_of(sql.template("STRPOS(:all, :one) > 0", all=sql.column(REASONS), one=m) for m in marks))
    return sql.all_of(tests)


@contextmanager
def rejects_on(pipeline: Pipeline, server: str, selection: Selection, spark: Any = None) -> Iterator[Rejects]:
    with connected(pipeline, server_of(pipeline, server), spark) as site:
        yield Rejects(site, selection)
