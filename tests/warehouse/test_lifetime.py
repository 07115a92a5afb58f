"""What a run leaves on the server, when it publishes, halts or fails."""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pytest
from support import cli
from support.projects import column, counts, warned
from support.spark import SPARK_GROUP, classic_session
from support.warehouse import Deployed

import lastro
from lastro.engines.base import EngineError

COLUMNS = [column("id", "integer", required=True, unique=True), column("name")]


@pytest.fixture
def project(on_postgres):
    return Deployed(on_postgres, COLUMNS).bronze(id=["1", "2", "x"], name=["a", "b", "=c"])


def test_a_halt_keeps_silver_and_a_rollback_restores_the_version_before(site):
    project = Deployed(site, COLUMNS)
    first = project.bronze(id=["1", "x"], name=["a", "b"]).run()
    second = project.bronze(id=["2", "3"], name=["c", "d"]).run()
    kept = {"t_raw", "t", "t_rejects", "t_previous", "t_rejects_previous"}

    halted = project.bronze(id=["4", "4"], name=["e", "f"]).run(code=1)
    assert "One such key is `4`" in halted["message"]
    assert (project.values("id"), halted["rows"], project.tables()) == ([2, 3], second["rows"], kept)

    assert project.command("rollback").json["rows"] == first["rows"]
    assert (project.values("id"), [each["raw"]["id"] for each in project.rejects()]) == ([1], ["x"])
    assert project.tables() == kept


def test_a_rollback_goes_back_once_and_can_be_undone(project):
    project.run()
    assert "no earlier publication" in project.refusal("rollback")
    second = project.bronze(id=["3"], name=["c"]).run()
    assert project.command("rollback").code == 0
    assert "no earlier publication" in project.refusal("rollback")
    assert "keeps one other version" in project.refusal("rollback", then=["--to", "1999"])
    assert project.command("rollback", then=["--to", second["run"]]).code == 0
    assert (project.values("id"), project.rejects()) == ([3], [])


@pytest.mark.parametrize("where", ["on_postgres", "on_bigquery"])
def test_a_failure_between_the_rejects_and_silver_changes_neither(request, where, monkeypatch):
    project = Deployed(request.getfixturevalue(where), COLUMNS)
    project.bronze(id=["1", "x"], name=["a", "b"]).run()
    with project.site.engine() as engine, monkeypatch.context() as patch:
        replace = type(engine).replace

        def failing(self, table, *others):
            if table.name == "t":
                raise EngineError(lastro.messages.Message("verbatim", text="disk full"))
            replace(self, table, *others)

        patch.setattr(type(engine), "replace", failing)
        assert "disk full" in project.bronze(id=["2", "y"], name=["c", "d"]).refusal()
    assert (project.values("id"), [each["raw"]["id"] for each in project.rejects()]) == ([1], ["x"])
    assert not any(name.startswith("lastro_") for name in project.tables())
    project.run()
    assert project.command("rollback").code == 0
    assert (project.values("id"), [each["raw"]["id"] for each in project.rejects()]) == ([1], ["x"])


def test_ties_go_by_code_point_whatever_the_order_of_the_rows(site):
    project = Deployed(site, COLUMNS, {"dedupe": {"key": "id"}})
    project.bronze(id=["1"] * 4 + ["2"] * 4, name=["a", "Z", "é", None, None, "é", "Z", "a"]).run()
    assert project.values("name") == ["é", "é"]


def test_ties_ignore_a_collation_and_heed_the_time_of_ingestion(on_postgres, database):
    project = Deployed(on_postgres, [*COLUMNS, column("at", "timestamp")])
    project.pipeline({"dedupe": {"key": "id", "keep": "first"}, "columns": {"at": {"derive": "_ingested_at"}}})
    database(
        "CREATE TABLE t_raw (id int, name text COLLATE \"und-x-icu\"); INSERT INTO t_raw VALUES (1, 'a'), (1, 'Z')"
    )
    result = project.run()
    assert project.silver() == [{"id": 1, "name": "Z", "at": datetime.fromisoformat(result["started_at"])}]
    database("ALTER TABLE t_raw ADD _ingested_at timestamp DEFAULT '2026-01-02'")
    database("UPDATE t_raw SET _ingested_at = '2026-01-01' WHERE name = 'a'")
    project.run()
    assert project.silver() == [{"id": 1, "name": "a", "at": datetime(2026, 1, 1, tzinfo=UTC)}]


