"""A place where an engine keeps tables. Each engine has a module here with a fixture that gives one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import pyarrow as pa
from sqlglot import exp

import lastro
from lastro.rules import sql
from support.checking import contract


@dataclass
class Site:
    server: dict  # a contract's entry for it
    store: Callable[[str, pa.Table], None]  # makes a table
    engine: Callable[[], AbstractContextManager]  # lastro's engine, for expressions that need no table

    @property
    def dialect(self):
        return {"databricks": "spark"}.get(self.server["type"], self.server["type"])

    def test(self, *tables, rows, levels=(), **options):
        for name, columns in rows.items():
            self.store(name, pa.table(columns))
        return lastro.test(contract(*tables, servers=[self.server], slaProperties=list(levels)), **options)

    def evaluate(self, expression, texts):
        """The expression's value for each text."""
        text = sql.column("text")
        rows = [
            sql.select([sql.named(sql.literal(at), "at"), sql.named(sql.as_text(sql.literal(each)), "text")])
            for at, each in enumerate(texts)
        ]
        source = exp.union(*rows, distinct=False) if rows[1:] else rows[0]
        source = sql.select([exp.Star()], source).limit(len(rows))  # or Spark would plan each row apart
        with self.engine() as engine:
            return [row[0] for row in engine.fetch(sql.select([expression(text)], source).order_by(sql.column("at")))]


def quoted(name, dialect=None):
    return sql.name(name).sql(dialect)
