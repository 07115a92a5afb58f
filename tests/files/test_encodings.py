"""Encodings and archives."""

import gzip
import io
import zipfile

import pytest
from support.reading import read

from lastro.files import limits
from lastro.messages import LastroError

TEXT = "id;preço\r\n1;São João – “€”\r\n2;AÇÃO\r\n"
ROWS = {2: ["1", "São João – “€”"], 3: ["2", "AÇÃO"]}
FILLER = b"1;" + b"x" * 998 + b"\n"


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(a=data)], ids=["plain", "gzip", "zip"])
def test_every_encoding_and_packing_gives_the_same_table(encoding, pack):
    table = read(pack(TEXT.encode(encoding)))
    assert (table.headers, table.rows) == (["id", "preço"], ROWS)


@pytest.mark.parametrize("start", ["\ufeffid;name\n1;Ana\n", "id;name\n1;João\n"])
def test_one_latin_byte_far_down_a_utf8_file_is_a_reject_with_its_line(start):
    table = read(start.encode() + FILLER * 5000 + b"2;Jos\xe9\n3;Bia\n")
    assert table.headers == ["id", "name"]
    assert table.faults == {5003: ("The byte \\xe9 is not valid in utf-8, the file's encoding.", "2;Jos\\xe9")}
    assert table.rows[5004] == ["3", "Bia"]


def test_a_cp1252_file_whose_first_accent_is_far_down():
    assert read(b"id;name\n" + FILLER * 5000 + b"2;Jos\xe9").rows[5002] == ["2", "José"]


def test_a_utf8_line_in_a_cp1252_file_is_a_reject_unless_the_encoding_is_declared():
    data = "id;name\n1;João\n2;IRMÃ” é\n3;Conceição\n".encode("cp1252") + "4;José\n".encode()
    assert list(read(data).faults) == [5]
    assert read(data, encoding="cp1252").rows[5] == ["4", "JosÃ©"]


def test_bytes_that_an_encoding_lacks_are_shown_as_escapes():
    assert read(b"id;name\n1;Jos\xe9\n2;a\x81b\n").raw == {3: "2;a\\x81b"}
    half = "id;name\n1;a".encode("utf-16") + b"\x00\xd8" + "\n2;b\n".encode("utf-16-le")
    assert read(half).raw == {2: "1;a\\x00\\xd8"}


def test_a_declared_encoding():
    assert read("a;b\n1;ação\n".encode("cp850"), encoding="cp850").values == [["1", "ação"]]
    assert read(TEXT.encode("utf-16-be"), encoding="utf-16").rows == ROWS
    assert read(TEXT.encode("utf-8-sig"), encoding="utf8").rows == ROWS
    assert read(TEXT.encode("utf-8"), encoding="utf-8-sig").rows == ROWS


def test_a_zip_made_on_a_mac():
    assert read(zipped(**{"in/": "", "in/a.csv": TEXT, "__MACOSX/in/._a.csv": "x"})).rows == ROWS


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (gzip.compress(TEXT.encode())[:-9], {}, "read.damaged_archive"),
        (zipped(a=TEXT)[:-30], {}, "read.damaged_archive"),
        (zipped(a=TEXT, b=TEXT), {}, "read.zip_of_many"),
        (zipped(), {}, "read.zip_of_many"),
        (TEXT.encode("utf-16"), {"encoding": "cp1252"}, "read.encoding_contradicted"),
        (b"id;pre\xe7o\n1;2\n", {"encoding": "utf-8"}, "read.header_bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, settings, message):
    with pytest.raises(LastroError) as raised:
        read(content, **settings)
    assert (raised.value.message.id, raised.value.location.path) == (message, "data")


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data)], ids=["gzip", "zip"])
def test_an_archive_that_unpacks_too_far_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(LastroError, match=r"read\.unpacks_too_far|unpacks to over"):
        read(pack(b"a;b\n" + b"1;2\n" * 500_000))
