"""What an engine offers when it bills by the bytes read: ways to know a table without reading it."""

from typing import Protocol, runtime_checkable

from sqlglot import exp

from lastro.engines.base import Engine, StoredColumn


class Facts(Protocol):
    @property
    def rows(self) -> int | None:
        """Only where the count is exact."""

    @property
    def partition(self) -> StoredColumn | None: ...

    @property
    def needs_filter(self) -> bool:
        """Whether a query is refused unless it has a condition on the partition."""


@runtime_checkable
class Metered(Protocol):
    """It bills each column that a query names, and in a dry run tells what it would bill."""

    def facts(self, table: exp.Table) -> Facts | None: ...

    def version(self, query: exp.Query | str) -> str | None:
        """Stays the same for as long as the query's answer is sure to. `None` when nothing assures that."""


def facts_of(engine: Engine, table: exp.Table) -> Facts | None:
    return engine.facts(table) if isinstance(engine, Metered) else None
