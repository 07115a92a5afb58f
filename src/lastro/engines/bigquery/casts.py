"""Casts and constants in BigQuery, which has one integer, one float, and two decimals that a cast cannot size."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from sqlglot import exp

from lastro.contract.types import DataType, parse_type
from lastro.engines.base import EngineError, function
from lastro.engines.bigquery.primitives import spelled
from lastro.messages import Message
from lastro.rules import sql
from lastro.rules.primitives import let, matches

_ENDS = (datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))
_MINUTE_OF_61 = "[0-9]:60"  # BigQuery rolls a leap second over


def as_text(value: exp.Expr, held: DataType | None) -> exp.Expr:
    """Numbers and times as the other engines print them, since patterns and samples see this text."""
    plain = spelled("CAST(@value AS STRING)", value=value)
    if held is None:
        return plain
    if held.kind == "string":
        return sql.operand(value)
    if held.is_nested:
        return spelled("CASE WHEN @value IS NOT NULL THEN TO_JSON_STRING(@value) END", value=value)
    if held.kind in ("binary", "other"):
        return spelled("CASE WHEN @value IS NOT NULL THEN FORMAT('%t', @value) END", value=value)
    if held.kind == "double":
        return function("REGEXP_REPLACE", plain, sql.literal("^(-?[0-9]+)$"), sql.literal(r"\1.0"))
    if held.kind == "decimal" and held.scale and held.precision not in (38, 76):
        shape = r"REGEXP_EXTRACT(REGEXP_REPLACE(@plain, '^(-?[0-9]+)$', '\\1.') || @zeros, @kept)"
        return spelled(
            shape, plain=plain, zeros=sql.literal("0" * held.scale), kept=sql.literal(rf"^.*\..{{{held.scale}}}")
        )
    return plain


def converted(cast: exp.Cast, held: DataType | None, variable: str) -> exp.Expr:
    """The same cast, to one of BigQuery's types. A TRY_CAST also refuses what the type that it names would."""
    value, is_safe, to = cast.this, isinstance(cast, exp.TryCast), parse_type(cast.to.sql("duckdb"))
    if cast.to.is_type(exp.DType.TEXT, exp.DType.VARCHAR):
        return as_text(value, held)
    if cast.to.is_type(exp.DType.JSON, exp.DType.MAP):
        raise EngineError(Message("bigquery.no_cast", type=cast.to.sql("duckdb")))

    def to_native(operand: exp.Expr, native: exp.DataType | None = None) -> exp.Expr:
        return type(cast)(this=operand.copy(), to=native or _native(cast.to))

    def only_if(fits: Callable[[exp.Expr], exp.Expr], result: exp.Expr) -> exp.Expr:
        return let(variable, result, lambda each: sql.case([(fits(each), each)])) if is_safe else result

    if to is None or isinstance(value, exp.Null):
        return to_native(value)
    if to.zoned and value.is_string and not is_safe:
        return to_native(sql.literal(_within_the_calendar(value.name)))
    if to.kind == "integer" and (to.bits != 64 or to.unsigned):
        low, high = replace(to, bits=min(to.bits or 64, 127)).integer_range  # which is all that BIGNUMERIC holds
        ends = {"low": constant(sql.literal(low)), "high": constant(sql.literal(high))}
        return only_if(lambda n: sql.template(":n BETWEEN :low AND :high", n=n, **ends), to_native(value))
    if to.kind == "decimal" and to.precision:
        scale, is_text = to.scale or 0, is_safe and (held is None or held.kind == "string")
        limit = constant(sql.literal(10 ** (to.precision - scale)))
        # The decimals of a text have been counted by a pattern.
        number = value if is_text else function("ROUND", to_native(value, _named("BIGNUMERIC")), sql.literal(scale))
        return only_if(lambda n: sql.template("ABS(:n) < :limit", n=n, limit=limit), to_native(number))
    if is_safe and to.kind in ("timestamp", "time") and (held is None or held.kind == "string"):
        return let(variable, value, lambda t: sql.case([(sql.negated(matches(t, _MINUTE_OF_61)), to_native(t))]))
    return to_native(value)


def constant(number: exp.Expr) -> exp.Expr:
    """Left alone, `0.1` would be a float, and an integer past 64 bits an error."""
    digits = number.sql()
    if "e" in digits.lower() or ("." not in digits and abs(int(digits)) < 2**63):
        return number
    whole, _, fraction = format(Decimal(digits).copy_abs(), "f").partition(".")
    name = _decimal_name(len(whole), len(fraction)) if len(whole) <= 39 and len(fraction) <= 38 else "FLOAT64"
    return exp.Cast(this=sql.literal(digits), to=_named(name))


def _within_the_calendar(moment: str) -> str:
    """In UTC, since an old offset has seconds. A bound in another zone may lie past the last instant."""
    with suppress(ValueError):
        if (parsed := datetime.fromisoformat(moment)).tzinfo:
            return min(max(parsed, _ENDS[0]), _ENDS[1]).astimezone(UTC).isoformat(" ")
    return moment


def _decimal_name(whole: int, scale: int) -> str:
    return "NUMERIC" if whole <= 29 and scale <= 9 else "BIGNUMERIC"


def _named(name: str) -> exp.DataType:
    return exp.DataType(this=exp.DType.USERDEFINED, kind=name)


def _native(to: exp.DataType) -> exp.DataType:
    def respelled(node: exp.Expr) -> exp.Expr:
        is_plain = isinstance(node, exp.DataType) and node.this not in exp.DataType.NESTED_TYPES
        known = parse_type(node.sql("duckdb")) if is_plain else None
        if known and known.kind == "decimal" and known.precision:
            return _named(_decimal_name(known.precision - (known.scale or 0), known.scale or 0))
        if known and known.kind == "integer":
            return _named(
                "BIGNUMERIC" if known.bits == 128 else "NUMERIC" if known.unsigned and known.bits == 64 else "INT64"
            )
        return _named("FLOAT64") if known and known.kind == "double" else node

    native = to.transform(respelled)
    assert isinstance(native, exp.DataType)
    return native
