"""A table as the rules read it, whichever engine holds it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sqlglot import exp

from lastro.contract.model import Table
from lastro.engines.base import Engine
from lastro.pipeline import names
from lastro.rules import sql

ALIAS = "source"
WHOLE_LINE = names.text(names.FAULT)  # the text of a row that could not be split into cells


@dataclass(frozen=True, kw_only=True)
class Dataset:
    engine: Engine
    table: Table
    rows: exp.Select  # each column that is present, under its name in the contract, and what the expressions below read
    stored: exp.Table  # the table that a contract's own SQL means
    stored_names: Mapping[str, str]  # each present column's name there
    slice: exp.Expr | None = None  # a condition on `stored`, which `rows` has applied
    unreadable: Mapping[str, exp.Expr] = field(default_factory=dict)  # by column: the row has text that did not parse
    written: Mapping[str, exp.Expr] = field(default_factory=dict)  # by column: that text
    faulty: exp.Expr | None = None  # the row could not be split into cells
    file: exp.Expr | None = None
    line: exp.Expr | None = None

    @cached_property
    def twins(self) -> dict[str, str]:
        """Each column whose name the engine would take for an earlier one's, with that one."""
        first: dict[bytes, str] = {}
        pairs = ((name, first.setdefault(name.encode().lower(), name)) for name in self.stored_names)
        return {name: twin for name, twin in pairs if name != twin and self.engine.dialect != "postgres"}

    def select(self, columns: Iterable[exp.Expr], where: exp.Expr | None = None, head: int | None = None) -> exp.Select:
        """Over only those of `rows`' columns that it reads, which on a wide table spares much planning.

        With a `head`, over only so many rows from the start.
        """
        query = sql.select(columns, where=where)
        read = {column.name for column in query.find_all(exp.Column)}
        kept = [each for each in self.rows.expressions if each.alias_or_name in read] or self.rows.expressions[:1]
        condition = self.rows.args.get("where")
        rows = sql.select((each.copy() for each in kept), self.rows.args["from_"].this, condition and condition.this)
        return query.from_(aliased(rows.limit(head, copy=False) if head else rows, ALIAS), copy=False)

    def blamed(self, condition: exp.Expr, needs: Iterable[str]) -> exp.Expr:
        """The condition, on rows whose values could be read. The others already fail for that one cause."""
        causes = [self.unreadable[name] for name in needs if name in self.unreadable]
        causes += [self.faulty] if self.faulty else []
        return sql.all_of([condition, sql.negated(sql.holds(sql.any_of(causes)))]) if causes else condition


def aliased(query: exp.Query, alias: str) -> exp.Subquery:
    return exp.Subquery(this=query.copy(), alias=exp.TableAlias(this=sql.name(alias)))
