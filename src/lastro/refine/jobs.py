"""Runs long jobs side by side. A job is a generator, which yields the share of its work that is done."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from contextvars import copy_context
from threading import Event
from typing import TypeAlias

Job: TypeAlias = Generator[float, None, None]

_SECONDS_BETWEEN_REPORTS = 0.1


def run_jobs(jobs: Sequence[Job], threads: int, report: Callable[[list[float]], None]) -> None:
    """`report` hears each job's share, in the caller's thread. A failure or Ctrl-C stops all at their next step."""
    shares, is_over = [0.0] * len(jobs), Event()

    def work(at: int) -> None:
        with closing(jobs[at]) as job:
            while not is_over.is_set() and (share := next(job, None)) is not None:
                shares[at] = share
        shares[at] = 1

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(copy_context().run, work, at) for at in range(len(jobs))}
            while running:
                report(shares.copy())
                done, running = wait(running, _SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
                for each in done:
                    each.result()
        finally:
            is_over.set()
