"""Silver as a Delta table. Each commit names a manifest, and that commit is the one moment at which a run counts."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

from lastro.contract.types import DataType
from lastro.lake import disk
from lastro.lake.folders import Lake
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Location, Message

_MANIFEST = "lastro.manifest"
_INTEGERS = {8: "byte", 16: "short", 32: "integer", 64: "long"}


def current(lake: Lake, table: str) -> Publication | None:
    """What readers see. Takes no lock."""
    return next(history(lake, table), None)


def history(lake: Lake, table: str) -> Iterator[Publication]:
    """The newest first. deltalake's own `history` is empty, with no error, when the path holds a `#`."""
    for entry in reversed(_log_entries(lake, table)):
        try:
            facts = [json.loads(line).get("commitInfo", {}) for line in entry.read_bytes().splitlines()]
        except ValueError:
            raise LastroError(Message("lake.damaged"), Location(str(entry))) from None
        for run in (fact[_MANIFEST] for fact in facts if _MANIFEST in fact):
            yield Publication.read(lake, table, run)


def _log_entries(lake: Lake, table: str) -> list[Path]:
    return sorted(entry for entry in (lake.silver(table) / "_delta_log").glob("*.json") if entry.stem.isdigit())


def published(lake: Lake) -> list[Publication]:
    return [publication for table in lake.names("silver") if (publication := current(lake, table))]


def is_as_published(lake: Lake, publication: Publication) -> bool:
    """False once a file is gone, or another program has written to the table."""
    with _errors(lake, publication.table):
        listed = _file_names(_open(lake, publication.table))
    return listed == {part.name for part in publication.parts} and publication.is_whole(lake)


def commit(lake: Lake, publication: Publication) -> None:
    """Its files must be in place and synced, and the table's lock held."""
    folder, now = lake.silver(publication.table), int(time.time() * 1000)
    publication.save(lake)
    schema = Schema.from_json(json.dumps(publication.schema))
    properties = CommitProperties(custom_metadata={_MANIFEST: publication.run}, max_commit_retries=0)
    adds = {
        part.name: AddAction(part.name, part.size, {}, now, True, json.dumps({"numRecords": part.rows}))
        for part in publication.parts
    }
    with _errors(lake, publication.table):
        delta = _open(lake, publication.table)
        listed = _file_names(delta)
        if delta is None:
            create_table_with_add_actions(
                str(folder.absolute()),
                schema,
                list(adds.values()),
                configuration={"delta.enableExpiredLogCleanup": "false"},  # the log is how manifests are found
                commit_properties=properties,
            )
        elif listed.isdisjoint(adds):  # only an overwrite applies a new schema
            delta.create_write_transaction(list(adds.values()), "overwrite", schema, commit_properties=properties)
        else:
            changes: list[AddAction | RemoveAction] = [add for name, add in adds.items() if name not in listed]
            changes += [RemoveAction(name, True, now) for name in listed - adds.keys()]
            delta.create_write_transaction(changes, "append", schema, commit_properties=properties)
    log = folder / "_delta_log"
    version = delta.version() + 1 if delta else 0
    for entry in (*log.glob(f"{version:020}.*"), *log.glob("_last_checkpoint")):
        disk.sync_file(entry)
    disk.sync_folder(log)
    disk.sync_folder(folder)


def mend_log(lake: Lake, table: str) -> None:
    """A power cut between a commit and its sync can leave the newest entry cut short. That run never reported back."""
    entries = _log_entries(lake, table)
    try:
        actions = [json.loads(line) for line in entries[-1].read_bytes().splitlines()] if entries else [None]
    except ValueError:
        actions = []
    if not actions:
        entries[-1].replace(entries[-1].with_suffix(".torn"))


def delta_schema(columns: list[tuple[str, DataType]]) -> dict[str, Any]:
    fields = [{"name": name, "type": _delta_type(kind), "nullable": True, "metadata": {}} for name, kind in columns]
    return {"type": "struct", "fields": fields}


def _delta_type(data_type: DataType) -> str | dict[str, Any]:
    if data_type.key and data_type.item:
        key, value = _delta_type(data_type.key), _delta_type(data_type.item)
        return {"type": "map", "keyType": key, "valueType": value, "valueContainsNull": True}
    if data_type.item:
        return {"type": "array", "elementType": _delta_type(data_type.item), "containsNull": True}
    if data_type.fields:
        return delta_schema(list(data_type.fields))
    return _INTEGERS[data_type.bits or 64] if data_type.kind == "integer" else str(data_type)


def _open(lake: Lake, table: str) -> DeltaTable | None:
    return DeltaTable(lake.silver(table).absolute()) if _log_entries(lake, table) else None


def _file_names(delta: DeltaTable | None) -> set[str]:
    return {uri.replace("\\", "/").rpartition("/")[2] for uri in delta.file_uris()} if delta else set()


@contextmanager
def _errors(lake: Lake, table: str) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError) as error:
        cause = " ".join(str(error).split())
        raise LastroError(Message("lake.delta_failed", cause=cause), Location(str(lake.silver(table)))) from None
