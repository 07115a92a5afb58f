"""Decides, for every promise of a contract, how it will be checked or why it cannot be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.check import conformity, references
from lastro.check.binding import Reading, dataset_of, readings
from lastro.check.dataset import Dataset
from lastro.check.prospect import Prospect
from lastro.check.request import Request
from lastro.check.rule_kinds import SettledRule, unrun
from lastro.check.sources.opener import ClashError, Opener
from lastro.check.sources.servers import only_server, server_named
from lastro.check.sources.source import MissingTableError, Source
from lastro.check.structure import Structure, about
from lastro.check.window import Window, window_for
from lastro.contract.model import Contract, Server, Table
from lastro.contract.types import column_type
from lastro.engines.base import StoredColumn
from lastro.engines.metering import facts_of
from lastro.messages import LastroError, Message
from lastro.rules.compiler import table_rules, with_distinct_ids
from lastro.rules.constraints import InapplicableError
from lastro.rules.model import AgeRule, ForeignKeyRule, KeyRule, QueryRule, RowRule, Rule, UnrunRule

_FOR_ANY_TYPE = ("present", "type", "undeclared", "required", "nullValues", "sql", "text", "custom")


class Plan(NamedTuple):
    table: Table
    rules: list[Rule]
    left_out: int = 0
    source: Source | None = None
    dataset: Dataset | None = None
    window: Window | None = None  # which `dataset` has applied
    whole: Dataset | None = None  # the same without it


def home_server(contract: Contract, request: Request) -> Server | None:
    """Whoever gives a file expects no connection, so a server that was not asked for must then be local."""
    if request.server:
        return server_named(contract, request.server)
    if not request.data:
        return only_server(contract)
    return next((each for each in contract.servers if each.type == "local" and not contract.servers[1:]), None)


class Planner:
    def __init__(self, prospect: Prospect, request: Request, server: Server | None, opener: Opener) -> None:
        self._prospect = prospect
        self._contract = prospect.contract
        self._request = request
        self._server = server
        self._opener = opener
        self._sources: dict[tuple[Path, str], Source | LastroError | None] = {}

    def plans(self) -> list[Plan]:
        selection, tables = self._request.selection, self._prospect.tables
        for table, foreseen in tables:  # first, so that each takes its own name in SQL
            if selection.may_take(foreseen):
                self._source(self._contract, table)
        for rule in filter(selection.takes, self._prospect.rules):
            self._open_what_it_reads(rule)
        self._opener.confine()
        return [
            self._plan(table, foreseen) if selection.may_take(foreseen) else Plan(table, [], len(foreseen))
            for table, foreseen in tables
        ]

    def _open_what_it_reads(self, rule: Rule) -> None:
        if isinstance(rule, ForeignKeyRule) and isinstance(
            target := self._prospect.targets[rule.targets], references.Target
        ):
            self._source(target.contract, target.table)
        if isinstance(rule, QueryRule):
            for table in self._contract.tables:
                if table.name.lower() in rule.query.lower() or table.stored_name.lower() in rule.query.lower():
                    self._source(self._contract, table)

    def _source(self, contract: Contract, table: Table) -> Source | LastroError | None:
        key = Path(contract.location.path).resolve(), table.name
        if key not in self._sources:
            try:
                self._sources[key] = self._open(contract, table)
            except ClashError:
                raise
            except LastroError as error:
                self._sources[key] = type(error)(self._opener.secrets.scrubbed(error.message), error.location)
        return self._sources[key]

    def _open(self, contract: Contract, table: Table) -> Source | None:
        if given := self._request.data_for(contract, table):
            return self._opener.given(given, table)
        is_ours = contract is self._contract or self._request.one_server
        server = self._server if is_ours else self._server_of_another(contract)
        return self._opener.on_server(server, table) if server else None

    def _server_of_another(self, contract: Contract) -> Server | None:
        """Its server of the same name, or else its only one. A contract with none lives in our database."""
        ours = self._server
        if ours and (twin := next((each for each in contract.servers if each.name == ours.name), None)):
            return twin
        if not contract.servers:
            return ours if ours and ours.type not in ("local", "s3") else None
        server = only_server(contract)
        return server if server.type == "local" or (ours and ours.type != "local") else None

    def _plan(self, table: Table, foreseen: Sequence[Rule]) -> Plan:
        source = self._source(self._contract, table)
        try:
            if not isinstance(source, Source):
                return self._without_data(table, foreseen, source)
            facts = facts_of(source.engine, source.table)
            partition = facts.partition if facts else None
            read = readings(source.types.for_rules(table, source.columns) if source.types else table, source)
            whole = self._sliced(table, source, read)
            window = window_for(self._request.windows, (table.name, table.stored_name, source.table.name), partition)
            dataset = self._recent(window, partition, table, source, read) if window else whole
        except LastroError as error:
            return self._without_data(table, foreseen, error)
        rules = _in_contract_order(table, with_distinct_ids(self._rules(dataset, source, read)))
        chosen = self._selected(rules)
        ready = [self._ready(rule, dataset, read) for rule in chosen]
        if window:
            ready = [_within(window, rule) for rule in ready]
        elif facts and facts.needs_filter and partition and dataset.slice is None:
            reason = Message("bigquery.needs_filter", table=table.stored_name, column=partition.name)
            ready = [unrun(r, reason, "broken") if isinstance(r, RowRule | KeyRule | AgeRule) else r for r in ready]
        return Plan(table, ready, len(rules) - len(chosen), source, dataset, window, whole)

    def _rules(self, dataset: Dataset, source: Source, read: dict[str, Reading]) -> Iterator[Rule]:
        contract, table = self._contract, dataset.table
        if types := source.types:
            yield from types.size_rules(table, source.columns)
            dataset = replace(dataset, table=types.for_shape(table, source.columns))
            written, table = table, types.for_rules(table, source.columns)
            contract = replace(contract, tables=tuple(table if each is written else each for each in contract.tables))
        yield from Structure(dataset, source, read, strict=self._request.strict).rules()
        read_as = {name: reading.type for name, reading in read.items()}
        yield from table_rules(contract, table, read_as, [name for name in read if read[name].is_document])

    def _recent(
        self, window: Window, partition: StoredColumn | None, table: Table, source: Source, read: dict[str, Reading]
    ) -> Dataset:
        stored = replace(window, column=read[window.column].stored.name) if window.column in read else window
        return dataset_of(
            table, source, read, stored.condition(table.name, source.columns, partition, self._request.now)
        )

    def _sliced(self, table: Table, source: Source, read: dict[str, Reading]) -> Dataset:
        if self._request.where is None:
            return dataset_of(table, source, read, None)
        dataset = dataset_of(table, source, read, _condition(self._request.where, source.engine.dialect))
        try:
            source.engine.describe(dataset.rows)
        except LastroError as error:
            raise LastroError(Message("check.where_failed", cause=error.message)) from None
        return dataset

    def _selected(self, rules: Sequence[Rule]) -> list[Rule]:
        """With the failure of any column that a selected rule needs, or it would be skipped for no visible reason."""
        taken = {rule.id for rule in rules if self._request.selection.takes(rule)}
        needed = {
            name for rule in rules if rule.id in taken and not isinstance(rule, SettledRule) for name in rule.needs
        }
        return [rule for rule in rules if rule.id in taken or (_has_failed(rule) and rule.column in needed)]

    def _without_data(self, table: Table, foreseen: Sequence[Rule], error: LastroError | None) -> Plan:
        rules = [rule for rule in with_distinct_ids(foreseen) if self._request.selection.takes(rule)]
        if error is None:
            reason = Message("check.data_not_given", table=table.name)
            return Plan(table, [unrun(rule, reason, "foreign") for rule in rules], len(foreseen) - len(rules))
        if isinstance(error, MissingTableError):
            cause = SettledRule(**about(table, "present"), status="failed", wording=error.message)
        else:
            place = Message("check.at", place=str(error.location)) if error.location else None
            wording = Message("check.data_unread", table=table.name, place=place, cause=error.message)
            cause = SettledRule(**about(table, "data"), status="error", wording=wording)
        reason = Message("check.no_data", table=table.name)
        return Plan(table, [cause, *(unrun(rule, reason) for rule in rules)], len(foreseen) - len(rules))

    def _ready(self, rule: Rule, dataset: Dataset, read: dict[str, Reading]) -> Rule:
        if isinstance(rule, SettledRule) or (isinstance(rule, UnrunRule) and rule.cause == "broken"):
            return rule
        for name in rule.needs:
            if name not in read:
                return unrun(rule, Message("rule.column_absent", column=name))
            if twin := dataset.twins.get(name):
                return unrun(rule, Message("check.case_twins", column=name, twin=twin), "broken")
            if rule.kind not in _FOR_ANY_TYPE and not isinstance(rule, KeyRule) and _is_mistyped(read[name]):
                return unrun(rule, Message("check.mistyped", column=name))
        if not isinstance(rule, ForeignKeyRule):
            return rule
        try:
            return self._lookup(rule, dataset, read)
        except LastroError as error:
            return unrun(rule, error.message, "foreign" if isinstance(error, InapplicableError) else "broken")

    def _lookup(self, rule: ForeignKeyRule, dataset: Dataset, read: dict[str, Reading]) -> Rule:
        target = self._prospect.targets[rule.targets]
        if isinstance(target, LastroError):
            raise target
        source = self._source(target.contract, target.table)
        if source is None:
            raise InapplicableError(Message("check.data_not_given", table=target.table.name))
        if isinstance(source, LastroError):
            raise LastroError(Message("reference.unread", table=target.table.name, cause=source.message))
        theirs = readings(target.table, source)
        return references.lookup(rule, dataset, read, target, dataset_of(target.table, source, theirs, None), theirs)


def _within(window: Window, rule: Rule) -> Rule:
    is_about_old_rows = isinstance(rule, AgeRule) and rule.of == "oldest"
    return unrun(rule, Message("window.needs_all", days=window.days), "foreign") if is_about_old_rows else rule


def _is_mistyped(reading: Reading) -> bool:
    """So far off that no bound or pattern means what its author meant."""
    column, stored = reading.column, reading.stored
    if reading.text or not conformity.is_typed(column) or conformity.holds_kind(column, stored):
        return False
    wanted = column_type(column)
    is_akin = (wanted.is_number and stored.type.is_number) or {wanted.kind, stored.type.kind} == {"date", "timestamp"}
    return not is_akin and not conformity.conforms(column, stored, "delta")


def _has_failed(rule: Rule) -> bool:
    return isinstance(rule, SettledRule) and rule.status == "failed"


def _in_contract_order(table: Table, rules: list[Rule]) -> list[Rule]:
    position = {column.name: at for at, column in reversed(list(enumerate(table.columns)))}
    return sorted(rules, key=lambda rule: position[rule.needs[0]] if rule.column and rule.needs else len(table.columns))


def _condition(text: str, dialect: str) -> exp.Expr:
    try:
        statements = sqlglot.parse(text, read=dialect)
    except (SqlglotError, RecursionError):
        statements = []
    if len(statements) != 1 or not isinstance(statements[0], exp.Condition):
        raise LastroError(Message("check.bad_where"))
    # BigQuery's renderer would take the person's constants and casts for a rule's, and change their types.
    return (
        exp.Paren(this=exp.var(statements[0].sql(dialect, comments=False))) if dialect == "bigquery" else statements[0]
    )
