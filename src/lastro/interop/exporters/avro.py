"""`export --to avro`: a record for each table."""

import json
import re
import unicodedata
from collections.abc import Container
from typing import Any

from lastro.contract.avro import parse
from lastro.contract.avro.schema import NAMED, PRIMITIVES, full_name
from lastro.contract.events.files import Held
from lastro.contract.model import Column, Contract, Element, Table
from lastro.contract.types import DataType, column_type
from lastro.evolution.type_changes import is_typed, type_name
from lastro.interop.avro_types import NOTE, custom_text, is_uuid, leaf_type, noted_type, type_note
from lastro.interop.jobs import ExportJob
from lastro.interop.naming import numbered
from lastro.linting.avro import findings
from lastro.messages import LastroError, Location, Message

FLAGS = ("table",)
OPTIONS = ("namespace",)

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED = (*PRIMITIVES, *NAMED, "array", "map")


def write(job: ExportJob) -> str | dict[str, str]:
    chosen = job.tables()
    contracts = [each for each in job.contracts if job.table is None or any(each is owner for owner, _ in chosen)]
    files: dict[str, str] = {}
    for contract in contracts:
        name = _free(_avro_name(contract.id), {name.lower() for name in files}, fold=True)
        files[name] = _document(job, contract, [table for owner, table in chosen if owner is contract])
    if len(job.contracts) == 1 and not job.wants_folder:
        return "".join(files.values())
    return {f"{name}.avsc": text for name, text in files.items()}


def _document(job: ExportJob, contract: Contract, tables: list[Table]) -> str:
    if not tables:
        job.leave(Message("avro.no_tables"), contract.location)
    for server in contract.servers:
        job.leave(Message("avro.no_server", name=server.name), server.location)
    writer = _Writer(job, contract)
    records = [writer.table(table) for table in tables or [Table(name=contract.id, location=contract.location)]]
    text = json.dumps(records if records[1:] else records[0], indent=2, ensure_ascii=False, default=float)
    _verify(text, Location(contract.location.path))
    return text


def _verify(text: str, contract: Location) -> None:
    """A default or a namespace comes from a person, and may be none that Avro allows."""
    try:
        schema = parse("export.avsc", Held({"export.avsc": text.encode(errors="backslashreplace")}))
        problems = [finding.message for finding in findings(schema) if finding.severity == "error"]
    except LastroError as error:
        problems = [error.message]
    if problems:
        raise LastroError(Message("avro.invalid_export", problem=problems[0]), contract)


def _avro_name(name: str) -> str:
    plain = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", plain)
    return plain if _NAME.fullmatch(plain) else f"_{plain}"


def _free(name: str, taken: Container[str], *, fold: bool = False) -> str:
    return next(each for each in numbered(name) if (each.lower() if fold else each) not in taken)


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _custom(element: Element, key: str) -> Any:
    return element.custom[key].plain() if key in element.custom else None


def _enforces(column: Column, key: str) -> bool:
    return key in column.constraints and (key not in column.declared_by or column.declared_by[key].severity == "error")


def _shape(column: Column) -> object:
    """Equal for two uses of one named type."""
    symbols = column.constraints["enum"].plain() if "enum" in column.constraints else None
    parts = [(part.stored_name, part.required, _shape(part)) for part in column.parts]
    return column_type(column), symbols, custom_text(column, "avroSize"), parts


