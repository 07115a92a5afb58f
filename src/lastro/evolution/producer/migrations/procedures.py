"""Code that only the database can run: blocks, functions, and SQL that is built as text."""

import re

from lastro.evolution.producer.migrations.altering import Alteration
from lastro.evolution.producer.migrations.catalog import Catalog, Name
from lastro.evolution.producer.migrations.statements import ROUTINES, Statement, routine_kind
from lastro.evolution.producer.migrations.tokens import Cursor, UnreadableError
from lastro.messages import Message, Notice

# The text ends, or has a hole, where the table's name should be.
_BUILT_NAME = re.compile(
    r"\b(?:ALTER|DROP|RENAME)\s+(?:MATERIALIZED\s+)?(?:TABLE|VIEW)\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?"
    r"(?:[\w\"\[\]]+\.)?[\"`\[]?(?:%|'|$)",
    re.IGNORECASE,
)
_RESHAPES = re.compile(r"\b(?:ALTER|DROP|RENAME|CREATE)\s+(?:\w+\s+){0,3}(?:TABLE|VIEW)\b|\bsp_rename\b", re.IGNORECASE)
_REACHES_TABLES = re.compile(r"\b(?:ALTER|DROP)\s+(?:SCHEMA|TYPE|DOMAIN|OWNED)\b", re.IGNORECASE)
_RUNS_TEXT = {"execute", "exec", "sp_executesql", "prepare"}
_HARMLESS_CALL = re.compile(r"sp_(?:add|update|drop)extendedproperty|sp_refreshview|sp_recompile", re.IGNORECASE)


class Procedures:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._reshaping: dict[str, Statement] = {}  # the routines whose bodies change tables

    def define(self, statement: Statement) -> None:
        """A trigger either calls a function, which is judged by itself, or cannot change a table's columns."""
        if routine_kind(statement.tokens) == "TRIGGER":
            return
        cursor = Cursor(statement.tokens)
        cursor.find(*ROUTINES)
        cursor.take("IF NOT EXISTS")
        name = cursor.dotted_name()[-1].text.lower()
        calls_one = bool(statement.words & (self._reshaping.keys() - {name}))
        if calls_one or _RESHAPES.search(_code(statement)):
            self._reshaping[name] = statement
        if calls_one or _may_reshape(statement):
            self._doubt(statement, statement.words)

    def block(self, statement: Statement) -> None:
        """It runs now, and may call a routine that no migration shows."""
        if _may_reshape(statement) or statement.words & {"call", "perform"}:
            self._doubt(statement, statement.words)
        self._follow(statement)

    def query(self, statement: Statement) -> None:
        """A SELECT or a SET changes nothing, unless it calls a routine that does or builds such a statement."""
        if _RESHAPES.search(_code(statement)):
            self._doubt(statement, statement.words)
        self._follow(statement)

    def call(self, statement: Statement) -> None:
        cursor = Cursor(statement.tokens)
        if cursor.find("SP_RENAME"):
            self._sp_rename(statement, cursor)
        elif not any(map(_HARMLESS_CALL.fullmatch, statement.words)):
            self.block(statement)

    def _follow(self, statement: Statement) -> None:
        called = [self._reshaping[name] for name in statement.words & self._reshaping.keys()]
        for routine in called:
            self._doubt(statement, statement.words | routine.words)
        is_given_a_table = any(self._catalog.named_in(statement.words))
        if _builds_name(statement) or (any(map(_builds_name, called)) and not is_given_a_table):
            self._catalog.anywhere.append(Notice(Message("producer.variable_name"), statement.location))

    def _sp_rename(self, statement: Statement, cursor: Cursor) -> None:
        given = {}
        for parameter, item in zip(("OBJNAME", "NEWNAME", "OBJTYPE"), cursor.items(), strict=False):
            if item.take("@") and item.peek(1) == "=":
                parameter = item.token().word
                item.token()
            elif item.rest and item.rest[-1].kind == "plain" and parameter != "OBJTYPE":
                self._catalog.anywhere.append(Notice(Message("producer.variable_name"), statement.location))
                return
            given[parameter] = item.token().text
        if not {"OBJNAME", "NEWNAME"} <= given.keys():
            raise UnreadableError
        catalog, kind, new = self._catalog, given.get("OBJTYPE", "").upper(), given["NEWNAME"]
        parts = [part.strip('[]"') for part in re.findall(r'\[[^\]]*\]|"[^"]*"|[^.]+', given["OBJNAME"])] or [""]
        owner = catalog.find(catalog.name_of(parts[:-1])) if parts[1:] else None
        if parts[1:] and (kind == "COLUMN" or (not kind and owner and owner.column(parts[-1]))):
            relation = catalog.existing(catalog.name_of(parts[:-1]), statement.location)
            if relation is None:
                raise UnreadableError
            Alteration(catalog, statement, relation).rename_column(parts[-1], new)
        elif kind in ("", "OBJECT") and not owner:
            relation = catalog.existing(catalog.name_of(parts), statement.location)
            if relation:
                Alteration(catalog, statement, relation).rename_table(Name(None, new))

    def _doubt(self, statement: Statement, words: set[str]) -> None:
        self._catalog.doubt(words, Notice(Message("producer.code", statement=statement.opening), statement.location))


def _code(statement: Statement) -> str:
    return re.sub(r"--[^\n]*", " ", statement.text_of(statement.tokens))


def _may_reshape(statement: Statement) -> bool:
    """Code that only reads and writes rows leaves the columns alone."""
    code = _code(statement)
    return bool(_RESHAPES.search(code) or _REACHES_TABLES.search(code) or statement.words & _RUNS_TEXT)


def _builds_name(statement: Statement) -> bool:
    return bool(_BUILT_NAME.search(_code(statement)))
