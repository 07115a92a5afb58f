"""Copies objects from S3 to a scratch folder, so that each crosses the network once and SQL needs no credentials."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from lastro.check.sources.columnar import delta_files, load_delta
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.paths import DELTA_LOG, is_data
from lastro.check.sources.servers import Secrets
from lastro.messages import LastroError, Message

_CREDENTIALS = {  # as datacontract-cli names them; boto3 finds its own
    "aws_access_key_id": "DATACONTRACT_S3_ACCESS_KEY_ID",
    "aws_secret_access_key": "DATACONTRACT_S3_SECRET_ACCESS_KEY",
    "aws_session_token": "DATACONTRACT_S3_SESSION_TOKEN",
    "region_name": "DATACONTRACT_S3_REGION",
}
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_s3(location: str) -> bool:
    return location.startswith(("s3://", "s3a://"))


def download(location: str, endpoint: str | None, folder: Path, secrets: Secrets) -> dict[Path, str]:
    """Each local copy with its address. A Delta table comes as one folder, with only its current files."""
    bucket, _, pattern = location.partition("://")[2].partition("/")
    with connected(location, endpoint, secrets) as client:
        prefix = re.split(r"[*?]", pattern)[0]
        pages = client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        keys = [entry["Key"] for page in pages for entry in page.get("Contents", ()) if not entry["Key"].endswith("/")]

        def fetch(key: str, path: Path) -> Path:
            path.parent.mkdir(parents=True, exist_ok=True)
            client.download_file(bucket, key, str(path))
            return path

        root = f"{pattern.rstrip('/')}/".lstrip("/")
        if any(key.startswith(f"{root}{DELTA_LOG}/") for key in keys):
            _copy_delta([key for key in keys if key.startswith(root)], root, folder, location, fetch)
            return {folder: location}
        # The number keeps keys apart that a file system would not, and the rest keeps `uf=SP` and the suffix.
        copies = {
            fetch(key, _inside(folder / str(number), key)): f"s3://{bucket}/{key}"
            for number, key in enumerate(_matching(keys, pattern, root))
        }
    if not copies:
        raise LastroError(Message("source.no_files", path=location))
    return copies


def _matching(keys: list[str], pattern: str, root: str) -> list[str]:
    if pattern in keys:
        return [pattern]
    if glob.has_magic(pattern):
        shape = "".join(_WILDCARDS.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*|\?)", pattern))
        return [key for key in keys if re.fullmatch(shape, key, re.DOTALL)]
    inside = {key: PurePosixPath(key.removeprefix(root)) for key in keys if key.startswith(root)}
    return [
        key for key, path in inside.items() if is_data(path.name) and not any(part[0] in "_." for part in path.parts)
    ]


def _inside(folder: Path, key: str) -> Path:
    """A key may hold `..`, and its copy must not leave the folder."""
    return folder.joinpath(*(part for part in re.split(r"[/\\:]" if os.name == "nt" else "/", key) if part.strip(".")))


def _copy_delta(keys: list[str], root: str, folder: Path, label: str, fetch: Callable[[str, Path], Path]) -> None:
    paths = {_inside(folder, key.removeprefix(root)): key for key in keys}
    data = {path for path in paths if path.suffix == ".parquet" and not path.is_relative_to(folder / DELTA_LOG)}
    for path in paths.keys() - data:
        fetch(paths[path], path)
    for path in data.intersection(delta_files(load_delta(folder, label), folder)):
        fetch(paths[path], path)


@contextmanager
def connected(location: str, endpoint: str | None, secrets: Secrets) -> Iterator[Any]:
    with needing_extra("s3"):
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError
    given = {key: value for key, variable in _CREDENTIALS.items() if (value := os.environ.get(variable))}
    for variable in (*_CREDENTIALS.values(), "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        if "REGION" not in variable:
            secrets.keep(os.environ.get(variable, ""))
    try:
        config = Config(connect_timeout=10, retries={"mode": "standard"})
        yield boto3.Session(**given).client("s3", endpoint_url=endpoint, config=config)
    except (BotoCoreError, ClientError, boto3.exceptions.Boto3Error, ValueError) as error:
        cause = without_login(" ".join(str(error).split())).rstrip(".")
        raise LastroError(Message("source.s3_failed", path=location, cause=cause)) from None


def without_login(text: str) -> str:
    """An endpoint's address may hold a user and a password."""
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)
