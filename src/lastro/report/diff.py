"""The result of `diff`, for a terminal and for CI services."""

from pathlib import Path

from lastro.messages import Message
from lastro.report.findings import Entry, Level, repository_root
from lastro.report.terminal import aligned, dim, visible
from lastro.report.words import coloured_word, word
from lastro.results.diff import Change, Consumer, DiffResult, Response

_LEVELS: dict[Response, Level] = {"block": "error", "warn": "warning", "notice": "info"}


def as_text(result: DiffResult) -> str:
    blocks = ["\n".join(_lines(change)) for change in result.changes]
    return "\n\n".join([*blocks, f"{coloured_word(result.status)}  {summary(result)}"])


def as_entries(result: DiffResult) -> list[Entry]:
    entries = [
        Entry(
            change.rule, _LEVELS[change.response], _in_full(change), _rooted(change.file), change.line, change.contract
        )
        for change in result.changes
    ]
    changed, fine = {change.contract for change in result.changes}, str(Message("diff.unchanged"))
    return entries + [
        Entry("diff", "passed", fine, c.file, None, c.id) for c in result.contracts if c.id not in changed
    ]


def _rooted(file: str) -> str:
    """A CI service looks for it from the repository's root, wherever the job ran."""
    path = Path(file).resolve()
    root = repository_root(path.parent)
    return path.relative_to(root).as_posix() if root and "://" not in file else file


def summary(result: DiffResult) -> Message:
    return Message(
        "diff.summary",
        contracts=len(result.contracts),
        breaking=result.count("breaking"),
        risky=result.count("risky"),
        safe=result.count("safe"),
        bump=Message("diff.summary_bump", bump=result.required_bump) if result.required_bump != "none" else None,
    )


def named(consumer: Consumer) -> str:
    column = f": {consumer.column}" if consumer.column else ""
    return consumer.name if consumer.kind == "listed" else f"{word(consumer.kind)} {consumer.name}{column}"


def needs_both_sides(change: Change) -> bool:
    """Whether old and new are worth setting side by side: for wording, and for what the message does not quote."""
    is_wording = change.rule in ("wording-changed", "critical-description-changed")
    is_cut = "…" in str(change.message) or change.message.id == "diff.quality_changed"
    return is_cut or (is_wording and None not in (change.old, change.new))


def _lines(change: Change) -> list[str]:
    details: list[tuple[Message, object]] = []
    if needs_both_sides(change):
        details += [(Message("diff.label.old"), change.old), (Message("diff.label.new"), change.new)]
    details += [
        (Message("diff.label.breaks"), ", ".join(map(word, change.breaks)) if change.level != "safe" else None),
        *((Message("diff.label.used_by"), named(consumer)) for consumer in change.consumers),
        (Message("diff.label.why"), change.reason),
        (Message("diff.label.safe_way"), change.safe_way),
    ]
    rows = [(dim(str(label)), visible(" ".join(str(text).split()))) for label, text in details if text]
    place, tag = f"{visible(change.file)}:{change.line}", dim(f"[{word(change.level)}: {change.rule}]")
    return [
        f"{place}: {coloured_word(change.response)}: {visible(str(change.message))} {tag}",
        *aligned(rows, indent=4),
    ]


def _in_full(change: Change) -> str:
    parts = (
        change.message,
        f"{change.old} -> {change.new}" if change.message.id == "diff.quality_changed" else None,
        change.reason,
        Message("diff.used_by", consumers=[named(each) for each in change.consumers]) if change.consumers else None,
        Message("diff.safe_way", way=change.safe_way) if change.safe_way else None,
    )
    return " ".join(str(part) for part in parts if part)
