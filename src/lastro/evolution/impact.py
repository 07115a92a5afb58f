"""Names those who depend on what changed, to the column."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.model import Column, Contract, Element, Table
from lastro.contract.references import resolve
from lastro.evolution.difference import Place
from lastro.evolution.edition import Edition
from lastro.evolution.pipeline_impact import PipelineUses
from lastro.evolution.shelf import Shelf
from lastro.messages import LastroError
from lastro.results.diff import Change, Consumer


@dataclass(frozen=True)
class _Mention:
    """Another contract's word that one of its elements depends on a table."""

    edition: Edition
    path: str
    element: Element
    reference: str
    is_source: bool  # named in `transformSourceObjects`, and not by a foreign key


@dataclass(frozen=True)
class Impact:
    shelf: Callable[[], Shelf]
    dbt_manifest: Path | None

    def added_to(self, change: Change, place: Place, old: Edition, new: Edition) -> Change:
        if change.action is None:
            return change
        files = {Path(edition.file).resolve() for edition in (old, new)}
        tables = [place.table] if place.table else old.contract.tables
        found = [*_listed(old.contract, place), *_listed(new.contract, place)]
        for table in tables:
            found += self._pipelines.consumers(files, old.contract, table, place.column)
            found += self._contracts(files, old.contract, table, place.column)
            found += self._dbt(table, place.column)
        distinct = {(consumer.kind, consumer.name, consumer.column): consumer for consumer in found}
        return replace(change, consumers=tuple(distinct.values()))

    def _dbt(self, table: Table, column: Element | None) -> list[Consumer]:
        if self.dbt_manifest is None:
            return []
        from lastro.evolution.dbt_impact import consumers

        name = column.stored_name if column else None
        return [Consumer(*found) for found in consumers(self.dbt_manifest, table, name)]

    @cached_property
    def _pipelines(self) -> PipelineUses:
        return PipelineUses(self.shelf().pipelines)

    @cached_property
    def _mentions(self) -> dict[Path | str, list[_Mention]]:
        """By the file that they point at or, when they name none, by each word that may be the table."""
        index: dict[Path | str, list[_Mention]] = {}
        for editions in self.shelf().by_id.values():
            for mention in (mention for edition in editions for mention in _mentions_in(edition)):
                file = mention.reference.rpartition("#")[0].removeprefix("file://")
                words = mention.reference.lower().split(".")
                for key in [(Path(mention.edition.file).parent / file).resolve()] if file else words:
                    index.setdefault(key, []).append(mention)
        return index

    def _contracts(self, files: set[Path], old: Contract, table: Table, column: Element | None) -> Iterator[Consumer]:
        keys: list[Path | str] = [*sorted(files), *table.lower_names]
        for mention in (mention for key in keys for mention in self._mentions.get(key, [])):
            other = mention.edition.contract
            if other.id != old.id and _is_about(mention, old, table, column):
                yield Consumer("contract", other.id, mention.path, mention.element.location)


def _mentions_in(edition: Edition) -> Iterator[_Mention]:
    for table in edition.contract.tables:
        for path, element in ((table.name, table), *((f"{table.name}.{c.name}", c) for c in table.columns)):
            for link in element.relationships:
                sources = link.sources if len(link.sources) == len(link.targets) else [path] * len(link.targets)
                for source, target in zip(sources, link.targets, strict=True):
                    if "#" in target or not edition.contract.table(target.partition(".")[0]):
                        yield _Mention(edition, source, element, target, is_source=False)
            origins = edition.written_at(element.location).get("transformSourceObjects")
            for origin in origins.one_or_many() if origins else ():
                yield _Mention(edition, path, element, origin.written, is_source=True)


def _is_about(mention: _Mention, old: Contract, table: Table, column: Element | None) -> bool:
    with suppress(LastroError):
        target = resolve(mention.reference.rpartition("#")[2], old)
        return target.table.name == table.name and (column is None or target.path[0].name == column.name)
    if not mention.is_source or mention.reference.lower().rpartition(".")[2] not in table.lower_names:
        return False
    logic = mention.edition.written_at(mention.element.location).get("transformLogic")
    words = re.findall(r"\w+", logic.written.lower()) if logic else [mention.element.name.lower()]
    return column is None or any(name in words for name in column.lower_names)


def _listed(contract: Contract, place: Place) -> Iterator[Consumer]:
    """From `consumers`, a custom property of the contract, a table or a column."""
    owners: list[Contract | Element] = [contract]
    for table in contract.tables:
        if place.table is None or table.name == place.table.name:
            owners += [table, *(c for c in table.columns if place.column is None or c.name == place.column.name)]
    for owner in owners:
        listed = owner.custom.get("consumers")
        for entry in listed.one_or_many() if listed else ():
            details = entry.value if isinstance(entry.value, dict) else {"name": entry}
            if "name" in details and (isinstance(owner, Column) or _reads(details.get("columns"), place)):
                contact = f" ({details['contact'].written})" if "contact" in details else ""
                yield Consumer("listed", details["name"].written + contact, None, entry.location)


def _reads(columns: Node | None, place: Place) -> bool:
    if columns is None or place.table is None:
        return True
    candidates = [place.column] if place.column else place.table.columns
    spellings = {
        prefix + name for c in candidates for name in c.lower_names for prefix in ("", f"{place.table.name}.".lower())
    }
    return any(item.written.lower() in spellings for item in columns.one_or_many())
