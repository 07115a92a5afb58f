"""SARIF 2.1.0, as GitHub code scanning reads it."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from lastro.report.findings import Entry, repository_path
from lastro.report.json_text import json_text

_LEVELS = {"broken": "error", "error": "error", "warning": "warning", "skipped": "note", "info": "note"}


def render(entries: Iterable[Entry], *, command: str) -> str:
    """What passed is left out, since code scanning opens an alert for every result."""
    shown = [entry for entry in entries if entry.level in _LEVELS]
    positions = {rule: at for at, rule in enumerate(dict.fromkeys(entry.rule for entry in shown))}
    run = {
        "tool": {
            "driver": {"name": "lastro", "version": version("lastro"), "rules": [_rule(r, command) for r in positions]}
        },
        "automationDetails": {"id": f"lastro/{command}/"},  # so that one command's upload does not close another's
        "invocations": [{"executionSuccessful": all(entry.level != "broken" for entry in shown)}],
        "results": [_result(entry, positions[entry.rule]) for entry in shown],
    }
    return json_text({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(rule: str, command: str) -> dict[str, Any]:
    text = {"text": f"lastro {command}: {rule}"}
    return {"id": rule, "shortDescription": {"text": rule}, "fullDescription": text, "help": text}


def _result(entry: Entry, rule_index: int) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": entry.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[entry.level],
        "message": {"text": entry.message.replace("](", "\\](") or entry.rule},  # `[text](uri)` would be a link
    }
    if entry.file:
        path = repository_path(entry.file)
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
        region = {"startLine": entry.line or 1}
        result["locations"] = [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}]
    return result
