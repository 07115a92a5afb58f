"""Times `lastro run` on the benchmark's orders: a first load, a rebuild, and two kinds of daily load.

    python dev.py python benchmarks/loads.py ../shared/bench [--rows 10000000] [--repeats 3]

Each figure is the median for the whole process. Every result is checked against the generator's own answers.
"""

import argparse
import json
import shutil
import sys
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from harness.measuring import measure
from harness.orders import CSV, PIPELINE, make_orders, truth
from harness.tables import print_table

DAILY_ROWS = 100_000


def timed(*arguments: object) -> tuple[float, float, dict[str, Any]]:
    """Seconds, peak megabytes and the result."""
    done = measure([sys.executable, "-m", "lastro", "run", *arguments, "--format", "json"])
    assert done.out, done.err
    result = json.loads(done.out)
    assert result["status"] == "published", result["message"]
    return done.seconds, done.megabytes, result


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
        make_orders(options.bench, options.rows, data)
        right = truth(data)["run"]
        new, updates = write_daily_files(data / CSV, options.rows)
        cases = {
            "first load": data / CSV,
            "rebuild": "--rebuild",
            "new keys": new,
            "scattered updates": updates,
        }
        figures: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
        for _ in range(options.repeats):
            shutil.rmtree(lake, ignore_errors=True)
            before = right
            for name, argument in cases.items():
                seconds, peak, result = timed(options.bench / PIPELINE, argument, "--lake", lake)
                rows, load = result["rows"], result["load"]
                if name in ("first load", "rebuild"):
                    assert all(rows[count] == right[count] for count in rows.keys() & right.keys()), rows
                else:
                    assert rows["bronze"] == before["bronze"] + load["bronze"], rows
                    assert (rows["silver"] == before["silver"] + load["silver"]) == (name == "new keys"), rows
                figures[name].append((seconds, peak))
                before = rows
    rebuild = median(seconds for seconds, _ in figures["rebuild"])
    table = []
    for name, runs in figures.items():
        seconds, peak = (median(each) for each in zip(*runs, strict=True))
        table.append([name, f"{seconds:.1f}", f"{peak:,.0f}", f"{seconds / rebuild:.2f}"])
    print_table([f"{options.rows:,} rows", "s", "peak MB", "share of a rebuild"], table)


if __name__ == "__main__":
    main()
