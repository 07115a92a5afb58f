"""The spreadsheet in which a person fixes invalid rows: writing it, and reading it back."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.files import open_table, writing
from lastro.lake import disk, raw, rejects
from lastro.lake.folders import Lake
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Location, Message, os_error, reworded
from lastro.pipeline.spec import FileSettings
from lastro.rules import sql

ID, REASONS = "_reject", "_reasons"


@dataclass(frozen=True)
class SheetRow:
    place: Location
    load: int
    line: int
    cells: dict[str, str]
    native: frozenset[str]
    is_typed: bool = False  # by a person, cell by cell, with no spreadsheet to respell it

    def respelled(self, by_lower_case: Mapping[str, str]) -> "SheetRow":
        spelled = {label: by_lower_case.get(label.lower(), label) for label in self.cells}
        cells = {spelled[label]: text for label, text in self.cells.items()}
        return replace(self, cells=cells, native=frozenset(spelled.get(label, label) for label in self.native))


def export(
    lake: Lake, publication: Publication, selection: rejects.Selection, target: Path, *, semicolons: bool
) -> int:
    """Says how many rows it wrote."""
    require_fit(target)
    chosen = rejects.selected(lake, publication, selection)
    with DuckDB() as engine:
        total = rejects.count(engine, chosen)
        write(engine, _sheet(engine, chosen), total, target, publication.table, semicolons=semicolons)
    return total


def require_fit(target: Path) -> None:
    if target.suffix.lower() not in (".xlsx", ".csv"):
        raise LastroError(Message("sheet.kind", path=str(target)))
    if target.exists() and not _is_ours(target):
        raise LastroError(Message("sheet.would_overwrite", path=str(target)))


def write(engine: DuckDB, rows: exp.Select, total: int, target: Path, title: str, *, semicolons: bool) -> None:
    try:
        with disk.replacing(target) as draft:
            if target.suffix.lower() == ".csv":
                writing.write_csv(engine, rows, draft, decimal_comma=semicolons)
            else:
                writing.require_room(total)
                writing.write_workbook(engine, rows, draft, title, as_text=True)
            if target.exists() and target.read_bytes() != draft.read_bytes():  # it may hold edits not yet resubmitted
                shutil.copyfile(target, earlier_export(target))
    except OSError as error:
        raise os_error(error, target) from None


def earlier_export(target: Path) -> Path:
    return target.with_name(f"{target.stem}.previous{target.suffix}")


def _is_ours(path: Path) -> bool:
    with suppress(LastroError):
        return ID in open_table(path, FileSettings(header_line=1)).headers
    return path.stat().st_size == 0


def _sheet(engine: DuckDB, chosen: exp.Select) -> exp.Select:
    shapes = sql.select([sql.template("MAP_KEYS(raw)")], chosen).group_by(sql.literal(1))
    found = engine.fetch(shapes.order_by(sql.template("MIN((load, line))")))
    spellings: dict[str, list[str]] = {}  # loads share a column where their headers differ only in case
    for header in sorted(
        dict.fromkeys(key for (keys,) in found for key in keys), key=lambda name: name == raw.WHOLE_LINE
    ):
        spellings.setdefault(header.lower(), []).append(header)
    cells = []
    for headers in spellings.values():
        values = [sql.template("MAP_EXTRACT_VALUE(raw, :header)", header=header) for header in headers]
        cells.append(sql.named(sql.coalesce(values), headers[0]))
    columns = [sql.named(sql.column("id"), ID), sql.named(_reasons(engine, chosen), REASONS), *cells]
    return sql.select(columns, chosen).order_by(sql.column("load", "source"), sql.column("line", "source"))


def _reasons(engine: DuckDB, chosen: exp.Select) -> exp.Expr:
    """In the reader's language. Reading the sheet back ignores them."""
    stored = sql.template("UNNEST(LIST_TRANSFORM(reasons, LAMBDA r: r['message']))")
    texts = [text for (text,) in engine.fetch(sql.select([stored], chosen).distinct())]
    old, new = (exp.Array(expressions=list(map(sql.literal, ["", *each]))) for each in (texts, map(reworded, texts)))
    shape = (
        "ARRAY_TO_STRING(LIST_TRANSFORM(reasons, LAMBDA r: "
        "r['rule'] || ': ' || LIST_EXTRACT(:new, LIST_POSITION(:old, r['message']))), '; ')"
    )
    return sql.template(shape, old=old, new=new)


def read(path: Path, source: str) -> Iterator[SheetRow]:
    table = open_table(path, FileSettings(header_line=1, footer_lines=0), expected=(ID, REASONS))
    # Only a CSV needs an apostrophe to keep a cell from being a formula.
    restore = str if table.layout().get("delimiter") is None else writing.rearmed
    headers = [restore(header) for header in table.headers]
    if ID not in headers:
        raise LastroError(Message("sheet.no_ids", column=ID), Location(str(path)))
    for row in (row for batch in table.batches() for row in batch.to_pylist()):
        place = Location(str(path), row["line"])
        if row["fault"]:
            raise LastroError(Message("verbatim", text=reworded(row["fault"])), place)
        cells = {header: restore(row[f"c{at}"] or "") for at, header in enumerate(headers) if header}
        identity = rejects.parse_id(cells[ID], source)
        if identity is None:
            raise LastroError(Message("sheet.bad_id", id=cells[ID]), place)
        if identity.source != source:
            raise LastroError(Message("sheet.other_table", id=cells[ID], table=source), place)
        native = frozenset(header for at, header in enumerate(headers) if at in table.native or row.get(f"n{at}"))
        yield SheetRow(
            place,
            identity.load,
            identity.line,
            {name: text for name, text in cells.items() if name not in (ID, REASONS)},
            native,
        )
