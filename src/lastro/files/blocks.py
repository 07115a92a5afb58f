"""Text in blocks of whole lines. LF, CRLF and a lone CR each end a line."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastro.engines.arrays import as_arrow
from lastro.files import limits
from lastro.files.encoding import Encoding

Mask = NDArray[np.bool_]

_VALID_UTF8 = (
    r"\A(?:[\x00-\x7f]|[\xc2-\xdf][\x80-\xbf]"
    r"|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]"
    r"|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})*\z"
)
_A_TILDE_THEN_SYMBOL = r"\xc3\x83[\xc2\xc5\xc6\xcb\xe2]"  # how a UTF-8 letter looks when read as cp1252


class LineTooLongError(Exception):
    """The line after the last block is beyond the limit."""


class Block(NamedTuple):
    data: bytes  # ends with a line end
    share: float  # of the file, read so far
    is_last: bool


def blocks(chunks: Iterable[tuple[bytes, float]], *, hold_back: int = 0) -> Iterator[Block]:
    """The last block is at least `hold_back` lines long, if the text is."""
    rest = b""
    for chunk, share in chunks:
        # A final CR waits, as it may be half of a CRLF.
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
        if len(rest) > limits.ROW_BYTES and len(rest) - max(rest.rfind(b"\n"), rest.rfind(b"\r")) > limits.ROW_BYTES:
            raise LineTooLongError
        if not end or (share == 1 and len(rest) < len(chunk)):  # the end of the file makes one block, not two
            rest += chunk
            continue
        data, rest = b"".join((rest, memoryview(chunk)[:end])), chunk[end:]
        if hold_back:
            cut = start_of_last(data, hold_back)
            data, rest = data[:cut], data[cut:] + rest
        if data:
            yield Block(data, share, is_last=False)
    yield Block(rest if rest.endswith((b"\n", b"\r")) or not rest else rest + b"\n", 1.0, is_last=True)


def start_of_last(data: bytes, lines: int) -> int:
    size = 1 << 12
    while size < len(data) and count_lines(data[-size:]) <= lines:
        size *= 8
    return len(data) - sum(map(len, data[-size:].splitlines(keepends=True)[-lines:])) if lines else len(data)


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)


def line_offsets(data: bytes) -> NDArray[np.int64]:
    """Where each line starts, and then where the last one ends."""
    codes = np.frombuffer(data, np.uint8)
    ends = codes == 10
    if b"\r" in data:
        lone = codes == 13
        lone[:-1] &= ~ends[1:]
        ends |= lone
    return np.concatenate(([0], np.flatnonzero(ends) + 1))


def as_lines(data: bytes, offsets: NDArray[np.int64]) -> pa.Array:
    """One value per line, with its line end, over the same memory."""
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def joined(lines: pa.Array, keep: Mask) -> pa.Buffer:
    kept = lines.filter(as_arrow(keep))
    return kept.buffers()[2][: int(np.frombuffer(kept.buffers()[1], np.int64)[len(kept)])]


def as_mask(flags: pa.Array) -> Mask:
    mask: Mask = flags.to_numpy(zero_copy_only=False, writable=True)
    return mask


def matching(lines: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(lines, pattern))


def is_well_encoded(data: bytes, encoding: Encoding) -> bool:
    whole = as_lines(data, np.array([0, len(data)], np.int64))
    try:
        whole.cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return not (encoding.assumed and matching(whole, _A_TILDE_THEN_SYMBOL)[0])


def well_encoded(lines: pa.Array, encoding: Encoding) -> Mask:
    """False for each line that needs a closer look."""
    valid = matching(lines, _VALID_UTF8)
    return valid & ~matching(lines, _A_TILDE_THEN_SYMBOL) if encoding.assumed else valid
