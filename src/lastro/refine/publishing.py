"""Publishes the accepted loads, unless Silver as a whole would break a promise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lastro.files.survey import AmbiguousError
from lastro.lake.journal import Load
from lastro.messages import Message
from lastro.refine import guards, jumps
from lastro.refine.admission import located
from lastro.refine.building import Build
from lastro.refine.changes import changes_between
from lastro.refine.conclusion import Conclusion
from lastro.refine.contest import Contest
from lastro.refine.draft import Draft
from lastro.results.run import Counts, RunResult

_TRIED_ONE_BY_ONE = 50  # each try writes Silver once more


@dataclass(frozen=True)
class _Attempt:
    contest: Contest
    rows: Counts
    draft: Draft


class Publisher:
    def __init__(
        self, build: Build, conclusion: Conclusion, was_active: Sequence[Load], stale: Message | None, *, force: bool
    ) -> None:
        self._build = build
        self._conclusion = conclusion
        self._session = build.session
        self._pipeline = build.recipe.pipeline
        self._current = build.session.target.current
        self._was_active = list(was_active)
        self._stale = stale
        self._force = force
        self._settled = set(build.ledger.accepted)

    def publish(self, new: Sequence[Load]) -> RunResult:
        self._settled -= {load.number for load in new}
        attempt = self._attempt(new)
        if isinstance(attempt, Message) and 1 < len(new) <= _TRIED_ONE_BY_ONE:
            new = self._innocent(new)
            attempt = self._attempt(new) if new else attempt
        if isinstance(attempt, Message):
            self._build.ledger.accepted = self._settled
            self._conclusion.halts |= {load.number: attempt for load in new}
            self._conclusion.refusal = attempt
            return self._conclusion.result()
        self._warn(attempt, new)
        for load in new:
            self._compare_with_earlier(load, attempt.contest)
        session, current = self._session, self._current
        if current and new and self._pipeline.source.mode == "snapshot":
            self._conclusion.note(
                changes=changes_between(self._build.stage, current, session.lake, attempt.draft.silver_files())
            )
        self._conclusion.note(rows=attempt.rows, silver=str(session.lake.silver(session.target.table)))
        result = self._conclusion.result(self._message(attempt.rows, new))
        self._build.publish(attempt.draft, result, current.run if current else None)
        return result

    def _innocent(self, new: Sequence[Load]) -> list[Load]:
        kept: list[Load] = []
        for load in new:
            attempt = self._attempt([*kept, load])
            if isinstance(attempt, Message):
                self._conclusion.halts[load.number] = attempt
            else:
                kept.append(load)
        return kept

    def _attempt(self, new: Sequence[Load]) -> _Attempt | Message:
        """Silver with these loads, or why it cannot be."""
        build, current = self._build, self._current
        build.ledger.accepted = self._settled | {load.number for load in new}
        if cause := self._doubled_by_mode():
            return cause
        is_addition = not self._stale and build.ledger.active() == [*self._was_active, *new]
        base = current if is_addition and build.stage.program.fits_parquet else None  # else there is no index
        try:
            contest, rows = build.settle(base)
        except AmbiguousError as error:  # in an earlier load, under today's pipeline
            return self._unforceable(located(error))
        self._note_rows(contest, new)
        shrunk = guards.silver_halt(self._pipeline, current.rows.silver, rows.silver) if current else None
        if shrunk and not self._force:
            return shrunk
        draft = build.write(contest, rows, base)
        failures = build.failures(draft)
        return self._unforceable(Message("sentences", each=failures)) if failures else _Attempt(contest, rows, draft)

    def _unforceable(self, cause: Message) -> Message:
        self._conclusion.unforceable.append(cause)
        return cause

    def _doubled_by_mode(self) -> Message | None:
        """Loads that superseded one another would all be active again."""
        was_other = self._current and self._current.mode != "append"
        if not was_other or self._pipeline.source.mode != "append" or self._pipeline.dedupe or self._force:
            return None
        paths = Counter(load.path for load in self._was_active)
        return next(
            (Message("run.mode_doubles", file=path, loads=loads) for path, loads in paths.items() if loads > 1), None
        )

    def _shown(self, new: Sequence[Load]) -> list[int]:
        return [load.number for load in new if load.number in self._build.stage.standings]

    def _note_rows(self, contest: Contest, new: Sequence[Load]) -> None:
        stage, fresh = self._build.stage, self._shown(new)
        shown = fresh or list(stage.standings)
        files = tuple(self._session.journal.load(number).path for number in fresh)
        self._conclusion.note(load=contest.counts(fresh), files=files, rules=contest.rule_counts(shown))

    def _warn(self, attempt: _Attempt, new: Sequence[Load]) -> None:
        session, stage, current, stale = self._session, self._build.stage, self._current, self._stale
        for notice in attempt.draft.warnings:
            session.warn(notice)
        shown = self._shown(new) or list(stage.standings)
        for warning in attempt.contest.spoiled_wins(shown):
            session.warn(warning)
        for rule in attempt.contest.rule_counts(shown):
            if rule.outcome == "warning":
                session.warn(Message("run.row_warning", rule=rule.rule, rows=rule.rows, demand=rule.message))
        if current and current.rows.silver and not attempt.rows.silver:
            session.warn(Message("run.emptied"))
        if not (current and stale) or stale.id in ("stale.asked", "stale.corrections"):
            return
        if new:
            session.warn(Message("run.rebuilt", why=stale))
        if current.mode != self._pipeline.source.mode:
            session.warn(Message("run.mode_changed", mode=self._pipeline.source.mode, loads=len(stage.standings)))
        for column, loads in stage.lacking.items():
            session.warn(Message("run.old_loads_lack", column=column, loads=len(loads)))
        earlier = stage.standings.keys() & current.accepted
        invalid = stage.counts(earlier).invalid
        if invalid > current.rows.invalid:
            caught = (rule for rule in attempt.contest.rule_counts(earlier) if rule.outcome == "invalid")
            worst = max(caught, key=lambda rule: rule.rows)
            session.warn(
                Message("run.more_invalid", before=current.rows.invalid, now=invalid, rule=worst.rule, rows=worst.rows)
            )

    def _compare_with_earlier(self, load: Load, contest: Contest) -> None:
        stage, ledger, numbers = self._build.stage, self._build.ledger, [load.number]
        measured = ledger.measures()[load.number]
        if load.number in stage.standings:
            counts, rules = contest.counts(numbers), Counter[str]()
            for rule in contest.rule_counts(numbers):
                rules[rule.rule] += rule.rows * (rule.outcome != "warning")
            if counts.duplicate or counts.dropped:
                measured = replace(measured, unwanted=counts.duplicate + counts.dropped, rules=dict(+rules))
                ledger.journal.add(measured)
        earlier, peers = ledger.measures_before(load)
        for jump in (*jumps.collapse(measured, peers), *jumps.leap(measured, earlier)):
            self._session.warn(jump, load.path)
            self._session.alarms.append(Message("located", place=load.path, message=jump))

    def _message(self, rows: Counts, new: Sequence[Load]) -> Message:
        correction = self._build.unsaved
        if correction and self._current:
            return Message("run.corrected", rows=len(correction.rows), fewer=self._current.rows.invalid - rows.invalid)
        return Message("run.published", loads=len(new)) if new else Message("run.rebuilt", why=self._stale)
