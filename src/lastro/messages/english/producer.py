"""The producer's migrations, dbt project or database."""

WORDING = {
    "producer.unknown_source": "{source:q} is neither a file, a folder nor a server of the contracts.{hint}",
    "producer.unknown_file": "{path} is not a SQL migration, a dbt manifest, or a DuckDB or SQLite database.",
    "producer.unknown_dialect": "There is no SQL dialect {dialect:q}.{hint}",
    "producer.bad_address": "A database's address must be postgresql://USER@HOST:PORT/NAME. "
    "Put a password in PGPASSWORD, and give a DuckDB or SQLite database by its path.",
    "producer.bad_server": "The server {server:q} is of type {type:q}, and only a PostgreSQL, DuckDB or SQLite "
    "database can be the producer. Give its migrations or its dbt project instead.",
    "producer.no_migrations": "There is no SQL migration or dbt project in {path}. "
    "For another migration tool, migrate a database and give its address.",
    "producer.ambiguous": "{table:q} could be any of {names:q}. Put the schema in the table's `physicalName`.",
    "producer.unreadable": "The effect of {statement:q} could not be worked out. "
    "Check `--dialect`, or compare with a migrated database.",
    "producer.unreadable_file": "The file cannot be read as {dialect} SQL. "
    "Look for a quote or a comment that is left open, or give `--dialect`.",
    "producer.code": "{statement:q} is code that only the database can run, and it may change the table. "
    "To be sure, compare with a migrated database.",
    "producer.program": "This migration is a program, and it names the table. Compare with a migrated database.",
    "producer.conditional": "{statement:q} runs on a condition that only the database can decide.",
    "producer.variable_name": "This changes a table whose name is known only when it runs. "
    "To be sure, compare with a migrated database.",
    "producer.include": "This includes another script, which was not followed.",
    "producer.rolled_back": "This ROLLBACK may undo changes to the table, which were read as if they were kept.",
    "producer.made_twice": "{table:q} was already made at {first}. Is the folder one series of migrations?",
    "producer.no_table": "This alters {table:q}, which an earlier migration dropped or renamed.",
    "producer.no_column": "This needs a column {column:q}, which the earlier migrations do not give {table:q}.",
    "producer.column_exists": "The earlier migrations already give {table:q} a column {column:q}.",
    "producer.unknown_model": "The table copies the columns of {table:q}, which are not known.",
    "producer.unknown_origin": "{table:q} comes from a table that no migration makes, so its columns are not known.",
    "producer.view_broken": "The view {view:q} reads {name:q}, which this takes away.",
    "producer.unknown_star": "`select *` reads {table:q}, whose columns are not known. "
    "List the columns or, for a dbt source, run `dbt docs generate`.",
    "producer.opaque_query": "The columns of this query are known only when it runs. List them.",
    "producer.stale_name": "{old:q} is renamed to {new:q} here, and {place} still selects {old:q}.",
    "producer.python_model": "The model {model:q} is written in Python, so its columns are known only when it runs.",
    "producer.unreadable_model": "The compiled SQL of the model {model:q} could not be read. Check `--dialect`.",
    "dbt.no_manifest": "There is no manifest.json in {path}. Run `dbt compile` there first.",
    "dbt.not_a_manifest": "This is not a dbt manifest. Give the target/manifest.json that `dbt compile` writes.",
    "dbt.not_compiled": "The manifest has no compiled SQL for the model {model:q}. Run `dbt compile`, "
    "since `dbt parse` writes none.",
    "dbt.stale": "The model {model:q} has changed since the manifest was written. Run `dbt compile` again.",
}
