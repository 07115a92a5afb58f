"""What an engine supplies, besides reading, so that a pipeline can run on it."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlglot import exp

from lastro.engines.base import Engine


class Warehouse(Engine, Protocol):
    """A table's note is its comment or description: one line of ASCII, by which lastro knows the tables it made."""

    def locate(self, parts: list[str]) -> exp.Table:
        """The full name of `[[catalog,] schema,] table`, with the server's defaults. The table need not exist."""

    def note(self, table: exp.Table) -> str | None:
        """None when nothing has that name, and empty for a table or view with no note. Reads no rows."""

    def behind(self, table: exp.Table) -> list[exp.Table]:
        """What a view reads, at any depth, as far as the server tells. Reads no rows."""

    def writing(self, table: exp.Table) -> AbstractContextManager[None]:
        """Around all the work on one Silver table: a lock and a transaction, where the engine has them."""

    def create(self, table: exp.Table, query: exp.Query, note: str, *, scratch: bool = False) -> None:
        """Fails if the name is taken. A `scratch` table is never published, so it need not outlive a crash."""

    def replace(self, table: exp.Table, draft: exp.Table, previous: exp.Table) -> None:
        """Give `table` the rows, columns and note of `draft`, atomically where the engine can, and drop `draft`.

        What `table` held, if it existed, goes with its note to `previous`, in place of what that held.
        """

    def drop(self, table: exp.Table) -> None:
        """Does nothing when there is no such table."""
