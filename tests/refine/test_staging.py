"""Rows pass through scratch files, spans and a second thread, and come out as they went in."""

import random
import threading
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.projects import Project, column, counts

from lastro.files.row_groups import in_groups
from lastro.pipeline import names
from lastro.refine.jobs import run_jobs
from lastro.refine.reject_rows import _lines_by_load


@pytest.mark.parametrize("value", ["a&1=b", "100%", "%41+ =", "&", "=", "ação 🙂", "a\0b", "a\nb"])
def test_a_reason_shows_its_value_whatever_is_in_it(value):
    project = Project([column("v", maxLength=0), column("n", "integer"), column("r", required=True)])
    result = project.load(f'v,n,r\n"{value}","{value}",\n,1,x\n')
    [reject] = project.rejects()
    expected = [("t.n.type", value), ("t.v.maxLength", value), ("t.r.required", None)]
    assert [(reason["rule"], reason["value"]) for reason in reject["reasons"]] == expected
    assert {(rule["rule"], rule["value"]) for rule in result["rules"]} == set(expected)


@pytest.mark.parametrize(
    ("key", "one", "other"),
    [
        ("id::hugeint", 2**80, 2**80 + 1),
        ("to_microseconds(id::bigint)", 1001, 1002),
        ("to_microseconds(id::bigint)", -1, -2),
    ],
)
def test_a_key_that_parquet_would_change_still_tells_rows_apart(key, one, other):
    project = Project([column("id"), column("v")], f"dedupe: {{key: '{key}'}}")
    assert counts(project.load(f"id,v\n{one},a\n{other},b\n")) == (2, 2, 0, 0, 0)
    assert counts(project.load(f"id,v\n{one},c\n")) == (3, 2, 0, 1, 0)
    assert project.values("v") == ["b", "c"]


@pytest.mark.parametrize("seed", range(4))
def test_spans_and_portions_of_any_size_give_the_same_lake(seed, monkeypatch):
    pick = random.Random(seed)
    monkeypatch.setattr("lastro.refine.draft.PART_ROWS", pick.choice([3, 5, 11]))
    monkeypatch.setattr("lastro.refine.reject_rows._LINES_AT_ONCE", pick.choice([2, 7]))
    monkeypatch.setattr("lastro.refine.verdicts._BATCH_ROWS", 3)
    project = Project([column("id"), column("n", "integer"), column("note")], "dedupe: {key: id}")
    winners, rejected = {}, {}
    for load in range(1, 4):
        text, line = "id,n,note\n", 2
        for at in range(pick.choice([0, 9, 14]) if load == 2 else 12):
            key, is_valid, breaks = str(pick.randrange(12)), at == 0 or pick.random() < 0.8, pick.choice([0, 0, 2])
            raw = {"id": key, "n": f"{load}{line}" if is_valid else "x", "note": "a" + "\nb" * breaks}
            text += '{id},{n},"{note}"\n'.format(**raw)
            place, line = (load, line), line + breaks + 1
            if not is_valid:
                rejected[place] = ("invalid", raw)
                continue
            if key in winners:
                beaten, its_raw = winners.pop(key)
                rejected[beaten] = ("duplicate", its_raw)
            winners[key] = (place, raw)
        project.load(text, file=f"{load}.csv")
    for _ in ("load by load", "rebuilt"):
        assert project.values("n") == [int(raw["n"]) for _, raw in winners.values()]
        assert {(each["load"], each["line"]): (each["outcome"], each["raw"]) for each in project.rejects()} == rejected
        project.run("--rebuild")
    assert not list((project.lake / "work").iterdir())


@pytest.mark.parametrize("seed", range(20))
def test_groups_keep_every_row_in_order(seed):
    pick, rows = random.Random(seed), pa.record_batch({"n": range(100)})
    cuts = sorted([0, 100, *pick.choices(range(101), k=8)])
    most = pick.randint(1, 120)
    groups = list(in_groups((rows[start:end] for start, end in pairwise(cuts)), most))
    assert pa.concat_batches(groups) == rows
    assert {len(group) for group in groups[:-1]} <= {most}


@pytest.mark.parametrize("settings", ["", "source: {null_values: [a, b, c, d, e, f, g]}"])
def test_rows_keep_their_order_on_many_cores(settings, monkeypatch):
    """A boolean's words and the null values are long lists, of which DuckDB would make a join."""
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr("lastro.files.row_groups._CELLS", 1)
    project = Project([column("id", "integer"), column("on", "string" if settings else "boolean")], settings)
    ids = [at if at % 1000 else "x" for at in range(150_000)]
    assert counts(project.load("id,on\n" + "".join(f"{at},sim\n" for at in ids))) == (150_000, 149_850, 150, 0, 0)
    assert project.values("id") == [at for at in ids if at != "x"]


