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


def second_major(old, columns, pipeline):
    new = Project(columns, pipeline, folder="v2")
    new.contract(columns, version="2.0.0")
    new.lake = old.lake
    return new


def test_a_new_majors_own_files_and_fixes_stay_out_of_the_old():
    old = Project([column("id"), column("v")], "source: {path: in/*.csv}")
    write("in/1.csv", "id,v\n1,1\n2,N/D\n")
    old.run()
    old.load("idd,vv\n1,1\n", file="in.csv", code=1)
    old.command("runs", "discard")
    write("v2/novo.csv", "id,v\n3,3\n")
    new = second_major(old, [column("id"), column("v", "integer")], "source: {path: novo.csv}")
    new.run()
    new.command("rejects", "export", then=["fix.csv"])
    old.edit("fix.csv", '"N/D"', '"0"')
    new.command("rejects", "resubmit", then=["fix.csv"])
    assert (old.run()["status"], old.values("v"), old.values("v", "t_v2")) == ("unchanged", ["1", "N/D"], [1, 0, 3])


def test_two_majors_of_a_query_each_keep_their_own():
    Project(COLUMNS, name="base").load("id,v\n1,a\n")
    old = Project([column("n", "integer")], "source: {query: select count(*) as n from silver.base}")
    new = second_major(old, [column("n", "integer")], "source: {query: select 100 * count(*) as n from silver.base}")
    assert [each.run()["status"] for each in (old, new, old, new)] == ["published"] * 2 + ["unchanged"] * 2
    old.command("runs", "retry")
    assert (old.values("n"), old.values("n", "t_v2")) == ([1], [100])


@pytest.mark.parametrize("lake", ["p/pipes/lake", "lake"])
def test_a_file_is_the_same_file_after_the_project_moves(lake):
    write("p/dados/a.csv", "id,v\n1,a\n")
    Project([column("id")], "source: {path: ../dados/*.csv, mode: replace}", folder="p/pipes")
    assert cli("run", "p/pipes/t.pipeline.yaml", "--lake", lake).code == 0
    Path("p").rename("q")
    write("q/dados/a.csv", "id,v\n2,a\n")
    moved = cli("run", "q/pipes/t.pipeline.yaml", "--lake", lake.replace("p/", "q/"), "--format", "json")
    assert counts(moved.json) == (1, 1, 0, 0, 0)


def test_a_renamed_file_in_replace_warns_and_its_old_load_can_be_given_up():
    project = Project([column("id")], "source: {mode: replace}")
    project.load("id\n1\n", file="a.csv")
    assert project.command("runs", "discard", then=["--load", "1"]).code == 2
    assert warned(project.load("id\n1\n", file="b.csv"), "same bytes", "--load 1")
    project.command("runs", "discard", then=["--load", "1"])
    assert (counts(project.run()), project.run()["status"]) == ((1, 1, 0, 0, 0), "unchanged")


def test_going_back_to_append_does_not_bring_old_snapshots_back():
    project = Project([column("id")], "source: {mode: snapshot}")
    for content in ("id\n1\n", "id\n1\n2\n"):
        project.load(content)
    project.pipeline("")
    assert "2 loads of data.csv" in project.run(code=1)["message"]
    assert project.values("id") == ["1", "2"]
