"""A model or a source's table as ODCS: its columns, constraints, freshness and tests."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lastro.contract.types import DataType, parse_type
from lastro.evolution.producer.type_names import type_in
from lastro.interop.dbt_marks import CONSTRAINT, marks_of
from lastro.interop.importers.dbt.draft import Imported, add
from lastro.interop.importers.dbt.project import DbtProject, Json
from lastro.interop.importers.dbt.tests import add_test, counting
from lastro.interop.naming import logical_name
from lastro.interop.odcs_repair import Entry
from lastro.interop.yaml_tree import at, many
from lastro.messages import LastroError, Message
from lastro.rules.queries import known_dialect


def imported(project: DbtProject, node: Json, peers: list[Json]) -> Imported:
    place, stored = project.place_of(node), node.get("alias") or node.get("identifier") or node["name"]
    entry = Entry(place, name=node["name"], physicalName=stored if stored != node["name"] else None)
    if declared := project.declared(node, place):
        entry = Entry(place, **declared)
    entry |= _worded(node, entry)
    table = Imported(project, node, peers, entry)
    _add_columns(table)
    for column in (None, *(node.get("columns") or {}).values()):
        for constraint in (column or node).get("constraints") or ():
            with _or_left(table, constraint["type"]):
                _add_constraint(
                    table, constraint, [f'"{column["name"]}"'] if column else constraint.get("columns") or []
                )
    with _or_left(table, "freshness"):
        _add_freshness(table)
    for test in project.tests[node["unique_id"]]:
        with _or_left(table, test["name"]):
            add_test(table, test)
    if not entry.get("properties"):
        project.leave(Message("dbt_import.no_columns", table=node["name"]), place)
    return table


@contextmanager
def _or_left(table: Imported, name: str) -> Iterator[None]:
    try:
        yield
    except LastroError as error:
        message = Message("dbt_import.left", name=name, table=table.node["name"], reason=error.message)
        table.project.leave(message, table.entry.location)


def _worded(node: Json, declared: Json) -> Json:
    tags = list(dict.fromkeys([*declared.get("tags", ()), *(node.get("tags") or many(at(node, "config", "tags")))]))
    return {key: value for key, value in {"description": node.get("description"), "tags": tags}.items() if value}


def _add_columns(table: Imported) -> None:
    project, node = table.project, table.node
    dialect = known_dialect(project.manifest.adapter) or ""
    known = {name.lower(): (name, native) for name, native in project.catalogued(node).items()}
    documented = list((node.get("columns") or {}).values())
    named = {column["name"].lower() for column in documented}
    made: dict[str, Json] = {}
    for column in (*documented, *({"name": name} for key, (name, _) in known.items() if key not in named)):
        name = column["name"].strip('"`')
        native = column.get("data_type") or known.get(name.lower(), (name, None))[1]
        entry = project.declared(column, table.entry.location) if marks_of(column) else _typed(native, dialect)
        parent, _, own = name.rpartition(".")  # as BigQuery's fields are documented
        holder = made.get(parent, {}) if not marks_of(column) else {}
        holder = holder.get("items", holder)
        is_field = holder.get("logicalType") == "object"
        made[name] = {"name": own if is_field else name} | entry | _worded(column, entry)
        (holder if is_field else table.entry).setdefault("properties", []).append(made[name])


def _typed(native: str | None, dialect: str) -> Json:
    if not native:
        return {}
    found = type_in(dialect, native)
    entry = _logical(found) | {"physicalType": native}
    plain = parse_type(native)
    if found and found.kind == "integer" and found.bits is None and plain and plain.bits != 64:
        entry["physicalType"] = "bigint"  # `integer` is that wide in BigQuery and Snowflake
    return entry


def _logical(found: DataType | None) -> Json:
    if found is None or (logical := logical_name(found, has_maps=False)) is None:
        return {}
    return {"logicalType": logical} | ({"items": _logical(found.item)} if found.item and logical == "array" else {})


def _add_constraint(table: Imported, constraint: Json, names: list[Any]) -> None:
    kind, expression = constraint["type"], constraint.get("expression")
    if expression == CONSTRAINT:
        return  # its rule has a test too
    if kind == "check" and expression:
        add(table.entry, "quality", counting(expression, table, holds=True))
    elif kind == "foreign_key" and constraint.get("to") and names:
        table.refer(names, constraint["to"], constraint.get("to_columns") or [], table.node)
    elif kind == "unique" and names[1:]:
        arguments = {"properties": [table.column(name)["name"] for name in names]}
        add(table.entry, "quality", {"metric": "duplicateValues", "arguments": arguments, "mustBe": 0})
    elif kind in ("not_null", "unique", "primary_key") and names:
        for position, name in enumerate(names, 1):
            key = {"primaryKey": True, "primaryKeyPosition": position}
            table.column(name).update({"not_null": {"required": True}, "unique": {"unique": True}}.get(kind, key))
    else:
        raise LastroError(Message("dbt_import.no_counterpart"))


def _add_freshness(table: Imported) -> None:
    node = table.node
    limits = {key: limit for key in ("error_after", "warn_after") if at(limit := at(node, "freshness", key), "count")}
    if not limits or "config.freshness" in (marks_of(node).get("wrote") or ()):
        return
    if not node.get("loaded_at_field") or at(node, "freshness", "filter"):
        raise LastroError(Message("dbt_import.no_clock"))
    if limit := limits.get("error_after"):
        column = table.column(node["loaded_at_field"])
        if not column.keys() & {"logicalType", "physicalType"}:
            column["logicalType"] = "timestamp"  # which dbt demands of it
        table.fresh(node["loaded_at_field"], limit["count"], limit["period"])
    if "warn_after" in limits:
        raise LastroError(Message("dbt_import.warn_after"))
