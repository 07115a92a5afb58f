"""One table or view, with the memory of the columns that it lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from lastro.contract.types import DataType
from lastro.evolution.producer.delivery import Gone
from lastro.messages import Location, Notice

PRIMARY = "primary"  # MySQL's name for every primary key


@dataclass(eq=False)
class Column:
    name: str
    location: Location
    type: DataType | None = None
    type_name: str | None = None
    nullable: bool | None = None
    in_key: bool = False
    filled_from: tuple[str, ...] = ()  # the columns of another table whose values it was given
    loosened: Location | None = None  # of the statement that took its NOT NULL away

    def set_nullable(self, nullable: bool | None, location: Location) -> None:
        if nullable and not self.nullable:
            self.loosened = location
        self.nullable = nullable


@dataclass(eq=False)
class Key:
    """A primary key, a unique constraint or a unique index."""

    names: set[str]  # that it may go by, in lower case
    columns: list[Column]
    dropped: Location | None = None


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
    keys: list[Key] = field(default_factory=list)
    once_required: set[str] = field(default_factory=set)  # the names, in lower case, that NOT NULL columns gave up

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
        self.remember([column])
        self._lose(column.name, Gone(location))

    def rename(self, column: Column, name: str, location: Location) -> None:
        self._lose(column.name, Gone(location, name))
        self.remember([column])
        if name.lower() != column.name.lower() or self.key(name) == self.key(column.name):  # else case counts here
            self.gone.pop(name.lower(), None)
        column.name, column.location = name, location

    def remember(self, leaving: Iterable[Column]) -> None:
        self.once_required |= {column.name.lower() for column in leaving if column.nullable is False}

    def loosened(self, column: Column) -> Location | None:
        """A nullable column that takes the name of a NOT NULL one has lost it too."""
        is_heir = column.name.lower() in self.once_required
        return (column.loosened or (column.location if is_heir else None)) if column.nullable else None

    def add_key(self, columns: list[Column], name: str | None, *, is_primary: bool = False) -> None:
        """One without a name gets those that PostgreSQL and MySQL would give it."""
        own = [column.name for column in columns]
        usual = [f"{self.name}_pkey"] if is_primary else ["_".join([self.name, *own, "key"]), *own[:1]]
        names = ([name] if name else usual) + [PRIMARY] * is_primary
        if columns:
            self.keys.append(Key({each.lower() for each in names}, columns))

    def drop_key(self, name: str, location: Location) -> None:
        for key in self.keys:
            if name.lower() in key.names and not key.dropped:
                key.dropped = location

    def lost_keys(self) -> dict[frozenset[str], Location]:
        whole = [key for key in self.keys if set(key.columns) <= set(self.columns)]
        return {
            frozenset(column.name.lower() for column in key.columns): key.dropped
            for key in whole
            if key.dropped and not any(set(kept.columns) <= set(key.columns) for kept in whole if not kept.dropped)
        }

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
