"""Reads the SQL expressions of a pipeline, and points each name in them at its column."""

from dataclasses import dataclass, field
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from lastro.contract.document import Node
from lastro.contract.types import DATE, INTEGER, NAIVE, DataType, column_type
from lastro.messages import LastroError, Location, Message, did_you_mean
from lastro.pipeline import names
from lastro.pipeline.headers import normalised
from lastro.pipeline.spec import Pipeline
from lastro.rules import sql

# With any of these a rebuild would give other rows.
_UNREPEATABLE = frozenset((
    "random", "rand", "uuid", "uuidv4", "uuidv7", "gen_random_uuid", "nextval", "currval", "setseed", "getenv",
    "current_setting", "getvariable", "current_query", "txid_current", "sleep_ms", "write_log", "error", "stats",
    "json_serialize_plan",
))  # fmt: skip
_CLOCKS = {
    **dict.fromkeys(("now", "current_timestamp", "get_current_timestamp", "transaction_timestamp"), None),
    **dict.fromkeys(("localtimestamp", "current_localtimestamp"), NAIVE),
    **dict.fromkeys(("today", "current_date"), DATE),
    **dict.fromkeys(("current_time", "localtime", "current_localtime", "get_current_time"), DataType("time")),
}
_ACROSS_ROWS = (exp.AggFunc, exp.Window, exp.Query, exp.Columns, exp.Star, exp.Explode, exp.Unnest)


class Expression(NamedTuple):
    tree: exp.Expr
    text: str
    location: Location
    inputs: tuple[str, ...]  # the SQL names of the columns that it reads


def parse_sql(node: Node) -> exp.Expr:
    try:
        trees = [tree for tree in sqlglot.parse(node.text(), read="duckdb") if tree]
    except (SqlglotError, RecursionError) as error:
        near = error.errors[0].get("highlight") if isinstance(error, ParseError) and error.errors else None
        raise LastroError(
            Message("expression.syntax", text=node.text(), near=near or node.text()), node.location
        ) from None
    if len(trees) != 1:
        raise LastroError(Message("expression.not_one", text=node.text()), node.location)
    return trees[0]


def made_repeatable(tree: exp.Expr, ingested_at: exp.Expr, location: Location) -> exp.Expr:
    """The same tree, in which the clock reads the time that the row arrived."""
    root = exp.Paren(this=tree)
    for call in list(root.find_all(exp.Func)):
        name = (call.name if isinstance(call, exp.Anonymous) else call.sql_name()).lower()
        if name in _UNREPEATABLE:
            raise LastroError(Message("expression.unrepeatable", function=call.sql("duckdb").lower()), location)
        if name in _CLOCKS:
            wanted = _CLOCKS[name]
            naive = sql.cast(ingested_at, NAIVE)
            call.replace(sql.cast(naive, wanted) if wanted else ingested_at.copy())
        elif name == "age" and len(call.expressions) == 1:
            call.set("expressions", [sql.cast(ingested_at, DATE), *call.expressions])
    result: exp.Expr = root.this.pop()
    return result


@dataclass
class Scope:
    """Resolves names, and keeps those that the contract lacks."""

    pipeline: Pipeline
    source_columns: dict[str, tuple[str, Location]] = field(default_factory=dict)  # by the name in lower case
    joined_columns: dict[str, tuple[str, str, Location]] = field(default_factory=dict)  # by SQL name

    def expression(self, node: Node, deriving: str | None = None) -> Expression:
        """In its own `derive`, a column's name stands for what the file has under it."""
        tree = parse_sql(node)
        if isinstance(tree, exp.Alias | exp.Command | exp.DDL | exp.DML) or tree.find(exp.Placeholder, exp.Parameter):
            raise LastroError(Message("expression.not_one", text=node.text()), node.location)
        if across := tree.find(*_ACROSS_ROWS):
            raise LastroError(Message("expression.across_rows", part=across.sql("duckdb")), node.location)
        return self._resolved(made_repeatable(tree, sql.column("_ingested_at"), node.location), node, deriving)

    def column_or_expression(self, node: Node) -> Expression:
        """For `key` and `order_by`, where a name needs no quotes, whatever is in it."""
        text = node.text()
        if text.lower().endswith((" desc", " asc")) and not self.pipeline.table.column(text):
            raise LastroError(Message("expression.direction"), node.location)
        is_call = "(" in text and text.partition("(")[0].isidentifier()
        is_sql = is_call or "::" in text or text.startswith('"') or text.partition(".")[0] in self.pipeline.joins
        if is_sql and not self.pipeline.table.column(text):
            return self.expression(node)
        return self._resolved(sql.column(text), node, None)

    def _resolved(self, tree: exp.Expr, node: Node, deriving: str | None) -> Expression:
        root, inputs = exp.Paren(this=tree), []
        for column in list(root.find_all(exp.Column)):
            head, *path = (part.name for part in column.parts)
            if head in _comprehension_variables(column):
                continue
            join = next((name for name in self.pipeline.joins if name.lower() == head.lower()), None)
            if join and path:
                name = names.joined(join, path[0])
                self.joined_columns.setdefault(name, (join, path.pop(0), node.location))
                value: exp.Expr = sql.column(name)
            else:
                name, value = self._named(head, node.location, deriving, has_fields=bool(path))
            inputs.append(name)
            for part in path:
                value = sql.field(value, part)
            column.replace(value)
        return Expression(root.this.pop(), node.text(), node.location, tuple(dict.fromkeys(inputs)))

    def _named(self, word: str, location: Location, deriving: str | None, *, has_fields: bool) -> tuple[str, exp.Expr]:
        table = self.pipeline.table
        if word.lower() in names.META:
            return names.META[word.lower()], sql.column(names.META[word.lower()])
        alike = [column for column in table.columns if normalised(column.name) == normalised(word)]
        column = table.column(word) or (alike[0] if len(alike) == 1 and not deriving else None)
        if column:
            name = names.source(column.name) if column.name == deriving else column.name
            data_type = column_type(column)
            is_narrow = data_type.kind == "integer" and (data_type.bits or 64) < 64  # its products would overflow
            return name, sql.cast(sql.column(name), INTEGER) if is_narrow else sql.column(name)
        if has_fields:
            hint = did_you_mean(word, self.pipeline.joins)
            raise LastroError(Message("expression.unknown_table", table=word, hint=hint), location)
        spelled, _ = self.source_columns.setdefault(word.lower(), (word, location))
        return names.source(spelled), sql.column(names.source(spelled))


def _comprehension_variables(column: exp.Column) -> set[str]:
    found, node = set(), column.find_ancestor(exp.Comprehension)
    while node:
        found.add(node.expression.name)
        node = node.find_ancestor(exp.Comprehension)
    return found
