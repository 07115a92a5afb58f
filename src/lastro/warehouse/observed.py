"""A run as OpenLineage's datasets and Prometheus's gauges."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sqlglot import exp

from lastro.check.observed import gauge_checks, verdict_on
from lastro.check.sources import addresses
from lastro.contract.document import Node
from lastro.lake import silver
from lastro.lake.folders import Lake
from lastro.lake.targets import source_of
from lastro.messages import LastroError
from lastro.notify.lineage.datasets import Address, Dataset, Verdict
from lastro.notify.observer import Observer
from lastro.notify.prometheus import Gauges
from lastro.pipeline.expressions import parse_sql
from lastro.pipeline.reader import table_parts
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import Pipeline
from lastro.refine.folder import Runner
from lastro.refine.joining import silver_name
from lastro.refine.running import Request
from lastro.refine.session import Options
from lastro.results.check import Check
from lastro.results.run import OUTCOMES, RunResult
from lastro.rules.compiler import table_rules
from lastro.rules.model import ForeignKeyRule, RowRule

_LAYERS = ("bronze", "silver", "rejects")


def observed_run(
    observer: Observer, target: str, run_one: Runner, pipeline: Pipeline, request: Request, options: Options
) -> RunResult:
    gate: dict[str, Check] = {}  # a run may judge several drafts, and each rule's last verdict stands
    options = replace(options, on_gate=lambda checks: gate.update((check.id, check) for check in checks))
    with observer.job(target) as job:
        result = run_one(pipeline, request, options)
        job.exit_code = result.exit_code
        job.datasets = _Story(pipeline, request.files, options.lake, result, list(gate.values())).datasets
    if observer.gauges:
        gauge_checks(observer.gauges, gate.values(), table=result.table)
    return result


def conclude(observer: Observer, result: RunResult, lake: Path) -> None:
    observer.exit_code = result.exit_code
    if observer.gauges:
        for each in result.tables or [result]:
            _gauge(observer.gauges, each, lake)


def _gauge(gauges: Gauges, result: RunResult, lake: Path) -> None:
    table = result.table
    gauges.set("table_exit_code", result.exit_code, table=table)
    if not result.run:  # it was never started, so its counts are unknown
        return
    gauges.set("table_rows", result.rows.silver, table=table)
    gauges.set("held_loads", len(result.held), table=table)
    for outcome, rows in vars(result.load).items():
        gauges.set("load_rows", rows, table=table, outcome=outcome)
    for outcome in OUTCOMES:
        gauges.set("rejected_rows", getattr(result.rows, outcome), table=table, outcome=outcome)
    for rule in result.rules:
        gauges.set("rule_rows", rule.rows, table=table, rule=rule.rule, outcome=rule.outcome)
    with suppress(LastroError, OSError):
        current = None if result.published or result.server else silver.current(Lake(lake), table)
        if published := result if result.published else current and current.result:
            moment = datetime.fromisoformat(published.started_at)
            gauges.set("published_timestamp_seconds", round(moment.timestamp(), 3), table=table)


@dataclass(frozen=True)
class _Story:
    pipeline: Pipeline
    files: Sequence[Path]
    lake: Path
    result: RunResult
    gate: Sequence[Check]

    def datasets(self) -> Iterator[Dataset]:
        from lastro.warehouse.column_lineage import ColumnLineage

        pipeline, result, source = self.pipeline, self.result, self._source()
        joins = {name: self._joined(join.source) for name, join in pipeline.joins.items()}
        lineage = ColumnLineage(Recipe(pipeline), source, joins, self._in_lake)
        origins, influences = lineage.by_column(), lineage.influences()
        # A rebuild has no new rows, and judges all of them again.
        judged = result.rows if result.published and not result.load.bronze else result.load
        verdicts = [*(self._row_verdicts() if judged.bronze else ()), *self._other_verdicts()]
        query = pipeline.source.query
        queried = map(self._in_lake, parse_sql(query).find_all(exp.Table)) if query else ()
        # The rules judge a query's result, and not the tables that it reads.
        rows_from = source or Address.of_path(Lake(self.lake).bronze(source_of(pipeline)))
        read = [each.column for group in (*origins.values(), influences) for each in group if each.dataset == source]
        yield Dataset(address=rows_from, columns=list(dict.fromkeys(read)), rows=judged.bronze, verdicts=verdicts)
        yield from (Dataset(address=address) for address in (*queried, *joins.values()) if address)
        yield Dataset(
            address=self._own("silver"),
            is_output=True,
            columns=pipeline.table.columns,
            rows=judged.silver if result.published else 0,
            total_rows=result.rows.silver,
            origins=origins,
            influences=influences,
        )
        written = judged.rejected if result.published else 0
        yield Dataset(address=self._own("rejects"), is_output=True, rows=written, total_rows=result.rows.rejected)

    def _row_verdicts(self) -> Iterator[Verdict]:
        """The result lists only the rules that caught a row and, after a halt, perhaps not all of those."""
        table, result = self.pipeline.table, self.result
        caught = {each.rule: each for each in result.rules if each.outcome in ("invalid", "warning")}
        declared: dict[str, tuple[str, str | None]] = dict.fromkeys(self.pipeline.checks, ("check", None))
        for rule in table_rules(self.pipeline.contract, table):
            if isinstance(rule, ForeignKeyRule) or (isinstance(rule, RowRule) and rule.threshold.tolerates_none):
                column = table.column(rule.column) if rule.column else None
                declared[rule.id] = rule.kind, column.stored_name if column else rule.column
        declared |= {f"{table.name}.{each.name}.type": ("type", each.stored_name) for each in table.columns}
        unrun = {each.rule for each in result.not_run}
        for name in dict.fromkeys([*declared, *caught]):
            kind, where = declared.get(name, (name.rpartition(".")[2], None))
            if count := caught.get(name):
                yield Verdict(name, kind, where, "failed" if count.outcome == "invalid" else "warned", count.rows)
            elif result.published and name not in unrun:
                yield Verdict(name, kind, where, "passed", 0)

    def _other_verdicts(self) -> Iterator[Verdict]:
        yield from (verdict_on(self.pipeline.table, check) for check in self.gate)
        kinds = {rule.id: rule.kind for rule in table_rules(self.pipeline.contract, self.pipeline.table)}
        yield from (Verdict(each.rule, kinds.get(each.rule, "rule"), None, "skipped") for each in self.result.not_run)

    def _source(self) -> Address | None:
        """Several files stand for the folder that holds them all."""
        source, table = self.pipeline.source, source_of(self.pipeline)
        if self.result.server and source.table:
            return self._on_server(".".join(table_parts(source.table)))
        if source.query:
            return None
        patterns = (addresses.of_location(node.text(), [self.pipeline.path.parent], table) for node in source.paths)
        places = [Address.of_path(file) for file in self.files] or list(patterns)
        if not places:
            return Address.of_path(Lake(self.lake).bronze(table))
        return Address.of_path(Path(os.path.commonpath([place.name for place in places])))

    def _joined(self, node: Node) -> Address:
        name = silver_name(node)
        if self.result.server:
            return self._on_server(name or ".".join(table_parts(node)))
        return self._layer("silver", name) if name else Address.of_path(self.pipeline.path.parent / node.text())

    def _own(self, layer: str) -> Address:
        if not self.result.server:
            return Address.of_path(self.lake / layer / self.result.table)
        name = (self.result.silver or self.pipeline.table.stored_name).rpartition(".")[2]
        return self._on_server(name if layer == "silver" else f"{name}_rejects")

    def _in_lake(self, table: exp.Table) -> Address | None:
        return self._layer(table.db.lower(), table.name) if table.db.lower() in _LAYERS else None

    def _layer(self, layer: str, table: str) -> Address:
        known = {name.lower(): name for name in Lake(self.lake).names(layer)}
        return Address.of_path(self.lake / layer / known.get(table.lower(), table))

    def _on_server(self, table: str) -> Address:
        from lastro.warehouse.site import server_of

        contract, name = self.pipeline.contract, self.result.server
        server = server_of(self.pipeline, name if any(each.name == name for each in contract.servers) else None)
        return addresses.on_server(server, table, schema=(self.result.silver or "").rpartition(".")[0])
