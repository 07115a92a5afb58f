"""The time and the peak memory of a whole process, with its children."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

LAUNCHER = Path(__file__).with_name("launcher.py")
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "GX_ANALYTICS_ENABLED": "false",
    "LAKELOGIC_OFFLINE": "true",
    "OPENLINEAGE_DISABLED": "true",
    "SODA_CORE_TELEMETRY_ENABLED": "false",
}
# A developer's own settings would slow a start, or send a benchmark's results to their chat.
LEFT_OUT = ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH", "LASTRO_LAKE", "LASTRO_WEBHOOK", "LASTRO_METRICS_FILE")


@dataclass(frozen=True)
class Measured:
    seconds: float
    processor_seconds: float
    megabytes: float
    code: int
    out: str
    err: str


def measure(command: Sequence[object], folder: Path | None = None) -> Measured:
    settings = {name: value for name, value in os.environ.items() if name not in LEFT_OUT} | NO_TELEMETRY
    with TemporaryDirectory() as scratch:
        figures = Path(scratch, "figures")
        launch = map(str, [sys.executable, "-I", "-S", LAUNCHER, figures, *command])
        done = subprocess.run(
            list(launch), cwd=folder, env=settings, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode:
            raise OSError(f"Could not run {command[0]}: {last_line(done.stderr)}")
        seconds, processor_seconds, peak, code = map(float, figures.read_text().split())
    return Measured(seconds, processor_seconds, peak / 1e6, int(code), done.stdout, done.stderr)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
