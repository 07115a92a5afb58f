"""The type that a column has while it is worked on, and the one that Delta stores."""

from collections.abc import Callable
from dataclasses import replace

from lastro.contract.model import Column
from lastro.contract.types import DOUBLE, MAX_PRECISION, STRING, TIMESTAMP, DataType, column_type
from lastro.messages import LastroError, Message

_WIDEST = DataType("decimal", precision=MAX_PRECISION, scale=0)


def working_type(column: Column) -> DataType:
    def leaf(stated: DataType) -> DataType:
        if stated.kind == "decimal" and not (stated.scale or 0) <= (stated.precision or 0) <= MAX_PRECISION:
            raise LastroError(Message("silver.bad_decimal", type=str(stated), most=MAX_PRECISION), column.location)
        if stated.kind == "integer" and stated.bits == 128:
            return _WIDEST
        return {"double": DOUBLE, "timestamp": TIMESTAMP, "string": STRING}.get(stated.kind, stated)

    return _with_leaves(column_type(column), leaf)


def stored_type(working: DataType) -> DataType:
    """Delta has no time of day and no unsigned integer."""

    def leaf(worked: DataType) -> DataType:
        if worked.kind == "integer" and worked.unsigned:
            return _WIDEST if worked.bits == 64 else DataType("integer", bits=2 * (worked.bits or 32))
        return STRING if worked.kind in ("time", "object", "other") else worked

    return _with_leaves(working, leaf)


def survives_parquet(data_type: DataType) -> bool:
    """DuckDB writes a 128-bit integer as a double, and cuts an interval to milliseconds."""
    return not any(each.kind in ("other", "time") or each.bits == 128 for each in data_type.walk())


def _with_leaves(data_type: DataType, leaf: Callable[[DataType], DataType]) -> DataType:
    if not (data_type.item or data_type.fields):
        return leaf(data_type)
    return replace(
        data_type,
        item=_with_leaves(data_type.item, leaf) if data_type.item else None,
        key=_with_leaves(data_type.key, leaf) if data_type.key else None,
        fields=tuple((name, _with_leaves(inner, leaf)) for name, inner in data_type.fields),
    )
