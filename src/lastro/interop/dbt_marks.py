"""What `export --to dbt` writes under `meta.lastro`, by which the next export and `import` know its work."""

from collections.abc import Mapping
from typing import Any

from lastro.contract.yaml_loader import parse_document
from lastro.interop.yaml_text import flow, yaml_text
from lastro.interop.yaml_tree import at

KEY = "lastro"
GENERIC_TEST = "lastro_rule"
CONSTRAINT = "/* lastro */"  # as a constraint's `expression`, since a constraint has no `meta`

_SHORT = 100


def marks_of(entry: Any) -> dict[str, Any]:
    """Of a model, a source's table, a column or a test, in a YAML file or in a manifest."""
    found = at(entry, "config", "meta", KEY) or at(entry, "meta", KEY)
    return found if isinstance(found, dict) else {}


def packed(odcs: Mapping[str, Any]) -> str:
    """A piece of a contract as text, in which dbt cannot round a number or make a date of a word."""
    line = flow(odcs)
    return line if len(line) <= _SHORT else yaml_text(odcs)


def unpacked(text: object, path: str) -> dict[str, Any]:
    if not isinstance(text, str):
        return {}
    node = parse_document(text.removesuffix("\n").encode() + b"\n", path)  # Jinja drops the last line break
    return {key: child.plain() for key, child in node.entries().items()}
