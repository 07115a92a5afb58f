"""Shares a contract's ODCS out: each test takes what declares its rule, and the rest stays with its element."""

from collections.abc import Iterator
from typing import Any

from lastro.contract.model import Contract, Element, Table
from lastro.interop.jobs import Leave
from lastro.interop.odcs_repair import Entry
from lastro.interop.odcs_writer import odcs_document
from lastro.rules.model import AgeRule, ForeignKeyRule, Rule
from lastro.rules.service_levels import service_level_rules

_OPTIONS = "logicalTypeOptions"
_ELSEWHERE = ("apiVersion", "kind", "id", "servers", "schema", "team")


class Declarations:
    def __init__(self, contract: Contract, leave: Leave) -> None:
        self._document = odcs_document(contract, leave)
        self._levels = self._document.get("slaProperties", [])
        rules = [rule for table in contract.tables for rule in service_level_rules(contract, table)]
        for rule in (rule for rule in rules if isinstance(rule, AgeRule)):
            _taken(self._document, "slaProperties", rule)

    def take(self, table: Table, rule: Rule) -> tuple[str | None, dict[str, Any]]:
        """The column that declares the rule, if one does, and the piece. What is nested stays in its column."""
        if isinstance(rule, AgeRule):
            levels = [level for level in self._levels if level.location is rule.location]
            return None, {"slaProperties": levels} if levels else {}
        entry = self._of_table(table)
        key = "relationships" if isinstance(rule, ForeignKeyRule) else "quality"
        if found := _taken(entry, key, rule):
            return None, {key: found}
        for column in table.columns:
            if found := _taken(_among(entry, "properties", column), key, rule):
                return column.name, {key: found}
        owner = table.column(rule.needs[0]) if rule.needs == (rule.column,) else None
        return (owner.name, _constraint(_among(entry, "properties", owner), rule.kind)) if owner else (None, {})

    def rest_of_contract(self) -> dict[str, Any]:
        return dict(_without(self._document, *_ELSEWHERE))

    def rest_of_table(self, table: Table) -> dict[str, Any]:
        return dict(_without(self._of_table(table), "properties", "description"))

    def rest_of_column(self, table: Table, column: Element) -> dict[str, Any]:
        rest = dict(_without(_among(self._of_table(table), "properties", column), "description"))
        return rest if column.physical_name else dict(_without(rest, "name"))

    def _of_table(self, table: Table) -> dict[str, Any]:
        return _among(self._document, "schema", table)


def _among(parent: dict[str, Any], key: str, element: Element) -> dict[str, Any]:
    return next((each for each in parent.get(key, ()) if each.get("name") == element.name), {})


def _taken(entry: dict[str, Any], key: str, rule: Rule) -> list[Entry]:
    listed: list[Entry] = entry.get(key, [])
    entry[key] = [each for each in listed if each.location is not rule.location]
    return [each for each in listed if each.location is rule.location]


def _constraint(column: dict[str, Any], kind: str) -> dict[str, Any]:
    if kind in ("required", "unique", "enum"):
        return {kind: column.pop(kind)} if kind in column else {}
    options, key = column.get(_OPTIONS, {}), "required" if kind == "requiredProperties" else kind
    return {_OPTIONS: {key: options.pop(key)}} if key in options else {}


def _without(entry: dict[str, Any], *keys: str) -> Iterator[tuple[str, Any]]:
    return ((key, value) for key, value in entry.items() if key not in keys and value not in ([], {}))
