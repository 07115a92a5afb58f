"""The parts of a contract that refer to columns by name: foreign keys and the elements of service levels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lastro.contract.model import Column, Contract, Element, Table
from lastro.contract.references import resolve
from lastro.messages import LastroError, Location


@dataclass(frozen=True)
class ForeignKey:
    ends: frozenset[tuple[str, str]]  # each column here, with the one that it points at
    location: Location = field(compare=False)

    @property
    def sources(self) -> list[str]:
        return sorted(source for source, _ in self.ends)

    def __str__(self) -> str:
        return ", ".join(f"{source} -> {target}" for source, target in sorted(self.ends))

    def renamed(self, paths: Mapping[str, str]) -> "ForeignKey":
        return ForeignKey(frozenset((paths.get(a, a), paths.get(b, b)) for a, b in self.ends), self.location)


def foreign_keys(contract: Contract) -> Iterator[ForeignKey]:
    """The same, whether a key is written on its column or on the table, by names or by ids."""
    for table in contract.tables:
        for path, element in _elements(table, table.name):
            for link in element.relationships:
                sources = [path_of(source, contract, table) for source in link.sources] or [path] * len(link.targets)
                targets = [path_of(target, contract) for target in link.targets]
                yield ForeignKey(frozenset(zip(sources, targets, strict=False)), link.location)


def path_of(reference: str, contract: Contract, table: Table | None = None) -> str:
    """`table.column`, or the reference as it is when it leads to another file or nowhere."""
    home = table or (contract.tables[0] if len(contract.tables) == 1 else None)
    for spelled in () if "#" in reference.lstrip("#") else (reference, *([f"{home.name}.{reference}"] if home else [])):
        try:
            target = resolve(spelled, contract)
        except LastroError:
            continue
        return ".".join(element.name for element in (target.table, *target.path))
    return reference


def _elements(element: Element, path: str) -> Iterator[tuple[str, Element]]:
    yield path, element
    for column in element.columns:
        yield from _elements(column, f"{path}.{column.name}")
    if isinstance(element, Column) and element.items:
        yield from _elements(element.items, path)
