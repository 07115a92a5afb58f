"""A replayed table as a contract's, with a rule for each constraint that has an exact one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sqlglot import exp

from lastro.contract.document import Node
from lastro.contract.model import Metric, Quality, Query, Relationship, Table
from lastro.contract.reading import node_of
from lastro.evolution.producer.migrations import relation as made
from lastro.evolution.producer.migrations.catalog import Name
from lastro.evolution.producer.migrations.scripts import PLACEHOLDER
from lastro.interop.exporters.sql.checks import check_of, held_type, value_of
from lastro.interop.exporters.sql.dialects import DIALECTS
from lastro.interop.importers.sql import conditions
from lastro.interop.importers.sql.columns import column_of, own_type
from lastro.interop.importers.sql.conditions import Demand
from lastro.interop.importers.sql.database import Check, Database, ForeignKey
from lastro.interop.jobs import Leave
from lastro.messages import LastroError, Location, Message
from lastro.rules import formats, sql
from lastro.rules.constraints import Subject, violation_of

_WIDTHS = tuple(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128))
_ARGUMENTS = {"enum": "validValues", "pattern": "pattern", "missingValues": "missingValues"}
_SHOWN = 120  # characters of a condition


class TableReader:
    def __init__(
        self, relation: made.Relation, database: Database, names: Mapping[made.Relation, str], leave: Leave
    ) -> None:
        self._relation, self._database, self._names, self._leave = relation, database, names, leave
        self._name = names[relation]
        self._columns = {column: column_of(column, database) for column in relation.columns}
        self._quality: list[Quality] = []
        self._links: list[Relationship] = []

    def table(self) -> Table:
        relation, database = self._relation, self._database
        # A constraint goes with any column that it names.
        clauses = [c for c in database.clauses.get(relation, ()) if set(c.columns.values()) <= self._columns.keys()]
        for column in relation.columns:
            clauses += [replace(c, columns={"value": column}) for c in database.domain_checks.get(own_type(column), ())]
        for clause in clauses:
            if isinstance(clause, Check):
                self._check(clause)
            elif isinstance(clause, ForeignKey):
                self._reference(clause)
        for key in _keys(relation):
            self._key(key)
        if filled := [column.name for column in relation.columns if column in database.filled]:
            self._leave(Message("ddl.defaults", table=self._name, columns=filled), relation.location)
        return Table(
            name=self._name,
            physical_name=None if self._name == relation.name else relation.name,
            location=relation.location,
            description=database.description(relation),
            columns=tuple(self._columns.values()),
            quality=tuple(self._quality),
            relationships=tuple(self._links),
        )

    def _constrain(self, column: made.Column, key: str, value: Any, location: Location) -> None:
        ours = self._columns[column]
        self._columns[column] = replace(ours, constraints={**ours.constraints, key: _node(value, location)})

    def _measure(self, column: made.Column, metric: str, demands: Sequence[Demand], location: Location) -> None:
        arguments = {_ARGUMENTS[key]: _node(value, location) for key, value in demands if key in _ARGUMENTS}
        ours = self._columns[column]
        self._columns[column] = replace(ours, quality=(*ours.quality, _never(Metric(metric, arguments), location)))

    def _key(self, key: made.Key) -> None:
        location, names = self._relation.location, [column.name for column in key.columns]
        if made.PRIMARY in key.names:
            for position, column in enumerate(key.columns, 1):
                self._constrain(column, "primaryKey", True, location)
                self._columns[column] = replace(self._columns[column], key_position=position if names[1:] else None)
        elif not names[1:] and any(name.endswith("_duplicatevalues") for name in key.names):
            self._measure(key.columns[0], "duplicateValues", (), location)
        elif not names[1:]:
            self._constrain(key.columns[0], "unique", True, location)
        elif all(self._columns[column].required for column in key.columns):
            self._quality.append(_never(Metric("duplicateValues", {"properties": _node(names, location)}), location))
        else:
            self._leave(Message("ddl.loose_unique", table=self._name, columns=names), location)

    def _reference(self, key: ForeignKey) -> None:
        parent = self._database.find(key.parent) if isinstance(key.parent, Name) else key.parent
        sources = list(key.columns.values())
        found: Sequence[made.Column | None] = []
        if parent and parent in self._names:
            primary = next((each.columns for each in _keys(parent) if made.PRIMARY in each.names), [])
            found = [parent.column(each) if isinstance(each, str) else each for each in key.targets] or primary
        targets = [f"{self._names[parent]}.{c.name}" for c in found if parent and c and c in parent.columns]
        names = tuple(column.name for column in sources)
        if not sources or len(targets) != len(sources):
            self._leave(Message("ddl.lost_reference", table=self._name, columns=names), key.location)
        elif sources[1:]:
            self._links.append(Relationship(names, tuple(targets), key.location))
        else:
            ours, link = self._columns[sources[0]], Relationship((), tuple(targets), key.location)
            self._columns[sources[0]] = replace(ours, relationships=(*ours.relationships, link))

    def _check(self, check: Check) -> None:
        dialect, kind = self._database.dialect, (check.name or "").rpartition("_")[2].lower()

        def column_at(node: exp.Column) -> made.Column | None:
            is_name = isinstance(node.this, exp.Identifier)
            return check.columns.get(self._database.key(self._database.spelled(node.this))) if is_name else None

        parts = conditions.conjuncts(check.condition, dialect, lambda node: ((c := column_at(node)) and c.type) or None)
        if parts is None or PLACEHOLDER in check.condition:
            return self._inexact(check.condition, check.location)
        if self._as_exported(check, kind, parts):
            return None
        found: list[tuple[exp.Expr, made.Column | None, list[Demand] | None]] = []
        for part in parts:
            used = {column_at(node) for node in part.find_all(exp.Column)}
            column = next(iter(used)) if len(used) == 1 else None
            found.append(
                (part, column, conditions.demands(part, column.type, dialect) if column and column.type else None)
            )
        if self._as_metric(kind, [(column, demands) for _, column, demands in found], check.location):
            return None
        bounded = {c for _, c, demands in found for key, _ in demands or () if key.endswith(("imum", "multipleOf"))}
        for part, column, demands in found:
            if column and demands and self._is_free(column, demands):
                for key, value in demands:
                    if not (key == "maxLength" and column.type and value == column.type.length):
                        self._constrain(column, key, value, check.location)
            elif column and demands and demands[0][0] in ("enum", "pattern"):
                self._measure(column, "invalidValues", demands, check.location)
            elif not (column in bounded and conditions.is_nan_guard(part)):
                self._as_query(part, [column_at(node) for node in part.find_all(exp.Column)], check)
        return None

    def _is_free(self, column: made.Column, demands: Sequence[Demand]) -> bool:
        stated = self._columns[column].constraints
        return all(
            key != "missingValues" and (key not in stated or stated[key].plain() == value) for key, value in demands
        )

    def _as_metric(
        self, kind: str, found: Sequence[tuple[made.Column | None, list[Demand] | None]], location: Location
    ) -> bool:
        """A CHECK that is named after a metric, and says what that says, stays that metric."""
        columns = {column for column, _ in found}
        demands = [demand for _, own in found for demand in own or [("", None)]]
        keys = [key for key, _ in demands]
        metric = {
            ("nullvalues", "required"): "nullValues",
            ("missingvalues", "required"): "missingValues",
            ("missingvalues", "required missingValues"): "missingValues",
            **{
                ("invalidvalues", shape): "invalidValues"
                for shape in ("enum", "pattern", "enum pattern", "pattern enum")
            },
        }.get((kind, " ".join(keys)))
        if metric and len(columns) == 1 and (column := columns.pop()):
            self._measure(column, metric, demands, location)
            return True
        return False

    def _as_exported(self, check: Check, kind: str, parts: Sequence[exp.Expr]) -> bool:
        """A long condition, such as a CPF's, is known by being the very one that the export writes."""
        dialect = DIALECTS.get(self._database.dialect)
        if not (dialect and dialect.renderer and kind in ("format", "multipleof") and len(check.columns) == 1):
            return False
        (column,) = check.columns.values()
        ours, text = self._columns[column], column.type_name or ""
        subject = Subject(sql.column(ours.name), held_type(ours, text, dialect), ours, ours.name)
        for key, value in _candidates(kind, parts):
            with suppress(LastroError):
                violation = violation_of(key, _node(value, check.location), subject)
                values = {ours.name: value_of(ours.name, text, dialect)}
                if violation and check_of(violation.condition, values, dialect) == check.condition:
                    self._constrain(column, key, value, check.location)
                    return True
        return False

    def _as_query(self, part: exp.Expr, columns: Sequence[made.Column | None], check: Check) -> None:
        if not (columns and all(columns) and conditions.is_portable(part)):
            return self._inexact(part.sql(self._database.dialect), check.location)
        for node, column in zip(list(part.find_all(exp.Column)), filter(None, columns), strict=True):
            node.replace(sql.column(column.name))
        query = sql.select([sql.count_rows()], exp.Table(this=exp.var("{object}")), sql.negated(part))
        rule = _never(Query(query.sql(self._database.dialect)), check.location)
        self._quality.append(replace(rule, description=part.sql(self._database.dialect)))
        return None

    def _inexact(self, condition: str, location: Location) -> None:
        text = " ".join(self._database.as_written(condition).split())
        shown = text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
        self._leave(Message("ddl.inexact", table=self._name, condition=shown), location)


def _keys(relation: made.Relation) -> list[made.Key]:
    return [key for key in relation.keys if not key.dropped and set(key.columns) <= set(relation.columns)]


def _candidates(kind: str, parts: Sequence[exp.Expr]) -> Iterator[Demand]:
    if kind == "format":
        yield from (("format", name) for name in (*formats.NAMES, *_WIDTHS, "f32"))
    for division in (division for part in parts for division in part.find_all(exp.Div)):
        if division.expression.is_number:
            yield "multipleOf", Decimal(division.expression.name or 0)


def _node(value: Any, location: Location) -> Node:
    return node_of([_node(item, location) for item in value] if isinstance(value, list) else value, location)


def _never(measure: Metric | Query, location: Location) -> Quality:
    return Quality(measure, location, {"mustBe": node_of(0, location)})
