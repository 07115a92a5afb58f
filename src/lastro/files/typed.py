"""A file's text as the contract's columns, strictly parsed. `run` and `test` both read through this.

typed = TypedTable(engine, open_table(path), [Field.of(column) for column in table.columns], str(path))
typed.settle()
...use typed.query()...
if any row has names.DOUBT set:
    typed.settle(whole=True)
    ...use typed.query() again...
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, islice

import pyarrow as pa
from sqlglot import exp

from lastro.contract.types import STRING
from lastro.engines.duckdb import DuckDB
from lastro.files import survey
from lastro.files.layout import TextTable
from lastro.files.resolution import Resolution
from lastro.files.row_groups import group_rows, in_groups
from lastro.messages import LastroError, Location
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.pipeline.headers import match_headers
from lastro.pipeline.spec import Locale
from lastro.pipeline.steps import Step, chained, everything
from lastro.rules import sql

_numbers = count(1)


def bind(fields: Sequence[Field], headers: Sequence[str], file: str) -> dict[str, int]:
    """The position in the file of each field that it has."""
    try:
        found = match_headers({field.name: field.headers for field in fields if field.column}, headers)
        for field in fields:
            found |= {} if field.column else match_headers({field.name: field.headers}, headers)
    except LastroError as error:
        raise error.at(Location(file)) from None
    return found


class TypedTable:
    def __init__(
        self,
        engine: DuckDB,
        table: TextTable,
        fields: Sequence[Field],
        file: str,
        *,
        locale: Locale | None = None,
        view: str | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        self._engine = engine
        self._table = table
        self._fields = fields
        self._file = file
        self._locale = locale
        self._view = view or f"file_{next(_numbers)}"
        self._spellings = {field.name: field.spelling for field in fields}
        self._is_settled = False
        self.positions = bind(fields, table.headers, file)
        self._cells = cells = Resolution(table, fields, self.positions)
        engine.register_stream(self._view, cells.schema, lambda: in_groups(cells.batches(progress), self.group_rows))

    @cached_property
    def _head(self) -> list[pa.RecordBatch]:
        return list(islice(self._cells.batches(), 2))

    @cached_property
    def group_rows(self) -> int:
        """For a Parquet file of these rows."""
        return group_rows(
            len(self._fields), max((batch.nbytes / len(batch) for batch in self._head if batch), default=1)
        )

    @property
    def missing(self) -> list[Field]:
        """These read as null, or as their default."""
        return [field for field in self._fields if field.name not in self.positions]

    @property
    def unread(self) -> list[str]:
        read = set(self.positions.values())
        return [header for position, header in enumerate(self._table.headers) if position not in read]

    def settle(self, *, whole: bool = False) -> None:
        """Look at the first rows, and at all only if those raise a doubt. Raises `survey.AmbiguousError`."""
        written = [(field, self._written(field)) for field in self._undeclared()]
        if not written:
            return
        head = [] if whole else self._head
        if not whole:
            self._engine.register_stream("sample", self._cells.schema, lambda: head[:1])
            tallies = survey.survey(self._engine, chained([self._cleaned("sample")]), written, are_few=not head[1:])
            if head[1:] and not any(tally.is_open for tally in tallies.values()):
                return
        if whole or head[1:]:
            tallies = survey.survey(self._engine, chained([self._cleaned(self._view)]), written)
        present = [field for field in self._fields if field.name in self.positions]
        self._spellings |= survey.settle(present, tallies, self._locale, self._file)
        self._is_settled = True

    def settle_as(self, other: "TypedTable", *, whole: bool = False) -> None:
        """Let another table's values decide."""
        other.settle(whole=whole)
        self._spellings, self._is_settled = other._spellings, other._is_settled

    def query(self) -> exp.Select:
        """Each field's value, its `names.text` and `names.broken`, and `names.LINE`, `FAULT` and `DOUBT`."""
        return chained(self.steps())

    def steps(self) -> list[Step]:
        values = [
            sql.named(field.parsed(self._spellings[field.name], self._is_native(field), self._locale), field.name)
            for field in self._fields
        ]
        flags = [sql.named(field.is_broken(), names.broken(field.name)) for field in self._fields]
        doubts = [
            sql.case([(sql.is_null(sql.column(field.name)), survey.is_doubtful(field, self._written(field)))])
            for field in ([] if self._is_settled else self._undeclared())
        ]
        return [
            self._cleaned(self._view),
            Step("parsed", [everything(), *values]),
            Step("typed", [everything(), *flags, sql.named(sql.holds(sql.any_of(doubts)), names.DOUBT)]),
        ]

    def _cleaned(self, view: str) -> Step:
        omitted = sql.column("omitted") if "omitted" in self._table.schema.names else exp.false()
        columns = [
            sql.named(sql.column("line"), names.LINE),
            sql.named(sql.column("fault"), names.FAULT),
            sql.named(omitted, names.OMITTED),
        ]
        for field in self._fields:
            position = self._cells.positions.get(field.name)
            cell = sql.cast(exp.Null(), STRING) if position is None else sql.column(f"c{position}")
            columns.append(sql.named(field.cleaned(cell), names.text(field.name)))
            if position in self._cells.mixed:
                columns.append(sql.named(sql.holds(sql.column(f"n{position}")), names.native(field.name)))
        return Step("cleaned", columns, source=sql.table(view))

    def _is_native(self, field: Field) -> exp.Expr | bool:
        position = self._cells.positions.get(field.name)
        return sql.column(names.native(field.name)) if position in self._cells.mixed else position in self._table.native

    def _undeclared(self) -> list[Field]:
        present = (field for field in self._fields if field.name in self.positions)
        return [field for field in present if survey.is_undeclared(field) and self._is_native(field) is not True]

    def _written(self, field: Field) -> exp.Expr:
        text, is_native = sql.column(names.text(field.name)), self._is_native(field)
        return text if isinstance(is_native, bool) else sql.case([(sql.negated(is_native), text)])
