"""`x-odcs`: the annotation in which an exported schema keeps the names and types that JSON Schema has no words for."""

from dataclasses import replace

from lastro.contract.document import Node
from lastro.contract.json_schema.schema import Schema
from lastro.contract.model import Column, Metric, Quality
from lastro.contract.types import parse_type

ORIGIN = "x-odcs"
# For each metric, the keywords that say it, with the argument that each stands for.
_ARGUMENTS: dict[str, dict[str, str | None]] = {
    "nullValues": {"required": None},
    "missingValues": {"required": None},
    "invalidValues": {"enum": "validValues", "pattern": "pattern"},
}


def origin_of(schema: Schema) -> Node:
    return schema.node.attribute(ORIGIN) or Node({}, schema.node.location)


def limits_of(physical_type: str | None, json_type: str | None) -> dict[str, int]:
    """The keywords that say what `varchar(3)` or `smallint` does."""
    physical = parse_type(physical_type or "")
    if physical and json_type == "string" and physical.length is not None:
        return {"maxLength": physical.length}
    if physical and json_type == "integer" and physical.kind == "integer" and physical.bits:
        low, high = physical.integer_range
        return {"minimum": low, "maximum": high} if physical.bits < 64 or not low else {}
    return {}


def _taken_as_rule(note: Node, constraints: dict[str, Node]) -> Quality | None:
    """Moves keywords back into the rule that they came from. Their values are today's, so an edit is never undone."""
    metric, at = note.text_of("metric") or "", note.location
    known = _ARGUMENTS.get(metric, {})
    named = {item.text() for item in note.need("keywords").items()}
    taken = {known[key]: constraints.pop(key) for key in known if key in named and key in constraints}
    if not taken:
        return None
    measure = Metric(metric, {argument: node for argument, node in taken.items() if argument})
    none = {"mustBe": Node(0, at, "mustBe", "0")}
    return Quality(measure, at, none, id=note.text_of("id"), name=note.text_of("name"))


def restored(column: Column, origin: Node) -> Column:
    physical, name = origin.text_of("physicalType"), origin.text_of("name")
    implied = limits_of(physical, column.logical_type)
    own = {key: node for key, node in column.constraints.items() if key not in implied or node.value != implied[key]}
    options = origin.get("logicalTypeOptions")
    notes = origin.get("quality")
    rules = [rule for note in (notes.items() if notes else ()) if (rule := _taken_as_rule(note, own))]
    return replace(
        column,
        quality=(*column.quality, *rules),
        name=name or column.name,
        physical_name=column.name if name else None,
        logical_type=origin.text_of("logicalType") if "logicalType" in origin.entries() else column.logical_type,
        physical_type=physical,
        constraints=own | (options.entries() if options else {}),
    )
