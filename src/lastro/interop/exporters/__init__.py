"""One module for each format of `export --to`, with `write(job: ExportJob) -> str | dict[str, str]`.

It may name the `FLAGS` and `OPTIONS` that it takes, and set `IS_TRANSLATED` if it writes in the reader's language.
"""
