"""Opens a packaged schema, and edits it."""

import json
from importlib.resources import files
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

TEXT: Schema = {"type": "string"}


def packaged(package: str) -> Schema:
    """A fresh copy. The package's models, and so pydantic, are not imported."""
    schema: Schema = json.loads(files(package).joinpath("schema.json").read_bytes())
    schema.pop("$schema", None)  # or jsonschema would go back to its own validator
    return schema


def release(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.removeprefix("v").split(".")))


def drop(schema: Schema, names: str) -> None:
    for name in names.split():
        schema["properties"].pop(name, None)


def drop_values(schema: Schema, values: str) -> None:
    schema["enum"] = [value for value in schema["enum"] if value not in values.split()]


def allow_any_key(schema: Schema) -> None:
    for keyword in ("additionalProperties", "unevaluatedProperties"):
        schema.pop(keyword, None)


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def record(texts: str, required: str = "", **others: Schema) -> Schema:
    return {"type": "object", "properties": dict.fromkeys(texts.split(), TEXT) | others, "required": required.split()}
