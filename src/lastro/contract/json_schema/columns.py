"""A JSON Schema in the one model: its objects are rows, and its properties columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from lastro.contract.document import Node
from lastro.contract.json_schema.keywords import APPLIES_TO, BOUNDS, SIZES, TYPES
from lastro.contract.json_schema.origin import origin_of, restored
from lastro.contract.json_schema.schema import JsonSchema, Schema, conjuncts, json_line
from lastro.contract.model import Column, Contract, Quality, Table, Unheld
from lastro.contract.reading import node_of
from lastro.messages import Location, Message

TEMPORAL_FORMATS = {"date": "date", "date-time": "timestamp", "time": "time"}
NUMBER_FORMATS = {"int32": "i32", "int64": "i64", "float": "f32", "double": "f64"}
_OPTIONS = (*BOUNDS, *SIZES, "multipleOf", "pattern", "uniqueItems")
_MAX_DEPTH = 12
_MAX_COLUMNS = 5_000  # references that fan out could unfold into millions


def as_contract(schema: JsonSchema) -> Contract:
    root = schema.usable()
    stated, title = origin_of(root), root.node.attribute("title")
    tables = tuple(_table(name, each) for name, each in tables_of(schema).items())
    return Contract(
        id=stated.text_of("id") or _name_of(root, schema.stem),
        name=title.written if title else None,
        version=stated.text_of("version"),
        location=Location(schema.path, 1),
        fingerprint="",
        tables=tables,
    )


def tables_of(schema: JsonSchema) -> dict[str, Schema]:
    """One, unless `export` wrote several as the branches of one schema."""
    root = schema.usable()
    several = origin_of(root).flag_of("tables")
    rows = [conjuncts([each])[-1] for each in root.get("anyOf", ())] if several else [root]
    return {_name_of(each, schema.stem): each for each in rows}


def _table(name: str, schema: Schema) -> Table:
    rows = shape = _Shape([schema])
    if shape.type == "array" and shape.all("items") and not shape.all("prefixItems"):
        rows = _Shape(shape.take("items"))
    location = schema.node.location
    columns = _Columns().of(rows, tuple(rows.parts[:1]))
    is_open = not any(each.is_false for each in (*rows.all("additionalProperties"), *rows.all("unevaluatedProperties")))
    left = [*shape.unheld(), *(() if rows is shape else rows.unheld())]
    if "object" not in rows.types:
        left.append(Quality(Unheld("type", Message("json.no_object")), location))
    return Table(
        name=name,
        physical_name=origin_of(schema).text_of("physicalName"),
        physical_type=origin_of(schema).text_of("physicalType"),
        location=location,
        description=shape.text("description"),
        columns=columns,
        quality=tuple(left),
        custom={"additionalFields": node_of(True, location)} if is_open else {},
    )


def _name_of(schema: Schema, stem: str) -> str:
    """A title that is a name rather than a phrase, or else the file's."""
    title = schema.node.attribute("title")
    is_name = title and re.fullmatch(r"[\w-]+", title.written)
    return origin_of(schema).text_of("name") or (title.written if title and is_name else re.sub(r"[^\w-]", "_", stem))


