"""What only a real PostgreSQL shows. The rules themselves are in the conformance suite."""

import pytest
from support import cli
from support.checking import by_id, column, contract, not_passed, parquet, sql_rule, table
from support.servers import POSTGRES_PASSWORD, free_port

import lastro

MATCHES = [
    ("number", "DECIMAL(6,2)", "numeric(6, 2)"),
    ("number", None, "numeric"),
    ("number", None, "money"),
    ("number", "float", "double precision"),
    ("integer", "int4", "integer"),
    ("integer", None, "positive"),
    ("timestamp", "timestamptz", "timestamp(3) with time zone"),
    ("string", None, "varchar(100)"),
    ("string", "VARCHAR(100)", "character varying(100)"),
    ("string", "text", "text"),
    ("string", "uuid", "uuid"),
    ("string", "inet", "inet"),
    ("string", "interval", "interval"),
    ("string", None, "mood"),
    ("string", "mood", "mood"),
    ("string", "jsonb", "jsonb"),
    ("object", None, "json"),
    ("array", "text[]", "text[]"),
    (None, "bytea", "bytea"),
    (None, "point", "point"),
]
MISMATCHES = [
    ("number", "decimal(6,2)", "numeric(7, 2)"),
    ("number", "decimal(6,2)", "numeric"),
    ("number", "double", "real"),
    ("integer", "bigint", "integer"),
    ("integer", None, "numeric"),
    ("timestamp", "timestamptz", "timestamp"),
    ("string", "varchar(3)", "varchar(4)"),
    ("string", "varchar(3)", "text"),
    ("string", "uuid", "text"),
    ("string", "text", "uuid"),
    ("string", "frobnicate", "text"),
    ("string", None, "integer"),
    ("date", "date", "text"),
    ("object", "json", "jsonb"),
    ("array", "bigint[]", "text[]"),
    (None, "point", "text"),
]


@pytest.mark.parametrize(("cases", "status"), [(MATCHES, "passed"), (MISMATCHES, "failed")])
def test_types_are_compared_with_their_length_precision_and_zone(postgres, cases, status):
    postgres.execute("CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN positive AS int CHECK (VALUE > 0)")
    postgres.execute(f"CREATE TABLE t ({', '.join(f'c{at} {case[2]}' for at, case in enumerate(cases))})")
    columns = [column(f"c{at}", logical, physical) for at, (logical, physical, _) in enumerate(cases)]

    checks = by_id(lastro.test(contract(table(*columns), servers=[postgres.server])))

    assert [case for at, case in enumerate(cases) if checks[f"t.c{at}.type"].status != status] == []


def test_its_own_types_obey_the_rules_as_plain_ones_do(postgres):
    postgres.execute(
        "CREATE TYPE mood AS ENUM ('ok', 'bad'); CREATE TABLE t (m mood, c char(5), n numeric(6,2), p money, j json);"
        """INSERT INTO t VALUES ('ok', 'ab', 1, 1, '{"a": 1}'), ('bad', 'abc', 'NaN', -1, '{"a":1}')"""
    )
    columns = [
        column("M", "string", options={"enum": ["ok", "other"]}),
        column("c", "string", options={"pattern": "^..$"}),
        column("n", "number", options={"minimum": 0}),
        column("p", "number", options={"minimum": 0}),
        column("j", "object", unique=True),
    ]

    result = lastro.test(contract(table(*columns, name="T"), servers=[postgres.server]))

    assert not_passed(result) == dict.fromkeys(
        ["T.M.enum", "T.c.pattern", "T.n.minimum", "T.p.minimum", "T.j.unique"], 1
    )


def test_rules_reach_inside_json(postgres):
    postgres.execute("CREATE TABLE t (value jsonb)")
    documents = [
        '{"items": [{"sku": "a", "n": 1}]}',
        '{"items": [{"sku": null, "n": 0}, null]}',
        '{"items": [{"sku": "a", "n": 1.5}]}',
        '{"items": 3}',
        '{"items": []}',
        "{}",
        "[]",
        "null",
    ]
    for document in documents:
        postgres.execute("INSERT INTO t VALUES (%s)", [document])
    item = column(
        "item",
        "object",
        properties=[
            column("sku", "string", required=True),
            column("n", "integer", required=True, options={"minimum": 1}),
        ],
    )
    items = column("items", "array", required=True, items=item, options={"minItems": 1})

    result = lastro.test(
        contract(table(column("value", "object", required=True, properties=[items])), servers=[postgres.server])
    )

    paths = [
        "type",
        "required",
        "items.type",
        "items.required",
        "items.minItems",
        "items[].sku.required",
        "items[].n.type",
        "items[].n.minimum",
    ]
    assert not_passed(result) == {f"t.value.{path}": 1 for path in paths}


