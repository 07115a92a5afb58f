"""A table as another tool finds it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlglot import Dialect

from lastro.contract.model import Column, Contract, Table
from lastro.contract.types import DataType, column_type
from lastro.interop.jobs import ExportJob
from lastro.messages import LastroError, Message, did_you_mean
from lastro.rules.model import Rule, UnrunRule

Entry: TypeAlias = dict[str, Any]

_FILES = ("local", "s3", "azure", "gcs", "sftp", "duckdb")
_DIALECTS = {"postgresql": "postgres", "sqlserver": "tsql", "synapse": "tsql"}
_PLAIN_TEXT = re.compile(r"(?i)\s*(text|string|n?varchar|character varying)")
_SETTINGS = {"database": ("database", "catalog", "project"), "schema": ("schema", "dataset")}


@dataclass(frozen=True)
class Tool:
    name: str
    suffix: str
    for_files: str  # the dialect in which it reads files
    sql_dialects: tuple[str, ...]  # those for which rules are written as SQL


@dataclass(frozen=True)
class Site:
    job: ExportJob
    tool: Tool
    contract: Contract
    table: Table
    dialect: str

    @classmethod
    def of(cls, job: ExportJob, tool: Tool, contract: Contract, table: Table) -> "Site":
        return cls(job, tool, contract, table, _dialect(job, tool, contract))

    def require_sql(self) -> None:
        if self.dialect not in self.tool.sql_dialects:
            raise LastroError(Message("checks.needs_sql", tool=self.tool.name, dialects=self.tool.sql_dialects))

    def setting(self, key: str) -> str | None:
        """The `database` or the `schema`. The environment is not read, or the export would differ by machine."""
        if given := self.job.options.get(key):
            return given
        server = self.job.server_of(self.contract)
        node = next((server.settings[name] for name in _SETTINGS[key] if server and name in server.settings), None)
        if node and "${" in node.written:
            raise LastroError(Message("checks.needs_option", key=key), node.location)
        return node.written if node and node.value else None

    def table_name(self) -> str:
        """As it is stored, less the schema with which a physical name may begin."""
        name = self.table.stored_name
        schema, _, rest = name.partition(".")
        return rest if rest and schema.lower() == (self.setting("schema") or "public").lower() else name

    def column(self, name: str) -> Column:
        return next(column for column in self.table.columns if column.name == name)

    def type_of(self, name: str) -> DataType:
        return column_type(self.column(name))

    def needs_cast(self, name: str) -> bool:
        """Whether it is text to the contract, and may be a `uuid`, an enum or a padded `char` to the database."""
        column = self.column(name)
        shape = column.constraints.get("format")
        stated = column.physical_type or (shape.written if shape and shape.written.lower() == "uuid" else "text")
        is_text = column_type(column).kind == "string"
        return is_text and self.dialect in self.tool.sql_dialects and not _PLAIN_TEXT.match(stated)

    def stored_names(self) -> list[str]:
        return list(dict.fromkeys(column.stored_name for column in self.table.columns))

    def translated(self, translate: Callable[["Site", Rule], list[Entry]]) -> Iterator[tuple[Rule, list[Entry]]]:
        """Each rule with its checks. One that the translation refuses is a loss, for the reason that it gives."""
        for rule in self.job.rules(self.contract, self.table):
            if isinstance(rule, UnrunRule):
                continue
            try:
                checks = translate(self, rule)
            except LastroError as error:
                self.job.decline(rule, error.message)
            else:
                self.job.claim(rule)
                yield rule, checks


def _dialect(job: ExportJob, tool: Tool, contract: Contract) -> str:
    """That of `--dialect`, or else the server's type."""
    if job.dialect is None:
        server = job.server_of(contract)
        if server is None and contract.servers:
            names = [each.name for each in contract.servers]
            raise LastroError(Message("checks.which_server", names=names), contract.servers[0].location)
        return tool.for_files if server is None or server.type in _FILES else _dialect_named(server.type)
    name = _dialect_named(job.dialect)
    if name != tool.for_files and not is_dialect(name):
        hint = did_you_mean(name, dict.fromkeys((tool.for_files, *tool.sql_dialects)))
        raise LastroError(Message("checks.unknown_dialect", dialect=job.dialect, hint=hint))
    return name


def _dialect_named(name: str) -> str:
    return _DIALECTS.get(name.lower(), name.lower())


def is_dialect(name: str) -> bool:
    return name.isidentifier() and Dialect.get(name) is not None
