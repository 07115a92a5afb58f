"""The rows left out of Silver, as Parquet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.lake.folders import Lake
from lastro.lake.journal import Dismissed, Journal
from lastro.lake.publication import Publication
from lastro.messages import Message, reworded
from lastro.pipeline.names import LINES_PER_LOAD
from lastro.rules import sql

REASON = pa.struct([(name, pa.string()) for name in ("rule", "column", "value", "message")])
SCHEMA = pa.schema(
    [
        ("load", pa.int64()),
        ("file", pa.string()),
        ("line", pa.int64()),
        ("outcome", pa.string()),
        ("reasons", pa.list_(REASON)),
        ("beaten_by", pa.int64()),  # for a duplicate, the winner's `names.ROW`
        ("raw", pa.map_(pa.string(), pa.string())),
    ]
)

_ID = re.compile(r"(?:(.*):)?[Ll]([0-9]{1,6})-([0-9]{1,12})")


class RejectId(NamedTuple):
    """`vendas:L1-4`. The name keeps one table's spreadsheet from being applied to another."""

    source: str
    load: int
    line: int

    def __str__(self) -> str:
        return f"{self.source}:L{self.load}-{self.line}"


def parse_id(text: str, source: str) -> RejectId | None:
    """The table's name may be left out."""
    match = _ID.fullmatch(text.strip())
    return RejectId(match[1] or source, int(match[2]), int(match[3])) if match else None


@dataclass(frozen=True)
class Selection:
    rules: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    loads: Sequence[int] = ()
    ids: Sequence[str] = ()
    unseen: bool = False  # only those that were not dismissed


def dismissed_ids(lake: Lake, publication: Publication) -> list[str]:
    facts = Journal(lake.bronze(publication.source)).all(Dismissed)
    return [reject for fact in facts if fact.table == publication.table for reject in fact.rejects]


def view(lake: Lake, publication: Publication, dismissed: Sequence[str] | None = None) -> exp.Select:
    """As people see them, in `rejects.T`. One who reads only a few rows may say which of those were `dismissed`."""
    dismissed = dismissed_ids(lake, publication) if dismissed is None else dismissed
    load, line, winner = map(sql.column, ("load", "line", "beaten_by"))
    prefix = f"{publication.source}:L"
    identity = sql.template(":prefix || :load || '-' || :line", prefix=prefix, load=load, line=line)
    beaten_by = sql.template(
        ":prefix || (:row // :size) || '-' || (:row % :size)", prefix=prefix, row=winner, size=LINES_PER_LOAD
    )
    is_dismissed = sql.template(":id IN (SELECT UNNEST(STR_SPLIT(:ids, '/')))", id=identity, ids="/".join(dismissed))
    columns = [
        sql.named(identity, "id"),
        *map(sql.column, ("load", "file", "line", "outcome", "reasons", "raw")),
        sql.named(beaten_by, "beaten_by"),
        sql.named(is_dismissed if dismissed else exp.false(), "dismissed"),
    ]
    return sql.select(columns, read_parquet(publication.reject_files(lake)))


def selected(lake: Lake, publication: Publication, selection: Selection) -> exp.Select:
    """A rule may be named by its id, by the end of its id (`uf.format`), or by its column."""
    tests = [sql.negated(sql.column("dismissed"))] if selection.unseen else []
    for name, values in (("outcome", selection.outcomes), ("load", selection.loads), ("id", selection.ids)):
        if values:
            tests.append(sql.template(":column IN (:wanted)", column=sql.column(name), wanted=values))
    shape = (
        "LEN(LIST_FILTER(reasons, LAMBDA r: r['rule'] = :rule OR r['column'] = :rule "
        "OR ENDS_WITH(r['rule'], '.' || :rule))) > 0"
    )
    if selection.rules:
        tests.append(sql.any_of(sql.template(shape, rule=rule) for rule in selection.rules))
    return sql.select([exp.Star()], view(lake, publication), sql.all_of(tests))


def count(engine: DuckDB, query: exp.Select) -> int:
    return int(engine.fetch(sql.select([sql.count_rows()], query))[0][0])


def read(engine: DuckDB, query: exp.Select, limit: int | None = None) -> Iterator[dict[str, Any]]:
    """In the order of the files, with the reasons in the reader's language."""
    ordered = query.order_by(sql.column("load"), sql.column("line"))
    for batch in engine.stream(ordered.limit(limit) if limit else ordered, 10_000):
        for reject in batch.to_pylist():
            for reason in reject["reasons"]:
                reason["message"] = reworded(reason["message"])
            if winner := parse_id(reject["beaten_by"] or "", ""):
                _, load, line = winner
                reason = reject["reasons"][0]
                reason["message"] = str(Message("reason.beaten", reason=reason["message"], line=str(line), load=load))
            yield reject | {"raw": dict(reject["raw"])}
