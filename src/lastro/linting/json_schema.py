"""`lint` for JSON Schema: the meta-schema, references, keywords that have no effect, and contradictions."""

from collections.abc import Iterator
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from typing import Any

from jsonschema import validators
from jsonschema.exceptions import best_match

from lastro.contract.document import Node
from lastro.contract.json_schema import JsonSchema, Schema, keywords
from lastro.contract.json_schema.keywords import APPLIES_TO, KEYWORDS, UNSTATED, title_of
from lastro.contract.json_schema.schema import brief, conjuncts
from lastro.messages import LastroError, Location, Message, did_you_mean
from lastro.results.lint import Finding, Severity
from lastro.rules import json_validation
from lastro.rules.json_validation import KNOWN_FORMATS, validator_of

SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys(("json-invalid", "json-unresolved-ref", "json-remote-ref", "json-invalid-pattern"), "error"),
    "json-contradiction": "error",
    **dict.fromkeys(("json-misspelt-keyword", "json-no-effect", "json-impossible-value"), "warning"),
    **dict.fromkeys(("json-unknown-keyword", "json-undeclared-required", "json-not-checked", "json-no-draft"), "info"),
}
_RULE_OF = {"json.unresolved_ref": "json-unresolved-ref", "json.remote_ref": "json-remote-ref"}
_NEEDS = {"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}
_RANGES = [
    *((low, high) for low in ("minimum", "exclusiveMinimum") for high in ("maximum", "exclusiveMaximum")),
    *((f"min{what}", f"max{what}") for what in ("Length", "Items", "Properties", "Contains")),
]


def findings(schema: JsonSchema) -> list[Finding]:
    found = [_finding(_RULE_OF.get(e.message.id, "json-invalid"), e.message, e.location) for e in schema.problems]
    told = {each.location for each in found}
    found += (
        each
        for document in schema.documents
        for each in _against_metaschema(document, schema)
        if each.location not in told
    )
    for error in json_validation.pattern_problems(schema.schemas):
        rule = "json-invalid-pattern" if error.message.id == "regex.broken" else "json-not-checked"
        found.append(_finding(rule, error.message, error.location))
    can_validate = not found
    if schema.drafts[id(schema.root.node)] == UNSTATED:
        found.append(_finding("json-no-draft", Message("json.lint.no_draft"), schema.root.node.location))
    for each in schema.schemas:
        if isinstance(each.node.value, dict) and "//json-schema.org/" not in each.node.location.path:
            found += _spelling(each.node, schema.drafts[id(each.node)])
            found += _without_effect(each)
            found += _contradictions(each)
            found += _impossible_values(each) if can_validate else ()
    return list(dict.fromkeys(found))


def _finding(rule: str, message: Message, location: Location | None) -> Finding:
    return Finding(rule, SEVERITIES[rule], message, location or Location(""))


def _against_metaschema(document: Node, schema: JsonSchema) -> list[Finding]:
    """A schema that names no draft is held to the one that it fits best."""
    stated, attempts = schema.drafts[id(document)], []
    for draft in (2020, 7, 4) if stated == UNSTATED else (stated,):
        attempts.append(list(_breaches(document, draft)))
        if not attempts[-1]:
            break
    return min(attempts, key=len)


def _breaches(document: Node, draft: int) -> Iterator[Finding]:
    validator = validators.validator_for({"$schema": keywords.METASCHEMAS[draft]})
    for outer in validator(validator.META_SCHEMA).iter_errors(_as_the_library_reads(document)):
        error = best_match([outer])
        node = document.at(error.absolute_path)
        demand = f"{error.validator}: {brief(error.validator_value)}"
        message = Message(
            "json.lint.metaschema", key=node.key or "$", draft=title_of(draft), value=brief(node.plain()), demand=demand
        )
        yield _finding("json-invalid", message, node.location)


def _as_the_library_reads(node: Node) -> Any:
    """It would take no `Decimal` for an integer."""
    if isinstance(node.value, dict):
        return {key: _as_the_library_reads(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return list(map(_as_the_library_reads, node.value))
    if node.key == "type" and node.written == "null":  # as YAML reads the bare word
        return "null"
    return int(node.value) if isinstance(node.value, Decimal) and json_validation.is_integer(node.value) else node.value


@cache
def _nearest_keyword(key: str) -> str | None:
    lowered = {keyword.lower(): keyword for keyword in KEYWORDS}
    near = get_close_matches(key.lower(), lowered, n=1, cutoff=0.75)
    return lowered[near[0]] if near else {"min": "minimum", "max": "maximum", "regex": "pattern"}.get(key)


def _spelling(node: Node, draft: int) -> Iterator[Finding]:
    for key, child in node.entries().items():
        if key.startswith("x-") or key in ("id", "$id", *keywords.ANNOTATIONS, *keywords.DEFINITIONS):
            continue
        if key not in KEYWORDS:
            hint = _hint_for(key, child)
            rule = "json-misspelt-keyword" if hint else "json-unknown-keyword"
            yield _finding(rule, Message("json.lint.unknown", key=key, hint=hint), child.location)
        elif not keywords.has_keyword(draft, key):
            message = Message("json.lint.other_draft", key=key, draft=title_of(draft))
            yield _finding("json-no-effect", message, child.location)
        elif keywords.hides_siblings(node, draft) and key not in ("$ref", "$schema"):
            message = Message("json.lint.beside_ref", key=key, draft=title_of(draft))
            yield _finding("json-no-effect", message, child.location)
        elif key in _NEEDS and _NEEDS[key] not in node.entries():
            yield _finding("json-no-effect", Message("json.lint.alone", key=key, other=_NEEDS[key]), child.location)
        elif key == "additionalItems" and not isinstance(node.entries().get("items", child).value, list):
            yield _finding("json-no-effect", Message("json.lint.alone", key=key, other="items: […]"), child.location)


def _hint_for(key: str, value: Node) -> Message | None:
    if key == "example":  # OpenAPI's, and harmless
        return None
    if key == "nullable":
        return Message("json.lint.nullable")
    if near := _nearest_keyword(key):
        return Message("hint.nearest", name=near)
    return Message("json.lint.under_properties") if isinstance(value.value, dict) and "type" in value.value else None


def _kinds(types: list[str]) -> set[str]:
    return {"number" if name == "integer" else name for name in types}


def _without_effect(schema: Schema) -> Iterator[Finding]:
    for keyword in schema:
        if "type" in schema and keyword in APPLIES_TO and APPLIES_TO[keyword] not in _kinds(schema["type"]):
            message = Message("json.lint.other_type", key=schema.written[keyword].key, type=APPLIES_TO[keyword])
            yield _finding("json-no-effect", message, schema.line_of(keyword))
    if "pattern" in schema and json_validation.is_idle(schema["pattern"]):
        yield _finding("json-no-effect", Message("json.lint.idle"), schema.line_of("pattern"))
    if (name := schema.get("format")) and name not in KNOWN_FORMATS:
        message = Message("json.unknown_format", format=name, hint=did_you_mean(name, KNOWN_FORMATS))
        yield _finding("json-not-checked", message, schema.line_of("format"))


def _contradictions(schema: Schema) -> Iterator[Finding]:
    parts = conjuncts([schema])
    typed = [_kinds(part["type"]) for part in parts if "type" in part]
    if typed and not set.intersection(*typed):
        yield _finding("json-contradiction", Message("json.lint.no_type"), schema.line_of("allOf"))
    for low, high in _RANGES:
        for under, over in ((a, b) for a in parts if low in a for b in parts if high in b):
            if under[low] > over[high] or (under[low] == over[high] and "exclusive" in low + high):
                message = Message("json.lint.crossed", low=f"{low}: {under[low]}", high=f"{high}: {over[high]}")
                yield _finding("json-contradiction", message, over.line_of(high))
    declared = [name for part in parts for name in part.get("properties", ())]
    for item in (each for part in parts if "required" in part for each in part.written["required"].items()):
        name = item.written
        hint = None if name in declared else did_you_mean(name, declared)
        if any(_forbids(part, name) for part in parts):
            yield _finding("json-contradiction", Message("json.lint.forbidden", name=name, hint=hint), item.location)
        elif hint and name in schema.get("required", ()) and "type" in schema and "patternProperties" not in schema:
            message = Message("json.lint.undeclared", name=name, hint=hint)
            yield _finding("json-undeclared-required", message, item.location)


def _forbids(schema: Schema, name: str) -> bool:
    others = None if "patternProperties" in schema else schema.get("additionalProperties")
    own = schema.get("properties", {}).get(name, others)
    return own is not None and own.is_false


def _impossible_values(schema: Schema) -> Iterator[Finding]:
    given = [*(schema.written["enum"].items() if "enum" in schema else ()), schema.written.get("const")]
    examples = schema.node.attribute("examples")
    for node in filter(None, [*given, schema.node.attribute("default"), *(examples.one_or_many() if examples else ())]):
        try:
            error = next(validator_of(schema).iter_errors(node.plain()), None)
        except (LastroError, RecursionError):
            continue
        if error:
            message = Message(
                "json.lint.impossible", value=brief(node.plain()), key=node.key, keyword=str(error.validator)
            )
            yield _finding("json-impossible-value", message, node.location)
