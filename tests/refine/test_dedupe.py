import pytest
from support.projects import Project, column, counts, warned

COLUMNS = [column("id"), column("at", "integer"), column("v", maxLength=3)]


def test_a_null_in_another_column_loses_no_row():
    project = Project(COLUMNS, "dedupe: {key: id}")
    assert counts(project.load("id,at,v\n1,,\n1,,\n2,,\n")) == (3, 2, 0, 1, 0)


@pytest.mark.parametrize(("keep", "winner"), [("first", "b"), ("last", "c")])
@pytest.mark.parametrize("loads", [["1,,a\n1,5,b\n1,5,c\n1,,d"], ["1,,a", "1,5,b", "1,5,c", "1,,d"]])
def test_ties_go_by_load_then_line_and_a_null_never_wins(keep, winner, loads):
    project = Project(COLUMNS, f"dedupe: {{key: id, order_by: at, keep: {keep}}}")
    for rows in loads:
        project.load(f"id,at,v\n{rows}\n")
    assert project.values("v") == [winner]


def test_nulls_in_a_key_are_equal_unless_it_is_wholly_null():
    project = Project(COLUMNS, "dedupe: {key: [id, at]}")
    project.load("id,at,v\n1,,a\n1,,b\n,,c\n,,d\n")
    assert project.values("v") == ["b", "c", "d"]


def test_a_bad_correction_does_not_displace_a_good_row():
    project = Project(COLUMNS, "dedupe: {key: id, order_by: at}")
    assert not project.load("id,at,v\n1,2,old\n1,1,too long\n2,1,too long\n")["warnings"]
    assert warned(project.load("id,at,v\n1,3,too long\n3,1,new\n"), "1 invalid row would have won")
    assert project.values("v") == ["old", "new"]


def test_a_dropped_winner_keeps_suppressing_older_rows():
    project = Project(COLUMNS, "dedupe: {key: id, order_by: at}\ndrop: {gone: v = 'x'}")
    project.load("id,at,v\n1,1,a\n2,1,a\n")
    result = project.load("id,at,v\n1,5,x\n")
    assert (counts(result), counts(result, "load")) == ((3, 1, 0, 1, 1), (1, 0, 0, 0, 1))
    project.load("id,at,v\n1,3,b\n")
    assert project.values("id") == ["2"]
    project.load("id,at,v\n1,9,c\n")
    assert project.values("v") == ["a", "c"]
    assert [(reject["outcome"], reject["beaten_by"]) for reject in project.rejects()] == [("duplicate", "t:L4-2")] * 3


def test_a_deletion_needs_only_its_key_and_order():
    columns = [column("id", required=True), column("at", "integer"), column("v", "integer", required=True)]
    project = Project(columns, "dedupe: {key: id, order_by: at, delete_when: op = 'D'}\nchecks: {set: v is not null}")
    project.load("id,at,v,op\n1,1,7,I\n2,1,7,I\n1,2,,D\n2,x,,D\n,2,,D\n3,1,bad,D\n")
    assert project.values("id") == ["2"]
    assert project.blame() == {
        2: ["dedupe"],
        4: ["delete_when"],
        5: ["at.type"],
        6: ["id.required"],
        7: ["delete_when"],
    }


def test_the_order_may_come_from_a_column_that_the_contract_lacks():
    project = Project([column("id"), column("v")], "dedupe: {key: id, order_by: seq no}")
    assert warned(project.load("id,v,Seq No\n1,a,10\n1,b,9\n"), "ordered as text")
    project.pipeline("""dedupe: {key: upper(id), order_by: 'cast("seq no" as int)'}""")
    project.run()
    assert project.values("v") == ["a"]


def test_earlier_loads_are_not_read_again_for_new_keys():
    project = Project(COLUMNS, "dedupe: {key: id}")
    project.load("id,at,v\n1,1,a\n")
    for file in project.lake.glob("bronze/t/*.csv"):
        file.unlink()
    assert counts(project.load("id,at,v\n2,1,a\n")) == (2, 2, 0, 0, 0)
    assert "Bronze's copy of data.csv is gone" in project.run("--rebuild", code=2)["message"]


def test_small_files_are_merged(monkeypatch):
    monkeypatch.setattr("lastro.refine.draft.SMALL_PARTS", 3)
    project = Project(COLUMNS, "dedupe: {key: id}")
    for day in range(7):
        project.load(f"id,at,v\n{day},{day},a\nhot,{day},a\nbad,x,a\n")
    assert len(project.delta().file_uris()) < 3
    assert project.values("at") == [0, 1, 2, 3, 4, 5, 6, 6]
    assert len(project.rejects()) == 13


@pytest.mark.parametrize("key", ["k", "ROWID"])
def test_a_column_may_be_named_as_the_engines_own(key):
    project = Project([column("ROWID"), column("k"), column("file_row_number", "integer")], f"dedupe: {{key: {key}}}")
    project.load("ROWID,k,file_row_number\nx,a,1\nx,a,2\ny,b,0\nz,c,0\n")
    project.load("ROWID,k,file_row_number\ny,b,9\n")
    assert (project.values("ROWID"), project.values("file_row_number")) == (["x", "z", "y"], [2, 0, 9])
