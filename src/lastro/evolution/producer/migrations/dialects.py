"""Which SQL a folder of migrations is written in, when nobody says."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lastro.contract.model import Contract
from lastro.evolution.producer.migrations.scripts import read_text
from lastro.rules.queries import known_dialect

_SETTINGS = {"migration_lock.toml": r'provider\s*=\s*"(\w+)"', "sqitch.conf": r"engine\s*=\s*(\w+)"}
_COMMENT_OR_STRING = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'", re.DOTALL)
_SIGNS = {
    "tsql": r"^\s*GO\s*$|\bsp_rename\b|\[dbo\]|\bdbo\.|\bNVARCHAR\s*\(\s*MAX",
    "sqlite": r"^\s*PRAGMA\b|\bKEY\s+AUTOINCREMENT\b|\bWITHOUT\s+ROWID\b",
    "mysql": r"\bAUTO_INCREMENT\b|\bENGINE\s*=\s*(?:InnoDB|MyISAM)|^\s*DELIMITER\s|\bCHANGE\s+COLUMN\b",
    "oracle": r"\bVARCHAR2\b",
    "postgres": r"\$\$|\b(?:BIGSERIAL|JSONB|BYTEA|TIMESTAMPTZ)\b",
}


def guessed_dialect(folder: Path, scripts: Iterable[str], contracts: Sequence[Contract]) -> str:
    """By the tool's settings, the folder's name, the SQL itself, and last the servers, which may hold only a copy."""
    for name, pattern in _SETTINGS.items():
        found = re.search(pattern, read_text(folder / name)) if (folder / name).is_file() else None
        if found and (dialect := known_dialect(found[1])):
            return dialect
    if dialect := known_dialect(folder.name):  # as in migrations/sqlite
        return dialect
    code = "\n".join(_COMMENT_OR_STRING.sub(" ", script) for script in scripts)
    for dialect, sign in _SIGNS.items():
        if re.search(sign, code, re.IGNORECASE | re.MULTILINE):
            return dialect
    served = {known_dialect(server.type) for contract in contracts for server in contract.servers} - {None}
    only = served.pop() if len(served) == 1 else None
    if "`" in code:
        return only if only in ("bigquery", "databricks", "spark", "hive", "clickhouse", "sqlite") else "mysql"
    return only if only and '"' not in code else "postgres"
