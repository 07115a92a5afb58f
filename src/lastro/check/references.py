"""Foreign keys: where one leads, and the row rule that looks its values up there."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from lastro.check.binding import Reading
from lastro.check.dataset import ALIAS, Dataset, aliased
from lastro.check.rule_kinds import LookupRule, identity
from lastro.contract.loading import load_contract
from lastro.contract.model import Column, Contract, Element, Table
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Message, did_you_mean
from lastro.rules import sql
from lastro.rules.constraints import InapplicableError
from lastro.rules.model import ForeignKeyRule


@dataclass(frozen=True)
class Target:
    contract: Contract
    table: Table
    columns: tuple[Column, ...]


def target_of(rule: ForeignKeyRule, home: Contract) -> Target:
    found = [_resolve(reference, home) for reference in rule.targets]
    contract, table, _ = found[0]
    if any((other.location.path, its.name) != (contract.location.path, table.name) for other, its, _ in found):
        raise LastroError(Message("reference.scattered"))
    return Target(contract, table, tuple(column for _, _, column in found))


def _resolve(reference: str, home: Contract) -> tuple[Contract, Table, Column]:
    file, _, path = reference.rpartition("#")
    if "://" in file.removeprefix("file://"):
        raise InapplicableError(Message("reference.remote"))
    contract = load_contract(Path(home.location.path).parent / file.removeprefix("file://")) if file else home
    for table in contract.tables:
        for column in table.columns:
            for spelling in _spellings(table, column):
                if path.lstrip("/") == spelling:
                    return contract, table, column
                if path.lstrip("/").startswith((f"{spelling}.", f"{spelling}/")) and column.columns:
                    raise InapplicableError(Message("rule.nested_reference"))
    known = (f"{table.name}.{column.name}" for table in contract.tables for column in table.columns)
    raise LastroError(Message("reference.nowhere", reference=reference, hint=did_you_mean(path, known)))


def _spellings(table: Table, column: Column) -> list[str]:
    def names(element: Element) -> list[str]:
        return [name for name in (element.id, element.name, element.physical_name) if name]

    pairs = [(first, second) for first in names(table) for second in names(column)]
    return [spelling for a, b in pairs for spelling in (f"{a}.{b}", f"schema/{a}/properties/{b}")]


def lookup(
    rule: ForeignKeyRule,
    source: Dataset,
    ours: dict[str, Reading],
    target: Target,
    there: Dataset,
    theirs: dict[str, Reading],
) -> LookupRule:
    """A key with a null in it refers to nothing, and is no violation."""
    for column in target.columns:
        if column.name not in theirs:
            raise LastroError(Message("rule.column_absent", column=f"{target.table.name}.{column.name}"))
    keys, matches = [], []
    for at, (name, column) in enumerate(zip(rule.needs, target.columns, strict=True)):
        left, right = ours[name].type, theirs[column.name].type
        is_comparable = left.kind == right.kind or (left.is_number and right.is_number)
        spelled = (lambda value: value) if is_comparable else sql.as_text
        keys.append(sql.named(spelled(sql.column(column.name)), f"key{at}"))
        matches.append(sql.column(f"key{at}", "target").eq(spelled(sql.column(name, ALIAS))))
    known = aliased(_brought_to(source, there, there.select(keys)), "target")
    is_found = exp.Exists(this=sql.select([sql.literal(1)], known, sql.all_of(matches)))
    is_whole = [sql.is_set(sql.column(name)) for name in rule.needs]
    targets = [f"{target.table.name}.{column.name}" for column in target.columns]
    demand = Message("demand.reference", columns=rule.needs, targets=targets)
    return LookupRule(**identity(rule), violation=sql.all_of([*is_whole, sql.negated(is_found)]), demand=demand)


def _brought_to(source: Dataset, there: Dataset, keys: exp.Select) -> exp.Select:
    """Files can be checked against a database, whose distinct keys are then fetched."""
    if there.engine is source.engine:
        return keys
    if not isinstance(source.engine, DuckDB):
        raise InapplicableError(Message("reference.elsewhere", table=there.table.name))
    batches = [pa.table(batch) for batch in there.engine.stream(keys.distinct())]
    if not batches:
        return sql.select([sql.named(exp.Null(), key.alias_or_name) for key in keys.expressions])
    name = f"lastro_keys_{len(there.engine.queries)}_{id(there.engine)}"
    source.engine.register(name, pa.concat_tables(batches, promote_options="permissive"))
    return sql.select([exp.Star()], sql.table(name))