def test_a_winner_is_displaced_from_a_part_that_is_out_of_order():
    """As earlier versions could write them."""
    project = Project([column("id"), column("v")], "dedupe: {key: id}")
    project.load("id,v\n1,a\n2,b\n3,c\n4,d\n")
    for path in (*project.lake.glob("silver/t/*.parquet"), *project.lake.rglob("winners/*.parquet")):
        rows = pq.read_table(path)
        pq.write_table(rows.take([2, 3, 0, 1]), path)
    assert counts(project.load("id,v\n1,e\n")) == (5, 4, 0, 1, 0)
    assert project.values("v") == ["c", "d", "b", "e"]


def test_listing_the_rejected_lines_does_not_hold_their_reasons():
    held = []

    def batches():
        for at in range(20):
            held.append(pa.total_allocated_bytes())
            batch = pa.record_batch({names.ROW: [at], "reasons": ["x" * 10**6]})
            yield pa.ipc.read_record_batch(batch.serialize(), batch.schema)

    [(_, lines)] = _lines_by_load(SimpleNamespace(rows=20, batches=batches))
    assert lines.tolist() == list(range(20))
    assert held[-1] - held[0] < 5 * 10**6


def endless(begun, closed):
    try:
        while True:
            begun.set()
            yield 0.5
    finally:
        closed.set()


def test_a_job_that_fails_stops_the_others():
    begun, closed = threading.Event(), threading.Event()

    def failing():
        yield float(begun.wait())
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        run_jobs([endless(begun, closed), failing()], 2, lambda _: None)
    assert closed.is_set()


def test_jobs_stop_when_their_caller_is_interrupted():
    begun, closed = threading.Event(), threading.Event()

    def interrupt(_):
        begun.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_jobs([endless(begun, closed)], 1, interrupt)
    assert closed.is_set()


@pytest.mark.parametrize(
    ("kind", "physical", "one", "other"),
    [
        ("time", "time", "10:00:00.000001", "10:00:00"),
        ("timestamp", "timestamp", "2026-01-01 10:00:00.000001", "2026-01-01 10:00:00"),
        ("date", "date", "1500-01-01", "9999-12-31"),
        ("number", "decimal(4,2)", "1.25", "1.26"),
        ("number", "decimal(38,2)", f"{10**30}.25", f"{10**30}.26"),
        ("number", "double", "0.1", "0.10000000000000002"),
        ("integer", "ubigint", 2**64 - 1, 2**64 - 2),
        ("integer", "utinyint", 255, 254),
        ("boolean", "boolean", "sim", "não"),
        ("string", "blob", "a", "b"),
    ],
)
def test_a_key_of_any_type_is_found_again_in_the_index(kind, physical, one, other):
    project = Project([column("k.ey", kind, physicalType=physical), column("v")], "dedupe: {key: k.ey}")
    project.load(f"k.ey;v\n{one};a\n{other};b\n")
    assert counts(project.load(f"k.ey;v\n{one};c\n")) == (3, 2, 0, 1, 0)
    assert counts(project.load(f"k.ey;v\n{other};d\n")) == (4, 2, 0, 2, 0)
    assert project.delta().to_pyarrow_table()["v"].sort().to_pylist() == ["c", "d"]


def test_silver_holds_no_trace_of_a_row_that_was_left_out():
    project = Project([column("id"), column("who")], "dedupe: {key: id}\ndrop: {gone: who = 'Zq7'}")
    project.load("id,who\n" + "".join(f"{at},{'Zq7' if at == 5 else 'Xw9' if at == 6 else 'a'}\n" for at in range(99)))
    project.load("id,who\n6,a\n")
    stored = b"".join(Path(uri).read_bytes() for uri in project.delta().file_uris())
    assert set(project.values("who")) == {"a"}
    assert not [text for text in (b"Zq7", b"Xw9") if text in stored]


def test_long_rows_are_staged_in_small_groups():
    """Or the engine would hold a whole group of them, which here is all of its memory."""
    project = Project([column("id", "integer"), column("body")])
    with Path("long.csv").open("w") as file:
        file.write("id,body\n")
        file.writelines(f"{at},{at}{'x' * 8000}\n" for at in range(30_000))
    assert counts(project.run("long.csv", "--memory-limit", "300MB")) == (30_000, 30_000, 0, 0, 0)
