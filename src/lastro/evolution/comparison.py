"""Every difference between two versions of a contract."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from lastro.contract.document import Node
from lastro.contract.model import Contract, ServiceLevel
from lastro.evolution.custom_changes import custom_changes
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import Edition, meaning, shown
from lastro.evolution.level_changes import level_changes
from lastro.evolution.links import foreign_keys, path_of
from lastro.evolution.policy import is_draft, period_of, version_of
from lastro.evolution.schema_changes import SchemaWalk, criticality_changes
from lastro.evolution.server_changes import server_changes
from lastro.evolution.unmodelled import unmodelled_changes
from lastro.messages import Message

_PASSED_OVER = ("contract.value_ignored", "contract.entry_ignored", "contract.ref_ignored")


def compare(old: Edition, new: Edition, today: date, *, as_stored: bool = False) -> list[Difference]:
    before, after = old.contract, new.contract
    root = Place.of_contract(before, after.location)
    walk = SchemaWalk(old, new, as_stored=as_stored)
    found = list(walk.changes(root))
    servers = root.at(new.line_of(after.location, "servers")).as_a_whole(*before.tables)
    return [
        *found,
        *_foreign_key_changes(before, after, walk, root),
        *_service_level_changes(old, new, walk, root, today),
        *server_changes(before.servers, after.servers, servers),
        *_heading_changes(old, new, root),
        *custom_changes(before.custom, after.custom, root),
        *unmodelled_changes("contract", before.location, after.location, (old, new), root),
        *_newly_passed_over(before, after, root),
    ]


def _foreign_key_changes(old: Contract, new: Contract, walk: SchemaWalk, root: Place) -> Iterator[Difference]:
    """A key that comes or goes with its own column is no news."""
    before = {key.renamed(walk.new_paths): key for key in foreign_keys(old)}
    after = list(foreign_keys(new))
    old_paths = {now: was for was, now in walk.new_paths.items()}
    for followed, key in before.items():
        if followed not in after and (places := [walk.places[path] for path in key.sources if path in walk.places]):
            yield changed("relationship-removed", places[0], "relationships", str(key), None)
    for key in after:
        if key not in before and all(path in old_paths for path in key.sources):
            place = walk.places[old_paths[key.sources[0]]] if key.sources else root
            yield changed("relationship-added", place.at(key.location), "relationships", None, str(key))


def _service_level_changes(
    old: Edition, new: Edition, walk: SchemaWalk, root: Place, today: date
) -> Iterator[Difference]:
    def levels(contract: Contract, paths: dict[str, str]) -> list[ServiceLevel]:
        """One for each element, under its new name."""
        return [
            replace(level, elements=(paths.get(path, path),) if path else ())
            for level in contract.service_levels
            for path in [path_of(element, contract) for element in level.elements] or [""]
        ]

    places = {now: walk.places[was] for was, now in walk.new_paths.items()}
    line = new.line_of(new.contract.location, "slaProperties", "servicelevels", "sla")
    return level_changes(
        (old, new),
        levels(old.contract, walk.new_paths),
        levels(new.contract, {}),
        lambda level: places.get("".join(level.elements), root).at(line),
        today + period_of(old.contract),
    )


def _heading_changes(old: Edition, new: Edition, root: Place) -> Iterator[Difference]:
    before, after = old.contract, new.contract

    def at(*keys: str) -> Place:
        return root.at(new.line_of(after.location, *keys, "info"))

    # A contract without an id goes by its name or its file's.
    if before.id != after.id and not old.document.entries().keys().isdisjoint(("id", "uuid")):
        yield changed("id-changed", at("id", "uuid"), "id", before.id, after.id)
    if (was := version_of(before)) and (now := version_of(after)) and now < was:
        yield changed("version-lowered", at("version"), "version", before.version, after.version)
    if (before.status or "").lower() != (after.status or "").lower():
        yield changed(_rule_of_status(before, after), at("status"), "status", before.status, after.status)
    if before.owner != after.owner:
        yield changed("owner-changed", at("team"), "owner", before.owner, after.owner)
    elif before.format == after.format and meaning(_team(old)) != meaning(_team(new)):
        yield changed("owner-changed", at("team"), "team", shown(_team(old)), shown(_team(new)))
    if (first := period_of(before)) != (second := period_of(after)):
        rule = "protection-lowered" if second < first else "wording-changed"
        yield changed(rule, at("customProperties"), "deprecationPeriod", f"{first.days}d", f"{second.days}d")
    yield from criticality_changes(before, after, at("customProperties"))


def _rule_of_status(old: Contract, new: Contract) -> str:
    status = (new.status or "").lower()
    if status == "retired" or (is_draft(new) and not is_draft(old)):
        return "protection-lowered"
    return "deprecated" if status == "deprecated" else "wording-changed"


def _team(edition: Edition) -> Node | None:
    """Its members, which ODCS 3.0 lists directly."""
    team = edition.document.get("team") or edition.document.get("stakeholders")
    return team.get("members") if team and isinstance(team.value, dict) else team


def _newly_passed_over(old: Contract, new: Contract, root: Place) -> Iterator[Difference]:
    known = Counter(str(notice.message) for notice in old.notices)
    for notice in new.notices:
        known[str(notice.message)] -= 1
        if notice.message.id in _PASSED_OVER and known[str(notice.message)] < 0:
            message = Message("diff.passed_over", problem=notice.message)
            yield Difference("unknown-change", root.at(notice.location), message)
