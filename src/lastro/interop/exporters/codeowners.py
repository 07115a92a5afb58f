"""Lines for a CODEOWNERS file, by which a contract's owners and consumers review its changes."""

import re
from collections.abc import Iterator
from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.model import Contract, Element
from lastro.contract.yaml_loader import load_document
from lastro.interop.jobs import ExportJob
from lastro.messages import LastroError, Location, Message
from lastro.report.findings import repository_root

_BEGIN = "# BEGIN lastro: written by `lastro export --to codeowners`, which replaces this block"
_END = "# END lastro"
_HANDLE = r"@[A-Za-z0-9_][\w.-]*(?:/[A-Za-z0-9_][\w.-]*)*"
_REVIEWER = re.compile(rf"{_HANDLE}|[\w.+'-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", re.ASCII)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_HOMES = (".github", ".gitlab", "docs")  # where the file may be, apart from the root


def write(job: ExportJob) -> str:
    job.claim_all()
    root = _root(job)
    lines = dict(filter(None, (_line(job, contract, root) for contract in job.contracts)))
    existing = job.existing()
    text = _merged(existing or "", [_BEGIN, *sorted(lines.values()), _END], Location(str(job.out)))
    _list_overrides(job, text.split("\n"), list(lines))
    return text.replace("\n", "\r\n") if existing and job.out and b"\r\n" in job.out.read_bytes() else text


def _list_overrides(job: ExportJob, lines: list[str], names: list[str]) -> None:
    """The last line that matches a file wins, except that GitLab counts each `[Section]` apart."""
    end = lines.index(_END) + 1
    for number, line in enumerate(lines[end:], end + 1):
        if line.startswith(("[", "^[")):
            return
        if pattern := re.match(r"\s*((?:\\.|[^\s#!\\])(?:\\.|[^\s\\])*)", line):
            for name in filter(_matcher(pattern[1]).fullmatch, names):
                job.leave(Message("codeowners.overridden", name=name), Location(str(job.out), number))


def _matcher(pattern: str) -> re.Pattern[str]:
    """As in .gitignore, but `folder/*` stops at that folder's own files."""
    pieces = re.findall(r"\*\*/|\*+|\\?.", pattern.strip("/"))
    body = "".join(_WILDCARDS.get(piece, re.escape(piece[-1])) for piece in pieces)
    start = "" if "/" in pattern.rstrip("/") else "(?:.*/)?"
    return re.compile(start + body + ("/.*" if pattern.endswith("/") else "" if pattern.endswith("/*") else "(?:/.*)?"))


def _root(job: ExportJob) -> Path:
    start = job.out.resolve().parent if job.out else Path.cwd().resolve()
    return repository_root(start) or (start.parent if job.out and start.name in _HOMES else start)


def _line(job: ExportJob, contract: Contract, root: Path) -> tuple[str, str] | None:
    """The contract's path from the root, and its line."""
    given = Path(contract.location.path)
    path = given.parent.resolve() / given.name
    if not path.is_relative_to(root) or not (name := path.relative_to(root).as_posix()).isprintable():
        job.leave(Message("codeowners.no_path", root=str(root)), Location(str(given)))
        return None
    reviewers: dict[str, str] = {}
    for names, location in (*_owners(contract), *_consumers(contract)):
        usable = [name for name in names if _REVIEWER.fullmatch(name)]
        reviewers |= {name.lower(): name for name in usable if name.lower() not in reviewers}
        if not usable:
            job.leave(Message("codeowners.no_handle", name=names[0]), location)
    if not reviewers:  # a line with no names would take the file from whoever owns it now
        job.leave(Message("codeowners.nobody"), Location(str(given)))
        return None
    return name, " ".join(["/" + re.sub(r"[\\ *?\[\]#]", r"\\\g<0>", name), *reviewers.values()])


def _owners(contract: Contract) -> Iterator[tuple[list[str], Location]]:
    if contract.owner:
        yield [contract.owner.strip()], contract.location
    if contract.sources:  # an event schema, which has no team
        return
    root = load_document(Path(contract.location.path))
    team = root.get("team") or root.get("stakeholders")
    members = team.get("members") if team and isinstance(team.value, dict) else team
    for member in members.one_or_many() if members else ():
        is_owner = any("owner" in role.lower() for role in _texts(member, "role"))
        names = _texts(member, "username", "name")
        if is_owner and names and not _texts(member, "dateOut") and names[0] != contract.owner:
            yield names, member.location


def _consumers(holder: Contract | Element) -> Iterator[tuple[list[str], Location]]:
    listed = holder.custom.get("consumers")
    for entry in listed.one_or_many() if listed else ():
        if names := _texts(entry, "name", "contact") or [text for text in [entry.written.strip()] if text]:
            yield names, entry.location
    for part in holder.tables if isinstance(holder, Contract) else holder.columns:
        yield from _consumers(part)


def _texts(node: Node, *keys: str) -> list[str]:
    given = filter(None, map(node.get, keys)) if isinstance(node.value, dict) else ()
    return [text for each in given for item in each.one_or_many() if (text := item.written.strip())]


def _merged(existing: str, block: list[str], location: Location) -> str:
    """A new block goes last, since the last line that matches a file wins."""
    lines = existing.removesuffix("\n").split("\n") if existing else []
    begins = [at for at, line in enumerate(lines) if line.startswith("# BEGIN lastro")]
    ends = [at for at, line in enumerate(lines) if line.strip() == _END]
    if not (begins or ends):
        return "\n".join([*lines, *[""] * bool(lines and lines[-1]), *block, ""])
    if len(begins) != 1 or len(ends) != 1 or ends < begins:
        raise LastroError(Message("codeowners.torn"), location)
    return "\n".join([*lines[: begins[0]], *block, *lines[ends[0] + 1 :], ""])
