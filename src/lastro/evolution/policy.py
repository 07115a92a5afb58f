"""What a contract says about how it may change: its mode, notice period, end dates and accepted exceptions."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, TypeAlias, get_args

from lastro.contract.document import Node
from lastro.contract.model import Contract, Element, ServiceLevel
from lastro.evolution.catalog import RULES
from lastro.messages import LastroError, Message, did_you_mean
from lastro.results.diff import Bump
from lastro.rules.service_levels import duration

Mode: TypeAlias = Literal[
    "backward", "forward", "full", "backward_transitive", "forward_transitive", "full_transitive", "none"
]

MODES: tuple[Mode, ...] = get_args(Mode)
DEFAULT_PERIOD = timedelta(days=90)
DEPRECATION_DATES = ("deprecatedSince", "deprecatedAt", "deprecatedOn", "deprecationDate")

_VERSION = re.compile(r"[vV]?([0-9]{1,30})(?:\.([0-9]{1,30}))?(?:\.([0-9]{1,30}))?(?:[-+].*)?")


@dataclass(frozen=True)
class Accepted:
    rule: str
    path: str
    reason: str
    until: date | None


def mode_named(name: str) -> Mode:
    spelled = name.strip().lower().replace("-", "_")
    if spelled not in MODES:
        raise LastroError(Message("diff.unknown_mode", mode=name, hint=did_you_mean(spelled, MODES)))
    return spelled


def mode_of(contract: Contract) -> Mode | None:
    stated = contract.custom.get("compatibility")
    try:
        return mode_named(stated.text()) if stated else None
    except LastroError as error:
        raise error.at(stated.location if stated else contract.location) from None


def period_of(contract: Contract) -> timedelta:
    stated = contract.custom.get("deprecationPeriod")
    # Read as a retention, since there too `3m` is months.
    return (
        duration(ServiceLevel("retention", stated, stated.location))
        if stated and stated.value is not None
        else DEFAULT_PERIOD
    )


def is_draft(contract: Contract) -> bool:
    return (contract.status or "").lower() in ("draft", "proposed", "in development")


def day_in(node: Node | None) -> date | None:
    try:
        return date.fromisoformat(node.written.strip()[:10]) if node else None
    except ValueError:
        return None


def end_date(contract: Contract, kind: Literal["endofsupport", "endoflife"]) -> date | None:
    days = (day_in(level.value) for level in contract.service_levels if level.property == kind)
    return min(filter(None, days), default=None)


def is_deprecated(element: Element) -> bool:
    stated = element.custom.get("deprecated")  # the key itself came with ODCS 3.2
    return element.deprecated or bool(stated and stated.value is True) or stated_deprecation(element) is not None


def stated_deprecation(element: Element) -> date | None:
    return next(filter(None, (day_in(element.custom.get(key)) for key in DEPRECATION_DATES)), None)


def accepted_changes(contract: Contract) -> list[Accepted]:
    stated = contract.custom.get("acceptedChanges")
    return [_accepted(entry) for entry in stated.one_or_many()] if stated else []


def _accepted(entry: Node) -> Accepted:
    until = entry.allow_only("rule", "path", "reason", "until").get("until")
    if until and day_in(until) is None:
        raise until.mistake(Message("yaml.kind.moment", example="2026-01-31"))
    if not (reason := entry.need("reason").text().strip()):
        raise LastroError(Message("yaml.missing_key", key="reason"), entry.location)
    return Accepted(entry.need("rule").choice(RULES), entry.need("path").text(), reason, day_in(until))


def version_of(contract: Contract) -> tuple[int, ...] | None:
    match = _VERSION.fullmatch((contract.version or "").strip())
    return tuple(int(part or 0) for part in match.groups()) if match else None


def bump_between(old: Contract, new: Contract) -> Bump:
    before, after = version_of(old), version_of(new)
    if before is None or after is None or after <= before:
        return "none"
    return "major" if after[0] > before[0] else "minor" if after[1] > before[1] else "patch"


def next_version(contract: Contract, bump: Bump) -> str:
    major, minor, patch = version_of(contract) or (1, 0, 0)
    numbers = {"major": (major + 1, 0, 0), "minor": (major, minor + 1, 0)}.get(bump, (major, minor, patch + 1))
    return ".".join(map(str, numbers))
