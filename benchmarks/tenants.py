"""Times one pass of `lastro monitor` as the tenants grow in number, each with a contract and fused dbt tests.

    python dev.py python benchmarks/tenants.py [--tenants 30 100 300]

The time is of the whole process, in a fresh folder, so it includes one `dbt parse`. Every result is checked.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenants", type=int, nargs="+", default=[30, 100, 300])
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    print("| Tenants | Seconds | Processor seconds |\n|---|---|---|")
    for count in parser.parse_args().tenants:
        with TemporaryDirectory() as folder, chdir(folder), import_module("support.chat").chat_server() as chat:
            import_module("support.monitoring").many_tenants(count, chat.url("json"))
            began, used = time.perf_counter(), sum(os.times()[2:4])
            done = subprocess.run([sys.executable, "-m", "lastro", "monitor", "--format", "json"], capture_output=True)
            seconds, used = time.perf_counter() - began, sum(os.times()[2:4]) - used
        statuses = [tenant["status"] for tenant in json.loads(done.stdout)["tenants"]]
        assert statuses == ["passed" if number % 3 else "failed" for number in range(count)]
        assert len(chat.received) == 1
        print(f"| {count} | {seconds:.1f} | {used:.1f} |", flush=True)


if __name__ == "__main__":
    main()
