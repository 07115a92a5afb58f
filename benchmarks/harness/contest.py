"""Runs commands in turns, and keeps the figures only of those that answer right every time."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness.answers import Answer
from harness.measuring import Measured, last_line, measure


@dataclass(frozen=True)
class Case:
    command: Sequence[object]  # it runs in an empty folder, which is deleted afterwards
    answer: Callable[[Measured, Path], Answer]
    right: Answer
    once: bool = False
    rehearsal: "Case | None" = None  # not timed, and must also be answered right

    def after(self, rehearsal: "Case") -> "Case":
        return replace(self, rehearsal=rehearsal)


@dataclass
class Result:
    runs: list[Measured] = field(default_factory=list)
    refusal: str = ""

    @property
    def seconds(self) -> float:
        return median(run.seconds for run in self.runs)

    @property
    def megabytes(self) -> float:
        """The worst, since a limit has to hold every time."""
        return max(run.megabytes for run in self.runs)


def in_turns(cases: Mapping[str, Case], repeats: int, scratch: Path) -> dict[str, Result]:
    """A busy moment then weighs on all of them alike."""
    results = {label: Result() for label in cases}
    for label, case in cases.items():
        if case.rehearsal and (refusal := _attempt(case.rehearsal, scratch)[1]):
            results[label].refusal = f"in the rehearsal, {refusal}"
    for turn in range(repeats):
        for label, case in cases.items():
            if results[label].refusal or (case.once and turn):
                continue
            done, refusal = _attempt(case, scratch)
            results[label] = Result(refusal=refusal) if refusal else Result([*results[label].runs, done])
            print(f"  {label}: {refusal or f'{done.seconds:.2f} s, {done.megabytes:,.0f} MB'}", file=sys.stderr)
    return results


def _attempt(case: Case, scratch: Path) -> tuple[Measured, str]:
    """The figures, and what is wrong with the answer, if anything."""
    with TemporaryDirectory(dir=scratch) as folder:
        done = measure(case.command, Path(folder))
        try:
            found = case.answer(done, Path(folder))
        except Exception as error:  # a tool that broke may have left anything, or nothing
            return done, f"no answer (exit code {done.code}): {last_line(done.err) or last_line(repr(error))}"
    wrong = [name for name in case.right | found if found.get(name) != case.right.get(name)]
    differences = "; ".join(f"{name} is {found.get(name)}, not {case.right.get(name)}" for name in wrong)
    return done, differences and f"wrong answer: {differences}"
