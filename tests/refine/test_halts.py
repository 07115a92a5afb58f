import pytest
from support import cli, write
from support.projects import Project, column, counts, warned

ID, N = column("id", required=True), column("n", "integer", minimum=0)


def rows(good, bad=0, start=0):
    return "id,n\n" + "".join(f"{start + at},{1 if at < good else -1}\n" for at in range(good + bad))


def pending():
    return cli("runs", "list", "--pending", "--format", "json").json


@pytest.mark.parametrize(
    ("second", "steps", "header", "code"),
    [
        (column("valor", required=True), "", "id,x,y", 1),
        (column("valor", required=True), "default: a", "id,x,y", 0),
        (column("valor", criticalDataElement=True), "default: a", "id,x,y", 1),
        (column("valor"), "", "id,x,y", 0),
        (column("valor"), "", "id,preco,x", 1),
        (column("valor"), "", "id,x,valor_total", 1),
    ],
)
def test_a_missing_column_halts_when_it_matters_or_seems_renamed(second, steps, header, code):
    project = Project([ID, second], f"columns: {{valor: {{{steps}}}}}")
    assert warned(project.load("id,valor,x\n1,a,a\n", file="1.csv"), "`x`")
    result = project.load(f"{header}\n2,a,a\n", file="2.csv", code=code)
    assert (
        "`valor`" in result["message"]
        if code
        else warned(result, "`valor` is missing") and warned(result, "New", "`y`")
    )
    assert len(project.silver()) == 2 - code


def test_a_load_is_judged_once():
    project = Project([ID])
    project.load("id\n1\n", file="1.csv")
    project.contract([ID, column("new", criticalDataElement=True)])
    project.load("id,new\n2,a\n", file="2.csv")
    assert project.values("new") == [None, "a"]


def test_a_load_with_no_valid_row_halts_and_a_header_alone_does_not():
    project = Project([ID, N])
    assert project.load("id,n\n", file="0.csv")["status"] == "published"
    assert project.delta().to_pyarrow_table().num_rows == 0
    result = project.load(rows(0, 3), code=1)
    assert "t.n.minimum" in result["message"]
    assert (counts(result), counts(result, "load")) == ((0,) * 5, (3, 0, 3, 0, 0))


def test_an_empty_snapshot_halts_until_a_good_one_supersedes_it():
    project = Project([ID, N], "source: {mode: snapshot}")
    project.load(rows(2))
    project.load("id,n\n", code=1)
    assert len(project.silver()) == 2
    assert counts(project.load(rows(3))) == (3, 3, 0, 0, 0)
    assert pending() == []


@pytest.mark.parametrize(
    ("guard", "good", "bad", "code"),
    [
        ("max_invalid: 20%", 8, 2, 0),
        ("max_invalid: 20%", 7, 2, 1),
        ("max_invalid: 2", 1, 2, 0),
        ("max_invalid: 2", 97, 3, 1),
        ("max_shrink: 50%", 5, 0, 0),
        ("max_shrink: 50%", 4, 0, 1),
        ("max_shrink: 50%", 4, 6, 1),
        ("max_shrink: 0", 9, 0, 1),
    ],
)
def test_a_guard_halts_past_its_limit_and_force_overrides_it(guard, good, bad, code):
    project = Project([ID, N], f"source: {{mode: snapshot}}\nguard: {{{guard}}}")
    project.load(rows(10))
    result = project.load(rows(good, bad), code=code)
    if code:
        assert guard.partition(":")[0] in result["message"]
        assert project.command("runs", "retry").code == 1
        assert len(project.silver()) == 10
        assert cli("runs", "retry", "--force").code == 0
    assert len(project.silver()) == good


@pytest.mark.parametrize(
    "table",
    [
        {"columns": [column("id", primaryKey=True), N]},
        {"columns": [ID, N], "quality": [{"metric": "rowCount", "mustBeLessThan": 4}]},
        {"columns": [ID, N], "quality": [{"type": "sql", "query": "select sum(n) from {object}", "mustBeLessThan": 4}]},
    ],
)
def test_a_table_wide_rule_is_judged_on_the_silver_to_be(table):
    project = Project(**table)
    project.load(rows(2), file="1.csv")
    assert project.load(rows(2, start=1), file="2.csv", code=1)["status"] == "halted"
    assert (len(project.silver()), project.delta().version()) == (2, 0)
    assert len(list(project.lake.glob("silver/t/*.parquet"))) == 1


