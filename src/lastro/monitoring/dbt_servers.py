"""A tenant's server as dbt's profile, and as the engine on which its fused tests run."""

import getpass
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lastro.check.sources.bigquery import engine_for, settings_of
from lastro.check.sources.databases import postgres_settings
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.servers import Secrets
from lastro.contract.model import Server
from lastro.dbt.profile import Adapter, Profile
from lastro.engines.base import Engine
from lastro.engines.bigquery.bill import Account
from lastro.engines.bigquery.settings import Settings
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Message

_LIBPQ_KEYS = ("host", "port", "dbname", "user", "password", "sslmode")
_LIBPQ_VARIABLES = dict(
    zip(_LIBPQ_KEYS, ("PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGPASSWORD", "PGSSLMODE"), strict=True)
)


def profile_of(server: Server, secrets: Secrets, base: Path, project: Path) -> Profile:
    def profile(adapter: Adapter, database: str, schema: str, settings: Mapping[str, Any]) -> Profile:
        texts = {key: str(value) for key, value in {"schema": schema, **settings}.items()}
        private = (key for key, text in texts.items() if secrets.hidden(text) != text)
        plain = frozenset(key for key in private if not isinstance(settings.get(key), dict))
        return Profile(adapter=adapter, database=database, schema=schema, settings=settings, private=plain)

    match server.type.lower():
        case "duckdb":
            path = _database_file(secrets.need(server, "database", "path"), base)
            return profile("duckdb", path.stem, secrets.setting(server, ["schema"]) or "main", _duckdb(path, project))
        case "postgres" | "postgresql":
            settings = _postgres(server, secrets)
            return profile("postgres", settings["dbname"], secrets.setting(server, ["schema"]) or "public", settings)
        case "bigquery":
            given = settings_of(server, secrets, overridable=False)
            return profile("bigquery", given.project, given.dataset, _bigquery(given))
    raise LastroError(Message("dbt_tests.unknown_server", type=server.type), server.location)


@contextmanager
def engine_of(profile: Profile, server: Server, account: Account) -> Iterator[Engine]:
    if profile.adapter == "bigquery":
        with engine_for(settings_of(server, Secrets(), overridable=False), account, "dbt") as warehouse:
            yield warehouse
        return
    if profile.adapter == "duckdb":
        with DuckDB() as embedded:
            embedded.attach(Path(profile.settings["path"]), profile.database)
            embedded.use(profile.database, "main")
            yield embedded
        return
    with needing_extra("postgres"):
        from lastro.engines.postgres import PostgreSQL
    with PostgreSQL({key: str(value) for key in _LIBPQ_KEYS if (value := profile.settings.get(key))}) as remote:
        yield remote


def _database_file(written: str, base: Path) -> Path:
    """It must exist, or dbt would make an empty one."""
    for folder in (base, Path.cwd()):
        if (path := folder / Path(written).expanduser()).is_file():
            return path.absolute()
    raise LastroError(Message("file.missing", path=written))


def _duckdb(path: Path, project: Path) -> dict[str, Any]:
    return {
        "path": str(path),
        # Read-only, so that tenants and contracts can share the file.
        "config_options": {"access_mode": "READ_ONLY", "autoinstall_known_extensions": False},
        # dbt runs in a copy of the project, and a source may name a file in the original.
        "settings": {"TimeZone": "UTC", "file_search_path": str(project.absolute())},
    }


def _postgres(server: Server, secrets: Secrets) -> dict[str, Any]:
    """dbt wants every key, even those that libpq would take from its own variables."""
    inherited = {key: value for key, name in _LIBPQ_VARIABLES.items() if (value := os.environ.get(name))}
    settings = {"host": "localhost", "port": "5432", "password": ""} | inherited | postgres_settings(server, secrets)
    user = settings.get("user") or getpass.getuser()
    return {"dbname": user, **settings, "user": user, "port": _whole_number(settings["port"], "port", server)}


def _bigquery(given: Settings) -> dict[str, Any]:
    settings = {
        "method": "service-account" if given.keyfile else "oauth",
        "project": given.project,
        "priority": given.priority,
        "keyfile": given.keyfile,
        "execution_project": given.billing_project,
        "location": given.location,
        "impersonate_service_account": given.impersonate,
        "maximum_bytes_billed": given.cap,
    }
    if given.emulator:  # which must never be sent a real token
        settings |= {"method": "oauth-secrets", "token": "none", "api_endpoint": given.emulator}
        settings |= {"keyfile": None, "impersonate_service_account": None}
    return {key: value for key, value in settings.items() if value}


def _whole_number(text: str, key: str, server: Server) -> int:
    if not (text.isascii() and text.isdigit() and int(text)):
        raise LastroError(Message("dbt_tests.not_a_number", key=key, value=text), server.location)
    return int(text)
