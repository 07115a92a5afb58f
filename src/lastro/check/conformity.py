"""Whether a stored type is the one that a contract promises."""

import re

from lastro.check.sources.source import Store
from lastro.contract.model import Column
from lastro.contract.types import DataType, column_type, logical_kind, parse_type
from lastro.engines.base import StoredColumn
from lastro.messages import LastroError
from lastro.pipeline.silver_types import stored_type, working_type

_DOCUMENTS = ("json", "jsonb", "variant")
_NOT_TEXT = r"(?:interval|bit|union|geo|money|point|\w*range)"


def is_typed(column: Column) -> bool:
    return bool(logical_kind(column) or parse_type(column.physical_type or "") or column.columns or column.items)


def promised(column: Column) -> str:
    """The column's type as the contract writes it."""
    names = dict.fromkeys(name for name in (column.logical_type, column.physical_type) if name)
    written = " stored as ".join(names) or column_type(column).kind
    zoned = _zone_option(column)
    return written if zoned is None else f"{written} with{'' if zoned else 'out'} time zone"


def is_named(column: Column, stored: StoredColumn) -> bool:
    """Whether the physical type is spelled as the engine spells the stored one."""
    spelled, native = (re.sub(r'[\s"]', "", name.lower()) for name in (column.physical_type or "", stored.native))
    return spelled in (native, native.partition("(")[0], native.rpartition(".")[2])


def has_unknown_physical_type(column: Column, stored: StoredColumn) -> bool:
    return bool(column.physical_type) and not parse_type(column.physical_type or "") and not is_named(column, stored)


def is_document(stored: StoredColumn) -> bool:
    return stored.native in _DOCUMENTS


def holds_kind(column: Column, stored: StoredColumn) -> bool:
    """Whether the values are of the logical type, whatever their size."""
    wanted, actual = column_type(column), stored.type
    if wanted.kind == "integer" and logical_kind(column) != "double":
        return actual.kind == "integer" or (actual.kind == "decimal" and actual.scale == 0)
    if wanted.is_number:
        return actual.is_number or stored.native == "money"
    if wanted.kind == "string":
        return actual.kind == "string" or (actual.kind == "other" and not re.match(_NOT_TEXT, stored.native))
    return actual.kind == wanted.kind or (wanted.is_nested and is_document(stored))


def conforms(column: Column, stored: StoredColumn, store: Store) -> bool:
    wanted, actual = column_type(column), stored.type
    if store == "delta" and _is_as_in_silver(column, actual):
        return True
    if actual.kind == "timestamp" and _zone_option(column) not in (None, actual.zoned):
        return False
    physical = parse_type(column.physical_type or "")
    if physical is None:
        if is_named(column, stored) and actual.kind == "other":
            return True
        return holds_kind(column, stored) and not (store == "database" and has_unknown_physical_type(column, stored))
    is_alike = physical.kind == wanted.kind
    if _is_stored_as(column, physical, stored, store):
        return not is_alike or holds_kind(column, stored)
    # Outside a database, a physical type of another kind (an integer as `NUMBER(38)`) describes some other copy.
    return store != "database" and not is_alike and holds_kind(column, stored)


def _is_stored_as(column: Column, physical: DataType, stored: StoredColumn, store: Store) -> bool:
    spelled, actual = (column.physical_type or "").strip().lower(), stored.type
    if spelled == stored.native or (spelled == "number" and actual.is_number):
        return True
    if spelled in _DOCUMENTS:
        if store == "database" and is_document(stored) and stored.type.kind == "object":
            return spelled == "variant"  # json and jsonb are two types there
        return is_document(stored) or (store != "database" and (actual.is_nested or actual.kind == "string"))
    if spelled == "uuid" and store == "database":
        return False
    if physical.kind == "string" and actual.kind == "other":
        return holds_kind(column, stored) and (store != "database" or spelled in ("string", "enum"))
    if physical.kind == "string" and physical.length and store == "database" and stored.native != "varchar":
        return actual.length == physical.length  # DuckDB's one `varchar` has none
    return _same(physical, actual, exact=store == "database", loose=store == "frame")


def _same(physical: DataType, actual: DataType, *, exact: bool, loose: bool = False) -> bool:
    """A file has no lengths, and widths that its writer chose. There, row rules hold the values to the contract's."""
    if physical.kind != actual.kind:
        return False
    if physical.kind == "array":
        return not (physical.item and actual.item) or _same(physical.item, actual.item, exact=exact, loose=loose)
    if physical.kind == "decimal":
        return (
            loose
            or physical.precision is None
            or (physical.precision, physical.scale) == (actual.precision, actual.scale)
        )
    if physical.is_number:
        return not exact or (physical.bits in (None, actual.bits) and physical.unsigned == actual.unsigned)
    return physical.zoned is None or physical.zoned == bool(actual.zoned)


def _is_as_in_silver(column: Column, actual: DataType) -> bool:
    try:
        silver = stored_type(working_type(column))
    except LastroError:
        return False
    has_own_checks_inside = silver.is_nested and bool(column.items or column.columns)
    return silver.kind == actual.kind if has_own_checks_inside else _same(silver, actual, exact=True)


def _zone_option(column: Column) -> bool | None:
    node = column.constraints.get("timezone")
    return node.value if node and isinstance(node.value, bool) else None
