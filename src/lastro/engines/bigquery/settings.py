"""Where a BigQuery dataset is, and how its jobs run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    project: str
    dataset: str
    billing_project: str | None = None
    location: str | None = None
    keyfile: str | None = None
    impersonate: str | None = None
    priority: str = "batch"  # or interactive
    cap: int | None = None
    emulator: str | None = None  # its address
