"""Finds the type of a value in a query. BigQuery has no one way to print or compare values of every type."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from lastro.contract.types import DataType, parse_type
from lastro.engines.base import StoredColumn
from lastro.engines.bigquery.tables import JSON
from lastro.rules.primitives import Primitive

Catalog = Callable[[exp.Table], Sequence[StoredColumn]]

_NODES = (Primitive.JSON_NODE, Primitive.JSON_FIELD)


def type_of(value: exp.Expr, catalog: Catalog) -> DataType | None:
    """`None` for what is computed in some other way, which is then a plain value."""
    match value:
        case exp.Paren() | exp.Alias() | exp.Coalesce() | exp.Max() | exp.Min():
            return type_of(value.this, catalog)
        case exp.Case():
            return type_of(value.args["ifs"][0].args["true"], catalog)
        case exp.Cast():
            return parse_type(value.to.sql("duckdb"))
        case exp.Dot():
            parent = type_of(value.this, catalog)
            field = parent.field(value.name) if parent else None
            return field[1] if field else None
        case exp.Anonymous() if value.name in _NODES:
            return JSON
        case exp.Anonymous() if value.name == Primitive.JSON_ITEMS:
            return DataType("array", item=JSON)
        case exp.Anonymous() if value.name == Primitive.LET:
            return type_of(value.expressions[1].this, catalog)
        case exp.Identifier():
            return _of_variable(value, catalog)
        case exp.Column() if select := value.find_ancestor(exp.Select):
            return _of_input(select, value.name, value.table, catalog)
    return None


def _of_variable(variable: exp.Identifier, catalog: Catalog) -> DataType | None:
    scope = variable.find_ancestor(exp.Lambda)
    while scope and scope.expressions[0].name != variable.name:
        scope = scope.find_ancestor(exp.Lambda)
    if not (scope and scope.parent):
        return None
    bound = type_of(scope.parent.expressions[0], catalog)
    return bound.item if bound and scope.parent.name == Primitive.ANY_ITEM else bound


def _of_input(select: exp.Select, name: str, qualifier: str, catalog: Catalog) -> DataType | None:
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    sources = [each.this for each in clauses if each and qualifier in ("", each.this.alias_or_name)]
    if qualifier and not sources and (outer := select.find_ancestor(exp.Select)):
        return _of_input(outer, name, qualifier, catalog)
    return next(filter(None, (_of_output(source, name, catalog) for source in sources)), None)


def _of_output(source: exp.Expr, name: str, catalog: Catalog) -> DataType | None:
    if isinstance(source, exp.Subquery | exp.SetOperation):
        return _of_output(source.this, name, catalog)
    if isinstance(source, exp.Select):
        given = next((each for each in source.expressions if each.alias_or_name == name), None)
        if given:
            return type_of(given, catalog)
        return _of_input(source, name, "", catalog) if source.is_star else None
    if not isinstance(source, exp.Table):
        return None
    if source.db:
        return next((each.type for each in catalog(source) if each.name.lower() == name.lower()), None)
    holder = source.parent
    while holder:
        for step in holder.ctes if isinstance(holder, exp.Query) else ():
            if step.alias == source.name and step is not source.find_ancestor(exp.CTE):
                return _of_output(step.this, name, catalog)
        holder = holder.parent
    return None
