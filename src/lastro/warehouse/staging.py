"""Every Bronze row in one scratch table, with its values, its outcome and its reasons."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from lastro.contract.types import STRING
from lastro.engines.base import Row
from lastro.files import survey
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.program import Program, named_values
from lastro.pipeline.reasons import Effect, Standing
from lastro.pipeline.silver_types import stored_type
from lastro.pipeline.steps import Step
from lastro.pipeline.verdict import counted
from lastro.refine.contest import duplicate_reason
from lastro.refine.staged import stands
from lastro.results.run import OUTCOMES, Counts, RuleCount
from lastro.rules import sql
from lastro.rules.parsing import Spelling
from lastro.warehouse.bronze import FAILED, UNDATED, Bronze
from lastro.warehouse.layers import Layers, PlainNames
from lastro.warehouse.portable.casts import text_of
from lastro.warehouse.portable.sheet import Sheet, Value, constant
from lastro.warehouse.site import Site

OUTCOME, REASONS = "_outcome", "_reasons"  # in the table of rejects, after the source's columns

_OUTCOME, _WHY, _SPOILED = "(outcome)", "(why)", "(spoiled)"
_RULES_PER_QUERY = 500  # PostgreSQL allows 1,664 columns


@dataclass(frozen=True)
class _Blame:
    """A reason, which a row's JSON holds as `opening`, a value and a brace."""

    rule: str
    column: str | None
    message: str
    effect: str

    @property
    def opening(self) -> str:
        said = {"rule": self.rule, "column": self.column, "message": self.message, "value": None}
        return json.dumps(said, ensure_ascii=False).removesuffix("null}")


@dataclass(frozen=True)
class Tally:
    rows: Counts
    rules: tuple[RuleCount, ...]
    spoiled_wins: int


