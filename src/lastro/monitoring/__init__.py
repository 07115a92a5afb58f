"""`monitor`: one pass over every tenant, with reports, history and alerts."""

from lastro.monitoring.session import monitor

__all__ = ["monitor"]
