"""Holds JSON payloads to the whole of a JSON Schema, where other data is held to the table that it implies."""

import os
from collections.abc import Sequence

from lastro.check.failed_rows import Write
from lastro.check.payload_tally import Tally
from lastro.check.request import Request
from lastro.check.sources import paths
from lastro.check.sources.opener import ClashError, Opener
from lastro.contract.events.files import Held
from lastro.contract.json_schema import parse
from lastro.contract.model import Contract
from lastro.files.content import Content
from lastro.files.json_payloads import Payloads
from lastro.messages import LastroError, Message
from lastro.results.check import Check, TableSummary

_BINARY = (b"PAR1", b"Obj\x01", b"\xd0\xcf\x11\xe0")


def check_payloads(
    contract: Contract, request: Request, opener: Opener, write: Write | None
) -> list[tuple[TableSummary, list[Check]]]:
    """Nothing when the data is not JSON files."""
    given = [(table, data) for table in contract.tables if (data := request.data_for(contract, table))]
    found = [(table, data, _payloads(data, opener)) for table, data in given]
    files = [each for _, _, listed in found for each in listed]
    if not any(files):
        return []
    if not all(files):
        raise LastroError(Message("json.mixed_files"))
    if request.where is not None or request.windows:
        raise LastroError(Message("json.no_where"))
    schema = parse(contract.location.path, Held(contract.sources))
    outcomes = []
    for table in contract.tables:
        data, listed = next(((data, listed) for each, data, listed in found if each is table), ([], []))
        tally = Tally(table, schema, request, write)
        checks = tally.checks([each for each in listed if each])
        label = ", ".join(opener.secrets.hidden(os.fspath(each)) for each in data)
        outcomes.append((TableSummary(table.name, contract.location.path, label or None, tally.rows), checks))
    return outcomes


def _payloads(data: Sequence[object], opener: Opener) -> list[Payloads | None]:
    """`None` for what is no JSON file. What cannot be opened is left for the usual way to tell."""
    named = [os.fspath(each) for each in data if isinstance(each, str | os.PathLike)]
    try:
        files = opener.files_named(named) if len(named) == len(data) else {}
        opened = [
            None if path.is_dir() or paths.signature(path).startswith(_BINARY) else Payloads(Content.of(path, name))
            for path, name in files.items()
            if len(files) == 1 or path.stat().st_size
        ]
    except ClashError:
        raise
    except (LastroError, OSError):
        return [None]
    return [each if each and each.kind else None for each in opened] or [None]
