"""A cursor over sqlglot's tokens.

Its parser gives up on much everyday DDL and returns the text whole, so only queries go through it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, Self

from sqlglot import Dialect, TokenType
from sqlglot.tokens import Tokenizer

_WORD = re.compile(r"[\w$#@]+")


class UnreadableError(Exception):
    """The statement is not written in a way that is understood."""


@dataclass(frozen=True)
class Token:
    kind: Literal["plain", "quoted", "string"]
    text: str
    start: int
    end: int
    line: int

    @property
    def word(self) -> str:
        """As a keyword or a sign, which nothing in quotes is."""
        return self.text.upper() if self.kind == "plain" else ""


def tokenize(script: str, dialect: str) -> list[Token]:
    line_starts = [0, *(found.end() for found in re.finditer("\n", script))]
    tokens = []
    for token in _tokenizer(dialect)(dialect).tokenize(script):
        start, end, line = token.start, token.end + 1, bisect_right(line_starts, token.start)
        if token.token_type == TokenType.IDENTIFIER:
            tokens.append(Token("quoted", token.text, start, end, line))
        elif token.token_type.name.endswith("STRING"):
            tokens.append(Token("string", token.text, start, end, line))
        else:  # sqlglot joins some keywords, such as PRIMARY KEY
            tokens += [Token("plain", word, start, end, line) for word in token.text.split()]
    return tokens


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


@cache
def _tokenizer(dialect: str) -> type[Tokenizer]:
    """One that does not swallow what follows DO, RENAME or EXECUTE."""
    return type("WholeTokenizer", (Dialect.get_or_raise(dialect).tokenizer_class,), {"COMMANDS": set()})


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._tokens)

    @property
    def rest(self) -> Sequence[Token]:
        return self._tokens[self._at :]

    def peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].word if self._at + ahead < len(self._tokens) else ""

    def sees(self, *phrases: str) -> bool:
        return any(all(self.peek(at) == word for at, word in enumerate(phrase.split())) for phrase in phrases)

    def take(self, *phrases: str) -> str | None:
        """Passes the first of these phrases that comes next."""
        phrase = next((phrase for phrase in phrases if self.sees(phrase)), None)
        self._at += len(phrase.split()) if phrase else 0
        return phrase

    def need(self, *phrases: str) -> None:
        if not self.take(*phrases):
            raise UnreadableError

    def token(self) -> Token:
        if not self:
            raise UnreadableError
        self._at += 1
        return self._tokens[self._at - 1]

    def name(self) -> Token:
        token = self.token()
        if token.kind == "plain" and not _WORD.fullmatch(token.text):
            raise UnreadableError
        return token

    def dotted_name(self) -> list[Token]:
        parts = [self.name()]
        while self.take(". .", "."):
            parts.append(self.name())
        return parts

    def skip(self) -> None:
        """Passes one token, or one bracket or `STRUCT<...>` with all that it holds."""
        if end := self._end_of_nested_type():
            self._at = end
            return
        depth = 0
        while True:
            word = self.token().word
            depth += (word in ("(", "[")) - (word in (")", "]"))
            if depth <= 0:
                return

    def _end_of_nested_type(self) -> int | None:
        """`None` also for a comparison, such as `map < 3`."""
        if self.peek(1) != "<" or self.peek() not in ("STRUCT", "MAP", "ARRAY") or self.peek(2)[:1].isdigit():
            return None
        depth = 0
        for at in range(self._at + 1, len(self._tokens)):
            word = self._tokens[at].word
            depth += {"<": 1, ">": -1, ">>": -2}.get(word, 0)
            if depth <= 0:
                return at + 1
        return None

    def until(self, *phrases: str) -> Self:
        """What comes before the first of these outside brackets, or else all that is left."""
        start = self._at
        while self and not self.sees(*phrases):
            self.skip()
        return type(self)(self._tokens[start : self._at])

    def find(self, *phrases: str) -> str | None:
        self.until(*phrases)
        return self.take(*phrases)

    def has(self, *phrases: str) -> bool:
        return bool(type(self)(self.rest).find(*phrases))

    def bracketed(self) -> Self:
        self.need("(")
        inside = self.until(")")
        self.need(")")
        return inside

    def items(self) -> Iterator[Self]:
        """The parts between commas."""
        start = self._at
        while self:
            if self.peek() == ",":
                yield type(self)(self._tokens[start : self._at])
                start = self._at + 1
            self.skip()
        if start < self._at:
            yield type(self)(self._tokens[start : self._at])
