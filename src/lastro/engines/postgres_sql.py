"""PostgreSQL's spelling of the primitives, and of the casts that may fail."""

from collections.abc import Callable

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.base import ACCENTS, EngineError, Lowerings, function, inlined, lowered, printed
from lastro.messages import Message
from lastro.rules import sql
from lastro.rules.primitives import Primitive, is_shaped, let
from lastro.rules.regex import respell

_INTEGERS = {  # the bits, whether it has a sign, and a type of PostgreSQL's that holds it
    exp.DType.TINYINT: (8, True, "SMALLINT"),
    exp.DType.SMALLINT: (16, True, "SMALLINT"),
    exp.DType.INT: (32, True, "INT"),
    exp.DType.BIGINT: (64, True, "BIGINT"),
    exp.DType.INT128: (128, True, "DECIMAL(39, 0)"),
    exp.DType.UTINYINT: (8, False, "SMALLINT"),
    exp.DType.USMALLINT: (16, False, "INT"),
    exp.DType.UINT: (32, False, "BIGINT"),
    exp.DType.UBIGINT: (64, False, "DECIMAL(20, 0)"),
    exp.DType.UINT128: (128, False, "DECIMAL(39, 0)"),
}
# The length is tested apart: each count in a pattern is a state, which PostgreSQL sets up again for every row.
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_LONGEST_TEXT = 4000  # well within what `numeric` reads, whatever the exponent
_DAY = "(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-(?:0?[1-9]|1[0-2])-(?:0?[1-9]|[12][0-9]|3[01])"
_CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6}0*)?"


def _pattern(literal: exp.Expr) -> exp.Expr:
    return sql.literal(respell(literal.name, "postgres"))


def _bound(value: exp.Expr, variable: exp.Expr) -> exp.Select:
    return sql.select([exp.Alias(this=value, alias=variable)])


def _from(query: exp.Select) -> exp.From:
    return exp.From(this=exp.Subquery(this=query, alias=exp.TableAlias(this=sql.name("bound"))))


def _let(value: exp.Expr, body: exp.Expr) -> exp.Expr:
    # Without the OFFSET, the planner would paste the value into each of its uses.
    once = _bound(value, body.expressions[0]).offset(0, copy=False)
    return exp.Subquery(this=exp.Select(expressions=[body.this], from_=_from(once)))


def _any_item(array: exp.Expr, test: exp.Expr) -> exp.Expr:
    items = _from(_bound(function("unnest", array), test.expressions[0]))
    return exp.Exists(this=exp.Select(expressions=[sql.literal(1)], from_=items, where=exp.Where(this=test.this)))


def _has_repeats(array: exp.Expr) -> exp.Expr:
    repeats = sql.template("COUNT(:item) > COUNT(DISTINCT :item)", item=sql.column("item"))
    items = _from(_bound(function("unnest", array), sql.name("item")))
    return exp.Subquery(this=exp.Select(expressions=[repeats], from_=items))


def _unaccent(text: exp.Expr) -> exp.Expr:
    apart = function("normalize", text, exp.var("NFD"))
    return function("normalize", function("regexp_replace", apart, *map(sql.literal, (ACCENTS, "", "g"))))


def _title(text: exp.Expr) -> exp.Expr:
    word = sql.column("word")
    capital = sql.template("UPPER(LEFT(:word, 1)) || LOWER(SUBSTRING(:word, 2))", word=word)
    words = _bound(function("unnest", function("string_to_array", text.copy(), sql.literal(" "))), sql.name("word"))
    array = exp.Array(expressions=[exp.Select(expressions=[capital], from_=_from(words))])
    return sql.case([(sql.is_set(text), function("array_to_string", array, sql.literal(" ")))])


def _is_nan(number: exp.Expr) -> exp.Expr:
    return sql.template("(:number = 'NaN')", number=number)


def _matches(text: exp.Expr, pattern: exp.Expr) -> exp.Expr:
    return exp.Paren(this=exp.RegexpLike(this=sql.operand(text), expression=_pattern(pattern)))


def _node(document: exp.Expr) -> exp.Expr:
    return sql.template("NULLIF(CAST(:document AS JSONB), 'null')", document=document)


def _parts(lister: str, column: str, node: exp.Expr) -> exp.Expr:
    """What a function lists of a JSON node, as an array."""
    part = sql.column(column, "part")
    # Bound first, since the node may itself read a column named `key` or `value`.
    parts = exp.Table(this=function(lister, sql.column("node", "bound")), alias=exp.TableAlias(this=sql.name("part")))
    listed = exp.Select(
        expressions=[part if column == "key" else _node(part)],
        from_=_from(_bound(node.copy(), sql.name("node"))),
        joins=[exp.Join(this=parts)],
    )
    return sql.case([(sql.is_set(node), exp.Array(expressions=[listed]))])


