"""BigQuery's spelling of the primitives. It has no lambdas, so a variable is the column of a subquery."""

import re
from functools import cache

import sqlglot
from sqlglot import exp

from lastro.engines.base import Lowerings, function
from lastro.rules import sql
from lastro.rules.primitives import Primitive
from lastro.rules.regex import respell

_CHEAP_TO_REPEAT = 150  # in nodes. BigQuery gives up on planning a query with very many subqueries.


def spelled(shape: str, /, **parts: exp.Expr) -> exp.Expr:
    """Fills the `@name` holes of a fixed piece of BigQuery's SQL."""
    tree = exp.Paren(this=_parsed(shape).copy())
    for hole in list(tree.find_all(exp.Parameter)):
        hole.replace(sql.operand(parts[hole.name].copy()))
    return sql.operand(tree.this.pop())


@cache
def _parsed(shape: str) -> exp.Expr:
    """sqlglot would translate the functions that it knows, so it is shown each under another name."""
    disguised = re.sub(r"\b(?!STRUCT|ARRAY\(|UNNEST|EXISTS|CAST|SAFE_CAST|COUNT\()([A-Z_]+)\(", r"AS_IS_\1(", shape)
    tree = exp.Paren(this=sqlglot.parse_one(disguised, read="bigquery"))
    for call in tree.find_all(exp.Anonymous):
        call.set("this", call.name.removeprefix("AS_IS_"))
    parsed: exp.Expr = tree.this.pop()
    return parsed


def _pattern(literal: exp.Expr) -> exp.Expr:
    return sql.literal(respell(literal.name, "re2"))


def _over(array: exp.Expr, variable: exp.Expr, result: exp.Expr, where: exp.Expr | None = None) -> exp.Select:
    items = exp.Unnest(expressions=[array], alias=exp.TableAlias(columns=[variable]))
    return exp.Select(expressions=[result], from_=exp.From(this=items), where=exp.Where(this=where) if where else None)


def _let(value: exp.Expr, body: exp.Expr) -> exp.Expr:
    variable = body.expressions[0]
    named = [each for each in body.this.find_all(exp.Identifier) if each.name == variable.name]
    uses = [each for each in named if not isinstance(each.parent, exp.Column)]
    if (len(uses) - 1) * sum(1 + len(each.name) // 20 for each in value.walk()) > _CHEAP_TO_REPEAT:
        bound = exp.Subquery(this=exp.Select(expressions=[exp.Alias(this=value, alias=variable)]))
        return exp.Subquery(this=exp.Select(expressions=[body.this], from_=exp.From(this=bound)))
    for use in uses:
        use.replace(sql.operand(value.copy()))
    return sql.operand(body.this)


def _has_repeats(array: exp.Expr) -> exp.Expr:
    """By grouping, since DISTINCT takes no struct."""
    return spelled(
        "EXISTS(SELECT 1 FROM UNNEST(@array) AS lastro_item WHERE lastro_item IS NOT NULL "
        "GROUP BY lastro_item HAVING COUNT(*) > 1)",
        array=array,
    )


def _node(document: exp.Expr) -> exp.Expr:
    return spelled("CASE WHEN JSON_TYPE(@document) <> 'null' THEN @document END", document=document)


def _field(node: exp.Expr, name: exp.Expr) -> exp.Expr:
    return _node(exp.Bracket(this=exp.Paren(this=node.copy()), expressions=[name]))


def _keys(node: exp.Expr) -> exp.Expr:
    # A key with an odd character comes in quotes, as in a path.
    return spelled(
        "CASE WHEN @node IS NOT NULL THEN ARRAY(SELECT CASE WHEN STARTS_WITH(lastro_key, '\"') "
        "THEN JSON_VALUE(lastro_key, '$') ELSE lastro_key END FROM UNNEST(JSON_KEYS(@node, 1)) AS lastro_key) END",
        node=node,
    )


def _each(array: exp.Expr, variable: str, value: exp.Expr) -> exp.Expr:
    items = exp.Array(expressions=[_over(array.copy(), sql.name(variable), value)])
    return sql.case([(sql.is_set(array), items)])


def _from_zone(naive: exp.Expr, zone: exp.Expr) -> exp.Expr:
    """Of an hour that a clock repeats, BigQuery takes the first pass and the other engines the second."""
    later = spelled(
        "TIMESTAMP_SUB(TIMESTAMP(DATETIME_ADD(@naive, INTERVAL 3 HOUR), @zone), INTERVAL 3 HOUR)",
        naive=naive,
        zone=zone,
    )
    return spelled(
        "CASE WHEN @naive NOT BETWEEN CAST('0001-01-02' AS DATETIME) AND CAST('9999-12-31' AS DATETIME) "
        "THEN SAFE_CAST(CAST(@naive AS STRING) || ' ' || @zone AS TIMESTAMP) "
        "WHEN DATETIME(@later, @zone) = @naive THEN @later ELSE TIMESTAMP(@naive, @zone) END",
        naive=naive,
        zone=zone,
        later=later,
    )


LOWERINGS: Lowerings = {
    Primitive.MATCHES: lambda text, pattern: function("REGEXP_CONTAINS", text, _pattern(pattern)),
    Primitive.REWRITE: lambda text, old, new: function("REGEXP_REPLACE", text, _pattern(old), new),
    Primitive.UNACCENT: lambda text: spelled(
        r"(SELECT NORMALIZE(lastro_bare) FROM (SELECT REGEXP_REPLACE(@apart, '\\p{M}', '') AS lastro_bare))",
        apart=function("NORMALIZE", text, exp.var("NFD")),
    ),
    Primitive.TITLE: lambda text: spelled(
        "CASE WHEN @text IS NOT NULL THEN ARRAY_TO_STRING(ARRAY(SELECT UPPER(SUBSTR(lastro_word, 1, 1)) "
        "|| LOWER(SUBSTR(lastro_word, 2)) FROM UNNEST(SPLIT(@text, ' ')) AS lastro_word WITH OFFSET AS lastro_at "
        "ORDER BY lastro_at), ' ') END",
        text=text,
    ),
    Primitive.IS_NAN: lambda number: function("IS_NAN", number),
    Primitive.IS_DECIMAL_NAN: lambda number: exp.false(),
    Primitive.LET: _let,
    Primitive.ANY_ITEM: lambda array, test: exp.Exists(
        this=_over(array, test.expressions[0], sql.literal(1), test.this)
    ),
    Primitive.HAS_REPEATS: _has_repeats,
    Primitive.MAP_KEYS: _keys,
    Primitive.MAP_VALUES: lambda node: _each(_keys(node), "lastro_name", _field(node, sql.name("lastro_name"))),
    Primitive.JSON_NODE: _node,
    Primitive.JSON_KIND: lambda node: function("JSON_TYPE", node),
    Primitive.JSON_FIELD: _field,
    Primitive.JSON_ITEMS: lambda node: _each(
        function("JSON_QUERY_ARRAY", node), "lastro_node", _node(sql.name("lastro_node"))
    ),
    Primitive.JSON_TEXT: lambda node: spelled(
        "CASE WHEN @node IS NOT NULL THEN COALESCE(JSON_VALUE(@node), TO_JSON_STRING(@node)) END", node=node
    ),
    Primitive.FROM_UTC: lambda naive: function("TIMESTAMP", naive),
    Primitive.FROM_ZONE: _from_zone,
}
