"""What the producer's migrations, dbt project or database will deliver. It reads no rows."""

import re
from collections.abc import Sequence
from pathlib import Path

from lastro.contract.model import Contract
from lastro.dbt.manifest import PROJECT_FILE, load_manifest
from lastro.evolution.producer.delivery import Delivered, DeliveredColumn, Delivery, Gone, TableKey, Unresolved
from lastro.messages import LastroError, Message, did_you_mean, os_error

__all__ = ["Delivered", "DeliveredColumn", "Delivery", "Gone", "TableKey", "Unresolved", "delivered"]


def delivered(source: str, contracts: Sequence[Contract], *, dialect: str | None = None) -> Delivery:
    """`source` is a path, a PostgreSQL address, or the name of a server in the contracts."""
    try:
        if "://" in source or re.search(r"\bpassword\s*=", source, re.IGNORECASE):
            return _from_address(source, contracts)
        if Path(source).exists():
            return _from_path(Path(source), contracts, _checked(dialect) if dialect else None)
        return _from_server(source, contracts)
    except OSError as error:
        raise os_error(error) from None


# Each reader is imported when it is needed: migrations and dbt load no engine.
def _from_address(address: str, contracts: Sequence[Contract]) -> Delivery:
    if not re.match(r"postgres(?:ql)?(?:\+\w+)?://", address):
        raise LastroError(Message("producer.bad_address"))
    from lastro.evolution.producer.database import from_address

    return from_address(address, contracts)


def _from_path(path: Path, contracts: Sequence[Contract], dialect: str | None) -> Delivery:
    from lastro.evolution.producer.dbt_models import from_dbt
    from lastro.evolution.producer.migrations import from_migrations, is_sql

    if path.name == PROJECT_FILE:
        path = path.parent
    if path.suffix == ".json" or (path / PROJECT_FILE).is_file() or (path / "manifest.json").is_file():
        return from_dbt(load_manifest(path), contracts, dialect)
    if path.is_dir() or is_sql(path):
        return from_migrations(path, contracts, dialect)
    from lastro.evolution.producer.database import from_file, is_database_file

    if not is_database_file(path):
        raise LastroError(Message("producer.unknown_file", path=str(path)))
    return from_file(path, contracts)


def _from_server(name: str, contracts: Sequence[Contract]) -> Delivery:
    servers = {server.name for contract in contracts for server in contract.servers}
    if name not in servers:
        shown = re.sub(r":.*@", ":***@", name)
        raise LastroError(Message("producer.unknown_source", source=shown, hint=did_you_mean(name, sorted(servers))))
    from lastro.evolution.producer.database import from_server

    return from_server(name, contracts)


def _checked(dialect: str) -> str:
    from lastro.rules.queries import DIALECTS, known_dialect

    if known := known_dialect(dialect):
        return known
    raise LastroError(Message("producer.unknown_dialect", dialect=dialect, hint=did_you_mean(dialect, DIALECTS)))
