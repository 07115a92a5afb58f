"""Keeps decimal arithmetic exact. DuckDB's `/` gives a double, so a quotient is carried as two integers instead."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlglot import exp

from lastro.contract.types import DOUBLE, MAX_PRECISION, DataType
from lastro.rules import sql
from lastro.rules.primitives import let

_HUGE = DataType("integer", bits=128)
_INT32 = DataType("integer", bits=32)
_LOOSE_SCALE = 18  # of a quotient that goes into a function with no exact form, such as `sqrt`
_NARROW_PRECISION = 18  # DuckDB does not widen a product past this by itself
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)


class _Ratio(NamedTuple):
    """top / bottom / 10**shift"""

    top: exp.Expr
    bottom: exp.Expr | None = None
    shift: int = 0

    def shifted_to(self, shift: int) -> "_Ratio":
        if shift >= self.shift:
            return _Ratio(_scaled(self.top, shift - self.shift), self.bottom, shift)
        return _Ratio(self.top, _scaled(self.divisor, self.shift - shift), shift)

    @property
    def divisor(self) -> exp.Expr:
        return self.bottom or sql.cast(sql.literal(1), _HUGE)


def _times(left: exp.Expr, right: exp.Expr | None) -> exp.Expr:
    return sql.template(":left * :right", left=left, right=right) if right else left


def _scaled(value: exp.Expr, places: int) -> exp.Expr:
    return _times(value, sql.literal(10**places) if places else None)


def _aligned(ratios: Sequence[_Ratio]) -> list[_Ratio]:
    return [ratio.shifted_to(max(each.shift for each in ratios)) for ratio in ratios]


def _wide(scale: int) -> DataType:
    return DataType("decimal", precision=MAX_PRECISION, scale=scale)


_HALF_AWAY = "(2 * :top + SIGN(:top) * ABS(:bottom)) // (2 * :bottom)"
_TOWARD_ZERO = ":top // :bottom"
_DOWN = ":top // :bottom - CASE WHEN :top % :bottom <> 0 AND (:top < 0) <> (:bottom < 0) THEN 1 ELSE 0 END"
_UP = ":top // :bottom + CASE WHEN :top % :bottom <> 0 AND (:top < 0) = (:bottom < 0) THEN 1 ELSE 0 END"
_ROUNDINGS: dict[type, str] = {exp.Round: _HALF_AWAY, exp.Trunc: _TOWARD_ZERO, exp.Floor: _DOWN, exp.Ceil: _UP}


def _decimal(ratio: _Ratio, scale: int, rounding: str = _HALF_AWAY) -> exp.Expr:
    ratio = ratio.shifted_to(scale)
    units = let(
        "top",
        ratio.top,
        lambda top: let("bottom", ratio.divisor, lambda bottom: sql.template(rounding, top=top, bottom=bottom)),
    )
    return _times(sql.cast(units, _wide(0)), sql.literal(Decimal(1).scaleb(-scale)) if scale else None)


class Arithmetic:
    def __init__(self, type_of: Callable[[exp.Expr], DataType]) -> None:
        self._type_of = type_of

    def result(self, tree: exp.Expr, target: DataType | None) -> exp.Expr:
        """The tree's value. A quotient that goes into a number column is rounded once, at that column's scale."""
        if target and target.is_number and self._needs_ratio(tree, products=True):
            ratio = self._ratio(tree)
            if target.kind != "double":
                return _decimal(ratio, target.scale or 0)
            whole = ratio.shifted_to(0)
            return sql.template(":top / :bottom", top=sql.cast(whole.top, DOUBLE), bottom=whole.divisor)
        return self._plain(tree)

    def _plain(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Lambda | exp.Comprehension):  # their variables have no type out here
            return node.copy()
        if self._needs_ratio(node):
            return sql.operand(_decimal(self._ratio(node), _LOOSE_SCALE))
        if special := self._rounded(node) or self._compared(node):
            return sql.operand(special)
        rebuilt = node.copy()
        for key, child in node.args.items():
            if isinstance(child, exp.Expr):
                rebuilt.set(key, self._plain(child))
            elif isinstance(child, list):
                rebuilt.set(key, [self._plain(item) if isinstance(item, exp.Expr) else item for item in child])
        return self._with_fitting_operands(rebuilt) if isinstance(node, exp.Add | exp.Sub | exp.Mul) else rebuilt

    def _with_fitting_operands(self, node: exp.Expr) -> exp.Expr:
        left, right = self._type_of(node.this), self._type_of(node.expression)
        if isinstance(node, exp.Mul):
            if (
                left.kind == right.kind == "decimal"
                and (left.precision or 0) + (right.precision or 0) > _NARROW_PRECISION
            ):
                node.set("this", sql.cast(node.this, _wide(left.scale or 0)))
        elif (left.kind, right.kind) == ("date", "integer"):  # DuckDB adds only a 32-bit number of days
            node.set("expression", sql.cast(node.expression, _INT32))
        elif (left.kind, right.kind) == ("integer", "date"):
            node.set("this", sql.cast(node.this, _INT32))
        return node

    def _rounded(self, node: exp.Expr) -> exp.Expr | None:
        if isinstance(node, exp.IntDiv):
            quotient = exp.Div(this=node.this.copy(), expression=node.expression.copy())
            kinds = {self._type_of(self._plain(side)).kind for side in (node.this, node.expression)}
            is_decimal = "decimal" in kinds and self._is_exact(quotient)
            return _decimal(self._ratio(quotient), 0, _TOWARD_ZERO) if is_decimal else None
        if not (isinstance(node, exp.Cast) or type(node) in _ROUNDINGS) or not self._needs_ratio(node.this):
            return None
        if isinstance(node, exp.Cast):
            target = self._type_of(exp.Cast(this=exp.Null(), to=node.to.copy()))
            return type(node)(this=self.result(node.this, target), to=node.to.copy())
        places = node.args.get("decimals") or sql.literal(0)
        if not (places.is_int and 0 <= places.to_py() <= _LOOSE_SCALE):
            return None
        return _decimal(self._ratio(node.this), int(places.to_py()), _ROUNDINGS[type(node)])

    def _compared(self, node: exp.Expr) -> exp.Expr | None:
        if isinstance(node, exp.Between) and self._needs_ratio(node.this):
            ends = {"low": node.args["low"], "high": node.args["high"]}
            return self._plain(sql.template(":value >= :low AND :value <= :high", value=node.this, **ends))
        if not isinstance(node, _COMPARISONS):
            return None
        difference = exp.Sub(this=node.this.copy(), expression=node.expression.copy())
        if not self._needs_ratio(difference):
            return None
        ratio = self._ratio(difference)
        sign = sql.template("SIGN(:top) * SIGN(:bottom)", top=ratio.top, bottom=ratio.divisor)
        return type(node)(this=sign, expression=sql.literal(0))

    def _needs_ratio(self, node: exp.Expr, *, products: bool = False) -> bool:
        return self._divides(node, products) and self._is_exact(node)

    def _divides(self, node: exp.Expr, products: bool) -> bool:
        operands = _operands(node)
        if products and isinstance(node, exp.Mul):  # of two integers, which might not fit in 64 bits
            products_overflow = all(self._type_of(self._plain(side)).kind == "integer" for side in operands)
            return products_overflow or any(self._divides(side, products) for side in operands)
        return isinstance(node, exp.Div) or any(self._divides(operand, products) for operand in operands)

    def _is_exact(self, node: exp.Expr) -> bool:
        if self._divides(node, products=False):
            return all(map(self._is_exact, _operands(node)))
        return isinstance(node, exp.Null) or self._type_of(self._plain(node)).kind in ("integer", "decimal")

    def _ratio(self, node: exp.Expr) -> _Ratio:
        if not self._divides(node, products=True):
            value = self._plain(node)
            scale = self._type_of(value).scale or 0
            return _Ratio(
                sql.cast(_scaled(sql.cast(value, _wide(scale)), scale) if scale else value, _HUGE), None, scale
            )
        if isinstance(node, exp.Binary):
            return _combined(node, self._ratio(node.this), self._ratio(node.expression))
        if isinstance(node, exp.Paren | exp.Neg | exp.Abs):
            inner = self._ratio(node.this)
            bottom = exp.Abs(this=inner.bottom) if inner.bottom and isinstance(node, exp.Abs) else inner.bottom
            return _Ratio(type(node)(this=sql.operand(inner.top)), bottom, inner.shift)
        branches = _branches(node)
        tests = [self._plain(test) for test, _ in branches]
        ratios = _aligned([self._ratio(value) for _, value in branches])
        top = sql.case(zip(tests, (ratio.top for ratio in ratios), strict=True))
        return _Ratio(top, sql.case(zip(tests, (ratio.divisor for ratio in ratios), strict=True)), ratios[0].shift)


def _combined(node: exp.Expr, left: _Ratio, right: _Ratio) -> _Ratio:
    if isinstance(node, exp.Div):
        # `0 % 0` fails, so a division by zero is noticed even where its bottom later moves to the top.
        checked = sql.template(":divisor + 0 % :divisor", divisor=right.top)
        return _Ratio(_times(left.top, right.bottom), _times(checked, left.bottom), left.shift - right.shift)
    bottom = _times(left.bottom, right.bottom) if left.bottom else right.bottom
    if isinstance(node, exp.Mul):
        return _Ratio(_times(left.top, right.top), bottom, left.shift + right.shift)
    left, right = _aligned([left, right])
    terms = (sql.operand(_times(left.top, right.bottom)), sql.operand(_times(right.top, left.bottom)))
    return _Ratio(type(node)(this=terms[0], expression=terms[1]), bottom, left.shift)


def _operands(node: exp.Expr) -> list[exp.Expr]:
    """The parts through which a quotient reaches the node's value unrounded."""
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return [node.this, node.expression]
    if isinstance(node, exp.Paren | exp.Neg | exp.Abs):
        return [node.this]
    return [value for _, value in _branches(node)]