def test_views_and_grants_survive_runs_and_new_columns(project, database):
    project.run()
    database("CREATE VIEW report AS SELECT id FROM t; GRANT SELECT ON t TO PUBLIC")
    project.contract([*COLUMNS, column("size", "integer")])
    project.bronze(id=["7"], name=["g"], size=["3"]).run()
    assert database("SELECT id FROM report").fetchall() == [(7,)]
    assert database("SELECT has_table_privilege('public', 't', 'SELECT')").fetchall() == [(True,)]
    assert project.command("rollback").code == 0
    assert project.silver() == [{"id": 1, "name": "a"}, {"id": 2, "name": "b"}]
    project.contract([column("id"), column("name")])
    assert "view" in project.refusal()
    assert project.values("id") == [1, 2]


def test_replacing_silver_never_cascades_into_another_table(project, database):
    project.run()
    database("ALTER TABLE t ADD PRIMARY KEY (id); CREATE TABLE notes (id bigint REFERENCES t ON DELETE CASCADE)")
    database("INSERT INTO notes VALUES (1)")
    assert "`notes`" in project.refusal()
    assert database("SELECT id FROM notes").fetchall() == [(1,)]


def test_a_source_that_changes_during_the_run_is_counted_as_it_was_read(project, database):
    def meddle(doing, _):
        if "Judging" in doing or "Writing" in doing:
            database("INSERT INTO t_raw VALUES ('8', 'h'), ('y', 'i'); DELETE FROM t_raw WHERE id = '1'")

    result = lastro.run(project.path, server="pg", progress=meddle)
    assert (result.rows.bronze, project.values("id"), len(project.rejects())) == (3, [1, 2], 1)


