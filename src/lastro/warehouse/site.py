"""A pipeline's tables on a server: their names, whose they are, and how a new version takes their place."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any, cast

from sqlglot import exp

from lastro.check.sources.access import Access, Connections, driver_for
from lastro.check.sources.servers import Secrets, server_named
from lastro.contract.model import Server
from lastro.engines.warehouse import Warehouse
from lastro.messages import LastroError, Message
from lastro.pipeline.spec import Pipeline
from lastro.results.run import Counts
from lastro.rules import sql
from lastro.warehouse.layers import in_pieces

_MARK = "Made by lastro: "
_PREVIOUS, _REJECTS = "_previous", "_rejects"


@dataclass(frozen=True)
class Note:
    """What a table says of itself, in its comment. So the server alone knows what is published."""

    role: str  # `silver`, `rejects` or `scratch`
    run: str
    contract: str = ""
    major: int | None = None
    source: str = ""
    rows: Counts = field(default_factory=Counts)
    undone: str | None = None  # the run that a rollback to this one took away

    def __str__(self) -> str:
        return _MARK + json.dumps(asdict(self))

    @classmethod
    def read(cls, text: str) -> "Note | None":
        with suppress(ValueError, TypeError, KeyError):
            stored, _ = json.JSONDecoder().raw_decode(text, text.index(_MARK) + len(_MARK))
            known = {name: stored[name] for name in cls.__dataclass_fields__ if name in stored}
            known["rows"] = Counts(**stored["rows"])
            return cls(**known)
        return None


def label(table: exp.Table) -> str:
    return ".".join(part for part in (table.db, table.name) if part)


def is_same(one: exp.Table, other: exp.Table) -> bool:
    """Without regard to case, which some engines ignore."""
    return all(a.name.lower() == b.name.lower() for a, b in zip(one.parts[::-1], other.parts[::-1], strict=False))


class Site:
    def __init__(self, engine: Warehouse, pipeline: Pipeline, hidden: Secrets) -> None:
        self.engine = engine
        self.secrets = hidden
        self.statements: list[tuple[exp.Table, exp.Query]] = []
        self._pipeline = pipeline
        self._scratch: list[exp.Table] = []
        self._token = secrets.token_hex(4)
        self.name = self._name()
        self.silver, self.rejects = (engine.locate([self.name + end]) for end in ("", _REJECTS))
        self.earlier_silver, self.earlier_rejects = (
            engine.locate([self.name + end + _PREVIOUS]) for end in ("", _REJECTS)
        )

    def _name(self) -> str:
        """As in the lake, the first major version keeps the bare name."""
        contract, bare = self._pipeline.contract, self._pipeline.table.stored_name
        first = self.note(self.engine.locate([bare]))
        if first and first.contract == contract.id and None not in (first.major, contract.major):
            return bare if first.major == contract.major else f"{bare}_v{contract.major}"
        return bare

    def note(self, table: exp.Table) -> Note | None:
        return Note.read(self.engine.note(table) or "")

    def find(self, parts: list[str]) -> exp.Table | None:
        """A table to read. On Spark, a bare name may also be a temporary view's."""
        views = [sql.table(parts[0])] if self.engine.dialect == "spark" and not parts[1:] else []
        return next((each for each in (self.engine.locate(parts), *views) if self.engine.note(each) is not None), None)

    def missing(self, parts: list[str]) -> Message:
        """PostgreSQL keeps in lower case a name that was made without quotes."""
        lower = [*parts[:-2], *(part.lower() for part in parts[-2:])]
        hint = Message("hint.nearest", name=".".join(lower)) if lower != parts and self.find(lower) else None
        return Message("warehouse.no_table", table=".".join(parts), hint=hint)

    def shown(self, table: exp.Table) -> str:
        return self.secrets.hidden(label(table))

    def require_apart(self, table: exp.Table) -> None:
        if self._is_written(table):
            raise LastroError(Message("warehouse.reads_itself", table=label(table)))
        if written := next(filter(self._is_written, self.engine.behind(table)), None):
            raise LastroError(Message("warehouse.view_of_itself", view=label(table), table=label(written)))

    def _is_written(self, table: exp.Table) -> bool:
        return any(is_same(table, own) for own, _ in self._roles())

    def require_own(self, *, takes_over: bool) -> Note | None:
        """Gives Silver's note. No table is replaced unless lastro made it, and for this purpose."""
        notes = []
        for table, role in self._roles():
            text = self.engine.note(table)
            notes.append(note := Note.read(text or ""))
            if text is not None and (note is None or note.role != role):
                raise LastroError(Message("warehouse.not_ours", table=label(table)))
            if note and note.contract != self._pipeline.contract.id and not takes_over:
                raise LastroError(Message("lake.other_contract", table=label(table), id=note.contract))
        return notes[0]

    def _roles(self) -> list[tuple[exp.Table, str]]:
        tables = (self.silver, self.rejects, self.earlier_silver, self.earlier_rejects)
        return list(zip(tables, ("silver", "rejects") * 2, strict=True))

    def rejects_of(self, run: str) -> exp.Table | None:
        """They are replaced before Silver is, so a run that was killed between the two leaves them as the earlier."""
        tables = (self.rejects, self.earlier_rejects)
        return next((table for table in tables if (note := self.note(table)) and note.run == run), None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.engine.writing(self.engine.locate([self._pipeline.table.stored_name])):
            try:
                yield
            finally:
                for table in reversed(self._scratch):
                    with suppress(LastroError):  # what stopped the run says more
                        self.engine.drop(table)

    def make(self, purpose: str, query: exp.Query, note: Note | None = None) -> exp.Table:
        """A table that is dropped at the end, unless it is published. Only one with a note can be."""
        table = self._spare(purpose)
        self.statements.append((table, query))
        comment = str(note or Note("scratch", self._token))
        self.engine.create(table, in_pieces(self.engine, query), comment, scratch=note is None)
        return table

    def copy(self, table: exp.Table, note: Note) -> exp.Table:
        return self.make(note.role, sql.select([exp.Star()], table), note)

    def _spare(self, purpose: str) -> exp.Table:
        self._scratch.append(self.engine.locate([f"lastro_{self._token}_{len(self._scratch) + 1}_{purpose}"]))
        return self._scratch[-1]

    def publish(self, silver: exp.Table, rejects: exp.Table, current: Note | None) -> None:
        """Silver goes last: it alone says which run is published."""
        if self.require_own(takes_over=True) != current:
            raise LastroError(Message("warehouse.raced", table=label(self.silver)))
        is_orphan = current and self.rejects_of(current.run) is self.earlier_rejects
        self.engine.replace(self.rejects, rejects, self._spare("orphan") if is_orphan else self.earlier_rejects)
        self.engine.replace(self.silver, silver, self.earlier_silver)


def server_of(pipeline: Pipeline, name: str | None) -> Server:
    """With no name, the caller's Spark session and its current schema."""
    contract = pipeline.contract
    return (
        server_named(contract, name)
        if name
        else Server(name="spark", type="spark", settings={}, location=contract.location)
    )


@contextmanager
def connected(pipeline: Pipeline, server: Server, spark: Any = None) -> Iterator[Site]:
    driver, hidden = driver_for(server), Secrets()
    if driver is None:
        raise LastroError(Message("warehouse.no_engine", server=server.name, type=server.type), server.location)
    try:
        with Connections() as connections:
            name = pipeline.contract.name or pipeline.contract.id
            access = Access(server=server, secrets=hidden, connections=connections, contract=name, spark=spark)
            yield Site(cast(Warehouse, driver.connect(access)), pipeline, hidden)
    except LastroError as error:
        raise LastroError(hidden.scrubbed(error.message), error.location) from None
