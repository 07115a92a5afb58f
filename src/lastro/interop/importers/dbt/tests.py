"""A dbt test as the ODCS that means the same. One that has no such ODCS raises the reason."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from lastro.interop.dbt_marks import marks_of, unpacked
from lastro.interop.importers.dbt.draft import Imported, add
from lastro.interop.importers.dbt.project import Json
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.queries import known_dialect

_JINJA = re.compile(r"\{[{%#]")
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_USUAL = {"fail_calc": "count(*)", "error_if": "!=0", "warn_if": "!=0"}
_NARROWING = ("row_condition", "group_by", "group_by_columns", "from_condition", "to_condition", "flags")
_BEYOND = {"minimum": "<", "maximum": ">", "exclusiveMinimum": "<=", "exclusiveMaximum": ">="}


def add_test(table: Imported, test: Json) -> None:
    generic, marks = test.get("test_metadata") or {}, marks_of(test)
    arguments = {key: value for key, value in generic.get("kwargs", {}).items() if key != "model"}
    if "odcs" in marks:
        column = arguments.get("column_name") if marks.get("of") != "table" else None
        _restore(
            table, table.column(column) if column else table.entry, unpacked(marks["odcs"], table.entry.location.path)
        )
        return
    config = test.get("config") or {}
    name = ".".join(filter(None, (generic.get("namespace"), generic.get("name")))).removeprefix("dbt.")
    if name not in _READERS:
        raise LastroError(Message("dbt_import.no_counterpart"))
    if config.get("where") or any(map(arguments.get, _NARROWING)):
        raise LastroError(Message("dbt_import.some_rows"))
    if _JINJA.search(
        str({key: value for key, value in arguments.items() if key not in ("to", "column_name")}.values())
    ):
        raise LastroError(Message("dbt_import.computed"))
    is_warning = str(config.get("severity", "error")).lower() == "warn"
    test_read = _Test(table, test, arguments, is_warning, 0 if marks else _tolerance(name, config, is_warning))
    try:
        _READERS[name](test_read)
        if test_read.tolerance and not is_warning:  # below the limit of an error, dbt still warns
            _READERS[name](replace(test_read, is_warning=True, tolerance=_tolerance(name, config, True)))
    except (KeyError, TypeError):  # an argument is missing, or is not what the test takes
        raise LastroError(Message("dbt_import.no_counterpart")) from None


def _restore(table: Imported, holder: Json, piece: Json) -> None:
    """One of lastro's own tests holds what declared its rule."""
    table.levels += piece.pop("slaProperties", [])
    for key, value in piece.items():
        if key in ("quality", "relationships"):
            holder.setdefault(key, []).extend(value)
        else:
            holder[key] = holder.get(key, {}) | value if isinstance(value, dict) else value


def _tolerance(name: str, config: Json, is_warning: bool) -> int:
    """Only `not_null` counts rows as lastro does. The others count distinct values."""
    said = {key: "".join(str(config.get(key) or usual).lower().split()) for key, usual in _USUAL.items()}
    limit = said["warn_if" if is_warning else "error_if"]
    if said["fail_calc"] == _USUAL["fail_calc"]:
        if limit in ("!=0", "<>0", ">0", ">=1"):
            return 0
        if name == "not_null" and (found := re.fullmatch(r">(=?)([0-9]{1,18})", limit)):
            return int(found[2]) - len(found[1])
    raise LastroError(Message("dbt_import.own_limit"))


def counting(condition: str, table: Imported, *, holds: bool) -> Json:
    """The rule that no row fails, or else meets, a condition in the warehouse's SQL."""
    dialect = known_dialect(table.project.manifest.adapter)
    try:
        tree = sqlglot.parse_one(condition, read=dialect, into=exp.Condition)
    except (SqlglotError, RecursionError):
        raise LastroError(Message("dbt_import.unread_sql", text=condition)) from None
    query = sql.select(
        [sql.template("COUNT(*)")], exp.Table(this=exp.var("{object}")), sql.negated(tree) if holds else tree
    )
    return {"type": "sql", "query": query.sql(dialect, comments=False), "mustBe": 0}


