"""Finds the pipelines that write a table, join it or query it, and which of their columns a column feeds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sqlglot import exp

from lastro.contract.document import Node
from lastro.contract.model import Contract, Element, Table
from lastro.messages import LastroError, Location
from lastro.pipeline.expressions import parse_sql
from lastro.results.diff import Consumer

Use = tuple[str | None, Location]  # the pipeline's own column, where the use makes one


class PipelineUses:
    def __init__(self, pipelines: Sequence[Node]) -> None:
        self._writers: dict[Path, list[Node]] = {}
        self._readers: dict[str, list[Node]] = {}
        for root in pipelines:
            with suppress(LastroError):  # `lint` is what reports a broken pipeline
                contract = Path(root.location.path).parent / root.need("contract").text()
                self._writers.setdefault(contract.resolve(), []).append(root)
                for table in _silver_tables(root):
                    self._readers.setdefault(table, []).append(root)

    def consumers(self, files: set[Path], contract: Contract, table: Table, column: Element | None) -> list[Consumer]:
        names = set(column.lower_names) if column else None
        uses: list[Use] = []
        for root in (root for file in sorted(files) for root in self._writers.get(file, [])):
            with suppress(LastroError):
                if (root.text_of("table") or table.name).lower() in table.lower_names:
                    uses += list(_expression_uses(root, names, "")) or [
                        (column.name if column else None, root.location)
                    ]
        for silver in (*table.lower_names, *(f"{name}_v{contract.major}" for name in table.lower_names)):
            for root in self._readers.get(silver, []):
                with suppress(LastroError):
                    uses += [*_join_uses(root, silver, names), *_query_uses(root, silver, names)]
        return [Consumer("pipeline", location.path, made, location) for made, location in uses]


def _section(root: Node, key: str) -> dict[str, Node]:
    section = root.get(key)
    return section.entries() if section else {}


def _silver_tables(root: Node) -> set[str]:
    sources = [(join.text_of("source") or "").lower() for join in _section(root, "joins").values()]
    if query := _section(root, "source").get("query"):
        sources += [f"{table.db}.{table.name}".lower() for table in parse_sql(query).find_all(exp.Table)]
    return {source.removeprefix("silver.") for source in sources if source.startswith("silver.")}


def _expression_uses(root: Node, names: set[str] | None, qualifier: str) -> Iterator[Use]:
    derived = [(name, steps.get("derive")) for name, steps in _section(root, "columns").items()]
    conditions = [(None, node) for key in ("checks", "drop") for node in _section(root, key).values()]
    for made, node in (*derived, *conditions):
        if node and names and any(_is_one_of(used, names, qualifier) for used in parse_sql(node).find_all(exp.Column)):
            yield made, node.location


def _is_one_of(used: exp.Column, names: set[str], qualifier: str) -> bool:
    parts = [part.name.lower() for part in used.parts]
    return parts[0] == qualifier and not names.isdisjoint(parts[1:2]) if qualifier else parts[0] in names


def _join_uses(root: Node, silver: str, names: set[str] | None) -> Iterator[Use]:
    for alias, join in _section(root, "joins").items():
        if (join.text_of("source") or "").lower() == f"silver.{silver}":
            if names is None:
                yield None, join.location
                continue
            matched = _section(join, "match").items()
            yield from ((own, theirs.location) for own, theirs in matched if theirs.written.lower() in names)
            yield from _expression_uses(root, names, alias.lower())


def _query_uses(root: Node, silver: str, names: set[str] | None) -> Iterator[Use]:
    """Follows the column by name through aliases, which may name a use too many, but misses none."""
    query = _section(root, "source").get("query")
    tree = parse_sql(query) if query else None
    if query is None or not isinstance(tree, exp.Query):
        return
    stored = [table for table in tree.find_all(exp.Table) if table.db]
    others = {table.alias_or_name.lower() for table in stored if table.name.lower() != silver}
    if all(table.name.lower() != silver for table in stored):
        return
    if names is None:
        yield None, query.location
        return

    def reads(part: exp.Expr, wanted: set[str]) -> bool:
        return any(c.name.lower() in wanted and c.table.lower() not in others for c in part.find_all(exp.Column))

    fed = set(names)
    while more := {alias.alias.lower() for alias in tree.find_all(exp.Alias) if reads(alias, fed)} - fed:
        fed |= more
    made = [output.alias_or_name for output in tree.selects if reads(output, fed)]
    yield from ((name, query.location) for name in made)
    joined_on = {name.name.lower() for join in tree.find_all(exp.Join) for name in join.args.get("using") or ()}
    if not made and (tree.is_star or reads(tree, fed) or names & joined_on):
        yield None, query.location
