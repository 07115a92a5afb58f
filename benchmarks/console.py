"""Times the console's pages on the benchmark's orders, idle and while it rebuilds the table.

    python dev.py python benchmarks/console.py ../shared/bench [--rows 10000000] [--repeats 3] [--project FOLDER]

Each figure is for a whole HTTP request. With --project, a folder that already has the pipeline and its lake is used,
and its table is rebuilt once.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from harness.orders import CSV, PIPELINE, SILVER_CONTRACT, make_orders, truth
from harness.tables import print_table

LASTRO = [sys.executable, "-m", "lastro"]


def make_project(bench: Path, rows: int, folder: Path) -> None:
    make_orders(bench, rows, folder)
    for name in (PIPELINE, SILVER_CONTRACT):
        shutil.copyfile(bench / name, folder / name)
    subprocess.run([*LASTRO, "run", PIPELINE, CSV], cwd=folder, check=True, capture_output=True)


@contextmanager
def console(folder: Path) -> Iterator[httpx.Client]:
    with subprocess.Popen([*LASTRO, "console", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        address = next(line.strip() for line in process.stdout if "token=" in line)
        origin = address.partition("/?")[0]
        try:
            with httpx.Client(base_url=origin, headers={"Origin": origin}, trust_env=False, timeout=120) as client:
                client.get(address)
                yield client
        finally:
            process.terminate()


def requests(client: httpx.Client, folder: Path) -> dict[str, Callable[[], None]]:
    """Each checks its answer."""
    right = truth(folder)["run"]
    rejected = right["invalid"] + right["duplicate"] + right["dropped"]
    texts = {"pipeline": (folder / PIPELINE).read_text(), "contract": (folder / SILVER_CONTRACT).read_text()}

    def getting(path: str, sign: str, times: int = 1) -> Callable[[], None]:
        def get() -> None:
            found = client.get(path).raise_for_status().text.count(sign)
            assert found >= times, (path, found)

        return get

    def rejects(query: str) -> Callable[[], None]:
        return getting(f"/rejects/pedidos?{query}", "<tbody data-reject", 50)

    def preview() -> None:
        answer = client.post("/builder/preview", json={"path": PIPELINE, "texts": texts})
        assert answer.raise_for_status().json()["counts"], answer.text

    return {
        "rejects, first page": rejects(""),
        "rejects, last full page": rejects(f"page={rejected // 50}"),
        "rejects of one rule": rejects("rule=pedidos.quantidade.minimum"),
        "rejects of one rule, deep": rejects(f"rule=cancelado&page={right['dropped'] // 100}"),
        "duplicates not dismissed, deep": rejects(f"outcome=duplicate&unseen=1&page={right['duplicate'] // 100}"),
        "preview": preview,
        "overview": getting("/", 'data-count="silver"'),
        "runs": getting("/runs", "/runs/"),
        "Silver, first page": getting("/data/silver/pedidos", "<tr>", 50),
        "Bronze, first page": getting("/data/bronze/pedidos", "<tr>", 50),
    }


def seconds(request: Callable[[], None]) -> float:
    began = time.perf_counter()
    request()
    return time.perf_counter() - began


def during_a_rebuild(client: httpx.Client, asked: dict[str, Callable[[], None]]) -> dict[str, list[float]]:
    """A correction rebuilds the whole table. The pause is a person's, between two clicks."""
    page = client.get("/rejects/pedidos?rule=pedidos.uf.invalidValues").text
    reject = re.findall(r'data-reject="([^"]+)"', page)[0]
    job = client.post("/api/rejects/pedidos/resubmit", json={reject: {"uf": f"?{time.time()}"}}).json()
    times: dict[str, list[float]] = {name: [] for name in asked}
    while job["state"] == "running":
        for name, request in asked.items():
            taken = seconds(request)
            if (job := client.get(f"/api/jobs/{job['job']}").json())["state"] == "running":
                times[name].append(taken)
                time.sleep(1)
    assert job["state"] == "done", job
    return times


def measure(folder: Path, repeats: int) -> None:
    with console(folder) as client:
        asked = requests(client, folder)
        idle = {name: [seconds(request) for _ in range(repeats + 1)] for name, request in asked.items()}
        busy = during_a_rebuild(client, asked)
    table = []
    for name, (first, *later) in idle.items():
        running = [median(busy[name]), max(busy[name])] if busy[name] else []
        table.append([name, *(f"{each:.2f}" for each in (first, median(later), *running))])
    print_table(["seconds", "first time", "then, median", "during a run, median", "worst"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--project", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not arguments.project:
            make_project(arguments.bench.resolve(), arguments.rows, Path(scratch))
        measure(arguments.project or Path(scratch), arguments.repeats)


if __name__ == "__main__":
    main()
