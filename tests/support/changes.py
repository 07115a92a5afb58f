"""Two versions of a contract, and real git repositories, for the tests of `diff`."""

import json
import os
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest

import lastro
from support import write
from support.checking import column, table

TODAY = date(2026, 6, 1)
VALOR = column("valor", "number", "decimal(12,2)", required=True)


def document(*columns, **more):
    head = {"apiVersion": "v3.2.0", "kind": "DataContract", "id": "shop", "version": "1.0.0", "status": "active"}
    return head | {"schema": [table(column("id", "string"), *columns, name="vendas")]} | more


def save(path, content):
    return write(path, json.dumps(content, indent=1).encode())


def custom(**properties):
    return {"customProperties": [{"property": key, "value": value} for key, value in properties.items()]}


def levels(**values):
    return {"slaProperties": [{"property": key, "value": value} for key, value in values.items()]}


def compared(old, new, **options):
    return lastro.diff(save("old/c.json", old), save("new/c.json", new), today=TODAY, **options)


def rules(result):
    """Without the reminder to raise the version."""
    return [change.rule for change in result.changes if change.rule != "version-bump"]


def git(*arguments, day=None, cwd=None):
    if shutil.which("git") is None:
        pytest.skip("needs git")
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    if day:
        environment["GIT_COMMITTER_DATE"] = f"{day}T12:00:00Z"
    command = ["git", "-c", "user.name=Ana", "-c", "user.email=ana@example.com", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, check=True, capture_output=True, text=True).stdout.strip()


def commit(day=None, cwd="."):
    if not Path(cwd, ".git").exists():
        git("init", "-b", "main", cwd=cwd)
    git("add", ".", cwd=cwd)
    git("commit", "--allow-empty", "-m", "Change", day=day, cwd=cwd)
    return git("rev-parse", "HEAD", cwd=cwd)


def line_with(path, text):
    return next(at for at, line in enumerate(Path(path).read_text().splitlines(), 1) if text in line)
