"""The reports of `test`."""

WORDING = {
    "test_report.passed": "passed",
    "test_report.warned": "warned",
    "test_report.failed": "failed",
    "test_report.error": "error",
    "test_report.skipped": "skipped",
    "test_report.title": "lastro test: {status}",
    "test_report.table": "{table}: {source}",
    "test_report.table_rows": "{table}: {rows:row|rows} from {source}",
    "test_report.count": "{count:n} {status}",
    "test_report.totals": "{checks:check|checks} in {queries:query|queries}: {counts}.{left_out}",
    "test_report.left_out": " `--only` left out {count:n} more.",
    "test_report.strict": "Under `--strict`, a rule that was not run is a failure.",
    "test_report.samples": "Showing {shown:n} of {of:n}:",
    "test_report.null": "null",
    "test_report.columns": "Status|Check|Finding|Samples|Contract",
    "test_report.warnings": "Warnings",
    "test_report.not_run": "Not run",
}
