"""Drafts a contract and a pipeline from a data file."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.files.profile.census import Census
from lastro.files.profile.hints import snake_case
from lastro.interop.draft import DraftColumn, add_promises
from lastro.interop.draft_yaml import comment, contract_lines
from lastro.interop.inspection import Inspection, inspect_file
from lastro.interop.saving import check_free, write_new
from lastro.interop.yaml_text import flow, indented
from lastro.messages import LastroError, Location, Message
from lastro.pipeline.headers import normalised
from lastro.pipeline.spec import FileSettings, Locale
from lastro.results.inspect import ColumnProfile, InitResult
from lastro.rules import sql
from lastro.rules.parsing import NULL_MARKERS, stays_text

_NEVER_A_VALUE = re.compile(r"#\S+|\\N|NULL|null|\*{3,}")  # among the texts that may stand for no value
_HARMLESS = ("note.code", "note.leading_zeros", "note.no_values")  # said only in the draft
_PACKED = (".gz", ".zip")


@dataclass(frozen=True)
class _Column:
    draft: DraftColumn
    steps: dict[str, object]  # in the pipeline


@dataclass(frozen=True)
class FileDraft:
    contract: Sequence[str]  # its lines
    pipeline: Sequence[str]
    rows: int
    columns: int
    notes: Sequence[Message]


def table_name(path: Path, given: str | None = None) -> str:
    stem = Path(path.stem).stem if path.suffix.lower() in _PACKED else path.stem
    return snake_case(given or stem)[:100] or "data"


def init_from_file(
    path: Path,
    out: Path,
    settings: FileSettings,
    *,
    name: str | None = None,
    locale: tuple[str, Locale] | None = None,
    progress: Callable[[float], None] | None = None,
) -> InitResult:
    name = table_name(path, name)
    contract, pipeline = out / f"{name}.odcs.yaml", out / f"{name}.pipeline.yaml"
    check_free([contract, pipeline])
    draft = draft_from_file(path, name, path.name, relative_path(path, out), settings, locale, progress)
    write_new(contract, draft.contract)
    write_new(pipeline, draft.pipeline)
    return InitResult(contract, pipeline, draft.rows, draft.columns, draft.notes)


def draft_from_file(
    path: Path,
    name: str,
    label: str,
    source_path: str,
    settings: FileSettings,
    locale: tuple[str, Locale] | None = None,
    progress: Callable[[float], None] | None = None,
) -> FileDraft:
    """`label` is what the comments call the file, and `source_path` is where the pipeline looks for it."""
    inspection = inspect_file(path, settings, locale and locale[1], progress)
    result, table = inspection.result, inspection.table
    null_values = _null_values(result.columns, inspection.census)
    columns, notes = _columns(inspection, null_values)
    if not columns:
        raise LastroError(Message("init.no_columns"), Location(str(path)))
    drafts = [column.draft for column in columns]
    with DuckDB(columns=len(drafts)) as engine:
        engine.register_stream("data", table.schema, lambda: table.batches(progress=progress))
        sound = sql.select([exp.Star()], sql.table("data"), sql.is_null(sql.column("fault")))
        add_promises(drafts, engine, sound)

    source: dict[str, object] = {key: value for key, value in asdict(settings).items() if value is not None}
    if any(note.id == "aside.sheets" for note in result.set_aside):
        source["sheet"] = result.layout["sheet"]
    lines = [
        *comment(Message("draft.pipeline", source=label)),
        f"contract: {flow(name + '.odcs.yaml')}",
        "source:",
        *indented(_source_lines(source_path, source, inspection, locale and locale[0], null_values)),
        *(line for note in notes for line in comment(note)),
        *_column_lines(columns),
    ]
    contract = list(contract_lines(name, name, label, drafts))
    if result.faulty:
        notes.append(Message("note.faulty", count=result.faulty, line=result.first_faulty[0].line))
    if null_values:
        notes.append(Message("note.null_values", values=null_values))
    doubts = [
        Message("note.of_column", column=draft.name, note=note)
        for draft in drafts
        for note in draft.notes
        if note.id not in _HARMLESS
    ]
    return FileDraft(contract, lines, result.rows, len(drafts), [*result.set_aside, *notes, *doubts])


def relative_path(path: Path, out: Path) -> str:
    file = path.absolute().parent.resolve() / path.name
    try:
        relative = Path(os.path.relpath(file, out.resolve()))
    except ValueError:  # on another drive
        return file.as_posix()
    text = (file if relative.parts.count("..") > 2 else relative).as_posix()
    return f"./{text}" if text.startswith("~") else text


def _null_values(profiles: Sequence[ColumnProfile], census: Sequence[Census]) -> list[str]:
    found = set()
    for profile, column in zip(profiles, census, strict=True):
        texts = (text.strip(" ") for text in column.stand_ins)
        found |= {text for text in texts if _NEVER_A_VALUE.fullmatch(text) and not _is_null_already(text, profile)}
    return sorted(found)


def _is_null_already(text: str, profile: ColumnProfile) -> bool:
    return not stays_text(profile.type) and bool(re.fullmatch(NULL_MARKERS, text))


def _columns(inspection: Inspection, null_values: Sequence[str]) -> tuple[list[_Column], list[Message]]:
    """Also says which of the file's columns were left out."""
    headers = inspection.table.headers
    exact, loose = Counter(headers), Counter(map(normalised, headers))
    columns: list[_Column] = []
    notes, taken = [], set()
    for index, (profile, census) in enumerate(zip(inspection.result.columns, inspection.census, strict=True)):
        header = profile.header
        if not header.strip() and census.nulls == census.rows:
            continue
        if exact[header] > 1:
            notes.append(Message("note.repeated_header", header=header, position=index + 1))
            continue
        name = snake_case(header) or f"column_{index + 1}"
        while name in taken:
            name += f"_{index + 1}"
        taken.add(name)
        column = _column(name, index, profile, census, null_values)
        if normalised(name) != normalised(header) or loose[normalised(header)] > 1:
            column.steps["from"] = header
        columns.append(column)
    return columns, notes


