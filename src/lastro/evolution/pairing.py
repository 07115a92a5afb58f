"""Finds each old element among the new ones, under another name if need be."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Generic, TypeVar

from lastro.contract.model import Column, Element
from lastro.contract.types import column_type

T = TypeVar("T")
E = TypeVar("E", bound=Element)

_ALIKE = 0.6
_MOST_GUESSES = 10_000  # pairs of names to weigh; past it, a table was rewritten rather than renamed


@dataclass(frozen=True)
class Pairing(Generic[T]):
    pairs: list[tuple[T, T]]
    removed: list[T]
    added: list[T]


def pair_by(old: Iterable[T], new: Iterable[T], *keys: Callable[[T], Hashable]) -> Pairing[T]:
    """Each key pairs what the earlier ones left. A key of `None` pairs nothing."""
    pairs, removed, added = [], list(old), list(new)
    for key in keys:
        waiting: dict[Hashable, list[T]] = {}
        for item in added:
            waiting.setdefault(key(item), []).append(item)
        waiting.pop(None, None)
        pairs += [(item, rivals.pop(0)) for item in removed if (rivals := waiting.get(key(item)))]
        removed, added = _unpaired(removed, added, pairs)
    return Pairing(pairs, removed, added)


def pair_elements(old: Sequence[E], new: Sequence[E], *, storage_first: bool) -> Pairing[E]:
    """With `storage_first` a stored name outranks an id, as it does for data that is already written."""
    keys: list[Callable[[E], Hashable]] = [lambda e: e.id, lambda e: e.name, lambda e: e.stored_name]
    known = pair_by(old, new, *(keys[-1:] if storage_first else []), *keys)
    if not 0 < len(known.removed) * len(known.added) <= _MOST_GUESSES:
        return known
    slots = _slots(old, [pair[0] for pair in known.pairs]) | _slots(new, [pair[1] for pair in known.pairs])
    guesses = [
        (score, before, after)
        for before in known.removed
        for after in known.added
        if (score := _likeness(before, after, in_place=bool(slots[id(before)] & slots[id(after)])))
    ]
    pairs, taken = list(known.pairs), set[int]()
    for _, before, after in sorted(guesses, key=lambda guess: -guess[0]):
        if taken.isdisjoint((id(before), id(after))):
            pairs.append((before, after))
            taken |= {id(before), id(after)}
    return Pairing(pairs, *_unpaired(known.removed, known.added, pairs))


def _unpaired(old: list[T], new: list[T], pairs: list[tuple[T, T]]) -> tuple[list[T], list[T]]:
    olds, news = {id(pair[0]) for pair in pairs}, {id(pair[1]) for pair in pairs}
    return [item for item in old if id(item) not in olds], [item for item in new if id(item) not in news]


def _slots(elements: Sequence[E], paired: Sequence[E]) -> dict[int, set[tuple[str, int]]]:
    """Where each unpaired element stands: after and before which of the pairs."""
    numbers = {id(element): number for number, element in enumerate(paired)}
    slots: dict[int, set[tuple[str, int]]] = {}
    for side, ordered in (("after", elements), ("before", elements[::-1])):
        neighbour = -1
        for element in ordered:
            neighbour = numbers.get(id(element), neighbour)
            slots.setdefault(id(element), set()).add((side, neighbour))
    return slots


def _likeness(old: Element, new: Element, *, in_place: bool) -> float:
    """Zero when one is not the other renamed."""
    if old.id and new.id:
        return 0
    first, second = old.name.lower(), new.name.lower()
    by_name = SequenceMatcher(None, first, second).ratio()
    is_similar = by_name >= _ALIKE or not set(first.split("_")) - set(second.split("_"))
    is_described_alike = bool(old.description) and old.description == new.description
    if isinstance(old, Column) and isinstance(new, Column):
        is_same_kind = column_type(old).kind == column_type(new).kind
        fills_its_place = in_place and old.required == new.required
        is_alike = is_same_kind and (fills_its_place or is_similar or is_described_alike)
    else:
        ours, theirs = ({column.name for column in table.columns} for table in (old, new))
        is_alike = len(ours & theirs) >= _ALIKE * len(ours | theirs) and (bool(ours) or in_place)
    return is_alike * (1 + by_name + in_place + is_described_alike)
