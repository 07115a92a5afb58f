"""`export`: contracts in another tool's format, with the rules that it cannot express."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType

from lastro.interop import exporters
from lastro.interop.finding import contracts_in
from lastro.interop.formats import format_module
from lastro.interop.jobs import ExportJob
from lastro.interop.saving import ended, names_folder, save
from lastro.messages import LANGUAGES, LastroError, Location, Message, speaking
from lastro.results.exchange import Document, ExchangeResult


def export(
    *paths: str | Path,
    to: str,
    out: str | Path | None = None,
    check: bool = False,
    table: str | None = None,
    server: str | None = None,
    dialect: str | None = None,
    lake: Path | None = None,
    options: Mapping[str, str] | None = None,
) -> ExchangeResult:
    flags = {"table": table, "server": server, "dialect": dialect}
    module = format_module(exporters, to, flags, options or {})
    if check and out is None:
        raise LastroError(Message("export.check_needs_out"))
    wants_folder, out = names_folder(out), None if out is None else Path(out)
    contracts = tuple(contracts_in([Path(path) for path in paths], out))
    job = ExportJob(
        format=to, contracts=contracts, out=out, table=table, server=server, dialect=dialect, lake=lake,
        options=options or {}, wants_folder=wants_folder, folders=list(filter(Path.is_dir, map(Path, paths))),
    )  # fmt: skip
    made: str | Mapping[str, str] = module.write(job)
    for notice in (notice for contract in contracts for notice in contract.notices):
        job.leave(notice.message, notice.location)
    if wants_folder and isinstance(made, str):
        raise LastroError(Message("export.one_file", format=to, out=str(out)))
    for path in () if check else job.leftovers:
        job.leave(Message("exchange.leftover", path=path.name), Location(str(path)))
    losses = tuple(job.losses())
    texts = _by_name(made)
    if out is None:
        if len(texts) != 1:
            raise LastroError(Message("export.needs_out", format=to, count=len(texts)))
        return ExchangeResult(to, tuple(map(Document, texts.values())), losses)
    if check and getattr(module, "IS_TRANSLATED", False) and not _is_current(job, texts):
        texts = next((each for each in _in_each_language(module, job) if _is_current(job, each)), texts)
    for name in texts:
        _guard(job, out, name)
    documents = [_settle(job, out, name, text, check) for name, text in texts.items()]
    documents += [Document("", str(path), "leftover") for path in job.leftovers if check]
    return ExchangeResult(to, tuple(documents), losses)


def _by_name(made: str | Mapping[str, str]) -> dict[str, str]:
    """Each file's text, by its name under `--out`, which is empty for `--out` itself."""
    return {name: ended(text) for name, text in ({"": made} if isinstance(made, str) else made).items()}


def _in_each_language(module: ModuleType, job: ExportJob) -> Iterator[dict[str, str]]:
    """A page is up to date in whichever language it was written."""
    for language in LANGUAGES:
        with speaking(language):
            made = module.write(job)
        yield _by_name(made)


def _is_current(job: ExportJob, texts: Mapping[str, str]) -> bool:
    """Git may have changed the line ends."""
    return all(job.existing(name) == text.replace("\r\n", "\n") for name, text in texts.items())


def _guard(job: ExportJob, out: Path, name: str) -> None:
    """A file's name may come from a contract, and so from anyone."""
    path = out / name
    if not Path(os.path.normpath(path.absolute())).is_relative_to(os.path.normpath(out.absolute())):
        raise LastroError(Message("export.outside", name=name, out=str(out)))
    if job.contract_at(path):
        raise LastroError(Message("export.onto_source"), Location(str(path)))


def _settle(job: ExportJob, out: Path, name: str, text: str, check: bool) -> Document:
    path = out / name
    if _is_current(job, {name: text}):
        return Document(text, str(path), "unchanged")
    if check:
        return Document(text, str(path), "outdated" if path.exists() else "missing")
    save(path, text)
    return Document(text, str(path), "written")
