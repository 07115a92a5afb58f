"""The generic tests that lastro runs itself, each as the number of rows that its macro's query would return.

The numbers are dbt's and not ODCS's: `unique` counts the values that repeat, and `accepted_values` the distinct
values that are not accepted.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeAlias

from sqlglot import exp

from lastro.dbt import fragments
from lastro.dbt.fragments import UnfusableError
from lastro.dbt.suite import DbtTest
from lastro.dbt.verdicts import can_judge
from lastro.rules import sql

_MOST_VALUES = 100
_KNOWN_CONFIG = {
    *("enabled", "severity", "warn_if", "error_if", "where", "fail_calc", "materialized"),
    *("alias", "schema", "database", "tags", "meta", "group", "description", "static_analysis"),  # change no count
}


@dataclass(frozen=True)
class Aggregate:
    failures: exp.Expr


@dataclass(frozen=True)
class Repeats:
    """The keys that more than one of the chosen rows has."""

    key: tuple[exp.Expr, ...]
    among: exp.Expr


@dataclass(frozen=True)
class Orphans:
    """The chosen rows whose value the parent lacks."""

    column: exp.Expr
    among: exp.Expr
    parent: exp.Table
    field: exp.Expr


Measure: TypeAlias = Aggregate | Repeats | Orphans


@dataclass(frozen=True)
class FusedTest:
    test: DbtTest
    table: exp.Table
    measure: Measure


def fused(test: DbtTest, dialect: str) -> FusedTest | None:
    """`None` when anything about the test is unknown."""
    build = _BUILDERS.get(test.kind)
    is_plain = all(key in _KNOWN_CONFIG or value is False for key, value in test.config.items())
    counts_rows = test.config.get("fail_calc", "count(*)") == "count(*)"
    if not (build and test.is_standard and "model" in test.relations and is_plain and counts_rows and can_judge(test)):
        return None
    try:
        inspect.signature(build).bind(None, **test.arguments)
    except TypeError:  # an argument too many or too few
        return None
    try:
        rows = _Rows(test, dialect).where(test.config.get("where"))
        return FusedTest(test, fragments.table(test.relations["model"], dialect), build(rows, **test.arguments))
    except UnfusableError:
        return None


@dataclass(frozen=True)
class _Rows:
    """The rows that a test looks at."""

    test: DbtTest
    dialect: str
    filters: tuple[exp.Expr, ...] = ()

    def where(self, text: object) -> _Rows:
        added = (fragments.condition(text, self.dialect),) if text else ()
        return _Rows(self.test, self.dialect, self.filters + added)

    def column(self, text: object) -> exp.Expr:
        return fragments.column(text, self.dialect)

    def value(self, text: object) -> exp.Expr:
        return fragments.value(text, self.dialect)

    def having(self, *conditions: exp.Expr) -> exp.Expr:
        return sql.all_of(map(sql.operand, (*self.filters, *conditions)))

    def only(self, value: exp.Expr, *conditions: exp.Expr) -> exp.Expr:
        """The value, or null on any other row, so that an aggregate passes over it."""
        return sql.case([(self.having(*conditions), value)]) if self.filters or conditions else value.copy()

    def count(self, *conditions: exp.Expr) -> exp.Expr:
        return exp.Count(this=self.only(sql.literal(1), *conditions))

    def distinct(self, value: exp.Expr, *conditions: exp.Expr) -> exp.Expr:
        return exp.Count(this=exp.Distinct(expressions=[self.only(value, *conditions)]))

    def breaking(self, demand: exp.Expr) -> Aggregate:
        return Aggregate(self.count(sql.negated(demand)))

    def within(self, value: exp.Expr, low: object, high: object, strictly: bool) -> exp.Expr:
        shapes = (":value > :bound", ":value < :bound") if strictly else (":value >= :bound", ":value <= :bound")
        ends = [(shape, end) for shape, end in zip(shapes, (low, high), strict=True) if end is not None]
        if not ends:
            raise UnfusableError
        return sql.all_of(sql.template(shape, value=value, bound=self.value(end)) for shape, end in ends)

    def values(self, listed: object, quote: object) -> list[exp.Expr]:
        texts = [fragments.written(each) for each in _list(listed)]
        if not _flag(quote):
            return [self.value(text) for text in texts]
        if any("'" in text for text in texts):  # the macros do not escape it
            raise UnfusableError
        return [sql.literal(text) for text in texts]

    def key(self, columns: object, quote: object) -> tuple[exp.Expr, ...]:
        names = [fragments.written(each) for each in _list(columns)]
        return tuple(self.column(f'"{name}"' if _flag(quote) else name) for name in names)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise UnfusableError
    return value


def _list(value: object) -> list[object]:
    if not isinstance(value, list) or not value:
        raise UnfusableError
    return value


def _one_if(condition: exp.Expr) -> Aggregate:
    return Aggregate(sql.case([(condition, sql.literal(1))], sql.literal(0)))


def _not_null(rows: _Rows, /, column_name: object) -> Measure:
    return Aggregate(rows.count(sql.is_null(rows.column(column_name))))


def _unique(rows: _Rows, /, column_name: object) -> Measure:
    column = rows.column(column_name)
    return Repeats((column,), rows.having(sql.is_set(column)))


def _listed(shape: str, rows: _Rows, /, column_name: object, values: object, quote: object = True) -> Measure:
    column = rows.column(column_name)
    return Aggregate(rows.distinct(column, sql.template(shape, column=column, listed=rows.values(values, quote))))


def _relationships(rows: _Rows, /, column_name: object, to: object, field: object) -> Measure:
    if "to" not in rows.test.relations:
        raise UnfusableError
    column, parent = rows.column(column_name), fragments.table(rows.test.relations["to"], rows.dialect)
    return Orphans(column, rows.having(sql.is_set(column)), parent, rows.column(field))


def _accepted_range(
    rows: _Rows, /, column_name: object, min_value: object = None, max_value: object = None, inclusive: object = True
) -> Measure:
    return rows.breaking(rows.within(rows.column(column_name), min_value, max_value, not _flag(inclusive)))


def _expression_is_true(rows: _Rows, /, expression: object, column_name: object = None) -> Measure:
    # On a column the expression is only the rest of one, such as `> 0`, so the two can be read only together.
    pieces = [fragments.written(piece) for piece in (column_name, expression) if piece is not None]
    return rows.breaking(fragments.condition(" ".join(pieces), rows.dialect))


def _not_empty_string(rows: _Rows, /, column_name: object, trim_whitespace: object = True) -> Measure:
    shape = "TRIM(:column) = ''" if _flag(trim_whitespace) else ":column = ''"
    return Aggregate(rows.count(sql.template(shape, column=rows.column(column_name))))


def _unique_combination(rows: _Rows, /, combination_of_columns: object, quote_columns: object = False) -> Measure:
    return Repeats(rows.key(combination_of_columns, quote_columns), rows.having())


def _at_least_one(rows: _Rows, /, column_name: object) -> Measure:
    return _one_if(sql.template(":count = 0", count=exp.Count(this=rows.only(rows.column(column_name)))))


def _not_constant(rows: _Rows, /, column_name: object) -> Measure:
    return _one_if(sql.template(":count = 1", count=rows.distinct(rows.column(column_name))))


def _not_null_proportion(rows: _Rows, /, column_name: object, at_least: object, at_most: object = 1) -> Measure:
    filled = rows.count(sql.is_set(rows.column(column_name)))
    total = sql.template("CAST(NULLIF(:count, 0) AS DECIMAL(28, 6))", count=rows.count())
    share = exp.Div(this=filled, expression=total, typed=True)
    low, high = rows.value(at_least), rows.value(at_most)
    return _one_if(sql.template(":share < :low OR :share > :high", share=share, low=low, high=high))


def _each_is(shape: str, rows: _Rows, /, column_name: object, row_condition: object = None) -> Measure:
    return rows.where(row_condition).breaking(sql.template(shape, column=rows.column(column_name)))


def _each_between(
    shape: str,
    rows: _Rows,
    /,
    column_name: object,
    min_value: object = None,
    max_value: object = None,
    row_condition: object = None,
    strictly: object = False,
) -> Measure:
    value = sql.template(shape, column=rows.column(column_name))
    return rows.where(row_condition).breaking(rows.within(value, min_value, max_value, _flag(strictly)))


def _lengths_equal(rows: _Rows, /, column_name: object, value: object, row_condition: object = None) -> Measure:
    demand = sql.template("LENGTH(:column) = :value", column=rows.column(column_name), value=rows.value(value))
    return rows.where(row_condition).breaking(demand)


def _pair_greater(
    rows: _Rows,
    /,
    column_A: object,  # noqa: N803 (the macro's own names)
    column_B: object,  # noqa: N803
    or_equal: object = False,
    row_condition: object = None,
) -> Measure:
    demand = sql.template(":a >= :b" if _flag(or_equal) else ":a > :b", a=rows.value(column_A), b=rows.value(column_B))
    return rows.where(row_condition).breaking(demand)


def _matches(rows: _Rows, column_name: object, value_set: object, quote_values: object) -> list[exp.Expr]:
    values = rows.values(value_set, quote_values)
    if len(values) > _MOST_VALUES or not (quote_values or all(value.is_number for value in values)):
        raise UnfusableError
    column = rows.column(column_name)
    return [sql.template(":a = :b", a=column, b=sql.as_text(each) if quote_values else each) for each in values]


def _in_set(
    rows: _Rows, /, column_name: object, value_set: object, quote_values: object = True, row_condition: object = None
) -> Measure:
    """Unlike in `accepted_values`, a null is not in the set."""
    return rows.where(row_condition).breaking(
        sql.holds(sql.any_of(_matches(rows, column_name, value_set, quote_values)))
    )


def _not_in_set(
    rows: _Rows, /, column_name: object, value_set: object, quote_values: object = True, row_condition: object = None
) -> Measure:
    """The macro joins, so a row counts once for each value that it equals."""
    counts = map(rows.where(row_condition).count, _matches(rows, column_name, value_set, quote_values))
    return Aggregate(reduce(lambda total, count: exp.Add(this=total, expression=count), counts))


def _compound_unique(
    rows: _Rows,
    /,
    column_list: object,
    quote_columns: object = False,
    ignore_row_if: object = "all_values_are_missing",
    row_condition: object = None,
) -> Measure:
    key, chosen = rows.key(column_list, quote_columns), rows.where(row_condition)
    combine = {"all_values_are_missing": sql.any_of, "any_value_is_missing": sql.all_of}.get(str(ignore_row_if))
    # The macro puts no parentheses around the condition, so its own AND would split an OR.
    if combine is None or (row_condition and isinstance(chosen.filters[-1], exp.Or)):
        raise UnfusableError
    return Repeats(key, chosen.having(combine(map(sql.is_set, key))))


def _values_unique(rows: _Rows, /, column_name: object, row_condition: object = None) -> Measure:
    return _compound_unique(rows, [column_name], row_condition=row_condition)


def _row_count_between(
    rows: _Rows,
    /,
    min_value: object = None,
    max_value: object = None,
    row_condition: object = None,
    strictly: object = False,
) -> Measure:
    return _one_if(sql.negated(rows.within(rows.where(row_condition).count(), min_value, max_value, _flag(strictly))))


def _statistic_between(
    shape: str,
    rows: _Rows,
    /,
    column_name: object,
    min_value: object = None,
    max_value: object = None,
    row_condition: object = None,
    strictly: object = False,
) -> Measure:
    statistic = sql.template(shape, column=rows.where(row_condition).only(rows.column(column_name)))
    return _one_if(sql.negated(rows.within(statistic, min_value, max_value, _flag(strictly))))


_BUILDERS: dict[str, Callable[..., Measure]] = {
    "not_null": _not_null,
    "unique": _unique,
    "accepted_values": partial(_listed, "NOT :column IN (:listed)"),
    "relationships": _relationships,
    "dbt_utils.accepted_range": _accepted_range,
    "dbt_utils.at_least_one": _at_least_one,
    "dbt_utils.expression_is_true": _expression_is_true,
    "dbt_utils.not_accepted_values": partial(_listed, ":column IN (:listed)"),
    "dbt_utils.not_constant": _not_constant,
    "dbt_utils.not_empty_string": _not_empty_string,
    "dbt_utils.not_null_proportion": _not_null_proportion,
    "dbt_utils.unique_combination_of_columns": _unique_combination,
    "dbt_expectations.expect_column_max_to_be_between": partial(_statistic_between, "MAX(:column)"),
    "dbt_expectations.expect_column_mean_to_be_between": partial(_statistic_between, "AVG(:column)"),
    "dbt_expectations.expect_column_min_to_be_between": partial(_statistic_between, "MIN(:column)"),
    "dbt_expectations.expect_column_pair_values_A_to_be_greater_than_B": _pair_greater,
    "dbt_expectations.expect_column_value_lengths_to_be_between": partial(_each_between, "LENGTH(:column)"),
    "dbt_expectations.expect_column_value_lengths_to_equal": _lengths_equal,
    "dbt_expectations.expect_column_values_to_be_between": partial(_each_between, ":column"),
    "dbt_expectations.expect_column_values_to_be_in_set": _in_set,
    "dbt_expectations.expect_column_values_to_be_null": partial(_each_is, ":column IS NULL"),
    "dbt_expectations.expect_column_values_to_be_unique": _values_unique,
    "dbt_expectations.expect_column_values_to_not_be_in_set": _not_in_set,
    "dbt_expectations.expect_column_values_to_not_be_null": partial(_each_is, ":column IS NOT NULL"),
    "dbt_expectations.expect_compound_columns_to_be_unique": _compound_unique,
    "dbt_expectations.expect_table_row_count_to_be_between": _row_count_between,
}
FUSED_KINDS = frozenset(_BUILDERS)
