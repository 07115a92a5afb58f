"""A contract as current ODCS, with all that its file says beyond the model wherever the standard has a place for it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lastro.contract import odcs_keys
from lastro.contract.dcs_refs import Definitions
from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.yaml_loader import load_document
from lastro.evolution.edition import Edition
from lastro.evolution.unmodelled import Scope, modelled_keys
from lastro.interop.jobs import Leave
from lastro.interop.odcs_repair import Entry, repair
from lastro.interop.odcs_writer import unchecked_document, write_odcs
from lastro.interop.yaml_text import yaml_text
from lastro.messages import LastroError, Location, Message

_STANDARD: dict[Scope, frozenset[str]] = {
    "contract": odcs_keys.CONTRACT,
    "table": odcs_keys.TABLE,
    "column": odcs_keys.COLUMN,
    "quality": odcs_keys.QUALITY,
    "level": odcs_keys.SERVICE_LEVEL,
}
_RENAMED = {  # from the Data Contract Specification and ODCS 2.2
    "title": "businessName",
    "example": "examples",
    "sampleValues": "examples",
    "quantumName": "dataProduct",
    "datasetDomain": "domain",
    "dataGranularity": "dataGranularityDescription",
    "encryptedColumnName": "encryptedName",
    "partitionStatus": "partitioned",
    "transformSourceTables": "transformSourceObjects",
    "links": "authoritativeDefinitions",
}
_CHANNELS = ("productDl", "productSlackChannel", "productFeedbackUrl")
_READ_ELSEWHERE = {"contract": ("info", "datasetName", *_CHANNELS), "quality": ("code", "templateName")}
_AS_WRITTEN = (("quality", "severity"), ("quality", "type"), ("level", "property"))  # the model makes these uniform
_SECRETS = ("username", "password")
_PARTS: dict[str, Scope] = {"schema": "table", "properties": "column", "items": "column", "quality": "quality"}
_LONG_PARTS = ("servers", "schema", "properties", "items", "map", "quality", "slaProperties", "customProperties")


def upgraded(contract: Contract, leave: Leave) -> str:
    if contract.sources:  # an event schema, all of which is in the model
        return write_odcs(contract, leave)
    edition = Edition.read(load_document(Path(contract.location.path)))

    def unless_restored(message: Message, location: Location) -> None:
        if message.id != "import.no_implementation":
            leave(message, location)

    document = unchecked_document(edition.contract, unless_restored)
    _Restorer(edition, leave).contract(document)
    repair(document, leave)
    return yaml_text(document)


class _Restorer:
    def __init__(self, edition: Edition, leave: Leave) -> None:
        self._edition, self._leave = edition, leave
        self._definitions = Definitions(edition.document)
        self._told = {notice.location for notice in edition.contract.notices}

    def contract(self, document: Entry) -> None:
        root = self._edition.document
        for key in ("version", "status"):
            if getattr(self._edition.contract, key) is None and key in document:
                self._leave(Message("upgrade.filled", key=key, value=document[key]), root.location)
        self._team(document, root)
        self._about(document, root)
        document |= {"support": channels} if (channels := list(_channels(root))) else {}
        self._restore(document, "contract", root.entries())
        for level in document.get("slaProperties", ()):
            self._restore(level, "level", self._written(level))

    def _team(self, document: Entry, root: Node) -> None:
        team = root.get("team") or root.get("stakeholders")
        if team and isinstance(team.value, dict):
            document["team"] = team.plain()
        elif team and isinstance(team.value, list):
            document["team"] = Entry(team.location, **document.get("team", {}), members=list(map(_member, team.value)))

    def _about(self, document: Entry, root: Node) -> None:
        """The other formats keep these under `info` and `terms`."""
        info, terms = (_mapping(root.get(key)) for key in ("info", "terms"))
        texts = {"purpose": info.get("description"), **{key: terms.get(key) for key in ("usage", "limitations")}}
        if told := {key: node.written for key, node in texts.items() if node and node.written}:
            document["description"] = told
        for key, node in info.items():
            if key in ("domain", "tags"):
                document[key] = node.plain()
            elif key not in ("title", "name", "version", "status", "owner", "description", "contact"):
                self._lose(f"info.{key}", node)
        for key, node in _mapping(info.get("contact")).items():
            if key not in ("name", "url", "email"):
                self._lose(f"info.contact.{key}", node)
        for key in _SECRETS:
            if secret := root.get(key):
                self._lose(key, secret)

    def _written(self, entry: Entry) -> Mapping[str, Node]:
        """Its keys, over those of the definitions that it refers to."""
        written, seen = dict(self._edition.written_at(entry.location)), set[int]()
        ref = written.get("$ref")
        with suppress(LastroError):  # the reader has told of it
            while ref and id(definition := self._definitions.find(ref)) not in seen:
                seen.add(id(definition))
                written, ref = definition.entries() | written, definition.get("$ref")
        return written

    def _restore(self, entry: Entry, scope: Scope, written: Mapping[str, Node]) -> None:
        modelled = modelled_keys(self._edition.contract.format, scope)
        for key, node in written.items():
            name = _RENAMED.get(key, key)
            if node.value in (None, [], {}) or key in _READ_ELSEWHERE.get(scope, ()):
                continue
            if key in modelled:
                _enrich(entry, scope, key, node)
            elif name not in _STANDARD[scope]:
                self._lose(key, node)
            elif name not in entry or (key, scope) == ("description", "contract"):
                entry[name] = _converted(key, node, scope)
        if entry.get("implementation") == "":
            self._implement(entry, written)
        for key in _LONG_PARTS:  # last, where a reader looks for them
            entry |= {key: entry.pop(key)} if key in entry else {}
        for inner, part in _parts(entry):
            self._restore(part, inner, self._written(part))

    def _implement(self, rule: Entry, written: Mapping[str, Node]) -> None:
        if given := written.get("implementation") or written.get("specification"):
            rule["implementation"] = given.plain()
        else:
            self._leave(Message("import.no_implementation", engine=rule.get("engine")), rule.location)

    def _lose(self, key: str, node: Node) -> None:
        if node.location not in self._told:
            self._leave(Message("upgrade.no_place", key=key), node.location)


def _mapping(node: Node | None) -> Mapping[str, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def _member(node: Node) -> Any:
    """ODCS 2.2 called a member's description `comment`."""
    renamed = {"description" if key == "comment" else key: each.plain() for key, each in _mapping(node).items()}
    return renamed or node.plain()


