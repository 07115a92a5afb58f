"""What can be told of a query from its text."""

import re

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError

from lastro.rules import sql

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
        if not sql.names_cte(table):
            names.append([part.name for part in table.parts])
    return names


def tables_in(text: str) -> list[list[str]]:
    """The parts of the name of each table that it reads. None are known of a text that cannot be parsed."""
    try:
        tables = sqlglot.parse_one(text, read="bigquery").find_all(exp.Table)
    except (SqlglotError, RecursionError):
        return []
    return [[part.name for part in table.parts] for table in tables if table.db]
