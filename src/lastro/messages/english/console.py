WORDING = {
    "console.listening": (
        "The console of {folder} is at\n\n  {address}\n\nKeep this address to yourself. Ctrl-C stops it."
    ),
    "console.cut_short": "A run was cut short. Silver is whole, and the next run takes up its loads.",
    "console.missing_extra": "The console needs the extra lastro[console], which is not installed. "
    "In a clone of lastro, run: pip install '.[console]'",
    "console.no_folder": "There is no folder {path}.",
    "console.no_port": "Cannot listen on port {port}: {cause}. Choose another with --port.",
    "console.no_token": (
        "Open the whole address that `lastro console` printed in the terminal. It changes at every start."
    ),
    "console.other_host": "The console answers only at the address that it printed.",
    "console.other_origin": (
        "This request came from another site, so it was refused. Paste the console's address in the address bar."
    ),
    "console.outside": "The console cannot use {path}: it is outside the project's folder, hidden, or in the lake.",
    "console.too_large": "The file is over the limit of {limit}.",
    "console.bad_request": "The request has a missing or wrong value: {fields}.",
    "console.no_page": "There is no such page.",
    "console.no_job": "This console knows of no such work. Look for it under Runs.",
    "console.no_pipeline": "No pipeline or contract in this folder makes {table:q}.",
    "console.fault": "lastro failed, through no fault of yours. The terminal has the details.",
    "console.error": "That did not work",
    "console.back_home": "Go to the overview",
    "console.skip": "Skip to the content",
    "console.theme": "Switch between light and dark",
    "console.nav": "Sections",
    "console.nav.home": "Overview",
    "console.nav.sources": "Sources",
    "console.nav.builder": "Builder",
    "console.nav.runs": "Runs",
    "console.nav.rejects": "Rejects",
    "console.nav.data": "Data",
    "console.nav.contracts": "Contracts",
    "js.offline": "The console does not answer. See that `lastro console` is still running.",
    "js.close": "Close",
    "js.cancel": "Cancel",
    "js.starting": "Starting…",
    "js.background": "Go on in the background",
    "js.finished": "Finished.",
    "js.see_result": "See the result",
}
