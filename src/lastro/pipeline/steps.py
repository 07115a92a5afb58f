"""A query as a chain of named steps, each of which reads the one before."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlglot import exp

from lastro.contract.types import INTEGER
from lastro.pipeline import names
from lastro.rules import sql


@dataclass(frozen=True)
class Step:
    name: str
    columns: Sequence[exp.Expr]
    source: exp.Expr | None = None  # of the first step
    joins: Sequence[exp.Join] = ()


def everything() -> exp.Expr:
    return exp.Star()


def chained(steps: Sequence[Step]) -> exp.Select:
    tables = []
    previous: exp.Expr | None = None
    for step in steps:
        query = sql.select((column.copy() for column in step.columns), step.source or previous)
        if step.joins and previous:  # "everything" is still only that of the step before
            query.expressions[0].replace(exp.Column(this=exp.Star(), table=previous.this.copy()))
            query.set("joins", [join.copy() for join in step.joins])
        tables.append(exp.CTE(this=query, alias=exp.TableAlias(this=sql.name(step.name))))
        previous = sql.table(step.name)
    result = sql.select([everything()], previous)
    result.set("with_", exp.With(expressions=tables))
    return result


def temporary_table(name: str, rows: exp.Query) -> exp.Expr:
    temporary = exp.Properties(expressions=[exp.TemporaryProperty()])
    return exp.Create(this=sql.table(name), kind="TABLE", replace=True, expression=rows, properties=temporary)


def load_facts(load: int, file: str, ingested_at: datetime) -> list[exp.Expr]:
    return [
        sql.named(sql.cast(sql.literal(load), INTEGER), names.LOAD),
        sql.named(sql.literal(file), names.FILE),
        sql.named(sql.literal(ingested_at), names.INGESTED_AT),
    ]
