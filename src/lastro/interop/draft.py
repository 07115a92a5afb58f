"""A draft's columns, and the promises that their data supports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.base import Engine
from lastro.engines.duckdb import DuckDB
from lastro.files.profile import hints
from lastro.files.profile.census import Census
from lastro.files.profile.evidence import is_most
from lastro.files.profile.fit import DOCUMENTS, is_document
from lastro.messages import Message
from lastro.rules import sql

_SMALL_SET = 12
_ROWS_PER_VALUE = 10  # with fewer, a set of values is probably not complete


@dataclass(kw_only=True)
class DraftColumn:
    name: str
    type: DataType
    text: exp.Expr  # its value as text, in the rows that `add_promises` reads
    census: Census
    physical_type: str | None = None
    required: bool = False
    key_position: int | None = None
    unique: bool = False
    seems_unique: bool = False
    document: str | None = None  # a string format
    values: Sequence[str] = ()
    notes: list[Message] = field(default_factory=list)


def add_promises(columns: Sequence[DraftColumn], engine: Engine, rows: exp.Query) -> int:
    """Sets what holds in all the rows, and returns their number."""
    documents = _likely_documents(columns)
    keys = [column for column in columns if _may_be_key(column)][:4]
    measures: dict[tuple[str, str], exp.Expr] = {}
    for column in columns:
        measures[column.name, "values"] = exp.Count(this=column.text.copy())
        if document := documents.get(column.name):
            measures[column.name, "documents"] = sql.count_if(is_document(column.text, document))
        elif values := _small_set(column):
            measures[column.name, "listed"] = sql.count_if(
                sql.template(":text IN (:set)", text=column.text, set=values)
            )
    for column in keys:
        measures[column.name, "distinct"] = exp.Count(this=exp.Distinct(expressions=[column.text.copy()]))
    [(total, *numbers)] = engine.fetch(sql.select([sql.count_rows(), *measures.values()], rows))
    found = dict(zip(measures, map(int, numbers), strict=True))

    first_key = next((column for column in columns if hints.suggests(column.name, hints.KEY)), None)
    has_key = any(column.key_position for column in columns)
    for column in columns:
        count = found[column.name, "values"]
        column.required |= count == total > 1
        if found.get((column.name, "distinct")) == total > 1 and not column.key_position:
            column.unique = column is first_key and not has_key and total > 2
            column.seems_unique = not column.unique and (column is columns[0] or total >= 20)
        if is_most(passing := found.get((column.name, "documents"), 0), count):
            column.document = documents[column.name]
            if passing < count:
                column.notes.append(Message("note.bad_documents", count=count - passing, format=column.document))
        if found.get((column.name, "listed")) == count:
            column.values = _small_set(column)
    return int(total)


def _may_be_key(column: DraftColumn) -> bool:
    """An integer counts only when it is plainly written, since it is its texts that are compared."""
    census = column.census
    is_plain = all(shape.most.isdigit() for shape in census.shapes.values()) and not census.words
    has_type = column.type.kind in ("string", "other") or (column.type.kind == "integer" and is_plain)
    return has_type and census.may_be_unique and not census.nulls


def _small_set(column: DraftColumn) -> list[str]:
    few = column.census.few or Counter()
    is_small = 1 < len(few) <= _SMALL_SET and sum(few.values()) >= _ROWS_PER_VALUE * len(few)
    is_plain = all(len(value) <= 60 and value.isprintable() for value in few)
    return sorted(few) if column.type.kind == "string" and is_small and is_plain else []


def _likely_documents(columns: Sequence[DraftColumn]) -> dict[str, str]:
    """By column, the format that most of its first values have."""
    rows = [
        {"name": column.name, "text": value}
        for column in columns
        for value in column.census.sample[:50]
        if column.type.kind == "string" and value not in column.census.stand_ins
    ]
    if not rows:
        return {}
    name, text = sql.column("name"), sql.column("text")
    counts = [name, sql.count_if(exp.true()), *(sql.count_if(is_document(text, kind)) for kind in DOCUMENTS)]
    with DuckDB() as engine:
        engine.register("samples", pa.Table.from_pylist(rows))
        found = {row[0]: row[1:] for row in engine.fetch(sql.select(counts, sql.table("samples")).group_by(name))}
    likely: dict[str, str] = {}
    for column in columns:
        tried, *passing = found.get(column.name, (0,))
        for kind, count in zip(DOCUMENTS, passing, strict=False):
            if count * 2 > tried and _is_telling(column, kind):
                likely.setdefault(column.name, kind)
    return likely


def _is_telling(column: DraftColumn, kind: str) -> bool:
    """Any eight digits pass for a CEP, and many pairs of letters for a state."""
    sample = column.census.sample
    if kind == "uf":
        return len(sample) > 3 or hints.suggests(column.name, "uf estado state")
    named = {"cep": "cep", "phone_br": hints.PHONE}
    return kind not in named or hints.suggests(column.name, named[kind]) or not any(map(str.isdigit, sample))
