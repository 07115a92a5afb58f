"""The profile by which dbt reaches one tenant. What must stay out of the file reaches dbt by the environment."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

Adapter: TypeAlias = Literal["duckdb", "postgres", "bigquery"]

NAME = "lastro"  # of the profile, and of its only target
# A project is parsed once with these for names, and each tenant's are put in their place.
ANY_DATABASE = "lastro_any_database"
ANY_SCHEMA = "lastro_any_schema"


@dataclass(frozen=True, kw_only=True)
class Profile:
    adapter: Adapter
    database: str
    schema: str
    settings: Mapping[str, Any] = field(repr=False)  # the adapter's own keys
    private: frozenset[str] = frozenset()  # the keys whose values came from the environment

    def for_any_tenant(self) -> Profile:
        """Enough to parse with, which opens no connection."""
        settings: dict[str, dict[str, Any]] = {
            "duckdb": {"path": f"{ANY_DATABASE}.duckdb"},
            "postgres": {"host": "localhost", "port": 5432, "user": NAME, "password": "", "dbname": ANY_DATABASE},
            "bigquery": {"method": "oauth", "project": ANY_DATABASE},
        }
        return Profile(adapter=self.adapter, database=ANY_DATABASE, schema=ANY_SCHEMA, settings=settings[self.adapter])

    def writable(self) -> Profile:
        if self.adapter != "duckdb":
            return self
        options = {**self.settings["config_options"], "access_mode": "READ_WRITE"}
        return replace(self, settings={**self.settings, "config_options": options})

    def write(self, folder: Path) -> dict[str, str]:
        """Writes `profiles.yml`, and returns the variables that it refers to."""
        output = {"type": self.adapter, "threads": 4, "schema": self.schema, **self.settings}
        variables = {"PGTZ": "UTC"}  # as in lastro's own connection
        for key, value in output.items():
            is_secret = key == "password" and bool(value)
            if is_secret or key in self.private or (isinstance(value, str) and re.search(r"\{[{%#]", value)):
                name = f"{'DBT_ENV_SECRET_' if is_secret else ''}LASTRO_PROFILE_{key.upper()}"
                variables[name] = str(value)
                output[key] = f"{{{{ env_var('{name}'){' | as_number' if isinstance(value, int) else ''} }}}}"
        document = {NAME: {"target": NAME, "outputs": {NAME: output}}}
        (folder / "profiles.yml").write_text(json.dumps(document, indent=2, ensure_ascii=False), "utf-8")
        return variables
