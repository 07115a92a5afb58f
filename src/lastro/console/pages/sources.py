"""Sources: upload a file, see how it will be read, and load it into Bronze."""

import secrets
import shutil
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response

from lastro.authoring import sources
from lastro.console.errors import NotFoundError
from lastro.console.project import Project
from lastro.console.web import TheJobs, TheProject, page, receive_file, url
from lastro.interop.from_file import table_name
from lastro.interop.inspection import inspect_file
from lastro.lake.targets import source_of
from lastro.messages import LastroError, Message
from lastro.pipeline.spec import Pipeline
from lastro.refine.session import Progress
from lastro.warehouse.entry import run

router = APIRouter(prefix="/sources")

_LOADS_SHOWN = 8
_ABANDONED_SECONDS = 24 * 3600
_waiting = TemporaryDirectory(prefix="lastro-uploads-")  # until a file is loaded, it is not in the project


@router.get("")
def listing(request: Request, project: TheProject, table: str = "") -> Response:
    tables = [
        {
            "name": name,
            "pipeline": (maker := _maker(project, name)) and project.name_of(maker.path),
            "has_form": maker and maker.has_file,
            "loads": list(islice(sources.deliveries(project.lake, name), _LOADS_SHOWN + 1)),
        }
        for name in project.lake.names("bronze")
    ]
    tables = sorted((each for each in tables if each["loads"]), key=lambda each: each["name"] != table)
    return page(request, "sources/list.html", tables=tables, most=_LOADS_SHOWN)


@router.post("/uploads")
async def upload(request: Request, name: str, table: str = "") -> dict[str, str]:
    file = Path(_waiting.name) / secrets.token_hex(8) / sources.safe_name(name)
    for folder in file.parent.parent.iterdir():
        if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
    file.parent.mkdir()
    await receive_file(request, file)
    return {"url": url("sources", "uploads", file.parent.name, table=table)}


@router.get("/uploads/{upload}")
def reading(request: Request, project: TheProject, upload: str, table: str = "") -> Response:
    file, given = _uploaded(upload), request.query_params
    table = _table(project, file, table)
    maker, result, problem = _maker(project, table), None, None
    try:
        settings = maker.source.settings if maker else sources.settings_from(given)
        result = inspect_file(file, settings, maker.source.locale if maker else None).result
    except LastroError as error:
        problem = str(error).replace(str(file), file.name)
    return page(
        request,
        "sources/reading.html",
        upload=upload,
        name=file.name,
        size=file.stat().st_size,
        table=table,
        tables=sorted(set(_known(project))),
        pipeline=maker and project.name_of(maker.path),
        is_watched=not maker or sources.watched_folder(maker, file.name, project.path),
        given=given,
        result=result,
        problem=problem,
    )


@router.post("/uploads/{upload}")
def load(project: TheProject, jobs: TheJobs, upload: str, given: Annotated[dict[str, str], Body()]) -> dict[str, Any]:
    file, settings = _uploaded(upload), sources.settings_from(given)
    table = _table(project, file, given.get("table", ""))
    maker = _maker(project, table)

    def work(progress: Progress) -> str:
        progress(str(Message("progress.copying", file=file.name)), None)
        if maker is None:
            sources.load_ahead(file, table, settings, project.root, project.path, project.lake)
            shutil.rmtree(file.parent)
            return url("sources", table=table)
        kept = sources.keep_for(file, maker, table, project.root, project.path, project.lake)
        result = run(maker.path, kept, lake=project.lake.root, table=maker.table.name, progress=progress)
        shutil.rmtree(file.parent)
        return url("runs", result.run)

    return jobs.start(Message("sources.loading", file=file.name), work)


def _uploaded(upload: str) -> Path:
    folder = Path(_waiting.name) / upload
    for file in folder.iterdir() if upload.isalnum() and folder.is_dir() else ():
        return file
    raise NotFoundError(Message("sources.upload_gone"))


def _known(project: Project) -> list[str]:
    return [*project.lake.names("bronze"), *map(source_of, project.contents.pipelines.values())]


def _table(project: Project, file: Path, given: str) -> str:
    """One that exists keeps its own spelling."""
    name = table_name(file, given)
    return next((each for each in _known(project) if each.lower() in (given.lower(), name)), name)


def _maker(project: Project, table: str) -> Pipeline | None:
    """With several major versions, the newest."""
    makers = [each for each in project.contents.pipelines.values() if source_of(each) == table]
    return max(makers, key=lambda each: each.contract.major or 0) if makers else project.maker_of(table)
