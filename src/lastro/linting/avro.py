"""Mistakes in an Avro schema that still has a meaning: those that some of Avro's libraries refuse, or ignore."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from lastro.contract.avro.defaults import fits, spelled
from lastro.contract.avro.schema import LOGICAL_TYPES, Field, Schema
from lastro.contract.document import Node
from lastro.messages import Message, did_you_mean
from lastro.results.lint import Finding

_FIELD_KEYS = ("name", "type", "default", "doc", "aliases", "order")
_TYPE_KEYS = ("type", "name", "namespace", "doc", "aliases", "logicalType", "precision", "scale", "default")
_ORDERS = ("ascending", "descending", "ignore")


def findings(schema: Schema) -> Iterator[Finding]:
    """A type from another file is linted with that file."""
    for each in schema.reachable():
        if each.node.location.path == schema.node.location.path and isinstance(each.node.value, dict):
            yield from _of_type(each)
            for field in each.fields:
                yield from _of_field(field, each)


def _of_type(schema: Schema) -> Iterator[Finding]:
    if schema.name:
        for node in filter(None, map(schema.node.attribute, ("name", "namespace"))):
            yield from _of_name(node, node.written.removeprefix(".").split(".") if node.written else [])
    if schema.kind == "enum":
        for node in schema.node.items_of("symbols"):
            yield from _of_name(node, [node.written])
        if (default := schema.node.attribute("default")) and not schema.fallback:
            message = Message("avro.bad_default", value=spelled(default), type=schema.name)
            yield Finding("avro-invalid-default", "error", message, default.location)
    if (logical := schema.node.attribute("logicalType")) and not schema.logical:
        yield from _of_logical_type(schema, logical)
    yield from _near_misses(schema.node, _TYPE_KEYS)


def _of_name(node: Node, parts: list[str]) -> Iterator[Finding]:
    if not all(re.fullmatch(r"[^\W\d]\w*", part) for part in parts):
        yield Finding("avro-invalid-name", "error", Message("avro.invalid_name", name=node.written), node.location)
    elif not node.written.isascii():
        yield Finding("avro-accented-name", "warning", Message("avro.accented", name=node.written), node.location)


def _of_logical_type(schema: Schema, node: Node) -> Iterator[Finding]:
    name = node.written
    if name not in LOGICAL_TYPES:
        message = Message("avro.unknown_logical", name=name, kind=schema.kind, hint=did_you_mean(name, LOGICAL_TYPES))
    elif schema.kind not in LOGICAL_TYPES[name]:
        message = Message("avro.logical_base", name=name, kind=schema.kind, kinds=LOGICAL_TYPES[name])
    elif name == "decimal":
        yield Finding("avro-invalid-decimal", "error", Message("avro.bad_decimal"), node.location)
        return
    else:
        message = Message("avro.logical_size", name=name)
    yield Finding("avro-logical-type", "warning", message, node.location)


def _of_field(field: Field, record: Schema) -> Iterator[Finding]:
    yield from _of_name(field.node.need("name"), [field.name])
    yield from _of_default(field)
    yield from _near_misses(field.node, (*_FIELD_KEYS, "logicalType"))
    if (logical := field.node.get("logicalType")) and not any(each.logical for each in field.type.branches):
        yield Finding("avro-logical-type", "warning", Message("avro.logical_on_field"), logical.location)
    if (order := field.node.get("order")) and order.written not in _ORDERS:
        message = Message("yaml.unknown_value", key="order", value=order.written, hint=did_you_mean("", _ORDERS))
        yield Finding("avro-invalid-order", "error", message, order.location)
    for alias in field.aliases:
        if any(alias in (other.name, *other.aliases) for other in record.fields if other is not field):
            yield Finding(
                "avro-alias-clash", "warning", Message("avro.alias_clash", name=alias), field.location("aliases")
            )


def _of_default(field: Field) -> Iterator[Finding]:
    default, declared = field.default, str(field.type)
    if default is None:
        if field.type.kind == "union" and field.type.is_nullable:
            yield Finding("avro-no-default", "info", Message("avro.no_default", name=field.name), field.location())
    elif not fits(default, field.type):
        message = Message("avro.bad_default", value=spelled(default), type=declared)
        yield Finding("avro-invalid-default", "error", message, default.location)
    elif not fits(default, field.type.branches[0]):
        message = Message("avro.default_branch", value=spelled(default), type=declared)
        yield Finding("avro-union-default", "warning", message, default.location)


def _near_misses(node: Node, known: Collection[str]) -> Iterator[Finding]:
    """Avro allows any attribute, so a mistyped one is ignored without a word."""
    absent = {key.lower(): key for key in known if key not in node.entries()}
    for key, child in node.entries().items():
        if key not in known and (near := get_close_matches(key.lower(), absent, n=1, cutoff=0.82)):
            message = Message("avro.near_miss", key=key, name=absent[near[0]])
            yield Finding("avro-unknown-key", "warning", message, child.location)
