"""Running a pipeline on a server."""

WORDING = {
    "warehouse.bad_name": "{name:q} is no table's name. Write `table`, `schema.table` or `catalog.schema.table`.",
    "warehouse.no_engine": (
        "The server {server:q} is of type {type:q}. A pipeline runs on PostgreSQL, Spark or BigQuery."
    ),
    "warehouse.no_source": "On a server, a pipeline reads a table. Name it in the pipeline file, as `source.table`.",
    "warehouse.needs_server": "The pipeline's source is the table {table:q}. Say where it is, with `--server NAME`.",
    "warehouse.takes_no_files": "A run on a server reads `source.table`, so it takes no files.",
    "warehouse.no_table": "The server has no table {table:q}.{hint}",
    "warehouse.no_parent": "The server has no table {table:q} yet. The rows are judged once it has.",
    "warehouse.unknown_table": "The log has no run of {name:q} on the server {server:q}. Name its pipeline file.",
    "warehouse.other_database": "PostgreSQL cannot read a table of another database, {database:q}.",
    "warehouse.long_name": "The name {name:q} is longer than the {most:n} bytes that PostgreSQL allows.",
    "warehouse.reads_itself": (
        "The pipeline reads {table:q}, and would also write it. Keep Bronze under another name or schema, or give the"
        " contract's table another `physicalName`."
    ),
    "warehouse.view_of_itself": (
        "{view:q} is a view of {table:q}, which the pipeline writes. Read Bronze instead, or give the contract's table "
        "another `physicalName`."
    ),
    "warehouse.not_ours": (
        "{table:q} exists, and its comment does not say that lastro made it for this, so it is left alone. Rename or "
        "drop it, or give the contract's table another `physicalName`."
    ),
    "warehouse.raced": "Another run published {table:q} while this one worked, so this one published nothing.",
    "warehouse.joins_file": "The join {join:q} reads the file {path}. On a server, its `source` must be a table there.",
    "warehouse.vast_number": (
        "{column:q} of {table:q} has a number that does not fit {type}. Give the column a precision and a scale."
    ),
    "warehouse.nested": (
        "On a server, {column:q} must already be stored as {type}, with no `clean`, `map` or `default`."
    ),
    "warehouse.untested_call": (
        "The function {function:q}, as it is used in {part:q}, is not tested to give DuckDB's result on this server. "
        "docs/warehouse.md lists what is."
    ),
    "warehouse.untested": (
        "{part:q} is not tested to give DuckDB's result on this server. docs/warehouse.md lists what is."
    ),
    "warehouse.unknown_column": "{column:q} is a column of neither the contract nor {table:q}.{hint}",
    "warehouse.no_lines": "The rows of {table:q} have no order, and it has no column `_line`.",
    "warehouse.undated": "{column:q} is no timestamp in {rows:row|rows} of the source.",
    "warehouse.sql_failed": "`sql` failed on {rows:row|rows}. Use `try_cast` or `try(...)` where a value may be bad.",
    "warehouse.lacks": "{table} lacks {gone:q}{new}. {causes}{example}",
    "warehouse.cause": "{rule} caught {rows:n}: {demand}{hint}.",
    "warehouse.example": " (one has {value:q})",
    "warehouse.opaque_rule": (
        "Its SQL names the table and could not be parsed, so it could not be pointed at the new rows. Write "
        "`${{table}}` for the name."
    ),
    "warehouse.silver_option": "`--silver` is for a table in PostgreSQL.",
    "warehouse.silver_is_source": "`--silver` must name a table other than the source.",
    "warehouse.drafted": "To make Silver: `lastro run {pipeline} --server source`.",
    "warehouse.cascades": (
        "Replacing the rows of {table:q} would change {child:q}, whose foreign key has `ON DELETE`."
    ),
    "warehouse.inherited": "Replacing the rows of {table:q} would empty {child:q}, which inherits from it.",
    "warehouse.altered": (
        "{table:q} would hold {found:row|rows} and not {expected:n}, so nothing was published. A trigger or a rule on "
        "it changes what is written."
    ),
    "warehouse.silver_at": "Silver is the table {table}",
    "warehouse.interrupted": "The run was stopped before it ended. Run it again: nothing is kept to resume.",
    "warehouse.judging": "Judging the rows",
    "warehouse.published": "Silver was made again from {source}.",
    "warehouse.unbalanced": (
        "Rows do not add up ({found:n} where {expected:n} were counted), so nothing was published. Please report this."
    ),
    "warehouse.invalid_would_win": (
        "{rows:invalid row|invalid rows} would have won a key, so another row stands for that key."
    ),
    "warehouse.no_outputs": "{file} was not written, since a run on a server fetches no rows.",
    "warehouse.only_previous": "A server keeps one other version, that of run {run}, and {asked:q} is not it.",
    "warehouse.source_unchanged": "The next run reads all of {source} again, so fix that table or the pipeline first.",
    "warehouse.nothing_published": "No run has published {table:q} and its rejects on this server.",
    "warehouse.no_loads": "A table on a server has no loads, so `--load` does not apply.",
    "warehouse.exported": "Wrote {rows:row|rows} to {path}. Fix them in the source table, and run again.",
    "warehouse.no_identity": (
        "A row of a warehouse table has no lasting identity, so it cannot be resubmitted or dismissed. Fix it in the "
        "source table and run again: every run on a server is a full rebuild."
    ),
}
