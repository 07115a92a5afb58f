"""Random migrations, run by PostgreSQL and replayed by lastro, end in the same columns."""

import random

import psycopg
import pytest
from support import write
from support.producers import contract_for, doubts
from support.servers import postgres_schema

from lastro.evolution.producer import delivered

TABLES = ["vendas", "itens", '"Notas Fiscais"', "novas"]
COLUMNS = ["id", "valor", "VALOR", '"Valor"', "uf", '"order"', "preço", '"a""b"', "key", "type", "comment", "index"]
TYPES = [
    "int", "int8", "smallint", "numeric", "numeric(12, 2)", "DECIMAL(5)", "real", "float", "float(10)", "text", "char",
    "double precision", "varchar(20)", "character varying (3)", "char(2)", "boolean", "date", "timestamp", "timetz",
    "timestamp(3) with time zone", "timestamptz", "time", "uuid", "jsonb", "bytea", "int[]", "varchar(5) ARRAY", "inet",
]  # fmt: skip
OPTIONS = ["", "", " NOT NULL", " NULL", " DEFAULT NULL", " UNIQUE", " CHECK (1 IS NOT NULL)", " PRIMARY KEY"]


class Writer:
    """Writes statements blindly. Those that PostgreSQL refuses are left out of the migrations."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def definition(self, name):
        special = self.pick(["serial", "bigserial", "bigint GENERATED ALWAYS AS IDENTITY"])
        return f"{name} {special if self.random.random() < 0.1 else self.pick(TYPES) + self.pick(OPTIONS)}"

    def action(self):
        name, column, new_type = self.pick(COLUMNS), self.pick(["COLUMN ", ""]), self.pick(TYPES)
        return self.pick(
            [
                f"ADD {column}{self.pick(['', 'IF NOT EXISTS '])}{self.definition(name)}",
                f"DROP {column}{self.pick(['', 'IF EXISTS '])}{name}{self.pick(['', ' CASCADE'])}",
                f"ALTER {column}{name} {self.pick(['', 'SET DATA '])}TYPE {new_type} USING NULL::{new_type}",
                f"ALTER {column}{name} {self.pick(['SET', 'DROP'])} NOT NULL",
                f"ALTER {column}{name} SET DEFAULT NULL",
                f"ADD PRIMARY KEY ({name})",
                f"ADD UNIQUE ({name})",
            ]
        )

    def query(self, table):
        one, two, three = self.random.sample(COLUMNS, 3)
        items = ["*", f"{one}, {two} AS {three}", f"t.*, NULL::{self.pick(TYPES)} AS {one}"]
        return f"SELECT {self.pick(items)} FROM {table} AS t"

    def statement(self):
        (table, other), (old, new) = self.random.sample(TABLES, 2), self.random.sample(COLUMNS, 2)
        definitions = ",\n  ".join(map(self.definition, self.random.sample(COLUMNS, self.random.randint(3, 8))))
        actions = ", ".join(self.action() for _ in range(self.pick([1, 1, 2, 3])))
        weighted = {
            f"CREATE TABLE {self.pick(['', 'IF NOT EXISTS '])}{table} (\n  {definitions}\n)": 4,
            f"CREATE TABLE {table} (LIKE {other}, {self.definition(new)})": 1,
            f"CREATE {self.pick(['TABLE', 'VIEW', 'OR REPLACE VIEW'])} {table} AS {self.query(other)}": 3,
            f"ALTER TABLE {self.pick(['', 'ONLY ', 'IF EXISTS '])}{table} {actions}": 24,
            f"ALTER TABLE {table} RENAME {self.pick(['COLUMN ', ''])}{old} TO {new}": 6,
            f"ALTER TABLE {table} RENAME TO {other}": 2,
            f"DROP {self.pick(['TABLE', 'VIEW'])} {table}{self.pick(['', ' CASCADE'])}": 1,
        }
        return self.random.choices(list(weighted), list(weighted.values()))[0]


def columns(delivery):
    return {key: table.columns for key, table in delivery.tables.items() if table.columns is not None}


@pytest.mark.parametrize("seed", range(40))
def test_the_replay_agrees_with_postgres(seed):
    writer, accepted = Writer(seed), 0
    with postgres_schema() as schema:
        while accepted < 40:
            statement = writer.statement()
            try:
                # A table that no migration made is taken to be older than them, so here it must be there.
                schema.execute(statement.replace("ALTER TABLE IF EXISTS", "ALTER TABLE"))
            except psycopg.Error:
                continue
            accepted += 1
            write(f"migrations/{accepted}.sql", statement)
        contracts = [contract_for(*(name.strip('"') for name in TABLES), servers=[schema.server])]
        real = columns(delivered("pg", contracts))
    replay = delivered("migrations", contracts)
    assert doubts(replay) == []
    assert columns(replay).keys() == real.keys()
    for key, replayed in columns(replay).items():
        assert [(c.name, c.type, c.nullable) for c in replayed] == [(c.name, c.type, c.nullable) for c in real[key]]
