"""with_datacontract.py CONTRACT FILE: datacontract-cli on a DuckDB view. Given the file, it first copies it all."""

import json
import sys
from collections import Counter
from pathlib import Path

import duckdb
import yaml
from datacontract.data_contract import DataContract

RULES = {
    "field_required": "required",
    "field_unique": "unique",
    "field_regex": "pattern",
    "field_minimum": "minimum",
    "field_maximum": "maximum",
    "field_max_length": "maxLength",
    "field_invalid_values": "invalidValues",
}
PRICE = {"field_minimum": "exclusiveMinimum", "field_not_equal": "exclusiveMinimum"}  # one rule, as two checks

with duckdb.connect("view.duckdb") as connection:
    connection.read_parquet(sys.argv[2]).create_view("pedidos")
contract = yaml.safe_load(Path(sys.argv[1]).read_text("utf-8"))
contract["servers"] = [{"server": "bench", "type": "duckdb", "database": "view.duckdb"}]
run = DataContract(data_contract_str=yaml.safe_dump(contract)).test()
answer: Counter[str] = Counter()
for check in run.checks:
    found = check.diagnostics
    if check.type == "row_count":
        answer["rows"] = found["value"]
    elif check.result != "passed":
        names = RULES | PRICE if check.field == "preco_unitario" else RULES
        # It counts the keys that repeat, and all of their rows.
        count = found["failed_rows"] - found["value"] if check.type == "field_unique" else found["value"]
        answer[f"{check.field}.{names[check.type]}"] += count
print(json.dumps(answer))
