"""The result of `lint`, for a person."""

from lastro.messages import Message
from lastro.report import markdown
from lastro.report.findings import Entry, Level
from lastro.report.terminal import dim, visible
from lastro.report.words import coloured_word, word
from lastro.results.lint import LintResult


def as_text(result: LintResult) -> str:
    lines = [
        f"{visible(f.file)}:{f.line}: {coloured_word(f.severity)}: {visible(str(f.message))} {dim(f'[{f.rule}]')}"
        for f in result.findings
    ]
    return "\n".join([*lines, *[""] * bool(lines), f"{coloured_word(result.status)}  {_summary(result)}"])


def as_markdown(result: LintResult) -> str:
    header = (
        Message("lint.column.severity"),
        Message("lint.column.place"),
        Message("lint.column.rule"),
        Message("lint.column.message"),
    )
    rows = [
        (
            word(f.severity),
            markdown.code(f"{f.file}:{f.line}"),
            markdown.code(f.rule),
            markdown.sentence(str(f.message)),
        )
        for f in result.findings
    ]
    table = [markdown.table([str(title) for title in header], rows)] if rows else []
    return "\n\n".join([f"## lastro lint: {word(result.status)}", str(_summary(result)), *table])


def as_entries(result: LintResult) -> list[Entry]:
    """Under `--strict` a warning is given as an error, so that what failed the job shows as failed."""
    entries = []
    for each in result.findings:
        level: Level = "error" if result.strict and each.severity == "warning" else each.severity
        entries.append(Entry(each.rule, level, str(each.message), each.file, each.line, each.file))
    named = {entry.file for entry in entries}
    fine = str(Message("lint.fine"))
    return entries + [Entry("lint", "passed", fine, file, None, file) for file in result.files if file not in named]


def _summary(result: LintResult) -> Message:
    return Message(
        "lint.summary",
        files=len(result.files),
        errors=result.count("error"),
        warnings=result.count("warning"),
        hints=result.count("info"),
        strict=Message("lint.strict") if result.strict and result.count("warning") else None,
    )
