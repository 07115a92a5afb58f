from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from support import write

from lastro.check.gate import judge_silver
from lastro.contract.loading import load_contract
from lastro.rules.compiler import table_rules

CONTRACT = """
    apiVersion: v3.1.0
    kind: DataContract
    id: shifts
    slaProperties: [{property: freshness, value: 1h, element: shifts.seen}]
    schema:
      - name: shifts
        quality:
          - {metric: rowCount, mustBeGreaterThan: 5}
          - {name: late, type: sql, query: "select count(*) from {object} where starts > '09'", mustBe: 1}
          - {name: broken, type: sql, query: "select nope from {object}", mustBe: 1}
        properties:
          - {name: id, physicalName: the id, logicalType: integer, unique: true}
          - name: starts
            logicalType: time
            logicalTypeOptions: {maximum: "09:00"}
            quality: [{metric: nullValues, unit: percent, mustBeLessThan: 50}]
          - {name: seen, logicalType: timestamp}
"""


def test_every_kind_of_table_wide_rule_is_judged_on_silver_files():
    now = datetime(2026, 1, 1, 12, tzinfo=UTC)
    rows = {"the id": [1, 1, 1], "starts": ["08:00:00", None, "10:00:00"], "seen": [now.replace(hour=9)] * 3}
    pq.write_table(pa.table(rows), "silver.parquet")
    contract = load_contract(write("shifts.yaml", CONTRACT))
    rules = table_rules(contract, contract.tables[0])

    checks = judge_silver([Path("silver.parquet")], contract.tables[0], rules, now=now, memory_limit=None, scratch=None)

    assert {check.id: (check.status, check.failed_rows) for check in checks} == {
        "shifts.id.unique": ("failed", 2),
        "shifts.starts.maximum": ("failed", 1),
        "shifts.starts.nullValues": ("passed", 1),
        "shifts.rowCount": ("failed", None),
        "late": ("passed", None),
        "broken": ("error", None),
        "shifts.seen.freshness": ("failed", None),
    }
    assert checks[-1].message == "The newest `seen` is 3 hours old, and the freshness allows 1 hour."
