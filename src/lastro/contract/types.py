"""Data types, apart from any engine's spelling of them."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from lastro.contract.model import Column

Kind: TypeAlias = Literal[
    "string", "integer", "decimal", "double", "boolean", "date", "timestamp", "time", "binary", "array", "object",
    "map", "other",
]  # fmt: skip

MAX_PRECISION = 38
DEFAULT_SCALE = 9  # of a decimal that states none, as in BigQuery's NUMERIC


@dataclass(frozen=True)
class DataType:
    """A detail that is `None` was not stated."""

    kind: Kind
    bits: int | None = None  # of an integer or a double
    unsigned: bool = False
    precision: int | None = None
    scale: int | None = None
    length: int | None = None
    zoned: bool | None = None
    item: DataType | None = None  # of an array, or the values of a map
    key: DataType | None = None
    fields: tuple[tuple[str, DataType], ...] = ()
    # Of the fields that have a second name in JSON. It is how they are read, and no part of what they are.
    json_names: tuple[tuple[str, str], ...] = dataclasses.field(default=(), compare=False)

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "decimal", "double")

    @property
    def is_temporal(self) -> bool:
        return self.kind in ("date", "timestamp", "time")

    @property
    def is_nested(self) -> bool:
        return self.kind in ("array", "object", "map")

    @property
    def integer_range(self) -> tuple[int, int]:
        """The least and the greatest value."""
        span = 1 << (self.bits or 64)
        return (0, span - 1) if self.unsigned else (-span // 2, span // 2 - 1)

    def walk(self) -> Iterator[DataType]:
        """This type, and each one inside it."""
        yield self
        for inner in filter(None, (self.item, self.key, *(field for _, field in self.fields))):
            yield from inner.walk()

    def compares_with(self, other: DataType) -> bool:
        """Without a cast: numbers of any two kinds do."""
        return self.kind == other.kind or (self.is_number and other.is_number)

    def field(self, name: str) -> tuple[str, DataType] | None:
        return next((field for field in self.fields if field[0] == name), None) or next(
            (field for field in self.fields if field[0].lower() == name.lower()), None
        )

    def __str__(self) -> str:
        if self.kind == "decimal" and self.precision:
            return f"decimal({self.precision},{self.scale or 0})"
        if self.kind == "array" and self.item:
            return f"array<{self.item}>"
        return self.kind


STRING = DataType("string")
INTEGER = DataType("integer", bits=64)
DOUBLE = DataType("double", bits=64)
BOOLEAN = DataType("boolean")
DATE = DataType("date")
TIMESTAMP = DataType("timestamp", zoned=True)
NAIVE = DataType("timestamp", zoned=False)

_SPELLINGS = {
    STRING: "string text varchar char character bpchar nchar nvarchar varchar2 nvarchar2 ntext tinytext mediumtext "
    "longtext clob citext utf8 str character_varying uuid uniqueidentifier enum",
    DataType("integer", bits=8): "tinyint int1 byteint i8",
    DataType("integer", bits=16): "smallint int2 int16 short smallserial i16",
    DataType("integer", bits=32): "int integer int4 int32 mediumint serial i32",
    INTEGER: "bigint int8 int64 long bigserial i64",
    DataType("integer", bits=128): "hugeint int128 i128",
    DataType("integer", bits=8, unsigned=True): "utinyint uint8 u8 tinyint_unsigned",
    DataType("integer", bits=16, unsigned=True): "usmallint uint16 u16 smallint_unsigned",
    DataType("integer", bits=32, unsigned=True): "uinteger uint32 u32 int_unsigned",
    DataType("integer", bits=64, unsigned=True): "ubigint uint64 u64 bigint_unsigned",
    DataType("integer", bits=128, unsigned=True): "uhugeint u128",
    DataType("decimal"): "decimal numeric dec number bignumeric bigdecimal money smallmoney",
    DataType("double", bits=32): "real float4 float32 f32",
    DataType("double"): "float",
    DOUBLE: "double float8 float64 f64 double_precision",
    BOOLEAN: "boolean bool",
    DataType("date"): "date",
    DataType("timestamp"): "timestamp datetime datetime2 smalldatetime timestamp_s timestamp_ms timestamp_ns",
    NAIVE: "timestamp_ntz timestampntz timestamp_without_time_zone",
    TIMESTAMP: "timestamptz timestamp_tz timestamp_ltz datetimeoffset timestamp_with_time_zone "
    "timestamp_with_local_time_zone",
    DataType("time"): "time time_without_time_zone",
    DataType("time", zoned=True): "timetz time_with_time_zone",
    DataType("binary"): "binary varbinary bytes bytea blob",
    DataType("array"): "array list",
    DataType("object"): "object struct record json jsonb variant",
    DataType("map"): "map",
}
_PHYSICAL = {name: data_type for data_type, names in _SPELLINGS.items() for name in names.split()}
_LOGICAL: dict[str, Kind] = {
    **{kind: kind for kind in get_args(Kind) if kind not in ("decimal", "double", "binary", "other")},
    "number": "double",
    "vector": "array",
}


def parse_type(name: str) -> DataType | None:
    """The type behind a database's name for it, such as `NUMERIC(6, 2)`, or `None` for a name that is unknown."""
    name = name.strip().lower()
    if name.endswith("]"):
        return DataType("array", item=parse_type(name.rpartition("[")[0]))
    if inner := re.fullmatch(r"(?:array|list)\s*[<(](.*)[>)]", name, re.DOTALL):
        return DataType("array", item=parse_type(inner[1]))
    base = _PHYSICAL.get("_".join(re.sub(r"[(<].*[)>]", " ", name, flags=re.DOTALL).split()))
    sizes = re.search(r"\(\s*([0-9]{1,10})\s*(?:,\s*([0-9]{1,10})\s*|char|byte|\s+char|\s+byte)?\)", name)
    if base and sizes and base.kind == "decimal":
        return replace(base, precision=int(sizes[1]), scale=int(sizes[2] or 0))
    if base and sizes and base.kind == "string":
        return replace(base, length=int(sizes[1]))
    return base


