"""The kinds of rule. Each says what to measure; `test` counts with it, and `run` quarantines with it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlglot import exp

from lastro.contract.model import Severity
from lastro.messages import Location, Message
from lastro.rules.thresholds import NONE_ALLOWED, Threshold


@dataclass(frozen=True, kw_only=True)
class Rule:
    id: str  # `vendas.uf.format`, or the rule's own id or name
    kind: str  # the contract's word for it, such as `format` or `nullValues`
    table: str
    location: Location
    column: str | None = None  # a path when nested: `items[].sku`
    needs: tuple[str, ...] = ()  # the top-level columns that it reads, by their names in the contract
    severity: Severity = "error"
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RowRule(Rule):
    violation: exp.Expr  # true for a bad row; null counts as good
    demand: Message
    threshold: Threshold = NONE_ALLOWED


@dataclass(frozen=True, kw_only=True)
class KeyRule(Rule):
    """Counts surplus rows: a, a, a is 2. A key that is wholly null is no duplicate."""

    key: tuple[exp.Expr, ...]
    demand: Message
    threshold: Threshold = NONE_ALLOWED


@dataclass(frozen=True, kw_only=True)
class RowCountRule(Rule):
    threshold: Threshold


@dataclass(frozen=True, kw_only=True)
class QueryRule(Rule):
    query: str  # as written, with its placeholders
    threshold: Threshold
    description: str | None = None
    dialect: str | None = None  # when it is not the server's


@dataclass(frozen=True, kw_only=True)
class ForeignKeyRule(Rule):
    targets: tuple[str, ...]  # as the contract writes them, one for each of `needs`


@dataclass(frozen=True, kw_only=True)
class AgeRule(Rule):
    """The newest value, or for retention the oldest, is at most this old."""

    of: Literal["newest", "oldest"]
    limit: timedelta
    zone: str | None = None


@dataclass(frozen=True, kw_only=True)
class UnrunRule(Rule):
    """A promise that lastro cannot check. It is listed with the reason, and never counted as passed."""

    reason: Message
    # prose: nobody could run it; foreign: it is for another tool; broken: it should run, and cannot
    cause: Literal["prose", "foreign", "broken"]
