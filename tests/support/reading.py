"""Reads a file through `open_table`, and checks what must hold for any file."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from lastro.files import open_table
from lastro.pipeline.spec import FileSettings


@dataclass(frozen=True)
class Read:
    headers: list[str]
    rows: dict[int, list[str | None]]  # by line
    faults: dict[int, tuple[str, str]]  # by line: why, and the raw text
    native: dict[int, list[bool]]  # by line
    layout: dict
    aside: str

    @property
    def values(self):
        return list(self.rows.values())

    @property
    def raw(self):
        return {line: raw for line, (_, raw) in self.faults.items()}


def read(content, expected=(), **settings):
    path = content
    if not isinstance(content, Path):
        path = Path("data")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    table = open_table(path, FileSettings(**settings), expected=expected)
    whole = _all(table)
    lines = whole["line"].to_numpy()
    assert (np.diff(lines) > 0).all()
    layout = json.loads(json.dumps(table.layout()))
    assert _all(open_table(path, layout=layout)).equals(whole)
    assert _all(table, lines[1::2]).equals(whole.take(np.arange(1, len(lines), 2)))

    rows, faults, native = {}, {}, {}
    columns = range(len(table.headers))
    for row in whole.to_pylist():
        cells = [row[f"c{index}"] for index in columns]
        if row["fault"]:
            assert not any(cells)
            faults[row["line"]] = row["fault"], row["raw"]
        else:
            rows[row["line"]] = cells
            native[row["line"]] = [index in table.native or row.get(f"n{index}", False) for index in columns]
    return Read(list(table.headers), rows, faults, native, layout, " ".join(map(str, table.set_aside())))


def _all(table, only=None):
    whole = pa.Table.from_batches(table.batches(only), table.schema)
    whole.validate(full=True)
    return whole
