"""A table as lastro would describe it to dbt, before it meets what the person has written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from lastro.check import conformity
from lastro.contract.model import Column, Contract, Table
from lastro.interop import dbt_marks
from lastro.interop.exporters._checks.site import Site, Tool
from lastro.interop.exporters.dbt.declarations import Declarations
from lastro.interop.exporters.dbt.jinja import as_text
from lastro.interop.exporters.dbt.settings import DIALECTS, Settings, dialect_of, safe_name
from lastro.interop.exporters.dbt.tests import Choice, Chooser
from lastro.interop.exporters.dbt.warehouse import Stored, in_sql
from lastro.interop.jobs import ExportJob
from lastro.interop.yaml_tree import Bare, Tree
from lastro.messages import LastroError, Location, Message
from lastro.rules.model import AgeRule, Rule

_DBT = Tool("dbt", ".yml", "duckdb", DIALECTS)
_SAYS_ITSELF = {"not_null": {"required": True}, "unique": {"unique": True}}
_PERIODS = {"day": 86_400, "hour": 3600, "minute": 60}


@dataclass(kw_only=True)
class Described:
    """A model, a source's table or a column. Its texts are escaped for Jinja."""

    name: str
    location: Location
    description: str | None
    marks: dict[str, Tree] = field(default_factory=dict)
    tests: list[Tree] = field(default_factory=list)
    constraints: list[Tree] = field(default_factory=list)
    data_type: str | None = None
    columns: list["Described"] = field(default_factory=list)
    optional: dict[tuple[str, ...], Tree] = field(default_factory=dict)  # by path: what yields to the person's own


@dataclass(frozen=True)
class Exported:
    contract: Contract
    table: Table
    name: str
    dialect: str
    schema: str | None
    describe: Callable[[dict[str, str]], Described]  # given the types that the project already has


def described(job: ExportJob, settings: Settings) -> list[Exported]:
    names = Counter(settings.name_of(table).lower() for _, table in job.tables())
    declarations = {id(contract): Declarations(contract, job.leave) for contract in job.contracts}
    tables = []
    for contract, table in job.tables():
        name, dialect = settings.name_of(table), dialect_of(job, contract)
        if names[name.lower()] > 1:
            raise LastroError(Message("dbt_export.name_twice", name=name), table.location)
        describer = _Describer(job, settings, contract, table, dialect, declarations[id(contract)])
        tables.append(Exported(contract, table, name, dialect, _schema(job, contract), describer.describe))
    for server in (server for contract in job.contracts for server in contract.servers):
        job.leave(Message("dbt_export.server", name=server.name), server.location)
    return tables


def _schema(job: ExportJob, contract: Contract) -> str | None:
    server = job.server_of(contract)
    node = server and (server.settings.get("schema") or server.settings.get("dataset"))
    return node.written if node and re.fullmatch(r"[\w-]+", node.written) else None


