"""Arithmetic. Integers and decimals fail where they overflow DuckDB's type, and doubles go to infinity."""

from decimal import Decimal

from sqlglot import exp

from lastro.contract.types import DOUBLE, INTEGER, MAX_PRECISION, DataType
from lastro.engines.base import function
from lastro.rules import sql
from lastro.rules.primitives import Primitive, call, rewrite
from lastro.warehouse.portable.sheet import WIDE, Sheet, UnsupportedError, Value, constant, holder

_SIGNS = {"add": "+", "subtract": "-", "multiply": "*"}
_NUMERIC_PLACES = 9  # BigQuery's narrower decimal rounds there
_LARGEST, _NO_FRACTION = "1.7976931348623157e308", "4.5e15"
_INFINITY = constant("Infinity", DOUBLE)


def digits(data_type: DataType) -> int:
    return data_type.precision or (19 if holder(data_type) == INTEGER else MAX_PRECISION)


def ends(data_type: DataType) -> tuple[Decimal, Decimal]:
    """No engine but DuckDB has a 39th digit."""
    if data_type.kind == "integer" and data_type.bits != 128:
        low, high = data_type.integer_range
        return Decimal(low), Decimal(high)
    most = Decimal((0, (9,) * digits(data_type), -(data_type.scale or 0)))
    return Decimal(0) if data_type.unsigned else most.copy_negate(), most


def fitted(sheet: Sheet, number: exp.Expr, to: DataType) -> exp.Expr:
    """Null where an exact number, which has no more places than the type, is outside its range."""
    number, (low, high) = sheet.once(number), (constant(f"{end:f}", to) for end in ends(to))
    inside = sql.template(":number BETWEEN :low AND :high", number=number, low=low, high=high)
    if to.kind == "decimal" and (whole_digits := digits(to) - (to.scale or 0)) < 19:  # which reads better
        inside = sql.template("-:limit < :number AND :number < :limit", number=number, limit=10**whole_digits)
    return sql.case([(inside, sql.cast(number, holder(to)))])


def is_finite(number: exp.Expr) -> exp.Expr:
    return sql.template(f"ABS(:number) <= {_LARGEST}", number=number)


def is_nan(number: exp.Expr) -> exp.Expr:
    return call(Primitive.IS_NAN, number)


def sign(number: exp.Expr) -> exp.Expr:
    shape = "CAST(CASE WHEN :number > 0 THEN 1 WHEN :number < 0 THEN -1 WHEN :number = 0 THEN 0 END AS BIGINT)"
    return sql.template(shape, number=number)


def exact(sheet: Sheet, operation: str, left: Value, right: Value, to: DataType) -> exp.Expr:
    a, b, scale = sheet.once(left.tree), sheet.once(right.tree), to.scale or 0
    if scale > sheet.dialect.exact_places:
        scales = (left.type.scale or 0, right.type.scale or 0) if operation == "multiply" else (scale, scale)
        units = sheet.dialect(
            operation, a=_units(sheet, Value(a, left.type), scales[0]), b=_units(sheet, Value(b, right.type), scales[1])
        )
        return sheet.checked(from_units(units, to), a, b)

    def widened(tree: exp.Expr, found: DataType) -> exp.Expr:
        """So that the engine works in a type that has room for the result's digits and places."""
        places = found.scale or 0
        room = MAX_PRECISION if scale > _NUMERIC_PLACES else digits(to) - scale + places
        if holder(to) == INTEGER or digits(found) > room:
            return tree
        return sql.cast(tree, DataType("decimal", precision=room, scale=places))

    result = sheet.dialect(operation, a=widened(a, left.type), b=widened(b, right.type))
    if operation == "multiply" and digits(left.type) + digits(right.type) <= (to.precision or 0):
        return sql.cast(result, to)  # no product is too large
    return sheet.checked(fitted(sheet, result, to), a, b)


def _units(sheet: Sheet, number: Value, scale: int) -> exp.Expr:
    text = rewrite(decimal_text(sheet, number.tree, number.type.scale or 0), r"\.")
    return sql.try_cast(sql.concat([text, sql.literal("0" * (scale - (number.type.scale or 0)))]), WIDE)


def from_units(units: exp.Expr, to: DataType) -> exp.Expr:
    return sql.try_cast(sql.concat([sql.as_text(units), sql.literal(f"e-{to.scale or 0}")]), to)


def decimal_text(sheet: Sheet, number: exp.Expr, scale: int) -> exp.Expr:
    """With all its places, though the engine may drop zeros or write a small number with an exponent."""
    if not scale:
        return sql.as_text(number)
    text = sheet.once(sheet.dialect("decimal_text", number=number, scale=scale))
    padded = sql.template(
        ":text || CASE WHEN :text LIKE '%.%' THEN '' ELSE '.' END || :zeros", text=text, zeros="0" * scale
    )
    return rewrite(padded, rf"(\.[0-9]{{{scale}}})0*$", r"\1")


