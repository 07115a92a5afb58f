"""What each engine's DDL can say, what the engine then enforces, and how it spells names and text."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from sqlglot import exp

from lastro.rules import sql
from lastro.rules.queries import known_dialect

_LONGEST_NAME = 63  # bytes, in PostgreSQL
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")


@dataclass(frozen=True)
class Dialect:
    name: str
    title: str
    renderer: str | None = None  # the module that spells its CHECKs, where it enforces them
    declares_keys: bool = True  # primary and foreign
    enforces_keys: bool = False  # those, and UNIQUE
    enforces_not_null: bool = True
    enforces_length: bool = True

    @property
    def is_spark(self) -> bool:
        return self.name in ("spark", "databricks")

    def condition(self, tree: exp.Expr) -> str:
        render: Callable[[exp.Expr], str] = import_module(f"lastro.engines.{self.renderer}").render
        return _unsubstituted(render(tree)) if self.is_spark else render(tree)

    def text(self, value: str) -> exp.Expr:
        value = value.replace("\0", "")
        if not self.is_spark:
            return exp.Literal.string(value)
        # sqlglot writes escapes that to Spark are letters.
        escaped = re.sub(r"[\x00-\x1f\\']", lambda found: f"\\u{ord(found[0]):04X}", value)
        return exp.Var(this=_unsubstituted(f"'{escaped}'"))

    def column_name(self, name: str) -> str:
        """The nearest that the engine takes."""
        name = self.table_name(name)
        if self.name == "bigquery":
            from lastro.engines.bigquery.rendering import NOT_IN_A_NAME

            return NOT_IN_A_NAME.sub("_", name)
        return f"{name}_" if self.name == "postgres" and name in _SYSTEM_COLUMNS else name

    def table_name(self, name: str) -> str:
        refused = r"[\x00-\x1f`\\]" if self.name == "bigquery" else r"[\x00-\x1f]"
        name = re.sub(refused + r"|\$(?=\{)" * self.is_spark, "_", name) or "_"
        return _shortened(name, _LONGEST_NAME) if self.name == "postgres" else name

    def same(self, name: str) -> str:
        """Equal for two names that the engine cannot tell apart."""
        return name if self.name == "postgres" else name.lower()


DIALECTS = {
    each.name: each
    for each in (
        Dialect("postgres", "PostgreSQL", "postgres_sql", enforces_keys=True),
        Dialect("duckdb", "DuckDB", "duckdb_sql", enforces_keys=True, enforces_length=False),
        Dialect("bigquery", "BigQuery"),
        Dialect("databricks", "Databricks", "spark_sql"),
        Dialect("spark", "Spark", declares_keys=False, enforces_not_null=False),
    )
}


def dialect_named(name: str) -> Dialect | None:
    return DIALECTS.get(name.lower()) or DIALECTS.get(known_dialect(name) or "")


class ConstraintNames:
    """Each ends in its rule's kind, so that the engine's error says what was broken."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = {name.lower() for name in taken}

    def new(self, *subject: str, kind: str) -> exp.Identifier:
        stem, kind, number = re.sub(r"\W", "_", "_".join(subject)), re.sub(r"\W", "_", kind), 1
        while True:
            tail = f"_{kind}" if number == 1 else f"_{number}_{kind}"
            name = _shortened(stem, _LONGEST_NAME - len(tail.encode())) + tail
            if name.lower() not in self._taken:
                self._taken.add(name.lower())
                return sql.name(name)
            number += 1


def _shortened(name: str, most: int) -> str:
    raw = name.encode()
    if len(raw) <= most:
        return name
    return f"{raw[: most - 7].decode(errors='ignore')}_{hashlib.sha256(raw).hexdigest()[:6]}"


def _unsubstituted(text: str) -> str:
    """Spark would put a setting or an environment variable in place of `${name}`, even inside a string."""
    return text.replace("${", "$\\u007B")
