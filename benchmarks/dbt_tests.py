"""Times 100 generic dbt tests on 5 DuckDB tables: by `dbt test`, and by lastro with and without a cached parse.

    python dev.py python benchmarks/dbt_tests.py [--rows 100000] [--repeats 3] [--tenants 30 300]

Each figure is the median for a whole process. lastro's results are checked against dbt's, test by test.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import support
from harness.measuring import measure

from lastro.dbt.process import find_dbt
from lastro.dbt.project import Project

TABLES = 5
STATUSES = {"pass": "passed", "warn": "warned", "fail": "failed"}
ONE_PASS = """
import json, sys
from datetime import UTC, datetime
from pathlib import Path
from lastro.contract.model import Server
from lastro.contract.yaml_loader import parse_document
from lastro.monitoring.dbt_tests import DbtTests
with DbtTests(Path("project"), cache=Path("cache")) as tests:
    for file in sys.argv[1:]:
        entry = parse_document(json.dumps({"database": file}).encode(), "")
        server = Server(name=file, type="duckdb", settings=entry.entries(), location=entry.location)
        outcome = tests.run(file, server, base=Path(), now=datetime.now(UTC), timeout=None)
print(json.dumps([outcome.queries, {check.id: [check.status, check.failed_rows] for check in outcome.checks}]))
"""


def prepare(folder: Path, rows: int) -> None:
    projects = support("dbt_projects")
    (folder / "project/models").mkdir(parents=True)
    (folder / "project/models/sources.yml").write_text(projects.random_sources(1, TABLES, rounds=5), "utf-8")
    small = projects.random_tables(1, [200] * TABLES)
    grown = "".join(
        f"create or replace table t{table} as select t.* replace (id + 200 * range as id) "
        f"from t{table} t, range({max(1, rows // 200)});"
        for table in range(TABLES)
    )
    projects.duckdb_file(folder / "small.duckdb", small)
    projects.duckdb_file(folder / "shop.duckdb", small + grown)
    Project.read(folder / "project").copy_to(folder / "plain")
    target = {"type": "duckdb", "path": str(folder / "shop.duckdb"), "threads": 4}
    (folder / "plain/profiles.yml").write_text(json.dumps({"lastro": {"target": "t", "outputs": {"t": target}}}))


def dbt_verdicts(plain: Path) -> dict[str, list[object]]:
    results = json.loads((plain / "target/run_results.json").read_text("utf-8"))["results"]
    return {each["unique_id"].split(".")[2]: [STATUSES[each["status"]], each["failures"]] for each in results}


def compare(folder: Path, repeats: int) -> None:
    seconds: dict[str, list[float]] = {}
    for _ in range(repeats):  # in turns, so that a busy moment weighs on all four
        for leftover in ("plain/target", "cache"):
            shutil.rmtree(folder / leftover, ignore_errors=True)
        for state in ("first run", "parse cached"):
            by_dbt = measure([find_dbt(), "test"], folder / "plain")
            seconds.setdefault(f"dbt test, {state}", []).append(by_dbt.seconds)
            done = measure([sys.executable, "-c", ONE_PASS, "shop.duckdb"], folder)
            queries, found = json.loads(done.out)
            assert found == dbt_verdicts(folder / "plain")
            seconds.setdefault(f"lastro ({queries} queries), {state}", []).append(done.seconds)
    for label, each in seconds.items():
        print(f"{label:40} {median(each):6.1f} s")


def scale(folder: Path, tenants: int) -> None:
    files = [shutil.copy(folder / "small.duckdb", folder / f"tenant_{at}.duckdb") for at in range(tenants)]
    done = measure([sys.executable, "-c", ONE_PASS, *files], folder)
    assert len(json.loads(done.out)[1]) == 100
    print(f"{f'{tenants} tenants in turn, parse cached':40} {done.seconds:6.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="in each table")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--tenants", type=int, nargs="*", default=[30, 300], help="each with 200 rows a table")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        prepare(Path(scratch), options.rows)
        compare(Path(scratch), options.repeats)
        for tenants in options.tenants:
            scale(Path(scratch), tenants)


if __name__ == "__main__":
    main()
