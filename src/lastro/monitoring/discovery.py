"""Asks a database which tenants there are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from lastro.check.sources.bigquery import as_bigquery, engine_for, settings_of
from lastro.check.sources.databases import postgres_settings
from lastro.check.sources.extras import needing_extra
from lastro.check.sources.servers import Secrets
from lastro.contract.document import Node
from lastro.contract.model import Server
from lastro.engines.base import Engine, Row, time_limit
from lastro.engines.bigquery.bill import Account
from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError, Message
from lastro.monitoring.settings import Settings
from lastro.monitoring.tenants import TENANT_HOLE, Tenant, name_fault, server_of

_MOST_TENANTS = 100_000
_SCHEMAS = {
    "duckdb": "SELECT schema_name FROM information_schema.schemata WHERE catalog_name = current_database()",
    "postgres": "SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname !~ '^(pg_|information_schema$)'",
}


def with_discovered(settings: Settings) -> tuple[Sequence[Tenant], list[Message]]:
    """The listed tenants and the discovered ones, and what went wrong. A listed tenant keeps its own settings."""
    discover, template = settings.discover, settings.server
    if discover is None or template is None:
        return settings.tenants, []
    secrets = Secrets()
    try:
        names = _names(discover, discover.get("server") or template, secrets, settings.timeout)
    except LastroError as error:
        return settings.tenants, [secrets.scrubbed(error.message)]
    tenants = {tenant.name.casefold(): tenant for tenant in settings.tenants}
    listed = {tenant.name: tenant for tenant in settings.tenants}
    if discover.get("schemas"):
        schema = Node("{tenant}", discover.location, "schema", "{tenant}")
        keys = ["schema", *({"dataset"} & template.entries().keys())]
        template = replace(template, value=template.entries() | dict.fromkeys(keys, schema))
    faults = []
    for name in names:
        if own := listed.get(name):
            if own.server == server_of(name, settings.server):
                tenants[name.casefold()] = replace(own, server=server_of(name, template))
        elif fault := name_fault(name, tenants):
            faults.append(fault)
        else:
            tenants[name.casefold()] = Tenant(name, server_of(name, template), settings.channel)
    return list(tenants.values()), faults


def _names(discover: Node, node: Node, secrets: Secrets, seconds: float) -> list[str]:
    common = {key: each for key, each in node.entries().items() if not TENANT_HOLE.search(each.written)}
    server = Server("discover", node.need("type").text(), common, node.location)
    pattern = discover.text_of("schemas")
    with _connected(server, secrets) as engine, time_limit(engine, seconds):
        if pattern and (warehouse := as_bigquery(engine)):
            rows: list[Row] = [(name,) for name in warehouse.datasets()]
        else:
            rows = engine.fetch_as_written(discover.text_of("query") or _SCHEMAS[engine.dialect], _MOST_TENANTS + 1)
    if len(rows) > _MOST_TENANTS or any(len(row) != 1 or row[0] is None for row in rows):
        raise LastroError(Message("monitor.discover_shape", most=_MOST_TENANTS))
    names = sorted({str(name) for (name,) in rows if pattern is None or fnmatchcase(name, pattern)})
    if not names:
        raise LastroError(Message("monitor.discover_none"))
    return names


@contextmanager
def _connected(server: Server, secrets: Secrets) -> Iterator[Engine]:
    kind, schema = server.type.lower(), secrets.setting(server, ["schema"])
    if kind == "duckdb":
        with DuckDB() as embedded:
            embedded.attach(Path(server.location.path).parent / secrets.need(server, "database", "path"), "tenants_db")
            embedded.use("tenants_db", schema or "main")
            embedded.confine([])
            yield embedded
    elif kind in ("postgres", "postgresql"):
        with needing_extra("postgres"):
            from lastro.engines.postgres import PostgreSQL
        with PostgreSQL(postgres_settings(server, secrets)) as engine:
            if schema:
                engine.use(schema)
            yield engine
    elif kind == "bigquery":
        settings = settings_of(
            server, secrets, overridable=False, dataset=secrets.setting(server, ["dataset"]) or schema or ""
        )
        with engine_for(settings, Account(task="discover"), "") as warehouse:
            yield warehouse
    else:
        raise LastroError(Message("monitor.discover_engine", type=server.type))
