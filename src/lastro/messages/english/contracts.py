"""What a reader of contracts passed over, or read in a way of its own."""

WORDING = {
    "contract.not_one": (
        "This is not a data contract: it has no `apiVersion`, `kind`, `schema` or `dataContractSpecification`."
    ),
    "contract.key_ignored": "{problem} It has no effect.",
    "contract.value_ignored": "{problem} It has no effect.",
    "contract.entry_ignored": "Each entry of {key:q} must be a set of `key: value` lines. This one has no effect.",
    "contract.read_as_list": "{key:q} must be a list. Each key under it was read as an entry's {name:q}.",
    "contract.read_as_entry": "{key:q} must be a list, so begin its entry with `- `. It was read as a list of one.",
    "contract.only_prose": "{key:q} has no effect in a rule of `type: text`, which is never run. Correct the `type`.",
    "contract.position_alone": "`primaryKeyPosition` has no effect without `primaryKey: true`. Add that, or remove it.",
    "contract.overruled": "{key:q} has no effect beside {other:q}. Give each a rule of its own.",
    "contract.unknown_type": "lastro does not know the type {type:q}, so it is not checked.{hint}",
    "contract.name_twice": "The name {name:q} is already taken on line {line}. Rename or remove one of the two.",
    "contract.no_home": "{key:q} is not checked, since the contract has no table.",
    "contract.embedded_schema": "lastro does not read a `schema` written for {type}. Describe the data under `models`.",
    "contract.size_ignored": "{key:q} is checked only on a `decimal`, `numeric` or `number`, as a whole number.",
    "contract.key_unknown": "The primary key names {column:q}, which is no field, so the key is not checked.{hint}",
    "contract.ref_ignored": "What {ref:q} defines is not checked. {cause}",
    "contract.flat": (
        "This is the flat shape, which is not valid ODCS. It was read as one table, {table:q}, with the "
        "{columns:column|columns} of `schema`.{checks}{prose} For other tools to read it, list the columns under a "
        "table's `properties`."
    ),
    "contract.flat_checks": " Rules read from their names: {rules:q}.",
    "contract.flat_prose": " Rules kept as prose, which nothing checks: {rules:q}.",
    "contract.too_many_fields": "The contract expands to more than {limit:n} fields.",
    "ref.remote": "lastro never reads the network: point at a local copy.",
    "ref.no_table": "There is no table {table:q}.{hint}",
    "ref.no_column": "{parent:q} has no column {column:q}.{hint}",
    "ref.malformed": "Write it as `table.column`.",
    "ref.circular": "It leads back to itself.",
    "ref.nowhere": "There is no such definition.{hint}",
    "hint.option": " It belongs under `logicalTypeOptions`.",
    "hint.inverted": " ODCS 3 says the opposite with `required`.",
    "hint.table_quality": " Rules belong under a table or a column of `schema`.",
}
