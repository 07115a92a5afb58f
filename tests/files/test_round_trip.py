"""Random tables, written in random dialects by Python's own writer, read back with the same values and lines."""

import csv
import gzip
import io
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from support.reading import read

from lastro.files import content

NAMES = ["nome", "preço", "Data de emissão", "qty", "a.b", "UF"]
WORDS = st.text(" abcçãÉ€\"',;|\t\\#", max_size=8)
CELLS = st.one_of(WORDS, st.sampled_from(["1,5", "007", "2026-03-04", "NULL", "a\nb", "a\r\n\r\nb", 'a\r"b"']))


@settings(max_examples=300)
@given(
    names=st.lists(st.sampled_from(NAMES), min_size=1, unique=True),
    cells=st.lists(st.lists(CELLS, min_size=len(NAMES) + 1, max_size=len(NAMES) + 1), max_size=12),
    damage=st.dictionaries(st.integers(0, 11), st.sampled_from(["short", "long", "blank"]), max_size=2),
    delimiter=st.sampled_from(";,\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"]),
    title=st.sampled_from([[], [["Relatório de vendas"]], [["Empresa:", "ACME"], []]]),
    footer=st.sampled_from([[], [["Fonte: ERP"]], [[], ["Total de registros: 3"]]]),
    pack=st.sampled_from([bytes, gzip.compress]),
    block=st.sampled_from([8, 64, 1 << 22]),
)
def test_round_trip(names, cells, damage, delimiter, end, quoting, encoding, title, footer, pack, block):
    lines, rows, faults = [], {}, set()

    def write(row):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerow(row)
        first = len(lines) + 1
        lines.extend((buffer.getvalue().removesuffix("\r\n") + end).splitlines(keepends=True))
        return first

    for row in [*title, ["id", *names]]:
        write(row)
    for index, drawn in enumerate(cells):
        row = [str(index), *drawn[: len(names)]]
        if damage.get(index) == "blank":
            write([])
        if damage.get(index) == "short":
            faults.add(write(row[:-1]))
        elif damage.get(index) == "long":
            faults.add(write([*row, "x"]))
        else:
            rows[write(row)] = [cell or None for cell in row]
    for row in footer if rows else ():
        write(row)

    with patch.object(content, "CHUNK_BYTES", block):
        table = read(pack("".join(lines).encode(encoding)))
    assert (table.headers, table.rows, set(table.faults)) == (["id", *names], rows, faults)


def test_a_delimiter_in_the_values_does_not_turn_the_header_into_a_title():
    table = read(b"id,a,b,c,d,e\n0,,,,;\n1,,,,;,\n")
    assert (table.headers, list(table.rows), list(table.faults)) == (["id", "a", "b", "c", "d", "e"], [3], [2])
