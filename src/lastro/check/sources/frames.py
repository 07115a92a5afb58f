"""pandas, Polars and Arrow frames."""

from collections import Counter
from typing import Any

import pyarrow as pa
from sqlglot import exp

from lastro.check.binding import field_of
from lastro.check.sources.embedded import Embedded
from lastro.check.sources.source import Source
from lastro.contract.model import Table
from lastro.messages import LastroError, Message
from lastro.rules import sql


def open_frame(embedded: Embedded, frame: Any, table: Table) -> Source:
    library = type(frame).__module__.partition(".")[0]
    try:
        is_pandas = library == "pandas" and hasattr(frame, "columns")
        rows = _from_pandas(frame) if is_pandas else _from_arrow(frame)
    except (pa.ArrowException, ValueError, TypeError, OverflowError) as error:
        raise LastroError(Message("source.bad_frame", cause="; ".join(map(str, error.args)))) from None
    if twice := [name for name, count in Counter(rows.column_names).items() if count > 1]:
        raise LastroError(Message("source.column_twice", columns=twice))  # DuckDB would rename one unasked
    # A column with no value has whatever type its library fell back on, so it takes the contract's.
    empty = [
        at
        for at, column in enumerate(rows.columns)
        if pa.types.is_null(column.type) or (library == "pandas" and column.null_count == len(column))
    ]
    for at in empty:
        rows = rows.set_column(at, rows.column_names[at], pa.nulls(len(rows), pa.string()))
    name = embedded.new_name()
    embedded.engine.register(name, rows)
    retyped = [
        sql.named(sql.cast(exp.Null(), field_of(column).type), rows.column_names[at])
        for at in empty
        if (column := table.column(rows.column_names[at]))
    ]
    view = embedded.view(sql.select([exp.Star(replace=retyped)], sql.table(name)), table.stored_name)
    return Source(
        engine=embedded.engine,
        store="frame",
        label=f"{library}.{type(frame).__name__}",
        table=view,
        columns=embedded.engine.columns(view),
        untyped=frozenset(rows.column_names[at] for at in empty),
    )


def _from_pandas(frame: Any) -> pa.Table:
    """An index with a name is a column. NaN is null here, as it is to pandas."""
    return pa.Table.from_pandas(frame, preserve_index=any(name is not None for name in frame.index.names))


def _from_arrow(frame: Any) -> pa.Table:
    if type(frame).__name__ == "LazyFrame":
        frame = frame.collect()
    if type(frame).__name__ == "Series" or not hasattr(frame, "__arrow_c_stream__"):
        raise LastroError(Message("source.not_data", type=type(frame).__name__))
    return pa.RecordBatchReader.from_stream(frame).read_all()
