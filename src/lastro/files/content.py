"""A file's bytes, unpacked, and what kind of file they make."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal, NamedTuple, TypeAlias, cast

from lastro.files import limits
from lastro.messages import LastroError, Location, Message, os_error

Packing: TypeAlias = Literal["gzip", "zip"]

CHUNK_BYTES = 4 << 20
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class Content(NamedTuple):
    path: Path
    name: str  # what messages call the file
    packing: Packing | None = None

    @classmethod
    def of(cls, path: Path, name: str) -> "Content":
        plain = cls(path, name)
        start = plain.head(4)
        if start.startswith(b"\x1f\x8b"):
            return cls(path, name, "gzip")
        if start in (b"PK\x03\x04", b"PK\x05\x06") and not plain.is_zipped_workbook():
            return cls(path, name, "zip")
        return plain

    def error(self, message: Message, line: int | None = None) -> LastroError:
        return LastroError(message, Location(self.name, line))

    def head(self, size: int) -> bytes:
        with self._opened() as (stream, _):
            return stream.read(size)

    def whole(self) -> bytes:
        return b"".join(chunk for chunk, _ in self.chunks())

    def tail(self, size: int) -> bytes:
        """About the last `size` bytes, from an offset at which a UTF-16 or UTF-32 unit starts."""
        if self.packing:
            last = b""
            for chunk, _ in self.chunks():
                last = last[-size:] + chunk
            return last[max(0, len(last) - size) // 4 * 4 :]
        with self._opened() as (stream, _):
            stream.seek(max(0, self.path.stat().st_size - size) // 4 * 4)
            return stream.read()

    def chunks(self) -> Iterator[tuple[bytes, float]]:
        """The bytes in order, each piece with the share of the file read so far."""
        with self._opened() as (stream, packed):
            size, unpacked = self.path.stat().st_size, 0
            while chunk := stream.read(CHUNK_BYTES):
                unpacked += len(chunk)
                self._check_unpacked(unpacked, packed.tell())
                yield chunk, min(1.0, packed.tell() / max(size, 1))

    def is_zipped_workbook(self) -> bool:
        with self._opened() as (stream, _), zipfile.ZipFile(stream) as archive:
            self._check_unpacked(sum(entry.file_size for entry in archive.infolist()), self.path.stat().st_size)
            return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())

    def _check_unpacked(self, unpacked: int, packed: int) -> None:
        if unpacked > max(limits.UNPACKED_BYTES, packed * limits.UNPACKED_RATIO):
            raise self.error(Message("read.unpacks_too_far", size=limits.UNPACKED_BYTES, ratio=limits.UNPACKED_RATIO))

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The unpacked stream, and the file under it."""
        try:
            with self.path.open("rb") as file:
                if self.packing == "gzip":
                    with gzip.GzipFile(fileobj=file) as unpacked:
                        yield cast(IO[bytes], unpacked), file
                elif self.packing == "zip":
                    with zipfile.ZipFile(file) as archive, archive.open(self._only_member(archive)) as member:
                        yield member, file
                else:
                    yield file, file
        except _DAMAGE as error:
            raise self.error(Message("read.damaged_archive", cause=str(error).rstrip("."))) from None
        except OSError as error:
            raise os_error(error, self.name) from None

    def _only_member(self, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
        members = [entry for entry in archive.infolist() if entry.filename and not _is_clutter(entry)]
        if len(members) != 1:
            raise self.error(Message("read.zip_of_many", count=len(members)))
        if members[0].flag_bits & 1:
            raise self.error(Message("read.password"))
        return members[0]


def _is_clutter(entry: zipfile.ZipInfo) -> bool:
    """What a desktop adds to an archive unasked."""
    name = entry.filename
    return entry.is_dir() or name.startswith("__MACOSX/") or name.rpartition("/")[2] in (".DS_Store", "Thumbs.db")
