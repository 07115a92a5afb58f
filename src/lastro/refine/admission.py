"""Judges each new load once: it is accepted, or it is held."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from lastro.files.survey import AmbiguousError
from lastro.lake.journal import Discarded, Load, Measured
from lastro.lake.ledger import Ledger
from lastro.messages import LastroError, Message, did_you_mean
from lastro.pipeline.headers import normalised
from lastro.refine import guards
from lastro.refine.contest import Contest
from lastro.refine.drift import Drift, absent_from
from lastro.refine.session import Session, who
from lastro.refine.staging import OpenLoad, Stage
from lastro.results.run import Counts, RuleCount


def located(error: LastroError) -> Message:
    return Message("located", place=str(error.location), message=error.message)


class Admission:
    def __init__(self, session: Session, stage: Stage, ledger: Ledger, *, force: bool) -> None:
        self._session = session
        self._stage = stage
        self._ledger = ledger
        self._force = force
        self._recipe = stage.program.recipe
        self.accepted: list[Load] = []
        self.halts: dict[int, Message] = {}
        self.unforceable: list[Message] = []
        self.set_aside = Counts()  # the rows of the loads that were judged and then held
        self.set_aside_rules: list[RuleCount] = []

    def require_known_columns(self, loads: Iterable[Load]) -> None:
        """A name that neither the contract nor any load has is a mistake in the pipeline, and not a missing column."""
        if self._recipe.row_sql is None and all(field.column for field in self._recipe.fields):
            return
        headers = [header for fact in self._session.journal.all(Measured) for header in fact.headers]
        unknown = None
        for load in loads:
            opened = self._stage.open(load)
            headers += opened.headers
            absent = [each for each in absent_from(opened, self._recipe) if each.column is None]
            seen = set(map(normalised, headers))
            unknown = next((each for each in absent if normalised(each.names[0]) not in seen), None)
            if unknown is None:
                return
        if unknown:
            hint = did_you_mean(
                unknown.names[0], [*(column.name for column in self._stage.program.table.columns), *headers]
            )
            raise LastroError(Message("run.unknown_column", column=unknown.names[0], hint=hint), unknown.location)

    def judge(self, load: Load) -> None:
        try:
            cause = self._stage_unless_halted(self._stage.open(load))
        except AmbiguousError as error:
            self.halts[load.number] = located(error)
            self.unforceable.append(self.halts[load.number])
        except LastroError as error:
            if error.location and error.location.path == load.path and load.run == self._session.run:
                # It stays in Bronze, but the next run must not stumble on it again.
                self._session.journal.add(
                    Discarded(load.number, self._ledger.table, load.received_at, who(), unreadable=True)
                )
            raise
        else:
            if cause:
                self.halts[load.number] = Message("located", place=load.path, message=cause)
            else:
                self.accepted.append(load)
                self._ledger.accepted.add(load.number)

    def _stage_unless_halted(self, opened: OpenLoad) -> Message | None:
        load, stage, pipeline = opened.load, self._stage, self._recipe.pipeline
        earlier, peers = self._ledger.measures_before(load)
        drift = Drift(opened, self._recipe, earlier[-1].headers if earlier else ())
        if not self._force and (cause := drift.halt() or self._reused_path(load)):
            return cause
        stage.add(opened)
        counts = stage.counts([load.number])
        rules = list(stage.invalid_counts([load.number]).values())
        by_rule = sum((Counter({rule.rule: rule.rows}) for rule in rules), Counter())
        measured = Measured(
            load.number, self._ledger.table, counts.bronze, counts.invalid, dict(by_rule), opened.headers
        )
        for warning in (*opened.table.set_aside(), *drift.warnings()):
            self._session.warn(warning, load.path)
        fits = list(self._better_fits(load, by_rule))
        if not self._force and (cause := guards.halt(pipeline, measured, peers, rules)):
            self._put_aside(load)
            return Message("guard.with_fit", cause=cause, fit=fits[0]) if fits else cause
        for warning in fits:
            self._session.warn(warning, load.path)
        self._session.journal.add(measured)
        return None

    def _better_fits(self, load: Load, broken_rules: Collection[str]) -> Iterator[Message]:
        """Where no value of a column could be read, the spelling that they do have."""
        for field in self._recipe.fields:
            rule = f"{self._stage.program.table.name}.{field.name}.type"
            texts = self._stage.unreadable_texts(load.number, field.name, rule) if rule in broken_rules else []
            if texts:
                from lastro.files.profile.fit import better_fit

                yield from filter(None, [better_fit(field, texts)])

    def _reused_path(self, load: Load) -> Message | None:
        if self._ledger.mode != "append" or self._recipe.key:
            return None
        same_path = (each for each in self._ledger.active() if each.path == load.path and each.sha256 != load.sha256)
        earlier = next(same_path, None)
        if earlier and earlier.number > load.number:
            return Message("run.outdated", later=earlier.number, load=load.number)
        return Message("run.reused_path", load=earlier.number) if earlier else None

    def _put_aside(self, load: Load) -> None:
        contest = Contest(self._stage, only=[load.number])
        self.set_aside += contest.counts([load.number])
        self.set_aside_rules += contest.rule_counts([load.number])
        self._stage.remove(load.number)