@pytest.mark.parametrize(
    ("text", "forceable"), [("id;n\na;-1\n", True), ("id;n\na;1\na;2\n", False), ("id;n\na;1.299\n", False)]
)
def test_force_is_advised_only_where_it_would_help(text, forceable):
    project = Project([column("id", primaryKey=True), column("n", "number", minimum=0)])
    write("data.csv", text)
    for _ in ("halted", "still held"):
        summary = cli("run", project.path, "data.csv").out
        assert ("--force" in summary, "runs discard" in summary) == (forceable, True)
    assert [load["forceable"] for load in pending()] == [forceable]
    forced = cli("runs", "retry", "--force")
    assert (forced.code, "--force" in forced.out) == (0 if forceable else 1, False)


def test_a_dedupe_on_another_key_does_not_excuse_the_unique_rule():
    project = Project([ID, column("n", "integer", unique=True)], "dedupe: {key: id}")
    assert "t.n.unique" in project.load(rows(2), code=1)["message"]


def test_while_a_load_is_held_others_publish_and_the_run_stays_red():
    project = Project([ID, N], "source: {path: in/*.csv}")
    write("in/1.csv", rows(1))
    write("in/2.csv", rows(0, 1))
    first = project.run(code=1)
    write("in/3.csv", rows(1, start=5))
    result = project.run(code=1)
    assert (result["published"], counts(result)[0]) == (True, 2)
    assert "in/2.csv" in result["message"]
    assert [(each["load"], each["run"], "t.n.minimum" in each["cause"]) for each in pending()] == [
        (2, first["run"], True)
    ]
    assert cli("runs", "discard", first["run"]).code == 0
    assert (project.run()["status"], pending()) == ("unchanged", [])
    assert len(list(project.lake.glob("bronze/t/*.csv"))) == 3


def test_a_held_load_is_tried_again_when_the_pipeline_changes():
    project = Project([ID, N])
    project.load("codigo,n\n1,1\n", code=1)
    project.pipeline("columns: {id: {from: [id, codigo]}}")
    assert counts(project.run(), "load") == (1, 1, 0, 0, 0)


def test_a_failed_run_is_pending_until_a_good_one():
    project = Project([ID, N], "drop: {x: nn is null}")
    project.load(rows(1), code=2)
    assert ["`nn`" in each["cause"] for each in pending()] == [True]
    project.pipeline("drop: {x: n > 1}")
    assert (counts(project.run())[0], pending()) == (1, [])


@pytest.mark.parametrize(
    ("before", "now", "words"),
    [
        ((995, 5), (600, 400), ("400", "5", "t.n.minimum")),
        ((1000, 0), (100, 0), ("collapsed", "100", "1,000")),
        ((995, 5), (900, 12), None),
        ((1000, 0), (1100, 3), None),
        ((95, 5), (9500, 500), None),
    ],
)
def test_a_jump_warns_and_a_wobble_does_not(before, now, words):
    project = Project([ID, N])
    project.load(rows(*before), file="1.csv")
    result = project.load(rows(*now), file="2.csv")
    assert warned(result, *words) if words else not result["warnings"]


def test_of_several_new_loads_only_the_one_that_breaks_a_table_rule_is_held():
    project = Project([column("id", primaryKey=True), N], "source: {path: in}")
    for name, start in (("1", 0), ("2", 1), ("3", 5)):
        write(f"in/{name}.csv", rows(2, start=start))
    result = project.run(code=1)
    assert ("`1`" in result["message"], [load["load"] for load in result["held"]]) == (True, [2])
    assert project.values("id") == ["0", "1", "5", "6"]


def test_an_unreadable_file_does_not_keep_the_others_out():
    project = Project([ID, N], "source: {path: in}")
    for name, content in (("a", rows(1)), ("b", ""), ("c", rows(2, start=1))):
        write(f"in/{name}.csv", content)
    result = project.run(code=2)
    assert ("in/b.csv" in result["message"], result["published"], len(project.silver())) == (True, True, 3)


def test_a_missing_key_halts_and_a_delta_with_only_a_header_does_not():
    project = Project([N], "dedupe: {key: id}\nguard: {max_shrink: 50%}")
    for content in (rows(4), "id,n\n"):
        project.load(content)
    assert "dedupe key" in project.load("n\n1\n1\n1\n", code=1)["message"]


def test_a_rebuild_says_what_it_cost_the_earlier_loads():
    project = Project([ID, N])
    project.load(rows(3))
    project.contract([ID, N, column("new", required=True)])
    result = project.run()
    assert warned(result, "`new` is missing from 1 earlier load")
    assert warned(result, "from 0 to 3", "t.new.required")


def test_a_leap_in_duplicates_is_a_jump_too():
    project = Project([ID, N], "dedupe: {key: id}")
    project.load(rows(100))
    assert warned(project.load("id,n\n" + "same,1\n" * 100), "99 rejected", "t.dedupe")
