"""Each faster way to an answer, held to the plain way."""

import random
from collections import Counter

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.checking import by_id, column, contract, parquet, table

import lastro
from lastro.engines import duckdb_sql, repeats
from lastro.engines.duckdb import DuckDB
from lastro.rules import sql
from lastro.rules.primitives import is_one_of

PIECES = ["", "a", "A", "é", "e\u0301", " ", "'", "\\", "\0", "%", "null", "1", "a text too long to be inlined"]


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_searching_a_list_of_texts_gives_what_in_gives(use_dictionary):
    draw = random.Random(12)
    texts = ["".join(draw.choices(PIECES, k=draw.randint(1, 2))) for _ in range(60)]
    cells = draw.choices([*texts, None, None], k=3000)
    path = parquet(a=cells).absolute()
    pq.write_table(pq.read_table(path), path, use_dictionary=use_dictionary)
    lists = [draw.choices(texts, k=draw.randint(3, 40)) for _ in range(12)]
    tests = [is_one_of(sql.column("a"), each) for each in lists]
    rows = duckdb_sql.read_parquet([path])

    with DuckDB() as engine:
        assert all("LIST_POSITION" in engine.render(each) for each in tests)
        for listed, test in zip(lists, tests, strict=True):
            query = sql.select([sql.named(test, "is"), sql.named(sql.negated(test), "is not")], rows)
            expected = [(None, None) if cell is None else (cell in listed, cell not in listed) for cell in cells]
            assert engine.fetch(query) == expected == duckdb.sql(duckdb_sql.render(query)).fetchall()
            outside = engine.fetch(sql.select([sql.column("a")], rows, sql.negated(test)))
            assert outside == [(cell,) for cell in cells if cell is not None and cell not in listed]


def test_a_list_of_texts_keeps_a_columns_collation():
    with duckdb.connect("shop.duckdb") as database:
        database.execute("CREATE TABLE t (a TEXT COLLATE NOCASE); INSERT INTO t VALUES ('sp'), ('RJ'), ('x'), (NULL)")

    for listed in (["SP", "RJ"], ["SP", "RJ", "MG"]):
        result = lastro.test(contract(table(column("a", "string", options={"enum": listed}))), "shop.duckdb")
        assert result.checks[-1].failed_rows == 1


@pytest.mark.parametrize("seed", range(12))
def test_repeated_hashes_are_the_same_whether_or_not_they_spill(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(repeats, "_BLOCK", 64)
    draw = np.random.default_rng(seed)
    edges = np.array([0, 2**56 - 1, 2**56, 2**64 - 1], np.uint64)
    pool = np.concatenate([edges, draw.integers(0, 2**64, [0, 30, 2000][seed % 3], np.uint64)])
    hashes = draw.choice(pool, [0, 1, 40, 1500][seed % 4])
    whole = pa.array(hashes)
    batches = [whole.slice(start, 97) for start in range(0, len(whole), 97)]
    expected = {value for value, copies in Counter(hashes.tolist()).items() if copies > 1}

    for memory in (3000, 10**6):
        found = repeats.repeated(batches, memory, tmp_path / "waiting")
        assert {value for part in found for value in part.tolist()} == expected
        assert not (tmp_path / "waiting").exists()


ROWS = 240_000


@pytest.mark.parametrize(
    ("keys", "queries"),
    [
        pytest.param(np.arange(ROWS) // 2, 3, id="among the first rows"),
        pytest.param(np.minimum(np.arange(ROWS), ROWS - 3000), 4, id="only among the last"),
        pytest.param(np.minimum(np.arange(ROWS), ROWS - 3), 3, id="too few to look for early"),
    ],
)
def test_a_large_table_has_its_samples_wherever_its_keys_repeat(keys, queries):
    copies = Counter(keys.tolist())

    result = lastro.test(contract(table(column("a", "integer", unique=True))), parquet(a=keys))

    check = by_id(result)["t.a.unique"]
    shown = Counter(int(sample.value) for sample in check.samples)
    assert (check.failed_rows, result.queries) == (ROWS - len(copies), queries)
    assert shown.total() == min(5, check.failed_rows)
    assert all(times < copies[value] for value, times in shown.items())


def test_keys_are_counted_alike_when_too_many_repeat_to_look_up(monkeypatch):
    draw = random.Random(3)
    rows = {name: [draw.choice([None, *range(12)]) for _ in range(300)] for name in "ab"}
    pair = {"type": "library", "metric": "duplicateValues", "arguments": {"properties": ["a", "b"]}, "mustBe": 0}
    path = contract(table(column("a", "integer", unique=True), column("b", "integer"), quality=[pair]))
    singles = [each for each in rows["a"] if each is not None]
    pairs = [each for each in zip(*rows.values(), strict=True) if each != (None, None)]

    for share in (0.25, 3e-7):
        monkeypatch.setattr(repeats, "_SHARE", share)
        counts = [check.failed_rows for check in lastro.test(path, parquet(**rows)).checks if check.failed_rows]
        assert counts == [len(each) - len(set(each)) for each in (singles, pairs)]
