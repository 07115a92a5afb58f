"""The tables that DDL, a dump or a folder of migrations leaves behind it, as one contract."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from sqlglot.dialects import DIALECT_MODULE_NAMES

from lastro.contract.model import Contract
from lastro.evolution.producer.migrations import read_scripts, replay_all
from lastro.evolution.producer.migrations.dialects import guessed_dialect
from lastro.evolution.producer.migrations.relation import Relation
from lastro.evolution.producer.migrations.scripts import PLACEHOLDER, placeholders_in, read_text
from lastro.interop.importers.sql.database import Database
from lastro.interop.importers.sql.tables import TableReader
from lastro.interop.jobs import ImportJob
from lastro.messages import LastroError, Location, Message, did_you_mean, os_error
from lastro.rules.queries import known_dialect

FLAGS = ("table", "dialect")
OPTIONS = ("id", "owner")

_OUR_HEADER = re.compile(r"-- Written by `lastro export --to sql --dialect (\w+)`")


def read(job: ImportJob) -> Contract:
    try:
        job.path.stat()
        scripts = read_scripts(job.path)
        database = Database(_dialect(job, scripts))
        replay_all(scripts, database)
        for path in (path for path, script in scripts.items() if script and PLACEHOLDER in script):
            database.placeholders |= placeholders_in(read_text(path))
    except OSError as error:
        raise os_error(error, job.path) from None
    for notice in (*database.notices, *database.anywhere):
        job.leave(notice.message, notice.location)
    names = _chosen(job, _named(list(_whole_tables(job, database))))
    if not names:
        raise LastroError(Message("ddl.nothing_made", dialect=database.dialect), Location(job.source))
    for schema, relation in {each.place[0]: each for each in reversed(names) if each.place and each.place[0]}.items():
        job.leave(Message("ddl.schema", schema=database.as_written(schema)), relation.location)
    return Contract(
        id=job.options.get("id") or job.path.resolve().name.partition(".")[0] or "database",
        location=Location(job.source),
        fingerprint="",
        owner=job.options.get("owner"),
        tables=tuple(TableReader(relation, database, names, job.leave).table() for relation in names),
    )


def _dialect(job: ImportJob, scripts: Mapping[Path, str | None]) -> str:
    texts = list(filter(None, scripts.values()))
    if job.dialect is None:
        stated = (known_dialect(found[1]) for text in texts if (found := _OUR_HEADER.match(text)))
        return next(stated, None) or guessed_dialect(job.path, texts, ())
    if dialect := known_dialect(job.dialect):
        return dialect
    hint = did_you_mean(job.dialect, sorted(DIALECT_MODULE_NAMES))
    raise LastroError(Message("ddl.unknown_source_dialect", name=job.dialect, hint=hint))


def _whole_tables(job: ImportJob, database: Database) -> Iterator[Relation]:
    for relation in database.relations.values():
        for doubt in relation.doubts:
            job.leave(doubt.message, doubt.location)
        whole = next((each for each in relation.parents if len(each.columns) == len(relation.columns)), None)
        if whole:
            job.leave(Message("ddl.partition", table=relation.name, parent=whole.name), relation.location)
        elif relation.is_listed and relation.columns:
            yield relation
        elif not (relation.is_assumed and not relation.columns):  # pg_dump alters a sequence as if it were a table
            job.leave(Message("ddl.unlisted", table=relation.name), relation.location)


def _named(relations: list[Relation]) -> dict[Relation, str]:
    """Tables of one name in several schemas are told apart by those."""
    times = Counter(relation.name for relation in relations)
    return {
        each: f"{each.place[0]}_{each.name}" if times[each.name] > 1 and each.place and each.place[0] else each.name
        for each in relations
    }


def _chosen(job: ImportJob, names: dict[Relation, str]) -> dict[Relation, str]:
    if job.table is None or not names:
        return names
    if chosen := {relation: name for relation, name in names.items() if name.lower() == job.table.lower()}:
        return chosen
    raise LastroError(Message("init.no_table", table=job.table, hint=did_you_mean(job.table, names.values())))
