"""The files of the next publication. New ones go in the scratch folder, and earlier ones are kept or redone."""

from collections.abc import Collection, Iterator
from itertools import count, groupby
from pathlib import Path

import numpy as np
from sqlglot import exp

from lastro.engines.duckdb_sql import read_parquet
from lastro.files.row_groups import group_rows
from lastro.lake import disk
from lastro.lake.publication import Part, Publication
from lastro.messages import Message, Notice
from lastro.pipeline import names
from lastro.pipeline.reasons import Standing
from lastro.pipeline.steps import everything
from lastro.refine.background import in_background
from lastro.refine.contest import WINNER, Contest, index_columns, is_marked
from lastro.refine.reject_rows import write_rejects
from lastro.refine.session import Session
from lastro.refine.spans import Span, spans
from lastro.refine.staged import ROW, STANDING, stands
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
        if contest.displacement.duplicate:
            self._remove_displaced()
        self._add_staged()
        self.parts = list(self._compacted(self.parts, [_SILVER, *[_WINNERS] * self.is_indexed]))
        self.rejects = list(self._compacted(self.rejects, [_REJECTS]))

    def silver_files(self) -> list[Path]:
        return [self._find(_SILVER, part.name) for part in self.parts]

    def move_into_lake(self) -> None:
        for kind, parts in ((_SILVER, self.parts), (_WINNERS, self.parts), (_REJECTS, self.rejects)):
            for part in parts:
                if (self._session.scratch / kind / part.name).exists():
                    disk.move_into_place(self._session.scratch / kind / part.name, self._homes[kind] / part.name)

    def _find(self, kind: str, name: str) -> Path:
        new = self._session.scratch / kind / name
        return new if new.exists() else self._homes[kind] / name

    def _new_name(self) -> str:
        return f"{self._session.run}-{next(self._numbers):04}.parquet"

    def _write(self, queries: dict[str, exp.Query]) -> Part:
        """Files of one name, of which the first is the part."""
        name, group = self._new_name(), group_rows(len(self._stage.program.table.columns))
        paths = {kind: self._session.scratch / kind / name for kind in queries}
        rows = [
            self._engine.write_parquet(
                query, paths[kind], group_rows=group, purpose="index" if kind == _WINNERS else "table"
            )["count"]
            for kind, query in queries.items()
        ]
        return Part(name, rows[0], next(iter(paths.values())).stat().st_size)

    def _add_staged(self) -> None:
        """The rejects need no engine once their verdicts are known, so they are written while Silver is."""
        session, runs = self._session, spans(self._stage, PART_ROWS)
        verdicts = Verdicts(self._stage, self._contest, runs, session.scratch / "verdicts.arrow")
        path = session.scratch / _REJECTS / self._new_name()
        with in_background(write_rejects(self._stage, verdicts, session.journal, path)) as rejects_written:
            self._add_silver(runs)
            for share in rejects_written:
                session.options.show(Message("progress.rejects"), share)
        if verdicts.rows or not self.rejects:
            self.rejects.append(Part(path.name, verdicts.rows, path.stat().st_size))

    def _add_silver(self, runs: list[Span]) -> None:
        for done, span in enumerate(runs):
            self._session.options.show(Message("progress.writing"), done / len(runs))
            self._add_part(self._contest.winners_in(span), span.loads)
        if not self.parts:  # a reader needs a file, if only an empty one
            self._add_part(exp.false(), ())

    def _add_part(self, wins: exp.Expr, loads: Collection[int]) -> None:
        stage, program = self._stage, self._stage.program
        queries: dict[str, exp.Query] = {
            _SILVER: stage.rows(program.silver_columns(), wins, stands(Standing.VALID), loads=loads)
        }
        if self.is_indexed:
            is_valid = stands(Standing.VALID, Standing.UNWANTED)
            queries[_WINNERS] = stage.rows(index_columns(program), wins, is_valid, loads=loads)
        self.parts.append(self._write(queries))

    def _remove_displaced(self) -> None:
        """Earlier winners that lost leave Silver or, if dropped, the rejects. They return as duplicates."""
        displaced = self._contest.displaced([ROW, WINNER])
        rows = self._engine.fetch_arrow(displaced)[0].to_numpy()
        self.parts = [self._without(part, rows) for part in self.parts]
        self.rejects = [self._rejudged(part, displaced) for part in self.rejects]

    def _without(self, part: Part, displaced: np.ndarray) -> Part:
        """The index lists a part's rows in the same order, with the dropped winners between them."""
        index = self._engine.fetch_arrow(
            sql.select([ROW.copy(), STANDING.copy()], read_parquet([self._find(_WINNERS, part.name)]))
        )
        gone = np.isin(index[0].to_numpy(), displaced)
        if not gone.any():
            return part
        masks = {_SILVER: gone[index[1].to_numpy() == Standing.VALID], _WINNERS: gone}
        return self._write({kind: self._unmarked(kind, part, mask) for kind, mask in masks.items()})

    def _unmarked(self, kind: str, part: Part, mask: np.ndarray) -> exp.Query:
        bits, file = (
            self._engine.set_bits(kind, np.packbits(mask).tobytes()),
            read_parquet([self._find(kind, part.name)]),
        )
        has_namesake = any(
            name.lower() == "file_row_number" for name, _ in self._engine.describe(sql.select([everything()], file))
        )
        if not has_namesake:
            return sql.select([everything()], file, sql.negated(is_marked(bits, exp.column("file_row_number"))))
        place = sql.template("ROW_NUMBER() OVER () - 1")
        return sql.select([everything()], file).qualify(sql.negated(is_marked(bits, place)))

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