def _branches(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """A choice among values, as the conditions of a CASE. Empty for any other node."""
    if isinstance(node, exp.Case):
        tests = [branch.this for branch in node.args["ifs"]]
        tests = [sql.template(":a = :b", a=node.this, b=test) for test in tests] if node.this else tests
        values = [branch.args["true"] for branch in node.args["ifs"]]
        return [*zip(tests, values, strict=True), (exp.true(), node.args.get("default") or exp.Null())]
    if isinstance(node, exp.If) and not isinstance(node.parent, exp.Case):
        return [(node.this, node.args["true"]), (exp.true(), node.args.get("false") or exp.Null())]
    if isinstance(node, exp.Nullif):
        return [(sql.template(":a = :b", a=node.this, b=node.expression), exp.Null()), (exp.true(), node.this)]
    if not isinstance(node, exp.Coalesce | exp.Greatest | exp.Least):
        return []
    values, branches = [node.this, *node.expressions], []
    for position, value in enumerate(values):
        shape = ":value >= :other" if isinstance(node, exp.Greatest) else ":value <= :other"
        rivals = [] if isinstance(node, exp.Coalesce) else values[position + 1 :]
        beats = [sql.template(f"COALESCE({shape}, TRUE)", value=value, other=other) for other in rivals]
        branches.append((sql.all_of([sql.template(":value = :value", value=value), *beats]), value))
    return branches
