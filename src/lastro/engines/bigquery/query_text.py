"""What can be told of a query from its text."""

import re

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError

_OPENINGS = (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN, TokenType.FROM)
# Words by which an answer changes though no table did. One that is only a column's name costs a reuse, and no more.
_FICKLE = re.compile(r"(?i)current_\w+|rand|generate_uuid|session_user|tablesample|system_time|external_query|@@?")


def is_one_query(text: str) -> bool:
    try:
        kinds = [token.token_type for token in sqlglot.tokenize(text, "bigquery")]
    except SqlglotError:
        return False
    while kinds and kinds[-1] == TokenType.SEMICOLON:
        kinds.pop()
    return bool(kinds) and kinds[0] in _OPENINGS and TokenType.SEMICOLON not in kinds


def sole_inputs(text: str) -> list[list[str]] | None:
    """The parts of the name of each table that it reads, or `None` when its answer may depend on anything else."""
    try:
        words = [token.text for token in sqlglot.tokenize(text, "bigquery") if token.token_type != TokenType.STRING]
        tree = sqlglot.parse_one(text, read="bigquery")
    except (SqlglotError, RecursionError):
        return None
    if any(map(_FICKLE.fullmatch, words)) or tree.find(exp.Anonymous):  # somebody's own function may read anything
        return None
    names = []
    for table in tree.find_all(exp.Table):
        if (
            not isinstance(table.this, exp.Identifier)
            or "*" in table.name
            or table.name.startswith("__")  # such as `__TABLES__`
            or "INFORMATION_SCHEMA" in table.sql().upper()
        ):
            return None
        if table.db or not _is_a_step(table):
            names.append([part.name for part in table.parts])
    return names


def _is_a_step(table: exp.Table) -> bool:
    """Of a WITH that it can see. In `WITH t AS (SELECT * FROM t)`, the inner one is a table."""
    inner: exp.Expr = table
    while outer := inner.parent:
        if isinstance(outer, exp.With):
            steps = outer.expressions[: inner.index]
        else:
            steps = outer.ctes if isinstance(outer, exp.Query) and not isinstance(inner, exp.With) else []
        if any(step.alias.lower() == table.name.lower() for step in steps):
            return True
        inner = outer
    return False
