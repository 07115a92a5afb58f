"""Writes a draft as YAML that a person will read and edit."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from lastro.contract.types import DataType
from lastro.interop.draft import DraftColumn
from lastro.interop.naming import logical_name
from lastro.interop.yaml_text import flow, indented, list_item
from lastro.messages import Message
from lastro.report.terminal import visible


def comment(message: Message) -> list[str]:
    return textwrap.wrap(visible(str(message)), 110, initial_indent="# ", subsequent_indent="# ")


def contract_lines(
    name: str, table: str, source: str, columns: Sequence[DraftColumn], server: Mapping[str, object] | None = None
) -> Iterator[str]:
    yield from comment(Message("draft.contract", source=source))
    yield from ("apiVersion: v3.1.0", "kind: DataContract", f"id: {flow(name)}", f"name: {flow(name)}")
    yield from ("version: 0.1.0", "status: draft", "team:", f"  name: unknown  # {Message('draft.owner')}")
    if server:
        yield from ("servers:", *indented(list_item(f"{key}: {flow(value)}" for key, value in server.items())))
    yield from ("schema:", f"  - name: {flow(table)}", "    properties:")
    for column in columns:
        yield from indented(list_item(_column_lines(column)), 6)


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
        yield from ("quality:", *indented(list_item([*rule, f"severity: warning  # {Message('draft.small_set')}"])))


def _type_lines(data_type: DataType, physical: str | None = None) -> Iterator[str]:
    yield f"logicalType: {logical_name(data_type, has_maps=False) or 'string'}"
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
            yield from indented(list_item([f"name: {flow(name)}", *_type_lines(inner)]))
