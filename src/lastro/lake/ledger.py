"""The state of each load for one Silver table, worked out from the journal and the current publication."""

from typing import Literal

from lastro.lake.journal import Abandoned, Corrected, Discarded, Held, Journal, Load, Measured
from lastro.lake.publication import Publication, Withheld
from lastro.messages import Message
from lastro.results.run import HeldLoad

State = Literal["active", "superseded", "held", "rolled back", "discarded", "waiting", "another's"]


class Ledger:
    def __init__(self, journal: Journal, table: str, publication: Publication | None) -> None:
        """It starts where the publication stands, which for a new major version is another table's."""
        self.journal = journal
        self.table = table
        self.mode = publication.mode if publication else "append"
        self.accepted = set(publication.accepted if publication else ())
        self.withheld = publication.withheld if publication else Withheld()
        self._applied = publication.corrections if publication else frozenset()

    def corrections(self) -> list[Corrected]:
        ours = (
            fact for fact in self.journal.all(Corrected) if fact.table == self.table or fact.number in self._applied
        )
        return [fact for fact in ours if fact.number not in self.withheld.corrections]

    def abandoned(self) -> frozenset[int]:
        facts = (fact for fact in self.journal.all(Abandoned) if fact.table == self.table)
        return frozenset(number for fact in facts for number in fact.corrections)

    def discarded(self) -> set[int]:
        """Here or, before this table accepted it, by the one that took it in."""
        return {
            fact.load
            for fact in self.journal.all(Discarded)
            if fact.table == self.table
            or (fact.table == self.journal.load(fact.load).table and fact.load not in self.accepted)
        }

    def _slot(self, load: Load) -> object:
        """A later load in the same slot supersedes it."""
        return {"append": load.number, "replace": load.path, "snapshot": None}[self.mode]

    def _latest(self) -> dict[object, int]:
        return {self._slot(self.journal.load(number)): number for number in sorted(self.accepted)}

    def active(self) -> list[Load]:
        return [self.journal.load(number) for number in sorted(self._latest().values())]

    def states(self) -> dict[int, State]:
        latest, holds = self._latest(), self.holds()
        discarded = self.discarded()

        def state(load: Load) -> State:
            newest = latest.get(self._slot(load), 0)
            if newest == load.number:
                return "active"
            if load.number in discarded:
                return "discarded"
            if newest > load.number:
                return "superseded"
            if load.number in self.withheld.loads:
                return "rolled back"
            return "held" if load.number in holds else "waiting" if load.table == self.table else "another's"

        return {load.number: state(load) for load in self.journal.all(Load)}

    def holds(self) -> dict[int, Held]:
        """The latest halt of each load that ever had one."""
        return {fact.load: fact for fact in self.journal.all(Held) if fact.table == self.table}

    def held(self) -> list[HeldLoad]:
        holds, found = self.holds(), []
        for number, state in self.states().items():
            path = self.journal.load(number).path
            if state == "held":
                hold = holds[number]
                found.append(HeldLoad(self.table, number, path, hold.run, hold.cause, forceable=hold.forceable))
            elif state == "rolled back":
                cause = str(Message("lake.rolled_back"))
                found.append(HeldLoad(self.table, number, path, self.withheld.run, cause, rolled_back=True))
        return found

    def measures(self) -> dict[int, Measured]:
        return {fact.load: fact for fact in self.journal.all(Measured) if fact.table == self.table}

    def measures_before(self, load: Load) -> tuple[list[Measured], list[Measured]]:
        """Of the loads that passed, oldest first; and of those that its size can be compared with.

        In `replace` each file is data of its own, whose size says nothing of another's.
        """
        latest = self.measures()
        earlier = [latest[number] for number in sorted(self.accepted & latest.keys()) if number < load.number]
        peers = [fact for fact in earlier if self.mode != "replace" or self.journal.load(fact.load).path == load.path]
        return peers or earlier, peers
