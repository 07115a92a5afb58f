"""The Data Contract Specification 0.9.0 to 1.2.1: the packaged schema, with each release's changes undone in turn."""

from functools import cache

from lastro.linting.schemas.editing import TEXT, Schema, drop, drop_values, list_of, packaged, record, release

VERSIONS = ("0.9.0", "0.9.1", "0.9.2", "0.9.3", "1.1.0", "1.2.0", "1.2.1")

_SERVERS_OF_1_1 = (
    "azure BigQuery bigquery databricks dataframe glue kafka kinesis local oracle postgres pubsub redshift s3 sftp "
    "snowflake sqlserver trino"
)


@cache
def dcs_schema(version: str) -> Schema:
    schema = packaged("datacontract_specification")
    # In the specification's draft of JSON Schema, whatever stands beside a `$ref` is ignored.
    schema["properties"]["servers"]["additionalProperties"].pop("allOf")
    # A rule with no `type` has every type's demands at once. This says the same in one error.
    common, *kinds = schema["$defs"]["Quality"]["allOf"]
    common["required"] = ["type"]
    for kind in kinds:
        kind["if"] = kind["if"].get("anyOf", [kind["if"]])[0] | {"required": ["type"]}
    _library(schema)["properties"]["metric"] = TEXT
    undoings = {
        "1.2.1": _undo_1_2_1,
        "1.2.0": _undo_1_2,
        "1.1.0": _undo_1_1,
        "0.9.3": _undo_0_9_3,
        "0.9.2": _undo_0_9_2,
    }
    for newer, undo in undoings.items():
        if release(version) < release(newer):
            undo(schema)
    if version == "0.9.0":
        drop(schema, "models")
    return schema


def _library(schema: Schema) -> Schema:
    kinds = schema["$defs"]["Quality"]["allOf"][1:]
    library: Schema = next(kind["then"] for kind in kinds if kind["if"]["properties"]["type"]["const"] == "library")
    return library


def _model(schema: Schema) -> Schema:
    model: Schema = schema["properties"]["models"]["additionalProperties"]
    return model


def _field(schema: Schema) -> Schema:
    field: Schema = _model(schema)["properties"]["fields"]["additionalProperties"]
    return field


def _undo_1_2_1(schema: Schema) -> None:
    drop(_library(schema), "arguments metric")
    _library(schema)["required"] = ["rule"]


def _undo_1_2(schema: Schema) -> None:
    drop(_model(schema), "additionalFields")
    drop_values(schema["$defs"]["FieldType"], "json time variant")
    schema["$defs"]["BaseServer"]["properties"]["type"]["enum"] = _SERVERS_OF_1_1.split()


def _undo_1_1(schema: Schema) -> None:
    drop(schema["properties"]["terms"], "policies")
    drop(_model(schema), "examples primaryKey quality")
    drop(_field(schema), "examples lineage primaryKey quality")
    definition = schema["properties"]["definitions"]["additionalProperties"]
    drop(definition, "examples")
    definition["required"].append("name")
    embedded = record("type", required="specification type", specification={"type": ["string", "object"]})
    examples = list_of(record("description model type", required="data type", data={"type": ["string", "array"]}))
    schema["properties"] |= {"schema": embedded, "quality": embedded, "examples": examples}
    # Up to 0.9.3 each kind of server did have to have its own keys.
    base, kinds = schema["$defs"]["BaseServer"], packaged("datacontract_specification")["properties"]["servers"]
    drop(base, "description environment roles")
    base["properties"]["type"]["enum"].append("gcs")
    base["allOf"] = [
        kind | {"if": kind["if"] | {"required": ["type"]}} for kind in kinds["additionalProperties"]["allOf"]
    ]


def _undo_0_9_3(schema: Schema) -> None:
    drop(schema, "links servicelevels tags")
    drop(schema["properties"]["info"], "status")
    drop(_model(schema), "config title")
    drop(_field(schema), "config fields items keys links precision references scale title values")
    drop_values(schema["$defs"]["FieldType"], "map")
    definition = schema["properties"]["definitions"]["additionalProperties"]
    drop(definition, "exclusiveMaximum exclusiveMinimum fields items keys links maximum minimum precision scale values")
    definition["properties"]["type"] = TEXT


def _undo_0_9_2(schema: Schema) -> None:
    drop(schema, "definitions")
    _model(schema)["properties"]["type"] = TEXT
    constraints = "enum exclusiveMaximum exclusiveMinimum format maxLength maximum minLength minimum pattern"
    drop(_field(schema), f"{constraints} example primary required unique")
