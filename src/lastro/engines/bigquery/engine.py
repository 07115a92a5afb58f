"""BigQuery, in place. Each statement is a job, and what metadata can answer needs none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any, Self

import pyarrow as pa
from google.api_core.exceptions import NotFound
from google.api_core.retry import Retry
from google.cloud import bigquery
from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.base import EngineError, Row, StoredColumn
from lastro.engines.bigquery import query_text, rendering
from lastro.engines.bigquery.bill import Account, StoppedError
from lastro.engines.bigquery.client import RETRYABLE, new_client, reason_of, worded_errors
from lastro.engines.bigquery.jobs import REQUEST, Jobs
from lastro.engines.bigquery.settings import Settings
from lastro.engines.bigquery.tables import TableFacts, column_of
from lastro.messages import Message
from lastro.results.bill import Bill
from lastro.rules import sql

_SCRATCH_LIFE = timedelta(days=2)
# The client puts a name into a URL as it is, where `orders#x` would mean `orders`.
_NOT_IN_A_TABLES_NAME = re.compile(r"[/\\?#%*$@`\x00-\x1f]|^\.+$")
_PAGES = Retry(lambda error: reason_of(error) in RETRYABLE, timeout=60)


class BigQuery:
    dialect = "bigquery"

    def __init__(self, settings: Settings, account: Account | None = None, contract: str = "") -> None:
        self.queries: list[exp.Expr | str] = []
        self.account = account or Account()
        self._settings = settings
        self._facts: dict[str, TableFacts | None] = {}
        with worded_errors():
            self._client = new_client(settings)
        self._jobs = Jobs(self._client, settings, self.account, contract)
        self.account.charges.append(Bill(estimated=self.account.dry_run))  # so that a bill of nothing is told too

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def render(self, tree: exp.Expr, *, pretty: bool = False) -> str:
        with worded_errors():
            return rendering.render(tree, self._known_columns, pretty=pretty)

    def locate(self, parts: list[str]) -> exp.Table:
        *home, name = parts
        project, dataset = [self._settings.project, self._settings.dataset][: max(2 - len(home), 0)] + home[-2:]
        return sql.table(name, dataset, project)

    def facts(self, table: exp.Table) -> TableFacts | None:
        """As they were when first asked for. `None` when there is no such table."""
        name = ".".join(part.name for part in table.parts)
        if _bad_name(table) is not None:  # such as a wildcard, which SQL can still read
            return None
        if name not in self._facts:
            with worded_errors():
                try:
                    found = self._jobs.ask(lambda: self._client.get_table(self._reference(table), **REQUEST))
                    self._facts[name] = TableFacts.of(found.to_api_repr())
                    self._jobs.likely_location = found.location
                except NotFound:
                    self._facts[name] = None
        return self._facts[name]

    def tables(self, beside: exp.Table) -> list[exp.Table]:
        """Those of its dataset, which must exist."""
        reference = self._reference(beside)
        dataset = bigquery.DatasetReference(reference.project, reference.dataset_id)
        with worded_errors():
            self._jobs.ask(lambda: self._client.get_dataset(dataset, **REQUEST))
            listed = self._jobs.ask(lambda: list(self._client.list_tables(dataset, **REQUEST)))
        return [self.locate([beside.catalog, beside.db, each.table_id]) for each in listed]

    def datasets(self) -> list[str]:
        with worded_errors():
            listed = self._jobs.ask(lambda: list(self._client.list_datasets(self._settings.project, **REQUEST)))
        return [each.dataset_id for each in listed]

    def columns(self, table: exp.Table) -> list[StoredColumn]:
        if (facts := self.facts(table)) is None:
            raise EngineError(Message("source.no_table", table=table.name, place=table.db, hint=None))
        return list(facts.columns)

    def version(self, query: exp.Query | str) -> str | None:
        """Stays the same for as long as the query's answer is sure to. `None` when nothing assures that."""
        if isinstance(query, str):
            tables = query_text.sole_inputs(query)
        else:  # one of lastro's own, which calls no function but BigQuery's
            named = ([part.name for part in table.parts] for table in query.find_all(exp.Table))
            tables = None if query.find(exp.CurrentDate, exp.CurrentTimestamp) else list(named)
        known = [self.facts(self.locate(parts)) for parts in tables or ()]
        versions = [each.version for each in known if each and each.version]
        return repr(versions) if known and len(versions) == len(known) else None

    def describe(self, query: exp.Query) -> list[tuple[str, DataType]]:
        with worded_errors():
            fields = self._jobs.rehearse(self.render(query)).schema or ()
        names = [None] * len(fields) if query.is_star else query.named_selects
        columns = (column_of(field.to_api_repr()) for field in fields)
        return [(name or column.name, column.type) for name, column in zip(names, columns, strict=False)]

    def estimate(self, text: str) -> Bill:
        with worded_errors():
            return self._jobs.estimate(text)

    def fetch(self, query: exp.Query) -> list[Row]:
        with worded_errors():
            return [tuple(row.values()) for row in self._rows(query)]

    def stream(self, query: exp.Query, rows: int = 10_000) -> Iterator[pa.RecordBatch]:
        with worded_errors():
            result = self._rows(query, page_size=rows)
            names = [field.name for field in result.schema] if query.is_star else query.named_selects
            remaining = (row.values() for row in result)
            while batch := list(islice(remaining, rows)):
                yield pa.record_batch([pa.array(values) for values in zip(*batch, strict=True)], names=names)

    def fetch_as_written(self, text: str, limit: int) -> list[Row]:
        with worded_errors():
            # BigQuery has no read-only session, so both its own parser and ours must see one query.
            if not query_text.is_one_query(text) or self._jobs.rehearse(text).statement_type not in ("SELECT", None):
                raise EngineError(Message("engine.one_select"))
            return [tuple(row.values()) for row in islice(self._rows(text, max_results=limit), limit)]

    def cancel(self) -> None:
        self._jobs.cancel()

    def note(self, table: exp.Table) -> str | None:
        self._facts.clear()
        facts = self.facts(table)
        return facts.description if facts else None

    def behind(self, table: exp.Table) -> list[exp.Table]:
        found = [table]
        for view in found:  # which grows
            with suppress(EngineError):  # an authorized view reads tables that its reader may not see
                if (facts := self.facts(view)) and facts.view_query:
                    named = (self.locate([view.catalog, *parts]) for parts in query_text.tables_in(facts.view_query))
                    found += [each for each in dict.fromkeys(named) if each not in found]
        return found[1:]

    def writing(self, table: exp.Table) -> AbstractContextManager[None]:
        return nullcontext()

    def create(self, table: exp.Table, query: exp.Query, note: str, *, scratch: bool = False) -> None:
        for name in query.named_selects:
            if name != "*" and rendering.NOT_IN_A_NAME.search(name):
                raise EngineError(Message("bigquery.bad_column_name", column=name))
        expiry = datetime.now(UTC) + _SCRATCH_LIFE if scratch else None
        self._write(f"CREATE TABLE {self.render(table)} {self._options(note, expiry)} AS {self.render(query)}")
        self.queries.append(query)

    def replace(self, table: exp.Table, draft: exp.Table, previous: exp.Table) -> None:
        """Each copy is atomic, and free."""
        for source, target in ((table, previous), (draft, table)):
            if (note := self.note(source)) is not None:
                self._copy(source, target, note)
            elif source is draft:
                self.columns(draft)  # which says that it is gone
        with suppress(EngineError):  # the table is published, whatever becomes of the draft
            self.drop(draft)

    def drop(self, table: exp.Table) -> None:
        self._facts.clear()
        with worded_errors():
            self._jobs.ask(lambda: self._client.delete_table(self._reference(table), not_found_ok=True, **REQUEST))

    def _copy(self, source: exp.Table, target: exp.Table, note: str) -> None:
        head, options = f"CREATE OR REPLACE TABLE {self.render(target)}", self._options(note, None)
        try:
            self._write(f"{head} COPY {self.render(source)} {options}")
        except EngineError as error:
            if not self._settings.emulator or isinstance(error, StoppedError):  # an emulator may have no COPY
                raise
            self._write(f"{head} {options} AS {self.render(sql.select([exp.Star()], source))}")

    def _options(self, note: str, expiry: datetime | None) -> str:
        options: dict[str, sql.Value] = {"description": note, **({"expiration_timestamp": expiry} if expiry else {})}
        pairs = (exp.EQ(this=exp.var(key), expression=sql.literal(value)) for key, value in options.items())
        return self.render(exp.Anonymous(this="OPTIONS", expressions=list(pairs)))

    def _write(self, statement: str) -> None:
        self._facts.clear()
        with worded_errors():
            self._jobs.run(statement, writes=True)

    def _rows(self, query: exp.Query | str, **paging: Any) -> bigquery.table.RowIterator:
        job = self._jobs.run(query if isinstance(query, str) else self.render(query))
        self.queries.append(query)
        rows: bigquery.table.RowIterator = job.result(retry=_PAGES, job_retry=None, timeout=120, **paging)
        return rows

    def _known_columns(self, table: exp.Table) -> Sequence[StoredColumn]:
        facts = self.facts(table)
        return facts.columns if facts else ()

    def _reference(self, table: exp.Table) -> bigquery.TableReference:
        dataset = bigquery.DatasetReference(table.catalog or self._settings.project, table.db or self._settings.dataset)
        if (name := _bad_name(table)) is not None:
            raise EngineError(Message("bigquery.bad_table_name", name=name))
        return dataset.table(table.name)


def _bad_name(table: exp.Table) -> str | None:
    return next((part.name for part in table.parts if _NOT_IN_A_TABLES_NAME.search(part.name)), None)
