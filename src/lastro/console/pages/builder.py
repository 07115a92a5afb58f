"""The builder and Publish. The page holds the draft's text, and sends it with each request."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel
from typing_extensions import TypedDict

from lastro.authoring import first_drafts, saving
from lastro.authoring.draft import ROLES, Draft, Role, Texts
from lastro.authoring.editing import TYPES, edited
from lastro.authoring.form import BOUNDS, Form
from lastro.authoring.joinable import joinable
from lastro.authoring.previewing import mistakes_in, previewed
from lastro.authoring.review import review
from lastro.console.cells import cell_of
from lastro.console.errors import NotFoundError
from lastro.console.plain_words import advice_on, in_plain_words
from lastro.console.project import Project
from lastro.console.web import TheJobs, TheProject, page, url
from lastro.interop.from_file import table_name
from lastro.lake.targets import source_of, target_of
from lastro.messages import LastroError, Message
from lastro.pipeline.reader import plain_pipeline
from lastro.pipeline.spec import Pipeline
from lastro.warehouse.entry import run

router = APIRouter(prefix="/builder")

_OF_THE_PREVIEW_ONLY = ("preview.too_slow", "preview.no_rows", "survey.ambiguous_number", "survey.ambiguous_date")
_EXPRESSION = re.compile(r"(check|drop)\.\d+\.text|column\.\d+\.derive|dedupe\.delete_when")
_ONLY_BLANK = ("form.empty", "form.no_match")


class _Texts(TypedDict):
    contract: str
    pipeline: str


class Sent(BaseModel):
    path: str
    texts: _Texts
    base: _Texts | None = None  # the text that the edits began from
    missing: list[Role] = []  # where that text is in no file
    field: str | None = None
    value: Any = None

    def draft(self, project: Project) -> Draft:
        project.path(self.path)
        return Draft(project.root / self.path, _texts(self.texts), project.path, project.lake.root)

    @property
    def start(self) -> Texts:
        return _texts(self.base or self.texts)

    @property
    def saved(self) -> Texts:
        return {role: text for role, text in self.start.items() if role not in self.missing}


def _texts(sent: _Texts) -> Texts:
    return {"contract": sent["contract"], "pipeline": sent["pipeline"]}


@router.get("")
def listing(request: Request, project: TheProject) -> Response:
    return _listing(request, project)


def _listing(request: Request, project: Project, problem: str | None = None) -> Response:
    pipelines = project.contents.pipelines
    made = {source_of(each) for each in pipelines.values()}
    promised = _promised(project)
    made |= project.publications.keys() - promised.keys()
    return page(
        request,
        "builder/list.html",
        status_code=400 if problem else 200,
        pipelines=[(name, each, project.publications.get(project.table_of(each))) for name, each in pipelines.items()],
        waiting=[name for name in project.lake.names("bronze") if name not in made],
        promised=promised,
        broken={name: _said(project, error) for name, error in project.contents.broken.items() if ".pipeline." in name},
        published=list(project.publications),
        given=request.query_params,
        problem=problem,
    )


def _promised(project: Project) -> dict[str, Pipeline]:
    """The tables that the project's contracts describe."""
    contracts = project.contents.contracts.values()
    bare = (plain_pipeline(each, table.name) for each in contracts for table in each.tables if table.columns)
    return {source_of(each): each for each in bare}


@router.get("/new")
def new(request: Request, project: TheProject, table: str, query: str | None = None) -> Response:
    place = (project.root, project.path, project.lake)
    if query is not None:
        try:
            draft = first_drafts.draft_from_query(table_name(project.root, table), query.replace("\r\n", "\n"), *place)
        except LastroError as error:
            return _listing(request, project, _said(project, error.message))
    elif (maker := project.maker_of(table)) and maker.has_file:
        return RedirectResponse(url("builder", "edit", pipeline=project.name_of(maker.path)), 303)
    elif bare := maker or _promised(project).get(table):
        return _editor(request, project, first_drafts.draft_for(bare, *place), ["pipeline"])
    elif table in project.lake.names("bronze"):
        draft = first_drafts.first_draft(table, *place)
    else:
        raise NotFoundError(Message("console.no_page"))
    return _editor(request, project, draft, ROLES)


