"""Opens DuckDB. That takes a while and needs no interpreter, so a command has it done while Python imports."""

from concurrent.futures import Future, ThreadPoolExecutor

import duckdb

_ahead: list[Future[duckdb.DuckDBPyConnection]] = []


def open_ahead() -> None:
    """For the next caller of `new_database`."""
    pool = ThreadPoolExecutor(1)
    _ahead.append(pool.submit(_opened))
    pool.shutdown(wait=False)


def new_database() -> duckdb.DuckDBPyConnection:
    """An empty one, in memory. Its caller sets its memory, its threads and where it spills."""
    try:
        opening = _ahead.pop()
    except IndexError:
        return _opened()
    return opening.result()


def _opened() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={"threads": 1, "autoinstall_known_extensions": False, "autoload_known_extensions": False}
    )
    # Without IEEE operations, a division by zero is an error and not an infinity.
    connection.execute(
        "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET ieee_floating_point_ops = false; "
        "SET enable_progress_bar = false; SET python_enable_replacements = false"
    )
    return connection
