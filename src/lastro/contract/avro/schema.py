"""An Avro schema as a graph of types, in which a name is the type that it stands for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from lastro.contract.document import Node
from lastro.messages import Location

PRIMITIVES = ("null", "boolean", "int", "long", "float", "double", "bytes", "string")
NAMED = ("record", "error", "enum", "fixed")
LOGICAL_TYPES = {
    "decimal": ("bytes", "fixed"),
    "big-decimal": ("bytes",),
    "uuid": ("string", "fixed"),
    "date": ("int",),
    "time-millis": ("int",),
    "time-micros": ("long",),
    "duration": ("fixed",),
    **{f"{zone}timestamp-{unit}": ("long",) for zone in ("", "local-") for unit in ("millis", "micros", "nanos")},
}
_FIXED_SIZES = {"uuid": 16, "duration": 12}


@dataclass(eq=False, repr=False)
class Schema:
    kind: str  # a primitive, or record, enum, fixed, array, map or union
    node: Node  # where it is defined
    name: str = ""  # in full
    aliases: tuple[str, ...] = ()  # as written
    fields: list[Field] = field(default_factory=list)
    symbols: tuple[str, ...] = ()
    size: int = 0
    parts: tuple[Schema, ...] = ()  # a union's branches, an array's items or a map's values

    def text(self, key: str) -> str | None:
        node = self.node.attribute(key)
        return node.value if node and isinstance(node.value, str) else None

    @property
    def location(self) -> Location:
        return (self.node.attribute("name") or self.node).location if self.name else self.node.location

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def namespace(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def branches(self) -> tuple[Schema, ...]:
        return self.parts if self.kind == "union" else (self,)

    @property
    def values(self) -> tuple[Schema, ...]:
        """The branches other than null."""
        return tuple(branch for branch in self.branches if branch.kind != "null")

    @property
    def is_nullable(self) -> bool:
        return len(self.values) < len(self.branches)

    @property
    def fallback(self) -> str | None:
        """The symbol that an enum reads an unknown one as."""
        return symbol if (symbol := self.text("default")) in self.symbols else None

    @property
    def digits(self) -> tuple[int, int] | None:
        """A decimal's precision and scale, when they make sense."""
        precision, scale = (node.value if (node := self.node.attribute(key)) else 0 for key in ("precision", "scale"))
        if type(precision) is not int or type(scale) is not int or precision < 1 or not 0 <= scale <= precision:
            return None
        is_too_long = self.kind == "fixed" and precision > (8 * min(self.size, 10**6) - 1) * math.log10(2)
        return None if is_too_long else (precision, scale)

    @property
    def logical(self) -> str | None:
        """The specification has readers ignore a logical type that is unknown or invalid."""
        name = self.text("logicalType") or ""
        if self.kind not in LOGICAL_TYPES.get(name, ()) or (name == "decimal" and not self.digits):
            return None
        return None if self.kind == "fixed" and _FIXED_SIZES.get(name, self.size) != self.size else name

    @property
    def meaning(self) -> str | None:
        """The logical type with its parameters."""
        return "decimal({},{})".format(*self.digits) if self.logical == "decimal" and self.digits else self.logical

    @property
    def children(self) -> tuple[Schema, ...]:
        return (*self.parts, *(each.type for each in self.fields))

    def reachable(self) -> Iterator[Schema]:
        """Itself and each type in it, once."""
        seen, waiting = {self}, [self]
        while waiting:
            yield (schema := waiting.pop())
            unseen = [child for child in dict.fromkeys(schema.children) if child not in seen]
            seen.update(unseen)
            waiting += reversed(unseen)

    def __str__(self) -> str:
        if self.kind == "union":
            return f"[{', '.join(map(str, self.parts))}]"
        if self.parts:
            return f"{self.kind}<{self.parts[0]}>"
        return self.name or (f"{self.kind} ({self.meaning})" if self.meaning else self.kind)


@dataclass(eq=False, repr=False)
class Field:
    name: str
    type: Schema
    node: Node
    aliases: tuple[str, ...] = ()

    @property
    def default(self) -> Node | None:
        """A default of null is a default."""
        return self.node.entries().get("default")

    @property
    def doc(self) -> str | None:
        node = self.node.get("doc")
        return node.written or None if node else None

    def location(self, key: str = "name") -> Location:
        return self.node.entries().get(key, self.node).location


def full_name(name: str, namespace: str) -> str:
    return name.removeprefix(".") if "." in name or not namespace else f"{namespace}.{name}"
