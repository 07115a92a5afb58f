"""Finds the failing rows themselves: a few as samples, or all of them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlglot import exp

from lastro.check import keys
from lastro.check.dataset import ALIAS, WHOLE_LINE, Dataset, aliased
from lastro.check.measuring import Measurements, violation
from lastro.check.rule_kinds import LookupRule, ReadingRule
from lastro.contract.model import Column
from lastro.contract.types import DataType
from lastro.engines.base import Row, function, rows_of
from lastro.engines.duckdb import DuckDB
from lastro.messages import Message, reworded
from lastro.pipeline.names import FAULT
from lastro.results.check import Sample
from lastro.rules import sql
from lastro.rules.model import KeyRule, RowRule, Rule

MASK = "***"
_SENSITIVE = ("personal", "pessoa", "restri", "pii", "sensi", "sensí", "confiden", "secret", "sigil", "phi", "private")
_ABOUT_A_VALUE = re.compile(r"(?i)\b(convert|cast|casting|parse|invalid|malformed|out of range)\b")
_SAMPLE_LENGTH = 200
_FEW_RULES = 30
_LEAST_HEAD = 50_000
_HEAD_MARGIN = 5
_RULES_PER_QUERY = 200  # engines limit how deep a union may be


def is_sensitive(column: Column) -> bool:
    """Also when any part of it is, since a sample shows the whole value."""
    flag = column.custom.get("pii")
    inner = [*column.columns, *filter(None, (column.items, column.keys))]
    return (
        any(word in (column.classification or "").lower() for word in _SENSITIVE)
        or any(tag.lower() in ("pii", "personal") for tag in column.tags)
        or bool(flag and flag.value is True)
        or any(map(is_sensitive, inner))
    )


def without_values(cause: Message) -> Message:
    """An engine quotes the value that it cannot convert, and does not always say from which column."""
    said = str(cause.params.get("cause"))
    if cause.id != "engine.failed" or not _ABOUT_A_VALUE.search(said):
        return cause
    return Message("engine.failed", cause=re.sub(r"""['"].*['"]|(?<=value )\S*\d\S*""", MASK, said))


def samples(
    dataset: Dataset, rules: Sequence[RowRule | KeyRule], measured: Measurements, limit: int
) -> dict[str, list[Sample]]:
    """By rule id. A masked value never leaves the engine."""
    key = _identifying(dataset)
    plain = [rule for rule in rules if isinstance(rule, RowRule) and not isinstance(rule, LookupRule)]
    # A search for each rule stops at its first few rows. With many rules, planning them costs more than one scan.
    scanned = plain if len(plain) > _FEW_RULES and isinstance(dataset.engine, DuckDB) else []
    found = _by_one_scan(dataset, scanned, key, limit) if scanned else {}
    searched = [rule for rule in rules if rule.id not in found]
    heads = {rule.id: _head(measured, rule, limit) for rule in searched if rule.id in measured.suspects}
    for start in range(0, len(searched), _RULES_PER_QUERY):
        found |= _by_searches(dataset, searched[start : start + _RULES_PER_QUERY], key, measured, limit, heads)
    if short := [r for r in rules if heads.get(r.id) and len(found.get(r.id, ())) < limit]:
        found |= _by_searches(dataset, short, key, measured, limit, {})
    keyless = {rule.id for rule in rules if rule.kind == "shape"}  # a row with no cells has no key to show
    return {
        rule_id: [
            Sample(value, {} if rule_id in keyless else dict(zip(key, parts, strict=True)), file, line)
            for file, line, value, *parts in rows
        ]
        for rule_id, rows in found.items()
    }


def _by_one_scan(dataset: Dataset, rules: Sequence[RowRule], key: Sequence[str], limit: int) -> dict[str, list[Row]]:
    def first_few(rule: RowRule) -> exp.Expr:
        fields = [exp.PropertyEQ(this=each.args["alias"], expression=each.this) for each in _shown(dataset, rule, key)]
        failing = sql.case([(violation(dataset, rule), exp.Struct(expressions=fields))])
        return function("min", failing, sql.literal(limit))

    [lists] = dataset.engine.fetch(dataset.select(sql.named(first_few(r), f"m{at}") for at, r in enumerate(rules)))
    return {rule.id: [tuple(row.values()) for row in rows or ()] for rule, rows in zip(rules, lists, strict=True)}


def _head(measured: Measurements, rule: Rule, limit: int) -> int | None:
    """How many of a large table's first rows should hold enough repeats of a key, even if those are scattered."""
    rows, surplus = measured.rows or 0, measured.figures[rule.id]
    head = max(_LEAST_HEAD, math.ceil(rows * math.sqrt(_HEAD_MARGIN * limit / surplus)))
    return head if head <= rows // 4 else None


