"""Finds the column that a foreign key refers to, in the same contract or in another file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from lastro.contract.linked_files import local_file
from lastro.contract.loading import load_contract
from lastro.contract.model import Column, Contract, Element, Table
from lastro.messages import LastroError, Message, did_you_mean

E = TypeVar("E", bound=Element)


class Target(NamedTuple):
    contract: Contract
    table: Table
    path: tuple[Column, ...]  # from a column of the table down to the field


def resolve(reference: str, contract: Contract, load: Callable[[Path], Contract] = load_contract) -> Target:
    """`orders.id` or `schema/<id>/properties/<id>`, either of them after an optional `<file>#`."""
    file, _, inside = reference.rpartition("#")
    if file:
        contract = load(Path(local_file(file, contract.location.path)))
    steps = inside.strip("/").split("/")
    if steps[0] == "schema" and len(steps) > 3 and len(steps) % 2 == 0 and set(steps[2::2]) == {"properties"}:
        return _by_ids(contract, steps[1], steps[3::2])
    return _by_names(contract, inside.removeprefix("/"))


def _by_ids(contract: Contract, table_id: str, column_ids: Sequence[str]) -> Target:
    table = _identified(contract.tables, table_id)
    if table is None:
        hint = did_you_mean(table_id, (each.id or each.name for each in contract.tables))
        raise LastroError(Message("ref.no_table", table=table_id, hint=hint))
    path: list[Column] = []
    for column_id in column_ids:
        parent = _holder(path[-1]) if path else table
        column = _identified(parent.columns, column_id)
        if column is None:
            raise _no_column(parent, column_id, [each.id or each.name for each in parent.columns])
        path.append(column)
    return Target(contract, table, tuple(path))


def _identified(elements: Sequence[E], wanted: str) -> E | None:
    return next((e for e in elements if e.id == wanted), None) or next((e for e in elements if e.name == wanted), None)


def _by_names(contract: Contract, dotted: str) -> Target:
    """A name may hold dots itself, so the longest that fits is taken."""
    parts = dotted.split(".")
    if len(parts) < 2:
        raise LastroError(Message("ref.malformed"))
    for cut in range(len(parts) - 1, 0, -1):
        if table := contract.table(".".join(parts[:cut])):
            return Target(contract, table, _columns(table, parts[cut:]))
    hint = did_you_mean(parts[0], (each.name for each in contract.tables))
    raise LastroError(Message("ref.no_table", table=parts[0], hint=hint))


def _columns(parent: Element, parts: Sequence[str]) -> tuple[Column, ...]:
    for cut in range(len(parts), 0, -1):
        if column := parent.column(".".join(parts[:cut])):
            return (column, *(_columns(_holder(column), parts[cut:]) if parts[cut:] else ()))
    raise _no_column(parent, parts[0], [each.name for each in parent.columns])


def _holder(column: Column) -> Element:
    """The fields of an array are those of its items."""
    return column.items if column.items and not column.columns else column


def _no_column(parent: Element, name: str, known: Sequence[str]) -> LastroError:
    return LastroError(Message("ref.no_column", parent=parent.name, column=name, hint=did_you_mean(name, known)))
