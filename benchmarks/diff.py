"""Times `lastro diff --against` on 50 and on 500 contracts, each of 20 columns and each with one column renamed.

    python dev.py python benchmarks/diff.py [--repeats 3]

Each figure is the median CPU time of the whole process and its git calls, which other work on the machine disturbs
less than it does the clock. It fails if 500 take over 12 times as long as 50.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness.measuring import measure

LIMIT = 12


def write_contracts(folder: Path, count: int, last_column: str) -> None:
    names = [*(f"column_{number}" for number in range(19)), last_column]
    columns = "".join(f"      - name: {name}\n        logicalType: string\n" for name in names)
    for number in range(count):
        head = f"apiVersion: v3.1.0\nkind: DataContract\nid: c{number}\nversion: 1.0.0\nstatus: active\n"
        (folder / f"c{number}.odcs.yaml").write_text(f"{head}schema:\n  - name: t{number}\n    properties:\n{columns}")


def seconds_for(count: int, repeats: int) -> float:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_contracts(folder, count, "valor")
        git = ["git", "-c", "user.name=lastro", "-c", "user.email=lastro@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Add the contracts"]):
            subprocess.run([*git, *step], cwd=folder, check=True)
        write_contracts(folder, count, "valor_total")
        command, times = [sys.executable, "-m", "lastro", "diff", "--against", "HEAD", "--format", "json"], []
        for _ in range(repeats):
            done = measure(command, folder)
            times.append(done.processor_seconds)
            assert [change["rule"] for change in json.loads(done.out)["changes"]] == ["column-renamed"] * count
        return median(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    few, many = (seconds_for(count, parser.parse_args().repeats) for count in (50, 500))
    print(f"50 contracts: {few:.2f} s\n500 contracts: {many:.2f} s\nratio: {many / few:.1f}")
    sys.exit(many > LIMIT * few)