def _by_searches(
    dataset: Dataset,
    rules: Sequence[RowRule | KeyRule],
    key: Sequence[str],
    measured: Measurements,
    limit: int,
    heads: Mapping[str, int | None],
) -> dict[str, list[Row]]:
    searches = []
    for at, rule in enumerate(rules):
        columns = [sql.named(sql.literal(at), "rule"), *_shown(dataset, rule, key)]
        if isinstance(rule, RowRule):
            search = dataset.select(columns, violation(dataset, rule))
        else:
            candidates = measured.suspects.get(rule.id) or keys.has_key(dataset, rule)
            surplus = sql.named(_is_surplus(dataset, rule), "surplus")
            ranked = dataset.select([*columns, surplus], candidates, head=heads.get(rule.id))
            search = sql.select((sql.column(each.alias) for each in columns), ranked, sql.column("surplus"))
            search.order_by(*(sql.column(each.alias) for each in columns[1:4]), copy=False)
        searches.append(exp.Subquery(this=search.limit(limit, copy=False)))
    query = exp.union(*searches, distinct=False, copy=False) if searches[1:] else searches[0].this
    found: dict[str, list[Row]] = {}
    for row in dataset.engine.fetch(query):
        found.setdefault(rules[row[0]].id, []).append(row[1:])
    return found


def _identifying(dataset: Dataset) -> list[str]:
    table = dataset.table
    key = table.primary_key or [column for column in table.columns if "unique" in column.constraints][:1]
    return [column.name for column in key if column.name in dataset.stored_names]


def _shown(dataset: Dataset, rule: RowRule | KeyRule, key: Sequence[str]) -> list[exp.Expr]:
    """A sample's columns: the file, the line, the value and the parts of the key."""

    def masked(text: exp.Expr, names: Sequence[str]) -> exp.Expr:
        if any(is_sensitive(column) for name in names if (column := dataset.table.column(name))):
            return sql.case([(sql.is_set(text), sql.literal(MASK))])
        return sql.template("SUBSTRING(:text, 1, :length)", text=text, length=_SAMPLE_LENGTH)

    if isinstance(rule, ReadingRule):
        shown = [masked(rule.shown, rule.needs)]
    elif isinstance(rule, KeyRule):
        shown = [masked(sql.as_text(part), [name]) for part, name in zip(rule.key, rule.needs, strict=True)]
    else:
        shown = [masked(_text(dataset, name), [name]) for name in rule.needs]
    if shown[1:]:
        pieces = [piece for text in shown for piece in (sql.literal(", "), sql.coalesce([text, sql.literal("null")]))]
        shown = [sql.concat(pieces[1:])]
    columns = [*_place(dataset), sql.as_text(shown[0]), *(masked(_text(dataset, name), [name]) for name in key)]
    return [sql.named(column, f"s{at}") for at, column in enumerate(columns)]


class FailingRow(NamedTuple):
    file: str | None
    line: int | None
    broken: list[RowRule | KeyRule]
    values: Mapping[str, str | None]  # as text
    unsplit: Message | None  # where it has no cells: why, and its whole text


def failing_rows(dataset: Dataset, rules: Sequence[RowRule | KeyRule]) -> Iterator[FailingRow]:
    """Each row that breaks any of the rules."""
    names = list(dataset.stored_names)
    faults = [sql.column(name) if dataset.faulty else sql.as_text(exp.Null()) for name in (FAULT, WHOLE_LINE)]
    marks = [
        sql.case([(_breaks(dataset, rule), sql.literal(f"{at} "))], sql.literal("")) for at, rule in enumerate(rules)
    ]
    columns = [*_place(dataset), sql.concat(marks), *faults, *(_text(dataset, name) for name in names)]
    marked = dataset.select(sql.named(column, f"s{at}") for at, column in enumerate(columns))
    query = sql.select([exp.Star()], aliased(marked, ALIAS), sql.template(":marks <> ''", marks=sql.column("s2")))
    for batch in dataset.engine.stream(query.order_by(sql.column("s0"), sql.column("s1")) if dataset.line else query):
        for file, line, positions, fault, text, *values in rows_of(batch):
            broken = [rules[int(at)] for at in positions.split()]
            unsplit = Message("check.unsplit_row", fault=reworded(fault), text=text) if fault else None
            yield FailingRow(file, line, broken, dict(zip(names, values, strict=True)), unsplit)


def _breaks(dataset: Dataset, rule: RowRule | KeyRule) -> exp.Expr:
    if isinstance(rule, RowRule):
        return violation(dataset, rule)
    return sql.all_of([keys.has_key(dataset, rule), _is_surplus(dataset, rule)])


def _is_surplus(dataset: Dataset, rule: KeyRule) -> exp.Expr:
    """Every row of a key but its first."""
    order = [exp.Ordered(this=part.copy()) for part in (dataset.file, dataset.line) if part]
    rank = exp.Window(
        this=exp.RowNumber(),
        partition_by=[*(part.copy() for part in rule.key), *([keys.has_key(dataset, rule)] * bool(dataset.unreadable))],
        order=exp.Order(expressions=order) if order else None,
    )
    return sql.template(":rank > 1", rank=rank)


def _place(dataset: Dataset) -> list[exp.Expr]:
    return [dataset.file or sql.as_text(exp.Null()), dataset.line or sql.cast(exp.Null(), DataType("integer"))]


def _text(dataset: Dataset, name: str) -> exp.Expr:
    """A value as text or, where it did not parse, as it was written."""
    text = sql.as_text(sql.column(name))
    return sql.coalesce([text, dataset.written[name]]) if name in dataset.written else text