@router.get("/edit")
def edit(request: Request, project: TheProject, pipeline: str) -> Response:
    project.path(pipeline)
    draft = saving.read_draft(project.root / pipeline, project.path, project.lake.root)
    return _editor(request, project, draft, [])


def _editor(request: Request, project: Project, draft: Draft, missing: Sequence[Role]) -> Response:
    state = {"path": project.name_of(draft.path), "base": draft.texts, "texts": draft.texts, "missing": missing}
    return page(request, "builder/edit.html", state=state, key=str(draft.path), **_form_context(project, Form(draft)))


def _form_context(project: Project, form: Form) -> dict[str, Any]:
    others = {name: columns for name, columns in joinable(project.publications).items() if name != form.table.name}
    return {"form": form, "joinable": others, "kinds": TYPES, "bounds": list(BOUNDS)}


def _html(request: Request, template: str, **context: Any) -> str:
    return bytes(page(request, f"builder/{template}.html", **context).body).decode()


def _said(project: Project, text: object) -> str:
    """With files named from the project's folder."""
    return in_plain_words(str(text).replace(f"{project.root}/", ""))


@router.post("/form")
def change(request: Request, project: TheProject, sent: Sent) -> dict[str, Any]:
    draft = sent.draft(project)
    draft = edited(draft, sent.start, sent.field, sent.value) if sent.field else draft
    form = Form(draft, replace(draft, texts=sent.start).trees())
    return {"texts": draft.texts, "html": _html(request, "form", **_form_context(project, form))}


@router.post("/preview")
def preview(request: Request, project: TheProject, sent: Sent) -> dict[str, Any]:
    draft = sent.draft(project)
    found, errors = previewed(draft)
    if found is None:
        return {"counts": None, "problems": _problems(project, draft, errors)}
    found = replace(found, warnings=[_said(project, warning) for warning in found.warnings])
    html = _html(request, "preview", preview=found, cell_of=cell_of, is_editable=draft.is_contract_editable)
    return {"counts": found.counts.to_dict(), "problems": [], "html": html, "sql": found.sql, "headers": found.headers}


def _problems(project: Project, draft: Draft, errors: list[LastroError]) -> list[dict[str, Any]]:
    try:
        form = Form(draft)
    except LastroError:
        form = None
    problems = []
    for error in errors:
        field, message = form.explained(error) if form else (None, error.message)
        text = _said(project, message if field else error)
        if form and field and field in form.slots and _EXPRESSION.fullmatch(field):
            text = " ".join([text, *advice_on(form.value(field))])
        blocks = error.message.id not in _OF_THE_PREVIEW_ONLY
        problems.append({"field": field, "message": text, "blocks": blocks, "is_blank": message.id in _ONLY_BLANK})
    return problems


def _ready(project: Project, sent: Sent) -> Draft:
    draft = sent.draft(project)
    for mistake in mistakes_in(draft):
        raise mistake
    saving.require_unchanged(draft, sent.saved)
    return draft


@router.post("/review")
def reviewed(request: Request, project: TheProject, sent: Sent) -> dict[str, str]:
    draft = _ready(project, sent)
    return {"html": _html(request, "review", review=review(draft, sent.saved), draft=draft)}


@router.post("/merge")
def merge(project: TheProject, sent: Sent) -> dict[str, Any]:
    on_disk, texts, clashes = saving.carried_over(sent.draft(project), sent.start)
    missing = [role for role in ROLES if role not in on_disk]
    return {"base": sent.start | on_disk, "texts": texts, "missing": missing, "clashes": clashes}


@router.post("/publish")
def publish(project: TheProject, jobs: TheJobs, sent: Sent) -> dict[str, Any]:
    draft = _ready(project, sent)
    pipeline = draft.pipeline()
    current = target_of(project.lake, pipeline).current
    takes_over = current is not None and (current.contract_id, current.pipeline) == (pipeline.contract.id, None)
    saving.save(draft, sent.saved)
    return jobs.start(
        Message("publish.running", table=pipeline.table.name),
        lambda progress: url("runs", run(draft.path, lake=draft.lake, rebuild=takes_over, progress=progress).run),
    )
