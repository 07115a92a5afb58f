"""`vacuum` frees what no kept version needs. `verify` checks that the lake is what it says it is."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lastro.lake import bronze, raw, silver
from lastro.lake.folders import Lake
from lastro.lake.journal import Journal, Load
from lastro.lake.ledger import Ledger
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Location, Message, Notice

_OURS = re.compile(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}-[0-9]+\.parquet")


def vacuum(lake: Lake, publication: Publication, since: datetime, *, dry_run: bool) -> dict[Path, int]:
    """Keeps each version that was current at some time after `since`. Gives the files freed, with their sizes."""
    table = publication.table
    with lake.locked(publication.source):
        needed: set[Path] = set()
        for version in silver.history(lake, table):
            needed.update(version.files(lake))
            if datetime.fromisoformat(version.result.started_at) <= since:
                break
        folders = (lake.silver(table), lake.rejects(table), lake.winners(table))
        spare = [
            file for folder in folders for file in folder.glob("*") if _OURS.fullmatch(file.name) and file not in needed
        ]
        sizes = {file: file.stat().st_size for file in spare}
        for file in [] if dry_run else spare:
            file.unlink()
    return sizes


def verify_bronze(lake: Lake, source: str) -> Iterator[Notice]:
    journal = Journal(lake.bronze(source))
    for load in {load.stored: load for load in journal.all(Load)}.values():
        path = journal.folder / load.stored
        if not path.exists():
            yield Notice(Message("verify.gone"), Location(str(path)))
        elif bronze.sha256_of(path) != load.sha256:
            yield Notice(Message("verify.changed", load=load.number, file=load.path), Location(str(path)))


def verify_table(lake: Lake, publication: Publication) -> Iterator[Notice]:
    place, rows = Location(str(lake.silver(publication.table))), publication.rows
    listed = zip(
        (*publication.silver_files(lake), *publication.reject_files(lake)),
        (*publication.parts, *publication.rejects),
        strict=True,
    )
    for path, part in listed:
        try:
            if pq.read_metadata(path).num_rows != part.rows or path.stat().st_size != part.size:
                yield Notice(Message("verify.other_rows", rows=part.rows), Location(str(path)))
        except (OSError, pa.ArrowException):
            yield Notice(Message("verify.unreadable"), Location(str(path)))
    if not silver.is_as_published(lake, publication):
        yield Notice(Message("verify.other_files"), place)
    journal = Journal(lake.bronze(publication.source))
    try:
        tables = (
            raw.open_as_published(journal, load, publication)
            for load in Ledger(journal, publication.table, publication).active()
        )
        in_bronze = sum(len(batch) for table in tables for batch in table.batches())
    except LastroError as error:
        yield Notice(error.message, error.location or place)
        return
    stored = [sum(part.rows for part in parts) for parts in (publication.parts, publication.rejects)]
    if [in_bronze, *stored] != [rows.bronze, rows.silver, rows.rejected]:
        yield Notice(Message("verify.unbalanced", bronze=in_bronze, silver=stored[0], rejected=stored[1]), place)