@dataclass(frozen=True)
class _Describer:
    job: ExportJob
    settings: Settings
    contract: Contract
    table: Table
    dialect: str
    declarations: Declarations

    def describe(self, written: dict[str, str]) -> Described:
        table, stored = self.table, Stored(self.table, self.dialect, written)
        whole = Described(
            name=self.settings.name_of(table), location=table.location, description=_text(table.description)
        )
        columns = {name: self._column(reading.column, stored) for name, reading in stored.read.items()}
        whole.columns = list(columns.values())
        names: Counter[str] = Counter()
        for rule, choice in self._choices(stored):
            declarer, piece = self.declarations.take(table, rule)
            is_local = choice.kind != dbt_marks.GENERIC_TEST
            holder = columns[rule.needs[0]] if is_local else columns.get(declarer or "", whole)
            marks = {"rule": rule.id}
            if piece != _SAYS_ITSELF.get(choice.kind):
                marks["odcs"] = dbt_marks.packed(piece)
            if piece and declarer is None and holder is not whole:
                marks["of"] = "table"
            holder.tests.append(_test(self._test_name(rule, names), rule, choice, marks))
            self._reinforce(rule, choice, holder, whole, stored)
        for name, column in columns.items():
            rest = self.declarations.rest_of_column(table, stored.read[name].column)
            column.marks = {"odcs": as_text(dbt_marks.packed(rest))}
        self._finish(whole)
        return whole

    def _column(self, column: Column, stored: Stored) -> Described:
        held = stored.columns[column.name]
        if conformity.has_unknown_physical_type(column, held):
            message = Message("dbt_export.other_type", column=column.name, type=column.physical_type, used=held.native)
            self.job.leave(message, column.location)
        name, description = as_text(column.stored_name), _text(column.description)
        return Described(name=name, location=column.location, description=description, data_type=held.native)

    def _choices(self, stored: Stored) -> Iterator[tuple[Rule, Choice]]:
        """The rules are compiled again for the warehouse's types, which may themselves hold what a rule demands."""
        listed = {rule.id: rule for rule in self.job.rules(self.contract, self.table)}
        self.job.claim(*listed.values())
        site = Site(self.job, _DBT, self.contract, self.table, self.dialect)
        chooser = Chooser(site, stored, self.settings, self._stored_as)
        for rule in stored.rules(self.contract):
            try:
                yield rule, chooser.choose(rule)
            except LastroError as error:
                if rule.id in listed:
                    self.job.decline(listed[rule.id], error.message)
                else:
                    self.job.leave(error.message, rule.location)

    def _stored_as(self, contract: Contract, table: Table) -> Stored:
        """dbt leaves out a test whose other table it lacks, with no more than a warning."""
        if self.job.contract_at(contract.location.path) is None:
            raise LastroError(Message("dbt_export.other_contract", table=table.name, path=contract.location.path))
        return Stored(table, self.dialect, {})

    def _test_name(self, rule: Rule, taken: Counter[str]) -> str:
        own = safe_name(rule.id.removeprefix(f"{self.table.name}."))[:80]  # it is a file's name too
        name = "_".join(filter(None, (self.settings.source, self.settings.name_of(self.table), own)))
        taken[name.lower()] += 1
        return name if taken[name.lower()] == 1 else f"{name}__{taken[name.lower()]}"

    def _reinforce(self, rule: Rule, choice: Choice, holder: Described, whole: Described, stored: Stored) -> None:
        """What dbt has for the rule besides a test."""
        if isinstance(rule, AgeRule) and self.settings.source and ("config", "freshness") not in whole.optional:
            whole.optional |= _freshness(rule, stored)
        if not self.settings.constraints or rule.severity != "error":
            return
        # BigQuery does not enforce a key, and trusts it when it plans a query.
        if rule.kind == "primaryKey" and self.dialect != "bigquery":
            names = [as_text(in_sql(column.stored_name, self.dialect)) for column in self.table.primary_key]
            whole.constraints.append(_constraint("primary_key") | {"columns": names})
        elif choice.kind == "not_null" or (choice.kind == "unique" and self.dialect != "bigquery"):
            holder.constraints += [] if _constraint(choice.kind) in holder.constraints else [_constraint(choice.kind)]

    def _finish(self, whole: Described) -> None:
        contract, table, source = self.contract, self.table, self.settings.source
        rest = self.declarations.rest_of_table(table)
        whole.marks = {
            "contract": as_text(contract.id),
            "dialect": self.dialect,
            "odcs": as_text(dbt_marks.packed(rest)),
        }
        if contract.owner:
            whole.optional["meta", "owner"] = as_text(contract.owner)
        stored = table.stored_name.removeprefix(f"{_schema(self.job, contract)}.")
        if whole.name != stored and (source or not self.settings.prefix):
            if re.fullmatch(r"[\w .$-]+", stored):
                whole.optional[("identifier",) if source else ("config", "alias")] = stored
            else:
                self.job.leave(Message("dbt_export.other_name", table=stored, used=whole.name), table.location)
        if source and whole.columns:
            self.job.leave(Message("dbt_export.source_shape", table=table.name), table.location)
        if table is contract.tables[0]:
            whole.marks["contract_odcs"] = as_text(dbt_marks.packed(self.declarations.rest_of_contract()))


def _text(text: str | None) -> str | None:
    return as_text(text) if text else None


def _test(name: str, rule: Rule, choice: Choice, marks: dict[str, str]) -> Tree:
    """dbt does not render a test's `meta`."""
    config = {
        "severity": "error" if rule.severity == "error" else "warn",
        **choice.config,
        "meta": {dbt_marks.KEY: marks},
    }
    return {
        choice.kind: {"name": name, **({"arguments": choice.arguments} if choice.arguments else {}), "config": config}
    }


def _constraint(kind: str) -> dict[str, Any]:
    return {"type": kind, "expression": dbt_marks.CONSTRAINT, "warn_unsupported": Bare("false")}


def _freshness(rule: AgeRule, stored: Stored) -> dict[tuple[str, ...], Tree]:
    """dbt has one clock for a table, reads it as UTC, and counts in whole minutes."""
    name, seconds = rule.needs[0], rule.limit.total_seconds()
    held = stored.read[name].type
    period = next((period for period, length in _PERIODS.items() if seconds % length == 0), None)
    if (
        rule.of != "newest"
        or held.kind != "timestamp"
        or not period
        or not stored.is_plain(name)
        or (rule.zone and not held.zoned)
    ):
        return {}
    return {
        ("config", "freshness"): {
            "error_after": {"count": Bare(str(int(seconds // _PERIODS[period]))), "period": period}
        },
        ("config", "loaded_at_field"): as_text(in_sql(stored.columns[name].name, stored.dialect)),
    }