class Stage:
    def __init__(
        self, site: Site, program: Program, bronze: Bronze, sheet: Sheet, layers: Layers, plain: PlainNames
    ) -> None:
        self._site, self._program, self._bronze = site, program, bronze
        self._sheet, self._layers, self._plain = sheet, layers, plain
        self._recipe = program.recipe
        self._blames: dict[_Blame, None] = {}
        self._rows = bronze.keep(layers, plain)

    def _fetch(self, steps: Sequence[Step], aggregates: Sequence[exp.Expr]) -> Row:
        named = [sql.named(each, f"(figure {at})") for at, each in enumerate(aggregates)]
        return self._site.engine.fetch(self._layers.query(self._rows, steps, named))[0]

    def settle(self, source: str) -> tuple[int, dict[str, Spelling]]:
        """Counts the rows, and finds how they are spelled. Raises `survey.AmbiguousError`."""
        present = [field for field in self._recipe.fields if self._bronze.cell(field)]
        written = [f for f in present if survey.is_undeclared(f) and (c := self._bronze.cell(f)) and not c.is_native]
        inner, outer = survey.tallying([(field, sql.column(names.text(field.name))) for field in written])
        flags = [sql.count_if(sql.column(flag)) for flag in (FAILED, UNDATED)]
        rows, failed, undated, *figures = self._fetch([Step("surveyed", inner)], [sql.count_rows(), *flags, *outer])
        if failed and self._recipe.row_sql:
            raise LastroError(Message("warehouse.sql_failed", rows=failed), self._recipe.row_sql.location)
        if undated:
            raise LastroError(
                Message("warehouse.undated", rows=undated, column=self._bronze.facts[names.INGESTED_AT].name)
            )
        tallies = survey.tallies(written, tuple(figures)) if written else {}
        return rows, survey.settle(present, tallies, self._recipe.pipeline.source.locale, source)

    def judge(self, spellings: dict[str, Spelling]) -> exp.Table:
        values = [column.name for column in self._program.table.columns]
        columns = map(sql.column, (*values, *self._bronze.raw.values(), _OUTCOME, _WHY, _SPOILED))
        steps = [*self._parsing(spellings), *self._program.judging, self._explaining(), *self._contest()]
        return self._site.make("staged", self._layers.query(self._rows, steps, list(columns)))

    def _parsing(self, spellings: dict[str, Spelling]) -> list[Step]:
        values, locale = [sql.named(constant(None, STRING), names.FAULT)], self._recipe.pipeline.source.locale
        for field in self._recipe.fields:
            cell, spelling = self._bronze.cell(field), spellings.get(field.name, field.spelling)
            if self._bronze.as_stored(field):
                values.append(sql.named(sql.column(names.native(field.name)), field.name))
            else:
                values.append(sql.named(field.parsed(spelling, bool(cell and cell.is_native), locale), field.name))
        flags = [sql.named(field.is_broken(), names.broken(field.name)) for field in self._recipe.fields]
        return [Step("parsed", values), Step("typed", flags)]

    def _entry(self, blame: _Blame, value: exp.Expr | None) -> exp.Expr:
        self._blames[blame] = None
        text = self._sheet.dialect("json", value=sql.as_text(value)) if value else exp.Null()
        return sql.template(":opening || COALESCE(:text, 'null') || '}'", opening=f", {blame.opening}", text=text)

    def _explaining(self) -> Step:
        """Only a row that has a reason pays for the text."""
        _, omission, *reasons = self._program.reasons  # the first is a line that cannot be split, which no table has

        def listed(effect: Effect) -> exp.Expr:
            entries = []
            for each in (reason for reason in reasons if reason.effect == effect):
                entry = self._entry(_Blame(each.rule, each.column, str(each.message), effect), each.value)
                entries.append(sql.case([(counted(each), entry)], sql.literal("")))
            return sql.concat(entries or [sql.literal("")])

        branches = [
            (
                stands(Standing.OMITTED),
                self._entry(_Blame(omission.rule, None, str(omission.message), "dropped"), None),
            ),
            (stands(Standing.INVALID, Standing.KEYLESS), listed("invalid")),
            (stands(Standing.UNWANTED), listed("dropped")),
            (sql.column(names.WARNED), listed("warning")),
        ]
        return Step("explained", [sql.named(sql.case(branches), names.REASONS)])

    def _contest(self) -> list[Step]:
        program, steps = self._program, []
        is_beaten: exp.Expr = exp.false()
        spoiled: exp.Expr = exp.false()
        why: exp.Expr = sql.column(names.REASONS)
        if program.key:
            key = [_unstaged(name) for name in program.key]
            has_key = sql.any_of(sql.is_set(sql.column(name)) for name in key)
            valid, invalid = (
                sql.all_of([has_key, stands(*among)])
                for among in ((Standing.VALID, Standing.UNWANTED), (Standing.INVALID,))
            )
            counts = {"(valid so far)": (valid, True), "(invalid so far)": (invalid, True), "(valid)": (valid, False)}
            steps.append(Step("ranked", [sql.named(self._counting(key, *how), name) for name, how in counts.items()]))
            parts = dict(zip(("ahead", "rivals", "all"), map(sql.column, counts), strict=True))
            is_beaten = sql.template(":valid AND :ahead > 1", valid=valid, **parts)
            spoiled = sql.template(":invalid AND :rivals = 1 AND :ahead = 0 AND :all > 0", invalid=invalid, **parts)
            texts = (text_of(self._sheet, Value(sql.column(name), program.type_of(name))) for name in key)
            shown = named_values(dict(zip((each.text for each in self._recipe.key.values()), texts, strict=True)))
            why = sql.case([(is_beaten, self._entry(_Blame(*duplicate_reason(program), "duplicate"), shown))], why)
        outcomes = [
            (is_beaten, sql.literal("duplicate")),
            (stands(Standing.INVALID, Standing.KEYLESS), sql.literal("invalid")),
            (stands(Standing.UNWANTED, Standing.OMITTED), sql.literal("dropped")),
        ]
        as_list = sql.template("'[' || SUBSTRING(:why, 3) || ']'", why=why)
        decided = {_OUTCOME: sql.case(outcomes), _WHY: as_list, _SPOILED: spoiled}
        return [*steps, Step("decided", [sql.named(value, name) for name, value in decided.items()])]

    def _counting(self, key: Sequence[str], counts: exp.Expr, so_far: bool) -> exp.Expr:
        """Among the rows of one key, best first. Ties go by the source's facts, and then by its text."""
        program, dedupe = self._program, self._recipe.pipeline.dedupe

        def sortable(name: str, is_text: bool) -> exp.Expr:
            return self._sheet.dialect("sortable", text=sql.column(name)) if is_text else sql.column(name)

        def own(name: str) -> exp.Expr:
            return sortable(name, program.type_of(name).kind == "string")

        order = [own(_unstaged(name)) for name in program.order]
        order += [own(fact) for fact in (names.LOAD, names.INGESTED_AT, names.LINE) if fact in self._bronze.facts]
        order += [sortable(name, True) for name in self._bronze.raw.values()]
        is_last = dedupe is not None and dedupe.keep == "last"
        if not is_last:  # BigQuery's windows take no `NULLS LAST`
            order = [part for each in order for part in (sql.is_null(each), each)]
        end = {"end": "CURRENT ROW"} if so_far else {"end": "UNBOUNDED", "end_side": "FOLLOWING"}
        return exp.Window(
            this=exp.Count(this=sql.case([(counts, sql.literal(1))])),
            partition_by=list(map(own, key)),
            order=exp.Order(
                expressions=[exp.Ordered(this=each, desc=is_last, nulls_first=not is_last) for each in order]
            ),
            spec=exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING", **end),
        )

    def _column(self, name: str) -> exp.Expr:
        return sql.column(self._plain[name])

    def tally(self, staged: exp.Table, source: str) -> Tally:
        outcome, blames = self._column(_OUTCOME), list(self._blames)
        columns = [outcome, sql.count_rows(), sql.count_if(self._column(_SPOILED))]
        found = self._site.engine.fetch(sql.select(columns, staged).group_by(outcome))
        rows = Counts(**{name or "silver": int(count) for name, count, _ in found})
        rules = [
            rule
            for at in range(0, len(blames), _RULES_PER_QUERY)
            for rule in self._rule_counts(staged, blames[at : at + _RULES_PER_QUERY], source)
        ]
        return Tally(rows, tuple(rules), sum(int(spoiled) for _, _, spoiled in found))

    def _rule_counts(self, staged: exp.Table, blames: Sequence[_Blame], source: str) -> Iterator[RuleCount]:
        why, columns = self._column(_WHY), []
        for blame in blames:
            has_it = sql.template("STRPOS(:why, :opening) > 0", why=why, opening=blame.opening)
            example = self._sheet.dialect("sortable", text=sql.case([(has_it, why)]))
            columns += [sql.count_if(has_it), exp.Min(this=example)]
        [figures] = self._site.engine.fetch(sql.select(columns, staged, sql.is_set(why)))
        for blame, rows, listed in zip(blames, figures[::2], figures[1::2], strict=True):
            if rows:
                said = (blame.rule, blame.message)
                value = next(each["value"] for each in json.loads(listed) if (each["rule"], each["message"]) == said)
                outcome = next((each for each in OUTCOMES if each == blame.effect), None)
                yield RuleCount(blame.rule, outcome or "warning", int(rows), blame.message, value, source, None)

    def silver_rows(self, staged: exp.Table) -> exp.Select:
        columns = []
        for column in self._program.table.columns:
            value, working = self._column(column.name), self._program.types[column.name]
            if working.kind == "time":
                value = text_of(self._sheet, Value(value, working))
            is_kept = working.is_nested or working.kind == "binary"
            columns.append(sql.named(value if is_kept else sql.cast(value, stored_type(working)), column.stored_name))
        return sql.select(columns, staged, sql.is_null(self._column(_OUTCOME)))

    def rejected_rows(self, staged: exp.Table) -> exp.Select:
        raw = self._bronze.raw
        columns = [sql.named(self._column(name), _apart(header, raw)) for header, name in raw.items()]
        columns += [sql.named(self._column(_OUTCOME), OUTCOME), sql.named(self._column(_WHY), REASONS)]
        return sql.select(columns, staged, sql.is_set(self._column(_OUTCOME)))


def _apart(header: str, headers: Iterable[str]) -> str:
    """The name of a source's column among the rejects, which have two of their own."""
    if header.lower() not in (OUTCOME, REASONS):
        return header
    taken, name = {each.lower() for each in headers}, f"source{header}"
    while name.lower() in taken:
        name += "_"
    return name


def _unstaged(name: str) -> str:
    return name.removesuffix(" (value)") if names.staged(name.removesuffix(" (value)")) == name else name
