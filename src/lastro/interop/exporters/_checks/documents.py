"""The one document that each table gets, and those that an earlier export left behind."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from lastro.contract.model import Contract
from lastro.interop.exporters._checks.site import Site, Tool
from lastro.interop.finding import contracts_around
from lastro.interop.jobs import ExportJob
from lastro.interop.naming import numbered
from lastro.messages import Message


def documents(
    job: ExportJob, tool: Tool, write: Callable[[Site], str], mark: Callable[[Contract], str], signature: str
) -> str | dict[str, str]:
    """The text of the only table, unless `--out` is a folder.

    Every document holds the `signature`, and only a contract's own hold its `mark`.
    """
    tables = job.tables() or [job.only_table()]
    texts: dict[str, str] = {}
    for contract, table in tables:
        site = Site.of(job, tool, contract, table)
        is_shared = any(other.name == table.name and home is not contract for home, other in tables)
        stem = f"{Path(contract.location.path).name.split('.')[0]}.{table.name}" if is_shared else table.name
        texts[_free_name(stem, tool.suffix, texts)] = write(site)
        if table.columns:
            job.leave(Message("checks.no_types", tool=tool.name, table=table.name), table.location)
    is_folder = job.out is not None and (job.wants_folder or not job.out.suffix)
    if job.out is not None and job.table is None:
        others = {path: _text(path) for path in sorted(job.out.glob(f"*{tool.suffix}")) if path.name not in texts}
        job.leftovers += _leftovers(job, {path: text for path, text in others.items() if signature in text}, mark)
    return texts if is_folder or len(texts) > 1 else texts.popitem()[1]


def _leftovers(job: ExportJob, earlier: dict[Path, str], mark: Callable[[Contract], str]) -> list[Path]:
    """Of a table or a contract that is gone. Contracts that are exported apart may share the folder."""

    def of(contracts: Sequence[Contract]) -> list[Path]:
        return [path for path, text in earlier.items() if any(mark(each) in text for each in contracts)]

    ours = of(job.contracts)
    around = contracts_around(job.folders) if len(ours) < len(earlier) else None
    owned = earlier if around is None else of(around)
    return [path for path in earlier if path in ours or path not in owned]


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def _free_name(stem: str, suffix: str, taken: dict[str, str]) -> str:
    safe = re.sub(r"[^\w.-]+|^\.|^$", "_", stem)[:100]
    used = {name.casefold() for name in taken}
    return next(name + suffix for name in numbered(safe, "-") if (name + suffix).casefold() not in used)
