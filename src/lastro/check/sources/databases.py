"""Tables in PostgreSQL or in a DuckDB file."""

import os
from collections.abc import Sequence

from sqlglot import exp

from lastro.check.sources.servers import Secrets
from lastro.check.sources.source import MissingTableError, Source
from lastro.contract.model import Server, Table
from lastro.engines.base import Engine
from lastro.messages import Message, did_you_mean

_LIBPQ = {
    "host": ("host",),
    "port": ("port",),
    "dbname": ("database",),
    "user": ("user", "username"),
    "password": ("password",),
    "sslmode": ("sslmode",),
}
_CREDENTIALS = {"user": "DATACONTRACT_POSTGRES_USERNAME", "password": "DATACONTRACT_POSTGRES_PASSWORD"}


def postgres_settings(server: Server, secrets: Secrets) -> dict[str, str]:
    given = {key: os.environ.get(variable) for key, variable in _CREDENTIALS.items()}
    settings = {
        key: value for key, keys in _LIBPQ.items() if (value := secrets.setting(server, keys) or given.get(key))
    }
    secrets.keep(settings.get("password") or os.environ.get("PGPASSWORD", ""))
    return settings


def open_stored(engine: Engine, tables: Sequence[exp.Table], table: Table, place: str) -> Source:
    """`tables` are all that the schema has."""
    name = table.stored_name
    found = next((each for each in tables if each.name == name), None) or next(
        (each for each in tables if name.lower() in (each.name.lower(), f"{each.db}.{each.name}".lower())), None
    )
    if found is None:
        hint = did_you_mean(name, (each.name for each in tables))
        raise MissingTableError(Message("source.no_table", table=name, place=place, hint=hint))
    label = f"{found.db}.{found.name} ({place})"
    return Source(engine=engine, store="database", label=label, table=found, columns=engine.columns(found))
