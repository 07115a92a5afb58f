"""The settings of a project's folder, as a container has them: its layout, and environment variables."""

import os
import re
from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.yaml_loader import load_document, parse_document
from lastro.dbt.manifest import PROJECT_FILE
from lastro.messages import LastroError, Location, Message

_DBT_SIGNS = (PROJECT_FILE, "models", "tests")
_BARE_VARIABLE = re.compile(r"[\[{,]\s*(?:[\w-]+:\s+)?(\$\{\w+\})")


def settings_document(path: Path) -> Node:
    """Explains the likeliest slip: `${VAR}` needs no quotes on a line of its own, and does inside braces."""
    try:
        return load_document(path)
    except LastroError as error:
        if error.location and error.location.line:
            lines = path.read_text("utf-8", "replace").split("\n")
            if found := _BARE_VARIABLE.search("".join(lines[error.location.line - 1 : error.location.line])):
                raise LastroError(Message("monitor.bare_variable", variable=found[1]), error.location) from None
        raise


def document_for(folder: Path) -> Node:
    """The folder's lastro.yaml if it has one, and otherwise the one that the environment amounts to."""
    if (folder / "lastro.yaml").exists():
        return settings_document(folder / "lastro.yaml")
    here = Location(str(folder))
    entries: dict[str, Node | None] = {
        "contracts": Node("contracts", here, written="contracts") if (folder / "contracts").is_dir() else None,
        "dbt": Node(".", here, written=".") if any((folder / sign).exists() for sign in _DBT_SIGNS) else None,
        "reports": _mapping({"path": _text("LASTRO_REPORTS"), "retention": _text("LASTRO_RETENTION")}, here),
        "webhook": _secret("LASTRO_WEBHOOK") or _secret("DATA_VALIDATION_WEBHOOK"),
        "notify": _text("LASTRO_NOTIFY"),
        "budget": _text("LASTRO_BUDGET"),
        "timeout": _text("LASTRO_TIMEOUT"),
        "server": _server(folder),
    }
    if entries["webhook"] and (kind := _text("LASTRO_WEBHOOK_KIND")):
        entries["webhook"] = _mapping({"url": entries["webhook"], "kind": kind}, entries["webhook"].location)
    if tenant := _text("LASTRO_TENANT"):
        entries["tenants"] = Node({tenant.written: Node({}, tenant.location)}, tenant.location)
    return _mapping(entries, here)


def _mapping(entries: dict[str, Node | None], location: Location) -> Node:
    return Node({key: node for key, node in entries.items() if node}, location)


def _text(variable: str) -> Node | None:
    value = os.environ.get(variable)
    return Node(value, Location(variable), variable, value) if value else None


def _secret(variable: str) -> Node | None:
    reference = f"${{{variable}}}"
    return Node(reference, Location(variable), variable, reference) if os.environ.get(variable) else None


def _server(folder: Path) -> Node | None:
    text = os.environ.get("LASTRO_SERVER")
    if not text:
        return None
    try:
        return parse_document(os.fsencode(text), str(folder / "LASTRO_SERVER"))  # its paths start from the folder
    except LastroError:  # the parser's words may quote a password
        raise LastroError(Message("monitor.bad_server_variable")) from None
