"""What a contract will have checked, as far as that is known before any data is opened."""

from functools import cache

from lastro.check.references import Target, target_of
from lastro.check.structure import outline
from lastro.contract.loading import load_contract
from lastro.contract.model import Contract
from lastro.messages import LastroError
from lastro.rules.compiler import table_rules
from lastro.rules.model import ForeignKeyRule


class Prospect:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.tables = [(table, [*outline(table), *table_rules(contract, table)]) for table in contract.tables]
        self.rules = [rule for _, rules in self.tables for rule in rules]
        self.targets: dict[tuple[str, ...], Target | LastroError] = {}  # by a foreign key's `targets`
        load = cache(load_contract)
        for rule in self.rules:
            if isinstance(rule, ForeignKeyRule):
                try:
                    self.targets[rule.targets] = target_of(rule, contract, load)
                except LastroError as error:
                    self.targets[rule.targets] = error

    @property
    def contracts(self) -> list[Contract]:
        """This one, and those that it refers to."""
        return [self.contract, *(each.contract for each in self.targets.values() if isinstance(each, Target))]
