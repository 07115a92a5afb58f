"""The earlier versions of a contract, for transitive modes and for the age of a deprecation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from lastro.contract.model import Element
from lastro.contract.yaml_loader import parse_document
from lastro.evolution.edition import Edition
from lastro.evolution.git import Repository, Revision
from lastro.evolution.policy import is_deprecated
from lastro.messages import LastroError


@dataclass(frozen=True)
class History:
    repository: Repository
    commit: str
    name: str

    @cached_property
    def editions(self) -> list[tuple[Revision, Edition]]:
        """Newest first. A version that nobody could read had no data and no readers, and is left out."""
        revisions = self.repository.revisions(self.commit, self.name)
        contents = self.repository.contents([f"{revision.commit}:{revision.name}" for revision in revisions])
        found = []
        for revision, data in zip(revisions, contents, strict=True):
            with suppress(LastroError):
                document = parse_document(data or b"", str(self.repository.root / revision.name))
                found.append((revision, Edition.read(document)))
        return found

    def deprecated_since(self, trail: Sequence[Element]) -> date | None:
        """The first day of the unbroken run of versions that deprecate the element, or one that holds it."""
        since = None
        for revision, edition in self.editions:
            if not _deprecates(edition.contract.tables, trail):
                break
            since = revision.day
        return since


def _deprecates(elements: Sequence[Element], trail: Sequence[Element]) -> bool:
    found = next((element for element in elements if element.name == trail[0].name), None) if trail else None
    if found is None:
        return False
    return is_deprecated(found) or _deprecates(found.parts, trail[1:])
