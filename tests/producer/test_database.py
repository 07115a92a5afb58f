import sqlite3
from contextlib import closing

import duckdb
import pytest
from support.producers import contract_for, doubts
from support.servers import POSTGRES_PASSWORD, postgres_port, postgres_schema

from lastro.contract.types import STRING
from lastro.evolution.producer import delivered
from lastro.messages import LastroError

SCRIPT = "CREATE TABLE Vendas (id bigint PRIMARY KEY, valor_total date); CREATE VIEW resumo AS SELECT id FROM vendas"
EXPECTED = {"vendas": [("id", "integer", False), ("valor_total", "date", True)], "resumo": [("id", "integer", None)]}


def described(delivery):
    return {
        name: [(column.name, column.type.kind, column.nullable) for column in table.columns]
        for (_, name), table in delivery.tables.items()
    }


def address(password=POSTGRES_PASSWORD):
    return f"postgresql://postgres:{password}@127.0.0.1:{postgres_port()}/postgres"


@pytest.mark.parametrize(("kind", "connect"), [("duckdb", duckdb.connect), ("sqlite", sqlite3.connect)])
def test_a_database_file_by_its_path_or_its_server(kind, connect):
    with closing(connect("loja #1.db")) as connection:
        for statement in SCRIPT.split(";"):
            connection.execute(statement)
    servers = [{"server": "ci", "type": kind, "database": "loja #1.db"}]
    contracts = [contract_for("vendas", "resumo", "never", servers=servers)]
    assert described(delivered("loja #1.db", contracts)) == EXPECTED
    assert described(delivered("ci", contracts)) == EXPECTED


def test_postgres_by_its_address_or_its_server():
    with postgres_schema() as schema, postgres_schema() as other:
        schema.execute(SCRIPT)
        other.execute("CREATE TABLE vendas (x int); CREATE TABLE never (x int)")
        contracts = [contract_for("vendas", "resumo", servers=[schema.server])]
        by_address = delivered(address(), contracts)
        by_server = delivered("pg", [contract_for("vendas", "resumo", "never", servers=[schema.server])])
        unsure = delivered(address(), [contract_for("vendas")])
    assert described(by_address) == described(by_server) == EXPECTED
    assert POSTGRES_PASSWORD not in repr(by_address)
    assert [doubt[:2] for doubt in doubts(unsure)] == [("vendas", "ambiguous")]


def test_no_row_is_read_and_an_enum_is_text():
    with postgres_schema() as schema:
        schema.execute("CREATE TYPE e AS ENUM ('a')")
        schema.execute("CREATE VIEW vendas AS SELECT 'a'::e AS status WHERE 1 / (random() * 0)::int = 1")
        [column] = delivered("pg", [contract_for("vendas", servers=[schema.server])]).tables["shop", "vendas"].columns
    assert (column.name, column.type) == ("status", STRING)


@pytest.mark.parametrize("password", ["s3cret", "s3cret@s3cret", "s3cret/s3cret", "s3cret%zz"])
def test_no_password_reaches_a_message(password):
    for source in (address(password), address(password).replace("postgresql", "mysql"), address(password)[13:]):
        with pytest.raises(LastroError) as raised:
            delivered(source, [contract_for("vendas")])
        assert "s3cret" not in str(raised.value)


def test_a_server_that_cannot_be_asked_says_what_to_give():
    with pytest.raises(LastroError, match="Give its migrations"):
        delivered("prod", [contract_for("vendas", servers=[{"server": "prod", "type": "kafka"}])])
