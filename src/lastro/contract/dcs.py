"""Reads the Data Contract Specification, 0.9 to 1.2, by rewriting it as ODCS."""

import hashlib
from dataclasses import replace

from lastro.contract import odcs_keys
from lastro.contract.dcs_refs import Definitions
from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.odcs import read_odcs
from lastro.contract.reading import Notes, Part, node_of, picked
from lastro.contract.types import MAX_PRECISION
from lastro.contract.yaml_loader import MAX_DEPTH
from lastro.messages import LastroError, Location, Message, did_you_mean

MAX_FIELDS = 50_000  # with every `$ref` expanded

_CONTRACT = (
    "dataContractSpecification", "definitions", "examples", "id", "info", "links", "models", "quality", "schema",
    "servers", "servicelevels", "tags", "terms",
)  # fmt: skip
_MODEL = (
    "additionalFields", "config", "description", "examples", "fields", "links", "namespace", "primaryKey", "quality",
    "tags", "title", "type",
)  # fmt: skip
_SAME_IN_ODCS = ("classification", "deprecated", "description", "enum", "primaryKey", "required", "tags", "unique")
_FIELD = (
    *_SAME_IN_ODCS, *odcs_keys.COMMON_OPTIONS, "$ref", "config", "domain", "example", "examples", "fields", "items",
    "keys", "lineage", "links", "name", "pii", "precision", "primary", "quality", "references", "scale", "title",
    "type", "values",
)  # fmt: skip
_LOGICAL_TYPES = {
    name: logical
    for logical, names in {
        "string": "string text varchar",
        "integer": "int integer long bigint",
        "number": "number decimal numeric float double",
        "timestamp": "timestamp timestamp_tz timestamp_ntz",
        "object": "object record struct variant json",
    }.items()
    for name in names.split()
}
_OPERATORS = {"mustBeGreaterThanOrEqualTo": "mustBeGreaterOrEqualTo", "mustBeLessThanOrEqualTo": "mustBeLessOrEqualTo"}
_LEVEL_VALUES = ("threshold", "period", "percentage", "interval", "cron", "time", "responseTime")
_LEVEL = (
    *_LEVEL_VALUES, "description", "processedTimestampField", "recoveryPoint", "recoveryTime", "sourceTimestampField",
    "timestampField", "type", "unlimited",
)  # fmt: skip


def read_dcs(root: Node, notes: Notes) -> Contract:
    definitions = Definitions(root)
    contract = read_odcs(_Rewriter(notes, definitions).contract(root), notes, odcs_keys.QUALITY | {"dialect"})
    prints = "".join(document.fingerprint() for document in definitions.documents.values())
    return replace(contract, fingerprint=hashlib.sha256(prints.encode()).hexdigest())