def divided(sheet: Sheet, left: Value, right: Value, to: DataType) -> exp.Expr:
    """`//` of integers."""
    a, b = sheet.once(left.tree), sheet.once(right.tree)
    operation = "quotient" if holder(to) == INTEGER else "wide_quotient"
    quotient = sheet.dialect(operation, a=a, b=sql.template("NULLIF(NULLIF(:b, 0), -1)", b=b))
    opposite = sheet.dialect("subtract", a=constant("0", to), b=a)
    return sheet.checked(fitted(sheet, sql.case([(b.eq(-1), opposite)], quotient), to), a, b)


def remainder(sheet: Sheet, left: Value, right: Value, to: DataType) -> exp.Expr:
    if to.kind == "double":
        raise UnsupportedError
    a, b = sheet.once(left.tree), sheet.once(right.tree)
    divisor = sql.template("CASE WHEN :b = -1 THEN -:b WHEN :b <> 0 THEN :b END", b=b)
    return sheet.checked(sql.cast(function("MOD", a.copy(), divisor), holder(to)), a, b)


def inexact(sheet: Sheet, operation: str, left: exp.Expr, right: exp.Expr) -> exp.Expr:
    """PostgreSQL and BigQuery raise where DuckDB overflows to infinity or underflows to zero."""
    a, b = sheet.once(left), sheet.once(right)
    parts = {"a": a, "b": b, "inf": _INFINITY, "finite": sql.all_of([is_finite(a), is_finite(b)])}
    if operation in ("add", "subtract"):
        plain, halves = f":a {_SIGNS[operation]} :b", f":a / 2 {_SIGNS[operation]} :b / 2"
        shape = (
            f"CASE WHEN NOT :finite OR ABS(:a) < 1e290 OR ABS(:b) < 1e290 THEN {plain} "
            f"WHEN ABS({halves}) > {_LARGEST} / 2 THEN SIGN(:a) * :inf ELSE {plain} END"
        )
        return sql.template(shape, **parts)
    plain, size = (":a * :b", "+") if operation == "multiply" else (":a / :b", "-")
    if operation == "divide":
        sheet.fail(sql.all_of([sql.is_set(a), b.eq(0)]))
    shape = (
        f"CASE {'WHEN :b = 0 THEN NULL ' * (operation == 'divide')}WHEN NOT :finite OR :a = 0 OR :b = 0 THEN {plain} "
        f"WHEN LN(ABS(:a)) {size} LN(ABS(:b)) > 709.7827128 THEN SIGN(:a) * SIGN(:b) * :inf "
        f"WHEN LN(ABS(:a)) {size} LN(ABS(:b)) < -744.4 THEN 0 ELSE {plain} END"
    )
    return sql.template(shape, **parts)


def whole(sheet: Sheet, number: exp.Expr, way: str) -> exp.Expr:
    """A double with no fraction: `floor`, `ceil`, `trunc`, `away` or `even`."""
    number = sheet.once(number)
    is_small = sql.template(f"ABS(:number) < {_NO_FRACTION}", number=number)
    below = sheet.once(sql.case([(is_small, sql.cast(function("FLOOR", number.copy()), INTEGER))]))
    goes_up = {
        "floor": "FALSE",
        "ceil": ":number > :below",
        "trunc": ":number > :below AND :number < 0",
        "away": ":number > :below + 5e-1 OR (:number = :below + 5e-1 AND :number > 0)",
        "even": ":number > :below + 5e-1 OR (:number = :below + 5e-1 AND :below % 2 <> 0)",
    }[way]
    shape = f"COALESCE(CAST(:below + CASE WHEN {goes_up} THEN 1 ELSE 0 END AS DOUBLE), :number)"
    return sql.template(shape, number=number, below=below)


def rounded(sheet: Sheet, number: Value, places: int, way: str, to: DataType) -> exp.Expr:
    value = sheet.once(number.tree)
    if number.type.kind == "double":
        if not places:
            return whole(sheet, value, way)
        factor, up, down = constant(f"1e{abs(places)}", DOUBLE), "multiply", "divide"
        up, down = (up, down) if places > 0 else (down, up)
        result = sheet.once(inexact(sheet, down, whole(sheet, inexact(sheet, up, value, factor), way), factor))
        return sql.case([(is_finite(result), result)], value)
    if places >= (number.type.scale or 0):
        return sql.cast(value, holder(to))
    # With room for a carry. BigQuery would also round an integer as a double.
    scale = number.type.scale or 0
    roomy = DataType("decimal", precision=min(digits(number.type) + 1, MAX_PRECISION), scale=scale)
    near = sheet.once(function("ROUND", sql.cast(value, roomy), sql.literal(places)))
    step = constant(f"{Decimal(1).scaleb(-places):f}", DataType("decimal", precision=19, scale=max(places, 0)))
    down, up = "WHEN :near > :value {} THEN :near - :step", "WHEN :near < :value {} THEN :near + :step"
    mends = {"floor": down.format(""), "ceil": up.format("")}
    mends["trunc"] = f"{down.format('AND :value > 0')} {up.format('AND :value < 0')}"
    if way in mends:
        near = sql.template(f"CASE {mends[way]} ELSE :near END", near=near, value=value, step=step)
    return sheet.checked(fitted(sheet, near, to), value)


def root(sheet: Sheet, number: exp.Expr) -> exp.Expr:
    number = sheet.once(number)
    return sheet.checked(sql.template("CASE WHEN :number < 0 THEN NULL ELSE SQRT(:number) END", number=number), number)
