"""The rows of a run's loads, parsed and judged, and what they add up to."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.files import TextTable
from lastro.files.typed import TypedTable
from lastro.lake import raw
from lastro.lake.journal import Corrected, Load
from lastro.messages import LastroError, Location, Message
from lastro.pipeline import names
from lastro.pipeline.program import Program
from lastro.pipeline.reasons import STANDINGS_OF, Effect, Standing
from lastro.pipeline.verdict import reason_entries
from lastro.refine.corrections import CorrectedTable, fixes_for
from lastro.refine.row_query import QueriedTable
from lastro.refine.session import Session
from lastro.refine.staged import ROW, STANDING, InFiles, InTable, stands
from lastro.results.run import Counts, RuleCount
from lastro.rules import sql

_SAMPLE_TEXTS = 500


class OpenLoad(NamedTuple):
    load: Load
    corrected: CorrectedTable
    queried: QueriedTable | None
    typed: TypedTable
    uncorrected: TypedTable

    def settle(self, *, whole: bool = False) -> None:
        """A corrected cell has no say in how the other rows are read."""
        self.typed.settle_as(self.uncorrected, whole=whole)

    @property
    def table(self) -> TextTable:
        return self.queried or self.corrected

    @property
    def headers(self) -> list[str]:
        """The file's own, then those that `sql` makes."""
        made = [header for header in self.table.headers if header not in self.corrected.headers]
        return [
            *self.corrected.headers,
            *(name for name in made if not self.queried or name not in self.queried.missing),
        ]


