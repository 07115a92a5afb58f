"""Runs BigQuery's jobs: labelled, capped, retried within bounds, and cancelled when nobody waits for them."""

import random
import re
import threading
import unicodedata
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from google.api_core.exceptions import Conflict, GoogleAPICallError
from google.cloud import bigquery

from lastro.engines.base import EngineError
from lastro.engines.bigquery.bill import LEAST_BILLED, Account, StoppedError, WithheldError, billed_for
from lastro.engines.bigquery.client import RETRYABLE, failure, reason_of
from lastro.engines.bigquery.settings import Settings
from lastro.messages import Message, formats
from lastro.results.bill import Bill

T = TypeVar("T")

PAUSES = (1.0, 3.0, 9.0, 27.0)  # in seconds, before each further attempt
REQUEST: dict[str, Any] = {"retry": None, "timeout": 120}  # the client's own retries cover more than is safe
_LONGEST_SQL = 1_048_576
_LONGEST_POLL = 5
_OVER_CAP = "bytesBilledLimitExceeded"


def label(text: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(each))
    return re.sub(r"[^a-z0-9_-]", "_", plain)[:63]


class Jobs:
    def __init__(self, client: bigquery.Client, settings: Settings, account: Account, contract: str) -> None:
        self._client, self._settings, self._account = client, settings, account
        named = {"tool": "lastro", "contract": contract, "tenant": account.tenant, "task": account.task}
        self._labels = {key: label(value) for key, value in named.items() if value}
        self._cap = min(filter(None, (settings.cap, account.cap)), default=None)
        self._cancelled = threading.Event()
        self.likely_location: str | None = None  # outside the US and the EU, a job is found only with its location

    def cancel(self) -> None:
        """From another thread. The one that waits for the job tells BigQuery."""
        self._cancelled.set()

    def ask(self, request: Callable[[], T]) -> T:
        """For a request that may be sent twice."""
        for pause in PAUSES:
            try:
                return request()
            except GoogleAPICallError as error:
                if reason_of(error) not in RETRYABLE:
                    raise
            self._pause(pause * random.uniform(0.5, 1))
        return request()

    def rehearse(self, text: str) -> bigquery.QueryJob:
        """A dry run, which is free."""
        config = self._config(text, None)
        config.dry_run, config.use_query_cache = True, False
        return self.ask(lambda: self._client.query(text, config, job_retry=None, **REQUEST))

    def run(self, text: str, *, writes: bool = False) -> bigquery.QueryJob:
        """The finished job. One that `writes` is never started again, since a failed job may have done its work."""
        self._cancelled.clear()
        self._pause(0)
        if self._account.dry_run or self._account.budget:
            job = self._within_budget(text, writes)
        else:
            job = self._attempts(text, self._cap, writes)
        if _reason(job) == _OVER_CAP:
            raise self._over_cap(str(job.error_result.get("message")))
        if job.error_result:
            raise failure(_reason(job), str(job.error_result.get("message")))
        return job

    def estimate(self, text: str) -> Bill:
        rehearsed = self.rehearse(text)
        processed = rehearsed.total_bytes_processed or 0
        return Bill(billed_for(processed, len(rehearsed.referenced_tables)), processed, estimated=True)

    def _within_budget(self, text: str, writes: bool) -> bigquery.QueryJob:
        estimate, budget = self.estimate(text), self._account.budget
        if self._account.dry_run or budget is None:
            self._account.charges.append(estimate)
            if self._cap and estimate.bytes_billed > self._cap:
                raise self._over_cap(None)
            raise WithheldError(Message("bigquery.dry_run"))
        least = max(estimate.bytes_billed, LEAST_BILLED)
        least = min(least, self._cap or least)
        # An estimate falls short when the table grows, or is external. A job over its cap is not billed.
        for everything in (False, True):
            reserved = budget.reserve(least, lambda: self._pause(0), everything=everything)
            cap = spent = min(reserved, self._cap or reserved)  # a job that is cancelled may be billed in full
            try:
                job = self._attempts(text, cap, writes)
                spent = cap if _hides_its_bytes(job) else job.total_bytes_billed or 0
            except GoogleAPICallError as error:
                spent = spent if reason_of(error) in RETRYABLE else 0
                raise
            finally:
                budget.settle(reserved, spent)
            if _reason(job) != _OVER_CAP or cap == self._cap:
                return job
            least = reserved + 1
        raise budget.refusal()

    def _attempts(self, text: str, cap: int | None, writes: bool) -> bigquery.QueryJob:
        for pause in () if writes else PAUSES:
            if _reason(job := self._attempt(text, cap)) not in RETRYABLE:
                return job
            self._pause(pause * random.uniform(0.5, 1))
        return self._attempt(text, cap)

    def _attempt(self, text: str, cap: int | None) -> bigquery.QueryJob:
        job_id, config, job = f"lastro_{uuid.uuid4().hex}", self._config(text, cap), None
        try:
            job = self.ask(lambda: self._start(text, config, job_id))
            pause = 0.05
            while job.state != "DONE":
                self._pause(pause := min(pause * 1.5, _LONGEST_POLL))
                job = self._looked_up(job_id, job.location)
        except BaseException as error:  # Ctrl-C too
            if job or not isinstance(error, GoogleAPICallError) or reason_of(error) in RETRYABLE:
                self._abandon(job_id, job.location if job else self._location)
            if job:
                self._account.charges.append(Bill(jobs=(job_id,), untold=1))
            raise
        figures = (job.total_bytes_billed or 0, job.total_bytes_processed or 0, job.slot_millis or 0)
        self._account.charges.append(Bill(*figures, jobs=(job_id,), untold=int(_hides_its_bytes(job))))
        return job

    def _start(self, text: str, config: bigquery.QueryJobConfig, job_id: str) -> bigquery.QueryJob:
        """With an id of our own, a request that is sent twice still makes one job."""
        try:
            return self._client.query(text, config, job_id=job_id, job_retry=None, **REQUEST)
        except Conflict as error:
            if job_id not in str(error.message):
                raise
            return self._looked_up(job_id, self._location)

    @property
    def _location(self) -> str | None:
        """Of a job whose start was never answered."""
        return self._settings.location or self.likely_location

    def _looked_up(self, job_id: str, location: str | None) -> bigquery.QueryJob:
        job = self.ask(lambda: self._client.get_job(job_id, location=location, **REQUEST))
        assert isinstance(job, bigquery.QueryJob)
        return job

    def _abandon(self, job_id: str, location: str | None) -> None:
        with suppress(Exception):  # the cause of leaving it matters more
            brief: dict[str, Any] = REQUEST | {"timeout": 10}
            self._client.cancel_job(job_id, location=location, **brief)

    def _config(self, text: str, cap: int | None) -> bigquery.QueryJobConfig:
        if len(text) > _LONGEST_SQL:
            raise EngineError(Message("bigquery.too_long", length=len(text), most=_LONGEST_SQL))
        settings = self._settings
        config = bigquery.QueryJobConfig(priority=settings.priority.upper(), labels=self._labels, use_legacy_sql=False)
        if settings.dataset:
            config.default_dataset = bigquery.DatasetReference(settings.project, settings.dataset)
        if cap:
            config.maximum_bytes_billed = cap
        return config

    def _pause(self, seconds: float) -> None:
        if self._account.is_closed or self._cancelled.wait(seconds):
            self._cancelled.clear()
            raise StoppedError(Message("bigquery.cancelled"))

    def _over_cap(self, said: str | None) -> StoppedError:
        needed = re.search(r"([0-9]+) or higher required", said or "")
        need = Message("bigquery.needs_bytes", size=formats.size(int(needed[1]))) if needed else None
        if self._cap is None:  # the project's own
            return StoppedError(Message("engine.failed", cause=(said or "").rstrip(".")))
        return StoppedError(Message("bigquery.over_cap", cap=formats.size(self._cap), hint=need))


def _hides_its_bytes(job: bigquery.QueryJob) -> bool:
    """As any does that reads a table with row-level security."""
    return job.total_bytes_billed is None and not (job.error_result or job.cache_hit)


def _reason(job: bigquery.QueryJob) -> str:
    return str((job.error_result or {}).get("reason", ""))
