"""The rules that exist only once a contract has met its data."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlglot import exp

from lastro.messages import Message
from lastro.results.check import Status
from lastro.rules.model import RowRule, Rule, UnrunRule


@dataclass(frozen=True, kw_only=True)
class SettledRule(Rule):
    """Its verdict needs no row."""

    status: Status
    wording: Message


@dataclass(frozen=True, kw_only=True)
class ReadingRule(RowRule):
    """The data's text can be read. Unlike other row rules, it applies to the rows that cannot."""

    shown: exp.Expr  # in a sample


@dataclass(frozen=True, kw_only=True)
class LookupRule(RowRule):
    """A row rule that reads another table, and so has a query of its own."""


def identity(rule: Rule) -> dict[str, Any]:
    """What all kinds of rule have, from which to make one of another kind."""
    return {field.name: getattr(rule, field.name) for field in fields(Rule)}


def unrun(rule: Rule, reason: Message, cause: Literal["prose", "foreign", "broken"] = "prose") -> UnrunRule:
    """By default the result is no worse for it, since another check already tells the cause."""
    return UnrunRule(**identity(rule), reason=reason, cause=cause)
