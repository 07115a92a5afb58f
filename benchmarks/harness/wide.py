"""A table of any width, with four rules a column besides its type, and faults planted in its first and last columns."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

from harness.orders import RAW_STYLE, write_truth

CSV, PARQUET, CONTRACT = "wide.csv", "wide.parquet", "wide.odcs.yaml"
RULES_PER_COLUMN = 4  # on average over KINDS, counting `required`
FAULTS_PER_COLUMN = 7
CODES = ["AA", "BB", "CC", "DD"]
FIRST_DAY = 20089  # 2025-01-01


@dataclass(frozen=True)
class Kind:
    declared: dict[str, Any]
    render: Callable[[np.ndarray], pa.Array]  # valid from 1 to 9,999; 0 breaks one rule
    broken_by_zero: str


def _declared(logical_type: str, **options: object) -> dict[str, Any]:
    return {"logicalType": logical_type, "required": True, "logicalTypeOptions": options}


def _money(numbers: np.ndarray) -> pa.Array:
    return pc.multiply(pa.array(numbers).cast(pa.decimal128(19, 0)), pa.scalar("0.05").cast(pa.decimal128(3, 2)))


KINDS = [
    Kind(_declared("integer", minimum=5, maximum=50_000, multipleOf=5), lambda n: pa.array(n * 5), "minimum"),
    Kind(
        _declared("number", exclusiveMinimum=0, maximum=500, multipleOf=0.05) | {"physicalType": "decimal(12,2)"},
        lambda n: _money(n).cast(pa.decimal128(12, 2)),
        "exclusiveMinimum",
    ),
    Kind(
        _declared("date", minimum="2025-01-02", maximum="2060-01-01"),
        lambda n: pa.array((FIRST_DAY + n).astype("int32")).cast(pa.date32()),
        "minimum",
    ),
    Kind(
        _declared("string", minLength=3, maxLength=10, pattern="^T-[1-9][0-9]*$"),
        lambda n: pc.binary_join_element_wise("T-", pa.array(n).cast(pa.string()), ""),
        "pattern",
    ),
    Kind(
        _declared("string", minLength=2, maxLength=2, pattern="^[A-Z]+$")
        | {
            "quality": [
                {"type": "library", "metric": "invalidValues", "mustBe": 0, "arguments": {"validValues": CODES}}
            ]
        },
        lambda n: pa.array([*CODES, "ZZ"]).take(np.where(n == 0, len(CODES), n % len(CODES))),
        "invalidValues",
    ),
]


def make_wide(columns: int, rows: int, folder: Path) -> None:
    chance = np.random.default_rng(1)
    arrays, properties, failing = {}, [], {}
    invalid: set[int] = set()
    for at in range(columns):
        name, kind, numbers = f"c{at:03}", KINDS[at % len(KINDS)], chance.integers(1, 10_000, rows)
        if not len(KINDS) <= at < columns - len(KINDS):
            planted = chance.choice(rows, FAULTS_PER_COLUMN, replace=False)
            numbers[planted] = 0
            invalid.update(planted.tolist())
            failing[f"{name}.{kind.broken_by_zero}"] = FAULTS_PER_COLUMN
        arrays[name] = kind.render(numbers)
        properties.append({"name": name} | kind.declared)
    table = pa.table(arrays)
    pq.write_table(table, folder / PARQUET)
    with (folder / CSV).open("wb") as file:
        file.write(f"{';'.join(arrays)}\n".encode())
        pacsv.write_csv(table, file, RAW_STYLE)
    head = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": "wide", "version": "1.0.0", "status": "active"}
    contract = head | {"schema": [{"name": "wide", "properties": properties}]}
    (folder / CONTRACT).write_text(json.dumps(contract, indent=2), "utf-8")
    run = {"bronze": rows, "silver": rows - len(invalid), "invalid": len(invalid), "duplicate": 0, "dropped": 0}
    write_truth(folder, {"rows": rows} | failing, run)
