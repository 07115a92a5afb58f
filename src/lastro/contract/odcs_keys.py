"""The keys that ODCS 3.0 to 3.2 define for each element, and a hint for any other."""

from collections.abc import Collection

from lastro.messages import Message, did_you_mean


def _keys(names: str) -> frozenset[str]:
    return frozenset(names.split())


CONTRACT = _keys(
    "apiVersion authoritativeDefinitions context contractCreatedTs customProperties dataProduct description domain id "
    "kind name price roles schema servers slaDefaultElement slaProperties status support tags team tenant version"
)
_ELEMENT = _keys(
    "authoritativeDefinitions businessName customProperties deprecated description id logicalType name physicalName "
    "physicalType properties quality relationships synonyms tags"
)
TABLE = _ELEMENT | _keys("context dataGranularityDescription")
COLUMN = _ELEMENT | _keys(
    "classification criticalDataElement encryptedName enum examples items logicalTypeOptions map partitionKeyPosition "
    "partitioned primaryKey primaryKeyPosition required semanticType transformDescription transformLogic "
    "transformSourceObjects unique"
)
OPERATORS = _keys(
    "mustBe mustBeBetween mustBeGreaterOrEqualTo mustBeGreaterThan mustBeLessOrEqualTo mustBeLessThan mustNotBe "
    "mustNotBeBetween"
)
QUALITY = OPERATORS | _keys(
    "arguments authoritativeDefinitions businessImpact customProperties description dimension engine id implementation "
    "method metric name query rule schedule scheduler severity tags type unit validValues"
)
RELATIONSHIP = _keys("customProperties from id to type")
SERVICE_LEVEL = _keys(
    "authoritativeDefinitions customProperties description driver element id property schedule scheduler unit value "
    "valueExt"
)
COMMON_OPTIONS = _keys(
    "exclusiveMaximum exclusiveMinimum format maxLength maximum minLength minimum multipleOf pattern"
)
LOGICAL_TYPES = (
    "string",
    "integer",
    "number",
    "boolean",
    "date",
    "timestamp",
    "time",
    "array",
    "object",
    "map",
    "vector",
)

_FEW = 8  # more choices than this are noise

# Keys that come from other formats, which no spelling distance would lead to the right one.
_OURS_FOR = {
    theirs: ours
    for ours, names in {
        "properties": "columns fields",
        "schema": "models tables dataset",
        "enum": "allowedValues validValues",
        "logicalType": "type dataType",
        "primaryKey": "isPrimary isPrimaryKey",
        "relationships": "references foreignKey",
        "slaProperties": "sla serviceLevel serviceLevels servicelevels",
        "team": "owner owners stakeholders",
        "element": "column",
        "metric": "rule",
        "query": "sql",
        "maximum": "max",
        "minimum": "min",
        "pattern": "regex",
    }.items()
    for theirs in names.split()
}


def key_hint(key: str, known: Collection[str]) -> Message | None:
    ours = _OURS_FOR.get(key, key)
    if ours in known:
        return Message("hint.nearest", name=ours)
    if "logicalTypeOptions" in known and ours in COMMON_OPTIONS:
        return Message("hint.option")
    if "required" in known and key in ("nullable", "isNullable"):
        return Message("hint.inverted")
    if "slaProperties" in known and key == "quality":
        return Message("hint.table_quality")
    hint = did_you_mean(key, sorted(known))
    return hint if len(known) <= _FEW or (hint and hint.id == "hint.nearest") else None
