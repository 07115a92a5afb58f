"""A load that is unlike those before it. Medians are used, so that one odd day neither hides a jump nor makes one."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import median

from lastro.lake.journal import Measured
from lastro.messages import Message

_RECENT_LOADS = 7
_LEAP = 3  # times the usual share
_DEVIATIONS = 5  # of a count that wobbles by chance
_FEW_ROWS = 20  # a load that is usually smaller than this says nothing of volume


def _recent(earlier: Sequence[Measured]) -> list[Measured]:
    return [each for each in earlier if each.rows][-_RECENT_LOADS:]


def collapse(load: Measured, earlier: Sequence[Measured]) -> Iterator[Message]:
    """A small load that is like an earlier one, as on every Sunday, is no collapse."""
    sizes = [each.rows for each in _recent(earlier)]
    if sizes and median(sizes) >= _FEW_ROWS and load.rows < min(sizes) / 2:
        yield Message("jump.volume", rows=load.rows, usual=round(median(sizes)))


def leap(load: Measured, earlier: Sequence[Measured]) -> Iterator[Message]:
    """Invalid rows are also looked at alone, since a steady flow of dropped ones would hide them."""
    recent = _recent(earlier)

    def expected(count: Callable[[Measured], int]) -> float:
        return median(count(each) / each.rows for each in recent) * load.rows

    def growth(rule: str) -> float:
        return load.rules[rule] - expected(lambda each: each.rules.get(rule, 0))

    counts: list[tuple[Message, Callable[[Measured], int]]] = [
        (Message("summary.invalid"), lambda each: each.invalid),
        (Message("jump.rejected"), lambda each: each.invalid + each.unwanted),
    ]
    for kind, count in counts if recent else ():
        usual = expected(count)
        if count(load) > max(_LEAP * usual, usual + _DEVIATIONS * sqrt(usual + 1)):
            rule = max(load.rules, key=growth)
            yield Message(
                "jump.rejects",
                kind=kind,
                now=count(load),
                rows=load.rows,
                usual=round(median(map(count, recent))),
                usual_rows=round(median(each.rows for each in recent)),
                rule=rule,
                rule_now=load.rules[rule],
                rule_usual=round(median(each.rules.get(rule, 0) for each in recent)),
            )
            return
