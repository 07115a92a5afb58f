"""A pipeline with its names resolved: what is read from a file, what is computed, and in which order."""

from collections.abc import Callable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from lastro.contract.document import Node
from lastro.contract.model import Column
from lastro.contract.types import STRING, column_type
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.expressions import Expression, Scope
from lastro.pipeline.fields import Expected, Field
from lastro.pipeline.row_sql import RowSql, read_row_sql
from lastro.pipeline.spec import ColumnSteps, Pipeline
from lastro.rules.parsing import Spelling
from lastro.rules.values import zone_of

T = TypeVar("T")


class Derivation(NamedTuple):
    target: Field  # its type, and how a text result is parsed
    expression: Expression


class Recipe:
    """Needs no engine. Call `checked` before using it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.mistakes: list[LastroError] = []
        self.fields: list[Field] = []
        self._scope = scope = Scope(pipeline)
        self._derivations: dict[str, Derivation] = {}
        self._attempt(self._require_distinct_names)
        for column in pipeline.table.columns:
            self._attempt(self._add_column, column)
        self.layers = self._attempt(self._layers) or []
        self.checks = self._each(scope.expression, dict(pipeline.checks))
        self.drops = self._each(scope.expression, dict(pipeline.drops))
        dedupe = pipeline.dedupe
        key, order = (dedupe.key, dedupe.order_by) if dedupe else ((), ())
        self.key = self._each(scope.column_or_expression, {names.key(at): node for at, node in enumerate(key)})
        self.order = self._each(scope.column_or_expression, {names.order(at): node for at, node in enumerate(order)})
        self.deletion = self._attempt(scope.expression, dedupe.delete_when) if dedupe and dedupe.delete_when else None
        self.matches = {name: self._each(self._match, dict(join.match)) for name, join in pipeline.joins.items()}
        self.row_sql: RowSql | None = self._attempt(read_row_sql, pipeline.sql) if pipeline.sql else None
        self.joined_columns = scope.joined_columns
        for name, location in scope.source_columns.values():
            steps = ColumnSteps(location)
            self.fields.append(Field(names.source(name), (name,), STRING, steps, Spelling(), None, self._null_values))

    @property
    def expected_headers(self) -> list[str]:
        return Expected(self.fields, self.row_sql.columns if self.row_sql else ())

    @property
    def zone(self) -> str | None:
        """The one in which expressions see times: the contract's, if all its timestamps name the same."""
        zones = {zone_of(column) for column in self.pipeline.table.columns if column_type(column).kind == "timestamp"}
        return zones.pop() if len(zones) == 1 else None

    @property
    def expressions(self) -> list[Expression]:
        groups = (self.checks, self.drops, self.key, self.order, *self.matches.values())
        derived = (derivation.expression for derivation in self._derivations.values())
        return [*derived, *(each for group in groups for each in group.values()), *filter(None, [self.deletion])]

    def checked(self) -> "Recipe":
        for mistake in self.mistakes:
            raise mistake
        return self

    @property
    def _null_values(self) -> tuple[str, ...]:
        return self.pipeline.source.null_values

    def _attempt(self, action: Callable[..., T], *arguments: object) -> T | None:
        try:
            return action(*arguments)
        except LastroError as error:
            self.mistakes.append(error)
            return None

    def _each(self, read: Callable[[Node], Expression], nodes: dict[str, Node]) -> dict[str, Expression]:
        return {name: found for name, node in nodes.items() if (found := self._attempt(read, node))}

    def _match(self, node: Node) -> Expression:
        """The left side of a join's `match`, which is the entry's key."""
        found = self._scope.column_or_expression(Node(node.key, node.location, node.key, node.key))
        if late := [name for name in found.inputs if name in self._derivations]:
            raise LastroError(Message("recipe.join_on_derived", column=late[0]), node.location)
        return found

    def _require_distinct_names(self) -> None:
        columns = self.pipeline.table.columns
        for spelled in ([column.name for column in columns], [column.stored_name for column in columns]):
            seen: dict[str, str] = {}
            for column, name in zip(columns, spelled, strict=True):
                if name.lower() in seen or not name:
                    raise LastroError(
                        Message("recipe.twins", first=seen.get(name.lower()), second=name), column.location
                    )
                seen[name.lower()] = name

    def _add_column(self, column: Column) -> None:
        steps = self.pipeline.columns.get(column.name)
        field = Field.of(column, steps, self._null_values)
        derive = steps.derive if steps else None
        if derive is None and len(field.headers) == 1 and field.headers[0] in names.META:
            derive = Node(field.headers[0], field.location, "derive", field.headers[0])
        if derive is None:
            self.fields.append(field)
            return
        expression = self._scope.expression(derive, deriving=column.name)
        self._derivations[column.name] = Derivation(field, expression)
        if names.source(column.name) in expression.inputs:
            self.fields.append(replace(field, name=names.source(column.name)))
        elif steps and steps.derive and (steps.sources or steps.clean or steps.replacements or steps.default):
            raise LastroError(Message("recipe.steps_before_derive", column=column.name), steps.location)

    def _layers(self) -> list[list[Derivation]]:
        """Each layer reads only earlier ones."""
        derived = self._derivations
        graph = TopologicalSorter(
            {name: set(each.expression.inputs) & derived.keys() for name, each in derived.items()}
        )
        try:
            graph.prepare()
        except CycleError as error:
            cycle = error.args[1][1:]
            raise LastroError(Message("recipe.cycle", columns=cycle), derived[cycle[0]].expression.location) from None
        layers = []
        while ready := graph.get_ready():
            layers.append([derivation for name, derivation in derived.items() if name in ready])
            graph.done(*ready)
        return layers


def check_expressions(pipeline: Pipeline) -> list[LastroError]:
    """Every mistake that shows without an engine or a file."""
    return Recipe(pipeline).mistakes
