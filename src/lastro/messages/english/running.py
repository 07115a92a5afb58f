"""Running a pipeline."""

WORDING = {
    "progress.waiting": "Waiting for another run of {table}",
    "progress.copying": "Copying {file} to Bronze",
    "progress.querying": "Running the source query",
    "progress.reading": "Reading {file}",
    "progress.deduping": "Finding duplicates",
    "progress.writing": "Writing Silver",
    "progress.rejects": "Writing the rejects",
    "progress.checking": "Checking Silver",
    "progress.output": "Writing {file}",
    "run.published": "Published {loads:new load|new loads}.",
    "run.corrected": "Corrected {rows:row|rows}. Invalid rows fell by {fewer:n}.",
    "run.unchanged": "Nothing is new, so Silver is as it was.",
    "run.rebuilt": "Silver was rebuilt from Bronze, {why}.",
    "run.interrupted": "The run was stopped before it ended. Silver is as it was, and the next run resumes its loads.",
    "run.no_source": "There is nothing to load. Name a file after this one, or set `source.path` in a pipeline.",
    "run.not_a_file": "{path} is not an ordinary file. Save what it gives, and load that.",
    "run.files_and_query": "This pipeline's source is a query, so it takes no files.",
    "run.no_such_table": "The lake has no table {table:q} yet. Run its pipeline first.{hint}",
    "run.reads_itself": "The pipeline of {table:q} cannot read {table:q}.",
    "run.unknown_column": "{column:q} is a column of neither the contract nor the file.{hint}",
    "run.rule_broken": "The rule {rule:q} cannot run, so nothing was loaded. {reason}",
    "run.rule_not_run": "The rule {rule:q} was not run. {reason}",
    "run.table_rule": "{rule}: {outcome}",
    "run.row_warning": "{rule}: Silver keeps {rows:row|rows} against this warning rule: {demand}.",
    "run.text_order": "{column:q} is not in the contract, so it is ordered as text, where 10 comes before 9. Cast it.",
    "run.seen_before": "It was skipped, since it has the same bytes as load {load} ({file}).",
    "run.reused_path": (
        "The file has changed since load {load}, and appending it could count its rows twice. Set `source.mode` to "
        "`replace` if it corrects that load or to `snapshot` if it is the whole table, or add a `dedupe`."
    ),
    "run.invalid_would_win": (
        "{rows:invalid row|invalid rows} would have won a key, so another row stands for that key. The first is at "
        "{file}:{line}."
    ),
    "run.emptied": "Silver is now empty.",
    "run.still_held": "Load {load} is still held. {cause}{advice}",
    "run.passed_over": "A later load took the place of one that halted. {cause}",
    "run.load_withheld": (
        "Load {load} was rolled back. `runs retry` publishes it again, and `runs discard` gives it up."
    ),
    "run.edit_withheld": (
        "This contract and pipeline were rolled back, so the earlier ones were used. Edit them, or use `runs retry`."
    ),
    "run.corrections_withheld": (
        "Corrections were rolled back. `runs retry` applies them, and `runs discard` gives them up."
    ),
    "run.unbalanced": (
        "Rows do not add up ({found:n} where {expected:n} were read), so nothing was published. Run `lastro verify` "
        "and, if Bronze is sound, please report this."
    ),
    "stale.first": "for the first time",
    "stale.recipe": "because the contract or the pipeline changed",
    "stale.lookups": "because a table that it reads changed",
    "stale.corrections": "with the corrections",
    "stale.files": "because its files were changed or removed",
    "stale.asked": "as asked",
    "drift.halt": "The file lacks {gone:q}{new}. {causes}{example}",
    "drift.new": ", and has the new {columns:q}",
    "drift.causes": "{causes}.",
    "drift.critical": "{column:q} is critical",
    "drift.required": "{column:q} is required",
    "drift.renamed": "{column:q} seems renamed",
    "drift.how": " If it was renamed, say so under the pipeline's `columns`: `{column}: {{from: [{names}]}}`.",
    "drift.null": "The column {column:q} is missing, so it is null.",
    "drift.defaulted": "The column {column:q} is missing, so it takes its default.",
    "drift.unread": "New and not in the contract, so kept only in Bronze: {columns:q}.",
    "guard.empty_snapshot": "The snapshot has no rows, and publishing it would empty Silver.",
    "guard.none_valid": "No row is valid, of {rows:n}. {cause}",
    "guard.max_invalid": "{invalid:n} of {rows:row|rows} are invalid, and `max_invalid` is {limit}. {cause}",
    "guard.load_shrank": "The load has {rows:row|rows} where the last had {before:n}, and `max_shrink` is {limit}.",
    "guard.silver_shrank": "Silver would go from {before:n} to {after:row|rows}, and `max_shrink` is {limit}.",
    "guard.cause": "{rule} caught {rows:n}: {demand} (line {line}{value}).",
    "guard.with_fit": "{cause} {fit}",
    "guard.value": " has {value:q}",
    "jump.volume": "The volume collapsed: {rows:row|rows}, where earlier loads had {usual:n}.",
    "jump.rejected": "rejected",
    "jump.rejects": (
        "Rejects jumped: {now:n} {kind} in {rows:row|rows}, where earlier loads had {usual:n} in {usual_rows:n}. The "
        "rule that grew most is {rule}, from {rule_usual:n} to {rule_now:n}."
    ),
    "join.repeated_key": "The join {join:q} would multiply rows: {source} has the key {value:q} more than once.",
    "join.unknown_column": "{source} has no column {column:q}.{hint}",
    "join.bad_row": "This row of a joined file cannot be read: {cause}",
    "join.no_parent": "The lake has no table {table:q} yet. The rows are judged once it has.",
    "row_sql.lost_rows": (
        "`sql` must give at most one row for each Bronze row, and leave lastro's own columns as they are."
    ),
    "row_sql.failed": "`sql` failed on the data: {cause} Use `try_cast` or `try(...)` where a value may be bad.",
    "output.failed": "{file} was not refreshed, though Silver is sound. {cause} The next run tries again.",
    "output.locked": "It is open in another program, or may not be written.",
    "output.too_many_rows": "It would have {rows:n} rows, and a sheet holds {limit:n}. Use csv or parquet.",
    "output.long_cell": "Row {row:n} has a text longer than the {limit:n} characters that a cell holds. Use csv.",
    "folder.empty": "There is no pipeline file in {path}.",
    "folder.takes_no_files": "Each pipeline in a folder finds its own files. To load a file, name its pipeline.",
    "folder.cycle": "These pipelines read one another: {pipelines}.",
    "folder.held_back": "It was not run, because it reads {tables:q}, which did not finish.",
    "shown.row_sql": (
        "The pipeline's `sql`, run on each batch of raw rows. Its result is the `bronze` of the next statement."
    ),
    "shown.load": "One step for each stage. `bronze` is {file} as text, with {columns}.",
    "shown.standings": "Standings: 0 valid, 1 dropped if it wins its key, 2 invalid, 3 invalid with no key, 4 omitted.",
    "shown.reason": "Reason {position}: {rule}",
    "shown.dedupe": "Dedupe. The run first narrows the entrants to the keys whose hash repeats.",
    "shown.silver": "Silver.",
    "shown.macros": "The functions used above.",
    "rollback.done": "Silver and the rejects are again those of run {run}.",
    "rollback.nothing_before": "{table:q} has no earlier publication to go back to.",
    "rollback.not_one": "{run:q} matches {found:run|runs} that published {table:q}. `lastro runs list` shows them.",
    "rollback.other_lookups": "That version was vacuumed, so it was made again, with today's joined and parent tables.",
    "run.redelivered": (
        " That file has since come again as load {later}. If that replaces it: `runs discard --load {load}`."
    ),
    "run.outdated": "The file has since come again as load {later}, so give this one up: `runs discard --load {load}`.",
    "run.twin_added": (
        "It has the same bytes as load {load} ({file}), so those rows are now in the table twice. If the file was "
        "only renamed: `runs discard --load {load}`."
    ),
    "run.mode_doubles": (
        "In `append`, all {loads:n} loads of {file} would be active at once. Keep the mode, add a `dedupe`, or "
        "discard the earlier loads."
    ),
    "run.mode_changed": "The mode is now {mode:q}, under which {loads:load is|loads are} active.",
    "run.old_loads_lack": "{column:q} is missing from {loads:earlier load|earlier loads}, where it reads as null.",
    "run.more_invalid": (
        "In the earlier loads, invalid rows rose from {before:n} to {now:n}, and {rule} caught {rows:n}. `lastro "
        "rollback` undoes this."
    ),
    "run.repeated_key": "One such key is {value:q}. A `dedupe` would keep one row for each.",
    "run.lookups_withheld": (
        "The change in a table that this one reads was rolled back. It comes in with the next load or change, or "
        "`runs retry`."
    ),
    "stale.discarded": "without the loads that were given up",
    "drift.key": "{column:q} is in the dedupe key",
    "drift.passed_over": "Not read, since an earlier name in `from` is in the file too: {columns:q}.",
    "output.is_source": "The output {file} is also read by this pipeline, and would overwrite it.",
    "folder.would_follow": "It would run after {tables:q}, which a dry run does not write, so its rows are not known.",
    "located": "{place}: {message}",
    "sentences": "{each:s}",
}
