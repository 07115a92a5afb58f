"""Times one pass of `lastro monitor` as the tenants grow in number, each with a contract and fused dbt tests.

    python dev.py python benchmarks/tenants.py [--tenants 30 100 300]

The time is of the whole process, in a fresh folder, so it includes one `dbt parse`. Every result is checked.
"""

import argparse
import json
import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

from harness import support
from harness.measuring import measure
from harness.tables import print_table


def one_pass(count: int) -> list[object]:
    with TemporaryDirectory() as folder, chdir(folder), support("chat").chat_server() as chat:
        support("monitoring").many_tenants(count, chat.url("json"))
        done = measure([sys.executable, "-m", "lastro", "monitor", "--format", "json"])
    statuses = [tenant["status"] for tenant in json.loads(done.out)["tenants"]]
    assert statuses == ["passed" if number % 3 else "failed" for number in range(count)]
    assert len(chat.received) == 1
    return [count, f"{done.seconds:.1f}", f"{done.processor_seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenants", type=int, nargs="+", default=[30, 100, 300])
    print_table(["Tenants", "Seconds", "Processor seconds"], map(one_pass, parser.parse_args().tenants))


if __name__ == "__main__":
    main()
