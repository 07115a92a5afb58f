"""Reads the flat shape in which articles print a contract: `schema` lists the columns of one table."""

import re
from dataclasses import replace
from decimal import Decimal

from lastro.contract import odcs_keys
from lastro.contract.document import Node
from lastro.contract.model import Column, Contract, Prose, Quality, Table
from lastro.contract.odcs import contract_id, read_odcs
from lastro.contract.reading import Notes, Part, node_of, picked
from lastro.messages import Message

_OWN_KEYS = ("info", "quality", "sla", "terms")
_INFO = ("contact", "description", "domain", "name", "owner", "status", "tags", "title", "version")
_COLUMN_SIGNS = ("allowedValues", "primaryKey", "required", "unique")
_NAME_ONLY = {"businessImpact", "description", "dimension", "id", "name", "rule", "severity", "tags"}
_CONSTRAINTS = {
    **dict.fromkeys(("positivo", "positive"), "exclusiveMinimum"),
    **dict.fromkeys(("unico", "unique"), "unique"),
    **dict.fromkeys(("obrigatorio", "required", "nao_nulo", "not_null"), "required"),
}
_NAMED_CHECK = re.compile(f"(.+?)_({'|'.join(_CONSTRAINTS)})", re.IGNORECASE)


def is_flat(root: Node) -> bool:
    schema = root.get("schema")
    entries = schema.value if schema and isinstance(schema.value, list) else []
    columns = [entry for entry in entries if isinstance(entry.value, dict) and _is_column(entry)]
    # One odd entry in what is otherwise ODCS is a mistake, and not another shape.
    return bool(columns) and (bool(picked(root, *_OWN_KEYS)) or len(columns) == len(entries) > 1)


def _is_column(entry: Node) -> bool:
    if picked(entry, "properties", "columns", "fields"):
        return False
    kind = entry.get("logicalType") or entry.get("type")
    return bool(picked(entry, *_COLUMN_SIGNS) or (kind and kind.written not in ("object", "table", "view")))


def read_flat(root: Node, notes: Notes) -> Contract:
    info, terms = notes.mapping(root, "info"), notes.mapping(root, "terms")
    notes.unknown_keys(info, _INFO)
    notes.unknown_keys(root, odcs_keys.CONTRACT | {*_OWN_KEYS, "owner"})
    columns = [_column(column, notes) for column in notes.records(root, "schema")]
    table: dict[str, Part] = {
        "name": _table_name(root, notes),
        "description": info.get("description"),
        "quality": _rules(root, columns, notes),
        "properties": columns,
    }
    parts: dict[str, Part] = {
        "name": info.get("title") or info.get("name"),
        "team": info.get("owner") or root.get("owner"),
        **picked(info, "version", "status"),
        **picked(root, *odcs_keys.CONTRACT),
        "schema": [node_of(table, root.need("schema").location)],
        "slaProperties": [*notes.records(root, "slaProperties", "property"), *_service_levels(root, notes)],
    }
    contract = read_odcs(node_of(parts, root.location), notes)
    checked, understood = _with_named_checks(contract.tables[0])
    notes.add(_how_it_was_read(checked, understood), checked.location)
    period = terms.get("deprecation") or terms.get("noticePeriod")
    custom = {**terms.entries(), **({"deprecationPeriod": period} if period else {}), **contract.custom}
    return replace(contract, tables=(checked,), custom=custom, notices=notes.notices, fingerprint=root.fingerprint())


def _table_name(root: Node, notes: Notes) -> str:
    stated = (notes.text(server, "table") for server in notes.records(root, "servers", "server"))
    return next(filter(None, stated), None) or re.sub(r"\W", "_", contract_id(root, notes).rpartition(":")[2])


