"""A table's data as it is stored, before any contract is applied to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from sqlglot import exp

from lastro.contract.model import Table
from lastro.engines.base import Engine, StoredColumn
from lastro.messages import LastroError, Notice
from lastro.rules.model import RowRule

# How much its types can say. A database's are declared; a file's or a frame's are whatever its writer chose.
Store: TypeAlias = Literal["database", "parquet", "delta", "frame", "text"]


class OwnTypes(Protocol):
    """How a contract's physical types are read in a store whose own differ from other databases'."""

    def for_rules(self, table: Table, stored: Sequence[StoredColumn]) -> Table: ...

    def for_shape(self, table: Table, stored: Sequence[StoredColumn]) -> Table: ...

    def size_rules(self, table: Table, stored: Sequence[StoredColumn]) -> Iterator[RowRule]: ...


@dataclass(frozen=True, kw_only=True)
class Source:
    engine: Engine
    store: Store
    label: str
    table: exp.Table
    columns: Sequence[StoredColumn]
    untyped: frozenset[str] = frozenset()  # columns with no type of their own: a partition folder's, or all null
    annotated: exp.Table | None = None  # of text files: `table`, with each row's place and the texts that did not parse
    notices: Sequence[Notice] = ()
    types: OwnTypes | None = None


class MissingTableError(LastroError):
    """The database answers and lacks the table, which breaks the contract."""
