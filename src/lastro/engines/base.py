"""What every engine supplies."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.messages import LastroError
from lastro.rules.primitives import Primitive

Row = tuple[Any, ...]
Lowerings = Mapping[Primitive, Callable[..., exp.Expr]]


class EngineError(LastroError):
    """The engine refused or failed a statement."""


class Engine(Protocol):
    dialect: str  # sqlglot's name for its SQL
    queries: list[exp.Expr | str]  # every statement sent so far that reads rows

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str: ...

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        """The query's columns. Reads no rows."""

    def fetch(self, query: exp.Query) -> list[Row]: ...

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        """The first rows of a person's own SQL, which may be one query and nothing else."""

    def cancel(self) -> None: ...


def lowered(tree: exp.Expr, lowerings: Lowerings) -> exp.Expr:
    """A copy of the tree with each primitive in an engine's own terms."""
    root = exp.Paren(this=tree.copy())
    calls = [node for node in root.find_all(exp.Anonymous, bfs=True) if node.name in lowerings]
    for node in reversed(calls):  # innermost first
        node.replace(lowerings[Primitive(node.name)](*node.expressions))
    result: exp.Expr = root.this.pop()
    return result


def function(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A call that sqlglot prints as it is."""
    return exp.Anonymous(this=name, expressions=list(arguments))
