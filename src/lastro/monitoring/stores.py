"""Where reports and history are kept: a folder, S3 or Cloud Storage. Keys are relative, with `/` between parts."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Protocol

from lastro.check.sources import s3
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.servers import Secrets
from lastro.lake import disk
from lastro.messages import LastroError, Message


class Store(Protocol):
    """Every fault is a `LastroError`."""

    def address(self, key: str) -> str: ...

    def read(self, key: str) -> bytes | None: ...

    def write(self, key: str, content: bytes) -> None:
        """Whole or not at all."""

    def names(self, folder: str) -> list[str]:
        """Of the files directly inside it."""

    def delete(self, key: str) -> None: ...


def open_store(location: str | None, base: Path, lake: Path, stack: ExitStack) -> Store:
    if location is None:
        return Folder(lake)
    if s3.is_s3(location):
        return S3(location, stack)
    if location.startswith("gs://"):
        return CloudStorage(location)
    if "://" in location.removeprefix("file://"):
        raise LastroError(Message("monitor.unknown_store", scheme=location.partition("://")[0]))
    return Folder(base / Path(location.removeprefix("file://")).expanduser())


def _fault(address: str, cause: str) -> LastroError:
    return LastroError(Message("monitor.store_failed", place=address, cause=" ".join(cause.split()).rstrip(".")))


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root.absolute()

    def address(self, key: str) -> str:
        return str(self._root / key)

    def read(self, key: str) -> bytes | None:
        with self._path(key) as path:
            return path.read_bytes() if path.exists() else None

    def write(self, key: str, content: bytes) -> None:
        with self._path(key) as path, disk.replacing(path) as draft:
            draft.write_bytes(content)

    def names(self, folder: str) -> list[str]:
        with self._path(folder) as path:
            return sorted(each.name for each in path.iterdir() if each.is_file()) if path.is_dir() else []

    def delete(self, key: str) -> None:
        with self._path(key) as path:
            path.unlink(missing_ok=True)

    @contextmanager
    def _path(self, key: str) -> Iterator[Path]:
        try:
            yield self._root / key
        except OSError as error:
            raise _fault(self.address(key), error.strerror or str(error)) from None


class _Bucket:
    def __init__(self, location: str) -> None:
        self._location = location.rstrip("/")
        self._bucket, _, self._prefix = f"{self._location}/".partition("://")[2].partition("/")
        self._secrets = Secrets()

    def address(self, key: str) -> str:
        return f"{self._location}/{key}"

    @contextmanager
    def _object(self, key: str) -> Iterator[str]:
        try:
            yield self._prefix + key
        except Exception as error:  # a client's faults come from its own, its HTTP and its login libraries
            raise _fault(self.address(key), self._secrets.hidden(s3.without_login(str(error)))) from None


class S3(_Bucket):
    def __init__(self, location: str, stack: ExitStack) -> None:
        super().__init__(location)
        self._client = stack.enter_context(s3.connected(location, None, self._secrets))

    def read(self, key: str) -> bytes | None:
        with self._object(key) as name:
            try:
                return bytes(self._client.get_object(Bucket=self._bucket, Key=name)["Body"].read())
            except self._client.exceptions.NoSuchKey:
                return None

    def write(self, key: str, content: bytes) -> None:
        with self._object(key) as name:
            self._client.put_object(Bucket=self._bucket, Key=name, Body=content, ContentType=_media_type(key))

    def names(self, folder: str) -> list[str]:
        with self._object(f"{folder}/") as prefix:
            lister = self._client.get_paginator("list_objects_v2")
            pages = lister.paginate(Bucket=self._bucket, Prefix=prefix, Delimiter="/")
            return [entry["Key"].removeprefix(prefix) for page in pages for entry in page.get("Contents", ())]

    def delete(self, key: str) -> None:
        with self._object(key) as name:
            self._client.delete_object(Bucket=self._bucket, Key=name)


class CloudStorage(_Bucket):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        with needing_extra("gcs"):
            from google.cloud.exceptions import NotFound
            from google.cloud.storage import Client  # type: ignore[import-untyped]
        self._not_found = NotFound
        with self._object(""):
            self._client: Any = Client(project=None).bucket(self._bucket)

    def read(self, key: str) -> bytes | None:
        with self._object(key) as name:
            try:
                return bytes(self._client.blob(name).download_as_bytes())
            except self._not_found:
                return None

    def write(self, key: str, content: bytes) -> None:
        with self._object(key) as name:
            self._client.blob(name).upload_from_string(content, content_type=_media_type(key))

    def names(self, folder: str) -> list[str]:
        with self._object(f"{folder}/") as prefix:
            return [blob.name.removeprefix(prefix) for blob in self._client.list_blobs(prefix=prefix, delimiter="/")]

    def delete(self, key: str) -> None:
        with self._object(key) as name:
            self._client.blob(name).delete()


def _media_type(key: str) -> str:
    """So that a browser shows a report."""
    known = {"txt": "text/plain; charset=utf-8", "html": "text/html; charset=utf-8", "json": "application/json"}
    return known.get(key.rpartition(".")[2], "application/octet-stream")
