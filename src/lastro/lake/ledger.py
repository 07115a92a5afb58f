"""The state of each load for one Silver table, worked out from the journal and the current publication."""

from collections.abc import Collection
from typing import Literal

from lastro.lake.journal import Discarded, Held, Journal, Load, Measured
from lastro.lake.publication import Publication, Withheld
from lastro.messages import Message
from lastro.results.run import HeldLoad

State = Literal["active", "superseded", "held", "rolled back", "discarded", "waiting"]


class Ledger:
    def __init__(self, journal: Journal, table: str, mode: str, accepted: Collection[int], withheld: Withheld) -> None:
        self.journal = journal
        self.table = table
        self.mode = mode
        self.accepted = set(accepted)
        self.withheld = withheld

    @classmethod
    def of(cls, journal: Journal, table: str, publication: Publication | None) -> "Ledger":
        if publication is None:
            return cls(journal, table, "append", (), Withheld())
        return cls(journal, table, publication.mode, publication.accepted, publication.withheld)

    def _slot(self, load: Load) -> object:
        """A later load in the same slot supersedes it."""
        return {"append": load.number, "replace": load.path, "snapshot": None}[self.mode]

    def _latest(self) -> dict[object, int]:
        return {self._slot(self.journal.load(number)): number for number in sorted(self.accepted)}

    def active(self) -> list[Load]:
        return [self.journal.load(number) for number in sorted(self._latest().values())]

    def states(self) -> dict[int, State]:
        latest, holds = self._latest(), self.holds()
        discarded = {fact.load for fact in self.journal.all(Discarded) if fact.table == self.table}

        def state(load: Load) -> State:
            newest = latest.get(self._slot(load), 0)
            if newest == load.number:
                return "active"
            if load.number in discarded:
                return "discarded"
            if newest > load.number:
                return "superseded"
            return (
                "rolled back" if load.number in self.withheld.loads else "held" if load.number in holds else "waiting"
            )

        return {load.number: state(load) for load in self.journal.all(Load)}

    def holds(self) -> dict[int, Held]:
        """The latest halt of each load that ever had one."""
        return {fact.load: fact for fact in self.journal.all(Held) if fact.table == self.table}

    def held(self) -> list[HeldLoad]:
        holds, found = self.holds(), []
        for number, state in self.states().items():
            path = self.journal.load(number).path
            if state == "held":
                found.append(HeldLoad(self.table, number, path, holds[number].run, holds[number].cause))
            elif state == "rolled back":
                cause = str(Message("lake.rolled_back"))
                found.append(HeldLoad(self.table, number, path, self.withheld.run, cause, rolled_back=True))
        return found

    def measures_before(self, load: Load) -> list[Measured]:
        """Of the loads that passed, oldest first. In `replace`, only of this file, since the others are other data."""
        latest = {fact.load: fact for fact in self.journal.all(Measured) if fact.table == self.table}
        earlier = [latest[number] for number in sorted(self.accepted & latest.keys()) if number < load.number]
        same_file = [fact for fact in earlier if self.journal.load(fact.load).path == load.path]
        return same_file if self.mode == "replace" and same_file else earlier
