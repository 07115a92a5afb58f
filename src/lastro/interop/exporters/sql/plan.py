"""Decides what one table's DDL holds, and tells the job which rules the engine will then enforce."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from lastro.contract.model import Column, Contract, Table
from lastro.contract.types import column_type, parse_type
from lastro.interop.exporters.sql.checks import check_of, held_type, value_of
from lastro.interop.exporters.sql.dialects import ConstraintNames, Dialect
from lastro.interop.exporters.sql.type_losses import is_opaque, type_losses
from lastro.interop.exporters.sql.types import type_text
from lastro.interop.jobs import ExportJob
from lastro.messages import Message
from lastro.rules import sql
from lastro.rules.compiler import table_rules
from lastro.rules.model import KeyRule, RowRule, Rule


@dataclass
class Field:
    column: Column
    name: str
    type: str
    not_null: bool = False


class Plan:
    def __init__(self, job: ExportJob, dialect: Dialect, contract: Contract, table: Table, place: exp.Table) -> None:
        self._job, self._dialect = job, dialect
        self.contract, self.table, self.place = contract, table, place
        self.fields = {field.column.name: field for field in self._fields()}  # by their names in the contract
        self.primary_key: tuple[str, ...] = ()
        self.keys: list[tuple[str, ...]] = []  # those that a foreign key may refer to
        self.constraints: list[exp.Expr] = []
        self.later: list[exp.Expr] = []  # constraints that are added once every table exists

    def names(self, needs: tuple[str, ...]) -> list[exp.Expr]:
        return [sql.name(self.fields[name].name) for name in needs]

    def constrain(self, names: ConstraintNames) -> None:
        held = {name: held_type(field.column, field.type, self._dialect) for name, field in self.fields.items()}
        # Compiled again for the types that the table will have, which may call for a limit that the contract's did not.
        compiled = {rule.id: rule for rule in table_rules(self.contract, self.table, held)}
        stated = {rule.id: rule for rule in self._job.rules(self.contract, self.table)}
        rules = [*stated.values(), *(r for r in compiled.values() if r.id not in stated and r.kind == "physicalType")]
        for rule in sorted(rules, key=lambda rule: isinstance(rule, KeyRule)):  # a key depends on the NOT NULLs
            if not isinstance(rule, RowRule | KeyRule) or not set(rule.needs) <= self.fields.keys():
                continue
            if rule.severity != "error" or not rule.threshold.tolerates_none:
                refusal: Message | None = Message("ddl.lenient")
            elif isinstance(rule, KeyRule):
                refusal = self._key(rule, names)
            else:
                refusal = self._row(rule, compiled.get(rule.id), names)
            if refusal:
                self._job.decline(rule, refusal)
            else:
                self._job.claim(rule)

    def _fields(self) -> Iterator[Field]:
        dialect, seen = self._dialect, set[str]()
        for column in self.table.columns:
            name, path = dialect.column_name(column.stored_name), f"{self.table.name}.{column.name}"
            if dialect.same(name) in seen or self.table.column(column.name) is not column:
                self._job.leave(Message("ddl.column_twice", path=path), column.location)
                continue
            seen.add(dialect.same(name))
            if name != column.stored_name:
                self._job.leave(Message("ddl.renamed", path=path, name=name, engine=dialect.title), column.location)
            elif name != column.name:
                self._job.leave(Message("ddl.physical_name", path=path, name=name), column.location)
            field = Field(column, name, type_text(column, dialect))
            for message, location in type_losses(column, path, field.type, dialect):
                self._job.leave(message, location)
            yield field

    def _row(self, rule: RowRule, compiled: Rule | None, names: ConstraintNames) -> Message | None:
        dialect, field = self._dialect, self.fields[rule.needs[0]]
        is_whole = rule.column == field.column.name
        if rule.kind == "required" and is_whole:
            if dialect.name == "bigquery" and field.type.startswith("array"):
                return Message("ddl.null_array")
            field.not_null = True
            return None if dialect.enforces_not_null else Message("ddl.unenforced", engine=dialect.title)
        if rule.kind == "physicalType" and is_whole and self._type_limits(field, compiled):
            return None
        if dialect.renderer is None:
            return Message("ddl.no_checks", engine=dialect.title)
        if is_opaque(field.column, field.type, dialect) and rule.kind != "nullValues":
            return Message("ddl.other_type", type=field.type)
        values = {name: value_of(self.fields[name].name, self.fields[name].type, dialect) for name in rule.needs}
        text = check_of(compiled.violation, values, dialect) if isinstance(compiled, RowRule) else None
        if text is None:
            return Message("ddl.too_deep", engine=dialect.title)
        name = names.new(self.place.name, field.name if is_whole else rule.column or "", kind=rule.kind)
        check = exp.Constraint(this=name, expressions=[exp.CheckColumnConstraint(this=exp.Var(this=text))])
        (self.later if dialect.is_spark else self.constraints).append(check)
        return None

    def _type_limits(self, field: Field, compiled: Rule | None) -> bool:
        stored, wanted = parse_type(field.type), column_type(field.column)
        is_sized = bool(stored and stored.length and stored.length == wanted.length)
        return compiled is None or (is_sized and self._dialect.enforces_length)

    def _key(self, rule: KeyRule, names: ConstraintNames) -> Message | None:
        dialect, is_primary = self._dialect, rule.kind == "primaryKey"
        fields = [self.fields[name] for name in rule.needs]
        if not (dialect.enforces_keys or (is_primary and dialect.declares_keys)):
            return Message("ddl.no_key", engine=dialect.title)
        is_flat = all(isinstance(part, exp.Column) for part in rule.key)
        if not is_flat or any(column_type(f.column).is_nested or f.type in ("json", "xml") for f in fields):
            return Message("ddl.nested_key")
        needs = tuple(dict.fromkeys(rule.needs))
        name = names.new(self.place.name, *(() if is_primary else (field.name for field in fields)), kind=rule.kind)
        if is_primary:
            self.primary_key = needs
            key: exp.Expr = exp.PrimaryKey(expressions=self.names(needs))
        else:
            key = exp.UniqueColumnConstraint(this=exp.Schema(expressions=self.names(needs)))
        self.keys.append(needs)
        self.constraints.append(declared(key, name, dialect))
        if not dialect.enforces_keys:
            return Message("ddl.unenforced", engine=dialect.title)
        return Message("ddl.null_in_key") if needs[1:] and not all(field.not_null for field in fields) else None


def declared(key: exp.Expr, name: exp.Identifier, dialect: Dialect) -> exp.Expr:
    """BigQuery wants to be told that it enforces no key, and takes no name for a primary one."""
    if dialect.name == "bigquery":
        key.set("options", ["NOT ENFORCED"])
        if isinstance(key, exp.PrimaryKey):
            return key
    return exp.Constraint(this=name, expressions=[key])
