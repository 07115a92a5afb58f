"""What every engine supplies."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol

import pyarrow as pa
from sqlglot import ErrorLevel, exp

from lastro.contract.types import DataType
from lastro.messages import LastroError, Message
from lastro.rules import sql
from lastro.rules.primitives import Primitive, Routine

Row = tuple[Any, ...]
Lowerings = Mapping[Primitive, Callable[..., exp.Expr]]

ACCENTS = "[\u0300-\u036f]"  # as marks of their own, in decomposed text


class EngineError(LastroError):
    """The engine refused or failed a statement."""


@dataclass(frozen=True)
class StoredColumn:
    name: str
    type: DataType
    native: str  # the engine's own name for the type


class Engine(Protocol):
    dialect: str  # sqlglot's name for its SQL
    queries: list[exp.Expr | str]  # every statement sent so far that reads rows

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str: ...

    def columns(self, table: exp.Table) -> list[StoredColumn]:
        """Reads no rows."""

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        """The query's columns. Reads no rows."""

    def fetch(self, query: exp.Query) -> list[Row]: ...

    def stream(self, query: exp.Query, rows: int = ...) -> Iterator[pa.RecordBatch]: ...

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        """The first rows of a person's own SQL, which may be one query and nothing else."""

    def cancel(self) -> None: ...


@contextmanager
def time_limit(engine: Engine, seconds: float) -> Iterator[None]:
    """Cancels the engine's work after so long. Zero is no limit."""
    done, expired = threading.Event(), threading.Event()

    def watch() -> None:
        wait = min(seconds or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX)
        while not done.wait(wait):
            expired.set()
            engine.cancel()
            wait = 1  # a cancel that comes between two statements is lost

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except (EngineError, KeyboardInterrupt):  # DuckDB tells of a cancel as it does of Ctrl-C
        if not expired.is_set():
            raise
        raise EngineError(Message("engine.out_of_time", seconds=f"{seconds:g}")) from None
    finally:
        done.set()
        watcher.join()


def rows_of(table: pa.Table | pa.RecordBatch) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def lowered(tree: exp.Expr, lowerings: Lowerings) -> exp.Expr:
    """A copy of the tree with each primitive in an engine's own terms."""
    root = exp.Paren(this=tree.copy())
    calls = [node for node in root.find_all(exp.Anonymous, bfs=True) if node.name in lowerings]
    for node in reversed(calls):  # innermost first
        spelled, parent = lowerings[Primitive(node.name)](*node.expressions), node.parent
        if isinstance(parent, exp.Or) and node is parent.expression and spelled == exp.false():
            parent.replace(parent.this)
        else:
            node.replace(spelled)
    result: exp.Expr = root.this.pop()
    return result


def inlined(tree: exp.Expr, serial: Iterator[int] | None = None) -> exp.Expr:
    """A copy of the tree with each routine's body in place of its call, for an engine with no macros."""
    serial = serial or count(1)
    root = exp.Paren(this=tree.copy())
    # Each variable gets a name of its own, so that none hides a column or another variable.
    for scope in reversed(list(root.find_all(exp.Lambda, bfs=True))):
        old, new = scope.expressions[0].name, f"lastro_{next(serial)}"
        for name in scope.find_all(exp.Identifier):
            is_field = isinstance(name.parent, exp.Dot) and name.arg_key == "expression"
            if name.name == old and not is_field and not isinstance(name.parent, exp.Column):
                name.set("this", new)
    for node in reversed(list(root.find_all(exp.Anonymous, bfs=True))):
        if routine := Routine.called_by(node):
            node.replace(_applied(inlined(routine.body, serial), node.expressions[0], f"lastro_{next(serial)}"))
    result: exp.Expr = root.this.pop()
    return result


def _applied(body: exp.Expr, argument: exp.Expr, variable: str) -> exp.Expr:
    is_cheap = isinstance(argument, exp.Column | exp.Identifier)
    whole = exp.Paren(this=body)
    for column in list(whole.find_all(exp.Column)):
        if column.name == Routine.PARAMETER:
            column.replace(argument.copy() if is_cheap else sql.name(variable))
    if is_cheap:
        return whole
    scope = exp.Lambda(this=whole, expressions=[sql.name(variable)])
    return function(Primitive.LET.value, argument, scope)


def printed(tree: exp.Expr, dialect: str, *, pretty: bool) -> str:
    """It may change the tree. Left alone, sqlglot would only warn of what it cannot say in the dialect."""
    return tree.sql(
        dialect, pretty=pretty, copy=False, comments=False, max_text_width=110, unsupported_level=ErrorLevel.RAISE
    )


def function(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A call that sqlglot prints as it is."""
    return exp.Anonymous(this=name, expressions=list(arguments))
