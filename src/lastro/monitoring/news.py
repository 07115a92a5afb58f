"""What a chat has not yet been told about a tenant, for `notify: change`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from lastro.monitoring.stores import Store
from lastro.monitoring.visit import OWN_SUITE
from lastro.results.monitor import Suite

FAILING = ("failed", "error")

Failure = tuple[str, str, str]  # its suite, its check's id, and its status


@dataclass(frozen=True)
class News:
    new: frozenset[Failure] = frozenset()
    recovered: frozenset[tuple[str, str]] = frozenset()
    standing: frozenset[Failure] = frozenset()  # all that the chat will have heard of, once it is told


def news_of(suites: Sequence[Suite], told: frozenset[Failure], *, all_loaded: bool) -> News:
    """A check that did not run has not recovered, and is not new when it fails again.

    A suite that is gone is forgotten, unless it may be a contract that did not load.
    """
    statuses = {(suite.name, check.id): check.status for suite in suites for check in suite.result.checks}
    ran = {suite for (suite, _), status in statuses.items() if status not in ("error", "skipped")} | {OWN_SUITE}

    def has_recovered(suite: str, check: str) -> bool:
        status = statuses.get((suite, check))
        return status in ("passed", "warned") if status else suite in ran

    failing = frozenset((suite, check, status) for (suite, check), status in statuses.items() if status in FAILING)
    recovered = frozenset((suite, check) for suite, check, _ in told if has_recovered(suite, check))
    known = {suite.name for suite in suites}
    kept = {each for each in told if each[:2] not in recovered and (each[0] in known or not all_loaded)}
    return News(failing - told, recovered, failing | kept)


def read_told(store: Store, tenant: str) -> dict[str, frozenset[Failure]]:
    """By audience. A damaged file counts as none: better to repeat a failure than to hide it."""
    content = store.read(_key(tenant))
    try:
        stored = json.loads(content or b"{}")
        return {who: frozenset((suite, check, status) for suite, check, status in told) for who, told in stored.items()}
    except (ValueError, TypeError, AttributeError):
        return {}


def write_told(store: Store, tenant: str, told: dict[str, frozenset[Failure]]) -> None:
    store.write(_key(tenant), json.dumps({who: sorted(failures) for who, failures in told.items()}).encode())


def _key(tenant: str) -> str:
    return f"tenants/{tenant}/history/announced.json"