@pytest.mark.parametrize("name", ["t", "t_rejects", "t_previous"])
def test_a_table_that_lastro_did_not_make_is_left_alone(project, database, name):
    database(f"CREATE TABLE {name} AS SELECT 42 AS mine")
    assert "left alone" in project.refusal(then=["--rebuild"])
    assert database(f"SELECT mine FROM {name}").fetchall() == [(42,)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"source": {"table": "nowhere"}}, "no table `nowhere`"),
        ({"source": {"table": "a..b"}}, "no table's name"),
        ({"joins": {"j": {"source": "j.csv", "match": {"id": "id"}}}}, "must be a table"),
        ({"joins": {"j": {"source": "twice", "match": {"id": "id"}}}}, "has the key `1` more than once"),
        ({"checks": {"c": "soundex(name) = 'A'"}}, "soundex"),
        ({"checks": {"c": "levenshtein(name, 'A') = 1"}}, "t.pipeline.yaml:1: The function `levenshtein`"),
        ({"checks": {"c": "nmae = 'A'"}}, "`name`"),
        ({"checks": {"c": "_line > 1"}}, "no order"),
        ({"sql": "select id::int as id, name from bronze"}, "failed on 1 row"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_table(project, settings, words):
    project.site.store("twice", pa.table({"id": [1, 1]}))
    project.pipeline(settings)
    assert words in project.refusal()
    assert project.tables() == {"t_raw", "twice"}


def test_no_view_leads_the_source_or_a_join_back_to_silver(site, request):
    project = Deployed(site, COLUMNS).bronze(id=["1", "2"], name=["a", "b"])
    project.run()
    home = site.server.get("schema") or site.server["dataset"]
    for view, table in {"near": "t", "far": "near", "apart": "t_raw"}.items():
        query = f"SELECT id, name FROM {home}.{table}"
        if site.dialect == "bigquery":
            rows = pa.table({"id": ["1"], "name": ["a"]})
            request.getfixturevalue("stub").store(view, rows, type="VIEW", view={"query": query})
        else:
            execute = classic_session().sql if site.dialect == "spark" else request.getfixturevalue("database")
            execute(f"CREATE VIEW {home}.{view} AS {query}")
    join = {"joins": {"old": {"source": "near", "match": {"id": "id"}}}}
    for settings in ({"source": {"table": "far"}}, join):
        project.pipeline(settings)
        assert f"is a view of `{home}.t`" in project.refusal()
    project.pipeline({"source": {"table": "apart"}})
    assert project.run()["status"] == "published"


@SPARK_GROUP
def test_a_temporary_view_of_silver_is_no_source(on_spark):
    project = Deployed(on_spark, COLUMNS).bronze(id=["1"], name=["a"])
    project.run()
    classic_session().table(f"{on_spark.server['schema']}.t").where("id > 0").createOrReplaceTempView("loop")
    project.pipeline({"source": {"table": "loop"}})
    assert "is a view of" in project.refusal()
    classic_session().catalog.dropTempView("loop")


def test_silver_is_never_the_source_and_keeps_its_contract(project):
    project.run()
    project.pipeline({"source": {"table": "t"}})
    assert "would also write it" in project.refusal()
    project.pipeline({})
    project.edit("t.odcs.yaml", '"id": "t"', '"id": "other"')
    assert "--rebuild" in project.refusal()
    assert project.run("--rebuild")["status"] == "published"
    project.edit("t.odcs.yaml", "1.0.0", "2.0.0")
    assert project.run()["silver"].endswith(".t_v2")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ({"id": ["1.299", "5"], "name": ["a", "b"]}, "`1.299` in `id`"),
        ({"ident": ["1", "2"], "name": ["a", "b"]}, "lacks `id`"),
        ({"id": ["1", "2"], "names": ["a", "b"]}, "seems renamed"),
        ({"id": ["x", "y"], "name": ["a", "b"]}, "No row is valid"),
        ({"id": ["1", "2", "x", "y"], "name": [*"abcd"]}, "`max_invalid` is 40%"),
        ({"id": ["1"], "name": ["a"]}, "`max_shrink` is 50%"),
        ({"id": pa.array([], pa.string()), "name": pa.array([], pa.string())}, "no rows"),
    ],
)
def test_what_halts_a_local_run_halts_this_one(project, rows, words):
    project.pipeline({"guard": {"max_invalid": "40%", "max_shrink": "50%"}})
    project.run()
    assert words in project.bronze(**rows).run(code=1)["message"]
    assert (project.values("id"), project.tables()) == ([1, 2], {"t_raw", "t", "t_rejects"})


@pytest.mark.parametrize(
    "table",
    [
        "${table}",
        "t",
        "SCHEMA.t",
        "t WHERE id > (WITH t AS (SELECT 0 AS low) SELECT low FROM t)",
        "(WITH early AS (SELECT id FROM t), t AS (SELECT id FROM early) SELECT id FROM t) AS steps",
        "(WITH RECURSIVE t(n) AS (SELECT 1 UNION SELECT n FROM t) SELECT n FROM t) AS one, t",
    ],
)
def test_a_contract_s_own_sql_sees_the_new_rows(project, table):
    query = f"SELECT max(id) FROM {table.replace('SCHEMA', project.site.server['schema'])}"
    project.contract(COLUMNS, quality=[{"type": "sql", "name": "small", "query": query, "mustBeLessThan": 5}])
    project.run()
    assert "small" in project.bronze(id=["9"], name=["i"]).run(code=1)["message"]


def test_nested_values_bytes_and_times_of_day(on_postgres, database):
    tags = column("tags", "array", items={"logicalType": "string"}, maxItems=1)
    project = Deployed(on_postgres, [tags, column("doc", "object"), column("at", "time"), column("size", "number")])
    database("CREATE TABLE t_raw (tags text[], doc jsonb, at time, size real, extra bytea)")
    database("""INSERT INTO t_raw VALUES ('{a}', '{"k": 1}', '10:30', 0.1, 'x'), ('{a,b}', NULL, NULL, NULL, 'y')""")
    assert warned(project.run(), "extra")
    assert project.silver() == [{"tags": ["a"], "doc": '{"k": 1}', "at": "10:30:00", "size": 0.1}]
    assert [(each["raw"]["tags"], each["raw"]["extra"]) for each in project.rejects()] == [('["a", "b"]', "79")]
    assert "must already be stored" in project.bronze(tags=["[]"]).refusal(then=["--rebuild"])


