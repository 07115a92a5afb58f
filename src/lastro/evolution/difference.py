"""A change as the comparison finds it, before it is weighed."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lastro.contract.model import Column, Contract, Criticality, Element, Table
from lastro.evolution.catalog import RULES
from lastro.messages import Location, Message, formats
from lastro.results.diff import Party


@dataclass(frozen=True)
class Place:
    """What a change is about. All but its location is read from the old side."""

    path: str
    location: Location
    criticality: Criticality = "ordinary"
    trail: tuple[Element, ...] = ()  # the table, then the columns that lead down to it

    @classmethod
    def of_contract(cls, old: Contract, location: Location) -> Place:
        return cls(old.id, location, own_criticality(old))

    @property
    def table(self) -> Table | None:
        return self.trail[0] if self.trail and isinstance(self.trail[0], Table) else None

    @property
    def column(self) -> Element | None:
        """The table's own column, for a nested field too."""
        return self.trail[1] if self.trail[1:] else None

    def inside(self, element: Element, location: Location, mark: str | None = None) -> Place:
        """`mark` stands for the name of an array's items or a map's parts."""
        path = self.path + mark if mark else f"{self.path}.{element.name}" if self.trail else element.name
        own = own_criticality(element)
        criticality = self.criticality if own == "ordinary" else own
        return Place(path, location, criticality, (*self.trail, element))

    def beside(self, added: Element) -> Place:
        """An element that the old side lacks has no say in its own criticality."""
        return replace(self.inside(added, added.location), criticality=self.criticality, trail=self.trail)

    def as_a_whole(self, *contents: Element) -> Place:
        """For a change that takes all that is inside with it."""
        within = (each for element in contents or self.trail[-1:] for each in element.walk())
        is_critical = any(own_criticality(each) == "critical" for each in within)
        return replace(self, criticality="critical") if is_critical else self

    def at(self, location: Location | None) -> Place:
        return replace(self, location=location or self.location)


@dataclass(frozen=True)
class Difference:
    rule: str
    place: Place
    message: Message
    old: str | None = None
    new: str | None = None
    victims: tuple[Party, ...] | None = None  # when they are not the rule's
    registry_victims: tuple[Party, ...] | None = None  # when a compatibility mode sees them otherwise

    @property
    def breaks(self) -> tuple[Party, ...]:
        return RULES[self.rule].breaks if self.victims is None else self.victims


def own_criticality(owner: Contract | Element) -> Criticality:
    """Without what it takes from the element around it."""
    if isinstance(owner, Column):
        return owner.criticality
    stated = owner.custom.get("criticality")
    return "low" if stated and stated.written.lower() == "low" else "ordinary"


def changed(
    rule: str, place: Place, what: str, old: str | None, new: str | None, victims: tuple[Party, ...] | None = None
) -> Difference:
    """The plain report of one setting, named by its key."""
    if old is None:
        message = Message("diff.setting_added", path=place.path, what=what, new=_brief(new or ""))
    elif new is None:
        message = Message("diff.setting_removed", path=place.path, what=what, old=_brief(old))
    else:
        message = Message("diff.setting_changed", path=place.path, what=what, old=_brief(old), new=_brief(new))
    return Difference(rule, place, message, old, new, victims)


def _brief(text: str, limit: int = 80) -> str:
    return formats.cut(" ".join(text.split()), limit)
