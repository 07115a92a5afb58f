"""What a contract says, whichever format it was written in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from lastro.contract.document import Node
from lastro.messages import Location, Message, Notice

Severity: TypeAlias = Literal["error", "warning"]
Criticality: TypeAlias = Literal["critical", "ordinary", "low"]
Format: TypeAlias = Literal["odcs", "odcs2", "dcs", "flat", "avro", "jsonschema", "protobuf"]

# Values that a person wrote stay `Node`s: they keep their line, and one that makes no sense spoils only its own rule.
Values: TypeAlias = Mapping[str, Node]


@dataclass(frozen=True)
class Metric:
    """A library rule, such as `nullValues`."""

    name: str
    arguments: Values = field(default_factory=dict)
    unit: str = "rows"


@dataclass(frozen=True)
class Query:
    sql: str
    dialect: str | None = None  # when absent, the server's


@dataclass(frozen=True)
class Prose:
    """A promise in words, which no program can check."""


@dataclass(frozen=True)
class Custom:
    """A rule for another tool."""

    engine: str


@dataclass(frozen=True)
class Unheld:
    """A demand of an event schema that this model has no words for."""

    kind: str  # the format's own word, such as `oneOf`
    reason: Message


@dataclass(frozen=True)
class Quality:
    measure: Metric | Query | Prose | Custom | Unheld
    location: Location
    operators: Values = field(default_factory=dict)  # mustBe and its kin
    id: str | None = None
    name: str | None = None
    description: str | None = None
    severity: Severity = "error"
    tags: tuple[str, ...] = ()
    key_locations: Mapping[str, Location] = field(default_factory=dict)


@dataclass(frozen=True)
class Relationship:
    """A foreign key. Both sides are references as the contract writes them; a column's own has no `sources`."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    location: Location


@dataclass(frozen=True, kw_only=True)
class Element:
    """What tables and columns have in common."""

    name: str
    location: Location
    id: str | None = None
    physical_name: str | None = None
    description: str | None = None
    columns: tuple[Column, ...] = ()
    quality: tuple[Quality, ...] = ()
    relationships: tuple[Relationship, ...] = ()
    tags: tuple[str, ...] = ()
    deprecated: bool = False
    custom: Values = field(default_factory=dict)

    @property
    def stored_name(self) -> str:
        return self.physical_name or self.name

    @property
    def lower_names(self) -> tuple[str, ...]:
        """Its name and its stored one, each once."""
        return tuple(dict.fromkeys((self.name.lower(), self.stored_name.lower())))

    @property
    def parts(self) -> tuple[Column, ...]:
        """Whatever lies directly inside it."""
        return self.columns

    def walk(self) -> Iterator[Element]:
        """Itself and all that is inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def column(self, name: str) -> Column | None:
        """The column with this name, or else with this physical name, or else with either in another case."""
        return (
            next((column for column in self.columns if column.name == name), None)
            or next((column for column in self.columns if column.physical_name == name), None)
            or next((column for column in self.columns if name.lower() in column.lower_names), None)
        )


@dataclass(frozen=True, kw_only=True)
class Column(Element):
    logical_type: str | None = None
    physical_type: str | None = None
    # `required`, `unique` and `primaryKey` when true, `enum`, and every logicalTypeOption under its ODCS 3.1 name.
    # An object's list of required names is `requiredProperties`.
    constraints: Values = field(default_factory=dict)
    # The named rule behind a constraint, such as the flat shape's `frete_positivo`. It lends its name and severity.
    declared_by: Mapping[str, Quality] = field(default_factory=dict)
    key_position: int | None = None
    criticality: Criticality = "ordinary"
    classification: str | None = None
    items: Column | None = None  # of an array, or the values of a map
    keys: Column | None = None  # of a map
    json_name: str | None = None  # a second name that JSON may use for it, as Protobuf's does
    is_of_event: bool = False  # declared by an event schema, so JSON is read as events are written
    may_be_absent: bool = False  # a file that never sets it lacks it altogether, which is no fault
    aliases: tuple[str, ...] = ()  # the names under which older Avro data has it
    default: str | None = None  # as JSON: what an Avro reader fills in where the data lacks it
    epoch_unit: str | None = None  # Avro's logical type, which says what a number in its place counts
    numbered: Mapping[int, str] = field(default_factory=dict)  # the names of a Protobuf enum's numbers

    @property
    def parts(self) -> tuple[Column, ...]:
        return (*self.columns, *filter(None, (self.keys, self.items)))

    @property
    def required(self) -> bool:
        return "required" in self.constraints or "primaryKey" in self.constraints


@dataclass(frozen=True, kw_only=True)
class Table(Element):
    physical_type: str | None = None  # such as `view` or `topic`

    @property
    def primary_key(self) -> tuple[Column, ...]:
        parts = [column for column in self.columns if "primaryKey" in column.constraints]
        return tuple(sorted(parts, key=lambda column: column.key_position or len(self.columns) + 1))


@dataclass(frozen=True)
class ServiceLevel:
    property: str  # the standard's long name, in lower case
    value: Node | None
    location: Location
    unit: str | None = None
    elements: tuple[str, ...] = ()  # `table.column` or `column`
    id: str | None = None


@dataclass(frozen=True)
class Server:
    name: str
    type: str
    settings: Values
    location: Location


@dataclass(frozen=True, kw_only=True)
class Contract:
    id: str
    location: Location
    fingerprint: str
    format: Format = "odcs"
    name: str | None = None
    version: str | None = None
    status: str | None = None
    owner: str | None = None
    tables: tuple[Table, ...] = ()
    servers: tuple[Server, ...] = ()
    service_levels: tuple[ServiceLevel, ...] = ()
    custom: Values = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()  # what the reader passed over
    # Of an event schema: each file that it was read from, by its path.
    sources: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)

    @property
    def major(self) -> int | None:
        head = (self.version or "").lstrip("vV").partition(".")[0]
        return int(head) if head.isdecimal() and len(head) < 100 else None

    def elements(self) -> Iterator[Element]:
        """Its tables and columns, nested ones included."""
        return (element for table in self.tables for element in table.walk())

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None) or next(
            (table for table in self.tables if name.lower() in table.lower_names), None
        )
