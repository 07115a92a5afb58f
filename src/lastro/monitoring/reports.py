"""Writes a tenant's reports, and deletes those past their retention."""

import os
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from lastro.messages import LastroError, Message
from lastro.monitoring.stores import Store
from lastro.report import monitor_files
from lastro.results.monitor import TenantResult

_FOLDER = "data-validation"
_NAME = re.compile(r"data_validation_tests_.+__(\d{4}-\d\d-\d\d)_(\d\d)[:-](\d\d)[:-](\d\d\.\d{6})\.(?:txt|json|html)")


def safe_task_id(task_id: str) -> str:
    """A scheduler's id may hold anything, and here it is part of a file's name."""
    return re.sub(r"[^A-Za-z0-9_.+-]|\.(?=\.)", "_", task_id)[:150]


def write_reports(store: Store, tenant: TenantResult, task_id: str, now: datetime, deps: str | None) -> TenantResult:
    stamp = now.replace(tzinfo=None).isoformat("_", "microseconds").replace(":", "-" if os.name == "nt" else ":")
    folder = f"tenants/{tenant.name}/{_FOLDER}"
    stem = f"{folder}/data_validation_tests_{task_id}__{stamp}"
    tenant = replace(tenant, report=store.address(f"{stem}.txt"))
    files = {f"{folder}/deps.txt": deps} if deps is not None else {}
    files |= {f"{stem}.{suffix}": text for suffix, text in monitor_files.by_suffix(tenant, task_id, now).items()}
    for key, text in files.items():
        store.write(key, text.encode(errors="backslashreplace"))
    return tenant


def without_expired(store: Store, tenant: TenantResult, now: datetime, retention: timedelta) -> TenantResult:
    folder = f"tenants/{tenant.name}/{_FOLDER}"
    deleted, faults = [], []
    try:
        names = store.names(folder)
    except LastroError as error:
        names, faults = [], [error.message]
    for name in names:
        if (written := _time_in(name)) and now - written > retention:
            try:
                store.delete(f"{folder}/{name}")
                deleted.append(f"{_FOLDER}/{name}")
            except LastroError as error:
                faults.append(error.message)
    warnings = [Message("monitor.not_deleted", cause=fault) for fault in faults[:1]]
    return replace(tenant, deleted=tuple(deleted), warnings=(*tenant.warnings, *warnings))


def _time_in(name: str) -> datetime | None:
    found = _NAME.fullmatch(name)
    try:
        return datetime.fromisoformat("{}T{}:{}:{}".format(*found.groups())).replace(tzinfo=UTC) if found else None
    except ValueError:
        return None
