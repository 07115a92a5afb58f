"""The terms on which one tenant's queries run, and what it keeps from one pass for the next."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from importlib.metadata import version
from typing import Any

from lastro.check.reuse import Memory, Remembered
from lastro.check.window import Window
from lastro.engines.bigquery.bill import Account
from lastro.messages import Location
from lastro.monitoring.stores import Store
from lastro.results.check import Sample


@dataclass(frozen=True)
class Terms:
    now: datetime
    account: Account = field(default_factory=Account)
    windows: Mapping[str, Window] = field(default_factory=dict)
    memory: Memory | None = None
    stopping: threading.Event = field(default_factory=threading.Event)  # the pass was interrupted
    dbt_windows: Mapping[str, Location] = field(default_factory=dict)  # the names in `windows` that no contract has

    def apart(self) -> "Terms":
        """With a bill of its own."""
        return replace(self, account=replace(self.account, charges=[]))


def load_memory(store: Store, tenant: str, now: datetime, life: timedelta) -> Memory:
    """It holds samples, so nothing in it outlives the reports. One that is damaged only costs the queries."""
    try:
        stored = json.loads(store.read(_key(tenant)) or b"")
        entries = stored["figures"] if stored["lastro"] == version("lastro") else {}
        earlier = {key: _remembered(entry) for key, entry in entries.items()}
        return Memory(now, {key: each for key, each in earlier.items() if timedelta() <= now - each.at <= life})
    except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError):
        return Memory(now)


def save_memory(store: Store, tenant: str, memory: Memory) -> None:
    figures = {
        key: {
            "at": each.at.isoformat(),
            "figure": str(each.figure) if isinstance(each.figure, Decimal) else each.figure,
            "samples": [vars(sample) for sample in each.samples],
        }
        for key, each in {**memory.earlier, **memory.kept}.items()
        if key in memory.kept or not memory.kept  # a pass that could measure nothing has nothing better to keep
    }
    if figures or memory.earlier:
        store.write(_key(tenant), json.dumps({"lastro": version("lastro"), "figures": figures}).encode())


def _key(tenant: str) -> str:
    return f"tenants/{tenant}/history/reusable.json"


def _remembered(entry: Mapping[str, Any]) -> Remembered:
    figure = entry["figure"] if isinstance(entry["figure"], int | None) else Decimal(entry["figure"])
    return Remembered(datetime.fromisoformat(entry["at"]), figure, tuple(Sample(**each) for each in entry["samples"]))
