"""Casts, with DuckDB's rounding and its spelling of each type as text."""

from sqlglot import exp

from lastro.contract.types import DATE, DOUBLE, INTEGER, MAX_PRECISION, NAIVE, TIMESTAMP, DataType
from lastro.rules import sql
from lastro.rules.parsing import Spelling, parse_native
from lastro.rules.primitives import instant, is_shaped, rewrite
from lastro.warehouse.portable import numbers, times
from lastro.warehouse.portable.sheet import Sheet, UnsupportedError, Value, holder, where_set

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_DAY = "[0-9]{4}(?:-[0-9]{1,2}-|/[0-9]{1,2}/)[0-9]{1,2}"
_CLOCK = r"[ T][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?"
_OFFSET = "(?:Z|[-+][0-9]{2}(?::?[0-9]{2})?)"
_PADDING = r"^[ \t\n\r]+|[ \t\n\r]+$"


def text_of(sheet: Sheet, value: Value) -> exp.Expr:
    """The same on every engine, but for the exponent of a very large or small double. An instant is in UTC."""
    tree, found = value.tree, value.type
    if found.kind == "string":
        return tree
    if found.kind == "decimal" and found.precision:
        return numbers.decimal_text(sheet, tree, found.scale or 0)
    if found.kind == "double":
        return _double_text(sheet, sheet.once(tree))
    if found.kind in ("timestamp", "time"):
        clock = sql.as_text(sql.cast(tree, NAIVE) if found.zoned and found.kind == "timestamp" else tree)
        short = rewrite(rewrite(clock, r"(\.[0-9]*[1-9])0+$", r"\1"), r"\.0+$")
        return sql.concat([short, sql.literal("+00")]) if found.zoned and found.kind == "timestamp" else short
    if found.is_nested:
        return sql.template("NULLIF(:json, 'null')", json=sheet.dialect("json", value=tree))
    return sheet.dialect("hex", bytes=tree) if found.kind == "binary" else sql.as_text(tree)


def _double_text(sheet: Sheet, number: exp.Expr) -> exp.Expr:
    text = sheet.once(sql.template("REPLACE(LOWER(CAST(:number AS TEXT)), 'infinity', 'inf')", number=number))
    plain = sql.as_text(sql.try_cast(text, DataType("decimal", precision=MAX_PRECISION, scale=21)))
    short = rewrite(rewrite(rewrite(plain, "^(-?[0-9]+)$", r"\1.0"), "0+$"), r"\.$", ".0")
    shape = (
        "CASE WHEN :number = 0 THEN '0.0' WHEN ABS(:number) >= 1e-4 AND ABS(:number) < 1e16 THEN :short ELSE :text END"
    )
    return sql.template(shape, number=number, short=short, text=text)


def cast(sheet: Sheet, value: Value, to: DataType) -> exp.Expr:
    found = value.type
    if found == to:
        return value.tree
    if to.kind == "string":
        if found.is_nested or found.kind in ("binary", "other") or (found.zoned and sheet.zone):
            raise UnsupportedError
        return text_of(sheet, value)
    if to.kind == "double" and to.bits == 32:
        raise UnsupportedError
    tree = value.tree
    if found.kind == "string":
        text = sheet.once(tree)
        return sheet.checked(_from_text(sheet, text, to), text)
    if found.kind == "boolean" and to.is_number:
        return sql.cast(sql.template("CASE WHEN :truth THEN 1 WHEN NOT :truth THEN 0 END", truth=tree), holder(to))
    if found.is_number and to.kind == "boolean":
        return tree.neq(0)
    if found.is_number and to.is_number:
        return _number(sheet, value, to)
    if to.kind == "date":
        return times.day_of(sheet, value)
    if to.kind == "timestamp":
        return instant(times.local(sheet, value), sheet.zone) if to.zoned else times.local(sheet, value)
    raise UnsupportedError


def _number(sheet: Sheet, value: Value, to: DataType) -> exp.Expr:
    found, scale = value.type, to.scale or 0
    if to.kind == "double":
        return sql.cast(value.tree, DOUBLE)
    if found.kind == "double":
        return _from_double(sheet, sheet.once(value.tree), to)
    if (found.scale or 0) > scale:
        return numbers.rounded(sheet, value, scale, "away", to)
    (low, high), (least, most) = numbers.ends(found), numbers.ends(to)
    if least <= low and high <= most:
        return value.tree if holder(found) == holder(to) else sql.cast(value.tree, holder(to))
    number = sheet.once(value.tree)
    return sheet.checked(numbers.fitted(sheet, number, to), number)


def _from_double(sheet: Sheet, number: exp.Expr, to: DataType) -> exp.Expr:
    factor = sql.cast(sql.literal(f"1e{to.scale or 0}"), DOUBLE)
    scaled = numbers.inexact(sheet, "multiply", number, factor) if to.scale else number
    units = sheet.once(numbers.whole(sheet, scaled, "even" if to.kind == "integer" else "away"))
    exact = sql.cast(units, INTEGER)
    small = numbers.from_units(exact, _widest(to)) if to.scale else sql.cast(exact, _widest(to))
    result = sql.case(
        [(sql.template("ABS(:units) < 9.223372036854775807e18", units=units), small)],
        sql.try_cast(sql.as_text(number), _widest(to)),
    )
    return sheet.checked(numbers.fitted(sheet, result, to), number)


def _widest(to: DataType) -> DataType:
    return DataType("decimal", precision=MAX_PRECISION, scale=to.scale or 0)


def _from_text(sheet: Sheet, text: exp.Expr, to: DataType) -> exp.Expr:
    if to.kind == "boolean":
        shape = "CASE WHEN :word IN (:yes) THEN TRUE WHEN :word IN (:no) THEN FALSE END"
        words = {"yes": ("true", "t", "yes", "y", "1"), "no": ("false", "f", "no", "n", "0")}
        return sql.template(shape, word=sheet.once(exp.Lower(this=text.copy())), **words)
    bare = sheet.once(rewrite(text, _PADDING))
    if to.kind == "double":
        is_number = is_shaped(exp.Lower(this=bare.copy()), f"{_NUMBER}|nan|-?inf(?:inity)?")
        return sql.case([(is_number, sql.try_cast(bare, DOUBLE))])
    if to.is_number:
        number = sql.case([(is_shaped(bare, _NUMBER), sql.try_cast(bare, _widest(to)))])
        return numbers.fitted(sheet, exp.Anonymous(this="ROUND", expressions=[number, sql.literal(to.scale or 0)]), to)
    if to.kind not in ("date", "timestamp"):
        raise UnsupportedError
    fits = is_shaped(bare, f"{_DAY}(?:{_CLOCK}{_OFFSET}?)?")
    # Only an instant heeds an offset.
    iso = sql.template("REPLACE(:text, '/', '-')", text=bare if to.zoned else rewrite(bare, f"({_CLOCK}).*", r"\1"))
    iso = sheet.once(sql.case([(fits, iso)]))
    moment = sheet.once(parse_native(iso, TIMESTAMP, Spelling(zone=(to.zoned and sheet.zone) or None)))
    naive = sql.cast(moment, NAIVE)
    return moment if to.zoned else where_set(sql.cast(naive, DATE) if to.kind == "date" else naive, moment)