_LOWERINGS: Lowerings = {
    Primitive.MATCHES: _matches,
    Primitive.REWRITE: lambda text, old, new: function("regexp_replace", text, _pattern(old), new, sql.literal("g")),
    Primitive.UNACCENT: _unaccent,
    Primitive.TITLE: _title,
    Primitive.IS_NAN: _is_nan,
    Primitive.IS_DECIMAL_NAN: _is_nan,
    Primitive.LET: _let,
    Primitive.ANY_ITEM: _any_item,
    Primitive.HAS_REPEATS: _has_repeats,
    Primitive.MAP_KEYS: lambda node: _parts("jsonb_each", "key", node),
    Primitive.MAP_VALUES: lambda node: _parts("jsonb_each", "value", node),
    Primitive.JSON_NODE: _node,
    Primitive.JSON_KIND: lambda node: function("jsonb_typeof", node),
    Primitive.JSON_FIELD: lambda node, name: _node(function("jsonb_object_field", node, name)),
    Primitive.JSON_ITEMS: lambda node: _parts("jsonb_array_elements", "value", node),
    Primitive.JSON_TEXT: lambda node: exp.Paren(this=exp.JSONBExtractScalar(this=node, expression=sql.literal("{}"))),
    Primitive.FROM_UTC: lambda naive: function("timezone", sql.literal("UTC"), naive),
    Primitive.FROM_ZONE: lambda naive, zone: function("timezone", zone, naive),
}


def render(tree: exp.Expr, *, pretty: bool = False, composites: bool = False) -> str:
    """`composites` says that some value may be a row, for which `IS NULL` would ask about its fields."""
    root = exp.Paren(this=inlined(tree))
    for node in reversed(list(root.find_all(exp.TryCast, exp.ArraySize, exp.IntDiv, bfs=True))):
        node.replace(_respelled(node))
    for cast in root.find_all(exp.Cast):
        if cast.to.this in _INTEGERS:
            cast.set("to", exp.DataType.build(_INTEGERS[cast.to.this][2]))
    plain = exp.Paren(this=lowered(root.this, _LOWERINGS))
    for test in reversed(list(plain.find_all(exp.Is, bfs=True)) if composites else []):
        if isinstance(test.expression, exp.Null):
            same = exp.NullSafeNEQ if test.args.get("negate") else exp.NullSafeEQ
            test.replace(same(this=test.this, expression=exp.Null()))
    return printed(plain.this, "postgres", pretty=pretty)


def _respelled(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.ArraySize):  # `array_length` is null for an empty array
        return function("cardinality", node.this)
    if isinstance(node, exp.IntDiv):
        return exp.Div(this=node.this, expression=node.expression, typed=True)
    return let("lastro_text", node.this, _safe_cast(node.args["to"]))


def _safe_cast(to: exp.DataType) -> Callable[[exp.Expr], exp.Expr]:
    """PostgreSQL has no TRY_CAST, so a text is cast only once it is known to fit."""

    def number(text: exp.Expr) -> exp.Expr:
        return exp.Cast(this=text.copy(), to=exp.DataType(this=exp.DType.DECIMAL))

    def guarded(text: exp.Expr, shape: str, fits: exp.Expr, value: exp.Expr, target: exp.DataType = to) -> exp.Expr:
        is_short = sql.template("OCTET_LENGTH(:text) <= :most", text=text, most=_LONGEST_TEXT)
        is_safe = sql.all_of([is_short, is_shaped(text, shape)])
        return sql.case([(is_safe, sql.case([(fits, exp.Cast(this=value, to=target.copy()))]))])

    def cast(text: exp.Expr) -> exp.Expr:
        if to.this in _INTEGERS:
            bits, signed, holder = _INTEGERS[to.this]
            low, high = DataType("integer", bits=bits, unsigned=not signed).integer_range
            fits = sql.template(":number BETWEEN :low AND :high", number=number(text), low=low, high=high)
            return guarded(text, "-?[0-9]+", fits, number(text), exp.DataType.build(holder))
        if to.this == exp.DType.DECIMAL:
            precision, scale = (int(size.name) for size in to.expressions)
            fits = sql.template(
                "ABS(ROUND(:number, :scale)) < :limit",
                number=number(text),
                scale=scale,
                limit=10 ** (precision - scale),
            )
            return guarded(text, _NUMBER, fits, number(text))
        if to.this == exp.DType.DOUBLE:
            shape = ":number = 0 OR ABS(:number) BETWEEN 4.9e-324 AND 1.7976931348623158e308"
            finite = guarded(text, _NUMBER, sql.template(shape, number=number(text)), text.copy())
            special = sql.template("LOWER(:text) IN ('nan', 'inf', '-inf', 'infinity', '-infinity')", text=text)
            return sql.case([(special, exp.Cast(this=text.copy(), to=to.copy()))], finite)
        if to.this == exp.DType.TIME:
            return guarded(text, _CLOCK, exp.true(), text.copy())
        if to.this in (exp.DType.DATE, exp.DType.TIMESTAMP, exp.DType.TIMESTAMPNTZ):
            shape = _DAY if to.this == exp.DType.DATE else f"{_DAY}[ T]{_CLOCK}"
            return guarded(text, shape, _day_exists(text), text.copy())
        raise EngineError(Message("postgres.no_safe_cast", type=to.sql()))

    return cast


def _day_exists(text: exp.Expr) -> exp.Expr:
    """Of a text that begins as `_DAY`."""
    year, month = (sql.template("CAST(SPLIT_PART(:text, '-', :at) AS INT)", text=text, at=at) for at in (1, 2))
    day = sql.template("CAST(RTRIM(LEFT(SPLIT_PART(:text, '-', 3), 2), ' T') AS INT)", text=text)
    first = function("make_date", year, month, sql.literal(1))
    return sql.template(":day <= 28 OR EXTRACT(DAY FROM :first + (:day - 1)) = :day", first=first, day=day)
