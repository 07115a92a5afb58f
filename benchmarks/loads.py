"""Times `lastro run` on the benchmark's orders: a first load, a rebuild, and two kinds of daily load.

    python dev.py python benchmarks/loads.py ../shared/bench [--rows 10000000] [--repeats 3]

Each figure is the median for the whole process. Every result is checked against the generator's own answers.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

DAILY_ROWS = 100_000


def timed(*arguments: object) -> tuple[float, float, dict[str, Any]]:
    """Seconds, peak megabytes and the result."""
    command = [sys.executable, "-m", "lastro", "run", *map(str, arguments), "--format", "json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    assert result["status"] == "published", result["message"]
    return time.perf_counter() - began, peak, result


def write_daily_files(orders: Path, rows: int) -> tuple[Path, Path]:
    """Rows from all over the table: once under new keys, and once as later versions of themselves."""
    new, updates = orders.with_name("new.csv"), orders.with_name("updates.csv")
    with orders.open("rb") as file:
        header = next(file)
        sample = list(islice(file, 0, None, max(1, rows // DAILY_ROWS)))[:DAILY_ROWS]
    new.write_bytes(header + b"".join(line.replace(b"P-", b"P-00", 1) for line in sample))
    updates.write_bytes(header + b"".join(line.rpartition(b";")[0] + b";2026-06-01 00:00:00\n" for line in sample))
    return new, updates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path, help="the folder with make_orders.py and pedidos.pipeline.yaml")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data, lake = Path(scratch, "data"), Path(scratch, "lake")
        subprocess.run([sys.executable, options.bench / "make_orders.py", str(options.rows), data], check=True)
        truth = json.loads((data / "truth.json").read_text())["run"]
        new, updates = write_daily_files(data / "pedidos.csv", options.rows)
        cases = {
            "first load": data / "pedidos.csv",
            "rebuild": "--rebuild",
            "new keys": new,
            "scattered updates": updates,
        }
        figures: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
        for _ in range(options.repeats):
            shutil.rmtree(lake, ignore_errors=True)
            before = truth
            for name, argument in cases.items():
                seconds, peak, result = timed(options.bench / "pedidos.pipeline.yaml", argument, "--lake", lake)
                rows, load = result["rows"], result["load"]
                if name in ("first load", "rebuild"):
                    assert all(rows[count] == truth[count] for count in rows.keys() & truth.keys()), rows
                else:
                    assert rows["bronze"] == before["bronze"] + load["bronze"], rows
                    assert (rows["silver"] == before["silver"] + load["silver"]) == (name == "new keys"), rows
                figures[name].append((seconds, peak))
                before = rows
    rebuild = median(seconds for seconds, _ in figures["rebuild"])
    print(f"| {options.rows:,} rows | s | peak MB | share of a rebuild |\n|---|--:|--:|--:|")
    for name, runs in figures.items():
        seconds, peak = (median(each) for each in zip(*runs, strict=True))
        print(f"| {name} | {seconds:.1f} | {peak:,.0f} | {seconds / rebuild:.2f} |")


if __name__ == "__main__":
    main()
