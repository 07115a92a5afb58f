"""What a dbt project builds, by each model's compiled SQL. Documented columns are claims, and are never read."""

import csv
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from sqlglot import exp

from lastro.contract.model import Contract
from lastro.dbt.manifest import Manifest, Resource
from lastro.evolution.producer.dbt_lines import SourceLines
from lastro.evolution.producer.delivery import Delivered, DeliveredColumn, Delivery, Gone, Unresolved
from lastro.evolution.producer.projection import Output, Projector, Shape
from lastro.evolution.producer.targets import Target, gathered, targets_of
from lastro.evolution.producer.type_names import type_in
from lastro.messages import LastroError, Location, Message, Notice
from lastro.rules.queries import known_dialect, parsed_query

BUILT = ("model", "snapshot", "seed")
_SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")


def from_dbt(manifest: Manifest, contracts: Sequence[Contract], dialect: str | None) -> Delivery:
    project = _Project(manifest, dialect or known_dialect(manifest.adapter) or "")
    return gathered((target, list(project.outcomes(target))) for target in targets_of(contracts))


class _Project:
    def __init__(self, manifest: Manifest, dialect: str) -> None:
        self._manifest = manifest
        self._dialect = dialect
        self._shapes: dict[Resource, Shape | None] = {}
        self._built = [resource for resource in manifest.resources.values() if resource.kind in BUILT]
        self._tables = {(each.schema, each.identifier): each for each in self._built if not each.is_ephemeral}

    def outcomes(self, target: Target) -> Iterator[Delivered | Unresolved]:
        # dbt names a schema after the target in use, so that even one which the contract states is only a hint.
        named = [place for place in self._tables if place[1].lower() == target.name.lower()]
        schemas = tuple(f"_{schema}" for schema in filter(None, (target.schema, *target.likely_schemas)))
        places = [place for place in named if f"_{place[0].lower()}".endswith(schemas)] or named
        if places[1:]:
            yield target.ambiguous(places, self._place(self._tables[places[0]]))
        elif places:
            yield self._delivered(self._tables[places[0]], target)
        elif former := self._former(target):
            self._check_fresh(former)
            is_built = former in self._tables.values()
            yield Delivered(None, self._place(former), former.identifier if is_built else None)

    def _former(self, target: Target) -> Resource | None:
        """A model of the table's name that is disabled, ephemeral, or built under an alias."""
        candidates = (each for each in (*self._built, *self._manifest.disabled) if each.kind in BUILT)
        return next((r for r in candidates if target.name.lower() in (r.name.lower(), r.identifier.lower())), None)

    def _delivered(self, resource: Resource, target: Target) -> Delivered | Unresolved:
        if resource.kind != "seed" and resource.compiled is None:
            raise LastroError(Message("dbt.not_compiled", model=resource.name), Location(str(self._manifest.path)))
        try:
            shape = self._shape(resource)
        except RecursionError:
            shape = None
        shape = shape or Shape(gap=Notice(Message("producer.opaque_query"), self._place(resource)))
        if shape.gap:
            return Unresolved(target.key, shape.gap.message, shape.gap.location)
        gone = {
            old.lower(): Gone(location, column.name)
            for column in reversed(shape.columns)
            for old, location in column.formerly
            if not shape.column(old) and not target.table.column(column.name)  # a promised column is no new name
        }
        columns = (DeliveredColumn(c.name, c.type, c.type_name, None, c.location) for c in shape.columns)
        return Delivered(tuple(columns), self._place(resource), gone=gone)

    def _shape(self, resource: Resource) -> Shape | None:
        if resource not in self._shapes:
            self._check_fresh(resource)
            read = {"source": self._source, "seed": self._seed}.get(resource.kind, self._model)
            self._shapes[resource] = read(resource)
        return self._shapes[resource]

    def _model(self, resource: Resource) -> Shape:
        place = self._place(resource)
        if resource.language != "sql":
            return Shape(gap=Notice(Message("producer.python_model", model=resource.name), place))
        if resource.compiled is None:
            return Shape(gap=Notice(Message("dbt.not_compiled", model=resource.name), place))
        query = parsed_query(resource.compiled, self._dialect)
        if query is None:
            return Shape(gap=Notice(Message("producer.unreadable_model", model=resource.name), place))

        # dbt pastes an ephemeral model into its readers. Read from its own file, its columns keep their own lines.
        parents = filter(None, map(self._manifest.resources.get, resource.parents))
        pasted = {
            f"__dbt__cte__{each.identifier.lower()}": each for each in parents if each.is_ephemeral and each.compiled
        }
        for cte in list(query.find_all(exp.CTE)):
            if cte.alias.lower() in pasted:
                cte.pop()

        def lookup(table: exp.Table) -> Shape | None:
            parent = pasted.get(table.name.lower()) or self._manifest.parent_named(resource, table.db, table.name)
            return self._shape(parent) if parent else None

        lines = SourceLines(place.path, self._file_text(resource) or resource.written, resource.compiled)
        shape = Projector(self._dialect, lookup, lines.locate).shape(query)
        if resource.kind == "snapshot":
            return Shape((*shape.columns, *(Output(name, place) for name in _snapshot_columns(resource))), shape.gap)
        return shape

    def _seed(self, resource: Resource) -> Shape | None:
        path, place = self._manifest.file_of(resource), self._place(resource)
        if not path.is_file():
            return None
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header = next(csv.reader([file.readline()], delimiter=resource.config.get("delimiter") or ","), [])
        types = resource.config.get("column_types") or {}
        return Shape(tuple(self._typed(name, types.get(name), place) for name in header))

    def _source(self, resource: Resource) -> Shape | None:
        columns = self._catalogued.get(resource.id, {}).get("columns", {}).values()
        ordered = sorted(columns, key=lambda column: column["index"])
        place = Location(str(self._manifest.file_of(resource)))
        # BigQuery's catalog lists each field of a struct too.
        outputs = [self._typed(each["name"], each["type"], place) for each in ordered if "." not in each["name"]]
        return Shape(tuple(outputs)) if outputs else None

    @cached_property
    def _catalogued(self) -> dict[str, Any]:
        """The sources as the warehouse has them, if `dbt docs generate` has asked it."""
        try:
            return dict(json.loads(self._manifest.path.with_name("catalog.json").read_bytes())["sources"])
        except (OSError, ValueError, KeyError, TypeError):
            return {}

    def _typed(self, name: str, type_name: str | None, location: Location) -> Output:
        if type_name is None:
            return Output(name, location)
        return Output(name, location, type_in(self._dialect, type_name), type_name.lower())

    def _check_fresh(self, resource: Resource) -> None:
        """An older manifest would pass the very change that is being reviewed."""
        is_at_hand = self._manifest.root and resource.kind == "model" and resource.package == self._manifest.project
        if is_at_hand and resource.written and (self._file_text(resource) or "").split() != resource.written.split():
            raise LastroError(Message("dbt.stale", model=resource.name), self._place(resource))

    def _file_text(self, resource: Resource) -> str | None:
        path = self._manifest.file_of(resource)
        return path.read_text(encoding="utf-8", errors="replace") if self._manifest.root and path.is_file() else None

    def _place(self, resource: Resource) -> Location:
        return Location(str(self._manifest.file_of(resource)), 1)


def _snapshot_columns(snapshot: Resource) -> list[str]:
    names = snapshot.config.get("snapshot_meta_column_names") or {}
    deletions = ("dbt_is_deleted",) if snapshot.config.get("hard_deletes") == "new_record" else ()
    return [names.get(name) or name for name in (*_SNAPSHOT_COLUMNS, *deletions)]
