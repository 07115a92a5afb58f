"""The generator's orders, and the hostile files derived from them. Each folder has its right answers in truth.json."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

CSV, PARQUET = "pedidos.csv", "pedidos.parquet"
CONTRACT, PIPELINE, SILVER_CONTRACT = "pedidos.odcs.yaml", "pedidos.pipeline.yaml", "silver.odcs.yaml"
RAW_STYLE = pacsv.WriteOptions(include_header=False, delimiter=";", quoting_style="none")

# Valid, and later than any generated row, so that it wins its key and Silver is known to be exactly this.
LAST_ROW = b"P-1;1;2026-01-01;SP;Frios;12,90;3;pago;2026-01-01 00:00:00\n"
ONLY_LAST_ROW = {"silver": 1, "dropped": 0, "sum_receita": "38.70"}


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """The folder gets its name only when it is whole, so one that exists can be used again."""
    if not folder.exists():
        partial = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        make(partial)
        partial.rename(folder)
    return folder


def truth(folder: Path) -> dict[str, dict[str, Any]]:
    answers: dict[str, dict[str, Any]] = json.loads((folder / "truth.json").read_text("utf-8"))
    return answers


def write_truth(folder: Path, test: dict[str, Any], run: dict[str, Any]) -> None:
    (folder / "truth.json").write_text(json.dumps({"test": test, "run": run}, indent=2), "utf-8")


def make_orders(bench: Path, rows: int, folder: Path) -> None:
    subprocess.run([sys.executable, bench / "make_orders.py", str(rows), folder], check=True)


def make_all_invalid(orders: Path, folder: Path) -> None:
    """No row has an allowed `uf`. Such a load is halted, so nothing is published."""
    _copy_with(orders, folder, "uf", "Minas")
    test = truth(orders)["test"]
    write_truth(folder, test | {"uf not allowed": test["rows"]}, {"halted": True, "invalid": test["rows"]})


def make_one_valid(all_invalid: Path, folder: Path) -> None:
    """The same CSV and one valid row, which lets the load be published with all of its rejects."""
    shutil.copyfile(all_invalid / CSV, folder / CSV)
    _append_last_row(folder)
    rows = truth(all_invalid)["test"]["rows"]
    write_truth(folder, {}, {"bronze": rows + 1, "invalid": rows, "duplicate": 0} | ONLY_LAST_ROW)


def make_one_key(orders: Path, folder: Path) -> None:
    _copy_with(orders, folder, "pedido_id", "P-1")
    _append_last_row(folder)
    test, invalid = truth(orders)["test"], truth(orders)["run"]["invalid"]
    run = {"bronze": test["rows"] + 1, "invalid": invalid, "duplicate": test["rows"] - invalid} | ONLY_LAST_ROW
    write_truth(folder, test | {"pedido_id surplus rows": test["rows"] - 1}, run)


def _append_last_row(folder: Path) -> None:
    with (folder / CSV).open("ab") as file:
        file.write(LAST_ROW)


def _copy_with(orders: Path, folder: Path, column: str, value: str) -> None:
    """Both files, a batch at a time, with one value all down the column."""
    typed = pq.ParquetFile(orders / PARQUET)
    names = typed.schema_arrow.names

    def changed(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (each.set_column(names.index(column), column, pa.repeat(value, len(each))) for each in batches)

    with pq.ParquetWriter(folder / PARQUET, typed.schema_arrow) as writer:
        for batch in changed(typed.iter_batches(250_000)):
            writer.write_batch(batch)
    as_text = pacsv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    raw = pacsv.open_csv(orders / CSV, parse_options=pacsv.ParseOptions(delimiter=";"), convert_options=as_text)
    with raw, (folder / CSV).open("wb") as file:
        file.write(f"{';'.join(names)}\n".encode())
        for batch in changed(raw):
            pacsv.write_csv(batch, file, RAW_STYLE)
