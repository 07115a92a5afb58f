"""Gathers the catalog from a project's contracts and pipelines, its lake, and the monitor's reports."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from lastro.contract.model import Contract, Table
from lastro.lake import recipes, run_log, silver
from lastro.lake.folders import Lake
from lastro.lake.targets import source_of, target_of
from lastro.messages import LastroError, reworded
from lastro.pipeline.spec import Pipeline
from lastro.refine.lookups import tables_needed
from lastro.report.catalog import Entry, Lineage, Report, TableEntry, Version, about, rules_of

_REPORTS = "tenants/*/data-validation/data_validation_tests_*__*.json"
_RECENT = 12  # of each tenant


class Reports:
    """Those that `monitor` keeps in a folder. One that is gone or damaged is passed over."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._paths: dict[str, dict[str, Path]] = {}  # by tenant and name, the newest first
        for path in sorted(folder.glob(_REPORTS), key=lambda path: path.stem.rpartition("__")[2], reverse=True):
            self._paths.setdefault(path.parts[-3], {})[path.stem] = path
        self._read = cache(self._parsed)

    def in_words(self, tenant: str, name: str) -> Report | None:
        report = self._read(tenant, name)
        checks = [{**check, "message": reworded(check["message"])} for check in report.checks] if report else []
        return report and replace(report, checks=checks)

    def recent(self, tenant: str) -> Iterator[Report]:
        """The newest first."""
        return filter(None, (self._read(tenant, name) for name in islice(self._paths.get(tenant, ()), _RECENT)))

    def latest(self, suites: Collection[str] | None = None) -> list[Report]:
        """Each tenant's, with trouble first. Passes may check different suites."""
        found: list[Report] = []
        for tenant in self._paths:
            reports = (each.about(suites) if suites else each for each in self.recent(tenant))
            found += islice((each for each in reports if each.checks), 1)
        return sorted(found, key=lambda report: (report.status == "passed", report.tenant))

    def _parsed(self, tenant: str, name: str) -> Report | None:
        with suppress(KeyError, OSError, TypeError, ValueError):
            if (path := self._paths[tenant][name].resolve()).is_relative_to(self._folder):
                return Report.of(tenant, name, json.loads(path.read_bytes()))
        return None


class Catalog:
    def __init__(self, pipelines: Mapping[str, Pipeline], lake: Lake, reports: Reports) -> None:
        self._pipelines, self._lake, self._reports = pipelines, lake, reports

    def entry(self, file: str, contract: Contract, *, with_history: bool = True) -> Entry:
        tables = [self._table(contract, table, with_history) for table in contract.tables]
        versions = [version for table in tables for version in self._versions(contract, table)] if with_history else []
        return Entry(
            file,
            contract,
            about(contract),
            tables,
            sorted(versions, key=lambda version: version.run.started_at, reverse=True),
            self._reports.latest((contract.id, f"{contract.id} ({file})")),
        )

    @cached_property
    def _needs(self) -> dict[str, set[str]]:
        needs = {}
        for file, pipeline in self._pipelines.items():
            with suppress(LastroError):  # `lint` tells of a query that cannot be read
                needs[file] = tables_needed(pipeline)
        return needs

    def _table(self, contract: Contract, table: Table, with_rules: bool) -> TableEntry:
        files = (file for file, each in self._pipelines.items() if _makes(each, contract, table))
        file = next(files, None)
        # Not `plain_pipeline`, which refuses a table that has no columns yet.
        bare = Pipeline(path=Path(contract.location.path), contract=contract, table=table, fingerprint="")
        pipeline = self._pipelines[file] if file else bare
        target = target_of(self._lake, pipeline)
        is_ours = target.current is None or target.current.contract_id == contract.id
        readers = (self._pipelines[each] for each, needs in self._needs.items() if target.table.lower() in needs)
        joined = (join.source.text() for join in pipeline.joins.values())
        lineage = Lineage(
            files=[
                *(node.text() for node in pipeline.source.paths),
                *(j for j in joined if not j.startswith("silver.")),
            ],
            reads=sorted(self._needs.get(file or "", ())),
            on_server=pipeline.source.table.text() if pipeline.source.table else None,
            feeds=sorted(map(source_of, readers)),
            outputs=[node.text() for node in pipeline.outputs],
        )
        runs = run_log.runs(self._lake, table=target.table, limit=1) if is_ours and self._lake.exists else []
        rules = rules_of(contract, table) if with_rules else []
        name = target.table if is_ours and target.current else None
        return TableEntry(table, rules, name, pipeline, file, lineage, runs[0] if runs else None)

    def _versions(self, contract: Contract, entry: TableEntry) -> Iterator[Version]:
        """Each that was ever published, under this major version or another."""
        assert entry.pipeline
        source, seen = source_of(entry.pipeline), set()
        for name in (name for name in self._lake.names("silver") if name.startswith(source)):
            firsts = {each.recipe: each for each in silver.history(self._lake, name)}
            for first in sorted(firsts.values(), key=lambda each: each.result.started_at):
                if (first.source, first.contract_id) != (source, contract.id):
                    continue
                with suppress(LastroError, OSError):  # a recipe that linked to a file which is gone
                    number = recipes.recall(self._lake, first, entry.pipeline).contract.version
                    if number not in seen:
                        seen.add(number)
                        yield Version(number, name, first.result)


def _makes(pipeline: Pipeline, contract: Contract, table: Table) -> bool:
    is_same_file = Path(pipeline.contract.location.path).resolve() == Path(contract.location.path).resolve()
    return is_same_file and pipeline.table.name == table.name
