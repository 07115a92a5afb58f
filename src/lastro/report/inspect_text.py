"""The results of `inspect` and `init` for a terminal."""

import shlex
from collections.abc import Iterator, Sequence

import click

from lastro.messages import Message
from lastro.report.terminal import aligned, dim, shortened, titled, visible
from lastro.results.inspect import InitResult, InspectResult

_COLUMNS_SHOWN = 8  # of the first rows
_NOTES_SHOWN = 12


def inspect_text(result: InspectResult) -> str:
    kind = result.layout["format"]
    summary = Message("inspect.summary", format=kind, rows=result.rows, columns=len(result.columns))
    found = {**result.layout, "locale": result.locale}
    settings = [[key, _setting(found[key]), dim(str(why))] for key, why in result.reasons.items()]
    sections = [
        [f"{click.style(visible(result.file), bold=True)}: {summary}", *aligned(settings, indent=2)],
        [visible(str(note)) for note in result.set_aside],
        _columns(result),
        [visible(str(Message("note.of_column", column=c.header, note=n))) for c in result.columns for n in c.notes],
        _first_rows(result),
        list(_faulty_rows(result)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _setting(value: object) -> str:
    return "-" if value is None else "tab" if value == "\t" else visible(str(value))


def _columns(result: InspectResult) -> list[str]:
    rows = []
    for column in result.columns:
        mark = [f'decimal_mark "{column.decimal_mark}"'] if column.decimal_mark else []
        rows.append([shortened(column.header), str(column.type), visible(", ".join([*mark, *column.formats]))])
    return titled((Message("inspect.column"), Message("inspect.type"), Message("inspect.spelling")), rows, indent=2)


def _first_rows(result: InspectResult) -> list[str]:
    def cut(cells: Sequence[str | None]) -> list[str]:
        return [shortened(cell or "", 24) for cell in cells[:_COLUMNS_SHOWN]] + ["…"] * (len(cells) > _COLUMNS_SHOWN)

    titles = [str(Message("inspect.line")), *cut([column.header for column in result.columns])]
    rows = [[str(line), *cut(cells)] for line, cells in result.first_rows.items()]
    return titled(titles, rows, right=[0], indent=2) if rows else []


def _faulty_rows(result: InspectResult) -> Iterator[str]:
    if result.faulty:
        yield click.style(str(Message("inspect.faulty", count=result.faulty)), fg="yellow")
        rows = [[str(row.line), visible(row.fault), dim(shortened(row.raw))] for row in result.first_faulty]
        yield from aligned(rows, right=[0], indent=2)


def init_text(result: InitResult) -> str:
    files = [str(path) for path in (result.contract, result.pipeline) if path]
    notes = list(result.notes[:_NOTES_SHOWN])
    if len(result.notes) > _NOTES_SHOWN:
        notes.append(Message("init.more_notes", count=len(result.notes) - _NOTES_SHOWN))
    command = f"lastro {'run' if result.pipeline else 'test'} {shlex.quote(files[-1])}"
    lines = [
        str(Message("init.summary", columns=result.columns, rows=result.rows)),
        *(f"  {visible(file)}" for file in files),
        *([""] if notes else []),
        *(visible(str(note)) for note in notes),
        "",
        visible(str(Message("init.next", command=command))),
    ]
    return "\n".join(lines)
