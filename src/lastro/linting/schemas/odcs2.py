"""ODCS 2.2, which shares too little with ODCS 3 to be derived from it. It allows any other key."""

from functools import cache

from lastro.linting.schemas.editing import TEXT, Schema, list_of, record


@cache
def odcs2_schema() -> Schema:
    amount = {"type": ["string", "number"]}
    return record(
        "database datasetDomain datasetKind datasetName driver driverVersion password productDl productFeedbackUrl "
        "productSlackChannel project quantumName server slaDefaultColumn sourcePlatform sourceSystem status tenant "
        "type userConsumptionMode username uuid version",
        required="dataset datasetName kind quantumName status type uuid version",
        kind={"enum": ["DataContract"]},
        apiVersion={"type": "string", "pattern": r"^v[0-9]+\.[0-9]+\.[0-9]+"},
        tags=list_of(TEXT),
        description=record("limitations purpose usage"),
        dataset=list_of(_table()),
        price=record("priceCurrency priceUnit", priceAmount={"type": "number"}),
        stakeholders=list_of(record("dateIn dateOut replacedByUsername role username")),
        roles=list_of(record("access firstLevelApprovers role secondLevelApprovers", required="access role")),
        slaProperties=list_of(record("column driver property unit", "property value", value=amount, valueExt=amount)),
    )


def _table() -> Schema:
    links = list_of(record("type url", required="type url"))
    flags = ("clusterStatus", "criticalDataElementStatus", "isNullable", "isPrimaryKey", "isUnique", "partitionStatus")
    others: dict[str, Schema] = {
        **{key: {"type": "boolean"} for key in flags},
        **{key: {"type": "integer"} for key in ("clusterKeyPosition", "partitionKeyPosition", "primaryKeyPosition")},
        **{key: list_of(TEXT) for key in ("sampleValues", "tags", "transformSourceTables")},
        "authoritativeDefinitions": links,
    }
    column = record(
        "businessName classification column description encryptedColumnName logicalType physicalType "
        "transformDescription transformLogic",
        "column logicalType physicalType",
        **others,
    )
    rule = record(
        "businessImpact code column columns description dimension scheduleCronExpression severity templateName "
        "toolName toolRuleName type",
        required="templateName toolName",
        customProperties=list_of(record("property")),
    )
    return record(
        "dataGranularity description physicalName priorTableName table",
        required="table",
        authoritativeDefinitions=links,
        columns=list_of(column),
        quality=list_of(rule),
    )
