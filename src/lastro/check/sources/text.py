"""CSV, JSON and workbooks, read and parsed exactly as `run` does it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from lastro.check.binding import field_of
from lastro.check.dataset import WHOLE_LINE
from lastro.check.sources.embedded import Embedded
from lastro.check.sources.source import Source
from lastro.contract.model import Table
from lastro.contract.types import STRING
from lastro.engines.duckdb_sql import read_parquet
from lastro.files import open_table
from lastro.files.survey import AmbiguousError
from lastro.files.typed import TypedTable, bind
from lastro.messages import LastroError, Location, Message, Notice
from lastro.pipeline import names
from lastro.pipeline.fields import Expected, Field
from lastro.pipeline.spec import ColumnSteps, FileSettings, Locale
from lastro.pipeline.steps import chained
from lastro.rules import sql
from lastro.rules.parsing import Spelling

_OUR_ENDINGS = (names.LINE, names.FILE, names.FAULT, names.DOUBT, names.OMITTED, names.text(""), names.broken(""))


def open_text(
    embedded: Embedded,
    files: Mapping[Path, str],
    table: Table,
    label: str,
    settings: FileSettings,
    locale: Locale | None,
) -> Source:
    """`files` gives each file the name that a report calls it. Each is parsed once, into a scratch file."""
    declared = declared_fields(table)
    expected = Expected(declared)
    staged: list[Path] = []
    notices: list[Notice] = []
    found: dict[str, list[str]] = {}  # the files that have each column
    for path, name in files.items():
        text = open_table(path, settings, name=name, expected=expected)
        positions = bind(declared, text.headers, name)
        others = other_headers(text.headers, positions, declared)
        fields = [*declared, *plain_fields(others, text.headers, table.location)]
        staged.append(_stage(embedded, TypedTable(embedded.engine, text, fields, name, locale=locale), fields, name))
        notices += [Notice(note, Location(name)) for note in text.set_aside() if note.id != "aside.blank"]
        notices += nameless(others, text.headers, name)
        for field in fields:
            if field.name in positions or not field.column:
                found.setdefault(field.name, []).append(name)
    notices += lacking_columns(declared, found, list(files.values()))
    embedded.allow(staged)
    annotated = embedded.view(sql.select([exp.Star()], read_parquet(staged, union_by_name=len(staged) > 1)))
    shown = {name.lower(): name for name in found}.values()
    view = embedded.view(sql.select(map(sql.column, shown or [names.LINE]), annotated), table.stored_name)
    return Source(
        engine=embedded.engine,
        store="text",
        label=label,
        table=view,
        columns=embedded.engine.columns(view) if shown else [],
        annotated=annotated,
        notices=notices,
    )


def declared_fields(table: Table) -> list[Field]:
    fields: dict[str, Field] = {}
    for column in table.columns:
        fields.setdefault(column.stored_name.lower(), replace(field_of(column), name=column.stored_name))
    return list(fields.values())


def other_headers(headers: Sequence[str], positions: Mapping[str, int], declared: Sequence[Field]) -> dict[int, bool]:
    """The position of each column that the contract lacks, and whether SQL can call it by its header."""
    taken = [*(header.lower() for header in headers), *(field.name.lower() for field in declared)]
    read = set(positions.values())
    return {
        at: bool(header.strip()) and taken.count(header.lower()) == 1 and not header.endswith(_OUR_ENDINGS)
        for at, header in enumerate(headers)
        if at not in read
    }


def plain_fields(others: Mapping[int, bool], headers: Sequence[str], location: Location) -> list[Field]:
    named = [headers[at] for at, is_named in others.items() if is_named]
    return [Field(header, (header,), STRING, ColumnSteps(location), Spelling()) for header in named]


def nameless(others: Mapping[int, bool], headers: Sequence[str], file: str) -> list[Notice]:
    return [
        Notice(Message("source.odd_header", position=at + 1, header=headers[at]), Location(file))
        for at, is_named in others.items()
        if not is_named
    ]


def lacking_columns(declared: Sequence[Field], found: Mapping[str, list[str]], files: list[str]) -> Iterator[Notice]:
    for field in declared:
        having = set(found.get(field.name, files))
        if lacking := [name for name in files if name not in having]:
            message = Message("source.column_in_some", column=field.name, files=len(lacking), of=len(files))
            yield Notice(message, Location(lacking[0]))


def _stage(embedded: Embedded, typed: TypedTable, fields: Sequence[Field], file: str) -> Path:
    columns = [
        *map(sql.column, (names.LINE, names.FAULT, WHOLE_LINE, names.DOUBT)),
        sql.named(sql.literal(file), names.FILE),
    ]
    for field in fields:
        columns.append(sql.column(field.name))
        if field.column:
            unparsed = sql.case([(sql.column(names.broken(field.name)), sql.column(names.text(field.name)))])
            columns.append(sql.named(unparsed, names.text(field.name)))
    path = embedded.new_path()
    try:
        for whole in (False, True):
            typed.settle(whole=whole)
            first, *rest = typed.steps()
            rows = chained([replace(first, columns=[*first.columns, sql.named(sql.column("raw"), WHOLE_LINE)]), *rest])
            query = sql.select((each.copy() for each in columns), rows)
            written = embedded.engine.write_parquet(query, path, group_rows=typed.group_rows, is_scratch=True)
            doubts = written["column_statistics"].get(f'"{names.DOUBT}"', {})
            if not written["count"] or doubts.get("max") in ("0", "false"):
                break
    except AmbiguousError as error:
        raise LastroError(Message("source.ambiguous", problem=error.message), error.location) from None
    return path