def _column(name: str, index: int, profile: ColumnProfile, census: Census, null_values: Sequence[str]) -> _Column:
    is_text = stays_text(profile.type)
    nulls = [text for text in census.stand_ins if not is_text or text.strip(" ") in null_values]
    unknown = [text for text in nulls if text.strip(" ") not in null_values and not _is_null_already(text, profile)]
    steps: dict[str, object] = {
        "map": dict.fromkeys(unknown),
        "decimal_mark": profile.decimal_mark,
        "format": profile.formats[0] if len(profile.formats) == 1 else profile.formats,
    }
    text: exp.Expr = sql.column(f"c{index}")
    if nulls:
        text = sql.template("CASE WHEN :text IN (:nulls) THEN NULL ELSE :text END", text=text, nulls=nulls)
        census = replace(census, few=census.few and Counter({k: n for k, n in census.few.items() if k not in nulls}))
    notes = [*profile.notes, *([Message("note.stand_ins", values=unknown[:5])] if unknown else [])]
    draft = DraftColumn(name=name, type=profile.type, text=text, census=census, notes=notes)
    return _Column(draft, {key: value for key, value in steps.items() if value})


def _source_lines(
    path: str, settings: dict[str, object], inspection: Inspection, locale: str | None, null_values: Sequence[str]
) -> Iterator[str]:
    yield f"path: {flow(path)}"
    yield f"mode: append  # {Message('draft.mode')}"
    yield from (f"{key}: {flow(value)}" for key, value in settings.items())
    if inspection.result.layout["format"] not in ("parquet", "avro"):
        yield from comment(Message("draft.locale", reason=inspection.result.reasons["locale"]))
        yield f"locale: {flow(locale or inspection.result.locale)}"
    if null_values:
        yield f"null_values: {flow(null_values)}"


def _column_lines(columns: Sequence[_Column]) -> list[str]:
    lines = [f"{flow(column.draft.name)}: {flow(column.steps)}" for column in columns if column.steps]
    return ["columns:", *indented(lines)] if lines else []
