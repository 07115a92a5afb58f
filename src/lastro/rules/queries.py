"""Parses a person's query in their dialect, without sqlglot's warnings."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import sqlglot
from sqlglot import exp
from sqlglot.dialects.dialect import Dialects
from sqlglot.errors import SqlglotError

DIALECTS = [dialect.value for dialect in Dialects if dialect.value]
_OTHER_NAMES = {
    **dict.fromkeys(("postgresql", "pg", "cockroachdb", "cockroach", "alloydb", "greenplum"), "postgres"),
    **dict.fromkeys(("sqlserver", "mssql", "synapse"), "tsql"),
    **dict.fromkeys(("mariadb", "tidb"), "mysql"),
    "sqlite3": "sqlite",
    "glue": "spark",
}


@contextmanager
def quiet_sqlglot() -> Iterator[None]:
    logger = logging.getLogger("sqlglot")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


def parsed_statements(text: str, dialect: str) -> list[exp.Expr]:
    with quiet_sqlglot():
        return [tree for tree in sqlglot.parse(text, dialect) if tree and not isinstance(tree, exp.Semicolon)]


def parsed_query(text: str, dialect: str) -> exp.Query | exp.Values | None:
    """The last statement, since a header may come before it. `None` when that is no query that sqlglot can read."""
    try:
        trees = parsed_statements(text, dialect)
    except (SqlglotError, RecursionError):
        return None
    return trees[-1] if trees and isinstance(trees[-1], exp.Query | exp.Values) else None


def known_dialect(name: str) -> str | None:
    """sqlglot's name for a dialect, a server type or a dbt adapter."""
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    return name if name in DIALECTS else None
