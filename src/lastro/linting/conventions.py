"""What a contract needs in order to be useful, though no schema demands it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.odcs import SLA_SYNONYMS
from lastro.linting.catalog import finding
from lastro.messages import Message
from lastro.results.lint import Finding
from lastro.rules.service_levels import AGES

_NUMBER = "(0|[1-9][0-9]*)"
_LABELS = r"[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_LABELS})?(\+{_LABELS})?")


def conventions(contract: Contract, root: Node) -> Iterator[Finding]:
    if contract.version is None and contract.format == "flat":
        yield finding("version-not-semver", Message("lint.no_version"), contract.location)
    elif contract.version is not None and not _SEMVER.fullmatch(contract.version):
        stated = root.get("version") or root.need("info").need("version")
        yield finding("version-not-semver", Message("lint.not_semver", version=contract.version), stated.location)
    for level in contract.service_levels:
        # The list of names is open, so only a near miss of one that is measured is worth a word.
        meant = get_close_matches(level.property, AGES, n=1, cutoff=0.8)
        if meant and level.property not in (*AGES, *SLA_SYNONYMS.values()):
            yield finding(
                "unknown-sla", Message("lint.unknown_sla", name=level.property, meant=meant[0]), level.location
            )


def hints(contract: Contract) -> Iterator[Finding]:
    if contract.owner is None:
        key = {"odcs": "team.name", "odcs2": "stakeholders"}.get(contract.format, "info.owner")
        yield finding("no-owner", Message("lint.no_owner", key=key), contract.location)
    if not any(table.columns for table in contract.tables):
        yield finding("no-columns", Message("lint.no_columns"), contract.location)
