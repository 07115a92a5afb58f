"""with_soda.py CONTRACT FILE: Soda Core on a DuckDB view of the file. Given the file itself, it first copies it all."""

import json
import sys
from pathlib import Path

import duckdb
from soda_core.contracts import verify_contract_locally
from soda_duckdb import DuckDBDataSource

contract, file = sys.argv[1], Path(sys.argv[2])
connection = duckdb.connect()
if file.suffix == ".csv":
    connection.read_csv(str(file), sep=";", all_varchar=True).create_view(file.stem)
else:
    connection.read_parquet(str(file)).create_view(file.stem)
source = DuckDBDataSource.from_existing_cursor(connection, name="bench")
session = verify_contract_locally(data_sources=[source], contract_file_path=contract)
if session.get_errors():
    sys.exit(session.get_errors_str())
answer = {}
for result in session.contract_verification_results[0].check_results:
    if result.check.name == "rows" or not result.is_passed:
        answer[result.check.name] = result.threshold_value
print(json.dumps(answer))
