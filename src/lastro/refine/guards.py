"""What halts a load once its rows are judged, and what only warns."""

from collections.abc import Sequence

from lastro.lake.journal import Measured
from lastro.messages import Message
from lastro.pipeline.spec import Pipeline
from lastro.results.run import RuleCount


def halt(pipeline: Pipeline, load: Measured, earlier: Sequence[Measured], rules: Sequence[RuleCount]) -> Message | None:
    if load.rows == 0 and pipeline.source.mode == "snapshot":
        return Message("guard.empty_snapshot")
    worst = max(rules, key=lambda rule: rule.rows, default=None)
    if worst and load.invalid == load.rows:
        return Message("guard.none_valid", rows=load.rows, cause=_described(worst))
    if worst and pipeline.max_invalid and pipeline.max_invalid.is_exceeded(load.invalid, load.rows):
        limit = str(pipeline.max_invalid)
        return Message("guard.max_invalid", invalid=load.invalid, rows=load.rows, limit=limit, cause=_described(worst))
    # A delta with only a header is fine, and is no measure for the next.
    before = next((each.rows for each in reversed(earlier) if each.rows), 0)
    before = before if load.rows or pipeline.source.mode != "append" else 0
    if pipeline.max_shrink and pipeline.max_shrink.is_exceeded(before - load.rows, before):
        return Message("guard.load_shrank", rows=load.rows, before=before, limit=str(pipeline.max_shrink))
    return None


def _described(rule: RuleCount) -> Message:
    value = None if rule.value is None else Message("guard.value", value=rule.value[:80])
    return Message(
        "guard.cause", rule=rule.rule, rows=rule.rows, demand=rule.message.rstrip("."), line=str(rule.line), value=value
    )


def silver_halt(pipeline: Pipeline, before: int, after: int) -> Message | None:
    if pipeline.max_shrink and pipeline.max_shrink.is_exceeded(before - after, before):
        return Message("guard.silver_shrank", before=before, after=after, limit=str(pipeline.max_shrink))
    return None
