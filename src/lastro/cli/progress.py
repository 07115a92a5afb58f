"""A progress bar on stderr, for long work in a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lastro.report.terminal import visible

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    began = time.monotonic()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:

        def show(doing: str, share: float | None) -> None:
            if bar.tasks and bar.tasks[0].description != visible(doing):
                bar.remove_task(bar.tasks[0].id)
            task = (
                bar.tasks[0].id
                if bar.tasks
                else bar.add_task(visible(doing), total=None if share is None else 1, visible=False)
            )
            bar.update(task, completed=share, visible=share is None or time.monotonic() - began > _QUIET_SECONDS)

        yield show