class Stage:
    in_memory = False

    def __init__(
        self,
        session: Session,
        engine: DuckDB,
        program: Program,
        corrections: Sequence[Corrected],
        in_place: Mapping[int, Path],
    ) -> None:
        self.engine = engine
        self.program = program
        self.standings: dict[int, dict[Standing, int]] = {}  # of each load that is staged
        self.extents: dict[int, range] = {}  # from the first `ROW` to the last, in each one that has rows
        self.lacking: dict[str, set[int]] = {}  # the earlier loads that lack each column
        self.new_engine: Callable[..., DuckDB] = DuckDB  # for the pipeline's `sql`
        self._session = session
        self._corrections = corrections
        self._in_place = in_place
        self._store = self._new_store()
        self._invalid_counts: dict[frozenset[int], dict[int, RuleCount]] = {}
        self._last_read: tuple[Load, TextTable] | None = None

    def _new_store(self) -> InFiles | InTable:
        program = self.program
        files = InFiles(self.engine, self._session.scratch)
        if program.fits_parquet and not self.in_memory:
            return files
        return InTable(self.engine, files, [names.ROW, names.STANDING, *program.stored_columns.values()])

    def text_of(self, load: Load) -> CorrectedTable:
        journal, recipe = self._session.journal, self.program.recipe
        if self._last_read is None or self._last_read[0] is not load:  # a workbook is parsed whole when it is opened
            self._last_read = (
                load,
                self._read(load, self._in_place.get(load.number) or raw.stored_file(journal, load)),
            )
        table = self._last_read[1]
        return CorrectedTable(table, fixes_for(load, self._corrections, journal, recipe.pipeline.source.mode))

    def _read(self, load: Load, path: Path) -> TextTable:
        recipe = self.program.recipe
        return raw.open_load(
            self._session.journal, load, path, recipe.pipeline.source.settings, recipe.expected_headers
        )

    def open(self, load: Load) -> OpenLoad:
        """Only the load that was opened last can be added."""
        recipe, corrected = self.program.recipe, self.text_of(load)

        def read(table: TextTable, view: str) -> tuple[QueriedTable | None, TypedTable]:
            queried = QueriedTable(table, recipe.row_sql, load, self.new_engine) if recipe.row_sql else None
            return queried, TypedTable(
                self.engine,
                queried or table,
                recipe.fields,
                load.path,
                locale=recipe.pipeline.source.locale,
                view=view,
                progress=lambda share: self._session.options.show(Message("progress.reading", file=load.path), share),
            )

        queried, typed = read(corrected, "bronze")
        return OpenLoad(
            load, corrected, queried, typed, read(corrected.original, "original")[1] if corrected.has_fixes else typed
        )

    def add_earlier(self, load: Load) -> None:
        """One that was judged before, so a column that it lacks is null."""
        opened = self.open(load)
        for field in opened.typed.missing:
            if field.schema_default is None:
                self.lacking.setdefault(field.headers[0], set()).add(load.number)
        self.add(opened)

    def query(self, opened: OpenLoad) -> exp.Select:
        return self.program.staging(opened.typed.steps(), opened.load.number, opened.load.path, opened.load.ingested_at)

    def add(self, opened: OpenLoad) -> None:
        """Raises `AmbiguousError`, and then leaves no row behind."""
        opened.settle()
        if self._insert(opened):
            self.remove(opened.load.number)
            opened.settle(whole=True)
            self._insert(opened)
        staged, read = sum(self.standings[opened.load.number].values()), opened.corrected.rows_read
        if staged != read:
            raise LastroError(Message("run.unbalanced", found=staged, expected=read), Location(opened.load.path))

    def _insert(self, opened: OpenLoad) -> bool:
        """Says whether a value was left in doubt."""
        number = opened.load.number
        self._store.add(number, self.query(opened), opened.typed.group_rows)
        columns = [STANDING, sql.count_rows(), exp.Min(this=ROW.copy()), exp.Max(this=ROW.copy())]
        columns.append(exp.LogicalOr(this=sql.column(names.DOUBT)))
        found = self.engine.fetch(self.rows(columns, loads=[number]).group_by(STANDING))
        self.standings[number] = {Standing(standing): count for standing, count, *_ in found}
        if not found:
            return False
        _, _, firsts, lasts, doubts = zip(*found, strict=True)
        self.extents[number] = range(min(firsts), max(lasts) + 1)
        return any(doubts)

    def remove(self, number: int) -> None:
        self.extents.pop(number, None)
        self._invalid_counts.clear()
        if self.standings.pop(number, None) is not None:
            self._store.remove(number)

    def source(self, loads: Collection[int] = ()) -> exp.Expr:
        """The rows of these loads, or of all, in order."""
        return self._store.of(sorted(loads or self.standings))

    def files(self, loads: Sequence[int]) -> list[Path]:
        """Parquet, with at least each row's `ROW` and standing and what Silver stores."""
        return self._store.files(loads)

    def rows(self, columns: Sequence[exp.Expr], *conditions: exp.Expr, loads: Collection[int] = ()) -> exp.Select:
        where = sql.all_of(conditions) if conditions else None
        return sql.select((column.copy() for column in columns), self.source(loads), where)

    def counts(self, loads: Collection[int]) -> Counts:
        """Before dedupe."""

        def total(*standings: Standing) -> int:
            return sum(self.standings[number].get(standing, 0) for number in loads for standing in standings)

        return Counts(
            silver=total(Standing.VALID),
            invalid=total(*STANDINGS_OF["invalid"]),
            dropped=total(*STANDINGS_OF["dropped"]),
        )

    def invalid_counts(self, loads: Collection[int]) -> Mapping[int, RuleCount]:
        """What each reason caught, by its position. No dedupe changes that, so a load's are counted once."""
        key = frozenset(loads)
        if key not in self._invalid_counts:
            self._invalid_counts[key] = dict(self._caught(loads, "invalid"))
        return self._invalid_counts[key]

    def rule_counts(self, loads: Collection[int], is_loser: exp.Expr) -> list[RuleCount]:
        """In the order of the reasons. Drops and warnings count only on the rows that won their key."""
        found = dict(self.invalid_counts(loads))
        for effect in ("dropped", "warning"):
            found |= self._caught(loads, effect, sql.negated(is_loser))
        return [found[position] for position in sorted(found)]

    def _caught(self, loads: Collection[int], effect: Effect, *conditions: exp.Expr) -> Iterator[tuple[int, RuleCount]]:
        """With each reason's position."""
        reasons = {at: reason for at, reason in enumerate(self.program.reasons, start=1) if reason.effect == effect}
        if not (reasons and any(self.standings[load].get(each) for load in loads for each in STANDINGS_OF[effect])):
            return
        entry, has_any = sql.column("entry"), sql.is_set(sql.column(names.REASONS))
        entries = sql.named(exp.Explode(this=reason_entries()), entry.name)
        each = self.rows([ROW, entries], stands(*STANDINGS_OF[effect]), has_any, *conditions, loads=loads)
        position = sql.field(entry, "reason")
        example = exp.Anonymous(this="arg_min_null", expressions=[sql.field(entry, "value"), ROW.copy()])
        tally = sql.select([position, sql.count_rows(), exp.Min(this=ROW.copy()), example], each).group_by(position)
        for at, rows, first, value in self.engine.fetch(tally.order_by(position)):
            if reason := reasons.get(at):
                message, value = (str(reason.message), value) if reason.message else (value, None)
                yield at, RuleCount(reason.rule, effect, rows, message, value, *self.place(first))

    def unreadable_texts(self, load: int, column: str, rule: str) -> list[str]:
        """Some of the texts that broke a column's type, if not one of its values parsed."""
        if self.engine.fetch(self.rows([ROW], sql.is_set(sql.column(names.staged(column))), loads=[load]).limit(1)):
            return []
        position = next(at for at, reason in enumerate(self.program.reasons, start=1) if reason.rule == rule)
        entry = sql.column("entry")
        each = self.rows([sql.named(exp.Explode(this=reason_entries()), entry.name)], loads=[load])
        texts = sql.select([sql.field(entry, "value")], each, sql.field(entry, "reason").eq(position))
        return [text for (text,) in self.engine.fetch(texts.distinct().limit(_SAMPLE_TEXTS))]

    def place(self, row: int) -> tuple[str, int]:
        load, line = divmod(row, names.LINES_PER_LOAD)
        return self._session.journal.load(load).path, line
