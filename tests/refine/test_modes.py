import os
from pathlib import Path

import pytest
from support import cli, write
from support.projects import Project, column, counts, warned

from lastro.lake import bronze

COLUMNS = [column("id", primaryKey=True), column("v")]


def test_append_adds_loads_in_path_order_and_skips_bytes_seen_before():
    project = Project(COLUMNS, "source: {path: in/*.csv}")
    for name, row in (("b", "2,x"), ("a", "1,x"), ("c", "1,x")):
        write(f"in/{name}.csv", f"id,v\n{row}\n")
    assert warned(project.run(), "in/c.csv", "same bytes as load 1")
    assert project.query("select id, _file, _load from bronze.t") == [
        {"id": "1", "_file": "in/a.csv", "_load": 1},
        {"id": "2", "_file": "in/b.csv", "_load": 2},
    ]


def test_append_halts_on_new_bytes_at_a_known_path_and_names_the_other_modes():
    project = Project(COLUMNS)
    project.load("id,v\n1,a\n")
    message = project.load("id,v\n2,a\n", code=1)["message"]
    assert all(word in message for word in ("replace", "snapshot", "dedupe"))
    project.pipeline("source: {mode: replace}")
    project.run()
    assert project.values("id") == ["2"]


@pytest.mark.parametrize(("mode", "expected"), [("replace", ["9", "1"]), ("snapshot", ["1"])])
def test_a_file_that_goes_a_b_a_ends_at_a(mode, expected):
    project = Project(COLUMNS, f"source: {{mode: {mode}}}")
    project.load("id,v\n9,a\n", file="other.csv")
    for key in "121":
        assert project.load(f"id,v\n{key},a\n")["status"] == "published"
    assert project.load("id,v\n1,a\n")["status"] == "unchanged"
    assert project.values("id") == expected


def test_snapshots_in_a_folder_end_at_the_last_and_stay_there():
    project = Project(COLUMNS, "source: {path: in, mode: snapshot}")
    for day in "123":
        write(f"in/{day}.csv", f"id,v\n{day},a\n")
    assert counts(project.run(), "load") == (1, 1, 0, 0, 0)
    assert (project.run()["status"], project.values("id")) == ("unchanged", ["3"])
    project.run("in/1.csv")
    assert (project.run()["status"], project.values("id")) == ("unchanged", ["1"])


def test_a_snapshot_reports_its_keys():
    project = Project(COLUMNS, "source: {mode: snapshot}")
    project.load("id,v\n1,a\n2,a\n3,a\n4,\n")
    assert project.load("id,v\n1,a\n2,b\n4,\n5,a\n6,a\n")["changes"] == {"added": 2, "changed": 1, "removed": 1}


def test_an_edit_that_keeps_size_and_date_is_still_noticed(monkeypatch):
    monkeypatch.setattr(bronze, "_COARSEST_CLOCK_NS", 0)
    project = Project(COLUMNS, "source: {mode: replace}")
    project.load("id,v\n1,a\n")
    before = Path("data.csv").stat()
    os.utime(write("data.csv", "id,v\n2,a\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
    project.run("data.csv")
    assert project.values("id") == ["2"]


def test_two_major_versions_publish_side_by_side_from_one_bronze():
    old = Project([column("id"), column("n", "integer")])
    old.load("id,n\n1,5\n2,50\n", file="1.csv")
    new = Project([column("id"), column("n", "integer", maximum=9)], folder="v2")
    new.contract([column("id"), column("n", "integer", maximum=9)], version="2.0.0")
    new.lake = old.lake
    assert (new.run()["table"], old.delta().version()) == ("t_v2", 0)
    new.run(write("2.csv", "id,n\n3,6\n"))
    assert (old.values("id"), old.values("id", "t_v2")) == (["1", "2"], ["1", "3"])
    old.run()
    assert (old.values("id"), old.blame(), new.blame()) == (["1", "2", "3"], {}, {3: ["n.maximum"]})
    assert [folder.name for folder in old.lake.glob("bronze/*")] == ["t"]
    assert cli("verify").code == 0
