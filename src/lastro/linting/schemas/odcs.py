"""ODCS 3.0.0 to 3.2.0: the packaged schema, with each release's changes undone in turn."""

from functools import cache

from lastro.linting.schemas.editing import (
    Schema,
    allow_any_key,
    drop,
    drop_values,
    list_of,
    packaged,
    record,
    release,
)

VERSIONS = ("v3.0.0", "v3.0.1", "v3.0.2", "v3.1.0", "v3.2.0")

_ID_CHARACTER = r"[^\s.#/\\@!%&^]"


@cache
def odcs_schema(version: str) -> Schema:
    schema = packaged("open_data_contract_standard")
    definitions = schema["$defs"]
    _require_a_type_for_options(definitions["SchemaBaseProperty"])
    _set_references(definitions, _ID_CHARACTER)
    undoings = {"v3.2.0": _undo_3_2, "v3.1.0": _undo_3_1, "v3.0.2": _undo_3_0_2, "v3.0.1": _undo_3_0_1}
    for newer, undo in undoings.items():
        if release(version) < release(newer):
            undo(schema, definitions)
    return schema


def _require_a_type_for_options(column: Schema) -> None:
    """Without a `logicalType` the standard applies every type's demands at once. This says the same in one error."""
    column["dependentRequired"] = {"logicalTypeOptions": ["logicalType"]}
    for branch in [branch for branch in column["allOf"] if "if" in branch]:
        branch["if"]["required"] = ["logicalType"]
        if nested := {k: v for k, v in branch["then"]["properties"].items() if k in ("properties", "items")}:
            column["allOf"].append({"if": {"not": {"required": ["logicalType"]}}, "then": {"properties": nested}})


def _set_references(definitions: Schema, id_character: str) -> None:
    """The standard's text allows `file://` and `<file>#table.column`, which its schema forgets."""
    definitions["StableId"]["pattern"] = f"^{id_character}+$"
    by_id = f"/?[A-Za-z_][A-Za-z0-9_]*/{id_character}+(/[A-Za-z_][A-Za-z0-9_]*/{id_character}+)*"
    by_name = definitions["ShorthandReference"]["pattern"][1:-1]
    file = r"((https?|file)://)?[A-Za-z0-9._/-]+\.ya?ml#"
    definitions["FullyQualifiedReference"]["pattern"] = f"^(({file})?{by_id}|{file}{by_name})$"


def _undo_3_2(schema: Schema, definitions: Schema) -> None:
    drop(schema, "context")
    schema["required"].append("status")
    definitions["ShorthandReference"]["pattern"] = r"^[A-Za-z_][A-Za-z0-9_]*\.[A-Za-z_][A-Za-z0-9_]*$"
    _set_references(definitions, "[A-Za-z0-9_-]")
    definitions["Port"] = {"type": "integer"}
    added = "btrieve exasol fastobjects hana iceberg ingres poet teradata vectorwise versant"
    drop_values(definitions["Server"]["properties"]["type"], added)
    for server in definitions["ServerSource"].values():
        drop(server, "encoding workgroup")
    definitions["ServerSource"]["AthenaServer"]["required"].append("stagingDir")
    drop(definitions["SchemaElement"], "deprecated synonyms")
    drop(definitions["SchemaObject"], "context")
    drop(definitions["SchemaBaseProperty"], "enum semanticType")
    _drop_types(definitions["SchemaBaseProperty"], "map vector")
    drop(definitions["ServiceLevelAgreementProperty"], "authoritativeDefinitions customProperties")
    drop(definitions["CustomProperty"], "vendor")
    drop(definitions["RelationshipBase"], "id")


def _drop_types(column: Schema, names: str) -> None:
    def is_about_them(branch: Schema) -> bool:
        tests = branch["if"].get("anyOf", [branch["if"]]) if "if" in branch else []
        return any(test.get("properties", {}).get("logicalType", {}).get("const") in names.split() for test in tests)

    drop_values(column["properties"]["logicalType"], names)
    column["allOf"] = [branch for branch in column["allOf"] if not is_about_them(branch)]


def _undo_3_1(schema: Schema, definitions: Schema) -> None:
    schema["properties"]["team"] = list_of(record("dateIn dateOut description name replacedByUsername role username"))
    _servers_of_3_0(definitions)
    _columns_of_3_0(definitions)
    _quality_of_3_0(definitions)
    definitions["SupportItem"]["required"].append("url")
    del definitions["CustomProperty"]["required"]
    for element, added in (
        (definitions["AuthoritativeDefinitions"]["items"], "description id"),
        (definitions["CustomProperty"], "description id"),
        (definitions["DataQuality"], "id"),
        (definitions["Pricing"], "id"),
        (definitions["Role"], "id"),
        (definitions["Server"], "id"),
        (definitions["ServiceLevelAgreementProperty"], "description id schedule scheduler"),
        (definitions["SupportItem"], "customProperties id"),
    ):
        drop(element, added)
        allow_any_key(element)


def _servers_of_3_0(definitions: Schema) -> None:
    drop_values(definitions["Server"]["properties"]["type"], "hive impala zen")
    drop(definitions["ServerSource"]["CustomServer"], "stream")
    for name in ("AzureServer", "S3Server", "SftpServer"):
        settings = definitions["ServerSource"][name]["properties"]
        settings["format"]["enum"] = ["parquet", "delta", "json", "csv"]
        settings["delimiter"]["enum"] = ["new_line", "array"]


def _columns_of_3_0(definitions: Schema) -> None:
    column = definitions["SchemaBaseProperty"]
    drop(definitions["SchemaElement"], "id")
    drop(definitions["SchemaObject"], "relationships")
    drop(column, "relationships")
    allow_any_key(column)  # those who refer to it still close it
    _drop_types(column, "time timestamp")
    for branch in column["allOf"]:
        options = branch.get("then", {}).get("properties", {}).get("logicalTypeOptions", {}).get("properties", {})
        options |= {key: {"type": "boolean"} for key in options if key.startswith("exclusive")}


def _quality_of_3_0(definitions: Schema) -> None:
    library = definitions["DataQualityLibrary"]
    definitions["DataQuality"]["allOf"][0]["if"] = {"properties": {"type": {"const": "library"}}}
    drop(library, "arguments metric")
    library["required"] = ["rule"]
    for operator in definitions["DataQualityOperators"]["oneOf"]:
        library["properties"] |= operator["properties"]
    del library["allOf"], definitions["DataQualitySql"]["allOf"]


def _undo_3_0_2(schema: Schema, definitions: Schema) -> None:
    drop(definitions["SchemaBaseProperty"], "physicalName")
    drop(schema["properties"]["team"]["items"], "description name")


def _undo_3_0_1(schema: Schema, definitions: Schema) -> None:
    drop(schema, "authoritativeDefinitions")
    drop(schema["properties"]["description"], "authoritativeDefinitions customProperties")
    drop(definitions["Role"], "customProperties")
