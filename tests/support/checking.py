"""Small contracts and data for the tests of `test`."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from support import write


def column(name, logical=None, physical=None, *, options=None, **more):
    given = {"name": name, "logicalType": logical, "physicalType": physical, "logicalTypeOptions": options, **more}
    return {key: value for key, value in given.items() if value is not None}


def table(*columns, name="t", **more):
    return {"name": name, "properties": list(columns), **more}


def contract(*tables, path="contract.yaml", **more):
    head = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": Path(path).stem, "version": "1.0.0"}
    return write(path, json.dumps({**head, "schema": list(tables), **more}, indent=1, ensure_ascii=False).encode())


def parquet(path="t.parquet", /, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)
    return Path(path)


def sql_rule(query, name="own", **more):
    return {"name": name, "type": "sql", "query": query, **(more or {"mustBe": 0})}


def by_id(result):
    return {check.id: check for check in result.checks}


def not_passed(result):
    """Each such check's count of failing rows or, where it has none, its status."""
    return {check.id: check.failed_rows or check.status for check in result.checks if check.status != "passed"}
