"""The few operations on which engines differ. A rule is plain SQL plus these, which each engine lowers its own way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlglot import exp

from lastro.rules import sql


class Primitive(StrEnum):
    """Patterns are literals in ECMA-262 syntax."""

    MATCHES = "lastro_matches"  # (text, pattern): unanchored
    REWRITE = "lastro_rewrite"  # (text, pattern, replacement): every match; \1 is a group
    UNACCENT = "lastro_unaccent"  # (text)
    TITLE = "lastro_title"  # (text): a capital after each space
    IS_NAN = "lastro_is_nan"  # (double)
    IS_DECIMAL_NAN = "lastro_is_decimal_nan"  # (decimal): false wherever a decimal cannot be NaN
    LET = "lastro_let"  # (value, lambda): computes the value once
    ANY_ITEM = "lastro_any_item"  # (array, lambda)
    HAS_REPEATS = "lastro_has_repeats"  # (array): nulls aside
    MAP_KEYS = "lastro_map_keys"  # (map)
    MAP_VALUES = "lastro_map_values"  # (map)
    # For an engine that keeps nested values as JSON. A node that is JSON's null is SQL's.
    JSON_NODE = "lastro_json_node"  # (stored document)
    JSON_KIND = "lastro_json_kind"  # (node): `object`, `array` or another word
    JSON_FIELD = "lastro_json_field"  # (node, name)
    JSON_ITEMS = "lastro_json_items"  # (node of an array): an array of nodes
    JSON_TEXT = "lastro_json_text"  # (node)
    FROM_UTC = "lastro_from_utc"  # (naive timestamp): the instant
    FROM_ZONE = "lastro_from_zone"  # (naive timestamp, zone name): the instant


def call(primitive: Primitive, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=primitive.value, expressions=[argument.copy() for argument in arguments])


def matches(text: exp.Expr, pattern: str) -> exp.Expr:
    return call(Primitive.MATCHES, text, sql.literal(pattern))


def is_shaped(text: exp.Expr, pattern: str) -> exp.Expr:
    """Whether the whole text matches."""
    return matches(text, f"^(?:{pattern})$")


def is_one_of(text: exp.Expr, values: Sequence[str]) -> exp.Expr:
    """A plain `IN`, marked as one between texts, for an engine that has a faster way with those."""
    node = sql.template(":text IN (:listed)", text=text, listed=values)
    node.meta["texts"] = True
    return node


def compares_texts(node: exp.In) -> bool:
    return bool(node.meta_get("texts"))


def rewrite(text: exp.Expr, pattern: str, replacement: str = "") -> exp.Expr:
    return call(Primitive.REWRITE, text, sql.literal(pattern), sql.literal(replacement))


def instant(naive: exp.Expr, zone: str | None) -> exp.Expr:
    """With no zone, the time is UTC's."""
    return call(Primitive.FROM_ZONE, naive, sql.literal(zone)) if zone else call(Primitive.FROM_UTC, naive)


def function_of(variable: str, body: Callable[[exp.Expr], exp.Expr]) -> exp.Lambda:
    return exp.Lambda(this=body(sql.name(variable)), expressions=[sql.name(variable)], colon=True)


def let(variable: str, value: exp.Expr, body: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    return call(Primitive.LET, value, function_of(variable, body))


def any_item(variable: str, array: exp.Expr, condition: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    return call(Primitive.ANY_ITEM, array, function_of(variable, condition))


@dataclass(frozen=True, eq=False)
class Routine:
    """A long expression of one argument, under a name. An engine defines it once or, where it cannot, inlines it."""

    name: str  # says all that the body depends on
    body: exp.Expr

    PARAMETER = "input"

    @classmethod
    def define(cls, name: str, body: Callable[[exp.Expr], exp.Expr]) -> Routine:
        return cls(name, body(sql.column(cls.PARAMETER)))

    @staticmethod
    def called_by(node: exp.Expr) -> Routine | None:
        routine: Routine | None = node.meta_get("routine") if isinstance(node, exp.Anonymous) else None
        return routine

    def __call__(self, argument: exp.Expr) -> exp.Expr:
        node = exp.Anonymous(this=self.name, expressions=[argument.copy()])
        node.meta["routine"] = self
        return node

    def __deepcopy__(self, memo: Any) -> Routine:
        return self
