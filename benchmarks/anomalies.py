"""Measures how often `monitor`'s usual range gives a false alarm, and how often it catches a real change.

    python dev.py python benchmarks/anomalies.py [--series 100] [--seed 2026]

Each series is 90 daily passes. Every pass from the eighth is judged as it is, and again with the change applied.
"""

import argparse
from collections.abc import Callable
from statistics import mean

import numpy as np
from harness.tables import print_table

from lastro.monitoring.usual_range import usual_range

DAYS = np.arange(90)
WEEKLY = np.where(DAYS % 7 > 4, 0.3, 1)
WINDOW = 57
SETTLED = 21  # days of history

Shape = Callable[[np.random.Generator], np.ndarray]


def noise(chance: np.random.Generator, size: float) -> np.ndarray:
    return chance.lognormal(0, size, len(DAYS))


VOLUMES: dict[str, Shape] = {
    "steady, 3% noise": lambda chance: 10_000 * noise(chance, 0.03),
    "quiet weekends, 5% noise": lambda chance: 10_000 * WEEKLY * noise(chance, 0.05),
    "quiet weekends, 10% noise": lambda chance: 10_000 * WEEKLY * noise(chance, 0.1),
    "quiet weekends, 20% noise": lambda chance: 10_000 * WEEKLY * noise(chance, 0.2),
    "quiet weekends, 5% noise, growing 1% a day": lambda chance: 10_000 * WEEKLY * 1.01**DAYS * noise(chance, 0.05),
    "heavy-tailed noise (Student's t, 3 degrees)": lambda chance: (
        10_000 * np.exp(0.04 * chance.standard_t(3, len(DAYS)))
    ),
    "appended to daily, from empty": lambda chance: np.cumsum(1000 * WEEKLY * noise(chance, 0.2)),
    "small: about 200 rows, 60 at weekends": lambda chance: chance.poisson(200 * WEEKLY),
}
FAILURES: dict[str, Shape] = {
    "about 5 failing rows": lambda chance: chance.poisson(5, len(DAYS)),
    "about 200 failing rows, 60 at weekends": lambda chance: chance.poisson(200 * WEEKLY * noise(chance, 0.1)),
}


def rates(shape: Shape, is_volume: bool, series: int, seed: int) -> list[float]:
    """False alarms and catches, first with a short history and then with a settled one."""
    chance = np.random.default_rng(seed)
    tallies: list[list[bool]] = [[], [], [], []]
    for _ in range(series):
        values = [round(float(value)) for value in shape(chance)]
        for day in range(7, len(values)):
            past = {ago: values[day - ago] for ago in range(1, min(day, WINDOW) + 1)}
            usual = usual_range(past, by_chance=not is_volume)
            assert usual
            low, changed = (usual.low, values[day] // 2) if is_volume else (0, values[day] * 5)
            tallies[2 * (day >= SETTLED)].append(not low <= values[day] <= usual.high)
            tallies[2 * (day >= SETTLED) + 1].append(not low <= changed <= usual.high)
    return [mean(each) for each in tallies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    table = []
    for name, shape in (VOLUMES | FAILURES).items():
        found = rates(shape, name in VOLUMES, options.series, options.seed)
        table.append([name, "halved" if name in VOLUMES else "five times", *(f"{rate:.1%}" for rate in found)])
    header = ["Series", "Change", "Days 8-21: false alarms", "caught", "From day 22: false alarms", "caught"]
    print_table(header, table, text_columns=2)


if __name__ == "__main__":
    main()
