"""Gauges in Prometheus's text format, as a file for the node exporter's textfile collector."""

import hashlib
import re
from pathlib import Path

from lastro.report.whole_file import write_whole

# The collector refuses a metric whose help differs between files, so these are never translated.
_HELP = {
    "exit_code": "0 is fine, 1 is a broken contract or a halted run, 2 is a job that could not be done.",
    "last_run_timestamp_seconds": "When the command last ended, whatever its result.",
    "duration_seconds": "How long the command took.",
    "tenant_exit_code": "The exit code that this tenant alone would give.",
    "table_exit_code": "The exit code that this pipeline alone would give.",
    "table_rows": "Rows that were checked or, after a run, rows in Silver.",
    "freshness_seconds": "Age of the newest value, as a freshness or latency check measured it.",
    "published_timestamp_seconds": "When the run that last published Silver began.",
    "rejected_rows": "Rows of the active loads that were left out of Silver.",
    "load_rows": "The new rows of the last run, by where they went.",
    "rule_rows": "Rows that a rule caught in the last run.",
    "held_loads": "Loads that halted or were rolled back.",
    "checks": "Checks by status.",
    "check_status": "1 for the status that a check has.",
    "check_failed_rows": "Rows that break a check.",
}
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


class Gauges:
    def __init__(self, command: str, target: str) -> None:
        self._common = {"command": command, "target": target}
        self._series: dict[str, dict[str, float]] = {name: {} for name in _HELP}

    def set(self, name: str, value: float | None, **labels: str | None) -> None:
        """What was not measured is left out. Of two values for one series, the larger stays."""
        if value is None:
            return
        named = ((label, text) for label, text in (self._common | labels).items() if text)
        key = ",".join(f'{label}="{_escaped(text)}"' for label, text in named)
        self._series[name][key] = max(value, self._series[name].get(key, value))

    def text(self) -> str:
        lines = []
        for name, series in self._series.items():
            if series:
                lines += [f"# HELP lastro_{name} {_HELP[name]}", f"# TYPE lastro_{name} gauge"]
                lines += (f"lastro_{name}{{{labels}}} {value}" for labels, value in series.items())
        return "\n".join(lines) + "\n"

    def write(self, place: Path) -> None:
        """In a folder, each command and target has a file of its own. The collector never sees half of one."""
        write_whole(place / self._file_name() if place.is_dir() else place, self.text().encode())

    def _file_name(self) -> str:
        job = ".".join(self._common.values())
        digest = hashlib.sha256(_escaped(job).encode()).hexdigest()[:8]
        return f"lastro.{re.sub(r'[^A-Za-z0-9.-]', '_', job)[:100]}.{digest}.prom"


def _escaped(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode().translate(_ESCAPES)
