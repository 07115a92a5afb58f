"""The keys that ODCS 3.0 to 3.2 define for each element."""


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
