"""Where a new table starts: a file in Bronze, a contract with no pipeline, or a query."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lastro.authoring.draft import Draft, Fence, Texts, read_text
from lastro.authoring.previewing import in_preview_time
from lastro.authoring.sources import FOLDER
from lastro.contract.document import Node
from lastro.engines.duckdb import DuckDB
from lastro.interop.from_file import draft_from_file
from lastro.interop.saving import check_free
from lastro.interop.splicing import respliced
from lastro.interop.yaml_text import flow
from lastro.lake import raw
from lastro.lake.folders import Lake
from lastro.lake.journal import Journal, Load, Reading
from lastro.lake.targets import source_of
from lastro.messages import LastroError, Location, Message
from lastro.pipeline.spec import FileSettings, Pipeline
from lastro.refine.sampling import save_query_sample
from lastro.refine.session import seen_from


def first_draft(table: str, root: Path, fence: Fence, lake: Lake) -> Draft:
    """What `init` makes of the table's newest load."""
    journal = Journal(lake.bronze(table))
    if not journal.all(Load):
        raise LastroError(Message("preview.no_rows"))
    load = journal.all(Load)[-1]
    settings = FileSettings(**_declared(journal))
    is_uploaded = load.path.startswith(f"{FOLDER}/{table}/")
    path = f"{FOLDER}/{table}/" if is_uploaded else load.path
    made = draft_from_file(raw.stored_file(journal, load), table, Path(load.path).name, path, settings)
    return _new(table, made.contract, made.pipeline, root, fence, lake)


def draft_for(bare: Pipeline, root: Path, fence: Fence, lake: Lake) -> Draft:
    """A pipeline for a contract that has none."""
    contract, table = bare.path, source_of(bare)
    lines = [f"contract: {flow(contract.name)}"]
    if bare.contract.tables[1:]:
        lines.append(f"table: {flow(bare.table.name)}")
    if (root / FOLDER / table).is_dir():
        lines += ["source:", f"  path: {flow(seen_from(contract.parent, root / FOLDER / table) + '/')}"]
        lines += [f"  {key}: {flow(value)}" for key, value in _declared(Journal(lake.bronze(table))).items()]
    texts: Texts = {"contract": read_text(contract), "pipeline": "\n".join([*lines, ""])}
    draft = Draft(contract.with_name(f"{table}.pipeline.yaml"), texts, fence, lake.root)
    check_free([draft.path])
    return draft


def draft_from_query(table: str, query: str, root: Path, fence: Fence, lake: Lake) -> Draft:
    if table.lower() in (name.lower() for name in (*lake.names("bronze"), *lake.names("silver"))):
        raise LastroError(Message("upload.name_taken", table=table))
    with TemporaryDirectory(prefix="lastro-") as scratch:
        result, node = Path(scratch) / "query.parquet", Node(query, Location("source.query"), "query", query)

        def sample(new_engine: Callable[..., DuckDB]) -> None:
            with new_engine() as engine:
                save_query_sample(engine, lake, node, table, result)

        in_preview_time(sample)
        made = draft_from_file(result, table, "source.query", FOLDER, FileSettings())
    draft = _new(table, made.contract, made.pipeline, root, fence, lake)
    start = f"contract: {flow(draft.paths['contract'].name)}\n"
    wanted = draft.trees()["pipeline"] | {"source": {"query": query}}
    return replace(draft, texts=draft.texts | {"pipeline": respliced(start, wanted, str(draft.path))})


def _declared(journal: Journal) -> Mapping[str, Any]:
    """What was said of how to read the newest load."""
    newest = [fact for fact in journal.all(Reading) if fact.load == len(journal.all(Load))]
    return newest[-1].settings if newest else {}


def _new(table: str, contract: Sequence[str], pipeline: Sequence[str], root: Path, fence: Fence, lake: Lake) -> Draft:
    texts: Texts = {"contract": "\n".join([*contract, ""]), "pipeline": "\n".join([*pipeline, ""])}
    draft = Draft(root / f"{table}.pipeline.yaml", texts, fence, lake.root)
    check_free(draft.paths.values())
    return draft
