"""Foreign keys: where one leads, and the row rule that looks its values up there."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from sqlglot import exp

from lastro.check.binding import Reading
from lastro.check.dataset import ALIAS, Dataset, aliased
from lastro.check.rule_kinds import LookupRule, identity
from lastro.contract.model import Column, Contract, Table
from lastro.contract.references import resolve
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.constraints import InapplicableError
from lastro.rules.model import ForeignKeyRule


class Target(NamedTuple):
    contract: Contract
    table: Table
    columns: tuple[Column, ...]


def target_of(rule: ForeignKeyRule, home: Contract, load: Callable[[Path], Contract]) -> Target:
    found = []
    for reference in rule.targets:
        try:
            found.append(resolve(reference, home, load))
        except LastroError as error:
            if error.message.id == "ref.remote":
                raise InapplicableError(Message("reference.remote")) from None
            raise LastroError(Message("reference.nowhere", reference=reference, cause=error.message)) from None
    if any(each.path[1:] for each in found):
        raise InapplicableError(Message("rule.nested_reference"))
    if any(each.table is not found[0].table for each in found):
        raise LastroError(Message("reference.scattered"))
    return Target(found[0].contract, found[0].table, tuple(each.path[0] for each in found))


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
        is_comparable = left.compares_with(right)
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
