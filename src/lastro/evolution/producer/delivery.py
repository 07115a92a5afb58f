"""What a producer's code will deliver of the contracted tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from lastro.contract.types import DataType
from lastro.messages import Location, Message

TableKey: TypeAlias = tuple[str, str]  # the contract's id and the table's name in it


@dataclass(frozen=True)
class DeliveredColumn:
    """A detail that is `None` is not known."""

    name: str
    type: DataType | None
    type_name: str | None
    nullable: bool | None
    location: Location  # of the statement that last changed it
    loosened: Location | None = None  # of the statement that took its NOT NULL away


@dataclass(frozen=True)
class Gone:
    """A column that the table once had."""

    location: Location
    renamed_to: str | None = None  # the last name in a chain of renames


@dataclass(frozen=True)
class Delivered:
    columns: tuple[DeliveredColumn, ...] | None  # `None` when the table was dropped or renamed
    location: Location
    renamed_to: str | None = None
    gone: Mapping[str, Gone] = field(default_factory=dict)  # by the old name in lower case
    has_history: bool = False  # whether it is known what the table was before
    # Columns that a dropped key or index kept unique and nothing else does, in lower case, and where it was dropped.
    lost_keys: Mapping[frozenset[str], Location] = field(default_factory=dict)


@dataclass(frozen=True)
class Unresolved:
    """Code that may touch a contracted table, with an effect that cannot be worked out."""

    table: TableKey | None  # `None` when it may be any of them
    message: Message
    location: Location


@dataclass(frozen=True)
class Delivery:
    """`tables` lacks those that the producer never made, and those whose columns cannot be listed."""

    tables: Mapping[TableKey, Delivered]
    unresolved: Sequence[Unresolved] = ()
