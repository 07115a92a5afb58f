"""Finds the contracts that `export` is given, and those that lie around them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lastro.contract.events.recognition import is_named_as_schema
from lastro.contract.loading import load_contract
from lastro.contract.model import Contract
from lastro.contract.yaml_loader import load_document
from lastro.linting.discovery import files_in
from lastro.messages import LastroError, Message
from lastro.pipeline.reader import is_pipeline
from lastro.report.findings import repository_root


def contracts_in(paths: Sequence[Path], out: Path | None) -> Iterator[Contract]:
    """In a folder, pipelines and the export's own earlier output are passed over, and so are event schemas beside
    contracts, which are often their exports."""
    seen: set[str] = set()
    for path in paths:
        files = [path]
        if path.is_dir():
            found = files_in([path], load_document, with_schemas=True)
            files = [file for file in found if not _is_output(file, path, out) and not _is_pipeline(file)]
            files = [file for file in files if not is_named_as_schema(file)] or files
            if not files:
                raise LastroError(Message("lint.nothing_found", path=str(path)))
        for file in files:
            if os.path.realpath(file) not in seen:
                seen.add(os.path.realpath(file))
                yield load_contract(file)


def contracts_around(folders: Sequence[Path]) -> list[Contract] | None:
    """All of the folders' git repositories. `None` when there is no telling: outside one, or if a file is broken."""
    roots = {repository_root(folder.resolve()) for folder in folders}
    if not roots or None in roots:
        return None
    try:
        files = files_in(list(filter(None, roots)), load_document, with_schemas=True)
        return [load_contract(file) for file in files if not _is_pipeline(file)]
    except LastroError:
        return None


def _is_output(file: Path, folder: Path, out: Path | None) -> bool:
    if out is None or folder.resolve().is_relative_to(out.resolve()):
        return False
    return file.resolve().parent.is_relative_to(out.resolve())


def _is_pipeline(file: Path) -> bool:
    return file.suffix.lower() in (".yaml", ".yml", ".json") and is_pipeline(load_document(file))
