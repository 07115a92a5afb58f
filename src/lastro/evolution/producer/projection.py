"""The columns that a query returns, with where each was named and what it was called before.

sqlglot's optimizer can expand a star, but forgets both. It also guesses types, and here a type is known only from a
cast or from the column that is passed on.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.evolution.producer.type_names import type_in
from lastro.messages import Location, Message, Notice

# A column wrapped in these and given another name is still that column to its readers.
_SAME_VALUE = (
    exp.Cast, exp.Paren, exp.Coalesce, exp.Nullif, exp.Round, exp.Trim, exp.Lower, exp.Upper, exp.Sum, exp.Min, exp.Max,
    exp.AnyValue,
)  # fmt: skip


@dataclass(frozen=True)
class Output:
    name: str
    location: Location
    type: DataType | None = None
    type_name: str | None = None
    formerly: tuple[tuple[str, Location], ...] = ()  # each earlier name, and where it lost it


@dataclass(frozen=True)
class Shape:
    columns: tuple[Output, ...] = ()
    gap: Notice | None = None  # why `columns` may not be all

    def column(self, name: str) -> Output | None:
        exact = next((column for column in self.columns if column.name == name), None)
        return exact or next((column for column in self.columns if column.name.lower() == name.lower()), None)

    def named(self, names: Sequence[str]) -> "Shape":
        """Under a list of column names, as in `AS t (a, b)`."""
        if self.gap:
            return Shape(gap=self.gap) if names else self
        renamed = (_renamed(column, name, column.location) for column, name in zip(self.columns, names, strict=False))
        return Shape((*renamed, *self.columns[len(names) :]))


_Named: TypeAlias = Mapping[str, Callable[[], Shape | None]]


@dataclass(frozen=True)
class _Input:
    alias: str
    label: str
    shape: Callable[[], Shape | None]  # called only when needed: `None` when nothing is known
    shared: Sequence[str] | None = ()  # the columns of its join's USING; `None` for a natural join


@dataclass(frozen=True)
class Projector:
    dialect: str
    lookup: Callable[[exp.Table], Shape | None]
    locate: Callable[[int | None, str], Location]  # from a line of the query and a word on it
    spell: Callable[[exp.Identifier], str] = lambda identifier: identifier.name

    def shape(self, query: exp.Expr, ctes: _Named | None = None) -> Shape:
        ctes = self._with_own(query, ctes or {})
        if query.args.get("pivots"):
            return self._opaque(query)
        match query:
            case exp.Subquery() | exp.Paren():
                return self.shape(query.this, ctes)
            case exp.SetOperation():
                return self._union(query, ctes)
            case exp.Select():
                return self._select(query, ctes)
            case exp.Table():
                return self._source(query, ctes) or self._opaque(query)
            case exp.Values() if query.expressions:
                cells = enumerate(query.expressions[0].expressions, 1)
                return Shape(tuple(replace(self._value(cell, []), name=f"column{at}") for at, cell in cells))
        return self._opaque(query)

    def _with_own(self, query: exp.Expr, ctes: _Named) -> _Named:
        for cte in query.ctes if isinstance(query, exp.Query) else ():
            ctes = {**ctes, cte.alias.lower(): self._later(cte, ctes)}
        return ctes

    def _later(self, source: exp.Expr, ctes: _Named) -> Callable[[], Shape | None]:
        return cache(lambda: self._source(source, ctes))

    def _source(self, source: exp.Expr, ctes: _Named) -> Shape | None:
        alias = source.args.get("alias")
        names = [self._name(name) for name in alias.columns] if isinstance(alias, exp.TableAlias) else []
        if source.args.get("pivots") or source.args.get("joins"):
            return None
        if isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier):
            cte = None if source.db else ctes.get(source.name.lower())
            shape = cte() if cte else self.lookup(source)
        elif isinstance(source, exp.Values):
            shape = self.shape(source, ctes)
        elif isinstance(source, exp.CTE | exp.Subquery) or isinstance(source.this, exp.Subquery):
            shape = self.shape(source.this, ctes)
        else:  # a table function
            shape = Shape(tuple(Output(name, self._place(source)) for name in names)) if names else None
        return shape.named(names) if shape else None

    def _union(self, query: exp.SetOperation, ctes: _Named) -> Shape:
        branches, first = [], query
        while isinstance(first.this, exp.SetOperation):  # a loop, since generated SQL has hundreds of branches
            branches.append(first)
            first = first.this
        shape = self.shape(first.this, ctes)
        for branch in (first, *reversed(branches)):
            shape = _united(shape, self.shape(branch.expression, ctes), by_name=bool(branch.args.get("by_name")))
        return shape

    def _select(self, query: exp.Select, ctes: _Named) -> Shape:
        inputs = list(self._inputs(query, ctes))
        columns: list[Output] = []
        gap = None
        for item in query.expressions:
            if isinstance(item, exp.Star) or (isinstance(item, exp.Column) and item.is_star):
                part = self._star(item, inputs)
            elif item.find(exp.Columns) or isinstance(item, exp.Aliases | exp.Apply) or _is_struct_star(item):
                part = self._opaque(item)
            else:
                part = Shape((self._value(item, inputs),), self._stale_name(item, inputs, columns))
            columns += part.columns
            gap = gap or part.gap
        return Shape(tuple(columns), gap)

    def _inputs(self, query: exp.Select, ctes: _Named) -> Iterable[_Input]:
        clauses = [query.args.get("from_"), *(query.args.get("joins") or ())]
        for clause in filter(None, clauses):
            if clause.text("kind").upper() not in ("SEMI", "ANTI"):
                source, using = clause.this, [name.name for name in clause.args.get("using") or ()]
                label = exp.table_name(source) if isinstance(source, exp.Table) and source.name else source.key
                shared = None if clause.text("method").upper() == "NATURAL" else using
                yield _Input(source.alias_or_name.lower(), label.replace('"', ""), self._later(source, ctes), shared)
        for lateral in query.args.get("laterals") or ():
            yield _Input(lateral.alias.lower(), lateral.key, self._later(lateral, ctes))

    def _star(self, item: exp.Expr, inputs: Sequence[_Input]) -> Shape:
        star = item if isinstance(item, exp.Star) else item.this
        owner = item.text("table").lower()
        chosen = [each for each in inputs if owner in ("", each.alias)]
        if not chosen or star.args.get("ilike"):
            return self._opaque(item)
        whole = Shape()
        for each in chosen:
            unknown = Notice(Message("producer.unknown_star", table=each.label), self._place(star))
            whole = self._joined(whole, each.shape() or Shape(gap=unknown), () if owner else each.shared)
        left_out = {name.name.lower() for name in star.args.get("except_") or ()}
        changes = {
            **{each.alias.lower(): each for each in star.args.get("replace") or ()},
            **{each.this.name.lower(): each for each in star.args.get("rename") or ()},
        }
        columns = (
            self._value(changes[column.name.lower()], inputs) if column.name.lower() in changes else column
            for column in whole.columns
            if column.name.lower() not in left_out
        )
        return Shape(tuple(columns), whole.gap)

    def _joined(self, left: Shape, right: Shape, shared: Sequence[str] | None) -> Shape:
        if shared is None:
            shared = [column.name for column in left.columns if right.column(column.name)]
        keys = {name.lower() for name in shared}
        if self.dialect in ("duckdb", "sqlite"):  # where a key keeps its place; the standard puts it first
            added = (column for column in right.columns if column.name.lower() not in keys)
            return Shape((*left.columns, *added), left.gap or right.gap)
        rest = [column for column in (*left.columns, *right.columns) if column.name.lower() not in keys]
        return Shape((*filter(None, map(left.column, shared)), *rest), left.gap or right.gap)

    def _value(self, item: exp.Expr, inputs: Sequence[_Input]) -> Output:
        value = item.unalias().unnest() if isinstance(item, exp.Alias | exp.Paren) else item
        core = value
        while isinstance(core, _SAME_VALUE):
            core = core.this
        place = self._place(item.args.get("alias") or item)
        output = Output(self._own_name(value), place)
        if isinstance(core, exp.Column):
            output = self._passed_on(core, inputs) or Output(self._name(core.this), place)
            if core is not value:
                output = replace(output, type=None, type_name=None, location=place)
            elif output.type_name is None:
                output = replace(output, location=place)
        if isinstance(value, exp.Cast):
            type_name = value.to.sql(self.dialect).lower()
            output = replace(output, type=type_in(self.dialect, type_name), type_name=type_name)
        name = self._name(item.args["alias"]) if item.args.get("alias") else self._own_name(value)
        return _renamed(output, name, place) if isinstance(core, exp.Column) else replace(output, name=name)

    def _passed_on(self, column: exp.Column, inputs: Sequence[_Input]) -> Output | None:
        shapes = (each.shape() for each in inputs if column.table.lower() in ("", each.alias))
        return next((found for shape in shapes if shape and (found := shape.column(column.name))), None)

    def _stale_name(self, item: exp.Expr, inputs: Sequence[_Input], earlier: Sequence[Output]) -> Notice | None:
        """A query that asks for a column by the name that it lost further up will not run."""
        column = item.unalias()
        if not isinstance(column, exp.Column) or Shape(tuple(earlier)).column(column.name):
            return None
        shapes = [each.shape() for each in inputs if column.table.lower() in ("", each.alias)]
        if any(shape is None or shape.gap or shape.column(column.name) for shape in shapes):
            return None
        for output in (output for shape in shapes if shape for output in shape.columns):
            for name, location in output.formerly:
                if name.lower() == column.name.lower():
                    message = Message("producer.stale_name", old=name, new=output.name, place=str(self._place(column)))
                    return Notice(message, location)
        return None

    def _own_name(self, value: exp.Expr) -> str:
        """What the database calls a value that has no alias."""
        if isinstance(value, exp.Column):
            return self._name(value.this)
        if isinstance(value, exp.Dot):
            return self._name(value.expression)
        if self.dialect == "postgres" and isinstance(value, exp.Cast | exp.Window | exp.Filter):
            return self._own_name(value.this)
        text = value.sql(self.dialect)
        return text.partition("(")[0].lower() if self.dialect == "postgres" and isinstance(value, exp.Func) else text

    def _name(self, node: exp.Expr) -> str:
        return self.spell(node) if isinstance(node, exp.Identifier) else node.name

    def _place(self, node: exp.Expr) -> Location:
        marked = next((each for each in node.walk() if "line" in each.meta), None)
        return self.locate(marked.meta["line"], marked.name) if marked else self.locate(None, "")

    def _opaque(self, node: exp.Expr) -> Shape:
        return Shape(gap=Notice(Message("producer.opaque_query"), self._place(node)))


def _is_struct_star(item: exp.Expr) -> bool:
    return isinstance(item, exp.Dot) and item.is_star


def _renamed(column: Output, name: str, location: Location) -> Output:
    if name.lower() == column.name.lower():
        return replace(column, name=name)
    return replace(column, name=name, location=location, formerly=(*column.formerly, (column.name, location)))


def _united(left: Shape, right: Shape, *, by_name: bool) -> Shape:
    """The first branch names the columns. A type is known where the branches agree."""
    columns = []
    for at, column in enumerate(left.columns):
        other = right.column(column.name) if by_name else next(iter(right.columns[at : at + 1]), None)
        agrees = other is not None and not right.gap and other.type == column.type
        columns.append(column if agrees else replace(column, type=None, type_name=None))
    if by_name:
        return Shape((*columns, *(c for c in right.columns if not left.column(c.name))), left.gap or right.gap)
    return Shape(tuple(columns), left.gap)
