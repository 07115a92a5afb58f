"""The formats that CI services read."""

WORDING = {
    "report.annotations": (
        "lastro {command}: {errors:error|errors}, {warnings:warning|warnings}, {notices:notice|notices}."
    ),
}
