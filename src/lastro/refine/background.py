"""Lets a second core do a long job's steps while the caller does other work."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import copy_context
from threading import Event
from typing import TypeVar

Step = TypeVar("Step")


@contextmanager
def in_background(steps: Generator[Step, None, None]) -> Iterator[Iterator[Step]]:
    """Gives the steps that are left, which the caller must run when it is free. An error of theirs is raised there.

    Leaving the block, as on Ctrl-C, waits for one step at most.
    """
    is_wanted_back = Event()

    def begin() -> None:
        for _ in steps:
            if is_wanted_back.is_set():
                return

    def rest() -> Iterator[Step]:
        is_wanted_back.set()
        begun.result()
        yield from steps

    with closing(steps), ThreadPoolExecutor(1) as pool:
        begun = pool.submit(copy_context().run, begin)
        try:
            yield rest()
        finally:
            is_wanted_back.set()
