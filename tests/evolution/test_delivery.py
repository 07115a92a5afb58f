import sqlite3
from contextlib import closing

import pytest
from support import write
from support.changes import VALOR, custom, document, save

import lastro

CREATE = "CREATE TABLE vendas (id varchar(20), valor numeric(12,2) NOT NULL);\n"


def after(statement, *contracts):
    write("migrations/1.sql", CREATE + statement)
    files = [save(f"{at}.json", each) for at, each in enumerate(contracts or [document(VALOR)])]
    changes = lastro.diff(*files, producer="migrations", dialect="postgres").changes
    return [(change.rule, change.response, change.line) for change in changes]


@pytest.mark.parametrize(
    ("statement", "rule", "response"),
    [
        ("ALTER TABLE vendas DROP COLUMN valor", "column-removed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE text", "type-changed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE numeric(8,2)", "type-narrowed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE numeric(18,2)", "type-widened", "warn"),
        ("ALTER TABLE vendas ALTER valor DROP NOT NULL", "required-removed", "block"),
        ("ALTER TABLE vendas ADD cupom text", "column-added", "notice"),
        ("ALTER TABLE vendas RENAME TO pedidos", "table-renamed", "block"),
        ("DROP TABLE vendas", "table-removed", "block"),
    ],
)
def test_a_migration_is_one_finding_at_its_line(statement, rule, response):
    assert after(statement) == [(rule, response, 2)]


def test_a_logical_type_is_kept_by_any_of_its_spellings():
    assert after("ALTER TABLE vendas ALTER id TYPE text") == []


@pytest.mark.parametrize("contract", [document(VALOR, status="draft"), document(VALOR | custom(criticality="low"))])
def test_a_draft_or_a_low_column_only_warns(contract):
    assert after("ALTER TABLE vendas DROP COLUMN valor", contract) == [("column-removed", "warn", 2)]


def test_each_major_version_is_held_to_its_own_promises():
    second = document(VALOR | {"name": "total"}, version="2.0.0")
    assert after("ALTER TABLE vendas RENAME valor TO total", document(VALOR), second) == [
        ("column-renamed", "block", 2)
    ]


def replayed(script, *columns, dialect="postgres"):
    write("migrations/1.sql", script.replace("; ", ";\n"))
    changes = lastro.diff(contract_of(*columns), producer="migrations", dialect=dialect).changes
    return [(change.rule, change.line) for change in changes if change.level != "safe"]


def contract_of(*columns):
    return save("c.json", document(VALOR) | {"schema": [{"name": "t", "properties": list(columns)}]})


@pytest.mark.parametrize(
    ("script", "rule", "line"),
    [
        ("CREATE TABLE t (b int); ALTER TABLE t ADD a int", "required-unenforced", 2),
        ("CREATE TABLE t (a int); ALTER TABLE t ALTER a TYPE bigint", "required-unenforced", 2),
        ("CREATE TABLE t (b int); ALTER TABLE t RENAME b TO a", "required-unenforced", 2),
        ("ALTER TABLE t ALTER a DROP NOT NULL; ALTER TABLE t ALTER a TYPE bigint", "required-removed", 1),
        ("CREATE TABLE t (a int NOT NULL); DROP TABLE t; CREATE TABLE t (a int)", "required-removed", 3),
        (
            "CREATE TABLE t (a int NOT NULL); ALTER TABLE t RENAME a TO b; ALTER TABLE t ADD a int",
            "required-removed",
            3,
        ),
        ('CREATE TABLE t (a int NOT NULL); ALTER TABLE t RENAME a TO "A"', "column-renamed", 2),
    ],
)
def test_only_a_not_null_that_was_there_can_be_removed(script, rule, line):
    assert replayed(script, {"name": "a", "required": True}) == [(rule, line)]


@pytest.mark.parametrize(
    ("dialect", "promised", "expected"),
    [
        ("postgres", "numeric(12,2)", ["type-widened"]),
        ("postgres", "numeric(38,20)", ["type-widened"]),
        ("mysql", "numeric(12,2)", ["type-narrowed"]),
        ("mysql", "numeric", []),
        ("bigquery", "numeric(38,9)", []),
    ],
)
def test_a_decimal_with_no_precision_holds_what_its_database_gives_it(dialect, promised, expected):
    found = replayed("CREATE TABLE t (a numeric)", {"name": "a", "physicalType": promised}, dialect=dialect)
    assert [rule for rule, _ in found] == expected


@pytest.mark.parametrize(("other", "response"), [("b int NOT NULL", "block"), ("b int", "warn")])
def test_a_database_is_held_to_required_where_it_enforces_any(other, response):
    with closing(sqlite3.connect("loja.db")) as database:
        database.execute(f"CREATE TABLE t (a int, {other})")
    contract = contract_of({"name": "a", "required": True}, {"name": "b"})
    assert [change.response for change in lastro.diff(contract, producer="loja.db").changes] == [response]


KEYED = ({"name": "a", "primaryKey": True}, {"name": "b", "unique": True})
BOTH_KEYS = "CREATE TABLE t (a int PRIMARY KEY, b int UNIQUE)"
INDEXED = "CREATE TABLE t (a int NOT NULL, b int); CREATE UNIQUE INDEX i ON t USING btree (b)"


@pytest.mark.parametrize(
    ("dialect", "script", "expected"),
    [
        ("postgres", f"{BOTH_KEYS}; ALTER TABLE t DROP CONSTRAINT t_pkey", [("key-removed", 2)]),
        ("postgres", f"{BOTH_KEYS}; ALTER TABLE t DROP CONSTRAINT IF EXISTS t_b_key", [("unique-removed", 2)]),
        ("postgres", "ALTER TABLE t DROP CONSTRAINT t_pkey", [("key-removed", 1)]),
        ("postgres", f"{INDEXED}; DROP INDEX CONCURRENTLY public.i", [("unique-removed", 3)]),
        ("postgres", f"{INDEXED}; DROP INDEX i; ALTER TABLE t ADD CONSTRAINT u UNIQUE (b)", []),
        ("postgres", f"{BOTH_KEYS}; ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (a)", []),
        (
            "postgres",
            f"{BOTH_KEYS}; ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (a, b)",
            [("key-removed", 2)],
        ),
        ("postgres", f"{BOTH_KEYS}; ALTER TABLE t DROP CONSTRAINT t_b_fkey", []),
        ("postgres", f"{INDEXED}; DROP INDEX i; CREATE UNIQUE INDEX ON t (abs(b)) WHERE b IS NOT NULL", []),
        ("postgres", f"{INDEXED}; DROP INDEX i; CREATE UNIQUE INDEX ON t (b) WHERE a > 0", [("unique-removed", 3)]),
        ("mysql", f"{BOTH_KEYS}; ALTER TABLE t DROP PRIMARY KEY", [("key-removed", 2)]),
        ("mysql", "ALTER TABLE t ADD UNIQUE KEY u (b); DROP INDEX u ON t", [("unique-removed", 2)]),
    ],
)
def test_a_dropped_key_withdraws_its_promise(dialect, script, expected):
    assert replayed(script, *KEYED, dialect=dialect) == expected
