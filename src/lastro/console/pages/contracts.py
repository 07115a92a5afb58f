from contextlib import suppress

from fastapi import APIRouter, Request, Response

from lastro.console.errors import NotFoundError
from lastro.console.project import Project
from lastro.console.web import TheProject, page, url
from lastro.contract.yaml_loader import load_document
from lastro.interop.catalog import Catalog, Reports
from lastro.messages import LastroError, Message
from lastro.report.catalog import Links, Report

router = APIRouter()


class _Links(Links):
    def __init__(self, project: Project) -> None:
        self._tables = {name.lower(): name for name in project.publications}

    def contract(self, file: str) -> str:
        return url("contracts", "view", file=file)

    def table(self, name: str) -> str | None:
        return url("data", "silver", self._tables[name.lower()]) if name.lower() in self._tables else None

    def run(self, run: str) -> str:
        return url("runs", run)

    def report(self, report: Report) -> str:
        return url("contracts", "reports", report.tenant, report.name)


@router.get("/contracts")
def contracts(request: Request, project: TheProject) -> Response:
    catalog = Catalog(project.contents.pipelines, project.lake, _reports(project))
    entries = [catalog.entry(*each, with_history=False) for each in project.contents.contracts.items()]
    return page(request, "contracts/list.html", entries=entries, broken=project.contents.broken, links=_Links(project))


@router.get("/contracts/view")
def contract(request: Request, project: TheProject, file: str) -> Response:
    if file not in project.contents.contracts:
        raise project.contents.broken.get(file) or NotFoundError(Message("file.missing", path=file))
    catalog = Catalog(project.contents.pipelines, project.lake, _reports(project))
    entry = catalog.entry(file, project.contents.contracts[file])
    return page(request, "contracts/contract.html", entry=entry, links=_Links(project))


@router.get("/contracts/reports")
def reports(request: Request, project: TheProject) -> Response:
    return page(request, "contracts/reports.html", reports=_reports(project).latest(), links=_Links(project))


@router.get("/contracts/reports/{tenant}/{name}")
def report(request: Request, project: TheProject, tenant: str, name: str) -> Response:
    kept = _reports(project)
    if (found := kept.in_words(tenant, name)) is None:
        raise NotFoundError(Message("console.no_report"))
    return page(request, "contracts/report.html", report=found, others=list(kept.recent(tenant)), links=_Links(project))


def _reports(project: Project) -> Reports:
    """In the lake, unless lastro.yaml names a folder of the project."""
    with suppress(LastroError):
        setting = load_document(project.path("lastro.yaml")).need("reports")
        folder = project.path((setting.need("path") if isinstance(setting.value, dict) else setting).text())
        if folder.is_dir():
            return Reports(folder)
    return Reports(project.lake.root)
