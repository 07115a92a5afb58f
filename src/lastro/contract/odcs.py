"""Reads the Open Data Contract Standard, 3.0 to 3.2."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from lastro.contract import odcs_keys
from lastro.contract.document import Node
from lastro.contract.model import (
    Column,
    Contract,
    Criticality,
    Custom,
    Metric,
    Prose,
    Quality,
    Query,
    Relationship,
    Server,
    ServiceLevel,
    Table,
    Values,
)
from lastro.messages import Message, Notice

_MILD_SEVERITIES = {"info", "warning", "warn", "low", "minor", "trivial"}
_METRICS_OF_3_0 = {"duplicateCount": "duplicateValues", "validValues": "invalidValues"}
_SLA_SYNONYMS = {
    "av": "availability",
    "th": "throughput",
    "er": "errorrate",
    "ga": "generalavailability",
    "es": "endofsupport",
    "el": "endoflife",
    "re": "retention",
    "fy": "frequency",
    "ly": "latency",
    "td": "timetodetect",
    "tn": "timetonotify",
    "tr": "timetorepair",
}


def read_odcs(root: Node) -> Contract:
    reader = _Reader()
    reader.note_unknown_keys(root, odcs_keys.CONTRACT)
    return Contract(
        id=root.text_of("id") or root.text_of("name") or PurePath(root.location.path).name.partition(".")[0],
        location=root.location,
        fingerprint=root.fingerprint(),
        name=root.text_of("name"),
        version=root.text_of("version"),
        status=root.text_of("status"),
        owner=_owner(root.get("team")),
        tables=tuple(reader.table(node) for node in root.items_of("schema")),
        servers=tuple(_server(node) for node in root.items_of("servers")),
        service_levels=tuple(_service_level(node, root) for node in root.items_of("slaProperties")),
        custom=_custom_properties(root),
        notices=tuple(reader.notices),
    )


class _Reader:
    def __init__(self) -> None:
        self.notices: list[Notice] = []

    def note_unknown_keys(self, node: Node, known: frozenset[str]) -> None:
        # A mistyped `required` must not pass for an optional column without a word.
        for message, location in node.unknown_keys(known):
            self.notices.append(Notice(Message("contract.key_ignored", problem=message), location))

    def table(self, node: Node) -> Table:
        self.note_unknown_keys(node, odcs_keys.TABLE)
        return Table(**self._element(node, node.need("name").text()))

    def _element(self, node: Node, name: str) -> dict[str, Any]:
        return {
            "name": name,
            "location": node.location,
            "id": node.text_of("id"),
            "physical_name": node.text_of("physicalName"),
            "description": _prose(node),
            "columns": tuple(self._column(child, child.need("name").text()) for child in node.items_of("properties")),
            "quality": tuple(self._quality(rule) for rule in node.items_of("quality")),
            "relationships": tuple(_relationship(link) for link in node.items_of("relationships")),
            "tags": _texts(node.get("tags")),
            "deprecated": node.flag_of("deprecated"),
            "custom": _custom_properties(node),
        }

    def _column(self, node: Node, name: str) -> Column:
        self.note_unknown_keys(node, odcs_keys.COLUMN)
        pair = node.get("map")
        items = node.get("items") or (pair.get("value") if pair else None)
        keys = pair.get("key") if pair else None
        position = node.get("primaryKeyPosition")
        return Column(
            **self._element(node, name),
            logical_type=node.text_of("logicalType"),
            physical_type=node.text_of("physicalType"),
            constraints=_constraints(node),
            key_position=position.value
            if position and isinstance(position.value, int) and position.value > 0
            else None,
            criticality=_criticality(node),
            classification=node.text_of("classification"),
            items=self._column(items, items.text_of("name") or "item") if items else None,
            keys=self._column(keys, keys.text_of("name") or "key") if keys else None,
        )

    def _quality(self, node: Node) -> Quality:
        self.note_unknown_keys(node, odcs_keys.QUALITY)
        operators = {key: value for key, value in node.entries().items() if key in odcs_keys.OPERATORS}
        if node.text_of("rule") == "validValues" and not operators:
            operators = {"mustBe": Node(0, node.location, "mustBe", "0")}
        return Quality(
            measure=_measure(node),
            location=node.location,
            operators=operators,
            id=node.text_of("id"),
            name=node.text_of("name"),
            description=_prose(node),
            severity="warning" if (node.text_of("severity") or "").lower() in _MILD_SEVERITIES else "error",
            tags=_texts(node.get("tags")),
        )


def _measure(node: Node) -> Metric | Query | Prose | Custom:
    kind = node.text_of("type")
    metric = node.text_of("metric") or node.text_of("rule")
    if kind == "sql" or (kind is None and metric is None and node.get("query")):
        return Query(node.text_of("query") or "")
    if kind == "text" or (kind is None and metric is None and not node.get("engine") and node.get("description")):
        return Prose()
    if kind not in (None, "library") or (metric is None and node.get("engine")):
        return Custom(node.text_of("engine") or kind or "")
    given = node.get("arguments")
    arguments = dict(given.entries()) if given else {}
    if valid_values := node.get("validValues"):
        arguments["validValues"] = valid_values
    return Metric(_METRICS_OF_3_0.get(metric or "", metric or ""), arguments, node.text_of("unit") or "rows")


def _constraints(node: Node) -> Values:
    options = node.get("logicalTypeOptions")
    constraints = {
        key: value for key, value in (options.entries() if options else {}).items() if value.value is not None
    }
    if "required" in constraints:
        constraints["requiredProperties"] = constraints.pop("required")
    for strict, inclusive in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        # In 3.0 the strict bound is a flag on the inclusive one.
        if strict in constraints and isinstance(constraints[strict].value, bool):
            if not constraints[strict].value:
                del constraints[strict]
            elif inclusive in constraints:
                constraints[strict] = constraints.pop(inclusive)
    if enum := node.get("enum"):
        values = [item.need("value") if isinstance(item.value, dict) else item for item in enum.items()]
        constraints["enum"] = replace(enum, value=values)
    return {flag: node.need(flag) for flag in ("required", "unique", "primaryKey") if node.flag_of(flag)} | constraints


def _criticality(node: Node) -> Criticality:
    if node.flag_of("criticalDataElement"):
        return "critical"
    level = _custom_properties(node).get("criticality")
    return "low" if level and level.written.lower() == "low" else "ordinary"


def _custom_properties(node: Node) -> Values:
    given = node.get("customProperties")
    if given is None:
        return {}
    if isinstance(given.value, dict):
        return given.value
    pairs = [(item.text_of("property"), item.get("value")) for item in given.items()]
    return {name: value for name, value in pairs if name and value}


def _relationship(node: Node) -> Relationship:
    return Relationship(_texts(node.get("from")), _texts(node.get("to")), node.location)


def _service_level(node: Node, root: Node) -> ServiceLevel:
    name = node.need("property").text().lower()
    elements = node.text_of("element") or root.text_of("slaDefaultElement") or ""
    return ServiceLevel(
        property=_SLA_SYNONYMS.get(name, name),
        value=node.get("value"),
        location=node.location,
        unit=node.text_of("unit"),
        elements=tuple(part.strip() for part in elements.split(",") if part.strip()),
        id=node.text_of("id"),
    )


def _server(node: Node) -> Server:
    kind = node.text_of("type") or ""
    return Server(node.text_of("server") or kind, kind, node.entries(), node.location)


def _owner(team: Node | None) -> str | None:
    if team is None or not isinstance(team.value, list | dict):
        return team.text() if team else None
    if isinstance(team.value, dict) and team.get("name"):
        return team.text_of("name")
    members = team.value if isinstance(team.value, list) else team.items_of("members")
    people = [member for member in members if isinstance(member.value, dict) and not member.get("dateOut")]
    owners = [person for person in people if "owner" in (person.text_of("role") or "").lower()]
    return next((person.text_of("username") or person.text_of("name") for person in owners), None)


def _prose(node: Node) -> str | None:
    description = node.get("description")
    return (description.written or None) if description else None


def _texts(node: Node | None) -> tuple[str, ...]:
    return tuple(item.text() for item in node.one_or_many()) if node else ()
