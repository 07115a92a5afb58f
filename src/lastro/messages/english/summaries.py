"""The summary of a run, and lists of runs and rejects."""

WORDING = {
    "summary.published": "published",
    "summary.unchanged": "unchanged",
    "summary.halted": "halted",
    "summary.error": "error",
    "summary.invalid": "invalid",
    "summary.duplicate": "duplicate",
    "summary.dropped": "dropped",
    "summary.warning": "warning",
    "summary.dry_run": " (a dry run: nothing was written)",
    "summary.run": "run {run}, {seconds} s",
    "summary.this_load": "this load",
    "summary.whole_table": "whole table",
    "summary.bronze": "Bronze",
    "summary.silver": "Silver",
    "summary.rejected": "Rejected",
    "summary.changes": "Since the last snapshot: {added:n} added, {changed:n} changed, {removed:n} removed.",
    "summary.rows": "rows",
    "summary.outcome": "outcome",
    "summary.rule": "rule",
    "summary.first": "first",
    "summary.why": "why",
    "summary.line": "line {line}",
    "summary.more_rules": "And {count:more rule|more rules}. `--format json` has them all.",
    "summary.not_run": "not run: {rule}. {reason}",
    "summary.held": (
        "Held in Bronze: load {loads}. Change the pipeline or the contract and run again. Or `lastro runs retry "
        "--force` takes it as it is, with its rejects to fix, and `lastro runs discard` gives it up."
    ),
    "summary.held_unforceable": (
        "Held in Bronze: load {loads}. Change the pipeline or the contract and run again. Or `lastro runs discard` "
        "gives it up."
    ),
    "summary.silver_at": "Silver is the Delta table {path}",
    "summary.silver_kept": "Silver is as it was, in {path}",
    "summary.see_rejects": "For each rejected row: lastro rejects list {table}",
    "listing.seen": " (seen)",
    "listing.id": "id",
    "listing.where": "where",
    "listing.value": "value",
    "listing.run": "run",
    "listing.table": "table",
    "listing.status": "status",
    "listing.cut": "These are {shown:n} of {total:n}. `--limit 0` shows all.",
    "listing.more": "These are the first {shown:n}. `--limit 0` shows all.",
    "listing.no_rejects": "There are no such rejected rows.",
    "listing.no_runs": "There are no runs.",
    "listing.nothing_pending": "No load is held, and no run has failed since its table's last good one.",
    "listing.held": "{table}: load {load} ({file}) is held since run {run}. {cause}",
    "listing.failed": "{table}: run {run} failed. {cause}",
    "listing.load_not_published": (
        "Load {load} is not published, so it has no rejects. `runs retry --force` publishes a held load, so that its "
        "rows can be fixed."
    ),
}