class _Shape:
    """All that is demanded of one value. What nobody takes from it is listed as not held."""

    def __init__(self, schemas: list[Schema]) -> None:
        self.parts = conjuncts(schemas)
        self._taken: set[tuple[Schema, str]] = set()
        or_null: set[Schema] = set()
        for part in self.parts:  # which grows
            for keyword in ("anyOf", "oneOf"):
                others = [each for each in part.get(keyword, ()) if _types(conjuncts([each])) != {"null"}]
                if len(others) == 1:
                    self._taken.add((part, keyword))
                    inner = [each for each in conjuncts(others) if each not in self.parts]
                    or_null.update(inner if part in or_null or part[keyword][1:] else ())
                    self.parts += inner
        self.allows_null = "null" in _types([part for part in self.parts if part not in or_null])
        self.types = _types(self.parts) - {"null"}
        self.type = self._one_type()

    def _one_type(self) -> str | None:
        types = self.types - {"integer"} if "number" in self.types else self.types
        if len(types) == 1:
            return next(iter(types))
        implied = {APPLIES_TO[key] for part in self.parts for key in part if key in ("properties", "items")}
        return implied.pop() if len(implied) == 1 and not self.all("type") else None

    def all(self, keyword: str) -> list[Any]:
        return [part[keyword] for part in self.parts if keyword in part]

    def take(self, keyword: str) -> list[Any]:
        self._taken.update((part, keyword) for part in self.parts)
        return self.all(keyword)

    def take_one(self, keyword: str) -> Node | None:
        """The strictest, where several limits of one kind apply."""
        parts = [part for part in self.parts if keyword in part]
        if keyword in (*BOUNDS, *SIZES):
            parts.sort(key=lambda part: part[keyword], reverse="min" in keyword.lower())
            self.take(keyword)
        self._taken.update((part, keyword) for part in parts if part[keyword] == parts[0][keyword])
        return parts[0].written[keyword] if parts else None

    def text(self, keyword: str) -> str | None:
        return next(
            (node.written for part in self.parts if (node := part.node.attribute(keyword)) and node.written), None
        )

    def unheld(self) -> Iterator[Quality]:
        for part in self.parts:
            for keyword, value in part.items():
                demands_nothing = isinstance(value, Schema) and not value and keyword not in ("not", "contains", "if")
                if (part, keyword) in self._taken or keyword in ("allOf", "type", "then", "else") or demands_nothing:
                    continue
                name = "false" if part.is_false else part.written[keyword].key
                yield Quality(Unheld(name, Message("json.unheld", keyword=name)), part.line_of(keyword))


def _types(parts: list[Schema]) -> set[str]:
    """Every number type that is allowed is named: `number` brings `integer`."""
    types = set(TYPES)
    for part in parts:
        if "type" in part:
            types &= {*part["type"], *(["integer"] if "number" in part["type"] else [])}
        for values in _listed(part):
            types &= {name for value in values for name in _types_of(value)}
        for keyword in ("anyOf", "oneOf"):
            if keyword in part:
                types &= {name for each in part[keyword] for name in _types(conjuncts([each]))}
    return types


def _listed(part: Schema) -> list[list[Any]]:
    return [*([part["enum"]] if "enum" in part else []), *([[part["const"]]] if "const" in part else [])]


def _types_of(value: Any) -> tuple[str, ...]:
    if isinstance(value, Decimal):
        return ("integer",) if value == value.to_integral_value() else ("number", "integer")
    return ({str: "string", bool: "boolean", int: "integer", dict: "object", list: "array"}.get(type(value), "null"),)


