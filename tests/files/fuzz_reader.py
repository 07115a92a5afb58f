"""Fuzzes the reader. With atheris installed: `python tests/files/fuzz_reader.py -max_total_time=300 -timeout=10`.

Any bytes must be read or refused with a message, and the bulk path must agree with the splitter at any block size.
"""

import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import atheris
import numpy as np
import pyarrow as pa

with atheris.instrument_imports(include=["lastro.files"]):
    from lastro.files import content, open_table
    from lastro.files.screen import Screen
from lastro import LastroError

FOLDER = tempfile.TemporaryDirectory()
PATH = Path(FOLDER.name) / "data"


def rows(table):
    whole = pa.Table.from_batches(table.batches(), table.schema)
    whole.validate(full=True)
    return whole.to_pylist()


def check(data):
    PATH.write_bytes(data)
    try:
        table = open_table(PATH, expected=["id", "name"] if len(data) % 3 == 0 else ())
        in_bulk = rows(table)
    except LastroError:
        return
    with (
        patch.object(content, "CHUNK_BYTES", 8 + len(data) % 23),
        patch.object(Screen, "bare_lines", lambda *_: None),
        patch.object(Screen, "continuations", lambda *given: np.zeros_like(given[-1])),
        patch.object(Screen, "plain", lambda _, lines: np.zeros(len(lines), np.bool_)),
    ):
        one_by_one = rows(open_table(PATH, layout=table.layout()))
    assert in_bulk == one_by_one


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
