"""What a page's module needs: the project, the jobs, a template, and an upload."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from anyio import open_file
from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse

from lastro.console.advice import not_pending, with_buttons
from lastro.console.downloads import Downloads
from lastro.console.errors import TooLargeError
from lastro.console.jobs import Jobs
from lastro.console.project import Project
from lastro.messages import Language, Message, current_language, formats
from lastro.messages.catalogs import catalog
from lastro.report.templating import environment

UPLOAD_LIMIT = 2 * 10**9
PAGE_SIZE = 50


def _project(request: Request) -> Project:
    return Project(request.app.state.folder, request.app.state.lake)


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


async def _downloads(request: Request) -> Downloads:
    downloads: Downloads = request.app.state.downloads
    return downloads


TheDownloads = Annotated[Downloads, Depends(_downloads)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**9)]
TheProject = Annotated[Project, Depends(_project)]
TheJobs = Annotated[Jobs, Depends(_jobs)]


def url(*segments: object, **query: object) -> str:
    """`url("rejects", table, rule=rule)`, with each part escaped and what is empty left out."""
    given = {name: value for name, value in query.items() if value not in (None, "", False)}
    return "/" + "/".join(quote(str(each), safe="") for each in segments) + (f"?{urlencode(given)}" if given else "")


_TEMPLATES = environment(Path(__file__).with_name("templates"))
_TEMPLATES.globals.update(url=url, PAGE_SIZE=PAGE_SIZE, UPLOAD_LIMIT=UPLOAD_LIMIT)
_TEMPLATES.filters.update(with_buttons=with_buttons, not_pending=not_pending)


def compile_templates() -> None:
    for name in _TEMPLATES.list_templates(["html"]):
        _TEMPLATES.get_template(name)


def page(request: Request, template: str, /, *, status_code: int = 200, **context: Any) -> HTMLResponse:
    theme = request.cookies.get("lastro_theme")
    shell = {
        "theme": theme if theme in ("light", "dark") else None,
        "section": request.url.path.split("/")[1],
        "running": request.app.state.jobs.running(),
        "script_wording": _script_wording(current_language()),
    }
    return HTMLResponse(_TEMPLATES.get_template(template).render(shell | context), status_code)


@cache
def _script_wording(language: Language) -> dict[str, str]:
    return {name: wording for name, wording in catalog(language).items() if name.startswith("js.")}


async def receive_file(request: Request, target: Path, limit: int = UPLOAD_LIMIT) -> int:
    """Streams the body into a new file, and says its size. A file that did not arrive whole is removed."""
    too_large = TooLargeError(Message("console.too_large", limit=formats.size(limit)))
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async with await open_file(target, "xb") as file:
        try:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit:
                    raise too_large
                await file.write(chunk)
        except BaseException:
            file.wrapped.close()
            target.unlink()
            raise
    return size
