"""The files of the next publication. New ones go in the scratch folder, and earlier ones are kept or redone."""

from collections.abc import Iterator
from functools import partial
from itertools import count, groupby
from pathlib import Path
from statistics import fmean

import pyarrow.parquet as pq
from sqlglot import exp

from lastro.engines.duckdb_sql import read_parquet
from lastro.files.row_groups import group_rows
from lastro.lake import disk
from lastro.lake.publication import Part, Publication
from lastro.messages import Message, Notice
from lastro.pipeline import names
from lastro.pipeline.steps import everything
from lastro.refine.contest import WINNER, Contest
from lastro.refine.jobs import Job, run_jobs
from lastro.refine.parts import kept_in, rewrite, write_part
from lastro.refine.reject_rows import write_rejects
from lastro.refine.session import Session
from lastro.refine.spans import Span, spans
from lastro.refine.staged import ROW
from lastro.refine.staging import Stage
from lastro.refine.verdicts import Verdicts
from lastro.rules import sql

PART_ROWS = 2_000_000  # an update rewrites the part that it touches
SMALL_ROWS = 250_000
SMALL_PARTS = 16  # this many small ones in a row are merged

_SILVER, _WINNERS, _REJECTS = "silver", "winners", "rejects"


class Draft:
    def __init__(self, session: Session, stage: Stage, contest: Contest, base: Publication | None) -> None:
        """With a `base`, the staged rows are added to it."""
        self._session = session
        self._stage = stage
        self._engine = stage.engine
        self._contest = contest
        self._numbers = count(1)
        lake, table = session.lake, session.target.table
        self._homes = {
            _SILVER: lake.silver(table),
            _WINNERS: lake.winners(table),
            _REJECTS: lake.rejects(table),
        }
        for kind in self._homes:
            (session.scratch / kind).mkdir(exist_ok=True)
        self.warnings: list[Notice] = []  # of the check before publishing
        self.is_indexed = bool(stage.program.key) and stage.program.fits_parquet
        self.parts = list(base.parts) if base else []
        self.rejects = list(base.rejects) if base else []
        self._write_all()
        self.parts = list(self._compacted(self.parts, [_SILVER, *[_WINNERS] * self.is_indexed]))
        self.rejects = list(self._compacted(self.rejects, [_REJECTS]))

    def silver_files(self) -> list[Path]:
        return [self._find(_SILVER, part.name) for part in self.parts]

    def move_into_lake(self) -> None:
        for kind, parts in ((_SILVER, self.parts), (_WINNERS, self.parts), (_REJECTS, self.rejects)):
            for part in parts:
                if self._new(kind, part.name).exists():
                    disk.move_into_place(self._new(kind, part.name), self._homes[kind] / part.name)

    def _find(self, kind: str, name: str) -> Path:
        new = self._new(kind, name)
        return new if new.exists() else self._homes[kind] / name

    def _new_name(self) -> str:
        return f"{self._session.run}-{next(self._numbers):04}.parquet"

    def _new(self, kind: str, name: str) -> Path:
        return self._session.scratch / kind / name

    def _part(self, kind: str, name: str) -> Part:
        """A new one, with its rows counted in the file itself."""
        path = self._new(kind, name)
        return Part(name, pq.read_metadata(path).num_rows, path.stat().st_size)

    def _write(self, queries: dict[str, exp.Query]) -> Part:
        """Files of one name, of which the first is the part."""
        name, group = self._new_name(), group_rows(len(self._stage.program.table.columns))
        for kind, query in queries.items():
            self._engine.write_parquet(query, self._new(kind, name), group_rows=group)
        return self._part(next(iter(queries)), name)

    def _write_all(self) -> None:
        """The engine says which rows go where, and the files are then written side by side."""
        session, stage, contest = self._session, self._stage, self._contest
        session.options.show(Message("progress.writing"))
        runs, rejects_name = spans(stage, PART_ROWS), self._new_name()
        verdicts = Verdicts(stage, contest, runs, session.scratch / "verdicts.arrow")
        jobs = [write_rejects(stage, verdicts, session.journal, self._new(_REJECTS, rejects_name))]
        redone = self._remove_displaced(jobs) if contest.displacement.duplicate else {}
        if not runs and not self.parts:  # a reader needs a file, if only an empty one
            runs = [Span(range(0), sorted(stage.standings), 0)]
        added = [self._new_name() for _ in runs]
        for span, name in zip(runs, added, strict=True):
            losers, index = partial(contest.lost_rows, span.holds()), self._new(_WINNERS, name)
            staged, silver = stage.files(span.loads), self._new(_SILVER, name)
            jobs.append(write_part(stage.program, staged, span, losers, silver, index if self.is_indexed else None))
        run_jobs(jobs, self._engine.threads, self._show)
        self.parts = [self._part(_SILVER, redone[part]) if part in redone else part for part in self.parts]
        self.parts += [self._part(_SILVER, name) for name in added]
        if verdicts.rows or not self.rejects:
            self.rejects.append(self._part(_REJECTS, rejects_name))

    def _show(self, shares: list[float]) -> None:
        of_rejects, of_silver = shares[0], fmean(shares[1:] or [1])
        if of_silver < 1:
            self._session.options.show(Message("progress.writing"), of_silver)
        else:
            self._session.options.show(Message("progress.rejects"), of_rejects)

    def _remove_displaced(self, jobs: list[Job]) -> dict[Part, str]:
        """Earlier winners that lost leave Silver or, if dropped, the rejects. They return as duplicates.

        Adds the jobs that write their parts again, and gives the new name of each.
        """
        contest, is_displaced, redone = self._contest, self._contest.is_displaced(), {}
        displaced, rows = contest.losers([ROW, WINNER], is_displaced), contest.lost_rows(is_displaced)
        self.rejects = [self._rejudged(part, displaced) for part in self.rejects]
        for part in self.parts:
            masks = kept_in(self._find(_WINNERS, part.name), rows)
            if not masks[1].all():
                name = redone[part] = self._new_name()
                for kind, kept in zip((_SILVER, _WINNERS), masks, strict=True):
                    old, new = self._find(kind, part.name), self._new(kind, name)
                    jobs.append(rewrite(old, kept, new, is_index=kind == _WINNERS))
        return redone

    def _rejudged(self, part: Part, displaced: exp.Select) -> Part:
        file = read_parquet([self._find(_REJECTS, part.name)])
        row = sql.template(
            ":load * :size + :line", load=sql.column("load"), size=names.LINES_PER_LOAD, line=sql.column("line")
        )
        beaten_by = sql.column("beaten_by")

        def is_displaced(value: exp.Expr) -> exp.Expr:
            return exp.In(this=sql.operand(value.copy()), query=exp.Subquery(this=sql.select([ROW.copy()], displaced)))

        if not self._engine.fetch(
            sql.select([sql.literal(1)], file, sql.any_of(map(is_displaced, (row, beaten_by)))).limit(1)
        ):
            return part
        new_winner = exp.Subquery(this=sql.select([WINNER.copy()], displaced, ROW.eq(beaten_by)))
        updated = sql.named(exp.Coalesce(this=new_winner, expressions=[beaten_by.copy()]), beaten_by.name)
        return self._write({_REJECTS: sql.select([exp.Star(replace=[updated])], file, sql.negated(is_displaced(row)))})

    def _compacted(self, parts: list[Part], kinds: list[str]) -> Iterator[Part]:
        for small, group in groupby(parts, lambda part: part.rows < SMALL_ROWS):
            neighbours = list(group)
            if small and len(neighbours) >= SMALL_PARTS:
                files = {kind: read_parquet(self._find(kind, part.name) for part in neighbours) for kind in kinds}
                yield self._write({kind: sql.select([everything()], source) for kind, source in files.items()})
            else:
                yield from neighbours
