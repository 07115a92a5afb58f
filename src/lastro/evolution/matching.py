"""Decides which old file each new contract is a version of, when whole folders are compared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from lastro.evolution.edition import Edition
from lastro.evolution.pairing import pair_by
from lastro.evolution.policy import version_of
from lastro.evolution.shelf import Shelf
from lastro.messages import LastroError

_File: TypeAlias = tuple[str, Edition]


@dataclass(frozen=True)
class Match:
    """Without an old side the contract is new, and without a new side it was deleted."""

    old: Edition | None
    new: Edition | None
    old_name: str | None = None  # on its shelf
    is_moved: bool = False
    old_fault: LastroError | None = None  # why an old side that exists could not be read


def matches(old: Shelf, new: Shelf, is_wanted: Callable[[str], bool]) -> Iterator[Match]:
    """All files take part, so that one that moved into or out of the wanted ones is not taken for new or deleted."""
    same = {n for n in new.candidates if old.files.get(n) == new.files[n] and b"$ref" not in new.files[n]}
    for name in sorted(filter(is_wanted, same)):
        if edition := new.edition(name):
            yield Match(edition, edition, name)
    faults: dict[str, LastroError] = {}
    before = list(_editions(old, same, faults))
    mistakes: dict[str, LastroError] = {}
    after = list(_editions(new, same, mistakes))
    for name in filter(is_wanted, mistakes):
        raise mistakes[name]
    found = pair_by(
        before,
        after,
        lambda file: (file[0], file[1].contract.id, file[1].contract.major),
        lambda file: (file[1].contract.id, file[1].contract.major),
        lambda file: (file[0], file[1].contract.id),
        lambda file: file[1].contract.id,
        lambda file: file[0],
        lambda file: file[1].contract.fingerprint,
    )
    for (was, first), (now, second) in found.pairs:
        if is_wanted(was) or is_wanted(now):
            yield Match(first, second, was, is_moved=was != now)
    for name, edition in found.removed:
        if is_wanted(name):
            yield Match(edition, None, name)
    if added := [file for file in found.added if is_wanted(file[0])]:
        elders: dict[str, list[_File]] = {}
        for file in (*before, *((name, e) for name in sorted(same) if (e := new.readable(name)))):
            elders.setdefault(file[1].contract.id, []).append(file)
        for name, edition in added:
            yield _newcomer(edition, elders.get(edition.contract.id, []), faults.get(name))


def _editions(shelf: Shelf, skipped: set[str], faults: dict[str, LastroError]) -> Iterator[_File]:
    for name in shelf.candidates:
        try:
            if name not in skipped and (edition := shelf.edition(name)):
                yield name, edition
        except LastroError as error:
            faults[name] = error


def _newcomer(edition: Edition, namesakes: list[_File], fault: LastroError | None) -> Match:
    """A new major version beside the old one is compared with it."""
    earlier = [file for file in namesakes if (file[1].contract.major or 0) < (edition.contract.major or 0)]
    if not earlier:
        return Match(None, edition, old_fault=fault)
    name, elder = max(earlier, key=lambda file: version_of(file[1].contract) or ())
    return Match(elder, edition, name)
