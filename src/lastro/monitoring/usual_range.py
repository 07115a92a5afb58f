"""Whether a count is in its usual range. Medians throughout, so that one odd day does not move the range.

The arithmetic is on logarithms, where a halving is the same step for a table of any size.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from math import ceil, exp, floor, log, sqrt
from statistics import median

_WEEK = 7
_WEEKS_BACK = 4
_SPREADS = 3.5
_MEDIAN_TO_SPREAD = 1.4826  # a normal law's standard deviation, over its median absolute deviation
_LEAST_STEP = log(1.25)
_EARLY_STEP = log(1.5)
_ROOT_STEP = 2  # four standard deviations of a count of chance events, on the scale of its square root
_CHANCE_PAD = 20  # or the wobble of a count near zero would be a huge step
_STEADY = log(1.1)


@dataclass(frozen=True)
class Range:
    low: int
    high: int


def by_days_ago(series: Iterable[tuple[datetime, int]], now: datetime) -> dict[int, int]:
    """Of each earlier day, the value nearest to this time of day."""
    ages = [((now - at).total_seconds() / 86_400, value) for at, value in series]
    farthest_first = sorted(ages, key=lambda each: -abs(each[0] - round(each[0])))
    return {round(age): value for age, value in farthest_first if round(age) >= 1}


def usual_range(past: Mapping[int, int], *, by_chance: bool = False) -> Range | None:
    """`past` is by days ago. A count that comes `by_chance` may always move by a few. None: too little history."""
    if len(past) < _WEEK:
        return None
    pad = _CHANCE_PAD if by_chance else 1

    def count(logarithm: float) -> float:
        return max(exp(logarithm) - pad, 0)

    logs = {day: log(value + pad) for day, value in past.items()}
    misses = [abs(value - guess) for day, value in logs.items() if (guess := _forecast(logs, day)) is not None]
    expected = _forecast(logs, 0)
    changes = [logs[newer] - logs[older] for newer, older in pairwise(sorted(logs))]
    if expected is None or len(misses) < _WEEK:  # too soon to know how well it forecasts
        peers = list(logs.values())
        least = min(logs[_WEEK], median(peers)) if _WEEK in logs else min(peers)
        most, step = max(peers), max(_SPREADS * median(map(abs, changes)), _EARLY_STEP)
    else:
        peers = [value for day, value in logs.items() if day % _WEEK == 0]
        least = most = expected
        # A spread taken from few days is itself unsure.
        step = max(_SPREADS * (1 + 4 / len(misses)) * _MEDIAN_TO_SPREAD * median(misses), _LEAST_STEP)
    low, high = count(least - step), count(most + step)
    if len(changes) >= _WEEK and min(changes) >= 0:  # it has never shrunk
        low = max(low, count(logs[min(logs)] - _LEAST_STEP))
        least = max(least, logs[min(logs)])
    if by_chance or max(peers) - min(peers) > _STEADY:
        low = min(low, max(sqrt(count(least)) - _ROOT_STEP, 0) ** 2)
        high = max(high, (sqrt(count(most)) + _ROOT_STEP) ** 2)
    return Range(floor(low), ceil(high))


def _forecast(logs: Mapping[int, float], day: int) -> float | None:
    """From the days before it only: the same weekday in the last weeks, each grown by the recent weekly growth."""
    recent = range(day + 1, day + 2 * _WEEK + 1)
    growths = [logs[each] - logs[each + _WEEK] for each in recent if each in logs and each + _WEEK in logs]
    growth = median(growths) if growths else 0
    weeks = range(1, _WEEKS_BACK + 1)
    guesses = [logs[day + back * _WEEK] + back * growth for back in weeks if day + back * _WEEK in logs]
    return median(guesses) if guesses else None
