"""Typed values as a machine's text: a dot, ISO 8601, JSON when nested."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.rules import sql


def is_text(kind: pa.DataType) -> bool:
    """Whether its values are as a person wrote them. Old writers store text as bytes."""
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    texts = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())
    return kind in texts or bool(pa.types.is_fixed_size_binary(kind))


def as_text(column: pa.Array) -> pa.Array:
    """A string array or, for a column of bytes, a binary one that is yet to be decoded."""
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        return as_text(column.dictionary).take(column.indices)
    if is_text(kind):
        return column.cast(pa.binary())
    if types.is_timestamp(kind) or types.is_time(kind):
        return _clock_text(column)
    if types.is_floating(kind):
        return _float_text(column)
    is_short_decimal = types.is_decimal(kind) and 0 <= kind.scale <= 6  # Arrow writes smaller ones with an exponent
    if (
        is_short_decimal
        or types.is_integer(kind)
        or types.is_boolean(kind)
        or types.is_date(kind)
        or types.is_null(kind)
    ):
        return column.cast(pa.string())
    if types.is_decimal(kind):
        return _without_exponent(column.cast(pa.string()))
    return _through_duckdb(column)


def _clock_text(column: pa.Array) -> pa.Array:
    is_instant = pa.types.is_timestamp(column.type)
    is_zoned = is_instant and column.type.tz is not None
    if is_zoned:
        column = column.cast(pa.timestamp(column.type.unit))
    try:
        text = column.cast(pa.timestamp("s") if is_instant else pa.time32("s")).cast(pa.string())
    except pa.ArrowInvalid:  # some have a fraction of a second
        text = pc.utf8_rtrim(pc.utf8_rtrim(column.cast(pa.string()), "0"), ".")
    return pc.binary_join_element_wise(text, "+00:00", "") if is_zoned else text


def _float_text(column: pa.Array) -> pa.Array:
    return _without_exponent((column.cast(pa.float32()) if column.type == pa.float16() else column).cast(pa.string()))


def _without_exponent(text: pa.Array) -> pa.Array:
    """So that `1e+10` can be an integer. Beyond any decimal's digits, the exponent stays."""
    short = pc.fill_null(pc.match_substring_regex(text, r"[eE][-+]?[0-3]?[0-9]$"), False)
    if not short.true_count:
        return text
    written = [format(Decimal(value), "f") for value in text.filter(short).to_pylist()]
    return pc.replace_with_mask(text, short, pa.array(written, pa.string()))


def _through_duckdb(column: pa.Array) -> pa.Array:
    value = sql.column("value")
    text = exp.Anonymous(this="to_json", expressions=[value]) if pa.types.is_nested(column.type) else value
    with DuckDB() as engine:
        engine.register("source", pa.table({"value": column}))
        return engine.fetch_arrow(sql.select([sql.as_text(text)], sql.table("source"))).column(0).combine_chunks()