@dataclass(frozen=True)
class _Test:
    table: Imported
    node: Json
    arguments: Json
    is_warning: bool
    tolerance: int

    @property
    def column(self) -> Json:
        return self.table.column(self.arguments["column_name"])

    def rule(self, holder: Json, rule: Json) -> None:
        add(holder, "quality", rule | ({"severity": "warning"} if self.is_warning else {}))

    def metric(self, holder: Json, name: str, **arguments: Any) -> None:
        limit = {"mustBeLessOrEqualTo": self.tolerance} if self.tolerance else {"mustBe": 0}
        self.rule(holder, {"metric": name, **({"arguments": arguments} if arguments else {}), **limit})

    def flag(self, key: str, metric: str) -> None:
        if self.is_warning or self.tolerance:
            self.metric(self.column, metric)
        else:
            self.column[key] = True

    def never(self, shape: str, **parts: Any) -> None:
        """Forbids the rows that meet a condition on `:value`."""
        stored = self.column.get("physicalName") or self.column["name"]
        value = sql.column(stored) if self.arguments["column_name"][0] in '"`' else exp.column(stored)
        condition = sql.template(shape, value=value, **parts).sql(known_dialect(self.table.project.manifest.adapter))
        self.rule(self.column, counting(condition, self.table, holds=False))

    def values(self, key: str, quote: str) -> list[Any]:
        """Without quotes each is SQL, and with them it is the inside of a string."""
        listed = list(self.arguments[key])
        if self.arguments.get(quote, True):
            return [each.replace("''", "'") if isinstance(each, str) else each for each in listed]
        return [_constant(each) for each in listed]

    def option(self, key: str, value: Any, types: tuple[str, ...], shape: str) -> None:
        """An option of the type where there can be one, and else a query."""
        column = self.column
        if self.is_warning or column.get("logicalType") not in types or key in column.get("logicalTypeOptions", ()):
            self.never(shape, limit=value)
        else:
            column.setdefault("logicalTypeOptions", {})[key] = value

    def ends(self) -> list[Any]:
        given = (self.arguments.get(key) for key in ("min_value", "max_value"))
        return [None if each is None else _constant(each) for each in given]


def _constant(value: Any) -> Any:
    """Of an argument that the test pastes into SQL."""
    if isinstance(value, int | Decimal):
        return value
    if re.fullmatch(_NUMBER, value.strip()):
        return Decimal(value) if "." in value else int(value)
    if re.fullmatch(r"'(?:[^'\\]|'')*'", value):
        return value[1:-1].replace("''", "'")
    raise LastroError(Message("dbt_import.computed"))


def _bounds(test: _Test, is_strict: bool) -> None:
    keys = ("exclusiveMinimum", "exclusiveMaximum") if is_strict else ("minimum", "maximum")
    for key, end in zip(keys, test.ends(), strict=True):
        types = ("date", "timestamp", "time") if isinstance(end, str) else ("integer", "number")
        if end is not None:
            test.option(key, end, types, f":value {_BEYOND[key]} :limit")


def _lengths(test: _Test, low: Any, high: Any) -> None:
    strict = bool(test.arguments.get("strictly"))
    if low is not None:
        test.option("minLength", low + strict, ("string",), "LENGTH(:value) < :limit")
    if high is not None:
        test.option("maxLength", high - strict, ("string",), "LENGTH(:value) > :limit")


def _row_count(test: _Test) -> None:
    tail = "Than" if test.arguments.get("strictly") else "OrEqualTo"
    for side, end in zip(("Greater", "Less"), test.ends(), strict=True):
        if end is not None:
            test.rule(test.table.entry, {"metric": "rowCount", f"mustBe{side}{tail}": end})


def _key(test: _Test, argument: str) -> None:
    names = [test.table.column(name)["name"] for name in test.arguments[argument]]
    if test.arguments.get("ignore_row_if", "all_values_are_missing") != "all_values_are_missing":
        raise LastroError(Message("dbt_import.some_rows"))
    test.metric(test.table.entry, "duplicateValues", properties=names)


