"""A Great Expectations 1.x suite for each table."""

import json
import re
from collections.abc import Iterator
from math import ceil, floor

import sqlglot
from sqlglot import TokenType, exp

from lastro.contract.model import Contract, Severity
from lastro.interop.exporters._checks import queries
from lastro.interop.exporters._checks.demands import Demand, demands_of, key_columns, plain_number
from lastro.interop.exporters._checks.documents import documents
from lastro.interop.exporters._checks.limits import Limit, Measured, allows_none, limits_of
from lastro.interop.exporters._checks.own_query import answer, own_query
from lastro.interop.exporters._checks.site import Entry, Site, Tool
from lastro.interop.jobs import ExportJob
from lastro.rules import sql
from lastro.rules.model import AgeRule, ForeignKeyRule, KeyRule, QueryRule, RowCountRule, RowRule, Rule
from lastro.rules.regex import Flavor, respell

FLAGS = ("table", "server", "dialect")
OPTIONS = ("schema",)

_GX = Tool("Great Expectations", ".json", for_files="pandas", sql_dialects=("postgres",))
_SIGNATURE = ',\n    "contract_version":'
_FLAVORS: dict[str, Flavor] = {"pandas": "python", "postgres": "postgres"}
_BATCH = "\0batch\0"  # stands for `{batch}` until the other braces are doubled; no SQL holds a NUL
# SQLAlchemy takes `:word` for a parameter even inside a string, and drops a backslash before a colon.
_BEFORE_COLON = re.compile(r"(?<![:\w$])(?=:[\w$]+(?![:\w$]))|(?<=\\)(?=:[\w$]*(?![:\w$]))")
_UNQUOTABLE = re.compile(r'["\\\x00-\x1f]')  # in a column's name, which GX pastes into a condition of its own
_EXPECTATIONS = {  # the end of its type, the argument that takes the demand's value, and any other
    "among": ("values_to_be_in_set", "value_set", {}),
    "not_among": ("values_to_not_be_in_set", "value_set", {}),
    "matches": ("values_to_match_regex", "regex", {}),
    "not_matches": ("values_to_not_match_regex", "regex", {}),
    "shortest": ("value_lengths_to_be_between", "min_value", {}),
    "longest": ("value_lengths_to_be_between", "max_value", {}),
    "least": ("values_to_be_between", "min_value", {}),
    "most": ("values_to_be_between", "max_value", {}),
    "above": ("values_to_be_between", "min_value", {"strict_min": True}),
    "below": ("values_to_be_between", "max_value", {"strict_max": True}),
}

Expectation = tuple[str, Entry]  # its type and its arguments


def write(job: ExportJob) -> str | dict[str, str]:
    return documents(job, _GX, _suite, _in_meta, _SIGNATURE)


def _in_meta(contract: Contract) -> str:
    return f'"contract": {json.dumps(contract.id, ensure_ascii=False)}{_SIGNATURE}'


def _suite(site: Site) -> str:
    table = site.table
    present = [
        _entry(f"{table.name}.{column.name}.present", "error", "expect_column_to_exist", {"column": column.stored_name})
        for column in table.columns
    ]
    expectations = [*present, *(entry for _, entries in site.translated(_entries) for entry in entries)]
    meta = {"contract": site.contract.id, "contract_version": site.contract.version, "dialect": site.dialect}
    suite = {"name": table.name or site.contract.id, "expectations": expectations, "meta": meta}
    return json.dumps(suite, indent=2, ensure_ascii=False)


def _entry(rule_id: str, severity: Severity, kind: str, arguments: Entry) -> Entry:
    return {
        "type": kind,
        "kwargs": arguments,
        "description": rule_id,  # without it, a suite keeps only one of two rules that say the same
        "severity": "critical" if severity == "error" else "warning",
        "meta": {"rule": rule_id},
    }


def _entries(site: Site, rule: Rule) -> list[Entry]:
    return [_entry(rule.id, severity, *expectation) for severity, expectation in _expectations(site, rule)]


def _expectations(site: Site, rule: Rule) -> Iterator[tuple[Severity, Expectation]]:
    batch = exp.Table(this=exp.Var(this=_BATCH))
    if isinstance(rule, AgeRule):
        yield rule.severity, _unexpected(site, queries.too_old(site, rule, batch))
    elif isinstance(rule, ForeignKeyRule):
        site.require_sql()
        yield rule.severity, _unexpected(site, queries.orphans(site, rule, batch))
    elif isinstance(rule, Measured):
        for limit in limits_of(rule):
            for expectation in _native(site, rule, limit) or [_unexpected(site, _query(site, rule, limit, batch))]:
                yield limit.severity, expectation


