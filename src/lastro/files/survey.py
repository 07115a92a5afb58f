"""Settles what `1.299`, `03/04/2026` and `03/2026` mean in each column, from the values that leave no doubt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from lastro.contract.types import INTEGER
from lastro.engines.base import Row
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Location, Message
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.pipeline.spec import Locale
from lastro.rules import sql
from lastro.rules.parsing import Spelling, dates, is_null_marker, numbers
from lastro.rules.parsing.date_patterns import java_pattern
from lastro.rules.primitives import is_shaped, matches

# What one value says about its column. "For" is a decimal comma, or the day first.
_NOTHING, _AMBIGUOUS, _FOR, _AGAINST, _MONTH, _BLANK, _UNUSUAL = range(7)


class AmbiguousError(LastroError):
    """Nothing in the file or the pipeline says how a value is to be read."""


class Tally(NamedTuple):
    values: int = 0
    ambiguous: int = 0
    for_it: int = 0
    against: int = 0
    months: int = 0
    example: str | None = None  # the first ambiguous value
    example_line: int | None = None

    @property
    def is_open(self) -> bool:
        return bool(self.ambiguous or self.months)

    @property
    def votes(self) -> set[bool]:
        return {vote for vote, count in ((True, self.for_it), (False, self.against)) if count}


def is_undeclared(field: Field) -> bool:
    if field.type.is_number:
        return field.spelling.decimal_mark is None
    return field.type.kind in ("date", "timestamp") and not field.spelling.formats


def is_doubtful(field: Field, text: exp.Expr) -> exp.Expr:
    if field.type.is_number:
        return numbers.is_ambiguous(text)
    return sql.any_of([dates.is_ambiguous(text), dates.is_month(text)])


def survey(
    engine: DuckDB, rows: exp.Query, written: Sequence[tuple[Field, exp.Expr]], *, are_few: bool = False
) -> dict[str, Tally]:
    """`written` pairs each field with its text, which is null where a person did not write it.

    The long patterns cost more to compile than a few rows do to scan, so those are first tried with the usual ones.
    """
    ordered = sorted(written, key=lambda pair: not pair[0].type.is_number)
    found = engine.fetch(_counting(rows, ordered, only_usual=are_few))
    if any(unusual for _, unusual, *_ in found):
        found = engine.fetch(_counting(rows, ordered, only_usual=False))
    return {ordered[position][0].name: Tally(*counts) for position, _, *counts in found}


def _counting(rows: exp.Query, numbers_first: Sequence[tuple[Field, exp.Expr]], *, only_usual: bool) -> exp.Query:
    """The cells are stacked in one column, since compiling the patterns for each of hundreds would take seconds."""
    line, at, text, says = map(sql.column, (names.LINE, "at", "text", "says"))
    stacks = {at: list(map(sql.literal, range(len(numbers_first)))), text: [cell.copy() for _, cell in numbers_first]}
    cells = [sql.named(exp.Explode(this=exp.Array(expressions=stack)), to.name) for to, stack in stacks.items()]
    is_number = at < sum(field.type.is_number for field, _ in numbers_first)
    of_number, of_date = (_what_it_says(text, is_number=each, only_usual=only_usual) for each in (True, False))
    said = sql.named(sql.case([(is_number, of_number)], of_date), says.name)
    stacked = sql.select([exp.Star(), said], sql.select([line, *cells], rows))
    counts = [at.copy(), sql.count_if(says.eq(_UNUSUAL)), *_counts(says, text, line)]
    return sql.select(counts, stacked).group_by(at, copy=False)


def tallying(written: Sequence[tuple[Field, exp.Expr]]) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """The same for a server: what to compute for each row, and the aggregates over that."""
    inner: list[exp.Expr] = []
    outer: list[exp.Expr] = []
    for field, text in written:
        says, shown = sql.column(field.name), sql.column(names.text(field.name))
        inner += [
            sql.named(_what_it_says(text, is_number=field.type.is_number), says.name),
            sql.named(text, shown.name),
        ]
        outer += _counts(says, shown, None)
    return inner, outer


def _counts(says: exp.Expr, text: exp.Expr, line: exp.Expr | None) -> list[exp.Expr]:
    """The fields of a `Tally`. With no lines, the example is the least value."""
    at = sql.case([(says.eq(_AMBIGUOUS), line or text)])
    return [
        exp.Count(this=sql.template("NULLIF(:says, :blank)", says=says, blank=_BLANK)),
        *(sql.cast(sql.count_if(says.eq(kind)), INTEGER) for kind in (_AMBIGUOUS, _FOR, _AGAINST, _MONTH)),
        *([sql.template("ARG_MIN(:text, :at)", text=text, at=at)] if line else []),
        exp.Min(this=at),
    ]


def tallies(fields: Sequence[Field], row: Row) -> dict[str, Tally]:
    size = len(row) // len(fields)
    return {field.name: Tally(*row[size * at : size * (at + 1)]) for at, field in enumerate(fields)}


def _what_it_says(text: exp.Expr, *, is_number: bool, only_usual: bool = False) -> exp.Expr:
    tests = [(sql.is_null(text), _BLANK), *_usual(text, is_number=is_number)]
    if not only_usual:
        tests += [*_unusual(text, is_number=is_number), (is_null_marker(text), _BLANK)]
    otherwise = _UNUSUAL if only_usual else _NOTHING
    return sql.case([(test, sql.literal(kind)) for test, kind in tests], sql.literal(otherwise))


def _usual(text: exp.Expr, *, is_number: bool) -> list[tuple[exp.Expr, int]]:
    """These spare most values the long way."""
    if is_number:
        return [
            (is_shaped(text, "-?[0-9]+"), _NOTHING),
            (is_shaped(text, "-?[1-9][0-9]{0,2}[.,][0-9]{3}"), _AMBIGUOUS),
            (is_shaped(text, r"-?(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+"), _FOR),
            (is_shaped(text, r"-?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)\.[0-9]+"), _AGAINST),
        ]
    return [
        (matches(text, "^[0-9]{4}[-/.][0-9]{2}[-/.][0-9]{2}"), _NOTHING),
        (dates.needs_order(text, day_first=True), _FOR),
        (dates.needs_order(text, day_first=False), _AGAINST),
        (dates.is_ambiguous(text), _AMBIGUOUS),
    ]


def _unusual(text: exp.Expr, *, is_number: bool) -> list[tuple[exp.Expr, int]]:
    if is_number:
        return [
            (numbers.is_ambiguous(text), _AMBIGUOUS),
            (numbers.needs_mark(text, ","), _FOR),
            (numbers.needs_mark(text, "."), _AGAINST),
        ]
    return [(dates.is_month(text), _MONTH)]


def settle(
    fields: Sequence[Field], tallies: Mapping[str, Tally], locale: Locale | None, file: str
) -> dict[str, Spelling]:
    """By the column's other values where they agree, then by the locale, then by the file's other columns."""
    spellings = {}
    own = {field.name: _votes_of(field, tallies) for field in fields}
    everyone = Counter((field.type.is_number, vote) for field in fields for vote in own[field.name])
    for field in fields:
        tally = tallies.get(field.name, Tally())
        spelling = replace(field.spelling, months=2 * tally.months > tally.values)
        if is_undeclared(field):
            is_number = field.type.is_number
            by_locale = {locale.decimal_mark == "," if is_number else locale.day_first} if locale else set()
            by_others = {vote for vote in (True, False) if everyone[is_number, vote] > (vote in own[field.name])}
            polls = (tally.votes, by_locale, by_others)
            verdict = next((votes.pop() for votes in polls if len(votes) == 1), None)
            if verdict is None and tally.ambiguous:
                raise _unsettled(field, tally, file)
            if is_number and verdict is not None:
                spelling = replace(spelling, settled_mark="," if verdict else ".")
            elif not is_number:
                spelling = replace(spelling, day_first=verdict)
        spellings[field.name] = spelling
    return spellings


def _votes_of(field: Field, tallies: Mapping[str, Tally]) -> set[bool]:
    votes = tallies.get(field.name, Tally()).votes
    if field.spelling.decimal_mark:
        votes.add(field.spelling.decimal_mark == ",")
    for parts in (java_pattern(pattern).parts for pattern in field.spelling.formats):
        if parts[:2] in (("day", "month"), ("month", "day")):
            votes.add(parts[0] == "day")
    return votes


def _unsettled(field: Field, tally: Tally, file: str) -> AmbiguousError:
    if field.type.is_number:
        message = Message("survey.ambiguous_number", column=field.label, value=tally.example)
    else:
        message = Message("survey.ambiguous_date", column=field.label, value=tally.example)
    return AmbiguousError(message, Location(file, tally.example_line))
