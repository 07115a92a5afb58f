"""`lastro.test`."""
# ruff: noqa: PT028

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

from lastro.check.examination import Examination
from lastro.check.failed_rows import failed_rows_file
from lastro.check.observed import datasets_of, gauge_result
from lastro.check.own_sql import seconds_allowed
from lastro.check.planning import home_server
from lastro.check.prospect import Prospect
from lastro.check.request import Request, as_paths, contracts_at, data_by_table
from lastro.check.selection import Selection
from lastro.contract.document import Node
from lastro.engines.bigquery.bill import Account, byte_limit
from lastro.messages import LastroError, Location, Message
from lastro.notify.observer import Observer, target_of
from lastro.pipeline.locales import locale_named
from lastro.results.check import TestResult

PathLike: TypeAlias = str | os.PathLike[str]


def test(
    contract: PathLike | Iterable[PathLike],
    data: Any = None,
    *,
    server: str | None = None,
    where: str | None = None,
    only: str | Iterable[str] = (),
    samples: int = 5,
    failed_rows: PathLike | None = None,
    now: datetime | None = None,
    strict: bool = False,
    show_sql: bool = False,
    locale: str | None = None,
    memory_limit: int | None = None,
    sql_timeout: float | None = None,
    spark: Any = None,
    dry_run: bool = False,
    max_bytes: int | str | None = None,
    metrics_file: PathLike | None = None,
) -> TestResult:
    """Check data against one or more contracts.

    `data` is a path, a pattern, a list of those or a frame; or a dict from table names to any of these. Without it,
    the contract's `server` is read. Data that breaks the contract or cannot be read shows in the result, and a
    request that makes no sense raises `LastroError`. `spark` is the session that a Spark server is read through.
    On BigQuery, `max_bytes` caps each job, and `dry_run` reads no row and gives the `bill` that reading would.
    `metrics_file` is a file or a folder for Prometheus's metrics, in place of `$LASTRO_METRICS_FILE`.
    """
    paths = as_paths(contract)
    with Observer("test", target_of(paths, server), metrics_file, dry_run=dry_run) as observer, observer.job() as job:
        if dry_run and failed_rows:
            raise LastroError(Message("bill.dry_run_writes"))
        prospects = [Prospect(each) for each in contracts_at(paths)]
        selection = Selection.read([only] if isinstance(only, str) else only)
        selection.require_matches([rule for each in prospects for rule in each.rules])
        wanted = [table for each in prospects for table, rules in each.tables if selection.may_take(rules)]
        if not wanted:
            raise LastroError(Message("check.only_disjoint"))
        now = now or datetime.now(UTC)
        request = Request(
            data=data_by_table(data, wanted, [known for each in prospects for known in each.contracts]),
            server=server,
            where=where,
            selection=selection,
            samples=max(samples, 0),
            now=now if now.tzinfo else now.replace(tzinfo=UTC),
            strict=strict,
            locale=locale_named(Node(locale, Location("--locale"), "locale", locale)) if locale else None,
            memory_limit=memory_limit,
            sql_timeout=seconds_allowed(sql_timeout),
            output=Path(failed_rows) if failed_rows else None,
            spark=spark,
            account=Account(
                task=os.environ.get("LASTRO_TASK_ID") or "test",
                dry_run=dry_run,
                cap=None if max_bytes is None else byte_limit(max_bytes, "--max-bytes"),
            ),
        )
        servers = {each: home_server(each.contract, request) for each in prospects if selection.may_take(each.rules)}
        left_out = sum(len(each.rules) for each in prospects if each not in servers)
        columns = [column.name for table in wanted for column in table.columns]
        with failed_rows_file(request.output, columns) if request.output else nullcontext() as write:
            examination = Examination(request, write, show_sql, left_out=left_out)
            for prospect, home in servers.items():
                examination.examine(prospect, home)
        result = examination.result()
        job.exit_code = observer.exit_code = result.exit_code
        job.datasets = lambda: (
            dataset for each, home in servers.items() for dataset in datasets_of(result, each.contract, home, request)
        )
        if observer.gauges:
            gauge_result(observer.gauges, result)
    return replace(result, delivery_warnings=tuple(observer.warnings))


test.__test__ = False  # type: ignore[attr-defined]  # or pytest would run it wherever it is imported
