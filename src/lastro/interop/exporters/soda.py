"""A Soda Core 4 contract for each table."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import quote

from lastro.contract.model import Contract
from lastro.interop.exporters._checks import queries
from lastro.interop.exporters._checks.demands import Demand, demands_of, key_columns
from lastro.interop.exporters._checks.documents import documents
from lastro.interop.exporters._checks.limits import Limit, Measured, limits_of
from lastro.interop.exporters._checks.own_query import always_counts, answer, own_query
from lastro.interop.exporters._checks.site import Entry, Site, Tool
from lastro.interop.jobs import ExportJob
from lastro.interop.yaml_text import yaml_text
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.model import AgeRule, ForeignKeyRule, KeyRule, QueryRule, RowCountRule, RowRule, Rule
from lastro.rules.regex import Flavor, respell

FLAGS = ("table", "server", "dialect")
OPTIONS = ("data_source", "database", "schema")

_SODA = Tool("Soda", ".yml", for_files="duckdb", sql_dialects=("duckdb", "postgres"))
_SIGNATURE = "# Written by `lastro export --to soda` from the contract "
_VARIABLE = re.compile(r"\$\{ *[a-z]+\.\w+ *\}")  # Soda fills these in wherever they are, and has no escape
_FLAVORS: dict[str, Flavor] = {"duckdb": "re2", "postgres": "postgres"}
_COMPARISONS = {
    "mustBe": "must_be",
    "mustNotBe": "must_not_be",
    "mustBeGreaterThan": "must_be_greater_than",
    "mustBeGreaterOrEqualTo": "must_be_greater_than_or_equal",
    "mustBeLessThan": "must_be_less_than",
    "mustBeLessOrEqualTo": "must_be_less_than_or_equal",
}
_RANGES = {  # the threshold, and its keys for the lower end and the higher
    "mustBeBetween": ("must_be_between", "greater_than", "less_than"),
    "mustBeBetweenOrOn": ("must_be_between", "greater_than_or_equal", "less_than_or_equal"),
    "mustNotBeBetween": ("must_be_not_between", "less_than", "greater_than"),
    "mustNotBeBetweenOrOn": ("must_be_not_between", "less_than_or_equal", "greater_than_or_equal"),
}
_VALIDITY = {
    "among": "valid_values",
    "not_among": "invalid_values",
    "matches": "valid_format",
    "not_matches": "invalid_format",
    "shortest": "valid_min_length",
    "longest": "valid_max_length",
    "least": "valid_min",
    "most": "valid_max",
}


def write(job: ExportJob) -> str | dict[str, str]:
    return documents(job, _SODA, _contract, _header, _SIGNATURE)


def _header(contract: Contract) -> str:
    """The id is encoded, since Soda fills in variables even in a comment."""
    return _SIGNATURE + quote(contract.id, safe=":/", errors="replace") + "\n"


def _contract(site: Site) -> str:
    document: Entry = {"dataset": _dataset(site)}
    columns: dict[str, list[Entry]] = {name: [] for name in site.stored_names()}
    if name := next(filter(_VARIABLE.search, (site.table.name, *columns)), None):
        raise LastroError(Message("soda.bad_name", name=name), site.table.location)
    loose = {"allow_extra_columns": True, "allow_other_column_order": True}
    checks: list[Entry] = [{"schema": {"name": f"{site.table.name}.present", **loose}}] if columns else []
    for rule, entries in site.translated(_checks):
        for entry in entries:
            is_of_column = entry.keys() & {"missing", "invalid", "duplicate"}
            (columns[site.column(rule.needs[0]).stored_name] if is_of_column else checks).append(entry)
    document["columns"] = [{"name": name, **({"checks": own} if own else {})} for name, own in columns.items()]
    return _header(site.contract) + yaml_text(document | ({"checks": checks} if checks else {}))


def _dataset(site: Site) -> str:
    server = site.job.server_of(site.contract)
    source = site.job.options.get("data_source") or (server.name if server else "") or "default"
    if site.dialect == "duckdb":
        prefix = [site.setting("schema") or "main"]
    elif site.dialect == "postgres":
        if (database := site.setting("database")) is None:
            raise LastroError(Message("checks.needs_option", key="database"), site.table.location)
        prefix = [database, site.setting("schema") or "public"]
    else:
        prefix = list(filter(None, map(site.setting, ("database", "schema"))))
    parts = [source, *prefix, site.table_name()]
    for part in parts:
        if "/" in part or not _is_quotable(part) or _VARIABLE.search(part):
            raise LastroError(Message("soda.bad_name", name=part), site.table.location)
    return "/".join(parts)


def _is_quotable(name: str) -> bool:
    """Soda puts quotes around a name, and escapes none inside it."""
    return bool(name) and not re.search(r'["`]', name) and not queries.FRAGILE.search(name)


def _checks(site: Site, rule: Rule) -> list[Entry]:
    entries, seen = [], Counter[str]()
    for kind, body in _bodies(site, rule):
        seen[kind] += 1
        qualifier = rule.id if seen[kind] == 1 else f"{rule.id}#{seen[kind]}"
        entries.append({kind: {"name": rule.id, "qualifier": qualifier, **body}})
    if _VARIABLE.search(repr(entries)):
        raise LastroError(Message("soda.variable"))
    return entries


def _bodies(site: Site, rule: Rule) -> Iterator[tuple[str, Entry]]:
    """The type and the settings of each of the rule's checks."""
    is_named = all(_is_quotable(site.column(name).stored_name) for name in rule.needs)
    table = queries.stored_table(site)
    if isinstance(rule, AgeRule):
        native = _freshness(site, rule) if is_named else None
        yield native or ("failed_rows", {"query": queries.text_of(site, queries.too_old(site, rule, table))})
    elif isinstance(rule, ForeignKeyRule):
        native = _reference(site, rule) if is_named else None
        yield native or ("failed_rows", {"query": queries.text_of(site, queries.orphans(site, rule, table))})
    elif isinstance(rule, Measured):
        check = (_native(site, rule) if is_named else None) or _measured(site, rule)
        for limit in limits_of(rule):
            comparison = _comparison(limit)
            level = {"level": "warn"} if limit.severity == "warning" else {}
            if check and comparison:
                yield _with_threshold(*check, rule, comparison | level)
            else:
                yield "metric", {"query": _misses(site, rule, limit), "threshold": {"must_be": 0, **level}}


