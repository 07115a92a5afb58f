"""Joins and foreign keys, wherever the other tables are kept."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

from sqlglot import exp

from lastro.contract import references
from lastro.contract.document import Node
from lastro.contract.types import DataType
from lastro.engines.base import Engine
from lastro.messages import LastroError, Location, Message, did_you_mean
from lastro.pipeline import names
from lastro.pipeline.headers import match_headers
from lastro.pipeline.program import Lookup
from lastro.pipeline.recipe import Recipe
from lastro.rules import sql
from lastro.rules.model import ForeignKeyRule, QueryRule, Rule, UnrunRule
from lastro.rules.thresholds import NONE_ALLOWED

Wanted: TypeAlias = dict[str, tuple[str, Location]]  # by its name in SQL: a column there, and where it was asked for
KeyTypes: TypeAlias = dict[str, DataType]

_SILVER = "silver."


def silver_name(source: Node) -> str | None:
    name = source.text().removeprefix(_SILVER)
    return name if name != source.text() and name.lower() not in ("csv", "xlsx", "parquet", "avro", "json") else None


class Joiner(ABC):
    _engine: Engine

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._pipeline = recipe.pipeline
        self._made = 0

    @abstractmethod
    def _joined_rows(self, name: str, wanted: Wanted, key_types: KeyTypes) -> exp.Select: ...

    @abstractmethod
    def _parent_rows(self, parent: references.Target, wanted: Wanted, key_types: KeyTypes) -> exp.Select | Message:
        """Or why there are none."""

    @abstractmethod
    def _keep(self, name: str, rows: exp.Select, key_size: int) -> Lookup:
        """Those whose key has no null."""

    @abstractmethod
    def _repeated(self, lookup: Lookup, labels: dict[str, str]) -> str | None:
        """A key that two rows share."""

    def join(self, name: str, key_types: Sequence[DataType]) -> Lookup:
        join = self._pipeline.joins[name]
        wanted = {names.key(at): (node.text(), node.location) for at, node in enumerate(join.match.values())}
        wanted |= {
            alias: (column, place)
            for alias, (owner, column, place) in self._recipe.joined_columns.items()
            if owner == name
        }
        types = {names.key(at): key_type for at, key_type in enumerate(key_types)}
        lookup = self._keep(f"join {name}", self._joined_rows(name, wanted, types), len(key_types))
        if (key := self._repeated(lookup, {alias: wanted[alias][0] for alias in types})) is not None:
            message = Message("join.repeated_key", join=name, source=join.source.text(), value=key)
            raise LastroError(message, join.source.location)
        return lookup

    def parents(self, rule: ForeignKeyRule, key_types: Sequence[DataType]) -> Lookup | Rule:
        common: dict[str, Any] = {name: value for name, value in vars(rule).items() if name != "targets"}
        try:
            targets = [references.resolve(target, self._pipeline.contract) for target in rule.targets]
        except LastroError as error:
            return UnrunRule(**common, reason=error.message, cause="foreign")
        parent = targets[0]
        if any(len(target.path) != 1 or target.table.name != parent.table.name for target in targets):
            return UnrunRule(**common, reason=Message("rule.nested_reference"), cause="foreign")
        columns = [target.path[0].stored_name for target in targets]
        if self._is_own(parent):
            return QueryRule(**common, query=self._engine.render(self._orphans(rule, columns)), threshold=NONE_ALLOWED)
        wanted = {names.key(at): (column, rule.location) for at, column in enumerate(columns)}
        rows = self._parent_rows(parent, wanted, dict(zip(wanted, key_types, strict=True)))
        if isinstance(rows, Message):
            return UnrunRule(**common, reason=rows, cause="foreign")
        self._made += 1
        return self._keep(f"parents {self._made}", rows.distinct(), len(columns))

    def _orphans(self, rule: ForeignKeyRule, parent_columns: Sequence[str]) -> exp.Query:
        """Within one table, leaving a row out could orphan another, so such a key is judged on the whole."""
        table = self._pipeline.table
        stored = {column.name: column.stored_name for column in table.columns}
        child, parent = (
            exp.Table(this=sql.name(table.stored_name), alias=exp.TableAlias(this=sql.name(alias))) for alias in "cp"
        )
        key = [sql.column(stored[name], "c") for name in rule.needs]
        same = sql.all_of(own.eq(sql.column(column, "p")) for own, column in zip(key, parent_columns, strict=True))
        has_parent = exp.Exists(this=sql.select([sql.literal(1)], parent, same))
        return sql.select([sql.count_rows()], child, sql.all_of([*map(sql.is_set, key), sql.negated(has_parent)]))

    def _is_own(self, parent: references.Target) -> bool:
        return (parent.contract.id, parent.table.name) == (self._pipeline.contract.id, self._pipeline.table.name)


def positions_of(wanted: Wanted, headers: Sequence[str], source: str) -> dict[str, int]:
    positions: dict[str, int] = {}
    for alias, (column, place) in wanted.items():
        positions |= match_headers({alias: (column,)}, headers)
        if alias not in positions:
            raise LastroError(
                Message("join.unknown_column", source=source, column=column, hint=did_you_mean(column, headers)), place
            )
    return positions
