"""Tables in BigQuery."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lastro.check.sources import bigquery_types
from lastro.check.sources.access import Access
from lastro.check.sources.databases import open_stored
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.servers import Secrets, with_custom_settings
from lastro.check.sources.source import Source
from lastro.contract.model import Server, Table
from lastro.engines.base import Engine
from lastro.engines.bigquery.bill import Account, byte_limit
from lastro.engines.bigquery.settings import Settings
from lastro.messages import LastroError, Message

if TYPE_CHECKING:
    from lastro.engines.bigquery.engine import BigQuery

CAP_KEYS = ("maximum_bytes_billed", "maximumBytesBilled")
_NAMES = {"project": r"[\w.:-]+", "dataset": r"\w*"}


def settings_of(server: Server, secrets: Secrets, *, overridable: bool = True, dataset: str | None = None) -> Settings:
    """datacontract-cli's variables replace the project and the dataset where `overridable`, and fill the rest."""
    server = with_custom_settings(server)

    def variable(name: str) -> str | None:
        return os.environ.get(f"DATACONTRACT_BIGQUERY_{name}") or None

    def place(key: str, *others: str) -> str:
        name = (variable(key.upper()) if overridable else None) or secrets.need(server, key, *others)
        if not re.fullmatch(_NAMES[key], name):
            raise LastroError(Message("bigquery.bad_name", key=key, value=name), server.location)
        return name

    priority, cap = (secrets.setting(server, ["priority"]) or "batch").lower(), secrets.setting(server, CAP_KEYS)
    if priority not in ("batch", "interactive"):
        raise LastroError(Message("bigquery.bad_priority", value=priority), server.location)
    own_key, emulator = secrets.setting(server, ["keyfile"]), os.environ.get("BIGQUERY_EMULATOR_HOST") or None
    keyfile, base = own_key or variable("ACCOUNT_INFO_JSON_PATH"), Path(server.location.path if own_key else "").parent
    try:
        limit = byte_limit(cap, CAP_KEYS[0]) if cap else None
    except LastroError as error:
        raise error.at(server.location) from None
    return Settings(
        project=place("project"),
        dataset=place("dataset", "schema") if dataset is None else dataset,
        billing_project=secrets.setting(server, ["billing_project", "billingProject"]) or variable("BILLING_PROJECT"),
        location=secrets.setting(server, ["location"]) or variable("LOCATION"),
        keyfile=str((base / Path(keyfile).expanduser()).absolute()) if keyfile else None,
        impersonate=variable("IMPERSONATION_ACCOUNT"),
        priority=priority,
        cap=limit,
        emulator=f"http://{emulator}" if emulator and "://" not in emulator else emulator,
    )


def engine_for(settings: Settings, account: Account, contract: str) -> BigQuery:
    with needing_extra("bigquery"):
        from lastro.engines.bigquery.engine import BigQuery
    return BigQuery(settings, account, contract)


def as_bigquery(engine: Engine) -> BigQuery | None:
    return cast("BigQuery", engine) if engine.dialect == "bigquery" else None


def connect(access: Access) -> BigQuery:
    account = access.request.account if access.request else Account(task="run")
    settings = _settings(access)
    # Datasets share an engine, so that a foreign key may lead from one to another.
    return access.connections.shared(
        replace(settings, project="", dataset=""), lambda: engine_for(settings, account, access.contract)
    )


def open_table(access: Access, table: Table) -> Source:
    engine, place = connect(access), access.server.name
    settings = _settings(access)
    stored = engine.locate(
        [settings.project, settings.dataset][: 2 - min(table.stored_name.count("."), 2)]
        + table.stored_name.rsplit(".", 2)
    )
    if facts := engine.facts(stored):
        label = access.secrets.hidden(f"{stored.db}.{stored.name} ({place})")
        notices = list(bigquery_types.never_null(table, facts.columns)) if facts.is_stored else []
        source = Source(
            engine=engine, store="database", label=label, table=stored, columns=facts.columns, notices=notices
        )
    else:
        source = open_stored(engine, engine.tables(stored), table, place)
    return replace(source, types=bigquery_types)


def _settings(access: Access) -> Settings:
    """One variable must not point every tenant at the same data."""
    return settings_of(
        access.server, access.secrets, overridable=not (access.request and access.request.account.tenant)
    )
