import pytest
from support import cli, write
from support.projects import Project, column

COLUMNS = [column("id"), column("preco", "decimal(9,2)"), column("dia", "date"), column("total", "number")]


@pytest.mark.parametrize(
    ("pipeline", "words"),
    [
        ("dedup: {key: id}", "Did you mean `dedupe`?"),
        ("dedupe: {key: id, keep: latest}", "Did you mean `last`?"),
        ("dedupe: {key: idd}", "Did you mean `id`?"),
        ("dedupe: {key: id, order_by: dia desc}", "keep: first"),
        ("dedupe: id", "key: value"),
        ("columns: {prco: {default: 1}}", "Did you mean `preco`?"),
        ("columns: {preco: {default: abc}}", "default `abc`"),
        ("columns: {id: {clean: [strip]}}", "`trim`"),
        ("columns: {id: {decimal_mark: ','}}", "does not apply"),
        ("columns: {dia: {format: '%d/%m/%Y'}}", "dd/MM/yyyy"),
        ("columns: {total: {derive: preco *}}", "not valid SQL"),
        ("columns: {total: {derive: prec || ''}}", "Did you mean `preco`?"),
        ("columns: {total: {derive: prec * 2}}", "Did you mean `preco`?"),
        ("columns: {total: {derive: nope(preco)}}", "nope"),
        ("columns: {total: {derive: random()}}", "refused"),
        ("columns: {total: {derive: sum(preco)}}", "source.query"),
        ("columns: {total: {derive: (select 1)}}", "source.query"),
        ("columns: {total: {derive: 1; drop table x}}", "not one SQL expression"),
        ("columns: {total: {derive: dia}}", "of type date"),
        ("columns: {total: {derive: preco}, preco: {derive: total}}", "one another"),
        ("columns: {total: {derive: preco, default: 0}}", "coalesce"),
        ("checks: {x: preco + 1}", "not a condition"),
        ("checks: {x: dia >= '01/01/2026'}", "01/01/2026"),
        ("outputs: [data.csv]", "would overwrite"),
        ("checks: {x: }", "single value"),
        ("drop: {x: clientes.ativo}", "neither a join"),
        ("guard: {max_invalid: lots}", "20%"),
        ("source: {mode: upsert}", "`snapshot`"),
        ("source: {encoding: klingon}", "cp1252"),
        ("source: {locale: br}", "pt-BR"),
        ("table: other", "no table `other`"),
        ("outputs: [x.pdf]", ".xlsx"),
        ("sql: select id from bronze group by id", "GROUP"),
        ("sql: select * from bronze limit 1", "LIMIT"),
        ("sql: select * from read_csv('x')", "from `bronze`"),
        ("sql: select nope(id) as id from bronze", "nope"),
        ("joins: {c: {source: silver.c, match: {id: id}}}", "no table `c`"),
        ("drop: a: b", "not valid YAML"),
    ],
)
def test_a_mistake_in_the_pipeline_is_one_message_with_its_line(pipeline, words):
    Project(COLUMNS, pipeline + "\n")
    finished = cli("run", "t.pipeline.yaml", write("data.csv", "id;preco;dia\n1;2;2026-01-01\n"))
    assert (finished.code, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert finished.err.startswith("error: t.pipeline.yaml:2: ")
    assert words in finished.err


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ([column("a", pattern="(")], "does not compile"),
        ([column("a", quality=[{"metric": "nulls", "mustBe": 0}])], "nullValues"),
        ([column("a", "decimal(50,2)")], "38"),
        ([column("é"), column("É")], "more than case"),
    ],
)
def test_a_contract_that_cannot_be_enforced_loads_nothing(columns, words):
    project = Project(columns)
    result = project.load("a\n1\n", code=2)
    assert (result["status"], result["file"], words in result["message"]) == ("error", "t.odcs.yaml", True)
    assert not list(project.lake.glob("bronze/*/*"))


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", b"PAR1 no PAR1", b"ID;Id\n1;2\n"])
def test_a_file_that_cannot_be_read_does_not_block_the_next(content):
    project = Project([column("id")])
    assert "bad.csv" in project.load(content, file="bad.csv", code=2)["message"]
    assert project.load("id\n1\n")["status"] == "published"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run", "absent.yaml"), "no file absent.yaml"),
        (("run", "t.pipeline.yaml", "absent.csv"), "no file absent.csv"),
        (("run", "t.odcs.yaml"), "nothing to load"),
        (("rejects", "list", "t.pipeline.yaml"), "no lake"),
        (("query", "select 1"), "no lake"),
        (("run", "t.pipeline.yaml", "--lake", "t.odcs.yaml"), "is a file"),
    ],
)
def test_a_mistake_in_the_command(arguments, words):
    Project(COLUMNS)
    finished = cli(*arguments)
    assert (finished.code, words in finished.err) == (2, True)


def test_another_contract_cannot_take_a_table_by_accident():
    project = Project([column("id")])
    project.load("id\n1\n")
    project.edit("t.odcs.yaml", '"id": "t"', '"id": "other"')
    assert "belongs to the contract `t`" in project.run(code=2)["message"]
    assert project.run("--rebuild")["status"] == "published"


def test_a_tables_name_leads_nowhere_else(tmp_path):
    project = Project([column("id")], folder="project")
    project.edit("t.odcs.yaml", '"name": "t"', '"name": "../../../out"')
    project.load("id\n1\n")
    assert [path.name for path in tmp_path.iterdir()] == ["project"]
    assert len(list(project.lake.glob("silver/*/_delta_log"))) == 1


@pytest.mark.parametrize(
    "sql",
    [
        "copy (select 1) to 'out.csv'",
        "select 1; select 2",
        "from 'data.csv'",
        "drop view silver.t",
        "set threads = 1",
        "selec",
    ],
)
def test_query_only_reads_the_lake(sql, tmp_path):
    Project([column("id")]).load("id\n1\n")
    assert cli("query", sql).code == 2
    assert not (tmp_path / "out.csv").exists()
