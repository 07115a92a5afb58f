"""Parquet files and Delta tables."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import pyarrow as pa
from sqlglot import exp

from lastro.check.sources.embedded import Embedded
from lastro.check.sources.source import Source
from lastro.contract.model import Table
from lastro.engines.duckdb_sql import read_parquet
from lastro.messages import LastroError, Location, Message, Notice
from lastro.rules import sql

if TYPE_CHECKING:
    from deltalake import DeltaTable

_PLAIN_FEATURES = {"timestampNtz", "TimestampWithoutTimezone", "v2Checkpoint", "V2Checkpoint"}


def open_parquet(embedded: Embedded, named: Mapping[Path, str], table: Table, label: str) -> Source:
    engine, files = embedded.engine, list(named)
    embedded.allow(files)
    scan = read_parquet(files, union_by_name=len(files) > 1)
    stored = {column.name.lower() for column in engine.columns(scan)}
    folders = set.intersection(
        *({part.partition("=")[0] for part in file.parent.parts if "=" in part} for file in files)
    )
    # A folder `uf=SP` is a column only where the contract expects one and no file's own would be replaced.
    partitions = frozenset(name for name in folders if table.column(name))
    columns: list[exp.Expr] = [exp.Star()]
    if partitions and stored.isdisjoint(name.lower() for name in folders):
        scan = read_parquet(files, union_by_name=len(files) > 1, hive_partitioning=True, hive_types_autocast=False)
        columns = [sql.column(each.name) for each in engine.columns(scan) if each.name not in folders - partitions]
    else:
        partitions = frozenset()
    view = embedded.view(sql.select(columns, scan), table.stored_name)
    return Source(
        engine=engine,
        store="parquet",
        label=label,
        table=view,
        columns=engine.columns(view),
        untyped=partitions,
        notices=list(_differences(named, table)) if files[1:] else (),
    )


def _differences(files: Mapping[Path, str], table: Table) -> Iterator[Notice]:
    """What reading several files as one would hide."""
    import pyarrow.parquet as pq

    # By Parquet's own types, since writers differ in the Arrow ones that they note beside them.
    try:
        schemas = {name: pq.read_metadata(path).schema for path, name in files.items()}
    except pa.ArrowException as error:
        raise LastroError(Message("engine.failed", cause=str(error).rstrip("."))) from None
    kinds = {name: {leaf.path.lower(): _kind(leaf) for leaf in schema} for name, schema in schemas.items()}
    for column in table.columns:
        found = {name: own[key] for name, own in kinds.items() if (key := column.stored_name.lower()) in own}
        if found and (lacking := [name for name in kinds if name not in found]):
            message = Message("source.column_in_some", column=column.stored_name, files=len(lacking), of=len(files))
            yield Notice(message, Location(lacking[0]))
        first = next(filter(None, found.values()), None)
        if odd := next((name for name, kind in found.items() if kind and kind != first), None):
            message = Message("source.column_varies", column=column.stored_name, first=first, other=found[odd])
            yield Notice(message, Location(odd))


def _kind(leaf: Any) -> str | None:
    """`None` for a column of nulls, which has no type."""
    logical = leaf.logical_type.type
    if logical not in ("NONE", "INT"):
        return None if logical == "UNKNOWN" else str(logical).lower()
    return {"INT32": "integer", "INT64": "integer", "INT96": "timestamp"}.get(
        leaf.physical_type, str(leaf.physical_type).lower()
    )


def load_delta(folder: Path, label: str) -> "DeltaTable":
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    try:
        return DeltaTable(folder.absolute())
    except (DeltaError, OSError) as error:
        raise LastroError(Message("source.bad_delta", path=label, cause=str(error).partition("\n")[0])) from None


def delta_files(delta: "DeltaTable", folder: Path) -> list[Path]:
    paths = pa.table(delta.get_add_actions()).column("path").to_pylist()
    return [folder / unquote(path) for path in paths]


def open_delta(embedded: Embedded, folder: Path, table: Table, label: str) -> Source:
    delta = load_delta(folder, label)
    scan = _files_as_they_are(embedded, delta, folder) or _through_deltalake(embedded, delta, label)
    view = embedded.view(sql.select([exp.Star()], scan), table.stored_name)
    return Source(engine=embedded.engine, store="delta", label=label, table=view, columns=embedded.engine.columns(view))


def _files_as_they_are(embedded: Embedded, delta: "DeltaTable", folder: Path) -> exp.Table | None:
    """The fast way, for a table whose files say everything: no partitions, deleted rows or renamed columns."""
    protocol, files = delta.protocol(), delta_files(delta, folder)
    is_plain = protocol.min_reader_version != 2 and _PLAIN_FEATURES.issuperset(protocol.reader_features or ())
    if not is_plain or not files or delta.metadata().partition_columns:
        return None
    if not all(file.resolve().is_relative_to(folder.resolve()) for file in files):
        return None
    scan = read_parquet(files, union_by_name=len(files) > 1)
    if [column.name for column in embedded.engine.columns(scan)] != [field.name for field in delta.schema().fields]:
        return None
    embedded.allow(files)
    return scan


def _through_deltalake(embedded: Embedded, delta: "DeltaTable", label: str) -> exp.Table:
    from deltalake import QueryBuilder
    from deltalake.exceptions import DeltaError

    def reader() -> pa.RecordBatchReader:
        try:
            return pa.RecordBatchReader.from_stream(QueryBuilder().register("t", delta).execute("SELECT * FROM t"))
        except DeltaError as error:
            raise LastroError(Message("source.bad_delta", path=label, cause=str(error).partition("\n")[0])) from None

    def batches() -> Iterator[pa.RecordBatch]:
        yield from reader()

    name = embedded.new_name()
    embedded.engine.register_stream(name, reader().schema, batches)
    return sql.table(name)
