"""Which Silver table a pipeline publishes."""

from typing import NamedTuple

from lastro.lake import silver
from lastro.lake.folders import Lake, folder_name
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Location, Message
from lastro.pipeline.spec import Pipeline


class Target(NamedTuple):
    table: str
    source: str
    current: Publication | None
    elder: Publication | None  # that of the bare name, for a major version beside it


def source_of(pipeline: Pipeline) -> str:
    return folder_name(pipeline.table.name)


def pipeline_name(pipeline: Pipeline) -> str | None:
    return pipeline.path.name if pipeline.has_file else None


def target_of(lake: Lake, pipeline: Pipeline) -> Target:
    """The first major version published keeps the bare name for good, and any other is `NAME_vN`."""
    source, contract = source_of(pipeline), pipeline.contract
    bare = silver.current(lake, source)
    if bare is None or bare.contract_id != contract.id or None in (bare.major, contract.major):
        return Target(source, source, bare, None)
    if bare.major == contract.major:
        return Target(source, source, bare, None)
    table = f"{source}_v{contract.major}"
    return Target(table, source, silver.current(lake, table), bare)


def require_same_owner(target: Target, pipeline: Pipeline) -> None:
    current, place = target.current, Location(str(pipeline.path))
    if current and (current.contract_id, current.source) != (pipeline.contract.id, target.source):
        raise LastroError(Message("lake.other_contract", table=target.table, id=current.contract_id), place)
    if current and current.pipeline != pipeline_name(pipeline):
        maker = Message("verbatim", text=current.pipeline) if current.pipeline else Message("lake.contract_alone")
        raise LastroError(Message("lake.other_pipeline", table=target.table, maker=maker), place)