def _column(node: Node, notes: Notes) -> Node:
    options = picked(node, *odcs_keys.COMMON_OPTIONS)
    notes.unknown_keys(node, odcs_keys.COLUMN | odcs_keys.COMMON_OPTIONS | {"allowedValues", "type"})
    parts: dict[str, Part] = {
        "logicalType": node.get("type"),
        "enum": node.get("allowedValues"),
        **picked(node, *odcs_keys.COLUMN),
        "logicalTypeOptions": {**options, **notes.mapping(node, "logicalTypeOptions").entries()},
    }
    if node.get("enum") and (allowed := node.get("allowedValues")):
        notes.add(Message("contract.overruled", key="allowedValues", other="enum"), allowed.location)
    return node_of(parts, node.location)


def _rules(root: Node, columns: list[Node], notes: Notes) -> list[Node]:
    """The table's rules. One that names a `column` is moved there."""
    given = root.get("quality")
    if given and isinstance(given.value, list):  # a rule may be its bare name
        spelled = [node_of({"rule": rule}, rule.location) if rule.written else rule for rule in given.value]
        root = node_of({"quality": spelled}, given.location)
    places = {notes.text(column, "name"): at for at, column in enumerate(columns)}
    rules = []
    for written in notes.records(root, "quality"):
        at = places.get(notes.text(written, "column") or "")
        rule = _rule(written, moved=at is not None)
        if at is None:
            rules.append(rule)
        else:
            own = [*notes.records(columns[at], "quality"), rule]
            columns[at] = node_of({**columns[at].entries(), "quality": own}, columns[at].location)
    return rules


def _rule(node: Node, *, moved: bool) -> Node:
    """Here `rule` is a name, unless an operator shows that it is a metric as in ODCS 3.0."""
    entries: dict[str, Part] = {key: value for key, value in node.entries().items() if not (moved and key == "column")}
    says_how = picked(node, "metric", "query", "engine", "type")
    if not says_how and picked(node, "validValues", *odcs_keys.OPERATORS):
        return node_of(entries, node.location)
    name = entries.pop("rule", None)
    parts = {"name": name, **entries}
    if not says_how:
        parts["type"] = "text"
        # The name decides only where the rule says nothing else. `id` marks the others.
        parts |= {} if node.entries().keys() <= _NAME_ONLY else {"id": node.get("id") or parts["name"], "name": None}
    return node_of(parts, node.location)


def _service_levels(root: Node, notes: Notes) -> list[Node]:
    levels = []
    for name, node in notes.mapping(root, "sla").entries().items():
        details = node.value if isinstance(node.value, dict) else {"value": node}
        levels.append(node_of({"property": name, **details}, node.location))
    return levels


def _with_named_checks(table: Table) -> tuple[Table, list[str]]:
    """Turns `<column>_positive` and its kin into the constraints that they name."""
    columns = list(table.columns)
    others, understood = [], []
    for rule in table.quality:
        named = _NAMED_CHECK.fullmatch(rule.name or "") if isinstance(rule.measure, Prose) else None
        column = table.column(named[1]) if named else None
        if named and column and (kind := _CONSTRAINTS.get(named[2].lower())):
            at = table.columns.index(column)
            columns[at] = _constrained(columns[at], kind, rule)
            understood.append(named[0])
        else:
            others.append(rule)
    return replace(table, columns=tuple(columns), quality=tuple(others)), understood


def _constrained(column: Column, kind: str, rule: Quality) -> Column:
    stated = column.constraints.get(kind)
    if stated and not (isinstance(stated.value, int | Decimal) and stated.value < 0):
        return column  # it already demands as much
    value = node_of(0 if kind == "exclusiveMinimum" else True, rule.location, kind)
    return replace(
        column, constraints={**column.constraints, kind: value}, declared_by={**column.declared_by, kind: rule}
    )


def _how_it_was_read(table: Table, understood: list[str]) -> Message:
    prose = [name for rule in table.quality if isinstance(rule.measure, Prose) and (name := rule.name or rule.id)]
    return Message(
        "contract.flat",
        table=table.name,
        columns=len(table.columns),
        checks=Message("contract.flat_checks", rules=understood) if understood else None,
        prose=Message("contract.flat_prose", rules=prose) if prose else None,
    )
