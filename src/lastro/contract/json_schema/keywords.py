"""The drafts of JSON Schema, and the keywords of each."""

import re
from collections.abc import Iterator

from lastro.contract.document import Node
from lastro.messages import LastroError, Message

UNSTATED = 0  # with no `$schema`, the keywords of every draft apply
METASCHEMAS = {
    4: "http://json-schema.org/draft-04/schema",
    6: "http://json-schema.org/draft-06/schema",
    7: "http://json-schema.org/draft-07/schema",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
TYPES = ("string", "integer", "number", "boolean", "object", "array", "null")

ONE_SCHEMA = (
    "additionalItems", "additionalProperties", "contains", "else", "if", "items", "not", "propertyNames", "then",
    "unevaluatedItems", "unevaluatedProperties",
)  # fmt: skip
LISTED_SCHEMAS = ("allOf", "anyOf", "oneOf", "prefixItems")
NAMED_SCHEMAS = ("properties", "patternProperties", "dependentSchemas")
DEFINITIONS = ("$defs", "definitions")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
BOUNDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
SIZES = {
    f"{end}{what}": kind
    for what, kind in (("Length", "string"), ("Items", "array"), ("Properties", "object"))
    for end in ("min", "max")
}
LABELS = ("format", "contentEncoding", "contentMediaType")
ANNOTATIONS = ("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment")

# The type of the values that a keyword is about. It lets all others through.
APPLIES_TO = {
    **SIZES,
    **dict.fromkeys((*BOUNDS, "multipleOf"), "number"),
    **dict.fromkeys(("pattern", "contentEncoding", "contentMediaType"), "string"),
    **dict.fromkeys(("items", "prefixItems", "contains", "uniqueItems", "unevaluatedItems"), "array"),
    **dict.fromkeys((*NAMED_SCHEMAS, "required", "additionalProperties", "propertyNames"), "object"),
    **dict.fromkeys(("dependentRequired", "unevaluatedProperties"), "object"),
}

_LIFETIMES = {
    (4, 2020): "$schema $ref type enum multipleOf pattern format items uniqueItems required properties "
    "patternProperties additionalProperties allOf anyOf oneOf not "
    + " ".join((*BOUNDS, *SIZES, *ANNOTATIONS, *DEFINITIONS)),
    (4, 4): "id",
    (4, 7): "dependencies",
    (4, 2019): "additionalItems",
    (6, 2020): "$id const contains propertyNames",
    (7, 2020): "if then else contentEncoding contentMediaType",
    (2019, 2019): "$recursiveRef $recursiveAnchor",
    (2019, 2020): "$anchor $vocabulary contentSchema dependentRequired dependentSchemas minContains maxContains "
    "unevaluatedItems unevaluatedProperties",
    (2020, 2020): "prefixItems $dynamicRef $dynamicAnchor",
}
KEYWORDS = {keyword: span for span, keywords in _LIFETIMES.items() for keyword in keywords.split()}


def title_of(draft: int) -> str:
    return METASCHEMAS[draft].split("/")[-2]


def has_keyword(draft: int, keyword: str) -> bool:
    return keyword in KEYWORDS and (draft == UNSTATED or KEYWORDS[keyword][0] <= draft <= KEYWORDS[keyword][1])


def hides_siblings(node: Node, draft: int) -> bool:
    """Until draft 7, all that stands beside a `$ref` is ignored."""
    return draft in (4, 6, 7) and "$ref" in node.entries()


def draft_of(node: Node, inherited: int) -> int:
    stated = node.attribute("$schema")
    named = re.search(r"json-schema\.org/draft[-/]([0-9]+)", stated.written) if stated else None
    if not stated or not named:
        return inherited
    draft = 4 if named[1] == "05" else int(named[1][:4])
    if draft not in METASCHEMAS:
        raise LastroError(Message("json.old_draft", draft=stated.written), stated.location)
    return draft


def subschemas(node: Node) -> Iterator[Node]:
    """Those written directly inside it, whether or not its draft applies them."""
    for keyword, child in node.value.items() if isinstance(node.value, dict) else ():
        if keyword in (*ONE_SCHEMA, *LISTED_SCHEMAS, "contentSchema"):
            yield from child.one_or_many()
        elif keyword in (*NAMED_SCHEMAS, *DEFINITIONS, "dependencies") and isinstance(child.value, dict):
            yield from (each for each in child.value.values() if not isinstance(each.value, list))
