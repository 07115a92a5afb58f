"""Writes a draft as YAML that a person will read and edit."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from lastro.contract.types import DataType
from lastro.interop.draft import DraftColumn
from lastro.messages import LastroError, Message, os_error
from lastro.report.terminal import visible

_RESERVED = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_LOGICAL = {"decimal": "number", "double": "number", "binary": "string", "other": "string", "map": "object"}


def flow(value: object) -> str:
    """A value on one line, quoted only where it must be."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if re.fullmatch(r"(?:[^\W\d]|\.\./)[\w./-]*(?: [\w./-]+)*", value) and value.lower() not in _RESERVED:
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable()) if value.isascii() else _quoted(value)


def _quoted(text: str) -> str:
    escaped = (char if char.isprintable() else f"\\U{ord(char):08x}" for char in re.sub(r'["\\]', r"\\\g<0>", text))
    return f'"{"".join(escaped)}"'


def comment(message: Message) -> list[str]:
    return textwrap.wrap(visible(str(message)), 110, initial_indent="# ", subsequent_indent="# ")


def indented(lines: Iterable[str], spaces: int = 2) -> list[str]:
    return [" " * spaces + line for line in lines]


def _entry(lines: Iterable[str]) -> list[str]:
    first, *rest = lines
    return [f"- {first}", *indented(rest)]


def contract_lines(
    name: str, table: str, source: str, columns: Sequence[DraftColumn], server: Mapping[str, object] | None = None
) -> Iterator[str]:
    yield from comment(Message("draft.contract", source=source))
    yield from ("apiVersion: v3.1.0", "kind: DataContract", f"id: {flow(name)}", f"name: {flow(name)}")
    yield from ("version: 0.1.0", "status: draft", "team:", f"  name: unknown  # {Message('draft.owner')}")
    if server:
        yield from ("servers:", *indented(_entry(f"{key}: {flow(value)}" for key, value in server.items())))
    yield from ("schema:", f"  - name: {flow(table)}", "    properties:")
    for column in columns:
        yield from indented(_entry(_column_lines(column)), 6)


def _column_lines(column: DraftColumn) -> Iterator[str]:
    yield f"name: {flow(column.name)}"
    for note in column.notes:
        yield from comment(note)
    yield from _type_lines(column.type, column.physical_type)
    if column.required:
        yield "required: true"
    if column.key_position:
        yield from ("primaryKey: true", f"primaryKeyPosition: {column.key_position}")
    if column.unique:
        yield "unique: true"
    if column.seems_unique:
        yield f"# unique: true  # {Message('draft.seems_unique')}"
    if column.document:
        yield f"logicalTypeOptions: {flow({'format': column.document})}"
    if column.values:
        rule = ["metric: invalidValues", f"arguments: {flow({'validValues': list(column.values)})}", "mustBe: 0"]
        yield from ("quality:", *indented(_entry([*rule, f"severity: warning  # {Message('draft.small_set')}"])))


def _type_lines(data_type: DataType, physical: str | None = None) -> Iterator[str]:
    yield f"logicalType: {_LOGICAL.get(data_type.kind, data_type.kind)}"
    if physical:
        yield f"physicalType: {flow(physical)}"
    elif data_type.kind == "decimal":
        yield f"physicalType: {data_type}"
    elif data_type.kind == "integer" and data_type.unsigned and data_type.bits == 64:
        yield "physicalType: ubigint"
    if data_type.kind == "array" and data_type.item:
        yield from ("items:", *indented(_type_lines(data_type.item)))
    if data_type.fields:
        yield "properties:"
        for name, inner in data_type.fields:
            yield from indented(_entry([f"name: {flow(name)}", *_type_lines(inner)]))


def check_free(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise LastroError(Message("init.exists", path=str(path)))


def write_new(path: Path, lines: Iterable[str]) -> None:
    text = "\n".join(lines) + "\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise os_error(error) from None
