"""launcher.py FIGURES COMMAND...: runs the command, then writes seconds, processor seconds, peak bytes and exit code.

A child's `ru_maxrss` starts at its parent's peak, so this small process stands between the benchmark and the command.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

SAMPLE_SECONDS = 0.05


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(each for listed in lists for child in listed.read_text().split() for each in family(int(child)))]


def proportional_bytes(pid: int) -> int:
    """A page that several processes share is divided among them."""
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))


def watch(pid: int, totals: list[int]) -> None:
    """The kernel keeps only the largest single process's peak, so those that run together are added up here."""
    while True:
        time.sleep(SAMPLE_SECONDS)
        with suppress(OSError):  # one of them has just ended
            if len(members := family(pid)) > 1:
                totals.append(sum(map(proportional_bytes, members)))


def main(figures: str, *command: str) -> None:
    totals = [0]
    began = time.perf_counter()
    pid = os.posix_spawnp(command[0], command, os.environ)
    threading.Thread(target=watch, args=(pid, totals), daemon=True).start()
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - began
    peak = max(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *totals)
    Path(figures).write_text(f"{seconds} {usage.ru_utime + usage.ru_stime} {peak} {os.waitstatus_to_exitcode(status)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