def _expression(test: _Test) -> None:
    condition = " ".join(filter(None, (test.arguments.get("column_name"), test.arguments["expression"])))
    test.rule(test.table.entry, counting(condition, test.table, holds=True))


def _proportion(test: _Test) -> None:
    limits = {
        "mustBeLessOrEqualTo": test.arguments["at_least"],
        "mustBeGreaterOrEqualTo": test.arguments.get("at_most", 1),
    }
    for operator, share in limits.items():
        nulls = (1 - _constant(share)) * 100
        if nulls or "Less" in operator:
            test.rule(test.column, {"metric": "nullValues", "unit": "percent", operator: nulls})


def _only_errors(test: _Test) -> Imported:
    if test.is_warning:
        raise LastroError(Message("dbt_import.only_warns"))
    return test.table


def _relationship(test: _Test) -> None:
    given = test.arguments
    _only_errors(test).refer([given["column_name"]], given["to"], [given["field"]], test.node)


def _recent(test: _Test, column: str) -> None:
    _only_errors(test).fresh(test.arguments[column], _constant(test.arguments["interval"]), test.arguments["datepart"])


def _not_blank(test: _Test) -> None:
    test.never("TRIM(:value) = ''" if test.arguments.get("trim_whitespace", True) else ":value = ''")


_VALUES, _TABLE = "dbt_expectations.expect_column_values_to_", "dbt_expectations.expect_table_"
_READERS: dict[str, Callable[[_Test], object]] = {
    **dict.fromkeys(("not_null", _VALUES + "not_be_null"), lambda t: t.flag("required", "nullValues")),
    **dict.fromkeys(("unique", _VALUES + "be_unique"), lambda t: t.flag("unique", "duplicateValues")),
    **dict.fromkeys(("relationships", "dbt_utils.relationships_where"), _relationship),
    "accepted_values": lambda t: t.metric(t.column, "invalidValues", validValues=t.values("values", "quote")),
    "dbt_utils.not_accepted_values": lambda t: t.never(":value IN (:listed)", listed=t.values("values", "quote")),
    "dbt_utils.accepted_range": lambda t: _bounds(t, not t.arguments.get("inclusive", True)),
    "dbt_utils.unique_combination_of_columns": lambda t: _key(t, "combination_of_columns"),
    "dbt_utils.expression_is_true": _expression,
    "dbt_utils.not_null_proportion": _proportion,
    "dbt_utils.not_empty_string": _not_blank,
    "dbt_utils.at_least_one": lambda t: t.rule(
        t.column, {"metric": "nullValues", "unit": "percent", "mustBeLessThan": 100}
    ),
    "dbt_utils.recency": lambda t: _recent(t, "field"),
    _VALUES + "be_between": lambda t: _bounds(t, bool(t.arguments.get("strictly"))),
    _VALUES + "be_in_set": lambda t: t.metric(
        t.column, "invalidValues", validValues=t.values("value_set", "quote_values")
    ),
    _VALUES + "not_be_in_set": lambda t: t.never(":value IN (:listed)", listed=t.values("value_set", "quote_values")),
    _VALUES + "match_regex": lambda t: t.metric(t.column, "invalidValues", pattern=t.arguments["regex"]),
    "dbt_expectations.expect_column_to_exist": lambda t: t.column,
    "dbt_expectations.expect_column_value_lengths_to_be_between": lambda t: _lengths(t, *t.ends()),
    "dbt_expectations.expect_column_value_lengths_to_equal": lambda t: _lengths(
        t, *[_constant(t.arguments["value"])] * 2
    ),
    "dbt_expectations.expect_compound_columns_to_be_unique": lambda t: _key(t, "column_list"),
    "dbt_expectations.expect_row_values_to_have_recent_data": lambda t: _recent(t, "column_name"),
    _TABLE + "row_count_to_be_between": _row_count,
    _TABLE + "row_count_to_equal": lambda t: t.rule(
        t.table.entry, {"metric": "rowCount", "mustBe": _constant(t.arguments["value"])}
    ),
}
