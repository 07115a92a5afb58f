"""Mistakes in a pipeline file."""

WORDING = {
    "yaml.kind.delimiter": 'one character in quotes, such as ";", or `tab`',
    "yaml.kind.encoding": "the name of a text encoding, such as `utf-8` or `cp1252`",
    "yaml.kind.columns": "one or more columns",
    "yaml.kind.limit": "a number of rows, such as `100`, or a share, such as `20%`",
    "pipeline.not_supported": "This version of lastro does not support {key:q}.",
    "pipeline.no_table": "The contract has no table in its `schema`.",
    "pipeline.no_columns": "The table {table:q} has no columns in its `properties`.",
    "pipeline.which_table": "The contract has the tables {names:q}. Name one with `table:` in a pipeline, or `--table`.",
    "pipeline.unknown_table": "The contract has no table {table:q}.{hint}",
    "pipeline.column_twice": "The column {column:q} is listed twice.",
}
