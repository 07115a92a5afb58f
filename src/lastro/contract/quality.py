"""Reads one entry of `quality`, which ODCS and the Data Contract Specification write alike."""

from collections.abc import Collection

from lastro.contract import odcs_keys
from lastro.contract.document import Node
from lastro.contract.model import Custom, Metric, Prose, Quality, Query
from lastro.contract.reading import Notes, node_of, picked
from lastro.messages import Message

_MILD_SEVERITIES = {"info", "warning", "warn", "low", "minor", "trivial"}
_METRICS_OF_3_0 = {"duplicateCount": "duplicateValues", "validValues": "invalidValues"}


def read_quality(node: Node, notes: Notes, known: Collection[str] = odcs_keys.QUALITY) -> Quality:
    measure = _measure(node, notes)
    if not isinstance(measure, Custom):  # another tool's rule may have keys of that tool
        notes.unknown_keys(node, known)
    operators = picked(node, *odcs_keys.OPERATORS)
    if notes.text(node, "rule") == "validValues" and not operators:
        operators = {"mustBe": node_of(0, node.location, "mustBe")}
    return Quality(
        measure=measure,
        location=node.location,
        operators=operators,
        id=notes.text(node, "id"),
        name=notes.text(node, "name"),
        description=description_of(node),
        severity="warning" if (notes.text(node, "severity") or "").lower() in _MILD_SEVERITIES else "error",
        tags=notes.texts(node, "tags"),
        key_locations={key: value.location for key, value in node.entries().items()},
    )


def description_of(node: Node) -> str | None:
    description = node.get("description")
    return description.written or None if description else None


def _measure(node: Node, notes: Notes) -> Metric | Query | Prose | Custom:
    metric = notes.text(node, "metric") or notes.text(node, "rule")
    kind = notes.text(node, "type") or _kind_by_keys(node, metric)
    if kind == "text":
        for given in filter(None, map(node.get, ("metric", "query"))):
            notes.add(Message("contract.only_prose", key=given.key), given.location)
        return Prose()
    if kind == "sql":
        _note_overruled(node, notes, "metric", by="query")
        return Query(notes.text(node, "query") or "", notes.text(node, "dialect"))
    if kind != "library":
        return Custom(notes.text(node, "engine") or kind)
    if metric:
        _note_overruled(node, notes, "query", by="metric")
    arguments = notes.mapping(node, "arguments").entries() | picked(node, "validValues")
    return Metric(_METRICS_OF_3_0.get(metric or "", metric or ""), arguments, notes.text(node, "unit") or "rows")


def _kind_by_keys(node: Node, metric: str | None) -> str:
    kinds = {"query": "sql", "engine": "custom", "description": "text"}
    return "library" if metric else next((kind for key, kind in kinds.items() if node.get(key)), "library")


def _note_overruled(node: Node, notes: Notes, key: str, by: str) -> None:
    if given := node.get(key):
        notes.add(Message("contract.overruled", key=key, other=by), given.location)
