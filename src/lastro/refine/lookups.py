"""The other tables that a pipeline reads: those that it joins, and the parents of its foreign keys."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlglot import exp

from lastro.contract import references
from lastro.contract.document import Node
from lastro.contract.types import STRING, DataType
from lastro.engines.duckdb import DuckDB
from lastro.engines.duckdb_sql import read_parquet
from lastro.files import open_table
from lastro.files.typed import TypedTable
from lastro.lake import bronze, silver
from lastro.lake.folders import Lake, folder_name
from lastro.lake.publication import Publication
from lastro.lake.targets import source_of, target_of
from lastro.messages import LastroError, Location, Message, did_you_mean
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.pipeline.headers import match_headers
from lastro.pipeline.program import Lookup, named_values
from lastro.pipeline.reader import plain_pipeline
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.spec import ColumnSteps, Pipeline
from lastro.pipeline.steps import temporary_table
from lastro.refine import source_query
from lastro.rules import sql
from lastro.rules.compiler import table_rules
from lastro.rules.model import ForeignKeyRule, QueryRule, Rule, UnrunRule
from lastro.rules.parsing import Spelling, parse_native
from lastro.rules.thresholds import NONE_ALLOWED

_SILVER = "silver."


def tables_needed(pipeline: Pipeline) -> set[str]:
    """The other tables of the lake that it reads, in lower case."""
    needed = {name.lower() for join in pipeline.joins.values() if (name := _silver_name(join.source))}
    needed |= {folder_name(parent.table.name).lower() for parent in _parents(pipeline)}
    needed |= source_query.tables_read(pipeline.source.query) if pipeline.source.query else set()
    return needed - {source_of(pipeline).lower()}


def _silver_name(source: Node) -> str | None:
    name = source.text().removeprefix(_SILVER)
    return name if name != source.text() and name.lower() not in ("csv", "xlsx", "parquet", "json") else None


def _parents(pipeline: Pipeline) -> Iterator[references.Target]:
    has_any = pipeline.table.relationships or any(column.relationships for column in pipeline.table.columns)
    for rule in table_rules(pipeline.contract, pipeline.table) if has_any else ():
        if isinstance(rule, ForeignKeyRule):
            try:
                yield references.resolve(rule.targets[0], pipeline.contract)
            except LastroError:
                continue  # it is reported when the rule is built


class LakeLookups:
    def __init__(self, engine: DuckDB, lake: Lake, recipe: Recipe, own_table: str) -> None:
        self._engine = engine
        self._lake = lake
        self._recipe = recipe
        self._pipeline = pipeline = recipe.pipeline
        self._own_table = own_table
        self._made = 0
        self._sources = {name: self._source(join.source) for name, join in pipeline.joins.items()}
        others = (parent for parent in _parents(pipeline) if not self._is_own(parent))
        self._parents = {
            (parent.contract.id, parent.table.name): target_of(
                lake, plain_pipeline(parent.contract, parent.table.name)
            ).current
            for parent in others
        }

    def versions(self) -> list[str | None]:
        """When one changes, every row is judged again."""
        sources = [
            each.run if isinstance(each, Publication) else bronze.sha256_of(each) for each in self._sources.values()
        ]
        return [*sources, *(parent.run if parent else None for parent in self._parents.values())]

    def _is_own(self, parent: references.Target) -> bool:
        return (parent.contract.id, parent.table.name) == (self._pipeline.contract.id, self._pipeline.table.name)

    def _source(self, node: Node) -> Publication | Path:
        name = _silver_name(node)
        if name is None:
            path = self._pipeline.path.parent / node.text()
            if not path.is_file():
                raise LastroError(Message("file.missing", path=str(path)), node.location)
            return path
        known = {table.lower(): table for table in self._lake.names("silver")}
        if name.lower() == self._own_table.lower():
            raise LastroError(Message("run.reads_itself", table=name), node.location)
        publication = silver.current(self._lake, known[name.lower()]) if name.lower() in known else None
        if publication is None:
            raise LastroError(Message("run.no_such_table", table=name, hint=did_you_mean(name, known)), node.location)
        return publication

    def join(self, name: str, key_types: Sequence[DataType]) -> Lookup:
        join, source = self._pipeline.joins[name], self._sources[name]
        wanted = {names.key(at): (node.text(), node.location) for at, node in enumerate(join.match.values())}
        wanted |= {
            alias: (column, place)
            for alias, (owner, column, place) in self._recipe.joined_columns.items()
            if owner == name
        }
        types = {names.key(at): key_type for at, key_type in enumerate(key_types)}
        if isinstance(source, Publication):
            rows = self._from_silver(source, wanted, types)
        else:
            rows = self._from_file(source, wanted, types)
        lookup = self._keep(f"join {name}", rows, len(key_types))
        key = [sql.column(alias) for alias in types]
        shown = named_values({wanted[alias][0]: sql.as_text(sql.column(alias)) for alias in types}) or exp.Null()
        repeated = sql.select([shown], sql.table(lookup.name)).group_by(*key).having(sql.template("COUNT(*) > 1"))
        if found := self._engine.fetch(repeated.order_by(*key).limit(1)):
            message = Message("join.repeated_key", join=name, source=join.source.text(), value=found[0][0])
            raise LastroError(message, join.source.location)
        return lookup

    def parents(self, rule: ForeignKeyRule, key_types: Sequence[DataType]) -> Lookup | Rule:
        common: dict[str, Any] = {name: value for name, value in vars(rule).items() if name != "targets"}
        try:
            targets = [references.resolve(target, self._pipeline.contract) for target in rule.targets]
        except LastroError as error:
            return UnrunRule(**common, reason=error.message, cause="foreign")
        parent = targets[0]
        if any(len(target.path) != 1 or target.table.name != parent.table.name for target in targets):
            return UnrunRule(**common, reason=Message("rule.nested_reference"), cause="foreign")
        columns = [target.path[0].stored_name for target in targets]
        if self._is_own(parent):
            return QueryRule(**common, query=self._engine.render(self._orphans(rule, columns)), threshold=NONE_ALLOWED)
        publication = self._parents[parent.contract.id, parent.table.name]
        if publication is None:
            return UnrunRule(**common, reason=Message("join.no_parent", table=parent.table.name), cause="foreign")
        wanted = {names.key(at): (column, rule.location) for at, column in enumerate(columns)}
        rows = self._from_silver(publication, wanted, dict(zip(wanted, key_types, strict=True)))
        self._made += 1
        return self._keep(f"parents {self._made}", rows.distinct(), len(columns))

    def _orphans(self, rule: ForeignKeyRule, parent_columns: Sequence[str]) -> exp.Query:
        """Within one table, leaving a row out could orphan another, so such a key is judged on the whole."""
        table = self._pipeline.table
        stored = {column.name: column.stored_name for column in table.columns}
        child, parent = (
            exp.Table(this=sql.name(table.stored_name), alias=exp.TableAlias(this=sql.name(alias))) for alias in "cp"
        )
        key = [sql.column(stored[name], "c") for name in rule.needs]
        same = sql.all_of(own.eq(sql.column(column, "p")) for own, column in zip(key, parent_columns, strict=True))
        has_parent = exp.Exists(this=sql.select([sql.literal(1)], parent, same))
        return sql.select(
            [exp.Count(this=exp.Star())], child, sql.all_of([*map(sql.is_set, key), sql.negated(has_parent)])
        )

    def _from_silver(
        self, source: Publication, wanted: dict[str, tuple[str, Location]], key_types: dict[str, DataType]
    ) -> exp.Select:
        files = read_parquet(source.silver_files(self._lake))
        stored = self._engine.describe(sql.select([exp.Star()], files))
        columns = []
        for alias, position in _positions(wanted, [name for name, _ in stored], source.table).items():
            (name, found), key_type = stored[position], key_types.get(alias)
            is_alike = key_type is None or found.kind == key_type.kind or (found.is_number and key_type.is_number)
            value = sql.column(name)
            columns.append(
                sql.named(
                    value if is_alike or not key_type else parse_native(sql.as_text(value), key_type, Spelling()), alias
                )
            )
        return sql.select(columns, files)

    def _from_file(
        self, path: Path, wanted: dict[str, tuple[str, Location]], key_types: dict[str, DataType]
    ) -> exp.Select:
        """Its columns are text, but for the key, which is parsed as the one that it is matched with."""
        table = open_table(path, expected=[column for column, _ in wanted.values()])
        _positions(wanted, table.headers, str(path))
        fields = [
            Field(alias, (column,), key_types.get(alias, STRING), ColumnSteps(place), Spelling())
            for alias, (column, place) in wanted.items()
        ]
        typed = TypedTable(self._engine, table, fields, str(path), locale=self._pipeline.source.locale)
        typed.settle(whole=True)
        line, fault = sql.column(names.LINE), sql.column(names.FAULT)
        problems = [(sql.column(names.broken(field.name)), sql.literal(str(field.demand))) for field in fields]
        problem = sql.case([(sql.is_set(fault), fault), *problems])
        for number, cause in self._engine.fetch(
            sql.select([line, problem], typed.query(), sql.is_set(problem)).order_by(line).limit(1)
        ):
            raise LastroError(Message("join.bad_row", cause=cause), Location(str(path), number))
        return sql.select(map(sql.column, wanted), typed.query())

    def _keep(self, name: str, rows: exp.Select, key_size: int) -> Lookup:
        is_keyed = sql.all_of(sql.is_set(sql.column(names.key(at))) for at in range(key_size))
        self._engine.execute(temporary_table(name, sql.select([exp.Star()], rows, is_keyed)))
        return Lookup(name, dict(self._engine.describe(sql.select([exp.Star()], sql.table(name)))[key_size:]))


def _positions(wanted: dict[str, tuple[str, Location]], headers: Sequence[str], source: str) -> dict[str, int]:
    positions: dict[str, int] = {}
    for alias, (column, place) in wanted.items():
        positions |= match_headers({alias: (column,)}, headers)
        if alias not in positions:
            raise LastroError(
                Message("join.unknown_column", source=source, column=column, hint=did_you_mean(column, headers)), place
            )
    return positions
