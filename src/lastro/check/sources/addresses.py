"""Where a table is, by OpenLineage's conventions for names. No login is ever part of one."""

import glob
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from lastro.check.sources import paths
from lastro.check.sources.servers import Secrets, with_custom_settings
from lastro.contract.model import Server
from lastro.notify.lineage.datasets import Address

_URL = re.compile(r"([A-Za-z][\w+]+)://(?:([^/]*)@)?([^/;]*)/?(.*)", re.DOTALL)


def of_data(data: Sequence[Any], table: str) -> list[Address]:
    """Of paths, patterns, addresses or a frame."""
    return [
        of_location(os.fspath(each), [Path()], table) if isinstance(each, str | os.PathLike) else _in_memory(table)
        for each in data
    ]


def of_location(location: str, bases: Sequence[Path], table: str, schema: str | None = None) -> Address:
    """A pattern stands for its folder, whose name stays as files come and go."""
    location = location.removeprefix("file://")
    if url := _URL.fullmatch(location):
        scheme, before_host, host, key = url.groups()
        container = f"{before_host}@" if before_host and scheme.startswith(("abfs", "wasb")) else ""
        folder = "/".join(_before_wildcards(key.split("/"))).strip("/")
        return Address(f"{'s3' if scheme == 's3a' else scheme}://{container}{host}", folder or "/")
    spelled = Path(location).expanduser()
    choices = [base / each for each in (spelled, Path(*_before_wildcards(spelled.parts))) for base in bases]
    path = next((each for each in choices if each.exists()), choices[-len(bases)])
    if paths.signature(path)[8:] == b"DUCK":
        return Address(f"duckdb://{path.resolve().as_posix()}", _qualified([path.stem, schema or "main"], table))
    return Address.of_path(path)


def on_server(server: Server, table: str, *, schema: str | None = None, overridable: bool = True) -> Address:
    """`table` may be qualified. `schema` is where it was found, for a server that names none."""
    server, kind, secrets = with_custom_settings(server), server.type.lower(), Secrets()

    def setting(*keys: str) -> str | None:
        return secrets.setting(server, keys, table)

    if kind in ("postgres", "postgresql"):
        from lastro.check.sources.databases import postgres_settings

        given = postgres_settings(server, secrets)
        host, port, database, user = (
            given.get(key) or os.environ.get(f"PG{key.replace('dbname', 'database').upper()}")
            for key in ("host", "port", "dbname", "user")
        )
        name = _qualified([database or user, setting("schema") or schema or "public"], table)
        return Address(f"postgres://{host or 'localhost'}:{port or 5432}", name)
    if kind == "bigquery":
        from lastro.check.sources.bigquery import settings_of

        settings = settings_of(server, secrets, overridable=overridable)
        return Address("bigquery", _qualified([settings.project, settings.dataset], table))
    if location := setting(*["database"] * (kind == "duckdb"), "path", "location"):
        return of_location(location, [Path(server.location.path).parent, Path()], table, setting("schema"))
    if kind == "dataframe":
        return _in_memory(table)
    name = _qualified([setting("catalog"), setting("schema", "database") or schema], table)
    host = setting("remote", "host") or os.environ.get("DATABRICKS_HOST" if kind == "databricks" else "SPARK_REMOTE")
    url = _URL.fullmatch(host if "://" in host else f"any://{host}") if host else None
    scheme = "unitycatalog" if kind == "databricks" else kind
    return Address(f"{scheme}://{url[3]}" if url else scheme, name)


def _in_memory(table: str) -> Address:
    return Address("inmemory://", table)


def _before_wildcards(parts: Sequence[str]) -> list[str]:
    return list(takewhile(lambda part: not glob.has_magic(part), parts))


def _qualified(home: Sequence[str | None], table: str) -> str:
    return ".".join(filter(None, [*home[: max(len(home) - table.count("."), 0)], table]))
