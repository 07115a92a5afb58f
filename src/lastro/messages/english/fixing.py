"""Exporting, correcting and dismissing rejects."""

WORDING = {
    "sheet.kind": "{path} must end in `.xlsx` or `.csv`.",
    "sheet.would_overwrite": "{path} exists and is not an export of rejects. Choose another name.",
    "sheet.written": (
        "Wrote {rows:row|rows} to {path}. Correct the cells, save, and give it to `lastro rejects resubmit`."
    ),
    "sheet.no_ids": "The first line has no column {column:q}. Resubmit a file that `lastro rejects export` wrote.",
    "sheet.bad_id": "{id:q} is not the id of a reject. Ids look like `vendas:L1-4`, and new rows belong in a new load.",
    "sheet.no_such_reject": "There is no reject {id:q}.",
    "sheet.twice": "{id:q} is here a second time. The first is on line {line}.",
    "sheet.other_table": "{id:q} is a reject of another table than {table:q}.",
    "sheet.not_active": "Load {load} is no longer active. Its fixes reach only later rows that read the same.",
    "sheet.not_invalid": "{id:q} is not an invalid row, so its changes were ignored.",
    "sheet.unknown_column": "This row's file has no column {column:q}, so that cell was ignored.",
    "sheet.reformatted": "{column:q} went from {old:q} to {new:q}. That is the spreadsheet's doing, and was ignored.",
    "sheet.still_broken": "`_raw` still does not split into {fields:field|fields}, so its change was ignored.",
    "sheet.more_notes": "{count:more cell was|more cells were} ignored.",
    "sheet.no_change": "The file holds no new correction.",
    "sheet.which": "Say which rejects: by id, by an exported file, by `--rule`, `--outcome` or `--load`, or `--all`.",
    "sheet.dismissed": "Marked {rows:reject|rejects} as seen.",
}
