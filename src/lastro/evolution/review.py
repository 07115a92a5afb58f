"""Reviews one contract against its old version: compares, weighs, and names who is hurt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from lastro.evolution import policy
from lastro.evolution.comparison import compare
from lastro.evolution.difference import Difference, Place
from lastro.evolution.edition import Edition
from lastro.evolution.history import History
from lastro.evolution.impact import Impact
from lastro.evolution.matching import Match
from lastro.evolution.policy import Mode
from lastro.evolution.response import Judge, bump_of, level_of
from lastro.evolution.shelf import Shelf
from lastro.messages import LastroError, Message
from lastro.results.diff import BUMPS, Bump, Change, Compared


@dataclass(frozen=True)
class Reviewer:
    shelf: Callable[[], Shelf]  # what stands beside the new side, read only when a change needs it
    impact: Impact
    today: date
    mode: Mode | None

    def review(self, match: Match, history: Callable[[], History | None]) -> tuple[Compared, list[Change]]:
        old, new = match.old, match.new
        present = new or old
        assert present is not None
        mode, history = self.mode or policy.mode_of((old or present).contract), cache(history)
        judge = Judge((old or present).contract, new.contract if new else None, self.today, mode)
        if old and new:
            judge = replace(
                judge,
                served_until=self._served_until(old, new),
                deprecated_since=lambda place: _deprecated_since(place, history),
            )
            differences = self._between(old, new, mode, history) + list(_moved(old, new) if match.is_moved else ())
        else:
            differences = [_added(present, match.old_fault) if new else self._deleted(present)]
        bump = BUMPS[max((BUMPS.index(bump_of(each, mode)) for each in differences), default=0)]
        if old and new:
            differences += _too_small_a_bump(old, new, bump)
        changes = [
            self.impact.added_to(judge.change(each), each.place, old or present, present) for each in differences
        ]
        versions = (old.contract.version if old else None, new.contract.version if new else None)
        return Compared(present.contract.id, present.file, *versions, bump, mode, present.contract.owner), changes

    def _between(
        self, old: Edition, new: Edition, mode: Mode | None, history: Callable[[], History | None]
    ) -> list[Difference]:
        if old is new:
            return []
        # A mistake in these is found now, and not by the next change, which could not correct it.
        policy.mode_of(new.contract)
        policy.accepted_changes(new.contract)
        found = compare(old, new, self.today, as_stored=mode is not None)
        if found and mode and mode.endswith("_transitive"):
            found += self._with_the_past(old, new, mode, history(), found)
        return found

    def _with_the_past(
        self, old: Edition, new: Edition, mode: Mode, history: History | None, known: list[Difference]
    ) -> list[Difference]:
        if history and history.repository.is_shallow():
            raise LastroError(Message("diff.shallow_history", mode=mode))
        if history is None or not history.editions:
            place = Place.of_contract(old.contract, new.contract.location)
            return [Difference("history-unreadable", place, Message("diff.no_history", path=old.file, mode=mode))]
        seen = {_identity(each) for each in known if level_of(each, mode) == "breaking"}
        found = []
        for revision, earlier in history.editions:
            if earlier.contract.major != old.contract.major:  # what that major version's end broke was settled then
                seen_then = {_identity(each) for each in compare(earlier, old, self.today, as_stored=True)}
            else:
                seen_then = set()
            for each in compare(earlier, new, self.today, as_stored=True):
                if level_of(each, mode) == "breaking" and _identity(each) not in seen | seen_then:
                    seen.add(_identity(each))
                    version, commit = earlier.contract.version, revision.commit[:7]
                    message = Message("diff.since", version=version, commit=commit, change=each.message)
                    found.append(replace(each, message=message))
        return found

    def _served_until(self, old: Edition, new: Edition) -> Callable[[Difference], date | None]:
        @cache
        def survivors() -> list[tuple[date, set[str]]]:
            """The end of support of each copy of the old major version, and the paths at which it breaks too."""
            return [
                (end, {d.place.path for d in compare(old, other, self.today) if level_of(d, None) == "breaking"})
                for other in self.shelf().by_id.get(old.contract.id, [])
                if other.contract.major == old.contract.major != new.contract.major
                and (end := policy.end_date(other.contract, "endofsupport"))
            ]

        return lambda each: max((end for end, broken in survivors() if each.place.path not in broken), default=None)

    def _deleted(self, old: Edition) -> Difference:
        contract = old.contract
        place = Place.of_contract(contract, contract.location)
        end = policy.end_date(contract, "endoflife")
        if end <= self.today if end else (contract.status or "").lower() == "retired":
            message = Message("diff.contract_retired", path=contract.id)
            return Difference("contract-retired", place, message, contract.version)
        return Difference(
            "contract-removed", place, Message("diff.contract_removed", path=contract.id), contract.version
        )


def _identity(difference: Difference) -> tuple[str, str]:
    return difference.rule, difference.place.path


def _deprecated_since(place: Place, history: Callable[[], History | None]) -> date | None:
    deprecated = [element for element in place.trail if policy.is_deprecated(element)]
    if stated := min(filter(None, map(policy.stated_deprecation, deprecated)), default=None):
        return stated
    past = history() if deprecated else None
    return past.deprecated_since(place.trail) if past else None


def _added(new: Edition, old_fault: LastroError | None) -> Difference:
    contract = new.contract
    place = Place.of_contract(contract, contract.location)
    if old_fault:
        return Difference("history-unreadable", place, Message("diff.old_unreadable", cause=old_fault.message))
    return Difference("contract-added", place, Message("diff.contract_added", path=contract.id), new=contract.version)


def _moved(old: Edition, new: Edition) -> Iterator[Difference]:
    place = Place.of_contract(old.contract, new.contract.location)
    message = Message("diff.contract_moved", path=place.path, old=old.file)
    yield Difference("contract-moved", place, message, old.file, new.file)


def _too_small_a_bump(old: Edition, new: Edition, needed: Bump) -> Iterator[Difference]:
    """A breaking change asks for its major version itself."""
    before, after = old.contract, new.contract
    if needed != "major" and BUMPS.index(policy.bump_between(before, after)) < BUMPS.index(needed):
        info = new.document.get("info")
        line = new.line_of(info.location if info else after.location, "version")
        message = Message("diff.version_bump", bump=needed, version=policy.next_version(before, needed))
        yield Difference("version-bump", Place.of_contract(before, line), message, before.version, after.version)