def test_a_dry_run_shows_its_sql_and_leaves_nothing(project):
    result = project.run("--dry-run", "--show-sql")
    assert counts(result) == (3, 2, 1, 0, 0)
    assert result["sql"].count("CREATE TABLE") == 4
    assert project.tables() == {"t_raw"}
    assert not project.lake.exists()


def test_rejects_are_listed_and_exported_but_not_resubmitted(project):
    shown = cli("run", project.path, "--server", "pg").out
    assert "rejects list t --server pg" in shown
    assert "t.id.type" in cli("rejects", "list", "t", "--server", "pg").out
    for option, value, found in [
        ("--rule", "id", 1),
        ("--rule", "id.type", 1),
        ("--rule", "name", 0),
        ("--outcome", "dropped", 0),
    ]:
        assert len(project.rejects(option, value)) == found
    assert project.command("rejects", "export", then=["fix.csv"]).json["rows"] == 1
    [row] = csv.DictReader(Path("fix.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["name"], row["_reasons"].partition(":")[0]) == ("x", "'=c", "t.id.type")
    assert project.command("rejects", "export", then=["fix.xlsx"]).code == 0
    assert "no lasting identity" in project.refusal("rejects", "resubmit", then=["fix.csv"])
    assert "no lasting identity" in cli("rejects", "resubmit", project.path, "fix.csv").err


def test_the_log_has_each_run_and_no_secret(project):
    published = project.run()
    project.pipeline({"source": {"table": "nowhere"}})
    project.refusal()
    logged = cli("runs", "list", project.path, "--format", "json").json
    assert [(each["status"], each["server"]) for each in logged] == [("error", "pg"), ("published", "pg")]
    assert cli("runs", "show", published["run"], "--format", "json").json == published
    assert cli("runs", "list", "t", "--format", "json").json == logged
    assert project.site.server["password"] not in json.dumps(logged)
    assert "--server" in cli("run", project.path).err


def test_a_folder_runs_each_pipeline_after_those_that_it_reads(project):
    Deployed(project.site, [column("id", "integer")], {"source": {"table": "t"}}, name="a_gold")
    result = lastro.run(".", server="pg")
    assert [(each.table, each.rows.silver) for each in result.tables] == [("t", 2), ("a_gold", 2)]


@SPARK_GROUP
def test_the_caller_s_spark_session_needs_no_server(on_spark):
    project, session = Deployed(on_spark, COLUMNS), classic_session()
    session.sql("SELECT '1' AS id, 'a' AS name").createOrReplaceTempView("t_raw")
    session.catalog.setCurrentDatabase(on_spark.server["schema"])
    try:
        assert lastro.run(project.path, spark=session).rows.silver == 1
    finally:
        session.catalog.setCurrentDatabase("default")
        session.catalog.dropTempView("t_raw")
    assert project.values("id") == [1]


def test_init_drafts_a_pipeline_that_runs(project, monkeypatch):
    server = project.site.server
    monkeypatch.setenv("PGUSER", server["user"])
    monkeypatch.setenv("PGPASSWORD", server["password"])
    init = ["init", f"postgresql://127.0.0.1:{server['port']}/postgres", "--table", f"{server['schema']}.t_raw"]
    assert "other than the source" in cli(*init, "--silver", "t_raw").err
    assert cli(*init, "--silver", "clean").code == 0
    assert lastro.run("clean.pipeline.yaml", server="source").rows.silver == 3
    assert lastro.test("clean.odcs.yaml").status == "passed"


@SPARK_GROUP
def test_a_spark_collation_changes_no_verdict(on_spark):
    project = Deployed(on_spark, [column("name")], {"drop": {"small": "name = 'a'"}})
    rows = "SELECT collate(name, 'UTF8_LCASE') AS name FROM VALUES ('a'), ('A'), ('é') AS given (name)"
    classic_session().sql(f"CREATE VIEW {on_spark.server['schema']}.t_raw AS {rows}")
    project.run()
    assert project.values("name") == ["A", "é"]
