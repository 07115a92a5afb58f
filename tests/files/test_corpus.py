"""Real files and other parsers' test suites, read in place."""

import json

import pytest
from support import SHARED, shared
from support.reading import read

from lastro.files.records import Splitter


def names(folder, pattern):
    """With no corpus, one case remains so that the test shows as skipped."""
    return sorted(path.name for path in (SHARED / "corpus" / folder).glob(pattern)) or ["absent"]


@pytest.mark.parametrize("name", names("csv-suite/csv-spectrum", "*.csv"))
def test_csv_spectrum(name):
    path = shared(f"corpus/csv-suite/csv-spectrum/{name}")
    table = read(path)
    rows = [dict(zip(table.headers, [cell or "" for cell in row], strict=True)) for row in table.values]
    assert (rows, table.faults) == (json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), {})


# In each of these, the suite allows a refusal too.
DIFFERENCES = {
    "open-quotation-1.csv": [None],  # an unclosed quote is a reject
    "open-quotation-2.csv": [None],
    "spaces-around-quotes-1.csv": [["D"]],  # space outside the quotes is not part of the value
    "spaces-around-quotes-2.csv": [["A,B"]],
    "spaces-around-quotes-3.csv": [["D"]],
    "spaces-around-quotes-4.csv": [["D"]],
    "spaces-around-quotes-5.csv": [["A,B"]],
}


@pytest.mark.parametrize("name", names("csv-suite/fastcsv", "*.csv"))
def test_fastcsv(name):
    """These have no header and ragged rows, so they test the splitter. Where they are tables, the reader too."""
    path = shared(f"corpus/csv-suite/fastcsv/{name}")
    case = json.loads(path.with_name("expected.json").read_text(encoding="utf-8"))[name]
    records = [record for record in Splitter(",").all(path.read_bytes()) if record.text or not case["skip_empty_lines"]]
    found = [record.cells and [cell.decode() for cell in record.cells] for record in records]
    assert found == DIFFERENCES.get(name, case["records"])
    assert name not in DIFFERENCES or case["error_allowed"]

    if None not in found and len(set(map(len, found))) == 1 and all("".join(row).strip() for row in found):
        header = ",".join("abcdefgh"[: len(found[0])]).encode()
        table = read(header + b"\n" + path.read_bytes().lstrip(b"\r\n"), delimiter=",", header_line=1)
        assert [[cell or "" for cell in row] for row in table.values if any(row)] == found
