"""The steps of `clean`."""

from collections.abc import Callable

from sqlglot import exp

from lastro.rules.parsing.spelling import trimmed
from lastro.rules.primitives import Primitive, call, rewrite

CLEANERS: dict[str, Callable[[exp.Expr], exp.Expr]] = {
    "trim": trimmed,
    "upper": lambda text: exp.Upper(this=text),
    "lower": lambda text: exp.Lower(this=text),
    "title": lambda text: call(Primitive.TITLE, text),
    "squish": lambda text: rewrite(trimmed(text), r"\s+", " "),
    "unaccent": lambda text: call(Primitive.UNACCENT, text),
    "digits": lambda text: rewrite(text, "[^0-9]+"),
}
