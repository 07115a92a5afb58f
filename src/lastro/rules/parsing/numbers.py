"""Text to number, with nothing rounded or guessed. A text that is no such number gives null.

The usual spellings take one pattern test and a cast. Only the rest go the long way, through `_canonical`.
"""

import re
from functools import cache

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.rules import sql
from lastro.rules.parsing.spelling import Mark
from lastro.rules.primitives import Routine, is_shaped, let, rewrite

_NAMES = {",": "comma", ".": "dot", None: "any"}
_CURRENCY = r"(?:R\$|US\$|[$€£])"
_SIGN = "[-+\u2212]"
_BODY = r"[0-9.,](?:[0-9.,'\s]*[0-9])?"
_EXPONENT = "(?:[eE][-+]?[0-9]{1,3})?"
_AMOUNT = rf"(?:{_CURRENCY}\s*{_BODY}|{_BODY}{_EXPONENT}|{_BODY}\s*{_CURRENCY})"
_NUMBER = (
    rf"\s*(?:(?:{_SIGN}\s*)?{_AMOUNT}|{_CURRENCY}\s*{_SIGN}\s*{_BODY}|{_AMOUNT}-"
    rf"|\(\s*{_AMOUNT}\s*\)|{_CURRENCY}\s*\(\s*{_BODY}\s*\))\s*"
)
_AMBIGUOUS = "[1-9][0-9]{0,2}[.,][0-9]{3}"


def _other(mark: Mark) -> Mark:
    return "." if mark == "," else ","


def _written_with(mark: Mark) -> str:
    """The digits of a number whose decimal mark is `mark`."""
    grouped = "|".join(f"(?:{separator}[0-9]{{3}})+" for separator in (f"[{_other(mark)}]", r"\s", "'"))
    return f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{grouped}))(?:[{mark}][0-9]+)?{_EXPONENT}|[{mark}][0-9]+{_EXPONENT}"


def _digits(text: exp.Expr) -> exp.Expr:
    """A number without its sign and currency, or null when the text is not shaped like one."""
    return sql.case([(is_shaped(text, _NUMBER), rewrite(text, "^[^0-9.,]+|[^0-9]+$"))])


def readings(text: str) -> dict[Mark, str]:
    """The text's unsigned digits with a dot, under each decimal mark that makes it a number."""
    if not re.fullmatch(_NUMBER, text):
        return {}
    digits = re.sub("^[^0-9.,]+|[^0-9]+$", "", text)
    marks: list[Mark] = [",", "."]
    fitting = (mark for mark in marks if re.fullmatch(_written_with(mark), digits))
    return {mark: re.sub(rf"[{_other(mark)}'\s]", "", digits).replace(",", ".").lower() for mark in fitting}


def is_ambiguous(text: exp.Expr) -> exp.Expr:
    """Whether the text is one number with a decimal comma and another with a decimal dot, as `1.299` is."""
    return _ambiguity()(text)


def needs_mark(text: exp.Expr, mark: Mark) -> exp.Expr:
    """Whether the text is a number only if `mark` is the decimal mark."""
    return _evidence(mark)(text)


@cache
def _ambiguity() -> Routine:
    return Routine.define("is_ambiguous_number", lambda text: is_shaped(_digits(text), _AMBIGUOUS))


@cache
def _evidence(mark: Mark) -> Routine:
    def only_with_mark(digits: exp.Expr) -> exp.Expr:
        other_way = is_shaped(digits, _written_with(_other(mark)))
        return sql.all_of([is_shaped(digits, _written_with(mark)), sql.negated(other_way)])

    return Routine.define(f"needs_{_NAMES[mark]}", lambda text: let("digits", _digits(text), only_with_mark))


@cache
def _canonical(declared: Mark | None, settled: Mark | None) -> Routine:
    """Any accepted spelling as `-1234.5e3`."""

    def respelled(digits: exp.Expr, mark: Mark) -> exp.Expr:
        bare = rewrite(digits, rf"[{_other(mark)}'\s]")
        return sql.template("LOWER(REPLACE(:bare, ',', '.'))", bare=bare)

    def unsigned(digits: exp.Expr) -> exp.Expr:
        first = declared or settled or "."
        marks = [first] if declared else [first, _other(first)]
        undecided = [] if declared or settled else [(is_shaped(digits, _AMBIGUOUS), exp.Null())]
        return sql.case([*undecided, *((is_shaped(digits, _written_with(m)), respelled(digits, m)) for m in marks)])

    def signed(text: exp.Expr) -> exp.Expr:
        is_negative = is_shaped(text, "[^0-9]*[-\u2212(][^]*|[^]*-\\s*")
        sign = sql.case([(is_negative, sql.literal("-"))], sql.literal(""))
        return sql.concat([sign, let("digits", _digits(text), unsigned)])

    return Routine.define(f"plain_number_{_suffix(declared, settled)}", signed)


def _suffix(declared: Mark | None, settled: Mark | None) -> str:
    return _NAMES[declared] if declared or not settled else f"any_else_{_NAMES[settled]}"


