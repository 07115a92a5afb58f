"""Who pays for BigQuery's jobs, and how much they may cost. It needs no driver, so any command may import it."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

from lastro.engines.base import EngineError
from lastro.messages import LastroError, Message, formats
from lastro.results.bill import Bill, total

MEBIBYTE = 2**20
LEAST_BILLED = 10 * MEBIBYTE  # for each table that a query reads
_UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4, "p": 5}


class StoppedError(EngineError):
    """The fault is not in the SQL, so asking for it in smaller parts would only cost more."""


class WithheldError(StoppedError):
    """The query was not run, by choice: this is a dry run, or the budget is spent."""


def byte_limit(given: str | int, key: str) -> int:
    """A number of bytes, or one with a unit: `50GB`, `1.5TiB`."""
    found = re.fullmatch(r"([0-9]{1,19}(?:\.[0-9]{1,9})?) ?(?:([kmgtp])(i?))?b?", str(given).strip().lower())
    size = int(Decimal(found[1]) * (1024 if found[3] else 1000) ** _UNITS[found[2] or ""]) if found else 0
    if not LEAST_BILLED <= size < 2**63:
        raise LastroError(Message("bigquery.bad_size", key=key, value=str(given)))
    return size


def billed_for(processed: int, tables: int) -> int:
    return max(-(-processed // MEBIBYTE) * MEBIBYTE, LEAST_BILLED * max(tables, 1)) if processed else 0


class Budget:
    """Bytes that several threads spend. A job is capped at what it reserved, so together they cannot overspend."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._spent = 0
        self._reserved = 0
        self._changed = threading.Condition()

    def reserve(self, least: int, check_stop: Callable[[], object], *, everything: bool = False) -> int:
        """Waits for running jobs that may give some back. `everything` takes all that is left, if that is enough."""
        with self._changed:
            while least <= (left := self.limit - self._spent):
                if not self._reserved or (not everything and least <= left - self._reserved):
                    taken = left if everything else least
                    self._reserved += taken
                    return taken
                check_stop()
                self._changed.wait(0.1)
        raise self.refusal()

    def settle(self, reserved: int, spent: int) -> None:
        with self._changed:
            self._reserved -= reserved
            self._spent += spent
            self._changed.notify_all()

    def refusal(self) -> WithheldError:
        return WithheldError(Message("bigquery.over_budget", budget=formats.size(self.limit)))


@dataclass(kw_only=True)
class Account:
    """The terms on which jobs run, and what they came to."""

    tenant: str = ""
    task: str = ""
    dry_run: bool = False
    cap: int | None = None  # for each job, beside the server's own
    budget: Budget | None = None
    is_closed: bool = False  # nobody waits for the results any more, so no job may start
    charges: list[Bill] = field(default_factory=list)

    @property
    def bill(self) -> Bill | None:
        return total(self.charges)
