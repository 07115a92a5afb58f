"""The dbt models and exposures downstream of a table or of one of its columns."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import Node, lineage, to_node
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, build_scope, traverse_scope
from sqlglot.schema import ensure_schema

from lastro.contract.model import Table
from lastro.dbt.manifest import Manifest, Resource, load_manifest
from lastro.rules.queries import known_dialect, parsed_query, quiet_sqlglot

_MODELS = ("model", "snapshot")
_ROW_CLAUSES = (exp.Where, exp.Join, exp.Having, exp.Qualify)
_PARENT, _OTHER = "lastro_parent", "lastro_other"
_AS_WRITTEN = "duckdb"  # once a query is parsed, a dialect that ignores case and lets an alias be used at once


def consumers(manifest: Path, table: Table, column: str | None) -> list[tuple[str, str, str | None]]:
    """Each as its kind ("model" or "exposure"), its name and the column of it that is fed, nearest first.

    The column is `None` when all of it is at stake: it filters or joins by the value, or its SQL cannot be traced.
    """
    project = load_manifest(manifest)
    name = table.stored_name.rpartition(".")[2].lower()
    tables = [each for each in project.resources.values() if each.kind in (*_MODELS, "seed", "source")]
    origins = [each for each in tables if each.identifier.lower() == name] or [
        each for each in tables if each.name.lower() == name
    ]
    if schema := table.stored_name.rpartition(".")[0].rpartition(".")[2].lower():
        origins = [each for each in origins if each.schema.lower() == schema] or origins
    waiting = deque((origin, _stored_name(table, column)) for origin in origins)
    reached: dict[tuple[Resource, str | None], None] = {}
    while waiting:
        parent, fed = waiting.popleft()
        for child in _readers(project, parent):
            for output in _outputs(project, child, parent, fed) if fed and child.kind != "exposure" else [None]:
                if (child, output) not in reached:
                    reached[child, output] = None
                    waiting.append((child, output))
    found = (("exposure" if each.kind == "exposure" else "model", each.name, output) for each, output in reached)
    return list(dict.fromkeys(found))


def _stored_name(table: Table, column: str | None) -> str | None:
    """A nested field is followed as the column that holds it."""
    if column is None:
        return None
    outer = column.partition(".")[0].partition("[")[0]
    known = table.column(column) or table.column(outer)
    return (known.stored_name if known else outer).lower()


def _readers(project: Manifest, parent: Resource) -> Iterator[Resource]:
    """An ephemeral model is pasted into its readers, so they read its parents themselves."""
    for child in project.children.get(parent.id, ()) if not parent.is_ephemeral else ():
        yield from _with_hosts(project, child)


def _with_hosts(project: Manifest, resource: Resource) -> Iterator[Resource]:
    if resource.kind in (*_MODELS, "exposure"):
        yield resource
    for child in project.children.get(resource.id, ()) if resource.is_ephemeral else ():
        yield from _with_hosts(project, child)


@lru_cache(maxsize=65_536)
def _outputs(project: Manifest, model: Resource, parent: Resource, column: str) -> list[str | None]:
    """The model's columns that are made from this one of its parent's."""
    query = _parsed(project, model)
    if query is None:
        return [None]

    def is_parent(table: exp.Table) -> bool:
        return project.parent_named(model, table.db, table.name) is parent

    if not any(map(is_parent, query.find_all(exp.Table))):  # read in a hook or a branch of Jinja that was not compiled
        return [None]
    if not query.find(exp.Star, exp.Columns) and all(each.name != column for each in query.find_all(exp.Identifier)):
        return []
    try:
        with quiet_sqlglot():
            return _traced(query.copy(), is_parent, column)
    except (SqlglotError, ValueError, RecursionError):
        return [None]


@lru_cache(maxsize=4096)
def _parsed(project: Manifest, model: Resource) -> exp.Expr | None:
    """In lower case, since a contract and a warehouse seldom agree on case."""
    is_sql = model.language == "sql" and model.compiled
    query = parsed_query(model.compiled or "", known_dialect(project.adapter) or "") if is_sql else None
    for identifier in query.find_all(exp.Identifier) if query else ():
        identifier.set("this", identifier.name.lower())
    return query


def _traced(query: exp.Expr, is_parent: Callable[[exp.Table], bool], column: str) -> list[str | None]:
    schema = _stand_ins(query, is_parent, column)
    query = qualify(
        query, dialect=_AS_WRITTEN, schema=schema, validate_qualify_columns=False, allow_partial_qualification=True
    )
    _blank_others(query)
    root = build_scope(query)
    unions = query.find_all(exp.SetOperation)
    if root is None or query.find(exp.Columns) or any(len(u.left.selects) != len(u.right.selects) for u in unions):
        return [None]

    def feeds(node: Node) -> bool:
        leaves = (each for each in node.walk() if isinstance(each.expression, exp.Table))
        return any(
            each.expression.name == _PARENT and exp.to_column(each.name).name in (column, "*") for each in leaves
        )

    def is_fed(use: exp.Column, scope: Scope) -> bool:
        source = scope.sources.get(use.table) or (scope.parent.sources.get(use.table) if scope.parent else None)
        if isinstance(source, Scope):
            return feeds(to_node(use.name, source, _AS_WRITTEN, ensure_schema(schema), trim_selects=False))
        return isinstance(source, exp.Table) and (source.name, use.name) == (_PARENT, column)

    nodes = lineage(None, query, schema, dialect=_AS_WRITTEN, scope=root, trim_selects=False, copy=False)
    names = {"*": None, _OTHER: column}
    outputs = [names.get(name, name) for name, node in nodes.items() if feeds(node)]
    uses = [use for scope in root.traverse() for use in scope.columns if "line" in use.this.meta and is_fed(use, scope)]
    uses += [use for scope in root.traverse() for use in _join_keys(scope) if is_fed(use, scope)]
    picks_rows = any(isinstance(use.find_ancestor(exp.Select, *_ROW_CLAUSES), _ROW_CLAUSES) for use in uses)
    return [*outputs, None] if picks_rows or (uses and not outputs) else outputs


def _blank_others(query: exp.Expr) -> None:
    """The stand-ins lack most columns, and lineage would take one that it cannot find to come from all the rest."""
    for scope in traverse_scope(query):
        for use in scope.columns:
            sources = [source for name, (_, source) in scope.selected_sources.items() if use.table in ("", name)]
            queries = [each.expression for each in sources if isinstance(each, Scope)]
            offered = {name for each in queries if isinstance(each, exp.Query) for name in each.named_selects}
            if offered and offered.isdisjoint((use.name, "*")):
                use.replace(exp.null())


def _join_keys(scope: Scope) -> Iterator[exp.Column]:
    """Those of USING are written by sqlglot, and so have no line."""
    for join in scope.expression.args.get("joins") or ():
        yield from join.args["on"].find_all(exp.Column) if join.args.get("on") else ()


def _stand_ins(query: exp.Expr, is_parent: Callable[[exp.Table], bool], column: str) -> dict[str, object]:
    """sqlglot sees through `select *` only with every table's columns, so each table gets just those that matter."""
    keys = [name.name for join in query.find_all(exp.Join) for name in join.args.get("using") or ()]
    ctes = {cte.alias for cte in query.find_all(exp.CTE)}
    for table in list(query.find_all(exp.Table)):
        if table.name and (table.db or table.name not in ctes):
            stand_in = _PARENT if is_parent(table) else _OTHER
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this.copy()))
            for part, value in (("this", exp.to_identifier(stand_in)), ("db", None), ("catalog", None)):
                table.set(part, value)
    return {_PARENT: dict.fromkeys([column, *keys], "unknown"), _OTHER: dict.fromkeys([_OTHER, *keys], "unknown")}