class _Writer:
    def __init__(self, job: ExportJob, contract: Contract) -> None:
        self._job = job
        self._contract = contract
        self._shapes: dict[str, object] = dict.fromkeys(_RESERVED)  # by full name
        self._expressed: set[tuple[str | None, str]] = set()  # a column's path, and a kind of rule
        self._compiled: set[tuple[str | None, str]] = set()

    def table(self, table: Table) -> dict[str, Any]:
        self._expressed.clear()
        rules = self._job.rules(self._contract, table) if self._contract.tables else []
        self._compiled = {(rule.column, rule.kind) for rule in rules}
        namespace = self._job.options.get("namespace", str(_custom(table, "avroNamespace") or ""))
        name = _free(full_name(_avro_name(table.name.removeprefix(f"{namespace}.")), namespace), self._shapes)
        self._shapes[name] = None
        record: dict[str, Any] = {"type": "record", **_naming(name, "")}
        record |= _present(doc=table.description, aliases=_custom(table, "avroTypeAliases"))
        record["fields"] = self._fields(table, "", name)
        contract = self._contract.id if self._contract.id != name else None
        kind = table.physical_type if table.physical_type != "table" else None
        note = _present(contract=contract, physicalType=kind) | self._name_note(table, record["name"])
        record |= _present(**{NOTE: note})
        for rule in rules:
            if (rule.column, rule.kind) in self._expressed:
                self._job.claim(rule)
        return record

    def _name_note(self, element: Element, written: str) -> dict[str, Any]:
        if isinstance(element, Column) and written != element.stored_name:
            self._job.leave(Message("avro.respelled", name=element.stored_name, written=written), element.location)
        name = element.name if element.name != written else None
        return _present(name=name, physicalName=element.physical_name if element.physical_name != name else None)

    def _fields(self, parent: Element, prefix: str, owner: str) -> list[dict[str, Any]]:
        fields: dict[str, dict[str, Any]] = {}
        exact = {column.stored_name for column in parent.columns}
        for column in parent.columns:
            name = _avro_name(column.stored_name)
            name = _free(name, fields if name == column.stored_name else {*fields, *exact})
            default = _custom(column, "avroDefault")
            written = self._type(column, prefix + column.name, owner, name)
            field = {"name": name, "type": written, **_present(doc=column.description)}
            if default is not None:
                field |= {"type": written[::-1] if isinstance(written, list) else written, "default": default}
            elif isinstance(written, list):
                field["default"] = None
            note = self._name_note(column, name) | _note(column)
            fields[name] = field | _present(aliases=_custom(column, "avroAliases"), **{NOTE: note})
        return list(fields.values())

    def _type(self, column: Column, path: str, owner: str, name: str) -> Any:
        written = self._value(column, path, owner, name)
        for key, node in column.constraints.items():  # such as a date's format, which is no rule but part of the type
            if (path, key) not in self._compiled and key not in ("required", "primaryKey", "unique", "timezone"):
                self._job.leave(Message("avro.no_option", key=key, path=path), node.location)
        if _enforces(column, "required") or "primaryKey" in column.constraints:
            self._expressed.add((path, "required"))
            return written
        return ["null", written]

    def _value(self, column: Column, path: str, owner: str, name: str) -> Any:
        stated = column_type(column)
        if stated.kind in ("array", "map"):
            key, mark = ("items", "[]") if stated.kind == "array" else ("values", "{}")
            if column.items:
                return {"type": stated.kind, key: self._type(column.items, path + mark, owner, name)}
            return {"type": stated.kind, key: ["null", self._leaf(column, path, stated.item or DataType("string"))]}
        namespace = owner.rpartition(".")[0]
        earlier = full_name(custom_text(column, "avroName") or "", namespace)
        if stated.kind == "object" and not column.columns and earlier in self._shapes and earlier not in _RESERVED:
            self._expressed.add((path, "recursion"))
            return earlier
        body = self._named_body(column, path, stated)
        if body is None:
            return self._leaf(column, path, stated)
        if self._shapes.get(earlier) == _shape(column):
            if column.columns:  # claims their rules
                self._fields(column, f"{path}.", earlier)
            return earlier
        usual = f"{owner.rpartition('.')[2]}_{name}"
        full = _free(full_name(custom_text(column, "avroName") or usual, namespace), self._shapes)
        self._shapes[full] = _shape(column)
        if body["type"] == "record":
            body["fields"] = self._fields(column, f"{path}.", full)
        aliases = _present(aliases=_custom(column, "avroTypeAliases"))
        return {"type": body["type"], **_naming(full, namespace), **aliases, **body}

    def _named_body(self, column: Column, path: str, stated: DataType) -> dict[str, Any] | None:
        if stated.kind == "object" and (column.columns or custom_text(column, "avroName")):
            return {"type": "record"}
        size = _custom(column, "avroSize")
        if size and (stated.kind in ("binary", "decimal") or is_uuid(column)):
            self._expressed |= {(path, "size"), *([(path, "format")] if is_uuid(column) else [])}
            duration = {"logicalType": "duration"} if custom_text(column, "avroLogicalType") == "duration" else {}
            return leaf_type(column) | duration | {"type": "fixed", "size": size}
        listed = column.constraints["enum"].value if _enforces(column, "enum") else None
        if stated.kind != "string" or not isinstance(listed, list):
            return None
        symbols = list(dict.fromkeys(node.written for node in listed if node.value is not None))
        if not symbols or not all(map(_NAME.fullmatch, symbols)):
            return None
        self._expressed.add((path, "enum"))
        return {"type": "enum", "symbols": symbols, **_present(default=custom_text(column, "avroEnumDefault"))}

    def _leaf(self, column: Column, path: str, stated: DataType) -> Any:
        written = leaf_type(column, stated)
        if stated.kind == "string" and is_uuid(column):
            self._expressed.add((path, "format"))
        is_widened = stated.kind == "integer" and (stated.unsigned or stated.bits not in (None, 32, 64))
        if (
            is_widened
            or not is_typed(column)
            or stated.is_nested
            or stated.kind == "other"
            or (stated.kind == "time" and stated.zoned)
        ):
            spelled = type_name(column)
            nearest = written.get("logicalType", written["type"])
            self._job.leave(Message("avro.nearest_type", path=path, type=spelled, written=nearest), column.location)
        return written if len(written) > 1 else written["type"]


def _naming(full: str, around: str) -> dict[str, str]:
    namespace, _, name = full.rpartition(".")
    return {"name": name} if namespace == around else {"name": name, "namespace": namespace}


def _note(column: Column) -> dict[str, Any]:
    """What `diff` would miss most after an import: the exact types, and the unit."""
    note = _present(unit=custom_text(column, "unit"))
    if column_type(column).kind in ("array", "map") and not column.items:
        return note | {"type": noted_type(column), "bare": True}
    inner = {"items": column.items and _note(column.items), "keys": column.keys and _key_note(column.keys)}
    return note | type_note(column) | _present(**inner)


def _key_note(key: Column) -> dict[str, Any]:
    is_plain = key.logical_type == "string" and not key.physical_type
    return {} if is_plain else noted_type(key)
