"""Gives every promise of a table its rule. One that cannot run becomes an `UnrunRule`, so none goes missing."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from lastro.contract.model import (
    Contract,
    Custom,
    Element,
    Metric,
    Prose,
    Quality,
    Query,
    Relationship,
    Table,
    Unheld,
)
from lastro.contract.types import DataType, column_type, parse_type
from lastro.messages import LastroError, Location, Message, did_you_mean
from lastro.rules import constraints, documents, sql
from lastro.rules.constraints import InapplicableError, Subject, Violation
from lastro.rules.model import ForeignKeyRule, KeyRule, QueryRule, RowCountRule, RowRule, Rule, UnrunRule
from lastro.rules.places import Place, inner_places, place_of
from lastro.rules.service_levels import service_level_rules
from lastro.rules.thresholds import NONE_ALLOWED, Threshold

METRIC_ARGUMENTS = {
    "nullValues": (),
    "missingValues": ("missingValues",),
    "invalidValues": ("validValues", "pattern"),
    "duplicateValues": ("properties",),
    "rowCount": (),
}

R = TypeVar("R", bound=Rule)


def table_rules(
    contract: Contract, table: Table, types: Mapping[str, DataType] | None = None, as_json: Collection[str] = ()
) -> list[Rule]:
    """The rules read each column under its name in the contract.

    `types` has those that the data really holds, and `as_json` names the columns that are JSON nodes.
    """
    rules = _Compiler(table, types or {}, as_json).rules()
    return with_distinct_ids([*rules, *service_level_rules(contract, table)])


def with_distinct_ids(rules: Iterable[R]) -> list[R]:
    seen: Counter[str] = Counter()
    distinct = []
    for rule in rules:
        rule_id = rule.id
        while seen[rule_id]:
            seen[rule.id] += 1
            rule_id = f"{rule.id}.{seen[rule.id]}"
        seen[rule_id] += 1
        distinct.append(rule if rule_id == rule.id else replace(rule, id=rule_id))
    return distinct


class _Compiler:
    def __init__(self, table: Table, types: Mapping[str, DataType], as_json: Collection[str]) -> None:
        self._table = table
        self._places: dict[str, Place] = {}
        for column in table.columns:
            data_type = types.get(column.name) or column_type(column)
            self._places.setdefault(column.name, place_of(column, data_type, is_json=column.name in as_json))

    def rules(self) -> Iterator[Rule]:
        for column in self._table.columns:
            place = self._places[column.name]
            if place.subject.column is column:
                yield from self._column_rules(place)
            else:
                reason = Message("rule.column_twice", column=column.name)
                yield UnrunRule(**self._common("declaration", place, column.location), reason=reason, cause="broken")
        if key := self._table.primary_key:
            common = self._common("primaryKey", None, key[0].constraints["primaryKey"].location)
            yield self._key_rule(common, [self._places[column.name] for column in key])
        yield from self._element_rules(self._table, None)

    def _common(self, kind: str, place: Place | None, location: Location) -> dict[str, Any]:
        path = place.subject.path if place else None
        return {
            "id": ".".join(part for part in (self._table.name, path, kind) if part),
            "kind": kind,
            "table": self._table.name,
            "location": location,
            "column": path,
            "needs": (place.root,) if place else (),
            "tags": (*self._table.tags, *(place.tags if place else ())),
        }

    def _column_rules(self, place: Place) -> Iterator[Rule]:
        subject, given = place.subject, dict(place.subject.column.constraints)
        if key := given.pop("primaryKey", None):
            given = {"required": key} | given
        if violation := documents.type_violation(subject):
            yield _row_rule(self._common("type", place, subject.column.location), place, violation)
        for kind, node in given.items():
            common = self._common(kind, place, node.location)
            if quality := subject.column.declared_by.get(kind):
                common = _as_declared(common, quality)
            try:
                _require_present(place)
                if kind == "unique":
                    yield self._key_rule(common, [place])
                elif violation := constraints.violation_of(kind, node, subject):
                    yield _row_rule(common, place, violation)
            except LastroError as error:
                yield _unrun(common, error)
        if not place.absent and (violation := _physical_limit(subject)):
            yield _row_rule(self._common("physicalType", place, subject.column.location), place, violation)
        yield from self._element_rules(subject.column, place)
        for inner in inner_places(place):
            yield from self._column_rules(inner)

    def _element_rules(self, element: Element, place: Place | None) -> Iterator[Rule]:
        for quality in element.quality:
            measure = quality.measure
            kind = _kind_of(measure)
            common = _as_declared(self._common(kind or "library", place, quality.location), quality)
            try:
                yield self._quality_rule(common, quality, place)
            except LastroError as error:
                yield _unrun(common, error)
        for link in element.relationships:
            common = self._common("foreignKey", place, link.location)
            try:
                yield self._foreign_key(common, link, place)
            except LastroError as error:
                yield _unrun(common, error)

    def _quality_rule(self, common: dict[str, Any], quality: Quality, place: Place | None) -> Rule:
        measure = quality.measure
        if isinstance(measure, Prose):
            return UnrunRule(**common, reason=Message("rule.prose"), cause="prose")
        if isinstance(measure, Unheld):
            return UnrunRule(**common, reason=measure.reason, cause="foreign")
        if isinstance(measure, Custom):
            return UnrunRule(**common, reason=Message("rule.other_engine", engine=measure.engine), cause="foreign")
        if isinstance(measure, Query):
            threshold = Threshold.read(quality.operators)
            return QueryRule(
                **common,
                query=measure.sql,
                dialect=measure.dialect,
                threshold=threshold,
                description=quality.description,
            )
        _require_known(measure)
        threshold = Threshold.read(quality.operators, measure.unit)
        if measure.name == "rowCount":
            if threshold.percent:
                raise LastroError(Message("rule.unknown_unit", unit=measure.unit))
            return RowCountRule(**common, threshold=threshold)
        if names := measure.arguments.get("properties"):
            return self._key_rule(common, [self._place(name.text()) for name in names.one_or_many()], threshold)
        if place is None:
            raise LastroError(Message("rule.needs_column", metric=measure.name))
        _require_present(place)
        if measure.name == "duplicateValues":
            return self._key_rule(common, [place], threshold)
        return _row_rule(common, place, _metric_violation(measure, place.subject), threshold)

    def _place(self, name: str) -> Place:
        column = self._table.column(name) or self._table.column(name.removeprefix(self._table.name + "."))
        if column is None:
            raise LastroError(Message("rule.unknown_column", column=name, hint=did_you_mean(name, self._places)))
        return self._places[column.name]

    def _key_rule(self, common: dict[str, Any], places: list[Place], threshold: Threshold = NONE_ALLOWED) -> Rule:
        if not places:
            raise LastroError(Message("rule.needs_column", metric="duplicateValues"))
        if any(place.repeats for place in places):
            raise InapplicableError(Message("rule.key_in_array"))
        paths = [place.subject.path for place in places]
        common = common | {"needs": tuple(place.root for place in places), "column": None if paths[1:] else paths[0]}
        key = tuple(place.subject.value for place in places)
        return KeyRule(**common, key=key, demand=Message("demand.unique", columns=paths), threshold=threshold)

    def _foreign_key(self, common: dict[str, Any], link: Relationship, place: Place | None) -> Rule:
        if place and place.subject.path != place.root:
            raise InapplicableError(Message("rule.nested_reference"))
        sources = [self._place(self._local_name(source)) for source in link.sources]
        if place:
            if other := next((source for source in sources if source is not place), None):
                raise LastroError(Message("rule.other_source", column=place.root, source=other.root))
            sources = [place]
        if not sources or len(sources) != len(link.targets):
            raise LastroError(Message("rule.uneven_reference", sources=len(sources), targets=len(link.targets)))
        names = tuple(source.root for source in sources)
        rule_id = f"{self._table.name}.{'+'.join(names)}.foreignKey"
        common = common | {"id": rule_id, "needs": names, "column": None if names[1:] else names[0]}
        return ForeignKeyRule(**common, targets=link.targets)

    def _local_name(self, reference: str) -> str:
        """`schema/<id>/properties/<id>` names a column by its id."""
        _, found, column_id = reference.rpartition("/properties/")
        return next((c.name for c in self._table.columns if found and column_id in (c.id, c.name)), reference)


_KINDS: dict[type, str] = {Query: "sql", Prose: "text", Custom: "custom"}


def _kind_of(measure: Metric | Query | Prose | Custom | Unheld) -> str:
    if isinstance(measure, Unheld):
        return measure.kind
    return measure.name if isinstance(measure, Metric) else _KINDS[type(measure)]


def _as_declared(common: dict[str, Any], quality: Quality) -> dict[str, Any]:
    rule_id = quality.id or quality.name or common["id"]
    return common | {"id": rule_id, "severity": quality.severity, "tags": common["tags"] + quality.tags}


def _row_rule(common: dict[str, Any], place: Place, found: Violation, threshold: Threshold = NONE_ALLOWED) -> Rule:
    return RowRule(**common, violation=place.lift(found.condition), demand=found.demand, threshold=threshold)


def _unrun(common: dict[str, Any], error: LastroError) -> Rule:
    is_foreign = isinstance(error, InapplicableError)
    return UnrunRule(**common, cause="foreign" if is_foreign else "broken", reason=error.message)


def _require_present(place: Place) -> None:
    if place.absent:
        raise InapplicableError(Message("rule.column_absent", column=place.subject.path))


def _require_known(metric: Metric) -> None:
    if not metric.name:
        raise LastroError(Message("yaml.missing_key", key="metric"))
    if metric.name not in METRIC_ARGUMENTS:
        hint = did_you_mean(metric.name, METRIC_ARGUMENTS)
        raise LastroError(Message("rule.unknown_metric", metric=metric.name, hint=hint))
    for argument in metric.arguments.keys() - METRIC_ARGUMENTS[metric.name]:
        hint = did_you_mean(argument, METRIC_ARGUMENTS[metric.name])
        raise LastroError(Message("rule.unknown_argument", metric=metric.name, argument=argument, hint=hint))


def _metric_violation(metric: Metric, subject: Subject) -> Violation:
    if metric.name == "invalidValues":
        if not metric.arguments:
            raise LastroError(Message("rule.needs_valid_values"))
        kinds = {"validValues": "enum", "pattern": "pattern"}
        found = [constraints.violation_of(kinds[name], node, subject) for name, node in metric.arguments.items()]
        parts = [violation for violation in found if violation]
        demand = Message("demand.both", first=parts[0].demand, second=parts[1].demand) if parts[1:] else parts[0].demand
        return Violation(sql.any_of(part.condition for part in parts), demand)
    nulls = constraints.is_missing(subject)
    markers = metric.arguments.get("missingValues")
    if markers is None:
        return nulls
    condition = sql.any_of([nulls.condition, constraints.is_among(markers.one_or_many(), subject)])
    demand = Message("demand.not_missing", column=subject.path, values=constraints.listed(markers.one_or_many()))
    return Violation(condition, demand)


def _physical_limit(subject: Subject) -> Violation | None:
    """`varchar(3)` and `smallint` limit the values, wherever the data's own type does not already."""
    physical, actual = parse_type(subject.column.physical_type or ""), subject.type
    if physical is None or physical.kind != actual.kind:
        return None
    if physical.kind == "integer":
        is_wider = (actual.bits or 64) + actual.unsigned > (physical.bits or 64) + physical.unsigned
        may_be_negative = physical.unsigned and not actual.unsigned
        return constraints.range_violation(subject, physical) if is_wider or may_be_negative else None
    return None if physical.length is None else constraints.length_violation(subject, physical.length, at_least=False)
