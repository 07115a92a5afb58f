"""Writes any contract as current ODCS that passes `lint`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lastro.contract.document import Node
from lastro.contract.model import (
    Column,
    Contract,
    Custom,
    Element,
    Metric,
    Prose,
    Quality,
    Query,
    Relationship,
    ServiceLevel,
    Table,
    Unheld,
    Values,
)
from lastro.contract.odcs_keys import LOGICAL_TYPES
from lastro.contract.reading import node_of
from lastro.contract.types import column_type
from lastro.interop.jobs import Leave
from lastro.interop.naming import logical_name
from lastro.interop.odcs_repair import Entry, repair
from lastro.interop.yaml_text import yaml_text
from lastro.linting.schemas.odcs import VERSIONS
from lastro.messages import Location, Message

_FLAGS = ("required", "unique", "primaryKey")
_METRICS = {"required": "nullValues", "unique": "duplicateValues", "enum": "invalidValues", "pattern": "invalidValues"}
_ARGUMENTS = {"enum": "validValues", "pattern": "pattern"}


def write_odcs(contract: Contract, leave: Leave) -> str:
    return yaml_text(odcs_document(contract, leave))


def odcs_document(contract: Contract, leave: Leave) -> dict[str, Any]:
    """What the standard has no place for is left out, and told to `leave`."""
    document = unchecked_document(contract, leave)
    repair(document, leave)
    return document


def unchecked_document(contract: Contract, leave: Leave) -> Entry:
    """For a caller that adds to it, and then has it repaired."""
    return Entry(
        contract.location,
        apiVersion=VERSIONS[-1],
        kind="DataContract",
        id=contract.id,
        name=contract.name,
        version=contract.version or "0.1.0",
        status=contract.status or (None if contract.version else "draft"),
        team={"name": contract.owner} if contract.owner else None,
        servers=[
            Entry(each.location, **_plain({"server": each.name, "type": each.type}, each.settings))
            for each in contract.servers
        ],
        schema=[_table(table, leave) for table in contract.tables],
        slaProperties=[_service_level(level) for level in contract.service_levels],
        customProperties=_custom(contract.custom),
    )


def _plain(first: dict[str, Any], values: Values) -> dict[str, Any]:
    return first | {key: node.plain() for key, node in values.items() if key not in first}


def _custom(values: Values) -> list[dict[str, Any]]:
    return [{"property": key, "value": node.plain()} for key, node in values.items()]


def _service_level(level: ServiceLevel) -> Entry:
    value = level.value.plain() if level.value else None
    element = ", ".join(level.elements) or None
    return Entry(level.location, id=level.id, property=level.property, value=value, unit=level.unit, element=element)


def _head(element: Element) -> dict[str, Any]:
    return {"name": element.name, "id": element.id, "physicalName": element.physical_name}


def _tail(element: Element, leave: Leave) -> dict[str, Any]:
    return {
        "deprecated": element.deprecated or None,
        "tags": list(element.tags),
        "properties": [_column(column, leave) for column in element.columns],
        "relationships": [_relationship(link, element) for link in element.relationships],
        "quality": [entry for quality in element.quality for entry in _quality(quality, element, leave)],
        "customProperties": _custom(element.custom),
    }


def _table(table: Table, leave: Leave) -> Entry:
    about = {"description": table.description, "physicalType": table.physical_type}
    return Entry(table.location, **_head(table), **about, **_tail(table, leave))


def _relationship(link: Relationship, owner: Element) -> Entry:
    def side(references: tuple[str, ...]) -> str | list[str]:
        return references[0] if len(references) == 1 else list(references)

    sources = () if isinstance(owner, Column) else link.sources
    sources = tuple(each if "." in each or "/" in each else f"{owner.name}.{each}" for each in sources)
    return Entry(link.location, **{"from": side(sources), "to": side(link.targets)})


def _logical_type(column: Column) -> str | None:
    written = (column.logical_type or "").lower()
    if written in LOGICAL_TYPES and written != "date":  # an older `date` may hold a time
        return written
    has_options = any(key not in (*_FLAGS, "enum") for key in column.constraints)
    if not (written or has_options or column.keys):
        return None
    return logical_name(column_type(column))


def _column(column: Column, leave: Leave, usual_name: str | None = None) -> Entry:
    logical = _logical_type(column)
    column = _with_rules_for_constraints(column, logical, leave)
    if column.criticality == "low" and "criticality" not in column.custom:
        column = replace(column, custom={**column.custom, "criticality": node_of("low", column.location)})
    spelled = None if (column.logical_type or "").lower() in LOGICAL_TYPES else column.logical_type
    is_temporal = logical in ("date", "timestamp", "time")
    options = {
        "required" if key == "requiredProperties" else key: _option(key, node, is_temporal)
        for key, node in column.constraints.items()
        if key not in (*_FLAGS, "enum")
    }
    return Entry(
        column.location,
        **_head(column) | ({"name": None} if column.name == usual_name else {}),
        description=column.description,
        logicalType=logical,
        physicalType=column.physical_type or spelled,
        **{flag: True for flag in _FLAGS if flag in column.constraints},
        primaryKeyPosition=column.key_position,
        logicalTypeOptions=options,
        enum=_enum(column.constraints.get("enum")),
        criticalDataElement=column.criticality == "critical" or None,
        classification=column.classification,
        **_parts(column, logical, leave),
        **_tail(column, leave),
    )


def _parts(column: Column, logical: str | None, leave: Leave) -> dict[str, Any]:
    if logical != "map":
        return {"items": column.items and _column(column.items, leave, "item")}
    key, value = (
        _column(part, leave, name) if part else {"logicalType": "string"}
        for part, name in ((column.keys, "key"), (column.items, "item"))
    )
    return {"map": {"key": key, "value": value}}


def _option(key: str, node: Node, is_temporal: bool) -> Any:
    is_text = key in ("pattern", "format") or (is_temporal and key.lower().endswith("imum"))
    return node.written if is_text and node.written else node.plain()


def _enum(node: Node | None) -> Any:
    if node is None or not isinstance(node.value, list):
        return node and node.plain()
    distinct = {(type(item.value), str(item.plain())): item for item in node.value}
    return [{"value": _value(item)} for item in distinct.values()]


def _value(node: Node) -> Any:
    """`007` is read as the number in a column of numbers and as the text in one of text, and so is "007"."""
    is_respelled = type(node.value) is int and node.written not in ("", str(node.value))
    return node.written if is_respelled else node.plain()


def _with_rules_for_constraints(column: Column, logical: str | None, leave: Leave) -> Column:
    """A constraint that only warns, or a pattern on what is not text, can only be a quality rule in ODCS."""
    constraints, rules = dict(column.constraints), []
    for key, node in column.constraints.items():
        declared = column.declared_by.get(key) or Quality(Prose(), node.location)
        if declared.severity == "error" and not (key == "pattern" and logical != "string"):
            continue
        del constraints[key]
        if key in _METRICS:
            metric = Metric(_METRICS[key], {_ARGUMENTS[key]: node} if key in _ARGUMENTS else {})
            rules.append(replace(declared, measure=metric, operators={"mustBe": node_of(0, node.location)}))
        else:
            rules.append(replace(declared, measure=Prose(), description=f"{key}: {node.written}", operators={}))
            leave(Message("import.only_prose", column=column.name, key=key), node.location)
    return replace(column, constraints=constraints, quality=(*column.quality, *rules))


def _quality(quality: Quality, owner: Element, leave: Leave) -> Iterator[Entry]:
    """The standard allows one operator to a rule."""
    if isinstance(measure := quality.measure, Unheld):
        leave(Message("import.unheld", kind=measure.kind, name=owner.name, reason=measure.reason), quality.location)
        return
    is_measured = isinstance(quality.measure, Metric | Query)
    operators = [{key: node.plain()} for key, node in quality.operators.items() if is_measured]
    for number, operator in enumerate(operators or [{}]):
        yield Entry(
            quality.location,
            **_measure(measure, quality.location, leave),
            **operator,
            id=None if number else quality.id,
            name=None if number else quality.name,
            description=quality.description,
            severity="warning" if quality.severity == "warning" else None,
            tags=list(quality.tags),
        )


def _measure(measure: Metric | Query | Prose | Custom, location: Location, leave: Leave) -> dict[str, Any]:
    if isinstance(measure, Metric):
        arguments = {
            key: [_value(item) for item in node.value] if isinstance(node.value, list) else node.plain()
            for key, node in measure.arguments.items()
        }
        return {
            "metric": measure.name,
            "arguments": arguments,
            "unit": None if measure.unit == "rows" else measure.unit,
        }
    if isinstance(measure, Query):
        if measure.dialect:
            leave(Message("import.no_dialect", dialect=measure.dialect), location)
        return {"type": "sql", "query": measure.sql}
    if isinstance(measure, Custom):
        leave(Message("import.no_implementation", engine=measure.engine), location)
        return {"type": "custom", "engine": measure.engine, "implementation": ""}
    return {"type": "text"}
