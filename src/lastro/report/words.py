"""A result's fixed values, which JSON gives as they are, in the reader's words."""

from lastro.messages import Message
from lastro.report.terminal import coloured
from lastro.results.check import Status

_WORDS = {
    "passed": Message("test_report.passed"),
    "warned": Message("test_report.warned"),
    "failed": Message("test_report.failed"),
    "error": Message("test_report.error"),
    "skipped": Message("test_report.skipped"),
    "warning": Message("summary.warning"),
    "info": Message("word.info"),
    "block": Message("word.block"),
    "warn": Message("word.warn"),
    "notice": Message("word.notice"),
    "breaking": Message("word.breaking"),
    "risky": Message("word.risky"),
    "safe": Message("word.safe"),
    "readers": Message("word.readers"),
    "writers": Message("word.writers"),
    "contract": Message("word.contract"),
    "model": Message("word.model"),
}


def word(value: str) -> str:
    """One that is the same in every language, such as `pipeline`, stays as it is."""
    return str(_WORDS.get(value, value))


def tally(status: Status, count: int) -> Message:
    agreeing = {
        "passed": Message("tally.passed", count=count),
        "warned": Message("tally.warned", count=count),
        "failed": Message("tally.failed", count=count),
        "error": Message("tally.error", count=count),
        "skipped": Message("tally.skipped", count=count),
    }
    return Message("test_report.count", count=count, status=agreeing[status])


def coloured_word(value: str) -> str:
    return coloured(word(value), value)
