"""A reader's terminal, in a scratch clone that has only the examples."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
from click.testing import CliRunner
from support import ROOT
from support.servers import free_port

from lastro.cli import lastro

# A developer's own settings must not lead a page's command to a real service.
_SERVICE_SETTINGS = ("PG", "AWS_", "GOOGLE_", "DATACONTRACT_", "DATABRICKS_", "SPARK_REMOTE", "OPENLINEAGE", "GIT_")
_QUIET = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "SODA_CORE_TELEMETRY_ENABLED": "false",
    "GX_ANALYTICS_ENABLED": "false",
    "AWS_EC2_METADATA_DISABLED": "true",
    "no_proxy": "127.0.0.1",
}
_ADDRESS = re.compile(r"\b\w+://[^/\s\"']*")
_OWN_POSTGRES = "postgresql://localhost"  # with no port, so that PGPORT decides
_SHELL_SYNTAX = re.compile(r"[|&;<>$*`]")


def clone_examples(folder):
    left_by_readers = shutil.ignore_patterns("lake", "out", "target", "logs", "__pycache__")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=left_by_readers)
    shutil.copy(ROOT / ".gitignore", folder)
    git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for step in ("init -qb main", "add .", "commit -qm Examples", "update-ref refs/remotes/origin/main HEAD"):
        subprocess.run([*git, *step.split()], check=True)


class Terminal:
    """`cd` and `export` last from one command to the next. `stand_ins` has a loopback address for each one shown."""

    def __init__(self, monkeypatch, in_process=True):
        self._in_process = in_process  # a process for each plain `lastro` command would take a minute more
        self._monkeypatch = monkeypatch
        self.stand_ins = {_OWN_POSTGRES: _OWN_POSTGRES}
        for name in [name for name in os.environ if name.startswith(_SERVICE_SETTINGS)]:
            monkeypatch.delenv(name)
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        nowhere = free_port()
        self.export(**_QUIET, PGHOST="127.0.0.1", PGPORT=nowhere, BIGQUERY_EMULATOR_HOST=f"http://127.0.0.1:{nowhere}")
        self.export(AIRFLOW_HOME=Path("airflow-home").absolute())
        self.add_programs(Path(sys.executable).parent)

    def export(self, **variables):
        for name, value in variables.items():
            self._monkeypatch.setenv(name, str(value))

    def add_programs(self, folder):
        self._monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    def run(self, line):
        """The exit code, and stdout and stderr as they interleave."""
        line = self._on_loopback(line).replace("python dev.py ", "")  # the tests are in its environment already
        match shlex.split(line, comments=True):
            case ["cd", folder]:
                self._monkeypatch.chdir(folder)
                return 0, ""
            case ["export", *settings]:
                self.export(**dict(setting.split("=", 1) for setting in settings))
                return 0, ""
            case ["lastro", "console", *_] as words:
                return _visit_console(words)
            case ["lastro", *arguments] if self._in_process and not _needs_shell(line):
                result = CliRunner().invoke(lastro, arguments, catch_exceptions=False)
                return result.exit_code, result.output
        return self.start("bash", "-e", "-o", "pipefail", "-c", line)

    def start(self, *command):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        return done.returncode, done.stdout

    def _on_loopback(self, line):
        unknown = set(_ADDRESS.findall(line)) - self.stand_ins.keys()
        assert not unknown, f"No server of the tests stands in for {unknown}"
        return _ADDRESS.sub(lambda shown: self.stand_ins[shown[0]], line)


def _needs_shell(line):
    outside_quotes = re.sub(r"""'[^']*'|"[^"$`]*"|\s#.*""", "", line)
    return _SHELL_SYNTAX.search(outside_quotes) is not None


def _visit_console(words):
    """Open the address that it prints, and press Ctrl-C."""
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        printed = ""
        try:
            for line in process.stdout:
                printed += line
                if address := re.search(r"http://127\.0\.0\.1:\S+", line):
                    httpx.get(address[0], follow_redirects=True, trust_env=False, timeout=60).raise_for_status()
                    break
        finally:
            process.send_signal(signal.SIGINT)
        printed += process.stdout.read()
    return process.returncode, printed
