"""Reads the bits of SQL in a test's arguments, and refuses any whose meaning could change on the way through a tree."""

import re

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.dbt.profile import ANY_DATABASE, ANY_SCHEMA


class UnfusableError(Exception):
    """The test stays with dbt."""


# No division: lastro's DuckDB makes an error of what dbt's makes an infinity.
_VALUES = {
    *(exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Paren, exp.Neg, exp.Add, exp.Sub, exp.Mul),
    *(exp.Cast, exp.DataType, exp.Coalesce, exp.Lower, exp.Upper, exp.Abs, exp.CurrentDate),
}
_COMPARISONS = {exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between, exp.Is, exp.Like}
_LOGIC = {exp.And, exp.Or, exp.Not}
_CASTS = {exp.DType.DATE, exp.DType.INT, exp.DType.BIGINT, exp.DType.TEXT}
# Jinja, a call that dbt takes for Jinja, a comment, an escape, or a name that is each tenant's own.
_NOT_PLAIN = re.compile(
    rf"\{{[{{%#]|^\s*(?:env_var|ref|var|source|doc)\s*\(|--|/\*|[\\;\0]|{ANY_DATABASE}|{ANY_SCHEMA}"
)
_WORD = re.compile(r"'(?:[^']|'')*'|\"[^\"]*\"|[\w.]+|[^\w\s.()'\",:]+")
_RESPELLED = {"!=": "<>", "integer": "int", "varchar": "text"}


def written(value: object) -> str:
    """A YAML value as Jinja prints it into SQL."""
    # The manifest spells a YAML timestamp with a `T`, and Jinja does not.
    if not isinstance(value, str | int | float) or re.match(r"\d{4}-\d\d-\d\dT", str(value)):
        raise UnfusableError
    if _NOT_PLAIN.search(str(value).strip()):
        raise UnfusableError
    return str(value)


def condition(text: object, dialect: str) -> exp.Expr:
    source = written(text)
    try:
        tree = sqlglot.parse_one(source, read=dialect)
        printed = tree.sql(dialect)
    except (SqlglotError, RecursionError):
        raise UnfusableError from None
    # sqlglot forgives and translates, as with a reserved word for a name, where the database would refuse.
    if not all(map(_is_understood, tree.walk())) or _words(printed) != _words(source):
        raise UnfusableError
    return tree


def value(text: object, dialect: str) -> exp.Expr:
    """One that an operator beside it cannot split."""
    tree = condition(text, dialect)
    if type(tree) not in _VALUES:
        raise UnfusableError
    return tree


def column(text: object, dialect: str) -> exp.Expr:
    tree = condition(text, dialect)
    if not isinstance(tree, exp.Column):
        raise UnfusableError
    return tree


def table(text: str, dialect: str) -> exp.Table:
    try:
        tree = sqlglot.parse_one(text, read=dialect, into=exp.Table)
    except SqlglotError:
        raise UnfusableError from None
    if tree.sql(dialect) != text or tree.alias:
        raise UnfusableError
    return tree


def _is_understood(node: exp.Expr) -> bool:
    if isinstance(node, exp.Column) and node.table:
        return False
    if isinstance(node, exp.DataType):
        return node.this in _CASTS and not node.expressions
    if isinstance(node, exp.In) and not node.expressions:
        return False
    if type(node) in _VALUES:
        return True
    # Engines differ on how a chain of comparisons binds.
    is_chained = not (node.parent is None or isinstance(node.parent, exp.Paren) or type(node.parent) in _LOGIC)
    return type(node) in _COMPARISONS | _LOGIC and not is_chained


def _words(text: str) -> list[str]:
    """In any order, since `a NOT IN (1)` prints as `NOT a IN (1)`, and `a::date` as a CAST."""
    words = (word if word[0] in "'\"" else word.lower() for word in _WORD.findall(text))
    return sorted(_RESPELLED.get(word, word) for word in words if word not in ("cast", "as"))
