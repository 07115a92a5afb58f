"""Comparisons, logic and choices. As in DuckDB, a branch that a row does not reach cannot fail it."""

from collections.abc import Callable, Sequence
from functools import partial

from sqlglot import exp

from lastro.contract.types import BOOLEAN, DataType
from lastro.rules import sql
from lastro.rules.primitives import Primitive
from lastro.warehouse.portable import casts
from lastro.warehouse.portable.sheet import UnsupportedError, Value, constant
from lastro.warehouse.portable.translator import Handler, Translator


def _comparison(t: Translator, node: exp.Binary, _: DataType) -> exp.Expr:
    (left, right), common = t.comparable([node.this, node.expression])
    return t.compared(type(node), left, right, common)


def _sameness(t: Translator, node: exp.Binary, _: DataType) -> exp.Expr:
    (left, right), common = t.comparable([node.this, node.expression])
    shape = "COALESCE(:equal, :left IS NULL AND :right IS NULL)"
    same = sql.template(shape, equal=t.compared(exp.EQ, left, right, common), left=left, right=right)
    return same if isinstance(node, exp.NullSafeEQ) else sql.negated(same)


def _between(t: Translator, node: exp.Between, _: DataType) -> exp.Expr:
    if node.args.get("symmetric"):
        raise UnsupportedError
    (value, low, high), common = t.comparable([node.this, node.args["low"], node.args["high"]])
    return sql.all_of([t.compared(exp.GTE, value, low, common), t.compared(exp.LTE, value, high, common)])


def _among(t: Translator, node: exp.In, _: DataType) -> exp.Expr:
    if not node.expressions:
        raise UnsupportedError
    (value, *options), common = t.comparable([node.this, *node.expressions])
    if common.kind == "double":
        return sql.any_of(t.compared(exp.EQ, value, option, common) for option in options)
    return sql.template(":value IN (:options)", value=value, options=options)


def _is(t: Translator, node: exp.Is, _: DataType) -> exp.Expr:
    if isinstance(node.expression, exp.Null):
        test = sql.is_null(t.value(node.this).tree)
    elif isinstance(node.expression, exp.Boolean):
        truth = t.truth(node.this)
        test = sql.holds(truth if node.expression.this else sql.negated(truth))
    else:
        raise UnsupportedError
    return sql.negated(test) if node.args.get("negate") else test


def _connected(t: Translator, node: exp.Connector, _: DataType) -> exp.Expr:
    terms = [t.to(term, BOOLEAN) for term in node.flatten()]
    return sql.all_of(terms) if isinstance(node, exp.And) else sql.any_of(terms)


def _test(t: Translator, node: exp.Expr) -> exp.Expr:
    """The condition of a `WHEN`, of which DuckDB computes only as much as settles it."""
    node = node.unnest()
    if not isinstance(node, exp.And | exp.Or):
        return t.sheet.once(sql.holds(t.to(node, BOOLEAN)))
    first = _test(t, node.this)
    with t.sheet.only_where(first if isinstance(node, exp.And) else sql.negated(first)):
        both = [first, _test(t, node.expression)]
    return t.sheet.once(sql.all_of(both) if isinstance(node, exp.And) else sql.any_of(both))


def _chosen(
    t: Translator, branches: Sequence[tuple[Callable[[], exp.Expr], exp.Expr]], other: exp.Expr | None, to: DataType
) -> exp.Expr:
    taken: list[tuple[exp.Expr, exp.Expr]] = []

    def is_open() -> exp.Expr:
        return sql.negated(sql.any_of(test for test, _ in taken))

    for condition, result in branches:
        with t.sheet.only_where(is_open()):
            test = condition()
            with t.sheet.only_where(test):
                taken.append((test, t.to(result, to)))
    with t.sheet.only_where(is_open()):
        return sql.case(taken, t.to(other, to) if other else constant(None, to))


def _case(t: Translator, node: exp.Case | exp.If, to: DataType) -> exp.Expr:
    if isinstance(node, exp.If):
        return _chosen(t, [(partial(_test, t, node.this), node.args["true"])], node.args.get("false"), to)
    subject = t.typed(t.value(node.this)) if node.this else None
    branches = [
        (partial(_test, t, subject.eq(each.this) if subject else each.this), each.args["true"])
        for each in node.args["ifs"]
    ]
    return _chosen(t, branches, node.args.get("default"), to)


def _coalesce(t: Translator, node: exp.Coalesce, to: DataType) -> exp.Expr:
    values: list[exp.Expr] = []
    for each in (node.this, *node.expressions):
        with t.sheet.only_where(sql.all_of(map(sql.is_null, values))):
            values.append(t.held(each, to))
    return sql.coalesce(values)


def _nullif(t: Translator, node: exp.Nullif, to: DataType) -> exp.Expr:
    value = t.typed(Value(t.to(node.this, to), to))
    return sql.case([(sql.negated(_test(t, value.eq(node.expression))), value)])


def _extreme(t: Translator, node: exp.Greatest | exp.Least, to: DataType) -> exp.Expr:
    best, *others = (t.held(each, to) for each in (node.this, *node.expressions))
    for other in others:
        beats = t.compared(exp.GT if isinstance(node, exp.Greatest) else exp.LT, other, best, to)
        best = t.sheet.once(sql.case([(sql.any_of([sql.is_null(best), beats]), other)], best))
    return best


def _tried_cast(t: Translator, node: exp.TryCast, to: DataType) -> exp.Expr:
    value = t.value(node.this)
    return t.attempt(lambda: casts.cast(t.sheet, value, to))[0]


def _let(t: Translator, node: exp.Anonymous, to: DataType) -> exp.Expr:
    value, scope = node.expressions
    bound, body = t.typed(t.value(value)), exp.Paren(this=scope.this.copy())
    variable = scope.expressions[0].name
    for name in list(body.find_all(exp.Identifier)):
        is_hidden = (inner := name.find_ancestor(exp.Lambda)) and _binds(inner, variable)
        if name.name == variable and not isinstance(name.parent, exp.Column) and not is_hidden:
            name.replace(bound.copy())
    return t.to(body, to)


def _binds(scope: exp.Lambda | None, variable: str) -> bool:
    return scope is not None and (
        scope.expressions[0].name == variable or _binds(scope.find_ancestor(exp.Lambda), variable)
    )


HANDLERS: dict[type | str, Handler] = {
    **dict.fromkeys((exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE), _comparison),
    **dict.fromkeys((exp.NullSafeEQ, exp.NullSafeNEQ), _sameness),
    **dict.fromkeys((exp.And, exp.Or), _connected),
    **dict.fromkeys((exp.Case, exp.If), _case),
    **dict.fromkeys((exp.Greatest, exp.Least), _extreme),
    exp.Between: _between,
    exp.In: _among,
    exp.Is: _is,
    exp.Not: lambda t, node, _: sql.negated(t.to(node.this, BOOLEAN)),
    exp.Coalesce: _coalesce,
    exp.Nullif: _nullif,
    exp.Cast: lambda t, node, to: t.to(node.this, to),
    exp.TryCast: _tried_cast,
    exp.Try: lambda t, node, to: t.attempt(lambda: t.to(node.this, to))[0],
    Primitive.LET.value: _let,
}
