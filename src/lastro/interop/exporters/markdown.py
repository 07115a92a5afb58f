"""One contract as a page for people: what the catalog says of it, without the results."""

from collections.abc import Iterator

from lastro.contract.model import Column, Element
from lastro.interop.jobs import ExportJob
from lastro.messages import Message
from lastro.report import markdown
from lastro.report.catalog import Entry, TableEntry, about, rules_of
from lastro.report.markdown import code, escape, sentence

FLAGS = ("table",)
IS_TRANSLATED = True


def write(job: ExportJob) -> str:
    contract = job.only_contract()
    job.claim_all()
    tables = [TableEntry(table, rules_of(contract, table)) for _, table in job.tables()]
    return "\n\n".join(_blocks(Entry(contract.location.path, contract, about(contract), tables)))


def _blocks(entry: Entry) -> Iterator[str]:
    contract, told = entry.contract, entry.about
    yield f"# {escape(entry.title)}"
    if "purpose" in told:
        yield escape(told["purpose"].strip())
    facts = [
        (Message("catalog.id"), contract.id),
        (Message("site.version"), contract.version),
        (Message("site.status"), contract.status),
        (Message("catalog.owner"), contract.owner or str(Message("catalog.not_stated"))),
        (Message("catalog.domain"), told.get("domain")),
        (Message("catalog.usage"), told.get("usage")),
        (Message("catalog.limitations"), told.get("limitations")),
    ]
    yield "\n".join(f"- **{label}:** {escape(text.strip())}" for label, text in facts if text)
    for table in entry.tables:
        yield from _table(table)
    if entry.service_levels:
        yield f"## {Message('catalog.sla')}"
        yield "\n".join(
            " ".join([f"- **{escape(level.property)}:**", escape(amount.strip()), *map(code, level.elements)])
            for level, amount in entry.service_levels
        )


def _table(entry: TableEntry) -> Iterator[str]:
    yield f"## {escape(entry.table.name)}"
    if entry.table.description:
        yield escape(entry.table.description.strip())
    header = [Message("catalog.column"), Message("catalog.type"), Message("catalog.meaning")]
    rows = [_row(path, column, entry) for path, column in _columns(entry.table, "")]
    if rows:
        yield markdown.table([str(label) for label in header], rows)
    if promises := entry.promises(None):
        yield f"**{Message('catalog.whole_table')}**"
        yield "\n".join(f"- {sentence(promise)}" for promise in promises)


def _columns(holder: Element, prefix: str) -> Iterator[tuple[str, Column]]:
    for column in holder.columns:
        yield prefix + column.name, column
        yield from _columns(column, f"{prefix}{column.name}.")
        if column.items:
            yield from _columns(column.items, f"{prefix}{column.name}[].")


def _row(path: str, column: Column, entry: TableEntry) -> list[str]:
    marks = [
        Message("catalog.key") if "primaryKey" in column.constraints else None,
        Message("catalog.required") if column.required else None,
        Message("catalog.critical") if column.criticality == "critical" else None,
        Message("catalog.deprecated") if column.deprecated else None,
        column.classification,
    ]
    name = code(path) + (f" ({shown})" if (shown := ", ".join(escape(str(mark)) for mark in marks if mark)) else "")
    written = column.physical_type or column.logical_type
    promises = entry.promises(column) if path == column.name else []
    meaning = filter(None, [escape((column.description or "").strip()), *map(sentence, promises)])
    return [name, code(written) if written else "", "<br>".join(meaning)]
