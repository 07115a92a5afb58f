"""Which encoding a file has, and its bytes as UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lastro.files.content import Content
from lastro.messages import Message

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECISIVE = 200  # accents that all agree; a line that contradicts them further down is a faulty row
_ASCII = bytes(range(128))
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c\x1d]")
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    """Each becomes the byte FF and its hex digits, so that its line stays invalid as UTF-8."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(f"\udcff{byte:02x}" for byte in error.object[error.start : error.end]), error.end


codecs.register_error("lastro-mark", _mark_bad_bytes)


class Encoding(NamedTuple):
    name: str
    assumed: bool = False  # cp1252 reads almost any bytes, so when nobody declared it, a line of UTF-8 is refused

    @property
    def is_utf8(self) -> bool:
        return self.name in ("utf-8", "utf-8-sig")

    def layout(self) -> dict[str, str | bool]:
        return {"encoding": self.name, "encoding_assumed": self.assumed}

    def to_utf8(self, chunks: Iterable[tuple[bytes, float]]) -> Iterator[tuple[bytes, float]]:
        """Without a byte order mark. Bytes that are not of this encoding come out as invalid UTF-8."""
        decoder = codecs.getincrementaldecoder(self.name)("lastro-mark")
        for index, (chunk, share) in enumerate(chunks):
            if not (self.is_utf8 or (self.name == "cp1252" and chunk.isascii())):
                chunk = decoder.decode(chunk).encode(errors="surrogateescape")
            yield (chunk if index else chunk.removeprefix(codecs.BOM_UTF8)), share
        if rest := decoder.decode(b"", final=True):
            yield rest.encode(errors="surrogateescape"), 1.0

    def recoded(self, data: bytes) -> bytes:
        return b"".join(chunk for chunk, _ in self.to_utf8([(data, 1.0)]))

    def shown(self, text: bytes) -> str:
        """Recoded text for a person, with bad bytes as escapes."""
        return (text if self.is_utf8 else text.replace(b"\xff", b"\\x")).decode(errors="backslashreplace")

    def fault(self, text: bytes) -> Message | None:
        """Why this recoded row is not of the encoding."""
        try:
            decoded = text.decode()
        except UnicodeDecodeError as error:
            byte = self.shown(text[error.start : error.start + (1 if self.is_utf8 else 3)])[:4]
            return Message("row.bad_byte", byte=byte, encoding=self.name.removesuffix("-sig"))
        if self.assumed and _is_utf8_read_as_cp1252(decoded):
            return Message("row.other_encoding", encoding=self.name)
        return None


def _is_utf8_read_as_cp1252(text: str) -> bool:
    original = text.encode("cp1252", "replace")
    return bool(_UTF8_LETTER.search(original)) and _evidence(original)[1] == 0


def detect_encoding(content: Content, declared: str | None) -> Encoding:
    head = content.head(1 << 16)
    marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    wide = marked or _utf16_without_mark(head)
    if declared:
        name = codecs.lookup(declared).name
        if name in ("utf-16", "utf-32"):
            name = wide if wide and wide.startswith(name) else f"{name}-le"
        if marked and not marked.startswith(name):
            raise content.error(Message("read.encoding_contradicted", declared=declared, marked=marked))
        encoding = Encoding(marked or name)
    else:
        encoding = Encoding(wide or "utf-8")
    text = encoding.recoded(head).decode(errors="replace").rstrip("\0")
    if len(_CONTROLS.findall(text)) > max(2, len(text) // 25) or head.startswith(b"%PDF-"):
        raise content.error(Message("read.binary"))
    return encoding if declared or wide else _utf8_or_cp1252(content)


def _utf16_without_mark(head: bytes) -> str | None:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 4 > len(head) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _utf8_or_cp1252(content: Content) -> Encoding:
    valid = invalid = 0
    unfinished = b""
    for chunk, _ in content.chunks():
        chunk = unfinished + chunk
        whole = max(len(chunk) - 3, len(chunk.rstrip(bytes(range(0x80, 0xC0)))) - 1, 0)
        chunk, unfinished = chunk[:whole], chunk[whole:]
        if not chunk.isascii():
            more_valid, more_invalid = _evidence(chunk)
            valid, invalid = valid + more_valid, invalid + more_invalid
        if max(valid, invalid) >= _DECISIVE and min(valid, invalid) * 20 < max(valid, invalid):
            break
    else:
        more_valid, more_invalid = _evidence(unfinished)
        valid, invalid = valid + more_valid, invalid + more_invalid
    return Encoding("utf-8") if valid >= invalid else Encoding("cp1252", assumed=True)


def _evidence(data: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are valid UTF-8, and how many bytes are not."""
    text = data.decode(errors="ignore")
    ascii_bytes = len(data) - len(data.translate(None, _ASCII))
    return len(text) - ascii_bytes, len(data) - len(text.encode())
