"""Reads ODCS 2.2, by giving its keys the names that they have in ODCS 3."""

from collections.abc import Collection, Mapping

from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.odcs import read_odcs
from lastro.contract.reading import Notes, Part, node_of, picked


def _renames(kept: str, **renamed: str) -> dict[str, str]:
    return {key: key for key in kept.split()} | renamed


_CONTRACT = _renames(
    "apiVersion contractCreatedTs customProperties description id kind name price roles status tags tenant version",
    uuid="id", quantumName="dataProduct", datasetDomain="domain", stakeholders="team",
    slaDefaultColumn="slaDefaultElement",
)  # fmt: skip
_CONTRACT_OTHERS = (
    "database dataset datasetKind datasetName datasetProject driver driverVersion password productDl "
    "productFeedbackUrl productSlackChannel project schedulerAppName server slaProperties sourcePlatform sourceSystem "
    "systemInstance type userConsumptionMode username"
)
_TABLE = _renames("authoritativeDefinitions customProperties description physicalName tags", table="name")
_TABLE_OTHERS = "columns dataGranularity priorTableName quality"
_COLUMN = _renames(
    "authoritativeDefinitions businessName classification customProperties description logicalType physicalType "
    "primaryKeyPosition tags",
    column="name", isPrimary="primaryKey", isPrimaryKey="primaryKey", isUnique="unique",
    criticalDataElementStatus="criticalDataElement",
)  # fmt: skip
_COLUMN_OTHERS = (
    "clusterKeyPosition clusterStatus encryptedColumnName isNullable partitionKeyPosition partitionStatus quality "
    "sampleValues transformDescription transformLogic transformSourceTables"
)
_SERVICE_LEVEL = _renames("driver property unit value valueExt", column="element")


def is_odcs2(root: Node) -> bool:
    """`apiVersion` is optional in 2.2, so the keys tell."""
    declared, tables = root.get("apiVersion"), root.get("dataset")
    if root.get("schema"):
        return False
    if declared and declared.written.startswith("v2"):
        return True
    signs = [tables and isinstance(tables.value, list), root.get("uuid") or root.get("quantumName")]
    return all(signs) if declared else any(signs)


def read_odcs2(root: Node, notes: Notes) -> Contract:
    levels = notes.records(root, "slaProperties", "property")
    parts: dict[str, Part] = {
        "name": root.get("datasetName"),
        **_renamed(root, _CONTRACT, _CONTRACT_OTHERS.split(), notes),
        "schema": [_table(table, notes) for table in notes.records(root, "dataset", "table")],
        "servers": _servers(root, notes),
        "slaProperties": [node_of(_renamed(level, _SERVICE_LEVEL, (), notes), level.location) for level in levels],
    }
    return read_odcs(node_of(parts, root.location), notes)


def _renamed(node: Node, names: Mapping[str, str], others: Collection[str], notes: Notes) -> dict[str, Part]:
    notes.unknown_keys(node, {*names, *others})
    return {names[key]: value for key, value in node.entries().items() if key in names}


def _table(node: Node, notes: Notes) -> Node:
    node.need("table")
    parts = _renamed(node, _TABLE, _TABLE_OTHERS.split(), notes)
    parts["properties"] = [_column(column, notes) for column in notes.records(node, "columns", "column")]
    return node_of(parts | {"quality": _quality(node, notes)}, node.location)


def _column(node: Node, notes: Notes) -> Node:
    node.need("column")
    parts = _renamed(node, _COLUMN, _COLUMN_OTHERS.split(), notes)
    # A column that does not say otherwise is not nullable.
    parts["required"] = node_of(not node.flag_of("isNullable"), (node.get("isNullable") or node).location, "isNullable")
    return node_of(parts | {"quality": _quality(node, notes)}, node.location)


def _quality(node: Node, notes: Notes) -> list[Node]:
    """Every rule of 2.2 is a template of some other tool."""
    return [
        node_of(
            {
                "type": "custom",
                "engine": rule.get("toolName"),
                "name": rule.get("code") or rule.get("templateName"),
                **picked(rule, "description", "severity"),
            },
            rule.location,
        )
        for rule in notes.records(node, "quality")
    ]


def _servers(root: Node, notes: Notes) -> list[Node]:
    """The one connection, whose keys are at the top. Its credentials are left behind."""
    system = notes.text(root, "sourceSystem")
    if system is None:
        return []
    parts: dict[str, Part] = {
        "type": system.lower(),
        "host": root.get("server"),
        "database": root.get("database"),
        "project": root.get("project") or root.get("datasetProject"),
        "dataset": root.get("datasetName"),
    }
    return [node_of(parts, root.need("sourceSystem").location)]
