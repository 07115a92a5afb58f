"""Gathers what a run found, and decides its status."""

from typing import Any

from lastro.lake.journal import Held
from lastro.messages import Message
from lastro.refine.building import Build
from lastro.results.run import HeldLoad, RunResult, Status


class Conclusion:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._details: dict[str, Any] = {}
        self.halts: dict[int, Message] = {}  # the cause, by load
        self.unforceable: list[Message] = []  # the causes that `--force` does not override
        self.refusal: Message | None = None  # why Silver as a whole was not published
        self.errors: list[str] = []  # files that could not be read

    def note(self, **details: Any) -> None:
        self._details |= details

    def result(self, published: Message | None = None) -> RunResult:
        """Also holds the loads that halted."""
        build, session, ledger = self._build, self._build.session, self._build.ledger
        session.journal.add(
            *(
                Held(number, ledger.table, session.run, str(why), build.inputs, why not in self.unforceable)
                for number, why in self.halts.items()
            )
        )
        held = ledger.held()
        for load in held:
            if load.rolled_back:
                session.warn(Message("run.load_withheld", load=load.load), load.file)
        if ledger.withheld.corrections - ledger.abandoned():
            session.warn(Message("run.corrections_withheld"))
        still_held = {load.load for load in held}
        for number in self.halts.keys() - still_held:
            session.warn(Message("run.passed_over", cause=self.halts[number]))
        new = [why for number, why in self.halts.items() if number in still_held]
        new += [self.refusal] if self.refusal else []
        session.alarms += new
        causes = list(map(str, new))
        causes += [self._reminder(load) for load in held if not load.rolled_back and load.load not in self.halts]
        status: Status = "error" if self.errors else "halted" if causes else "published" if published else "unchanged"
        message = "\n".join(dict.fromkeys([*self.errors, *causes])) or published or Message("run.unchanged")
        return session.result(status, message, held=tuple(held), published=bool(published), **self._details)

    def _reminder(self, held: HeldLoad) -> str:
        later = [
            load.number for load in self._build.ledger.active() if load.path == held.file and load.number > held.load
        ]
        advice = Message("run.redelivered", later=later[-1], load=held.load) if later else None
        return str(Message("run.still_held", load=held.load, cause=held.cause, advice=advice))
