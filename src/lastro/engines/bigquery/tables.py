"""What BigQuery's metadata says of a table. Asking is free, and starts no job."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lastro.contract.types import BOOLEAN, DATE, DOUBLE, INTEGER, NAIVE, STRING, TIMESTAMP, DataType
from lastro.engines.base import StoredColumn

NUMERIC = DataType("decimal", precision=38, scale=9)
BIGNUMERIC = DataType("decimal", precision=76, scale=38)
JSON = DataType("object")
_TYPES = {
    "string": STRING,
    "int64": INTEGER,
    "float64": DOUBLE,
    "bool": BOOLEAN,
    "numeric": NUMERIC,
    "bignumeric": BIGNUMERIC,
    "date": DATE,
    "time": DataType("time"),
    "timestamp": TIMESTAMP,
    "datetime": NAIVE,
    "bytes": DataType("binary"),
    "json": JSON,
}
_UNSETTLING = {"streamingBuffer", "biglakeConfiguration", "maxStaleness"}  # rows that metadata may not know of yet
_LEGACY_NAMES = {"integer": "int64", "float": "float64", "boolean": "bool", "record": "struct"}


@dataclass(frozen=True, kw_only=True)
class TableFacts:
    columns: Sequence[StoredColumn]
    description: str
    is_stored: bool  # neither a view nor external
    view_query: str | None
    rows: int | None  # only where the count is exact
    version: str | None  # changes with the rows; only where it is sure to
    partition: StoredColumn | None
    needs_filter: bool

    @classmethod
    def of(cls, resource: Mapping[str, Any]) -> TableFacts:
        """From a table of the REST API."""
        columns = [column_of(field) for field in resource.get("schema", {}).get("fields", ())]
        marks = [resource.get(key) for key in ("lastModifiedTime", "numRows", "numBytes", "creationTime")]
        by_time, is_stored = resource.get("timePartitioning"), resource.get("type") == "TABLE"
        # A partition leaves queries when it expires, and the metadata only when it is deleted.
        is_settled = is_stored and not _UNSETTLING & {*resource} and not (by_time or {}).get("expirationMs")
        name = (by_time or resource.get("rangePartitioning") or {}).get("field", "").lower()
        by_arrival = None if by_time is None else StoredColumn("_PARTITIONTIME", TIMESTAMP, "timestamp")
        return cls(
            columns=columns,
            description=resource.get("description") or "",
            is_stored=is_stored,
            view_query=resource.get("view", {}).get("query"),
            rows=int(marks[1]) if is_settled and marks[1] is not None else None,
            version=repr((marks, columns)) if is_settled and marks[0] else None,
            partition=next((each for each in columns if each.name.lower() == name), by_arrival),
            needs_filter=any(each.get("requirePartitionFilter") for each in (resource, by_time or {})),
        )


def column_of(field: Mapping[str, Any]) -> StoredColumn:
    native = _LEGACY_NAMES.get(field["type"].lower(), field["type"].lower())
    data_type = _TYPES.get(native, DataType("other"))
    if native == "struct":
        inner = map(column_of, field.get("fields", ()))
        data_type = DataType("object", fields=tuple((each.name, each.type) for each in inner))
    elif data_type.kind == "decimal" and field.get("precision"):
        data_type = replace(data_type, precision=int(field["precision"]), scale=int(field.get("scale") or 0))
        native += f"({data_type.precision},{data_type.scale})"
    elif data_type.kind == "string" and field.get("maxLength"):
        data_type = replace(data_type, length=int(field["maxLength"]))
        native += f"({data_type.length})"
    if field.get("mode") == "REPEATED":
        return StoredColumn(field["name"], DataType("array", item=data_type), f"array<{native}>")
    return StoredColumn(field["name"], data_type, native)
