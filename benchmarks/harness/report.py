"""The comparison's tables, and each target as met or missed."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median
from typing import Literal

from harness.contest import Result
from harness.tables import print_table


@dataclass(frozen=True)
class Target:
    wording: str
    figure: float | None  # absent when a side was left out or refused
    comparison: Literal["at least", "at most", "under"]
    bound: float

    @property
    def verdict(self) -> str:
        if self.figure is None:
            return "not judged"
        met = {"at least": self.figure >= self.bound, "at most": self.figure <= self.bound}
        return "met" if met.get(self.comparison, self.figure < self.bound) else "**missed**"


@dataclass(frozen=True)
class Section:
    title: str
    results: Mapping[str, Result]
    targets: list[Target]
    against: str | None = None  # the row that the others are divided by


def least(results: Mapping[str, Result], figure: Literal["seconds", "megabytes"], *labels: str) -> float | None:
    """Nothing unless all of them were measured: the one that is missing might be the best."""
    if not labels or not all(label in results and results[label].runs for label in labels):
        return None
    return min(float(getattr(results[label], figure)) for label in labels)


def ratio(results: Mapping[str, Result], figure: Literal["seconds", "megabytes"], of: str, *to: str) -> float | None:
    above, below = least(results, figure, of), least(results, figure, *to)
    return above / below if above and below else None


def print_section(section: Section) -> None:
    print(f"\n## {section.title}\n")
    ratios = [f"time / {section.against}'s", f"memory / {section.against}'s"] if section.against else []
    rows = [_row(section, label) for label in section.results]
    print_table(["", "s", "range", "processor s", "peak MB", *ratios], rows)


def print_targets(targets: list[Target]) -> None:
    print("\n## Targets\n")
    rows = [
        [each.wording, each.verdict, _number(each.figure), f"{each.comparison} {_number(each.bound)}"]
        for each in targets
    ]
    print_table(["Target", "Verdict", "Measured", "Wanted"], rows, text_columns=2)


def _row(section: Section, label: str) -> list[str]:
    result = section.results[label]
    if result.refusal:
        return [f"{label}: **not timed**, {result.refusal}"]
    times = sorted(run.seconds for run in result.runs)
    spread = f"{times[0]:.2f} to {times[-1]:.2f}" if len(times) > 1 else "one run"
    processor = median(run.processor_seconds for run in result.runs)
    row = [label, f"{result.seconds:.2f}", spread, f"{processor:.2f}", f"{result.megabytes:,.0f}"]
    if section.against:
        row.append(_number(ratio(section.results, "seconds", label, section.against)))
        row.append(_number(ratio(section.results, "megabytes", label, section.against)))
    return row


def _number(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.{0 if figure >= 100 else 2}f}"
