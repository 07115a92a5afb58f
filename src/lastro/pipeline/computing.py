"""A pipeline's expressions, made safe: one that fails on a row spoils that row and not the run."""

from collections.abc import Callable
from typing import Protocol

from sqlglot import exp

from lastro.contract.types import DOUBLE, NAIVE, DataType
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline import names
from lastro.pipeline.exact import Arithmetic
from lastro.pipeline.expressions import Expression
from lastro.pipeline.fields import Field
from lastro.rules import sql
from lastro.rules.parsing import Spelling, is_null_marker, parse, parse_native, stays_text
from lastro.rules.primitives import instant


class Probe(Protocol):
    """The engine, asked about expressions and never about rows."""

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]: ...

    def fetch(self, query: exp.Query) -> list[tuple[object, ...]]: ...


class Computer:
    """For DuckDB. Another engine's overrides `attempted`, `failed`, `safe` and `text`."""

    def __init__(self, probe: Probe, types: dict[str, DataType]) -> None:
        """`types` has each column that an expression may read."""
        self._probe = probe
        self._types = types
        self._arithmetic = Arithmetic(self.type_of)

    def type_of(self, tree: exp.Expr) -> DataType:
        used = {column.name for column in tree.find_all(exp.Column)} & self._types.keys()
        if isinstance(tree, exp.Column) and used:
            return self._types[tree.name]
        nulls = [sql.named(sql.cast(exp.Null(), self._types[name]), name) for name in used]
        return self._probe.describe(sql.select([tree.copy()], sql.select(nulls) if nulls else None))[0][1]

    def value(self, expression: Expression, target: DataType | None = None) -> tuple[exp.Expr, DataType]:
        """It may fail on a row, so it must go through `attempted`."""
        try:
            tree = self._arithmetic.result(expression.tree, target)
            self._try_constants(tree)
            return tree, self.type_of(_tried(tree))
        except LastroError as error:
            message = Message(
                "expression.unbound", text=expression.text, cause=error.message, note=self._note(expression)
            )
            raise LastroError(message, expression.location) from None

    def attempted(self, tree: exp.Expr, expression: Expression) -> exp.Expr:
        """Null where the tree, which was made from this expression, fails."""
        return _tried(tree)

    def failed(self, tree: exp.Expr, result: exp.Expr, expression: Expression) -> exp.Expr:
        """Tells an error from a plain null. `TRY(tree IS NULL)` will not do: DuckDB answers that without computing."""
        retried = _tried(sql.template("COALESCE(:text, '')", text=sql.as_text(tree)))
        return sql.case([(sql.is_null(result), sql.is_null(retried))], exp.false())

    def safe(self, tree: exp.Expr, expression: Expression) -> exp.Expr:
        """For a tree that cannot fail."""
        return tree

    def text(self, column: str) -> exp.Expr:
        """A column's value, to be shown in a reason."""
        return sql.as_text(sql.column(column))

    def _try_constants(self, tree: exp.Expr) -> None:
        """A literal that is no date, or no number, fails on every row: that is the pipeline's mistake."""
        for literal in (each for each in tree.find_all(exp.Literal) if each.is_string):
            parent = literal.parent
            if isinstance(parent, exp.EQ | exp.NEQ | exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between | exp.In):
                other = parent.args.get("expression") if parent.this is literal else parent.this
                kind = self.type_of(other) if isinstance(other, exp.Column) else None
                if kind and (kind.is_temporal or kind.is_number):
                    self._probe.fetch(sql.select([sql.as_text(sql.cast(literal, DOUBLE if kind.is_number else kind))]))

    def _note(self, expression: Expression) -> Message | None:
        """A mistyped name passes for a column of the file, and fails only for being text."""
        known = [name for name in self._types if not name.endswith(")")]
        for name in expression.inputs:
            if names.is_source(name) and names.plain(name) not in known:
                return Message(
                    "expression.is_text", column=names.plain(name), hint=did_you_mean(names.plain(name), known)
                )
        return None

    def truth(self, expression: Expression, *, if_null: bool) -> exp.Expr:
        """Null only where it could not be computed."""
        tree, found = self.value(expression)
        if found.kind != "boolean":
            raise LastroError(Message("expression.not_condition", text=expression.text), expression.location)
        return self.attempted(sql.template("COALESCE(:tree, :if_null)", tree=tree, if_null=if_null), expression)


def _tried(tree: exp.Expr) -> exp.Expr:
    return tree.copy() if isinstance(tree, exp.Column) else exp.Try(this=tree.copy())


def is_blank(result: exp.Expr, found: DataType, target: DataType) -> exp.Expr:
    is_parsed = found.kind == "string" and not stays_text(target)
    return sql.any_of([sql.is_null(result), *([is_null_marker(result)] if is_parsed else [])])


def converter(
    expression: Expression, found: DataType, target: Field, spelling: Spelling
) -> Callable[[exp.Expr], exp.Expr]:
    """From an expression's result to the column's value, which is null when the result does not fit."""
    wanted = target.type
    if isinstance(expression.tree, exp.Null):
        return lambda _: sql.cast(exp.Null(), wanted)
    if found.kind == "string":
        return lambda text: parse(text, wanted, spelling)
    if wanted.is_nested or (found.is_nested and wanted.kind == "string"):
        return lambda value: parse_native(sql.as_text(sql.template("TO_JSON(:value)", value=value)), wanted, spelling)
    if wanted.kind == "string" or found.kind == "other":
        return lambda value: parse_native(sql.as_text(value), wanted, spelling)
    if found.is_number and wanted.is_number:
        return lambda number: _number(number, found, wanted)
    if {found.kind, wanted.kind} <= {"date", "timestamp"}:
        return lambda moment: _moment(moment, found, wanted, spelling.zone)
    if found.kind != wanted.kind:
        message = Message("expression.wrong_type", text=expression.text, found=found.kind, wanted=wanted.kind)
        raise LastroError(message, expression.location)
    return lambda value: value.copy()


def _number(number: exp.Expr, found: DataType, wanted: DataType) -> exp.Expr:
    if found.kind != "double":
        return sql.try_cast(number, wanted)
    if wanted.kind == "double":
        return sql.template(
            "CASE WHEN ISFINITE(:number) THEN :double END", number=number, double=sql.cast(number, DOUBLE)
        )
    if wanted.kind == "integer":  # a cast would take a half to the even neighbour
        return sql.try_cast(exp.Round(this=number.copy()), wanted)
    # The double nearest to 1.005 is below it, and its shortest text is what the person wrote.
    has_no_exponent = sql.template("ABS(:number) BETWEEN 0.0001 AND 100000000000000", number=number)
    return sql.case([(has_no_exponent, sql.try_cast(sql.as_text(number), wanted))], sql.try_cast(number, wanted))


def _moment(moment: exp.Expr, found: DataType, wanted: DataType, zone: str | None) -> exp.Expr:
    if wanted.kind == "date":  # it must not lose a time of day unnoticed
        day = sql.try_cast(moment, wanted)
        return sql.template("CASE WHEN :day = :moment AND ISFINITE(:day) THEN :day END", day=day, moment=moment)
    naive = sql.try_cast(moment, NAIVE)
    local = instant(naive, zone)
    return sql.template(
        "CASE WHEN ISFINITE(:moment) THEN :instant END", moment=moment, instant=moment if found.zoned else local
    )
