"""The console's catalog as one page that needs no server and no network. It holds counts, and never a row's values."""

import base64
import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from lastro.contract.model import Contract
from lastro.contract.references import resolve
from lastro.contract.yaml_loader import load_document
from lastro.interop.catalog import Catalog, Reports
from lastro.interop.jobs import ExportJob
from lastro.lake.folders import Lake
from lastro.linting.discovery import files_under
from lastro.messages import LastroError, Message
from lastro.pipeline.reader import is_pipeline, read_pipeline
from lastro.pipeline.spec import Pipeline
from lastro.report.catalog import Entry, Links, Report
from lastro.report.diagram import Box, Diagram, Link
from lastro.report.templating import STYLESHEET, TEMPLATES, environment
from lastro.rules.model import ForeignKeyRule

OPTIONS = ("reports",)
IS_TRANSLATED = True


class _Links(Links):
    def __init__(self, entries: list[Entry]) -> None:
        self._contracts: dict[str, str] = {}
        for entry in entries:
            address = "#contract-" + re.sub(r"[^\w.-]", "-", entry.file, flags=re.ASCII)
            while address in self._contracts.values():
                address += "_"
            self._contracts[entry.file] = address
        self._tables = {each.lake_name.lower(): e.file for e in entries for each in e.tables if each.lake_name}

    def contract(self, file: str) -> str | None:
        return self._contracts.get(file)

    def table(self, name: str) -> str | None:
        return self.contract(self._tables.get(name.lower(), ""))

    def run(self, run: str) -> None:
        return None

    def report(self, report: Report) -> None:
        return None


def write(job: ExportJob) -> str | dict[str, str]:
    job.claim_all()
    entries = sorted(_entries(job), key=lambda entry: (entry.title.casefold(), entry.file))
    links = _Links(entries)
    relationships = list(dict.fromkeys(_relationships(job, entries, links)))
    script, style = ((TEMPLATES / f"static_catalog.{kind}").read_text("utf-8") for kind in ("js", "css"))

    def around(entry: Entry) -> Diagram:
        address = links.contract(entry.file)
        return Diagram([link for link in relationships if address in (link.source.address, link.target.address)])

    template = environment().get_template("static_catalog.html")
    page = template.render(
        entries=entries,
        links=links,
        overview=Diagram(relationships),
        diagrams={entry.file: around(entry) for entry in entries},
        style=Markup(STYLESHEET.read_text("utf-8") + style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    is_file = job.out is None or (job.out.suffix.lower() in (".html", ".htm") and not job.wants_folder)
    return page if is_file else {"index.html": page}


def _entries(job: ExportJob) -> Iterator[Entry]:
    """Files are named from the current folder if it holds them all, so that the page shows no more of the disk."""
    paths = [Path(contract.location.path).resolve() for contract in job.contracts]
    common, here = Path(os.path.commonpath([path.parent for path in paths])), Path.cwd().resolve()
    root, lake = here if common.is_relative_to(here) else common, Lake((job.lake or Path("lake")).resolve())
    if "reports" in job.options and not Path(job.options["reports"]).is_dir():
        raise LastroError(Message("file.missing", path=job.options["reports"]))
    catalog = Catalog(_pipelines(root, lake), lake, Reports(Path(job.options.get("reports", lake.root))))
    for path, contract in zip(paths, job.contracts, strict=True):
        entry = catalog.entry(path.relative_to(root).as_posix(), contract)
        tables = [
            replace(each, lineage=replace(each.lineage, files=[_public(file) for file in each.lineage.files]))
            for each in entry.tables
        ]
        yield replace(entry, tables=tables)


def _public(address: str) -> str:
    """A URL may hold a login, or a signature in its query."""
    return re.sub(r"(?<=://).*@|\?.*", "", address) if "://" in address else address


def _pipelines(root: Path, lake: Lake) -> Mapping[str, Pipeline]:
    found = {}
    for path in files_under(root, load_document, skip=lake.root):
        with suppress(LastroError):  # `lint` tells of a file that cannot be read
            if is_pipeline(document := load_document(path)):
                found[path.relative_to(root).as_posix()] = read_pipeline(document)
    return found


def _relationships(job: ExportJob, entries: list[Entry], links: _Links) -> Iterator[Link]:
    known = {Path(entry.contract.location.path).resolve(): entry for entry in entries}

    def box(contract: Contract, table: str) -> Box:
        entry = known.get(Path(contract.location.path).resolve())
        return Box(table, contract.name or contract.id, links.contract(entry.file) if entry else None)

    for entry in entries:
        for rule in (rule for each in entry.tables for rule in each.rules if isinstance(rule, ForeignKeyRule)):
            with suppress(LastroError):  # it is still among the column's rules, in words
                targets = [resolve(reference, entry.contract, job.load) for reference in rule.targets]
                columns = ", ".join(".".join(column.name for column in each.path) for each in targets)
                parent = box(targets[0].contract, targets[0].table.name)
                yield Link(box(entry.contract, rule.table), parent, ", ".join(rule.needs), columns)
