"""Fills `{object}`, `{property}` and their kin in the query of a `sql` rule."""

import re

from sqlglot import exp

from lastro.messages import LastroError, Message
from lastro.rules import sql

_TABLE = "object|table|model"
_COLUMN = "property|column|field"
_SCHEMA = "schema|dataset"
_CATALOG = "project|catalog|database"


def _hole(names: str) -> str:
    return rf"[\"`]?\$?\{{(?:{names})\}}[\"`]?"


_HOLES = re.compile(
    rf"(?P<table>(?:{_hole(_CATALOG)}\.)?(?:{_hole(_SCHEMA)}\.)?{_hole(_TABLE)})|(?P<column>{_hole(_COLUMN)})"
    rf"|(?P<schema>{_hole(_SCHEMA)})|(?P<catalog>{_hole(_CATALOG)})"
)
_PIECES = re.compile(rf"(?P<text>'(?:[^']|'')*')|--[^\n]*|/\*.*?\*/|{_HOLES.pattern}|\"[^\"]*\"", re.DOTALL)


def filled(query: str, dialect: str, table: exp.Table, column: exp.Expr | None, home: exp.Table) -> str:
    """Each placeholder becomes a quoted name or, inside a string, the name's text. `home` gives schema and catalog."""
    parts = {
        "table": table,
        "column": column,
        "schema": sql.name(home.db) if home.db else None,
        "catalog": sql.name(home.catalog) if home.catalog else None,
    }

    def part(hole: re.Match[str]) -> exp.Expr:
        found = parts[hole.lastgroup or ""]
        if found is None:
            raise LastroError(Message("rule.empty_placeholder", placeholder=hole[0]))
        return found

    def replacement(piece: re.Match[str]) -> str:
        if piece.lastgroup is None:
            return piece[0]
        if piece.lastgroup == "text":
            if not _HOLES.search(piece[0]):
                return piece[0]
            text = _HOLES.sub(lambda hole: part(hole).name, piece[0][1:-1].replace("''", "'"))
            return sql.literal(text).sql(dialect)
        is_qualifier = piece.lastgroup == "table" and query[piece.end() : piece.end() + 1] == "."
        return (sql.name(table.name) if is_qualifier else part(piece)).sql(dialect)

    # Quotes around a placeholder are dropped, as datacontract-cli does, where only a name can be meant.
    unquoted = re.sub(rf"(?i)\b(from|join)(\s+)'(\$?\{{(?:{_TABLE})\}})'", r"\1\2\3", query)
    return _PIECES.sub(replacement, unquoted)
