"""The folder and the lake that a console shows. Every path that comes from a page goes through here."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lastro.console.errors import NotFoundError, RefusedError
from lastro.contract.loading import read_contract
from lastro.contract.model import Contract
from lastro.contract.yaml_loader import load_document
from lastro.lake import run_log, silver
from lastro.lake.folders import Lake
from lastro.lake.publication import Publication
from lastro.lake.targets import target_of
from lastro.linting.discovery import files_under
from lastro.messages import LastroError, Message
from lastro.pipeline.reader import is_pipeline, load_pipeline, plain_pipeline, read_pipeline
from lastro.pipeline.spec import Pipeline
from lastro.results.run import RunResult


@dataclass(frozen=True)
class Contents:
    """Each by its path from the project's folder."""

    pipelines: dict[str, Pipeline]
    contracts: dict[str, Contract]
    broken: dict[str, LastroError]


class Project:
    """Made anew for each request, since the files may change at any time."""

    def __init__(self, root: Path, lake: Path) -> None:
        self.root = root.resolve()
        self.lake = Lake(lake.resolve())

    def path(self, given: str | Path, *, beside: Path | None = None) -> Path:
        """The real path, links followed, if it is in the project. It need not exist.

        It is taken from the project's folder, or from that of the file `beside`. Hidden files, such as `.env` and
        those of `.git`, are refused, and so are the lake's.
        """
        try:
            real = ((beside.parent if beside else self.root) / given).resolve()
        except (OSError, ValueError, RuntimeError):  # a NUL, or links in a loop
            raise RefusedError(Message("console.outside", path=str(given))) from None
        is_in_lake = real.is_relative_to(self.lake.root) and not self.root.is_relative_to(self.lake.root)
        is_inside = real.is_relative_to(self.root) and not is_in_lake
        if not is_inside or any(part.startswith(".") for part in real.relative_to(self.root).parts):
            raise RefusedError(Message("console.outside", path=str(given)))
        return real

    def name_of(self, path: Path) -> str:
        """How a page names a file."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    @cached_property
    def contents(self) -> Contents:
        found = Contents({}, {}, {})
        for path in files_under(self.root, load_document, skip=self.lake.root):
            name = self.name_of(path)
            try:
                root = load_document(self.path(path))
                if is_pipeline(root) or ".pipeline." in path.name:
                    self.path(root.need("contract").text(), beside=path)
                    found.pipelines[name] = read_pipeline(root)
                else:
                    found.contracts[name] = read_contract(root)
            except LastroError as error:
                found.broken[name] = error
        return found

    def pipeline(self, name: str) -> Pipeline:
        """By its file, or by that of a contract."""
        if name in self.contents.broken:
            raise self.contents.broken[name]
        if name not in (*self.contents.pipelines, *self.contents.contracts):
            raise NotFoundError(Message("file.missing", path=name))
        return load_pipeline(self.path(name))

    def table_of(self, pipeline: Pipeline) -> str:
        """Its name in the lake."""
        return target_of(self.lake, pipeline).table

    def maker_of(self, table: str) -> Pipeline | None:
        """The pipeline that makes this table of the lake, or the bare contract if that is what ran on it."""
        current = self.publications.get(table)
        last = current.result if current else next(iter(self.runs(table, limit=1)), None)
        used = self.name_of((self.lake.root / last.pipeline).resolve()) if last and last.pipeline else ""
        makers = sorted(self.contents.pipelines.values(), key=lambda each: self.name_of(each.path) != used)
        if contract := self.contents.contracts.get(used):
            makers += [plain_pipeline(contract, each.name) for each in contract.tables if each.columns]
        return next((each for each in makers if self.table_of(each) == table), None)

    def require_maker(self, table: str) -> Pipeline:
        if (pipeline := self.maker_of(table)) is None:
            for error in self.contents.broken.values():
                raise error
            raise NotFoundError(Message("console.no_pipeline", table=table))
        return pipeline

    @cached_property
    def publications(self) -> dict[str, Publication]:
        return {each.table: each for each in silver.published(self.lake)}

    def publication(self, table: str) -> Publication:
        if table not in self.publications:
            raise NotFoundError(Message("lake.nothing_published", table=table))
        return self.publications[table]

    def runs(self, table: str | None = None, *, limit: int | None = None) -> list[RunResult]:
        """The newest first."""
        return run_log.runs(self.lake, table=table, limit=limit) if self.lake.exists else []
