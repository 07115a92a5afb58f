"""Names that several formats give."""

from collections.abc import Iterator
from itertools import count

from lastro.contract.types import DataType

_LOGICAL = {"decimal": "number", "double": "number", "binary": None, "other": None}


def logical_name(data_type: DataType, *, has_maps: bool = True) -> str | None:
    """Its `logicalType` in ODCS, if there is one. Where a map's key and value are not told, it is an object."""
    return "object" if data_type.kind == "map" and not has_maps else _LOGICAL.get(data_type.kind, data_type.kind)


def numbered(stem: str, joint: str = "_") -> Iterator[str]:
    """The names to try until one is free: `stem`, `stem_2`, `stem_3` and so on."""
    return (stem if number == 1 else f"{stem}{joint}{number}" for number in count(1))
