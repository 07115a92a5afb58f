"""Rows pass through scratch files, spans and a second thread, and come out as they went in."""

import random
import threading
from itertools import pairwise

import pyarrow as pa
import pytest
from support.projects import Project, column, counts

from lastro.files.row_groups import in_groups
from lastro.refine.background import in_background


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


def test_a_failure_in_the_background_reaches_the_caller():
    def steps():
        raise OSError("disk full")
        yield

    with pytest.raises(OSError, match="disk full"), in_background(steps()) as rest:
        list(rest)


def test_work_in_the_background_stops_when_the_caller_fails():
    begun, closed = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                yield begun.set()
        finally:
            closed.set()

    def interrupted():
        with in_background(endless()):
            begun.wait()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert closed.is_set()
