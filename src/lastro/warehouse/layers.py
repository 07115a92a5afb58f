"""The steps of a pipeline as one query that any engine takes."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from sqlglot import exp

from lastro.engines.base import Engine
from lastro.pipeline.steps import Step
from lastro.rules import sql
from lastro.warehouse.passes import PASS_END, in_passes
from lastro.warehouse.portable.sheet import Sheet

_LONGEST_NAME = 40
_STEPS_PER_VIEW = 5


class PlainNames:
    """Engines differ on the length, the case and the characters of a name, so lastro's own columns get plain ones."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name not in self._given:
            letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
            stem = "_".join(re.findall("[a-z][a-z0-9]*", letters))[:_LONGEST_NAME]
            self._given[name] = f"{stem or 'column'}_{len(self._given) + 1}"
        return self._given[name]

    def applied(self, tree: exp.Expr) -> exp.Expr:
        """A copy that reads and gives columns under those names."""
        root = exp.Paren(this=tree.copy())
        for node in list(root.find_all(exp.Column, exp.Alias)):
            key = "this" if isinstance(node, exp.Column) else "alias"
            if name := node.args.get(key):
                node.set(key, sql.name(self[name.name]))
        result: exp.Expr = root.this.pop()
        return result


def in_pieces(engine: Engine, query: exp.Query) -> exp.Query:
    """Spark goes over a whole query again for each step that it resolves, and gives up after 100 passes.

    It resolves a view once, so there the first steps become views.
    """
    view = getattr(engine, "view", None)
    if view is None:
        return query
    query = query.copy()
    for chain in list(query.find_all(exp.With)):
        steps = list(chain.expressions)
        while len(steps) > _STEPS_PER_VIEW:
            *head, last = steps[:_STEPS_PER_VIEW]
            last.this.set("with_", exp.With(expressions=head))
            last.set("this", sql.select([exp.Star()], view(last.this)))
            steps = steps[_STEPS_PER_VIEW - 1 :]
        chain.set("expressions", steps)
    return query


def _reads(trees: Iterable[exp.Expr]) -> dict[str, None]:
    """The columns of the step before. Those of a joined table come with its name."""
    return dict.fromkeys(column.name for tree in trees for column in tree.find_all(exp.Column) if not column.table)


class Layers:
    def __init__(self, sheet: Sheet, names: PlainNames, tables: Mapping[str, exp.Table]) -> None:
        """`tables` has each one that a step joins."""
        self._sheet = sheet
        self._names = names
        self._tables = tables

    def query(self, first: exp.Select, steps: Sequence[Step], columns: Sequence[exp.Expr]) -> exp.Select:
        """`first` gives its columns under their plain names. Each step passes on only those that a later one reads."""
        layers = self._with_cells([*steps, Step("result", columns)])
        if most := self._sheet.dialect.patterns_at_once:
            layers[:-1] = in_passes(layers[:-1], most)
        needed, selects = [column.alias_or_name for column in columns], []
        for layer in reversed(layers):
            made = {each.alias_or_name: each for each in layer.columns if not each.is_star}
            kept = [made.get(name) or sql.column(name) for name in needed]
            if layer.joins or layer.name == PASS_END or made.keys() & set(needed):
                selects.append((layer, kept))
                needed = list(_reads([*kept, *layer.joins]))
        tables, before = [("bronze", first)], "bronze"
        for at, (layer, kept) in enumerate(reversed(selects), start=1):
            select = sql.select(map(self._names.applied, kept or [sql.named(sql.literal(1), "one")]), sql.table(before))
            if layer.joins:
                self._add_joins(select, layer, before)
            if layer.name == PASS_END:  # a sort takes in every row before it gives any
                select.order_by(exp.Rand(), copy=False)
            before = f"{layer.name}_{at}"
            tables.append((before, select))
        *earlier, (_, result) = tables
        ctes = [exp.CTE(this=self._fenced(each), alias=exp.TableAlias(this=sql.name(name))) for name, each in earlier]
        result.set("with_", exp.With(expressions=ctes))
        return result

    def _fenced(self, select: exp.Select) -> exp.Select:
        return select.offset(0) if self._sheet.dialect.merges_steps else select.copy()

    def _add_joins(self, select: exp.Select, layer: Step, before: str) -> None:
        joins = [self._names.applied(join) for join in layer.joins]
        aliases = {join.this.name: self._names[join.this.name] for join in joins}
        for join in joins:
            table = self._tables[join.this.name].copy()
            table.set("alias", exp.TableAlias(this=sql.name(aliases[join.this.name])))
            join.set("this", table)
        select.set("joins", joins)
        for column in select.find_all(exp.Column):
            if column.table:
                column.set("table", sql.name(aliases[column.table]))
            elif column.find_ancestor(exp.Join):
                column.set("table", sql.name(before))

    def _with_cells(self, steps: Sequence[Step]) -> list[Step]:
        """Before each step, the intermediate values that it reads, in as few layers as their order allows."""
        cells, layers = self._sheet.cells, []
        placed: set[str] = set()
        for step in steps:
            depths: dict[str, int] = {}
            waiting = [name for name in _reads([*step.columns, *step.joins]) if name in cells]
            while waiting:
                if (name := waiting.pop()) not in placed and name not in depths:
                    depths[name] = 0
                    waiting += (each for each in _reads([cells[name]]) if each in cells)
            by_depth: dict[int, list[exp.Expr]] = {}
            for name in (each for each in cells if each in depths):  # a cell comes after those that it reads
                depths[name] = 1 + max((depths.get(each, 0) for each in _reads([cells[name]])), default=0)
                by_depth.setdefault(depths[name], []).append(sql.named(cells[name], name))
            placed |= depths.keys()
            layers += [*(Step(step.name, by_depth[depth]) for depth in sorted(by_depth)), step]
        return layers
