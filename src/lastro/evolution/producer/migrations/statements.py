"""Cuts a script into statements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from lastro.evolution.producer.migrations.tokens import Token, tokenize, words_in
from lastro.messages import Location

# When it runs: always, only if the object is there (or is not), or on a condition that cannot be known.
Guard: TypeAlias = Literal["always", "existence", "unknown"]

ROUTINES = ("FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT", "PACKAGE")
_OTHER_OBJECTS = ("TABLE", "VIEW", "INDEX", "SCHEMA", "TYPE", "DOMAIN", "SEQUENCE", "POLICY", "RULE", "PUBLICATION")
_TSQL_STARTS = {
    "CREATE", "EXEC", "EXECUTE", "BEGIN", "END", "ELSE", "WHILE", "INSERT", "MERGE", "PRINT", "DECLARE", "COMMIT",
    "ROLLBACK", "GRANT", "TRUNCATE", "USE", "RAISERROR", "THROW", "RETURN",
}  # fmt: skip
_EXISTENCE_TESTS = {"exists", "object_id", "col_length", "columnproperty", "schema_id"}


@dataclass(frozen=True)
class Statement:
    tokens: Sequence[Token]
    script: str
    location: Location
    guard: Guard = "always"

    @cached_property
    def words(self) -> set[str]:
        """In lower case, those inside strings too. A quoted name is there whole."""
        texts = [token.text.lower() for token in self.tokens]
        return {*texts, *words_in(re.sub(r"--[^\n]*", " ", "\n".join(texts)))}

    @property
    def opening(self) -> str:
        """Enough to recognise it by. It stops before any string, which could be a password."""
        shown = next((at for at, token in enumerate(self.tokens[:8]) if token.kind == "string"), 8)
        text = " ".join(self.text_of(self.tokens[:shown]).split())
        return text if shown >= len(self.tokens) else f"{text} ..."

    def text_of(self, tokens: Sequence[Token]) -> str:
        return self.script[tokens[0].start : tokens[-1].end] if tokens else ""


def statements(script: str, path: str, dialect: str) -> Iterator[Statement]:
    for batch in _batches(tokenize(script, dialect), script):
        is_tsql = dialect in ("tsql", "fabric")
        for tokens, guard in _guarded(batch) if is_tsql else _by_semicolon(batch, dialect):
            if tokens:
                yield Statement(tokens, script, Location(path, tokens[0].line), guard)


def routine_kind(tokens: Sequence[Token]) -> str | None:
    """What a statement defines, if that has a body of code."""
    if tokens and tokens[0].word in ("CREATE", "ALTER"):
        kind = next((token.word for token in tokens[1:14] if token.word in (*ROUTINES, *_OTHER_OBJECTS)), None)
        return kind if kind in ROUTINES else None
    return None


def _batches(tokens: Sequence[Token], script: str) -> Iterator[Sequence[Token]]:
    """`GO`, or Oracle's slash, on a line of its own."""
    start, lines = 0, script.split("\n")
    for at, token in enumerate(tokens):
        may_end = token.word == "GO" or (token.word == "/" and tokens[at - 1].word == ";")
        if may_end and re.fullmatch(r"(?i)\s*(?:GO[\s\d;]*(?:--.*)?|/\s*)", lines[token.line - 1]):
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _by_semicolon(tokens: Sequence[Token], dialect: str) -> Iterator[tuple[Sequence[Token], Guard]]:
    start = 0
    while start < len(tokens):
        end = _end_of_block(tokens, start, dialect) if _opens_block(tokens[start : start + 14]) else start
        end = next((at for at in range(end, len(tokens)) if tokens[at].word == ";"), len(tokens))
        yield tokens[start:end], "always"
        start = end + 1


def _opens_block(head: Sequence[Token]) -> bool:
    first, second = head[0].word, head[1].word if head[1:] else ";"
    is_transaction = second in (";", "TRANSACTION", "WORK", "ISOLATION", "READ", "DEFERRED", "IMMEDIATE", "EXCLUSIVE")
    return (first == "BEGIN" and not is_transaction) or (first == "CREATE" and bool(routine_kind(head)))


def _end_of_block(tokens: Sequence[Token], start: int, dialect: str) -> int:
    """The semicolon after the END that closes its BEGIN. With no such pair it is an ordinary statement."""
    depth, has_begun = 0, False
    for at in range(start, len(tokens)):
        word, before = tokens[at].word, tokens[at - 1].word if at else ""
        after = tokens[at + 1].word if at + 1 < len(tokens) else ""
        if word in ("BEGIN", "CASE") and before not in ("END", "."):
            depth, has_begun = depth + 1, True
        elif word == "END" and before != "." and after not in ("IF", "LOOP", "WHILE", "REPEAT", "FOR"):
            depth -= 1
        if word == ";" and depth <= 0 and (has_begun or dialect != "oracle"):  # whose variables come before BEGIN
            return at
    return len(tokens) if depth <= 0 and has_begun else start


def _guarded(batch: Sequence[Token]) -> Iterator[tuple[Sequence[Token], Guard]]:
    """T-SQL's statements, each with what the IFs around it ask."""
    if routine_kind(batch):
        yield batch, "always"
        return
    blocks: list[Guard] = []
    pending: Guard | None = None
    for tokens in _without_semicolons(batch):
        first, second = tokens[0].word, tokens[1].word if tokens[1:] else ""
        guard, pending = pending or (blocks[-1] if blocks else "always"), None
        if first in ("IF", "ELSE", "WHILE"):
            tests_existence = first == "IF" and any(token.word.lower() in _EXISTENCE_TESTS for token in tokens)
            pending = "existence" if tests_existence and guard != "unknown" else "unknown"
        elif first == "BEGIN" and second not in ("TRAN", "TRANSACTION"):
            blocks.append("unknown" if second == "CATCH" else guard)
        elif first == "END":
            del blocks[-1:]
        else:
            yield tokens, guard


def _without_semicolons(batch: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = depth = 0
    cases = 0
    words = [token.word for token in batch]
    for at, word in enumerate(words):
        before, after = words[at - 1] if at else "", words[at + 1] if at + 1 < len(words) else ""
        if not depth and not cases and (word == ";" or _starts_statement(word, before, after, words[start])):
            if start < at:
                yield batch[start:at]
            start = at + (word == ";")
        depth += (word == "(") - (word == ")")
        cases += (word == "CASE") - (word == "END" and cases > 0)
    if start < len(batch):
        yield batch[start:]


def _starts_statement(word: str, before: str, after: str, current: str) -> bool:
    if before in (".", "@", "GRANT", "DENY", "REVOKE", "OR", ","):
        return False
    if word in ("ALTER", "DROP"):
        return after in (*ROUTINES, *_OTHER_OBJECTS, "DATABASE", "SYNONYM", "ROLE", "USER")
    if word == "IF":
        return before not in (*ROUTINES, *_OTHER_OBJECTS, "COLUMN", "CONSTRAINT")
    if word in ("UPDATE", "DELETE"):
        return before != "ON"
    if word == "SET":
        return current != "UPDATE" and before not in ("UPDATE", "DELETE") and after != "("
    if word == "SELECT":
        is_continued = before in ("AS", "UNION", "ALL", "EXCEPT", "INTERSECT") or current in (
            "INSERT",
            "WITH",
            "CREATE",
        )
        return not is_continued
    return word in _TSQL_STARTS