def _query(site: Site, rule: Measured, limit: Limit, batch: exp.Table) -> exp.Select:
    site.require_sql()
    if isinstance(rule, RowRule) and allows_none(rule):
        return sql.select([exp.Star()], batch, queries.as_stored(site, rule, rule.violation))
    if not isinstance(rule, QueryRule):
        return queries.beyond(limit, queries.figure(site, rule), batch)
    # The batch takes the table's name, so that a query which spells that name out sees it too.
    name = site.table_name()
    own = own_query(site, rule, sql.table(name))
    if any(token.token_type == TokenType.JOIN for token in sqlglot.tokenize(own, site.dialect)):
        batch = exp.Table(this=batch.this, alias=exp.TableAlias(this=sql.name("batch")))  # GX then gives it none
    query = queries.beyond(limit, answer(site, own), None)
    named = exp.CTE(this=sql.select([exp.Star()], batch), alias=exp.TableAlias(this=sql.name(name)))
    query.set("with_", exp.With(expressions=[named]))
    return query


def _unexpected(site: Site, query: exp.Select) -> Expectation:
    text = _BEFORE_COLON.sub(r"\\", queries.text_of(site, query)).replace("{", "{{").replace("}", "}}")
    return "unexpected_rows_expectation", {"unexpected_rows_query": text.replace(_BATCH, "{batch}")}


def _native(site: Site, rule: Measured, limit: Limit) -> list[Expectation]:
    if isinstance(rule, RowCountRule):
        return _row_count(limit)
    if site.dialect != "pandas" and any(_UNQUOTABLE.search(site.column(name).stored_name) for name in rule.needs):
        return []
    if isinstance(rule, KeyRule) and allows_none(rule) and (columns := key_columns(site, rule)):
        if columns[1:]:
            arguments = {"column_list": columns, "ignore_row_if": "all_values_are_missing"}
            return [("expect_compound_columns_to_be_unique", arguments)]
        return [("expect_column_values_to_be_unique", {"column": columns[0]})]
    if not isinstance(rule, RowRule):
        return []
    demands, column = demands_of(site, rule), {"column": site.column(rule.needs[0]).stored_name}
    if allows_none(rule):
        found = [each for demand in demands if (each := _of_column(site, demand))]
        return [(kind, column | arguments) for kind, arguments in found] if len(found) == len(demands) else []
    # Only for nulls is `mostly` a share of all rows.
    is_share = rule.threshold.percent and limit.operator == "mustBeLessOrEqualTo" and 0 <= limit.values[0] <= 100
    if demands == [Demand("set")] and is_share:
        return [("expect_column_values_to_not_be_null", {**column, "mostly": plain_number(1 - limit.values[0] / 100)})]
    return []


def _of_column(site: Site, demand: Demand) -> Expectation | None:
    if demand.kind == "set":
        return "expect_column_values_to_not_be_null", {}
    kind, argument, others = _EXPECTATIONS[demand.kind]
    if argument == "regex" and site.dialect not in _FLAVORS:
        return None
    value = respell(demand.value, _FLAVORS[site.dialect]) if argument == "regex" else demand.value
    return f"expect_column_{kind}", {argument: value, **others}


def _row_count(limit: Limit) -> list[Expectation]:
    low, high = limit.values[0], limit.values[-1]
    ends = {
        "mustBe": (ceil(low), floor(high)),
        "mustBeGreaterThan": (floor(low) + 1, None),
        "mustBeGreaterOrEqualTo": (ceil(low), None),
        "mustBeLessThan": (None, ceil(high) - 1),
        "mustBeLessOrEqualTo": (None, floor(high)),
        "mustBeBetween": (floor(low) + 1, ceil(high) - 1),
        "mustBeBetweenOrOn": (ceil(low), floor(high)),
    }.get(limit.operator, (None, None))
    arguments = {key: end for key, end in zip(("min_value", "max_value"), ends, strict=True) if end is not None}
    is_possible = arguments and sorted(arguments.values()) == list(arguments.values())
    return [("expect_table_row_count_to_be_between", arguments)] if is_possible else []
