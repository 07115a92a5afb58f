"""Judges a contract by the version of the standard that it declares."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lastro.contract.document import Node
from lastro.contract.loading import format_of
from lastro.linting.catalog import finding
from lastro.linting.schemas import dcs, odcs
from lastro.linting.schemas.editing import Schema
from lastro.linting.schemas.odcs2 import odcs2_schema
from lastro.linting.validation import Breach, Steps, breaches
from lastro.messages import Message

_LINES_SHOWN = 10


def departures(root: Node) -> list[Breach]:
    written_in = format_of(root)
    if written_in == "flat":
        return []
    if written_in == "dcs":
        return _by_version(root, "dataContractSpecification", dcs.VERSIONS, dcs.dcs_schema)
    declared = root.get("apiVersion")
    if declared and declared.written.startswith("v3" if written_in == "odcs2" else "v2"):
        message = Message(
            "lint.wrong_version",
            declared=declared.written,
            meant="v2.2.2" if written_in == "odcs2" else odcs.VERSIONS[-1],
        )
        return [Breach(finding("wrong-version", message, declared.location), ("apiVersion",), frozenset())]
    if written_in == "odcs2":
        return breaches(root, odcs2_schema())
    return _by_version(root, "apiVersion", odcs.VERSIONS, odcs.odcs_schema)


def _by_version(root: Node, key: str, versions: Sequence[str], schema_of: Callable[[str], Schema]) -> list[Breach]:
    declared = node.written if (node := root.get(key)) else ""
    if declared not in versions:  # that is a breach in any version, so go by one that finds least else
        return min((breaches(root, schema_of(version)) for version in (versions[-1], versions[-3])), key=len)
    found = breaches(root, schema_of(declared))
    # A key that the top level lacks is a slip of its own, even where a later version can do without it.
    doubtful = [breach for breach in found if breach.steps]
    accepted: list[Breach] = []
    accepting = declared
    for version in versions[versions.index(declared) + 1 :]:
        if len(accepted) < len(doubtful):
            later = breaches(root, schema_of(version))
            gone = [breach for breach in doubtful if _is_accepted(breach, found, later)]
            accepted, accepting = (gone, version) if len(gone) > len(accepted) else (accepted, accepting)
    folded = [_too_new(accepted, key, declared, accepting)] if accepted else []
    return [breach for breach in found if breach not in accepted] + folded


def _is_accepted(breach: Breach, found: list[Breach], later: list[Breach]) -> bool:
    """Whether the later version objects neither to this value nor to the keys of the rule that it is in."""
    known = {each.steps for each in found}
    return not any(
        other.steps[: len(breach.steps)] == breach.steps
        or (other.stray and other.steps not in known and _is_in_rule(breach.steps, other.steps[:-1]))
        for other in later
    )


def _is_in_rule(steps: Steps, entry: Steps) -> bool:
    return entry[-2:-1] == ("quality",) and steps[: len(entry)] == entry


def _too_new(accepted: list[Breach], key: str, declared: str, accepting: str) -> Breach:
    """However often a later version's features are used, the one mistake is the declared version."""
    first = min(accepted, key=lambda breach: breach.finding.line)
    lines = [str(line) for line in sorted({breach.finding.line for breach in accepted} - {first.finding.line})]
    others = Message("lint.other_lines", count=len(lines), lines=lines[:_LINES_SHOWN]) if lines else None
    problem = first.finding.message
    message = Message("lint.newer", declared=declared, problem=problem, accepting=accepting, key=key, others=others)
    explains = frozenset(breach.finding.location for breach in accepted if breach.finding.rule == "wrong-type")
    return replace(first, finding=finding("newer-feature", message, first.finding.location), explains=explains)
