"""Runs dbt's tests on a tenant's terms: within its windows and its budget, and not again when nothing changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from lastro.check.reuse import Remembered, digest
from lastro.check.sources.bigquery import as_bigquery
from lastro.check.window import Window, window_for
from lastro.dbt import scans
from lastro.dbt.process import Deadline
from lastro.dbt.profile import Profile
from lastro.dbt.suite import DbtTest, Suite
from lastro.dbt.verdicts import Verdict, judged
from lastro.dbt.workspace import Workspace
from lastro.engines.base import Engine, EngineError
from lastro.engines.bigquery.bill import LEAST_BILLED, StoppedError, WithheldError
from lastro.engines.metering import facts_of
from lastro.messages import LastroError, Message, Notice, did_you_mean
from lastro.monitoring.terms import Terms
from lastro.results.bill import Bill

# On part of a table, these could fail where the table passes.
_ABOUT_THE_WHOLE = ("at_least_one", "not_constant", "proportion", "_max_to", "_min_to", "_mean_to", "row_count")


def unrun(error: LastroError) -> Verdict:
    is_withheld = isinstance(error, WithheldError)
    return Verdict("skipped" if is_withheld else "error", error.message, is_withheld=is_withheld)


def stray_windows(tests: Sequence[DbtTest], terms: Terms) -> list[Notice]:
    stored = (test.relations.get("model", "").rpartition(".")[2].strip('`"') for test in tests)
    known = {name.lower() for name in (*(test.table for test in tests), *stored) if name}
    return [
        Notice(Message("window.unknown_table", table=name, hint=did_you_mean(name, sorted(known))), place)
        for name, place in terms.dbt_windows.items()
        if name.lower() not in known
    ]


def scanned(engine: Engine, scan: scans.Scan, profile: Profile, deadline: Deadline, terms: Terms) -> dict[str, Verdict]:
    """By unique id. A test that is left out is for dbt to run."""
    verdicts: dict[str, Verdict] = {}
    try:
        parts = list(_by_window(engine, scan, profile, terms))
    except EngineError:  # no such table, which dbt will tell in its own words
        return {}
    except LastroError as error:
        return {each.test.unique_id: unrun(error) for each in scan.tests}
    for part, window in parts:
        try:
            found = _counted(engine, part, profile, deadline, terms)
        except StoppedError as error:
            deadline.left()
            verdicts |= {each.test.unique_id: unrun(error) for each in part.tests}
            continue
        for test in (each.test for each in part.tests if each.test.unique_id in found):
            count, earlier = found[test.unique_id]
            verdict = replace(
                judged(test, count),
                window_days=window.days if window else None,
                reused_from=earlier.at if earlier else None,
            )
            wording = window.told(verdict.wording) if window else verdict.wording
            verdicts[test.unique_id] = replace(verdict, wording=earlier.told(wording) if earlier else wording)
    return verdicts


def _by_window(
    engine: Engine, scan: scans.Scan, profile: Profile, terms: Terms
) -> Iterator[tuple[scans.Scan, Window | None]]:
    table = scan.table(profile)
    facts = facts_of(engine, table) if terms.windows else None
    partition = facts.partition if facts else None
    window = window_for(terms.windows, (scan.tests[0].test.table, table.name), partition)
    if window is None:
        yield scan, None
        return
    condition = window.condition(table.name, engine.columns(table), partition, terms.now)
    whole = tuple(each for each in scan.tests if any(word in each.test.kind for word in _ABOUT_THE_WHOLE))
    if recent := tuple(each for each in scan.tests if each not in whole):
        yield replace(scan, tests=recent, window=condition), window
    if whole:
        yield replace(scan, tests=whole), None


def _counted(
    engine: Engine, scan: scans.Scan, profile: Profile, deadline: Deadline, terms: Terms
) -> dict[str, tuple[int, Remembered | None]]:
    memory, warehouse, keys = terms.memory, as_bigquery(engine), {}
    if memory and warehouse:
        for each in scan.tests:
            query = replace(scan, tests=(each,)).query(profile)
            with suppress(EngineError):
                keys[each.test.unique_id] = digest(warehouse.render(query), warehouse.version(query))
    earlier = {test: found for test, key in keys.items() if memory and (found := memory.recall(key))}
    rest = tuple(each for each in scan.tests if each.test.unique_id not in earlier)
    counts = scans.failures(engine, replace(scan, tests=rest) if earlier else scan, profile, deadline) if rest else {}
    if memory:
        for test, count in counts.items():
            memory.keep(keys.get(test), count)
    reused: dict[str, tuple[int, Remembered | None]] = {test: (int(e.figure or 0), e) for test, e in earlier.items()}
    return reused | {test: (count, None) for test, count in counts.items()}


def left_to_dbt(
    workspace: Workspace,
    profile: Profile,
    suite: Suite,
    tests: Sequence[DbtTest],
    terms: Terms,
    estimates: Mapping[str, Bill],
    check_stop: Callable[[], object],
) -> tuple[dict[str, Verdict], int]:
    """The verdicts, and how many tests dbt ran. It starts jobs of its own, so they are admitted on their estimates."""
    account, verdicts, admitted, reserved = terms.account, {}, list(tests), 0
    budget = account.budget if profile.adapter == "bigquery" else None
    if budget:
        costs = {
            test.unique_id: max(estimates.get(test.unique_id, Bill()).bytes_billed, LEAST_BILLED) for test in tests
        }
        admitted.sort(key=lambda test: costs[test.unique_id])
        while admitted and not reserved:
            is_unsure = any(test.unique_id not in estimates for test in admitted)
            try:
                reserved = budget.reserve(sum(costs[t.unique_id] for t in admitted), check_stop, everything=is_unsure)
            except WithheldError as error:
                verdicts[admitted.pop().unique_id] = unrun(error)
        if not admitted:
            return verdicts, 0
        cap = min(reserved, profile.settings.get("maximum_bytes_billed", reserved))
        profile = replace(profile, settings={**profile.settings, "maximum_bytes_billed": cap})
    spent = reserved  # unless dbt lives to tell
    try:
        found, ran = workspace.test(profile, suite, admitted)
        bills = [verdict.bill for verdict in found.values() if verdict.bill]
        spent = max(sum(bill.bytes_billed for bill in bills), reserved if any(bill.untold for bill in bills) else 0)
    finally:
        if budget:
            budget.settle(reserved, spent)
    account.charges += bills
    return verdicts | found, ran


def estimated(engine: Engine, compiled: Mapping[str, str]) -> dict[str, Bill]:
    estimates = {}
    if warehouse := as_bigquery(engine):
        for test, text in compiled.items():
            with suppress(EngineError):  # which dbt will tell
                estimates[test] = warehouse.estimate(text)
    return estimates


def rehearsed(terms: Terms, tests: Sequence[DbtTest], estimates: Mapping[str, Bill]) -> dict[str, Verdict]:
    terms.account.charges += estimates.values()
    known, unknown = Message("bigquery.dry_run"), Message("bill.not_estimated")
    return {test.unique_id: unrun(WithheldError(known if test.unique_id in estimates else unknown)) for test in tests}
