"""The mistakes in a pipeline file."""

from collections.abc import Iterator
from dataclasses import replace

from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.linting.catalog import finding_of
from lastro.messages import LastroError, Location
from lastro.pipeline.reader import read_pipeline
from lastro.pipeline.recipe import check_expressions
from lastro.results.lint import Finding

_MOST_MISTAKES = 50


def pipeline_findings(root: Node, contract: Contract | None) -> Iterator[Finding]:
    """The reader stops at a mistake, so that line is taken out and the rest is read again."""
    rest = root
    for _ in range(_MOST_MISTAKES):
        try:
            pipeline = read_pipeline(rest, contract)
        except LastroError as error:
            is_our_doing = rest is not root and error.message.id in ("yaml.missing_key", "pipeline.which_table")
            if not is_our_doing:
                yield finding_of("invalid-pipeline", error, root.location)
            rest, before = _without(rest, error.location), rest
            if rest == before:
                return
        else:
            if rest is root:  # or an expression might miss only what was taken out
                yield from (finding_of("invalid-expression", e, root.location) for e in check_expressions(pipeline))
            return


def _without(node: Node, line: Location | None) -> Node:
    if not isinstance(node.value, dict):
        return node
    return replace(node, value={k: _without(child, line) for k, child in node.value.items() if child.location != line})
