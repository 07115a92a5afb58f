"""A replayed column as a contract's, with its type and the parts of it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.contract.model import Column
from lastro.contract.reading import node_of
from lastro.contract.types import DataType
from lastro.evolution.producer.migrations import relation
from lastro.evolution.producer.migrations.tokens import Token
from lastro.evolution.producer.type_names import type_in
from lastro.interop.importers.sql.database import Database
from lastro.interop.naming import logical_name
from lastro.messages import Location
from lastro.rules import sql


def own_type(column: relation.Column) -> str:
    """The name of its enum or domain, if it has one."""
    return (column.type_name or "").rpartition(".")[2]


def column_of(made: relation.Column, database: Database) -> Column:
    domain = database.types.get(own_type(made))
    written = (domain and domain.type_name) or made.type_name
    tokens = database.type_tokens.get(written or "", ())
    values = database.enums.get(own_type(made))
    if values:
        written = own_type(made)  # as the database names it from inside its schema
    elif tokens and tokens[0].word == "ENUM":
        values, written = [token.text for token in tokens if token.kind == "string"], "enum"
    column = _typed(made.name, written, made.type, made.location)
    if made.type and made.type.is_nested and (tree := _parsed(tokens, database.dialect)):
        column = _with_parts(column, tree, database.dialect)
    constraints = {"required": node_of(True, made.location)} if made.nullable is False else {}
    if values:
        constraints["enum"] = node_of(
            [node_of(database.as_written(value), made.location) for value in values], made.location
        )
    return replace(column, description=database.description(made), constraints=constraints)


def _typed(name: str, written: str | None, held: DataType | None, location: Location) -> Column:
    logical = logical_name(held) if held else None
    return Column(name=name, location=location, logical_type=logical, physical_type=written)


def _parsed(tokens: Sequence[Token], dialect: str) -> exp.DataType | None:
    words = (sql.name(token.text).sql(dialect) if token.kind == "quoted" else token.text for token in tokens)
    try:
        return exp.DataType.build(" ".join(words), dialect)
    except (SqlglotError, ValueError, RecursionError):
        return None


def _with_parts(column: Column, tree: exp.DataType, dialect: str) -> Column:
    def part(name: str, inner: exp.DataType) -> Column:
        written = inner.sql(dialect).lower()
        return _with_parts(_typed(name, written, type_in(dialect, written), column.location), inner, dialect)

    inside = tree.expressions
    if tree.this == exp.DType.STRUCT:
        fields = tuple(part(each.name, each.kind) for each in inside if isinstance(each, exp.ColumnDef) and each.kind)
        return replace(column, columns=fields, physical_type=tree.sql(dialect))
    if not inside or not all(isinstance(each, exp.DataType) for each in inside):
        return column
    keys, items = part("key", inside[0]) if tree.this == exp.DType.MAP else None, part("item", inside[-1])
    return replace(column, keys=keys, items=items if keys or inside[-1].expressions else None)  # or the type says all
