"""A row rule as the condition of a CHECK, which may hold neither a subquery nor a lambda."""

from collections.abc import Mapping

import sqlglot
from sqlglot import Token, TokenType, exp
from sqlglot.errors import SqlglotError

from lastro.contract.model import Column
from lastro.contract.types import STRING, DataType, column_type
from lastro.engines.base import inlined
from lastro.evolution.producer.type_names import type_in
from lastro.interop.exporters.sql.dialects import Dialect
from lastro.interop.exporters.sql.types import is_document
from lastro.messages import LastroError
from lastro.rules import sql
from lastro.rules.primitives import Primitive

_OPPOSITES: dict[type[exp.Expr], type[exp.Expr]] = {exp.LT: exp.GTE, exp.GT: exp.LTE, exp.EQ: exp.NEQ}
_OPPOSITES |= {opposite: test for test, opposite in _OPPOSITES.items()}


def held_type(column: Column, text: str, dialect: Dialect) -> DataType:
    """Of the values that rules see in a column of this type."""
    wanted, stored = column_type(column), type_in(dialect.name, text) or STRING
    return wanted if wanted.is_nested and stored.kind == wanted.kind else stored


def value_of(name: str, text: str, dialect: Dialect) -> exp.Expr:
    """A `uuid` or a padded `char` is read as plain text, as `test` reads it."""
    stored = type_in(dialect.name, text)
    is_odd = stored is None or (stored.kind == "string" and not text.startswith(("text", "string", "varchar")))
    return sql.as_text(sql.column(name)) if is_odd and not is_document(text) else sql.column(name)


def check_of(violation: exp.Expr, values: Mapping[str, exp.Expr], dialect: Dialect) -> str | None:
    """`values` stand for the contract's columns. `None` when the engine takes no such CHECK."""
    root = exp.Paren(this=_without_variables(violation))
    if root.find(exp.Lambda):
        return None
    for column in list(root.find_all(exp.Column)):
        column.replace(values[column.name].copy())
    try:
        text = dialect.condition(opposite(root.this))
        tokens = sqlglot.tokenize(text, dialect.name)
    except (LastroError, SqlglotError):
        return None
    return None if any(map(_is_refused, tokens)) else text.removesuffix(" AND NOT FALSE")  # no decimal is NaN there


def opposite(condition: exp.Expr) -> exp.Expr:
    """Null stays null, which a rule and a CHECK both let through."""
    condition = condition.unnest()
    if isinstance(condition, exp.Not):
        inner: exp.Expr = condition.this.unnest().copy()
        return inner
    if isinstance(condition, exp.Or):
        return sql.all_of(opposite(part) for part in condition.flatten())
    if type(condition) in _OPPOSITES:
        return _OPPOSITES[type(condition)](this=condition.this.copy(), expression=condition.expression.copy())
    return sql.negated(condition)


def _is_refused(token: Token) -> bool:
    """What a primitive may have become, or a primitive that this engine does not spell."""
    is_unspelled = token.token_type == TokenType.VAR and token.text.lower() in set(Primitive)
    return is_unspelled or token.token_type in (TokenType.SELECT, TokenType.ARROW)


def _without_variables(tree: exp.Expr) -> exp.Expr:
    root = exp.Paren(this=inlined(tree))
    for call in reversed(list(root.find_all(exp.Anonymous, bfs=True))):
        if call.name == Primitive.LET:
            value, scope = call.expressions
            body, variable = exp.Paren(this=scope.this), scope.expressions[0].name
            for use in [name for name in body.find_all(exp.Identifier) if name.name == variable]:
                use.replace(sql.operand(value.copy()))
            call.replace(body)
    whole: exp.Expr = root.this
    return whole
