"""Checks one file after another: its schema first, then its sense."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.events.recognition import format_by_suffix
from lastro.contract.loading import event_format_at, is_contract, load_contract, read_contract
from lastro.contract.model import Contract
from lastro.contract.yaml_loader import load_document
from lastro.linting.catalog import finding, finding_of
from lastro.linting.contradictions import contradictions
from lastro.linting.conventions import conventions, hints
from lastro.linting.events import protobuf_findings, schema_findings
from lastro.linting.pipelines import pipeline_findings
from lastro.linting.promises import passed_over, unrunnable
from lastro.linting.queries import query_findings
from lastro.linting.references import reference_findings
from lastro.linting.standard import departures
from lastro.messages import LastroError, Location, Message
from lastro.pipeline.reader import is_pipeline
from lastro.results.lint import Finding

_HINT_OF_KEY: dict[object, str] = {
    **dict.fromkeys(("team", "info"), "no-owner"),
    **dict.fromkeys(("schema", "properties", "dataset", "models", "fields"), "no-columns"),
}


def _as_hint(found: Finding) -> Finding:
    if found.severity == "info":
        return found
    return replace(found, severity="info", message=Message("events.beside_contracts", finding=found.message))


class Linter:
    """Parses and checks each file once, however many others point at it."""

    def __init__(self) -> None:
        self._documents: dict[str, Node] = {}
        self._checked: dict[str, tuple[str, list[Finding]]] = {}

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._checked.values())

    @property
    def findings(self) -> tuple[Finding, ...]:
        ordered = (sorted(found, key=lambda each: (each.file, each.line)) for _, found in self._checked.values())
        return tuple(dict.fromkeys(each for found in ordered for each in found))

    def document(self, path: Path) -> Node:
        key = os.path.realpath(path)
        if key not in self._documents:
            self._documents[key] = load_document(path)
        return self._documents[key]

    def check(self, path: Path) -> list[Finding]:
        key = os.path.realpath(path)
        if key not in self._checked:
            found: list[Finding] = []
            self._checked[key] = (str(path), found)
            found += self._file(path)
        return self._checked[key][1]

    def check_all(self, paths: Sequence[Path]) -> None:
        protos = [path for path in paths if format_by_suffix(path) == "protobuf"]
        others = [path for path in paths if path not in protos]
        found = list(protobuf_findings([str(path) for path in dict.fromkeys(protos)])) if protos else []
        for path in protos:
            self._checked.setdefault(os.path.realpath(path), (str(path), []))
        for each in found:
            self._checked.get(os.path.realpath(each.file), self._checked[os.path.realpath(protos[0])])[1].append(each)
        for path in others:
            self.check(path)

    def note_all(self, paths: Sequence[Path]) -> None:
        """Schemas that nobody asked about. They may be anyone's, so nothing in them fails."""
        paths = [path for path in paths if os.path.realpath(path) not in self._checked]
        protos = [path for path in paths if format_by_suffix(path) == "protobuf"]
        for group in filter(None, [protos, *([path] for path in paths if path not in protos)]):
            aside = Linter()
            try:
                aside.check_all(group)
            except LastroError as error:
                unchecked = finding("not-checked", error.message, Location(str(group[0])))
                aside._checked[os.path.realpath(group[0])] = (str(group[0]), [unchecked])
            for key, (name, found) in aside._checked.items():
                self._checked[key] = (name, list(map(_as_hint, found)))

    def _contract_in(self, path: Path) -> Contract:
        return load_contract(path, self.document)

    def _file(self, path: Path) -> Iterator[Finding]:
        try:
            written_in = event_format_at(path, self.document)
        except LastroError as error:
            if error.message.id.startswith("file."):
                raise
            yield finding_of("invalid-yaml", error, Location(str(path)))
            return
        if written_in:
            yield from schema_findings(str(path), written_in)
        elif is_contract(root := self.document(path)):
            yield from self._contract(root)
        elif is_pipeline(root) or ".pipeline." in path.name:
            yield from self._pipeline(root)
        else:
            yield finding("not-a-contract", Message("contract.not_one"), root.location)

    def _contract(self, root: Node) -> Iterator[Finding]:
        breaches = departures(root)
        yield from (breach.finding for breach in breaches)
        # One mistake is one finding: what the schema has said of a line is not said again in other words.
        explained = {place for breach in breaches for place in breach.explains}
        faulted = {breach.finding.location for breach in breaches}
        try:
            contract = read_contract(root)
        except LastroError as error:
            if error.location not in explained:
                yield finding_of("unreadable", error, root.location)
            return
        echoes = [
            *passed_over(contract),
            *unrunnable(contract),
            *reference_findings(contract, self._contract_in),
            *conventions(contract, root),
        ]
        yield from (each for each in echoes if each.location not in explained or each.rule == "duplicate-name")
        yield from contradictions(contract)
        yield from (each for each in query_findings(contract) if each.location not in faulted)
        # A `team` that is mistyped is not also absent.
        spoiled = {_HINT_OF_KEY.get(key) for breach in breaches for key in (breach.wanted, *breach.steps[-2:])}
        yield from (each for each in hints(contract) if each.rule not in spoiled)

    def _pipeline(self, root: Node) -> Iterator[Finding]:
        """Its contract is checked with it, and keeps its own mistakes."""
        named = root.attribute("contract")
        if named is None or not named.written:
            yield from pipeline_findings(root, None)
            return
        path = Path(os.path.normpath(Path(root.location.path).parent / named.written))
        mistakes: set[Location] = set()
        try:
            if not os.path.isfile(path):  # noqa: PTH113 (Path raises on a name that is too long)
                raise LastroError(Message("file.missing", path=str(path)))
            mistakes = {each.location for each in self.check(path) if each.severity == "error"}
            contract = self._contract_in(path)
        except LastroError as error:
            if not mistakes:
                yield finding("invalid-pipeline", error.message, named.location)
            return
        found = pipeline_findings(root, contract)
        yield from (each for each in found if not mistakes or each.file == root.location.path)
