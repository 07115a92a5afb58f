"""Running SQL."""

WORDING = {
    "engine.failed": "{cause}.",
    "engine.one_select": "The SQL must be a single SELECT.",
    "engine.out_of_memory": "The work does not fit in the memory allowed. Raise it with `--memory-limit`.",
    "engine.out_of_time": "The query was stopped after {seconds} s. "
    "Allow more with `LASTRO_SQL_TIMEOUT` or, in `test`, `--sql-timeout`.",
    "engine.bad_time_limit": "The time limit for SQL must be a number of seconds, or 0 for none, not `{value}`.",
    "engine.memory_too_small": "The memory limit must be at least {least} MB.",
}
