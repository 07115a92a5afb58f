"""The result of `test` for a pull request or a job summary."""

from lastro.messages import Message
from lastro.report import check_parts as parts
from lastro.report.markdown import code, escape, sentence, table
from lastro.report.words import word
from lastro.results.check import Check, TestResult


def render(result: TestResult) -> str:
    blocks = [
        f"## {Message('test_report.title', status=word(result.status))}",
        sentence(parts.totals(result)),
        "\n".join(f"- {escape(parts.heading(each))}" for each in result.tables),
    ]
    if problems := parts.problems(result.checks):
        blocks.append(table(str(Message("test_report.columns")).split("|"), map(_row, problems)))
    if result.warnings:
        blocks.append(f"### {Message('test_report.warnings')}")
        blocks.append("\n".join(f"- {code(str(w.location))} {sentence(str(w.message))}" for w in result.warnings))
    if groups := parts.unrun(result.checks):
        blocks.append(f"### {Message('test_report.not_run')}")
        lines = (f"- {', '.join(code(check.id) for check in each.checks)}: {sentence(each.reason)}" for each in groups)
        blocks.append("\n".join(lines))
    blocks += ("\n".join(f"    {line}" for line in ["-- SQL", *statement.splitlines()]) for statement in result.sql)
    return "\n\n".join(filter(None, blocks))


def _row(check: Check) -> list[str]:
    shown = [f"{code(parts.sample_value(each))} {escape(parts.sample_place(each))}".strip() for each in check.samples]
    samples = "<br>".join([escape(parts.sample_count(check)), *shown]) if shown else ""
    return [word(check.status), code(check.id), sentence(check.message), samples, code(str(check.location))]
