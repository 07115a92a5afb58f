from pathlib import Path

import pytest
from support import cli
from support.projects import Project, column, counts, warned

COLUMNS = [column("id"), column("n", "integer")]


@pytest.fixture
def project():
    project = Project(COLUMNS, "dedupe: {key: id}\noutputs: [out.csv]")
    project.runs = [project.load(f"id,n\nk,{day}\nbad,x{day}\n")["run"] for day in range(3)]
    return project


def roll_back(project, *arguments, code=0):
    finished = project.command("rollback", then=arguments)
    assert finished.code == code, finished.out
    return finished.json


def test_each_rollback_goes_one_publication_further_back(project):
    assert (counts(roll_back(project)), project.values("n"), len(project.rejects())) == ((4, 1, 2, 1, 0), [1], 3)
    assert (counts(roll_back(project)), project.values("n")) == ((2, 1, 1, 0, 0), [0])
    assert Path("out.csv").read_text(encoding="utf-8-sig").split() == ['"id","n"', '"k","0"']
    assert "no earlier" in roll_back(project, code=2)["message"]
    roll_back(project, "--to", project.runs[2])
    assert (project.values("n"), project.run("data.csv")["warnings"]) == ([2], [])


def test_rolled_back_loads_are_held_with_exit_0_until_retried(project):
    roll_back(project, "--to", project.runs[0])
    again = project.run("data.csv")
    assert (again["status"], warned(again, "Load 3 was rolled back")) == ("unchanged", True)
    assert counts(project.load("id,n\nnew,9\n")) == counts(project.run("--rebuild")) == (3, 2, 1, 0, 0)
    assert project.command("runs", "discard", then=["--load", "3"]).code == 0
    assert project.command("runs", "retry").code == 0
    assert (project.values("n"), project.run()["warnings"]) == ([1, 9], [])


def test_a_rolled_back_edit_is_not_published_again(project):
    project.contract([*COLUMNS, column("double", "integer")])
    project.pipeline("dedupe: {key: id}\ncolumns: {double: {derive: n * 2}}")
    project.run()
    roll_back(project)
    assert [field.name for field in project.delta().schema().fields] == ["id", "n"]
    assert warned(project.load("id,n\nnew,9\n"), "rolled back")
    assert project.silver() == [{"id": "k", "n": 2}, {"id": "new", "n": 9}]
    project.edit("t.pipeline.yaml", "n * 2", "n * 3")
    project.run()
    assert project.values("double") == [6, 27]


def test_a_rolled_back_correction_is_held(project):
    project.command("rejects", "export", then=["fix.csv"])
    project.edit("fix.csv", '"x2"', '"7"')
    project.command("rejects", "resubmit", then=["fix.csv"])
    roll_back(project)
    assert warned(project.run("--rebuild"), "Corrections were rolled back")
    assert project.values("n") == [2]
    project.command("runs", "retry")
    assert project.values("n") == [2, 7]


def test_vacuum_frees_old_versions_and_a_rollback_makes_them_again(project):
    bronze, first = sorted(project.lake.glob("bronze/t/*")), project.rejects("--load", "1", "--outcome", "invalid")
    assert cli("vacuum", "--format", "json").json["files"] == 0
    freed = cli("vacuum", "--retention", "0", "--format", "json").json["files"]
    assert freed > 0
    assert len(list(project.lake.glob("silver/t/*.parquet"))) == len(project.delta().file_uris())
    assert (sorted(project.lake.glob("bronze/t/*")), cli("verify").code) == (bronze, 0)
    project.pipeline("drop: {all: n > 0}")
    assert counts(roll_back(project, "--to", project.runs[0])) == (2, 1, 1, 0, 0)
    assert (project.values("n"), project.rejects()) == ([0], first)
