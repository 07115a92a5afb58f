"""Drivers that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from lastro.messages import LastroError, Message


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Put the driver's imports inside."""
    try:
        yield
    except ImportError:
        raise LastroError(Message("source.missing_extra", extra=extra)) from None
