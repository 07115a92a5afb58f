"""Walks a contract's tables and columns, nested ones included."""

from collections.abc import Iterator

from lastro.contract.model import Column, Contract, Element


def elements(contract: Contract) -> Iterator[Element]:
    for table in contract.tables:
        yield from _within(table)


def _within(element: Element) -> Iterator[Element]:
    yield element
    for part in element.parts if isinstance(element, Column) else element.columns:
        yield from _within(part)
