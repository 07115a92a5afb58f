"""CSV read by Spark, as strictly as a local file.

Left to itself, Spark takes every file to have the first one's columns, pads or cuts a row that does not fit, and lets
an open quote swallow the rest of a file. So a first pass looks at each file's lines.
"""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from sqlglot import exp

from lastro.check.dataset import WHOLE_LINE
from lastro.check.sources.source import Source
from lastro.check.sources.spark_files import Reading
from lastro.check.sources.spark_headers import without_repeated_headers
from lastro.check.sources.text import declared_fields, lacking_columns, nameless, other_headers, plain_fields
from lastro.contract.model import Table
from lastro.contract.types import INTEGER, STRING, DataType
from lastro.engines.base import function
from lastro.files import survey
from lastro.files.typed import bind
from lastro.messages import LastroError, Location, Message, Notice
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.rules import regex, sql
from lastro.rules.parsing import Spelling, stays_text
from lastro.rules.primitives import matches

if TYPE_CHECKING:
    from lastro.engines.spark import Spark

_DELIMITERS = ",;\t|"
_ENCODINGS = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "ascii": "UTF-8", "iso8859-1": "ISO-8859-1"}


@dataclass(frozen=True)
class _Layout:
    headers: tuple[str, ...]
    delimiter: str
    has_line_breaks: bool  # inside quotes. Such a file cannot be split among tasks.


def open_csv(engine: Spark, paths: Sequence[str], table: Table, label: str, how: Reading) -> Source:
    declared, encoding = declared_fields(table), _encoding(how.encoding)
    groups = _layouts(engine, paths, how.delimiter, encoding)
    if not groups:
        raise LastroError(Message("spark.no_header", path=label))
    fields = {field.name.lower(): field for field in declared}
    positions: dict[_Layout, dict[str, int]] = {}
    notices: list[Notice] = []
    found: dict[str, list[str]] = {}  # the files that have each column
    for layout, files in groups.items():
        positions[layout] = bind(declared, layout.headers, files[0])
        others = other_headers(layout.headers, positions[layout], declared)
        for field in plain_fields(others, layout.headers, table.location):
            positions[layout][fields.setdefault(field.name.lower(), field).name] = layout.headers.index(field.name)
        notices += nameless(others, layout.headers, files[0])
        for name in positions[layout]:
            found.setdefault(name, []).extend(files)
    notices += lacking_columns(declared, found, [file for files in groups.values() for file in files])
    present = [field for field in fields.values() if field.name in found]
    parts = []
    for layout, files in groups.items():
        rows, set_aside = without_repeated_headers(engine, _cells(engine, layout, files, encoding), layout.headers)
        parts.append(_texts(rows, layout, present, positions[layout]))
        notices += set_aside
    texts = engine.view(exp.union(*parts, distinct=False) if parts[1:] else parts[0])
    annotated = engine.view(_typed(texts, present, _spellings(engine, texts, present, how, label)))
    view = engine.view(sql.select(map(sql.column, [field.name for field in present] or [names.LINE]), annotated))
    stated = {field.name: field.type for field in present if field.type.kind == "time"}  # which Spark keeps as text
    return Source(
        engine=engine,
        store="text",
        label=label,
        table=engine.called(view, table.stored_name, table.name),
        columns=[replace(each, type=stated.get(each.name, each.type)) for each in engine.columns(view) if present],
        annotated=annotated,
        notices=notices,
    )


def _encoding(name: str | None) -> str:
    try:
        return _ENCODINGS[codecs.lookup(name or "utf-8").name]
    except LookupError:
        raise LastroError(Message("spark.bad_encoding", encoding=name)) from None


def _layouts(engine: Spark, paths: Sequence[str], delimiter: str | None, encoding: str) -> dict[_Layout, list[str]]:
    """The files of each layout. What comes back of a file is its header and three counts."""
    facts = "_metadata.file_path AS file", "_metadata.file_block_start AS start", "monotonically_increasing_id() AS n"
    lines = engine.loaded(lambda reader: reader.text(list(paths), recursiveFileLookup=True).selectExpr("value", *facts))
    line, marks = sql.column("value"), regex.escape(delimiter or _DELIMITERS).replace("-", r"\-")
    is_odd = sql.template("""(LENGTH(:line) - LENGTH(REPLACE(:line, '"', ''))) % 2 = 1""", line=line)
    opens = matches(sql.template("""REPLACE(:line, '""', '')""", line=line), f'(?:^|[{marks}])"[^"]*$')
    order = sql.template("CASE WHEN start = 0 AND TRIM(:line) <> '' THEN n END", line=line)
    figures = [
        sql.column("file"),
        function("min_by", sql.cast(line, DataType("binary")), order),
        *map(sql.count_if, (is_odd, sql.all_of([is_odd, opens]), sql.negated(function("is_valid_utf8", line.copy())))),
    ]
    query = sql.select(figures, lines).group_by(sql.column("file"))
    groups: dict[_Layout, list[str]] = {}
    for address, header, odd, opened, foreign in sorted(engine.fetch(query), key=lambda row: row[0]):
        file = unquote(address)
        if foreign and encoding == "UTF-8":
            raise LastroError(Message("spark.not_utf8", path=file, lines=foreign))
        if opened and odd % 2:
            raise LastroError(Message("spark.open_quote", path=file))
        if header is not None:
            groups.setdefault(_layout(header.decode(encoding), delimiter, bool(opened), file), []).append(file)
    return groups


