"""The lake."""

WORDING = {
    "lake.missing": "There is no lake at {path}. `lastro run` makes one, and `--lake` names another.",
    "lake.not_a_folder": "{path} is a file, so it cannot be the lake.",
    "lake.too_new": "The lake has format {found}, and this lastro knows formats up to {known}. Upgrade lastro.",
    "lake.damaged": "This file of the lake is missing or damaged. Restore it from a backup.",
    "lake.busy": "Another run is still writing {table:q}. Try again when it ends.",
    "lake.delta_failed": "The Delta table could not be read or written: {cause}",
    "lake.file_changed": "The file changed while it was being copied, so it was not taken. Run again once it is whole.",
    "lake.bronze_gone": "Bronze's copy of {file} is gone. Restore {path} from a backup or from the original.",
    "lake.rolled_back": "It was rolled back.",
    "lake.contract_alone": "its contract alone",
    "lake.other_contract": (
        "The table {table:q} belongs to the contract {id:q}. Use another name or lake, or `--rebuild` to take it over."
    ),
    "lake.other_pipeline": "The table {table:q} was made by {maker}. Run that, or add `--rebuild` to take it over.",
    "runs.not_one": "{run:q} matches {found:run|runs}. `lastro runs list` shows them.",
    "runs.not_held": "Load {load} of {table:q} is not held. `lastro runs list --pending` shows those that are.",
    "runs.which_table": "{tables:table has|tables have} held loads. Name the pipeline.",
    "runs.discarded": (
        "Gave up {loads:load|loads} and {corrections:resubmission|resubmissions}. Bronze keeps them, and the next run"
        " leaves them out."
    ),
    "lake.nothing_published": "Nothing is published for {table:q} yet. `lastro runs list --pending` may say why.",
    "lake.unknown_table": "{name:q} is neither a file nor a table of the lake.{hint}",
    "lake.pipeline_moved": "The pipeline of {table:q} is no longer at {path}. Name its file.",
    "vacuum.freed": "Freed {files:file|files}, {megabytes} MB. Bronze is untouched.",
    "vacuum.would_free": "This would free {files:file|files}, {megabytes} MB.",
    "verify.sound": "The lake is sound: Bronze's hashes match, and the rows of {tables:table|tables} add up.",
    "verify.gone": "This file of Bronze is gone.",
    "verify.changed": "These are no longer the bytes of load {load} ({file}).",
    "verify.other_rows": "This is not the file of {rows:row|rows} that was published. `run --rebuild` makes it again.",
    "verify.unreadable": "This file is missing or damaged. `run --rebuild` makes it again.",
    "verify.other_files": "The Delta table does not hold the files that were published. The next run rebuilds it.",
    "verify.unbalanced": "The rows do not add up: {bronze:n} in Bronze, {silver:n} in Silver, {rejected:n} rejected.",
    "lake.escaped_path": "Delta cannot open a table under {path}, because of {part:q}. Put the lake elsewhere.",
    "lake.query_tables": "{cause} The views are `bronze.T`, `silver.T` and `rejects.T`, for T in: {tables}.",
}
