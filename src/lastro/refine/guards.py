"""What halts a load once its rows are judged, and what only warns."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import median

from lastro.lake.journal import Measured
from lastro.messages import Message
from lastro.pipeline.spec import Pipeline
from lastro.results.run import RuleCount

_RECENT_LOADS = 7
_LEAP = 3  # times the usual share of invalid rows
_DEVIATIONS = 5  # of a count that wobbles by chance
_FEW_ROWS = 20  # a load that is usually smaller than this says nothing of volume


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


def jumps(load: Measured, earlier: Sequence[Measured]) -> Iterator[Message]:
    """Against the median of the last few loads, so that one odd day neither hides a jump nor makes one."""
    recent = [each for each in earlier if each.rows][-_RECENT_LOADS:]
    if not recent:
        return
    usual_rows = median(each.rows for each in recent)
    # A small load that is like an earlier one, as on every Sunday, is no collapse.
    if usual_rows >= _FEW_ROWS and load.rows < usual_rows / 2 and load.rows < min(each.rows for each in recent) / 2:
        yield Message("jump.volume", rows=load.rows, usual=round(usual_rows))
    expected = median(each.invalid / each.rows for each in recent) * load.rows
    if load.invalid > _LEAP * expected and load.invalid > expected + _DEVIATIONS * sqrt(expected + 1):
        usual = {
            rule: median(each.rules.get(rule, 0) / each.rows for each in recent) * load.rows for rule in load.rules
        }
        rule = max(load.rules, key=lambda name: load.rules[name] - usual[name])
        yield Message(
            "jump.invalid",
            now=load.invalid,
            rows=load.rows,
            usual=round(median(each.invalid for each in recent)),
            usual_rows=round(usual_rows),
            rule=rule,
            rule_now=load.rules[rule],
            rule_usual=round(median(each.rules.get(rule, 0) for each in recent)),
        )