def _layout(header: str, delimiter: str | None, has_line_breaks: bool, file: str) -> _Layout:
    bare = re.sub('"[^"]*"', "", header)
    candidates = [delimiter] if delimiter else [mark for mark in _DELIMITERS if mark in bare] or [","]
    if candidates[1:] or len(candidates[0]) != 1:
        raise LastroError(Message("spark.which_delimiter", path=file))
    try:
        [headers] = csv.reader([header.removeprefix("\ufeff")], delimiter=candidates[0], strict=True)
    except csv.Error:
        raise LastroError(Message("spark.no_header", path=file)) from None
    return _Layout(tuple(headers), candidates[0], has_line_breaks)


def _cells(engine: Spark, layout: _Layout, files: Sequence[str], encoding: str) -> exp.Table:
    """Each cell as text and, in `raw`, the whole of a row that has too few or too many."""
    options = {
        "header": True,
        "enforceSchema": True,
        "sep": layout.delimiter.replace("\\", "\\\\"),
        "encoding": encoding,
        "escape": '"',
        "multiLine": layout.has_line_breaks,
        "unescapedQuoteHandling": "RAISE_ERROR",
        "mode": "PERMISSIVE",
        "columnNameOfCorruptRecord": "raw",
        "columnPruning": False,  # or only the cells that a query reads would be counted
    }
    schema = ", ".join([*(f"c{at} STRING" for at in range(len(layout.headers))), "raw STRING"])
    exact = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", file) for file in files]

    def read(reader: Any) -> Any:
        return reader.schema(schema).options(**options).csv(exact).selectExpr("*", "_metadata.file_path AS file")

    return engine.loaded(read)


def _texts(cells: exp.Table, layout: _Layout, fields: Sequence[Field], positions: dict[str, int]) -> exp.Select:
    # Spark refuses a query that reads `raw` alone, hence the first cell.
    is_faulty = sql.template("raw IS NOT NULL OR COALESCE(c0 <> c0, FALSE)")
    fault = sql.literal(str(Message("spark.ragged_row", cells=len(layout.headers))))
    columns = [
        sql.named(sql.cast(exp.Null(), INTEGER), names.LINE),
        sql.named(sql.column("file"), names.FILE),
        sql.named(sql.case([(is_faulty, fault)]), names.FAULT),
        sql.named(sql.case([(is_faulty, sql.column("raw"))]), WHOLE_LINE),
    ]
    for field in fields:
        cell = sql.column(f"c{positions[field.name]}") if field.name in positions else sql.cast(exp.Null(), STRING)
        columns.append(sql.named(sql.case([(sql.negated(is_faulty), cell)]), names.text(field.name)))
    filled = [sql.template("TRIM(:cell) <> ''", cell=sql.column(f"c{at}")) for at in range(len(layout.headers))]
    return sql.select(columns, cells, sql.any_of([*filled, is_faulty]))  # a row of empty cells is a blank line


def _spellings(
    engine: Spark, texts: exp.Table, fields: Sequence[Field], how: Reading, label: str
) -> dict[str, Spelling]:
    written = [(field, sql.column(names.text(field.name))) for field in fields if survey.is_undeclared(field)]
    tallies = {}
    if written:
        inner, outer = survey.tallying(written)
        [row] = engine.fetch(sql.select(outer, sql.select(inner, texts)))
        tallies = survey.tallies([field for field, _ in written], row)
    try:
        return survey.settle(fields, tallies, how.locale, label)
    except survey.AmbiguousError as error:
        raise LastroError(Message("source.ambiguous", problem=error.message), Location(label)) from None


def _typed(texts: exp.Table, fields: Sequence[Field], spellings: dict[str, Spelling]) -> exp.Select:
    values = [sql.named(field.parsed(spellings[field.name], False, None), field.name) for field in fields]
    columns: list[exp.Expr] = [sql.column(name) for name in (names.LINE, names.FILE, names.FAULT, WHOLE_LINE)]
    for field in fields:
        columns.append(sql.column(field.name))
        if not stays_text(field.type):
            unparsed = sql.case([(field.is_broken(), sql.column(names.text(field.name)))])
            columns.append(sql.named(unparsed, names.text(field.name)))
    return sql.select(columns, sql.select([exp.Star(), *values], texts))
