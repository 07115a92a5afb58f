"""Warnings for a volume or a failure count that leaves its usual range."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lastro.messages import Location, Message
from lastro.monitoring.history import Pass, key_of
from lastro.monitoring.usual_range import by_days_ago, usual_range
from lastro.results.check import Check
from lastro.results.monitor import Suite


def anomalies(suite: Suite, current: Pass, earlier: Sequence[Pass]) -> Iterator[Check]:
    """A count in a window is compared only with those of a window as long."""
    for table in suite.result.tables:
        if table.rows is None:
            continue
        key = key_of(suite.name, table.name)
        window = current.tables[key].window if key in current.tables else None
        states = [(each.at, each.tables[key]) for each in earlier if key in each.tables]
        series = [(at, state.rows) for at, state in states if state.window == window and state.rows is not None]
        usual = usual_range(by_days_ago(series, current.at))
        if usual and not usual.low <= table.rows <= usual.high:
            yield Check(
                id=f"{table.name}.volume",
                table=table.name,
                column=None,
                kind="anomaly",
                status="warned",
                wording=Message(
                    "monitor.odd_volume", table=table.name, rows=table.rows, low=usual.low, high=usual.high
                ),
                location=Location(table.contract),
                value=table.rows,
            )
    for check in suite.result.checks:
        if not check.failed_rows:
            continue
        key = key_of(suite.name, check.id)
        alike = [each for each in earlier if each.windows.get(key) == check.window_days]
        past = by_days_ago([(each.at, each.failed_rows[key]) for each in alike if key in each.failed_rows], current.at)
        is_told_already = check.status != "passed" and not any(past.values())  # a new failure is its own news
        usual = None if is_told_already else usual_range(past, by_chance=True)
        if usual and check.failed_rows > usual.high:
            yield replace(
                check,
                id=f"{check.id}.jump",
                kind="anomaly",
                status="warned",
                wording=Message("monitor.odd_failures", rule=check.id, rows=check.failed_rows, high=usual.high),
                failed_rows=None,
                value=check.failed_rows,
                samples=(),
            )
