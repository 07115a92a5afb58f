"""`--failed-rows`: every failing row with its reasons, as CSV, JSON Lines or Parquet."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from lastro.messages import LastroError, Message, os_error
from lastro.report.json_text import json_text

Record: TypeAlias = Mapping[str, str | int | None]
Write: TypeAlias = Callable[[Record], object]

FACTS = ("_table", "_file", "_line", "_rules", "_reasons")
_KINDS = (".csv", ".jsonl", ".ndjson", ".parquet")
_NUMBER = re.compile(r"[-+][0-9][0-9.,]*")
_ROWS_PER_GROUP = 50_000


def header_of(column: str) -> str:
    return f"{column} (data)" if column in FACTS else column


@contextmanager
def failed_rows_file(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    """The file appears whole or not at all. With no failing row it is empty, so that no older one is taken for it."""
    kind = path.suffix.lower()
    if kind not in _KINDS:
        raise LastroError(Message("check.failed_rows_kind", kinds=_KINDS))
    headers = list(dict.fromkeys([*FACTS, *map(header_of, columns)]))
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with {".csv": _csv, ".parquet": _parquet}.get(kind, _json_lines)(draft, headers) as write:
            yield write
        draft.replace(path)
    except OSError as error:
        raise os_error(error, path) from None
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _csv(path: Path, headers: Sequence[str]) -> Iterator[Write]:
    from lastro.files.writing import defused

    def inert(value: str | int | None) -> str | int | None:
        return defused(value) if isinstance(value, str) and not _NUMBER.fullmatch(value) else value

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, headers))
        yield lambda record: writer.writerow(inert(record.get(header)) for header in headers)


@contextmanager
def _json_lines(path: Path, headers: Sequence[str]) -> Iterator[Write]:
    with path.open("w", encoding="utf-8") as file:
        yield lambda record: file.write(json_text(record, indent=None) + "\n")


@contextmanager
def _parquet(path: Path, headers: Sequence[str]) -> Iterator[Write]:
    import pyarrow.parquet as pq

    schema = pa.schema([(header, pa.int64() if header == "_line" else pa.string()) for header in headers])
    waiting: list[Record] = []
    with pq.ParquetWriter(path, schema) as writer:

        def write(record: Record) -> None:
            waiting.append(record)
            if len(waiting) == _ROWS_PER_GROUP:
                writer.write_table(pa.Table.from_pylist(waiting, schema))
                waiting.clear()

        yield write
        writer.write_table(pa.Table.from_pylist(waiting, schema))
