"""What a tool found, in the terms of truth.json. A load's answer is read back from the files that it wrote."""

import json
from pathlib import Path
from typing import Any

import duckdb
from deltalake import DeltaTable

from harness.measuring import Measured
from harness.orders import truth

Answer = dict[str, Any]

OUTCOMES = ("invalid", "duplicate", "dropped")
RULES_OF_TRUTH = {
    "pedido_id surplus rows": "pedido_id.unique",
    "data_pedido null": "data_pedido.required",
    "uf not allowed": "uf.invalidValues",
    "preco_unitario not positive": "preco_unitario.exclusiveMinimum",
    "quantidade below 1": "quantidade.minimum",
}


def right_for_test(data: Path) -> Answer:
    """The count of rows, and of failing rows for each rule that has any. Every other rule must pass."""
    return {RULES_OF_TRUTH.get(name, name): count for name, count in truth(data)["test"].items() if count}


def printed(done: Measured, _folder: Path) -> Answer:
    return dict(json.loads(done.out))


def lastro_test(done: Measured, _folder: Path) -> Answer:
    report = json.loads(done.out)
    broken = (check for check in report["checks"] if check["status"] != "passed")
    found = {check["id"].partition(".")[2]: check["failed_rows"] or check["status"] for check in broken}
    return {"rows": report["tables"][0]["rows"]} | found


def lastro_run(done: Measured, folder: Path) -> Answer:
    report = json.loads(done.out)
    if report["status"] == "halted":
        return {"halted": True, "invalid": report["load"]["invalid"]}
    lake, table = folder / "lake", report["table"]
    written = _silver(DeltaTable(lake / "silver" / table).file_uris()) | dict.fromkeys(OUTCOMES, 0)
    if rejects := [str(file) for file in (lake / "rejects" / table).glob("*.parquet")]:
        written |= duckdb.read_parquet(rejects).aggregate("outcome, count(*)").fetchall()
    written = _with_total(written)
    misreported = {f"reported {name}": n for name, n in report["rows"].items() if written.get(name, n) != n}
    return written | misreported


def peer_run(_done: Measured, folder: Path) -> Answer:
    rejects = {name: len(duckdb.read_parquet(str(folder / f"{name}.parquet"))) for name in OUTCOMES}
    return _with_total(_silver([str(folder / "silver.parquet")]) | rejects)


def lastro_lint(done: Measured, _folder: Path) -> Answer:
    return {"exit code": done.code, "findings": json.loads(done.out)["findings"]}


def lastro_diff(done: Measured, _folder: Path) -> Answer:
    return {"exit code": done.code, "changes": [change["rule"] for change in json.loads(done.out)["changes"]]}


def _silver(files: list[str]) -> Answer:
    rows = duckdb.read_parquet(files)
    revenue = {"sum_receita": str(rows.sum("receita").fetchall()[0][0])} if "receita" in rows.columns else {}
    return {"silver": len(rows)} | revenue


def _with_total(written: Answer) -> Answer:
    return written | {"bronze": sum(written[name] for name in ("silver", *OUTCOMES))}