def _measured(site: Site, rule: Measured) -> tuple[str, Entry] | None:
    """A check in SQL. There is none for a query that may give no value, which to Soda is no failure."""
    if isinstance(rule, QueryRule):
        query = own_query(site, rule, queries.stored_table(site))
        return ("metric", {"query": query}) if always_counts(query, site.dialect) else None
    if isinstance(rule, RowRule):
        return "failed_rows", {"expression": queries.text_of(site, queries.as_stored(site, rule, rule.violation))}
    return "metric", {"expression": queries.text_of(site, queries.figure(site, rule))}


def _misses(site: Site, rule: Measured, limit: Limit) -> str:
    """Gives 1 or 0. As a query for failed rows, Soda would indent its lines, even those inside a string."""
    table = queries.stored_table(site)
    if isinstance(rule, QueryRule):
        missed = queries.beyond(limit, answer(site, own_query(site, rule, table)), None)
    else:
        missed = queries.beyond(limit, queries.figure(site, rule), table)
    return queries.text_of(site, missed.select(sql.template("COUNT(*)"), append=False))


def _with_threshold(kind: str, body: Entry, rule: Measured, threshold: Entry) -> tuple[str, Entry]:
    if rule.threshold.percent and kind != "metric":
        threshold = {"metric": "percent", **threshold}
    is_default = threshold == {"must_be": 0} and kind not in ("metric", "row_count")
    return kind, body if is_default else {**body, "threshold": threshold}


def _comparison(limit: Limit) -> Entry | None:
    if limit.operator in _COMPARISONS:
        return {_COMPARISONS[limit.operator]: limit.values[0]}
    key, *ends = _RANGES[limit.operator]
    return {key: dict(zip(ends, limit.values, strict=True))} if limit.values[0] < limit.values[1] else None


def _native(site: Site, rule: Measured) -> tuple[str, Entry] | None:
    if isinstance(rule, RowCountRule):
        return "row_count", {}
    if isinstance(rule, KeyRule):
        # Soda's percentage leaves the nulls out, and its key of several columns repeats when it is wholly null.
        return ("duplicate", {}) if len(key_columns(site, rule)) == 1 and not rule.threshold.percent else None
    demands = demands_of(site, rule) if isinstance(rule, RowRule) else []
    if not demands or not all(_fits(site, demand) for demand in demands):
        return None
    match demands:
        case [Demand("set")]:
            return "missing", {}
        case [Demand("set"), Demand("not_among", values)]:
            return "missing", {"missing_values": values}
    body = {_VALIDITY[each.kind]: _setting(site, rule, each) for each in demands if each.kind in _VALIDITY}
    return ("invalid", body) if len(body) == len(demands) else None


def _fits(site: Site, demand: Demand) -> bool:
    if demand.kind in ("matches", "not_matches"):
        return site.dialect in _FLAVORS
    values = demand.value if isinstance(demand.value, list) else []
    return not any(isinstance(value, bool) or queries.FRAGILE.search(str(value)) for value in values)


def _setting(site: Site, rule: Rule, demand: Demand) -> object:
    if demand.kind in ("matches", "not_matches"):
        return {"name": rule.kind, "regex": respell(demand.value, _FLAVORS[site.dialect])}
    return demand.value


def _freshness(site: Site, rule: AgeRule) -> tuple[str, Entry] | None:
    """Soda takes a time with no zone for UTC, and a date for its midnight."""
    minutes, rest = divmod(rule.limit, timedelta(minutes=1))
    if rule.of != "newest" or rule.zone or rest:
        return None
    if site.type_of(rule.needs[0]).kind == "date":
        threshold = {"unit": "day", "must_be_less_than": rule.limit.days + 1}
    else:
        unit, amount = ("minute", minutes) if minutes % 60 else ("hour", minutes // 60)
        threshold = {"unit": unit, "must_be_less_than_or_equal": amount}
    return "freshness", {"column": site.column(rule.needs[0]).stored_name, "threshold": threshold}


def _reference(site: Site, rule: ForeignKeyRule) -> tuple[str, Entry] | None:
    there, target = queries.referred_to(site, rule)
    name = target.columns[0].stored_name
    if queries.are_comparable(site, rule, target) != [True] or not _is_quotable(name):
        return None
    return "invalid", {"valid_reference_data": {"dataset": _dataset(there), "column": name}}
