"""The contracted tables, and which of a producer's tables each one means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lastro.contract.model import Contract, Table
from lastro.evolution.producer.delivery import Delivered, Delivery, TableKey, Unresolved
from lastro.messages import Location, Message

DEFAULT_SCHEMAS = ("", "public", "dbo", "main")


@dataclass(frozen=True)
class Target:
    key: TableKey
    table: Table
    name: str
    schema: str | None  # written in the table's own name, and so binding
    likely_schemas: tuple[str, ...]  # its servers'; CI often builds in another

    def among(self, places: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """The best of these (schema, name) pairs. More than one is a tie."""
        named = [place for place in places if place[1].lower() == self.name.lower()]
        for schemas in ((self.schema,) if self.schema else self.likely_schemas, DEFAULT_SCHEMAS):
            if found := [place for place in named if place[0].lower() in schemas]:
                break
        else:
            found = [] if self.schema else named
        return [place for place in found if place[1] == self.name] or found

    def ambiguous(self, places: Iterable[tuple[str, str]], location: Location) -> Unresolved:
        names = sorted(".".join(filter(None, place)) for place in places)
        return Unresolved(self.key, Message("producer.ambiguous", table=self.name, names=names), location)


def targets_of(contracts: Iterable[Contract]) -> list[Target]:
    return [_target(contract, table) for contract in contracts for table in contract.tables]


def gathered(outcomes: Iterable[tuple[Target, Sequence[Delivered | Unresolved]]]) -> Delivery:
    pairs = [(target.key, outcome) for target, own in outcomes for outcome in own]
    return Delivery(
        {key: outcome for key, outcome in pairs if isinstance(outcome, Delivered)},
        tuple(dict.fromkeys(outcome for _, outcome in pairs if isinstance(outcome, Unresolved))),
    )


def _target(contract: Contract, table: Table) -> Target:
    *qualifiers, name = (part.strip('"`[]') for part in table.stored_name.split("."))
    likely = tuple(
        node.value.lower()
        for server in contract.servers
        for key in ("schema", "dataset")
        if (node := server.settings.get(key)) and isinstance(node.value, str)
    )
    return Target((contract.id, table.name), table, name, qualifiers[-1].lower() if qualifiers else None, likely)
