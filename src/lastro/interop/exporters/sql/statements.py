"""A planned table as the statements that make it."""

import re
from collections.abc import Iterator

from sqlglot import exp

from lastro.interop.exporters.sql.dialects import Dialect
from lastro.interop.exporters.sql.plan import Field, Plan
from lastro.messages import formats
from lastro.rules import sql

_BIGQUERY_COLUMN_TEXT, _BIGQUERY_TABLE_TEXT = 1024, 16_384  # the longest descriptions


def creation(plan: Plan, dialect: Dialect) -> Iterator[str]:
    columns = [_column(field, dialect) for field in plan.fields.values()]
    # Each is printed apart, or the layout would indent the lines of a text inside it.
    parts = ",\n".join("  " + part.sql(dialect.name) for part in (*columns, *plan.constraints))
    head = exp.Create(kind="TABLE", this=plan.place.copy()).sql(dialect.name)
    yield "\n".join([f"{head} (\n{parts}\n)", *(each.sql(dialect.name) for each in _properties(plan, dialect))])
    if dialect.name in ("postgres", "duckdb"):
        if plan.table.description:
            yield _comment("TABLE", plan.place.copy(), plan.table.description, dialect)
        for field in plan.fields.values():
            if field.column.description:
                column = exp.Dot.build([*(part.copy() for part in plan.place.parts), sql.name(field.name)])
                yield _comment("COLUMN", column, field.column.description, dialect)


def additions(plan: Plan, dialect: Dialect) -> Iterator[str]:
    for constraint in plan.later:
        action = exp.AddConstraint(expressions=[constraint])
        yield exp.Alter(kind="TABLE", this=plan.place.copy(), actions=[action]).sql(dialect.name)


def _comment(kind: str, subject: exp.Expr, text: str, dialect: Dialect) -> str:
    return exp.Comment(kind=kind, this=subject, expression=dialect.text(text.strip())).sql(dialect.name)


def _column(field: Field, dialect: Dialect) -> exp.Expr:
    marks: list[exp.Expr] = [exp.NotNullColumnConstraint()] if field.not_null else []
    if (text := field.column.description) and dialect.is_spark:
        marks.append(exp.CommentColumnConstraint(this=dialect.text(text.strip())))
    elif text and dialect.name == "bigquery":
        marks.append(_described(text, _BIGQUERY_COLUMN_TEXT, dialect))
    constraints = [exp.ColumnConstraint(kind=mark) for mark in marks]
    return exp.ColumnDef(this=sql.name(field.name), kind=exp.Var(this=field.type), constraints=constraints)


def _described(text: str, most: int, dialect: Dialect) -> exp.Expr:
    shown = dialect.text(formats.cut(text.strip(), most))
    return exp.Properties(expressions=[exp.Property(this=exp.var("description"), value=shown)])


def _properties(plan: Plan, dialect: Dialect) -> Iterator[exp.Expr]:
    text = plan.table.description
    if dialect.name == "databricks":
        yield exp.FileFormatProperty(this=exp.var("DELTA"))
    if text and dialect.is_spark:
        yield exp.SchemaCommentProperty(this=dialect.text(text.strip()))
    if text and dialect.name == "bigquery":
        yield _described(text, _BIGQUERY_TABLE_TEXT, dialect)
    if dialect.name == "databricks" and any(re.search(r"[ ,;{}()=]", field.name) for field in plan.fields.values()):
        mapping = exp.Property(this=sql.literal("delta.columnMapping.mode"), value=sql.literal("name"))
        yield exp.Properties(expressions=[mapping])  # without which Delta refuses such a name
