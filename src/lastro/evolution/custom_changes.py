"""Compares custom properties, a few of which mean something to lastro."""

from collections.abc import Collection, Iterator

from lastro.contract.model import Values
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import meaning, shown
from lastro.evolution.policy import DEPRECATION_DATES

# Compared where they take effect: as a criticality, a period or a deprecation.
_ELSEWHERE = ("criticality", "deprecationPeriod", "noticePeriod", "deprecated")
DCS_COPIES = ("precision", "scale", "pii")  # only that format's reader makes them a type and a classification too
_WORDING = ("acceptedChanges", "consumers", "usage", "limitations", "billing", "description", *DEPRECATION_DATES)


def custom_changes(old: Values, new: Values, place: Place, skipped: Collection[str] = ()) -> Iterator[Difference]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if key not in (*_ELSEWHERE, *skipped) and meaning(was) != meaning(now):
            rule = _rule(key, meaning(was), meaning(now))
            yield changed(rule, place.at(now.location if now else None), key, shown(was), shown(now))


def _rule(key: str, old: str | None, new: str | None) -> str:
    if key == "unit" and new:  # its case counts: mW is not MW
        return "unit-changed" if old else "wording-changed"
    if key == "compatibility":
        is_respelled = (old or "").lower() == (new or "").lower()
        return "wording-changed" if is_respelled else "protection-lowered"
    return "wording-changed" if key in _WORDING else "unknown-change"