class _Columns:
    def __init__(self) -> None:
        self._count = 0

    def of(self, shape: _Shape, trail: tuple[Schema, ...]) -> tuple[Column, ...]:
        declared: dict[str, list[Schema]] = {}
        for properties in shape.take("properties"):
            for name, schema in properties.items():
                declared.setdefault(name, []).append(schema)
        shape.take("required")
        required = {
            item.written: item
            for part in shape.parts
            if "required" in part
            for item in part.written["required"].items()
        }
        for name, item in required.items():
            declared.setdefault(name, [Schema(Node(True, item.location))])
        return tuple(self._column(name, schemas, required.get(name), trail) for name, schemas in declared.items())

    def _column(self, name: str, schemas: list[Schema], required: Node | None, trail: tuple[Schema, ...]) -> Column:
        self._count += 1
        shape, location = _Shape(schemas), schemas[0].node.location
        column = Column(
            name=name,
            location=location,
            description=shape.text("description"),
            deprecated=shape.text("deprecated") == "true",
            logical_type=shape.type,
            may_be_absent=required is None,
            constraints=_constraints(shape),
        )
        left: list[Quality] = []
        if required and not shape.allows_null:
            flag = Node(True, required.location, "required", "true")
            column = replace(column, constraints={"required": flag, **column.constraints})
        elif required:
            left.append(Quality(Unheld("required", Message("json.required_nullable")), required.location))
        is_deep = len(trail) > _MAX_DEPTH or self._count > _MAX_COLUMNS
        if shape.type in ("object", "array") and (is_deep or any(part in trail for part in shape.parts)):
            reason = Message("json.too_nested") if is_deep else Message("json.recursive")
            return replace(column, quality=(*left, Quality(Unheld("$ref", reason), location)))
        if shape.type is None and shape.all("type") and len(shape.types) < len(TYPES) - 1:
            left.append(Quality(Unheld("type", Message("json.several_types")), location))
        column = self._filled(_formatted(column, shape), shape, trail)
        return restored(replace(column, quality=(*left, *shape.unheld())), origin_of(schemas[0]))

    def _filled(self, column: Column, shape: _Shape, trail: tuple[Schema, ...]) -> Column:
        nesting = [part for part in shape.parts if part.keys() & {"properties", "items", "additionalProperties"}]
        trail = (*trail, *nesting[:1])
        if shape.type == "array" and shape.all("items") and not shape.all("prefixItems"):
            return replace(column, items=self._part("item", shape.take("items"), trail))
        if shape.type != "object":
            return column
        values = shape.all("additionalProperties")
        is_map = any(each and not each.is_false for each in values)
        if is_map and not any(map(shape.all, ("properties", "patternProperties", "required"))):
            names = self._column("key", shape.take("propertyNames") or [Schema(values[0].node)], None, trail)
            items = self._part("value", shape.take("additionalProperties"), trail)
            return replace(column, logical_type="map", keys=replace(names, logical_type="string"), items=items)
        return replace(column, columns=self.of(shape, trail))

    def _part(self, name: str, schemas: list[Schema], trail: tuple[Schema, ...]) -> Column:
        return self._column(name, schemas, None if _Shape(schemas).allows_null else schemas[0].node, trail)


def _constraints(shape: _Shape) -> dict[str, Node]:
    kind = "number" if shape.type == "integer" else shape.type
    options = [keyword for keyword in _OPTIONS if APPLIES_TO[keyword] == kind]
    if kind == "object":  # the model counts only the declared properties
        options = [] if shape.all("properties") or not shape.all("additionalProperties") else options
    found = {keyword: node for keyword in options if (node := shape.take_one(keyword))}
    lists = [
        part.written[keyword].items() if keyword == "enum" else [part.written[keyword]]
        for part in shape.parts
        for keyword in ("enum", "const")
        if keyword in part
    ]
    if lists and kind not in (None, "object", "array"):
        shape.take("enum")
        shape.take("const")
        common = set.intersection(*({json_line(n.plain(), canonical=True) for n in nodes} for nodes in lists))
        kept = [n for n in lists[0] if n.value is not None and json_line(n.plain(), canonical=True) in common]
        found["enum"] = Node(kept, lists[0][0].location if lists[0] else shape.parts[0].node.location, "enum")
    return found


def _formatted(column: Column, shape: _Shape) -> Column:
    """A text that must be a date is a date, unless it is also held to what only text can be."""
    name = next(iter(shape.all("format")), None)
    applies = name in NUMBER_FORMATS if shape.type in ("integer", "number") else shape.type == "string"
    if not applies or not (node := shape.take_one("format")):
        return column
    if name in TEMPORAL_FORMATS and column.constraints.keys() <= {"required"}:
        return replace(column, logical_type=TEMPORAL_FORMATS[name])
    if shape.type != "string":
        node = node_of(NUMBER_FORMATS[node.written], node.location, "format")
    return replace(column, constraints={**column.constraints, "format": node})
