"""Parses the query of each `sql` rule, in the dialect of the contract's servers."""

import re
from collections.abc import Iterator

from sqlglot import exp
from sqlglot.errors import ParseError

from lastro.contract.model import Contract, Query
from lastro.linting.catalog import finding
from lastro.messages import Message
from lastro.results.lint import Finding
from lastro.rules import sql
from lastro.rules.placeholders import filled
from lastro.rules.queries import parsed_statements

_DIALECTS = {
    **{name: name for name in "athena bigquery clickhouse databricks dremio exasol hive mysql oracle postgres".split()},  # noqa: SIM905
    **{name: name for name in ("presto", "redshift", "snowflake", "spark", "teradata", "trino", "tsql")},
    **dict.fromkeys(("azure", "duckdb", "local", "s3", "sftp"), "duckdb"),
    "postgresql": "postgres",
    "sqlserver": "tsql",
    "synapse": "tsql",
}
_WHEN_UNKNOWN = ("duckdb", "postgres", "bigquery", "snowflake", "databricks", "tsql", "oracle")
_ANY_TABLE = exp.Table(this=sql.name("table"), db=sql.name("schema"), catalog=sql.name("catalog"))
_WRITES = (exp.DML, exp.DDL, exp.Into)


def query_findings(contract: Contract) -> Iterator[Finding]:
    of_servers = [_DIALECTS.get(server.type.lower()) for server in contract.servers]
    for element in contract.elements():
        for quality in element.quality:
            if isinstance(query := quality.measure, Query):
                stated = [_DIALECTS.get(query.dialect.lower())] if query.dialect else of_servers
                dialects = [*filter(None, stated), *(() if stated and all(stated) else _WHEN_UNKNOWN)]
                if problem := _problem(query.sql, list(dict.fromkeys(dialects))):
                    yield finding("invalid-sql", problem, quality.key_locations.get("query", quality.location))


def _problem(query: str, dialects: list[str]) -> Message | None:
    """That of the first dialect, when none takes the query."""
    first = _problem_in(query, dialects[0])
    return first if first and all(_problem_in(query, dialect) for dialect in dialects[1:]) else None


def _problem_in(query: str, dialect: str) -> Message | None:
    text = re.sub(
        r"\$\{[^{}]*\}", "variable", filled(query, dialect, sql.table("table"), sql.column("column"), _ANY_TABLE)
    )
    try:
        statements = parsed_statements(text, dialect)
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else None
        return Message("lint.sql_syntax", dialect=dialect, near=Message("lint.sql_near", text=near) if near else None)
    except Exception:  # on odd input sqlglot raises all sorts, from RecursionError to AttributeError
        return Message("lint.sql_syntax", dialect=dialect, near=None)
    if len(statements) != 1 or not isinstance(statements[0], exp.Query) or statements[0].find(*_WRITES):
        return Message("lint.sql_not_query")
    return None if statements[0].selects else Message("lint.sql_not_query")