def _parts(entry: Entry) -> Iterator[tuple[Scope, Entry]]:
    for key, scope in _PARTS.items():
        given = entry.get(key, ())
        yield from ((scope, part) for part in ([given] if isinstance(given, Entry) else given))
    yield from (("column", part) for part in entry.get("map", {}).values() if isinstance(part, Entry))


def _converted(key: str, node: Node, scope: Scope) -> Any:
    if key == "links":
        return [{"type": name, "url": url.plain()} for name, url in _mapping(node).items()]
    if key == "description" and scope == "contract" and node.written:
        return {"purpose": node.written}
    if _RENAMED.get(key, key) == "examples":
        return [each.plain() for each in node.one_or_many()]
    return node.plain()


def _enrich(entry: Entry, scope: Scope, key: str, node: Node) -> None:
    """Of these the model holds only a part: not a value's label, nor a property's description."""
    items = node.value if isinstance(node.value, list) else []
    mappings = [item.plain() for item in items if isinstance(item.value, dict)]
    if scope == "table" and key in ("type", "physicalType", "logicalType"):
        entry["logicalType" if key == "logicalType" else "physicalType"] = node.plain()
    elif (scope, key) in _AS_WRITTEN and node.written and (key != "type" or node.written == "library"):
        entry[key] = node.written
    elif key in ("enum", "relationships") and len(mappings) == len(entry.get(key, ())):
        for ours, theirs in zip(entry.get(key, ()), mappings, strict=True):
            ours |= {name: value for name, value in theirs.items() if name not in ("value", "from", "to")}
    elif key == "customProperties" and mappings:
        stated = [each.get("property") for each in mappings]
        entry[key] = [*mappings, *(each for each in entry.get(key, ()) if each["property"] not in stated)]


def _channels(root: Node) -> Iterator[dict[str, str]]:
    given = _mapping(root.get("info")).get("contact")
    contact = {key: node.written for key, node in _mapping(given).items()}
    name = contact.get("name") or (given.written if given else "")
    if url := contact.get("url"):
        yield {"channel": name or url, "url": url}
    if address := contact.get("email"):
        yield {"channel": name or address, "url": f"mailto:{address}", "tool": "email"}
    if name and not (url or address):
        yield {"channel": name}
    yield from ({"channel": node.written} for node in map(root.get, _CHANNELS) if node and node.written)
