"""Checks as OpenLineage's datasets and Prometheus's gauges."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lastro.check.sources import addresses
from lastro.contract.model import Contract, Server, Table
from lastro.messages import LastroError
from lastro.notify.lineage.datasets import Address, Dataset, Verdict
from lastro.notify.prometheus import Gauges
from lastro.results.check import Check, TableSummary, TestResult

if TYPE_CHECKING:
    from lastro.check.request import Request


def datasets_of(
    result: TestResult, contract: Contract, server: Server | None, request: Request | None = None
) -> Iterator[Dataset]:
    """This contract's tables. Without a `request` they are a tenant's, which no variable points elsewhere."""
    for summary in result.tables:
        table = contract.table(summary.name) if summary.contract == contract.location.path else None
        if table is None:
            continue
        try:
            places = _places(summary, table, request.data_for(contract, table) if request else (), server, request)
        except LastroError:  # a setting is missing, which the checks tell
            continue
        verdicts = [verdict_on(table, check) for check in _checks_of(summary, result)]
        rows = None if places[1:] else summary.rows  # each part's share is not known
        yield from (Dataset(address=place, columns=table.columns, rows=rows, verdicts=verdicts) for place in places)


def verdict_on(table: Table, check: Check) -> Verdict:
    """With the column under its stored name, as the schema has it."""
    column = table.column(check.column) if check.column else None
    return replace(Verdict.of(check), column=column.stored_name if column else check.column)


def _places(
    summary: TableSummary, table: Table, data: Sequence[object], server: Server | None, request: Request | None
) -> list[Address]:
    if data or server is None:
        return list(dict.fromkeys(addresses.of_data(data, table.stored_name)))
    found = re.match(r"(\w+)\.", summary.source or "")
    return [addresses.on_server(server, table.stored_name, schema=found and found[1], overridable=bool(request))]


def _checks_of(summary: TableSummary, result: TestResult) -> list[Check]:
    """Two contracts may each have a table of one name."""
    others = {each.contract for each in result.tables if each.name == summary.name} - {summary.contract}
    return [check for check in result.checks if check.table == summary.name and check.location.path not in others]


def gauge_result(gauges: Gauges, result: TestResult, tenant: str | None = None) -> None:
    for status, count in result.counts.items():
        gauges.set("checks", count, tenant=tenant, status=status)
    names = [summary.name for summary in result.tables]
    for summary in result.tables:
        contract = summary.contract if names.count(summary.name) > 1 else None
        gauges.set("table_rows", summary.rows, tenant=tenant, table=summary.name, contract=contract)
        gauge_checks(gauges, _checks_of(summary, result), tenant=tenant, table=summary.name, contract=contract)
    for check in result.checks:
        if check.table not in names:
            gauge_checks(gauges, [check], tenant=tenant, table=check.table)


def gauge_checks(gauges: Gauges, checks: Iterable[Check], **labels: str | None) -> None:
    for check in checks:
        own = {**labels, "check": check.id, "kind": check.kind, "column": check.column}
        gauges.set("check_status", 1, **own, status=check.status)
        gauges.set("check_failed_rows", check.failed_rows, **own)
        if check.kind in ("freshness", "latency") and check.value is not None:
            gauges.set("freshness_seconds", int(check.value), **labels, column=check.column)