class _Rewriter:
    def __init__(self, notes: Notes, definitions: Definitions) -> None:
        self._notes = notes
        self._definitions = definitions
        self._fields_read = 0

    def contract(self, root: Node) -> Node:
        notes = self._notes
        notes.unknown_keys(root, _CONTRACT)
        info, terms = notes.mapping(root, "info"), notes.mapping(root, "terms")
        if schema := root.get("schema"):
            kind = notes.text(notes.mapping(root, "schema"), "type") or "another tool"
            notes.add(Message("contract.embedded_schema", type=kind), schema.location)
        levels, in_words = self._service_levels(root)
        shared_rules = [*self._quality(root, own_format=True), *in_words]
        models = notes.named(root, "models")
        for rule in () if models else shared_rules:
            notes.add(Message("contract.no_home", key=rule.key), rule.location)
        parts: dict[str, Part] = {
            "id": root.get("id"),
            "name": info.get("title"),
            "team": info.get("owner"),
            **picked(info, "version", "status"),
            "servers": [
                node_of({**server.entries(), "server": name}, server.location)
                for name, server in notes.named(root, "servers").items()
            ],
            # What is promised of no one model is listed once, with the first.
            "schema": [self._model(*model, [] if at else shared_rules) for at, model in enumerate(models.items())],
            "slaProperties": levels,
            "customProperties": {**terms.entries(), "deprecationPeriod": terms.get("noticePeriod")},
        }
        return node_of(parts, root.location)

    def _model(self, name: str, node: Node, shared_rules: list[Node]) -> Node:
        self._notes.unknown_keys(node, _MODEL)
        parts: dict[str, Part] = {
            "name": name,
            "physicalType": node.get("type"),
            **picked(node, "description", "tags"),
            "properties": self._with_key(self._fields(node, ()), node),
            "quality": [*self._quality(node), *shared_rules],
            "customProperties": self._custom(node, "additionalFields"),
        }
        return node_of(parts, node.location)

    def _with_key(self, fields: dict[str, Node], model: Node) -> list[Node]:
        names = self._notes.texts(model, "primaryKey")
        if not names:
            return list(fields.values())
        location = model.need("primaryKey").location
        unknown = [name for name in names if name not in fields]
        for name in unknown:
            self._notes.add(Message("contract.key_unknown", column=name, hint=did_you_mean(name, fields)), location)
        for position, name in enumerate(() if unknown else names, 1):
            key = node_of({"primaryKey": True, "primaryKeyPosition": position}, location)
            fields[name] = replace(fields[name], value=fields[name].entries() | key.entries())
        return list(fields.values())

    def _fields(self, node: Node, within: tuple[Node | None, ...]) -> dict[str, Node]:
        return {name: self._field(name, field, within) for name, field in self._notes.named(node, "fields").items()}

    def _field(self, name: str | None, written: Node, within: tuple[Node | None, ...]) -> Node:
        """`within` has an entry for each level above: the definition that was followed there, if any."""
        notes = self._notes
        node, within = self._inlined(written, (*within, None))
        self._count(written.location, depth=len(within))
        notes.unknown_keys(node, _FIELD)
        inner = {key: notes.mapping(node, key) for key in ("items", "keys", "values")}
        items, keys, values = (self._field(None, part, within) if part.value else None for part in inner.values())
        target = node.get("references")
        parts: dict[str, Part] = {
            "name": name,
            "primaryKey": node.get("primary"),
            "classification": "pii" if notes.flag(node, "pii") else None,
            **picked(node, *_SAME_IN_ODCS),
            **self._types(node),
            "logicalTypeOptions": picked(node, *odcs_keys.COMMON_OPTIONS),
            "properties": list(self._fields(node, within).values()),
            "items": items,
            "map": {"key": keys, "value": values},
            "relationships": [node_of({"to": target}, target.location)] if target else None,
            "quality": self._quality(node),
            "customProperties": self._custom(node, "pii", "precision", "scale"),
        }
        return node_of(parts, written.location)

    def _custom(self, node: Node, *keys: str) -> dict[str, Node]:
        return self._notes.mapping(node, "config").entries() | picked(node, *keys)

    def _count(self, location: Location, depth: int) -> None:
        self._fields_read += 1
        if self._fields_read > MAX_FIELDS:
            raise LastroError(Message("contract.too_many_fields", limit=MAX_FIELDS), location)
        if depth > MAX_DEPTH:
            raise LastroError(Message("yaml.too_deep", limit=MAX_DEPTH), location)

    def _inlined(self, node: Node, within: tuple[Node | None, ...]) -> tuple[Node, tuple[Node | None, ...]]:
        """The field with what its `$ref` leads to. Its own keys win."""
        entries, ref = node.entries(), node.get("$ref")
        while ref and len(within) <= MAX_DEPTH:
            try:
                definition = self._definitions.find(ref)
                if any(definition is outer for outer in within):
                    raise LastroError(Message("ref.circular"))
            except LastroError as error:
                self._notes.add(Message("contract.ref_ignored", ref=ref.written, cause=error.message), ref.location)
                break
            entries, ref, within = definition.entries() | entries, definition.get("$ref"), (*within, definition)
        return replace(node, value=entries), within

    def _types(self, node: Node) -> dict[str, Part]:
        written = self._notes.text(node, "type") or "null"
        name = written.lower()
        # `number` is any numeric type, so it demands no physical one.
        physical = None if name in ("number", "null") else written
        sizes = {}
        for key, size in picked(node, "precision", "scale").items():
            if name in ("decimal", "numeric", "number") and type(size.value) is int and size.value >= 0:
                sizes[key] = size.value
            elif size.value is not None:
                self._notes.add(Message("contract.size_ignored", key=key), size.location)
        if sizes:
            physical = f"decimal({sizes.get('precision', MAX_PRECISION)},{sizes.get('scale', 0)})"
        location = (node.get("type") or node).location
        logical = None if name in ("bytes", "null") else _LOGICAL_TYPES.get(name, written)
        return {"logicalType": node_of(logical, location, "type"), "physicalType": physical}

    def _quality(self, node: Node, *, own_format: bool = False) -> list[Node]:
        """Before 1.1, `quality` was one block in another tool's format."""
        block = node.get("quality")
        if block and isinstance(block.value, dict) and (own_format or "specification" in block.value):
            return [node_of({"type": "custom", "engine": block.get("type")}, block.location, "quality")]
        return [
            replace(rule, value={_OPERATORS.get(key, key): value for key, value in rule.entries().items()})
            for rule in self._notes.records(node, "quality")
        ]

    def _service_levels(self, root: Node) -> tuple[list[Node], list[Node]]:
        """Those with a value, and those that are only words."""
        levels, in_words = [], []
        for name, node in self._notes.named(root, "servicelevels").items():
            self._notes.unknown_keys(node, _LEVEL)
            value = next(filter(None, map(node.get, _LEVEL_VALUES)), None)
            if value is None or self._notes.flag(node, "unlimited"):
                prose = {"type": "text", "name": name, "description": node.get("description")}
                in_words.append(node_of(prose, node.location, name))
                continue
            # Here latency is the time from one column to another, and not the age that ODCS means by it.
            kind = "processingLatency" if name == "latency" else name
            element = node.get("timestampField") or node.get("processedTimestampField")
            levels.append(node_of({"property": kind, "value": value, "element": element}, node.location))
        return levels, in_words
