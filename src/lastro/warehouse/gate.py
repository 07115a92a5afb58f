"""The check before publishing, on the table that is about to be Silver."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, cast

import sqlglot
from sqlglot import ErrorLevel, exp
from sqlglot.errors import SqlglotError

from lastro.check.gate import judge_stored, silver_rows
from lastro.contract.model import Table
from lastro.engines.base import Engine, Row
from lastro.messages import LastroError, Message, Notice
from lastro.refine import guards
from lastro.results.check import Check
from lastro.rules import sql
from lastro.rules.model import Rule
from lastro.warehouse.site import Site, is_same


class _Redirected:
    """The engine, on which a contract's own SQL finds the draft wherever it names Silver."""

    def __init__(self, site: Site, table: Table, draft: exp.Table) -> None:
        self._engine = site.engine
        self._names = [site.silver, *(site.engine.locate([name]) for name in (table.name, table.stored_name))]
        self._draft = draft

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        if any(table.name.lower() in text.lower() for table in self._names):
            try:
                text = ";".join(self._redirected(each) for each in sqlglot.parse(text, self._engine.dialect) if each)
            except SqlglotError:
                raise LastroError(Message("warehouse.opaque_rule")) from None
        return self._engine.fetch_as_written(text, limit)

    def _redirected(self, query: exp.Expr) -> str:
        for table in list(query.find_all(exp.Table)):
            if table.name and any(is_same(table, name) for name in self._names) and not sql.names_cte(table):
                draft = self._draft.copy()
                draft.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this.copy()))
                table.replace(draft)
        return query.sql(self._engine.dialect, unsupported_level=ErrorLevel.RAISE)


def check_draft(
    site: Site,
    table: Table,
    rules: Sequence[Rule],
    draft: exp.Table,
    now: datetime,
    tell: Callable[[Sequence[Check]], object],
) -> tuple[list[Message], list[Notice]]:
    """What halts the run, and what warns."""
    checks = judge_stored(cast(Engine, _Redirected(site, table, draft)), draft, table, rules, now=now) if rules else []
    tell(checks)
    return guards.verdicts(
        rules, checks, lambda rule: guards.repeated_key(site.engine, rule, silver_rows(table, draft))
    )
