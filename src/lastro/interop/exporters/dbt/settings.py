"""What the flags and options of the export ask for."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lastro.contract.model import Contract, Table
from lastro.interop.jobs import ExportJob
from lastro.messages import LastroError, Location, Message, did_you_mean

DIALECTS = ("duckdb", "postgres", "bigquery")
_SPOKEN_BY = {"postgresql": "postgres", "local": "duckdb", "s3": "duckdb"}
_CHOICES = {"constraints": ("true", "false"), "only": ("test",)}


@dataclass(frozen=True)
class Settings:
    source: str | None  # the name of the source, when the tables are not models
    prefix: str
    constraints: bool
    only: str | None

    @classmethod
    def of(cls, job: ExportJob) -> Settings:
        for key, value in job.options.items():
            if key in _CHOICES and value not in _CHOICES[key]:
                raise LastroError(Message("dbt_export.bad_choice", key=key, value=value, choices=_CHOICES[key]))
            if key not in _CHOICES and not re.fullmatch(r"\w+", value):
                raise LastroError(Message("dbt_export.bad_name", key=key, value=value))
        source = job.options.get("source")
        constraints = source is None and job.options.get("constraints") != "false"
        return cls(source, job.options.get("prefix", ""), constraints, job.options.get("only"))

    def name_of(self, table: Table) -> str:
        return self.prefix + safe_name(table.stored_name)

    def reference_to(self, table: Table) -> str:
        name = self.name_of(table)
        return f"source('{self.source}', '{name}')" if self.source else f"ref('{name}')"


def safe_name(text: str) -> str:
    """A name that is safe in a path, in Jinja and in dbt's selectors."""
    return text if re.fullmatch(r"\w+", text) else re.sub(r"\W+", "_", text).strip("_") or "_"


def dialect_of(job: ExportJob, contract: Contract) -> str:
    chosen = job.server_of(contract)
    if job.dialect:
        asked = job.dialect.lower().replace("postgresql", "postgres")
        if asked not in DIALECTS:
            raise LastroError(Message("dbt_export.bad_dialect", name=job.dialect, hint=did_you_mean(asked, DIALECTS)))
        return asked
    kinds = {server.type.lower() for server in ([chosen] if chosen else contract.servers)}
    spoken = {_SPOKEN_BY.get(kind, kind) for kind in kinds} or {"duckdb"}
    if len(spoken) > 1 or not spoken <= set(DIALECTS):
        message = Message("dbt_export.which_dialect", servers=sorted(kinds), dialects=DIALECTS)
        raise LastroError(message, Location(contract.location.path))
    return spoken.pop()
