"""Where an expression is worked out: its intermediate values, and the conditions under which it failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlglot import exp

from lastro.contract.types import DOUBLE, INTEGER, MAX_PRECISION, DataType
from lastro.rules import sql
from lastro.warehouse.portable.dialects import Dialect

WIDE = DataType("decimal", precision=MAX_PRECISION, scale=0)


class UnsupportedError(Exception):
    """The operation has no tested equal on other engines."""


@dataclass(frozen=True)
class Value:
    tree: exp.Expr
    type: DataType  # in DuckDB; the engine has it as `holder(type)`


def holder(data_type: DataType) -> DataType:
    if data_type.kind == "integer":
        return INTEGER if (data_type.bits or 64) + data_type.unsigned <= 64 else WIDE
    return DOUBLE if data_type.kind == "double" else data_type


def constant(text: str | None, data_type: DataType) -> exp.Expr:
    """Through text, since engines disagree on the type of a long literal, or of one with a point."""
    return sql.cast(sql.literal(text), holder(data_type))


def where_set(result: exp.Expr, *operands: exp.Expr) -> exp.Expr:
    return sql.case([(sql.all_of(map(sql.is_set, operands)), result)])


class Sheet:
    def __init__(self, dialect: Dialect, zone: str | None = None) -> None:
        self.dialect = dialect
        self.zone = zone
        self.cells: dict[str, exp.Expr] = {}  # each becomes a column of a step before the one that reads it
        self._names: dict[tuple[str, DataType | None], str] = {}  # so that no cell is computed twice
        self._failures: list[exp.Expr] = []
        self._reached: exp.Expr | None = None

    def once(self, tree: exp.Expr) -> exp.Expr:
        """For a value that is used twice. No tree raises, so it is safe to compute on every row."""
        if isinstance(tree, exp.Column | exp.Literal):
            return tree
        if isinstance(tree, exp.Cast) and isinstance(tree.this, exp.Literal | exp.Null):
            return tree
        return self.cell(tree)

    def cell(self, tree: exp.Expr, data_type: DataType | None = None) -> exp.Expr:
        name = self._names.setdefault((tree.sql("duckdb"), data_type), f"(part {len(self.cells) + 1})")
        self.cells.setdefault(name, tree.copy())
        return sql.column(name)

    def fail(self, condition: exp.Expr) -> None:
        self._failures.append(sql.all_of([self._reached, condition]) if self._reached else condition)

    def checked(self, result: exp.Expr, *operands: exp.Expr) -> exp.Expr:
        """For an operation whose null, from operands that are not, is a failure."""
        result = self.once(result)
        self.fail(sql.all_of([sql.is_null(result), *map(sql.is_set, operands)]))
        return result

    def take_failure(self) -> exp.Expr | None:
        """Whether anything failed since this was last asked."""
        failures, self._failures = self._failures, []
        return self.once(sql.holds(sql.any_of(failures))) if failures else None

    @contextmanager
    def only_where(self, condition: exp.Expr) -> Iterator[None]:
        """A branch that a row does not take cannot fail it."""
        before = self._reached
        self._reached = sql.all_of([before, condition]) if before else condition
        try:
            yield
        finally:
            self._reached = before

    @contextmanager
    def apart(self) -> Iterator[None]:
        """What fails in here is kept from what is outside."""
        outside = self._failures, self._reached
        self._failures, self._reached = [], None
        try:
            yield
        finally:
            self._failures, self._reached = outside