def logical_kind(column: Column) -> Kind | None:
    """`None` when the contract gives no logical type, or one that means nothing to us."""
    name = (column.logical_type or "").lower()
    spelled = parse_type(name)  # before 3.0 the logical type was free text
    return _LOGICAL.get(name) or (spelled.kind if spelled else None)


def column_type(column: Column) -> DataType:
    """The type of a column's values: its logical type, made precise by its physical one."""
    physical = parse_type(column.physical_type or "") or _spelled_logical_type(column)
    kind = logical_kind(column) or (physical.kind if physical else _kind_by_shape(column))
    if kind == "double" and physical and physical.kind in ("decimal", "integer"):
        kind = physical.kind
    if kind == "date" and _holds_a_time(column, physical):
        kind = "timestamp"
    if kind == "date" and physical and physical.kind == "time":
        kind = "time"
    stated = physical if physical and physical.kind == kind else DataType(kind)
    match kind:
        case "decimal" if stated.precision is None:
            return DataType(kind, precision=MAX_PRECISION, scale=DEFAULT_SCALE)
        case "integer" | "double":
            return replace(stated, bits=stated.bits or 64)
        case "array":
            is_vector = (column.logical_type or "").lower() == "vector"
            item = column_type(column.items) if column.items else DOUBLE if is_vector else _flat(stated.item)
            return DataType(kind, item=item)
        case "map":
            key, item = (column_type(part) if part else STRING for part in (column.keys, column.items))
            return DataType(kind, key=key, item=item)
        case "object":
            fields = tuple((child.stored_name, column_type(child)) for child in column.columns)
            json_names = tuple((child.stored_name, child.json_name) for child in column.columns if child.json_name)
            return DataType(kind, fields=fields, json_names=json_names)
    return stated


def _spelled_logical_type(column: Column) -> DataType | None:
    name = (column.logical_type or "").lower()
    return None if name in _LOGICAL else parse_type(name)


def _kind_by_shape(column: Column) -> Kind:
    return "object" if column.columns else "array" if column.items else "string"


def _flat(item: DataType | None) -> DataType:
    if item is None or item.is_nested:
        return STRING
    if item.kind == "decimal" and item.precision is None:
        return replace(item, precision=MAX_PRECISION, scale=DEFAULT_SCALE)
    return item


def _holds_a_time(column: Column, physical: DataType | None) -> bool:
    """ODCS 3.0 has no `timestamp`, so its `date` may be one."""
    pattern = column.constraints.get("format")
    letters = re.sub(r"'[^']*'", "", pattern.written) if pattern else ""
    return bool(physical and physical.kind == "timestamp") or bool(re.search(r"[Hh]:?m|date-?time", letters))
