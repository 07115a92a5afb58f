"""A run, as a summary that a person takes in at a glance."""

import click

from lastro.messages import Message, formats
from lastro.report.terminal import aligned, coloured, dim, shortened, titled, visible
from lastro.results.run import Counts, RuleCount, RunResult

_STATUSES = {
    "published": Message("summary.published"),
    "unchanged": Message("summary.unchanged"),
    "halted": Message("summary.halted"),
    "error": Message("summary.error"),
}
OUTCOME_WORDS = {
    "invalid": Message("summary.invalid"),
    "duplicate": Message("summary.duplicate"),
    "dropped": Message("summary.dropped"),
    "warning": Message("summary.warning"),
}
_RULES_SHOWN = 20


def status_word(status: str) -> str:
    return coloured(str(_STATUSES[status]), status)


def render(result: RunResult) -> str:
    if result.tables:
        return "\n\n".join(map(render, result.tables))
    dry = str(Message("summary.dry_run")) if result.dry_run else ""
    about = dim(str(Message("summary.run", run=result.run, seconds=f"{result.seconds:.1f}"))) if result.run else ""
    blocks = [
        [f"{click.style(visible(result.table), bold=True)}: {status_word(result.status)}{dry}  {about}".rstrip()],
        [] if result.status == "published" and result.files else [visible(result.message, keep_lines=True)],
        _counts(result),
        _rules(result),
        _notes(result),
        _next_steps(result),
    ]
    text = "\n\n".join("\n".join(block) for block in blocks if block)
    return f"{visible(result.sql, keep_lines=True)}\n\n{text}" if result.sql else text


def _counts(result: RunResult) -> list[str]:
    shown: list[tuple[Message, Counts]] = []
    if result.load.bronze and (result.load != result.rows or not result.published):
        shown.append((Message("summary.this_load"), result.load))
    if result.rows.bronze or (result.published and result.run):
        shown.append((Message("summary.whole_table"), result.rows))
    if not shown:
        return []
    lines = [
        (Message("summary.bronze"), "bronze", 0),
        (Message("summary.silver"), "silver", 0),
        (Message("summary.rejected"), "rejected", 0),
        (Message("tally.invalid"), "invalid", 2),
        (Message("tally.duplicate"), "duplicate", 2),
        (Message("tally.dropped"), "dropped", 2),
    ]
    rows = [
        [" " * indent + str(label), *(formats.integer(getattr(counts, name)) for _, counts in shown)]
        for label, name, indent in lines
        if not indent or any(getattr(counts, name) for _, counts in shown)
    ]
    has_titles = shown[1:] or (not result.rows.bronze and not result.published)
    titles = [["", *(dim(str(title)) for title, _ in shown)]] if has_titles else []
    table = aligned([*titles, *rows], right=(1, 2), indent=2)
    if changes := result.changes:
        told = Message("summary.changes", added=changes.added, changed=changes.changed, removed=changes.removed)
        table += ["", f"  {told}"]
    return table


def _rules(result: RunResult) -> list[str]:
    order = list(OUTCOME_WORDS)
    rules = sorted(result.rules, key=lambda rule: (order.index(rule.outcome), -rule.rows, rule.file, rule.line or 0))
    if not rules:
        return []
    names_files = len(result.files) != 1
    titles = (
        Message("summary.rows"),
        Message("summary.outcome"),
        Message("summary.rule"),
        Message("summary.first"),
        Message("summary.why"),
    )
    rows = [
        [
            formats.integer(rule.rows),
            str(OUTCOME_WORDS[rule.outcome]),
            visible(rule.rule),
            _example(rule, names_files),
            shortened(rule.message, 100),
        ]
        for rule in rules[:_RULES_SHOWN]
    ]
    more = [f"  {Message('summary.more_rules', count=len(rules) - _RULES_SHOWN)}"] if rules[_RULES_SHOWN:] else []
    return [*titled(titles, rows, right=(0,), indent=2), *more]


def _example(rule: RuleCount, names_file: bool) -> str:
    if rule.line is None:
        return "" if rule.value is None else f'"{shortened(rule.value, 30)}"'
    place = f"{visible(rule.file)}:{rule.line}" if names_file else str(Message("summary.line", line=str(rule.line)))
    return place if rule.value is None else f'{place}: "{shortened(rule.value, 30)}"'


def _notes(result: RunResult) -> list[str]:
    label = coloured(f"{OUTCOME_WORDS['warning']}: ", "warning")
    notes = [label + visible(warning) for warning in result.warnings]
    unsaid = [rule for rule in result.not_run if not any(f"`{rule.rule}`" in warning for warning in result.warnings)]
    return notes + [
        dim(visible(str(Message("summary.not_run", rule=rule.rule, reason=rule.reason)))) for rule in unsaid
    ]


def _next_steps(result: RunResult) -> list[str]:
    steps = []
    halted = [load for load in result.held if not (load.rolled_back or result.dry_run)]
    if loads := [load.load for load in halted if load.forceable]:
        steps.append(Message("summary.held", loads=loads))
    if loads := [load.load for load in halted if not load.forceable]:
        steps.append(Message("summary.held_unforceable", loads=loads))
    if result.status == "halted" and result.silver and not result.published:
        steps.append(Message("summary.silver_kept", path=result.silver))
    elif result.silver and result.server and not result.dry_run:
        steps.append(Message("warehouse.silver_at", table=result.silver))
    elif result.silver and not result.dry_run:
        steps.append(Message("summary.silver_at", path=result.silver))
    if result.published and result.rows.rejected and not result.dry_run:
        named = f"{result.table} --server {result.server}" if result.server else result.table
        steps.append(Message("summary.see_rejects", table=named))
    return [visible(str(step)) for step in steps]
