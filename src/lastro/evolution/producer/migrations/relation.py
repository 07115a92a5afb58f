"""One table or view, with the memory of the columns that it lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from lastro.contract.types import DataType
from lastro.evolution.producer.delivery import Gone
from lastro.messages import Location, Notice


@dataclass(eq=False)
class Column:
    name: str
    location: Location
    type: DataType | None = None
    type_name: str | None = None
    nullable: bool | None = None
    in_key: bool = False
    filled_from: tuple[str, ...] = ()  # the columns of another table whose values it was given


@dataclass(eq=False)
class Relation:
    name: str
    location: Location
    key: Callable[[str], str]
    columns: list[Column] = field(default_factory=list)
    place: tuple[str, str] | None = None  # `None` once it is dropped
    is_view: bool = False
    is_assumed: bool = False  # no migration made it
    is_listed: bool = True  # `columns` are all that matter
    gone: dict[str, Gone] = field(default_factory=dict)
    doubts: list[Notice] = field(default_factory=list)
    parents: list[Relation] = field(default_factory=list)
    reads: dict[Relation, list[Column]] = field(default_factory=dict)  # of a view
    read_names: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # the same, where views bind by name

    @property
    def is_certain(self) -> bool:
        """Whether a statement that does not fit it is at fault, and not our picture of it."""
        return self.is_listed and not self.is_assumed and not self.doubts

    def column(self, name: str) -> Column | None:
        same = str.lower if self.is_assumed else self.key
        return next((column for column in self.columns if same(column.name) == same(name)), None)

    def add(self, column: Column) -> None:
        self.columns.append(column)
        self.gone.pop(column.name.lower(), None)

    def drop(self, column: Column, location: Location) -> None:
        self.columns.remove(column)
        self._lose(column.name, Gone(location))

    def rename(self, column: Column, name: str, location: Location) -> None:
        self._lose(column.name, Gone(location, name))
        self.gone.pop(name.lower(), None)
        column.name, column.location = name, location

    def succeed(self, columns: Iterable[str], gone: Mapping[str, Gone]) -> None:
        """Takes the place of a table that had these columns."""
        own, self.gone = self.gone, dict(gone)
        for name in columns:
            if not self.column(name):
                heir = next((each for each in self.columns if name.lower() in each.filled_from), None)
                fate = Gone(heir.location, heir.name) if heir else Gone(self.location)
                self._lose(name, own.get(name.lower(), fate))
        self.gone = {name: fate for name, fate in (own | self.gone).items() if not self.column(name)}

    def _lose(self, name: str, fate: Gone) -> None:
        earlier = [old for old, its in self.gone.items() if its.renamed_to == name]
        self.gone |= dict.fromkeys([*earlier, name.lower()], fate)
