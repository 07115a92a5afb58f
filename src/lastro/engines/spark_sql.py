"""Spark's SQL: its spelling of the primitives, of types and of text, and what can be read from it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError

from lastro.engines.base import ACCENTS, EngineError, Lowerings, function, inlined, lowered, printed
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.primitives import Primitive, function_of
from lastro.rules.regex import longest_for_java, respell

_UNSIGNED = {  # the bits, and a type of Spark's that holds it
    exp.DType.UTINYINT: (8, "SMALLINT"),
    exp.DType.USMALLINT: (16, "INT"),
    exp.DType.UINT: (32, "BIGINT"),
    exp.DType.UBIGINT: (64, "DECIMAL(20, 0)"),
    exp.DType.UINT128: (128, "DECIMAL(38, 0)"),
}
_STAND_INS = {
    **{kind: holder for kind, (_, holder) in _UNSIGNED.items()},
    exp.DType.INT128: "DECIMAL(38, 0)",
    exp.DType.TIME: "TEXT",
}
_QUERY_OPENERS = ("SELECT", "WITH", "FROM", "VALUES", "TABLE", "(")
_JAVA_CALLERS = ("reflect", "try_reflect", "java_method")
_PART = r"(\w+|`(?:[^`]|``)+`)"
_NAME_IN_PLAN = re.compile(rf"(?m)SubqueryAlias {_PART}\.{_PART}\.{_PART}$")


def _searched(text: exp.Expr, pattern: exp.Expr) -> list[exp.Expr]:
    """A stack overflow ends the whole executor, so a text that could cause one is an error before it is matched."""
    if most := longest_for_java(pattern.name):
        refusal = function("raise_error", sql.literal(str(Message("spark.too_long", most=most))))
        is_long = sql.template("LENGTH(:text) > :most", text=text, most=most)
        text = sql.case([(is_long, refusal)], text)
    return [text, sql.literal(respell(pattern.name, "java"))]


def _rewrite(text: exp.Expr, pattern: exp.Expr, replacement: exp.Expr) -> exp.Expr:
    def spelled(piece: re.Match[str]) -> str:
        # A digit is escaped too, or Java would take it for part of the number of a group before it.
        return f"${piece[1]}" if piece[1] else "\\" + piece[0][-1]

    java = re.sub(r"\\([0-9])|\\\\|[\\$0-9]", spelled, replacement.name)
    return function("regexp_replace", *_searched(text, pattern), sql.literal(java))


@cache
def _accented() -> tuple[str, str]:
    """Each letter that has an accent built in, and the same without it."""
    apart = ((chr(code), unicodedata.normalize("NFD", chr(code))) for code in range(0xC0, 0x2B00))
    bare = {whole: rest for whole, parts in apart if (rest := re.sub(ACCENTS, "", parts)) != parts and len(rest) == 1}
    return "".join(bare), "".join(bare.values())


def _unaccent(text: exp.Expr) -> exp.Expr:
    plain = function("translate", text, *map(sql.literal, _accented()))
    return function("regexp_replace", plain, sql.literal(ACCENTS), sql.literal(""))


def _each(array: exp.Expr, body: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    return function("transform", array, function_of("lastro_each", body))


def _title(text: exp.Expr) -> exp.Expr:
    words = _each(
        function("split", text, sql.literal(" ")),
        lambda word: sql.template("UPPER(LEFT(:word, 1)) || LOWER(SUBSTRING(:word, 2))", word=word),
    )
    return function("array_join", words, sql.literal(" "))


def _let(value: exp.Expr, body: exp.Expr) -> exp.Expr:
    return function("get", function("transform", function("array", value), body), sql.literal(0))


def _has_repeats(array: exp.Expr) -> exp.Expr:
    items = function("filter", array, function_of("lastro_each", sql.is_set))
    distinct = function("array_size", function("array_distinct", items.copy()))
    return sql.template("(:fewer < :total)", fewer=distinct, total=function("array_size", items))


def _from_utc(naive: exp.Expr) -> exp.Expr:
    return exp.Cast(this=naive, to=exp.DataType(this=exp.DType.TIMESTAMPLTZ))


def _from_zone(naive: exp.Expr, zone: exp.Expr) -> exp.Expr:
    """Of an hour that a clock repeats, Spark takes the first and the other engines the second."""
    utc, hours = sql.literal("UTC"), sql.template("INTERVAL '3' HOUR")

    def in_utc(clock: exp.Expr) -> exp.Expr:
        ahead = function("convert_timezone", zone.copy(), utc.copy(), exp.Add(this=clock.copy(), expression=hours))
        later = exp.Sub(this=ahead, expression=hours.copy())
        is_same_clock = function("convert_timezone", utc.copy(), zone.copy(), later.copy()).eq(clock)
        return sql.case([(is_same_clock, later)], function("convert_timezone", zone.copy(), utc.copy(), clock.copy()))

    return _from_utc(_let(naive, function_of("lastro_clock", in_utc)))


def _node(variant: exp.Expr) -> exp.Expr:
    return sql.case([(sql.negated(function("is_variant_null", variant.copy())), variant)])


def _unpacked(node: exp.Expr, shape: str) -> exp.Expr:
    return function("try_variant_get", node, sql.literal("$"), sql.literal(shape))


def _json_kind(node: exp.Expr) -> exp.Expr:
    schema = function("schema_of_variant", node)
    return exp.Lower(this=function("substring_index", schema, sql.literal("<"), sql.literal(1)))


_LOWERINGS: Lowerings = {
    Primitive.MATCHES: lambda text, pattern: function("regexp_like", *_searched(text, pattern)),
    Primitive.REWRITE: _rewrite,
    Primitive.UNACCENT: _unaccent,
    Primitive.TITLE: _title,
    Primitive.IS_NAN: lambda number: function("isnan", number),
    Primitive.IS_DECIMAL_NAN: lambda number: exp.false(),
    Primitive.LET: _let,
    Primitive.ANY_ITEM: lambda array, test: function("exists", array, test),
    Primitive.HAS_REPEATS: _has_repeats,
    Primitive.MAP_KEYS: lambda pairs: function("map_keys", pairs),
    Primitive.MAP_VALUES: lambda pairs: function("map_values", pairs),
    Primitive.JSON_NODE: _node,
    Primitive.JSON_KIND: _json_kind,
    Primitive.JSON_FIELD: lambda node, name: _node(
        function("try_element_at", _unpacked(node, "map<string, variant>"), name)
    ),
    Primitive.JSON_ITEMS: lambda node: _each(_unpacked(node, "array<variant>"), _node),
    Primitive.JSON_TEXT: sql.as_text,
    Primitive.FROM_UTC: _from_utc,
    Primitive.FROM_ZONE: _from_zone,
}


def render(tree: exp.Expr, *, pretty: bool = False) -> str:
    root = exp.Paren(this=lowered(inlined(tree), _LOWERINGS))
    for node in reversed(list(root.find_all(exp.Cast, exp.ArraySize, exp.Window, exp.Literal, bfs=True))):
        if (spelled := _respelled(node)) is not node:
            node.replace(spelled)
    return printed(root.this, "spark", pretty=pretty)


def _respelled(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Cast):
        return _cast(node)
    if isinstance(node, exp.ArraySize):  # `size` may be -1 for a null
        return function("array_size", node.this)
    if isinstance(node, exp.Window) and isinstance(node.this, exp.RowNumber) and not node.args.get("order"):
        node.set("order", exp.Order(expressions=[exp.Ordered(this=exp.true())]))
    if node.is_string and not node.name.isprintable():  # sqlglot writes `\a` and `\v`, which to Spark are letters
        escaped = re.sub(r"[\x00-\x1f\\']", lambda found: f"\\u{ord(found[0]):04X}", node.name)
        return exp.Var(this=f"'{escaped}'")
    return node


def _cast(node: exp.Cast) -> exp.Expr:
    to = node.args["to"]
    if isinstance(node, exp.TryCast):
        node.args.setdefault("safe", True)  # without it, sqlglot prints a plain CAST
    if any(part.this == exp.DType.JSON for part in to.find_all(exp.DataType)):
        raise EngineError(Message("spark.no_json"))
    kind = to.this
    if kind == exp.DType.TIME and not isinstance(node.this, exp.Null):
        # Spark's TIME is off unless asked for. As `HH:mm:ss.f` text, times compare as they should.
        node.set("this", sql.concat([sql.literal("2000-01-01 "), sql.as_text(node.this)]))
        node.set("to", exp.DataType(this=exp.DType.TIMESTAMPNTZ))
        return function("substring", sql.as_text(node), sql.literal(len("2000-01-01 ") + 1))
    for part in list(to.find_all(exp.DataType)):
        if part.this in _STAND_INS:
            part.replace(exp.DataType.build(_STAND_INS[part.this]))
    if kind in _UNSIGNED and node.args.get("safe"):
        most = min(2 ** _UNSIGNED[kind][0], 10**38) - 1
        return sql.template("CASE WHEN :number BETWEEN 0 AND :most THEN :number END", number=node, most=most)
    return node


def one_query(text: str) -> str:
    """The text without a final semicolon, if it is one query that starts no program and calls no Java."""
    try:
        tokens = sqlglot.tokenize(text, "spark")
    except SqlglotError:
        raise LastroError(Message("engine.one_select")) from None
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        text = text[: tokens.pop().start]
    is_several = any(token.token_type == TokenType.SEMICOLON for token in tokens)
    if is_several or not tokens or tokens[0].text.upper() not in _QUERY_OPENERS:
        raise LastroError(Message("engine.one_select"))
    for token, following in pairwise(tokens):
        is_call = token.text.lower() in _JAVA_CALLERS and following.token_type == TokenType.L_PAREN
        if is_call or (token.token_type == TokenType.USING and following.token_type != TokenType.L_PAREN):
            raise LastroError(Message("spark.runs_code", word=token.text))
    return text + "\n"


def tables_in_plan(plan: str) -> list[exp.Table]:
    """Those of a catalog. A temporary view has a shorter name."""
    names = ([part.strip("`").replace("``", "`") for part in parts] for parts in _NAME_IN_PLAN.findall(plan))
    return [sql.table(name, schema, catalog) for catalog, schema, name in names]