def test_thirty_rules_cost_the_server_one_scan(postgres):
    names = [f"c{at}" for at in range(15)]
    postgres.execute(
        f"CREATE TABLE t ({', '.join(f'{name} int DEFAULT 1' for name in names)}); INSERT INTO t DEFAULT VALUES"
    )
    columns = [column(name, "integer", required=True, options={"minimum": 0}) for name in names]
    scans = sql_rule("select pg_stat_get_xact_numscans('t'::regclass)", mustBe=1)
    postgres.execute("CREATE TABLE later ()")

    result = lastro.test(contract(table(*columns), table(name="later", quality=[scans]), servers=[postgres.server]))

    assert (not_passed(result), result.queries) == ({}, 2)


def test_a_rule_that_the_server_refuses_leaves_the_rest_in_one_scan(postgres):
    postgres.execute("CREATE TABLE t (a text, b text); INSERT INTO t VALUES ('x', NULL)")
    columns = [column("a", options={"enum": ["\0"], "pattern": r"\p{Greek}"}), column("b", required=True)]

    result = lastro.test(contract(table(*columns), servers=[postgres.server]), samples=0)

    assert (not_passed(result), result.queries) == ({"t.a.enum": "error", "t.a.pattern": "error", "t.b.required": 1}, 1)


def test_a_sql_rule_changes_neither_data_nor_settings(postgres):
    postgres.execute(
        "CREATE TABLE t (a int); INSERT INTO t VALUES (1); CREATE SEQUENCE ids;"
        "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 0'"
    )
    writes = ["select wipe()", "select nextval('ids')", "select 0 into copied", "commit; delete from t"]
    quality = [sql_rule(query, f"write{at}") for at, query in enumerate(writes)]
    quality.append(sql_rule("select length(set_config('search_path', '', false))", "moves"))
    quality.append(sql_rule("select count(*) from t", "after", mustBe=1))

    result = lastro.test(contract(table(column("a"), quality=quality), servers=[postgres.server]))

    assert not_passed(result) == {f"write{at}": "error" for at in range(len(writes))}
    assert postgres.execute("SELECT count(*) FROM t").fetchone() == (1,)


@pytest.mark.parametrize("output", ["text", "json", "junit", "html"])
@pytest.mark.parametrize("fault", ["password", "database", "port"])
def test_a_failed_login_says_why_and_shows_no_secret(postgres, monkeypatch, fault, output):
    monkeypatch.setenv("SECRET", str(free_port()) if fault == "port" else "hunter2")
    path = contract(table(column("a")), servers=[postgres.server | {fault: "${SECRET}"}])

    done = cli("test", path, "--format", output, "--show-sql")

    assert done.code == 2
    assert "PostgreSQL could not be reached" in done.out
    assert not any(secret in done.out + done.err for secret in ("hunter2", POSTGRES_PASSWORD))


def test_the_login_may_come_from_the_environment(postgres, monkeypatch):
    postgres.execute("CREATE TABLE t (a int)")
    server = {key: value for key, value in postgres.server.items() if key not in ("user", "password")}
    path = contract(table(column("a")), servers=[server | {"host": "${DB_HOST:-127.0.0.1}", "port": "${DB_PORT}"}])
    monkeypatch.setenv("PGUSER", "postgres")
    monkeypatch.setenv("PGPASSWORD", POSTGRES_PASSWORD)

    assert "`DB_PORT` is not set" in lastro.test(path).checks[0].message
    monkeypatch.setenv("DB_PORT", str(server["port"]))
    assert lastro.test(path).status == "passed"


def test_no_report_shows_what_came_from_the_environment(postgres, monkeypatch):
    postgres.execute("CREATE TABLE t (a int)")
    monkeypatch.setenv("TENANT", postgres.name)
    columns = table(column("a", required=True), quality=[sql_rule("select 0 from {schema}.nope")])

    done = cli("test", contract(columns, servers=[postgres.server | {"schema": "${TENANT}"}]), "--show-sql")

    assert postgres.name not in done.out
    assert done.out.count("${TENANT}") == 3  # in the SQL, the heading and the server's error


def test_a_file_may_refer_to_a_table_in_the_database(postgres):
    postgres.execute("CREATE TABLE parent (id int); INSERT INTO parent VALUES (1), (1), (2)")
    child = table(column("a", relationships=[{"to": "parent.id"}]))
    path = contract(child, table(column("id"), name="parent"), servers=[postgres.server])

    result = lastro.test(path, {"t": parquet(a=[1, 2, 3])}, server="pg")

    assert not_passed(result) == {"t.a.foreignKey": 1}


def test_giving_a_file_opens_no_connection_that_was_not_asked_for():
    closed = {"server": "pg", "type": "postgres", "host": "127.0.0.1", "port": free_port()}
    path = contract(table(column("a")), table(column("id"), name="other"), servers=[closed])

    result = lastro.test(path, {"t": parquet(a=[1])})

    assert (result.status, not_passed(result)) == ("warned", {"other.id.present": "skipped"})


def test_json_needs_no_declaration_of_a_required_property(postgres):
    postgres.execute("""CREATE TABLE t AS SELECT unnest(ARRAY['{"b": 1}', '{"b": null}', '{}', NULL])::jsonb AS o""")
    columns = table(column("o", "object", options={"required": ["b"]}))

    assert not_passed(lastro.test(contract(columns, servers=[postgres.server]))) == {"t.o.requiredProperties": 2}
