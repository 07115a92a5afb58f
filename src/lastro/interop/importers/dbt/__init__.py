"""The models and sources of a dbt manifest: a contract for the models, and one for each source."""

import json
from collections import defaultdict
from decimal import Decimal
from typing import Any

from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.odcs import read_odcs
from lastro.contract.reading import Notes
from lastro.dbt.manifest import load_manifest
from lastro.interop.dbt_marks import marks_of, unpacked
from lastro.interop.importers.dbt.project import DbtProject
from lastro.interop.importers.dbt.tables import imported
from lastro.interop.jobs import ImportJob
from lastro.interop.odcs_repair import Entry
from lastro.linting.schemas.odcs import VERSIONS
from lastro.messages import LastroError, Location, Message, did_you_mean

FLAGS = ("table",)
OPTIONS = ("only",)


def read(job: ImportJob) -> list[Contract]:
    manifest = load_manifest(job.path)
    try:
        project = DbtProject(manifest, json.loads(manifest.path.read_bytes(), parse_float=Decimal), job.leave)
        groups: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for node in _chosen(job, project):
            groups[project.contract_of(node)].append(node)
        if job.table is None:
            project.leave_the_rest()
        return [_contract(project, name, nodes) for name, nodes in groups.items()]
    except (KeyError, TypeError, AttributeError):
        raise LastroError(Message("dbt.not_a_manifest"), Location(str(manifest.path))) from None


def _chosen(job: ImportJob, project: DbtProject) -> list[dict[str, Any]]:
    nodes, only = project.tables, job.options.get("only")
    if only not in (None, "models", "sources"):
        raise LastroError(Message("dbt_export.bad_choice", key="only", value=only, choices=("models", "sources")))
    nodes = [node for node in nodes if only in (None, f"{node['resource_type']}s")]
    if not nodes:
        raise LastroError(Message("dbt_import.nothing"), Location(str(project.manifest.path)))
    if job.table is None:
        return nodes
    named = [node for node in nodes if job.table in (node["name"], f"{node.get('source_name')}.{node['name']}")]
    if not named:
        hint = did_you_mean(job.table, [node["name"] for node in nodes])
        raise LastroError(Message("dbt_import.no_table", name=job.table, hint=hint))
    return [node for node in named if node["resource_type"] == "model"] or named


def _contract(project: DbtProject, name: str, nodes: list[dict[str, Any]]) -> Contract:
    tables = [imported(project, node, nodes) for node in nodes]
    place = project.place_of(nodes[0])
    document = Entry(place, apiVersion=VERSIONS[-1], kind="DataContract", id=name)
    for node in nodes:
        document |= unpacked(marks_of(node).get("contract_odcs"), place.path)
    levels = [*document.get("slaProperties", ()), *(level for table in tables for level in table.levels)]
    document["slaProperties"] = [level for at, level in enumerate(levels) if level not in levels[:at]]
    document["schema"] = [table.entry for table in tables]
    owners = list(dict.fromkeys(filter(None, map(project.owner_of, nodes))))
    if owners[1:]:
        project.leave(Message("dbt_import.owners", contract=name, owners=owners), place)
    elif owners:
        document["team"] = {"name": owners[0]}
    return read_odcs(_node(document, place, ""), Notes())


def _node(value: Any, location: Location, key: str) -> Node:
    """A manifest has no lines, so each value is placed in the file that describes its table."""
    location = value.location if isinstance(value, Entry) else location
    if isinstance(value, dict):
        return Node({name: _node(inner, location, name) for name, inner in value.items()}, location, key)
    if isinstance(value, list):
        return Node([_node(inner, location, key) for inner in value], location, key)
    return Node(value, location, key, json.dumps(value) if isinstance(value, bool | None) else str(value))
