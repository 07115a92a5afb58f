"""Counts the surplus rows of a key."""

from collections.abc import Iterable
from itertools import count

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sqlglot import exp

from lastro.check.dataset import Dataset, count_rows
from lastro.engines.base import function
from lastro.engines.duckdb import DuckDB
from lastro.rules import sql
from lastro.rules.model import KeyRule

_BLOCK = 1 << 20
_serial = count(1)


def has_key(dataset: Dataset, rule: KeyRule) -> exp.Expr:
    return dataset.blamed(sql.any_of(map(sql.is_set, rule.key)), rule.needs)


def surplus_query(dataset: Dataset, rule: KeyRule) -> exp.Select:
    """For an engine that groups well by itself."""
    groups = dataset.select([sql.named(count_rows(), "copies")], has_key(dataset, rule))
    groups = groups.group_by(*(part.copy() for part in rule.key)).having(sql.template("COUNT(*) > 1"))
    return sql.select([sql.template("COALESCE(SUM(:copies - 1), 0)", copies=sql.column("copies"))], groups)


def suspects(engine: DuckDB, dataset: Dataset, rule: KeyRule) -> exp.Expr | None:
    """A condition that every row of a repeated key meets and few others do, or `None` when no key repeats.

    Sorting hashes takes 8 bytes a row and a fraction of the time that grouping all keys would.
    """
    digest, is_keyed = function("hash", *(part.copy() for part in rule.key)), has_key(dataset, rule)
    repeated = _repeated(batch.column(0) for batch in engine.stream(dataset.select([digest.copy()], is_keyed)))
    if not len(repeated):
        return None
    name = f"lastro_repeated_{next(_serial)}"
    # Through buffers, here and below: pyarrow's conversions would import pandas, which takes longer than the sort.
    hashes = pa.Array.from_buffers(pa.uint64(), len(repeated), [None, pa.py_buffer(repeated)])
    engine.register(name, pa.Table.from_arrays([hashes], ["hash"]))
    among = exp.In(this=digest, query=exp.Subquery(this=sql.select([sql.column("hash")], sql.table(name))))
    return sql.all_of([is_keyed, among])


def surplus_among(suspect: exp.Expr, rule: KeyRule) -> exp.Expr:
    """An aggregate that compares the keys themselves, so that hashes which collide do no harm."""
    key = function("row", *(part.copy() for part in rule.key)) if rule.key[1:] else rule.key[0]
    # With FILTER in place of CASE, DuckDB would gather every key first.
    return sql.template("COUNT(:key) - COUNT(DISTINCT :key)", key=sql.case([(suspect, key)]))


def _repeated(batches: Iterable[pa.Array]) -> NDArray[np.uint64]:
    gathered = bytearray()  # which grows in place, where joining arrays would hold every hash twice
    for batch in batches:
        gathered += memoryview(batch.buffers()[1])[8 * batch.offset : 8 * (batch.offset + len(batch))]
    hashes = np.frombuffer(gathered, np.uint64)
    hashes.sort()
    found = [np.empty(0, np.uint64)]
    for start in range(0, len(hashes), _BLOCK):
        block = hashes[start : start + _BLOCK + 1]
        twins = block[1:][block[1:] == block[:-1]]
        found.append(np.concatenate([twins[:1], twins[1:][twins[1:] != twins[:-1]]]))
    return np.concatenate(found)
