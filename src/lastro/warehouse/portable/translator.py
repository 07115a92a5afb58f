"""Walks an expression. Its shape, types and conditions are handled here, and its functions in `functions`."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, TypeAlias

from sqlglot import exp

from lastro.contract.types import BOOLEAN, INTEGER, NAIVE, STRING, DataType
from lastro.messages import LastroError
from lastro.pipeline.computing import Computer, Probe
from lastro.rules import sql
from lastro.rules.primitives import Routine, instant
from lastro.warehouse.portable import casts, numbers
from lastro.warehouse.portable.sheet import Sheet, UnsupportedError, Value, constant, holder

Handler: TypeAlias = Callable[["Translator", Any, DataType], exp.Expr]

_INT32 = DataType("integer", bits=32)


class UntestedError(Exception):
    def __init__(self, node: exp.Expr) -> None:
        self.node = node


class Translator:
    def __init__(
        self, sheet: Sheet, probe: Probe, types: dict[str, DataType], handlers: Mapping[type | str, Handler]
    ) -> None:
        self.sheet = sheet
        self.types = types
        self._probe = probe
        self._handlers = handlers
        self._type_of = Computer(probe, types).type_of

    def value(self, node: exp.Expr) -> Value:
        node = node.unnest()
        found = self._type_of(node)
        try:
            if isinstance(node, exp.Column):
                return Value(sql.cast(node, holder(found)) if holder(found) != found else node.copy(), found)
            if _is_constant(node):
                return Value(self._constant(node, found), found)
            if routine := Routine.called_by(node):
                return Value(routine(self.held(node.expressions[0], STRING)), found)
            handler = self._handlers.get(node.name.lower() if isinstance(node, exp.Anonymous) else type(node))
            if handler is None:
                raise UnsupportedError
            return Value(handler(self, node, found).unalias(), found)
        except UnsupportedError:
            raise UntestedError(node) from None

    def to(self, node: exp.Expr, wanted: DataType) -> exp.Expr:
        if _is_constant(node.unnest()):
            return self._constant(sql.cast(node, wanted), wanted)
        return casts.cast(self.sheet, self.value(node), wanted)

    def held(self, node: exp.Expr, wanted: DataType) -> exp.Expr:
        """In a form that may be used many times."""
        return self.sheet.once(self.to(node, wanted))

    def count(self, node: exp.Expr) -> exp.Expr:
        """An integer small enough to be a position or a number of days."""
        return self.held(node, _INT32)

    def truth(self, node: exp.Expr) -> exp.Expr:
        return self.held(node, BOOLEAN)

    def typed(self, value: Value) -> exp.Expr:
        """As a column that an expression may read."""
        column = self.sheet.cell(value.tree, value.type)
        self.types[column.name] = value.type
        return column

    def attempt(self, compute: Callable[[], exp.Expr]) -> tuple[exp.Expr, exp.Expr]:
        """The value, which is null where it failed, and whether it did."""
        with self.sheet.apart():
            tree, failed = compute(), self.sheet.take_failure()
        return (sql.case([(sql.negated(failed), tree)]), failed) if failed else (tree, exp.false())

    def common_type(self, nodes: Sequence[exp.Expr]) -> DataType:
        try:
            return self._type_of(sql.coalesce(nodes))
        except LastroError:  # `=` reads text as the other side's type
            return next(found for found in map(self._type_of, nodes) if found.kind != "string")

    def comparable(self, nodes: Sequence[exp.Expr]) -> tuple[list[exp.Expr], DataType]:
        common = self.common_type(nodes)
        if common.is_nested or common.kind == "other":
            raise UnsupportedError
        return [self.held(node, common) for node in nodes], common

    def compared(self, relation: type[exp.Binary], left: exp.Expr, right: exp.Expr, common: DataType) -> exp.Expr:
        """Text goes by code point whatever the collation, and NaN is above every number."""

        def relate(a: exp.Expr, b: exp.Expr) -> exp.Expr:
            return relation(this=sql.operand(a.copy()), expression=sql.operand(b.copy()))

        if common.kind == "string" and relation not in (exp.EQ, exp.NEQ):
            return relate(self.sheet.dialect("sortable", text=left), self.sheet.dialect("sortable", text=right))
        if common.kind == "double" and not self.sheet.dialect.nan_is_greatest:
            nans = [numbers.is_nan(left), numbers.is_nan(right)]
            return sql.case([(sql.any_of(nans), relate(*nans))], relate(left, right))
        return relate(left, right)

    def _constant(self, node: exp.Expr, found: DataType) -> exp.Expr:
        is_instant = found.kind == "timestamp" and found.zoned
        [(value,)] = self._probe.fetch(sql.select([exp.Try(this=node.copy())]))
        if value is None:
            if not node.find(exp.TryCast, exp.Null):
                self.sheet.fail(exp.true())
            return constant(None, found if found.kind != "other" else INTEGER)
        if isinstance(value, bool | str):
            return sql.literal(value)
        if isinstance(value, datetime):
            naive = value.astimezone(UTC).replace(tzinfo=None) if is_instant else value
            tree = constant(naive.isoformat(" "), NAIVE)
            return instant(tree, None) if is_instant else tree
        if found.kind == "double":
            return constant(repr(value).replace("inf", "Infinity").replace("nan", "NaN"), found)
        if found.is_number:
            assert isinstance(value, int | Decimal)
            return constant(f"{Decimal(value):f}", found)
        if found.is_temporal:
            return constant(str(value), found)
        raise UnsupportedError


def _is_constant(node: exp.Expr) -> bool:
    while isinstance(node, exp.Cast | exp.Neg | exp.Paren):
        node = node.this
    return isinstance(node, exp.Literal | exp.Null | exp.Boolean)