@cache
def _without_exponent() -> Routine:
    """`-1.5e3` as `-1500.0`. The digits are moved as text, since engines round when they cast an exponent."""

    def moved(digits: exp.Expr, point: exp.Expr) -> exp.Expr:
        return sql.template(
            "CASE WHEN :point <= 0 THEN '0.' || REPEAT('0', -:point) || :digits "
            "WHEN :point >= LENGTH(:digits) THEN :digits || REPEAT('0', :point - LENGTH(:digits)) "
            "ELSE SUBSTRING(:digits, 1, :point) || '.' || SUBSTRING(:digits, :point + 1) END",
            digits=digits,
            point=point,
        )

    def expanded(text: exp.Expr) -> exp.Expr:
        point = sql.template(
            "CAST(LENGTH(:whole) + CAST(SPLIT_PART(:text, 'e', 2) AS INT) AS INT)",
            whole=rewrite(text, "^-|[.e].*"),
            text=text,
        )
        sign = sql.template("CASE WHEN :text LIKE '-%' THEN '-' ELSE '' END", text=text)
        shifted = let("point", point, lambda place: moved(rewrite(text, r"^-|\.|e.*"), place))
        return sql.case([(sql.template(":text LIKE '%e%'", text=text), sql.concat([sign, shifted]))], text)

    return Routine.define("without_exponent", expanded)


def _invents_digits(text: exp.Expr) -> exp.Expr:
    """A spreadsheet shows the id 12345678901234 as `1.23457E+13`, and the digits that it dropped are gone."""
    return sql.template(
        "CASE WHEN :text LIKE '%e%' THEN CAST(SPLIT_PART(:text, 'e', 2) AS INT) > LENGTH(:fraction) ELSE FALSE END",
        text=text,
        fraction=rewrite(text, r"^[^.e]*\.?|e.*"),
    )


def _exactly(plain: exp.Expr, to: DataType) -> exp.Expr:
    scale = to.scale or 0
    fits = is_shaped(plain, rf"-?[0-9]*(?:\.[0-9]{{0,{scale}}}0*)?")
    shortened = rewrite(rewrite(plain, r"^(-?)\.", r"\10."), r"\.0*$")
    return sql.case([(fits, sql.try_cast(shortened, to))])


def _finite(plain: exp.Expr, to: DataType) -> exp.Expr:
    """Neither overflow to infinity nor underflow to zero."""
    return let(
        "number",
        sql.try_cast(plain, to),
        lambda number: sql.template(
            "CASE WHEN ABS(:number) <= 1.7976931348623157e308 AND (:number <> 0 OR :is_zero) THEN :number END",
            number=number,
            is_zero=is_shaped(plain, "[-0.]*(?:e.*)?"),
        ),
    )


def _quick(
    text: exp.Expr, to: DataType, declared: Mark | None, settled: Mark | None
) -> list[tuple[exp.Expr, exp.Expr]]:
    if to.kind == "integer" or to.scale == 0:
        return [(is_shaped(text, "-?[0-9]+"), sql.try_cast(text, to))]
    most = 30 if to.scale is None else to.scale
    branches = []
    marks: list[Mark] = [declared] if declared else [",", "."]
    for mark in marks:
        is_sure = mark in (declared, settled)
        lengths = f"[0-9]{{1,{most}}}" if is_sure else f"[0-9]{{1,{min(most, 2)}}}"
        if not is_sure and most > 3:
            lengths += f"|[0-9]{{4,{most}}}"
        plain = text if mark == "." else sql.template("REPLACE(:text, ',', '.')", text=text)
        branches.append((is_shaped(text, f"-?[0-9]{{1,38}}(?:[{mark}](?:{lengths}))?"), sql.try_cast(plain, to)))
    for mark in marks:
        grouped = f"-?[1-9][0-9]{{0,2}}(?:[{_other(mark)}][0-9]{{3}}){{1,12}}[{mark}][0-9]{{1,{most}}}"
        plain = sql.template("REPLACE(REPLACE(:text, :other, ''), ',', '.')", text=text, other=_other(mark))
        branches.append((is_shaped(text, grouped), sql.try_cast(plain, to)))
    return branches


def _type_name(to: DataType) -> str:
    if to.kind == "decimal":
        return f"decimal_{to.precision}_{to.scale}"
    return "double" if to.kind == "double" else f"{'u' * to.unsigned}int{to.bits or 64}"


@cache
def number_parser(to: DataType, declared: Mark | None, settled: Mark | None) -> Routine:
    def from_canonical(text: exp.Expr) -> exp.Expr:
        if to.kind == "double":
            return _finite(text, to)
        exact = let("plain", _without_exponent()(text), lambda plain: _exactly(plain, to))
        return sql.case([(sql.negated(_invents_digits(text)), exact)]) if to.kind == "integer" else exact

    def parse(text: exp.Expr) -> exp.Expr:
        general = let("canonical", _canonical(declared, settled)(text), from_canonical)
        return sql.case([*_quick(text, to, declared, settled), (is_shaped(text, _NUMBER), general)])

    return Routine.define(f"parse_{_type_name(to)}_{_suffix(declared, settled)}", parse)


@cache
def native_number_parser(to: DataType) -> Routine:
    """For a value that was a number before it was text, as in Parquet: the mark is a dot, and every digit is real."""

    def parse(text: exp.Expr) -> exp.Expr:
        # Text inside a typed file may still be a person's `1,299`, which only a declared mark could settle.
        has_comma = (sql.template(":text LIKE '%,%'", text=text), exp.Null())
        if to.kind == "double":
            special = sql.template("LOWER(:text) IN ('nan', 'inf', '-inf', 'infinity', '-infinity')", text=text)
            return sql.case([(special, sql.try_cast(text, to)), has_comma], number_parser(to, ".", None)(text))
        plain = let("canonical", _canonical(".", None)(text), _without_exponent())
        general = let("plain", plain, lambda digits: _exactly(digits, to))
        return sql.case([*_quick(text, to, ".", None)[:1], has_comma, (sql.is_set(text), general)])

    return Routine.define(f"parse_native_{_type_name(to)}", parse)
