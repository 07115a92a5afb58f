"""Running SQL."""

WORDING = {
    "engine.failed": "{cause}.",
    "engine.one_select": "The SQL must be a single SELECT.",
    "engine.out_of_memory": "The work does not fit in the memory allowed. Raise it with `--memory-limit`.",
    "engine.memory_too_small": "The memory limit must be at least {least} MB.",
}
