"""The SQL of a run, for a person to read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeAlias

from sqlglot import exp

from lastro.engines import duckdb_sql
from lastro.files.survey import AmbiguousError
from lastro.lake.journal import Load
from lastro.messages import Message
from lastro.pipeline.reasons import Standing
from lastro.pipeline.steps import temporary_table
from lastro.refine.contest import LOSERS, entrants_of, ranking
from lastro.refine.staged import ROW, STAGED, stands
from lastro.refine.staging import OpenLoad, Stage
from lastro.rules import sql

Part: TypeAlias = Literal["sql", "stages", "dedupe", "silver"]


def shown_sql(stage: Stage, load: Load) -> str:
    """For one load: another differs only in where its columns lie and how they are spelled."""
    opened = stage.open(load)
    with suppress(AmbiguousError):  # the run says so
        opened.settle()
    return script(stage, opened, lambda _, tree: stage.engine.render(tree, pretty=True))


def script(stage: Stage, opened: OpenLoad, render: Callable[[Part, exp.Expr], str]) -> str:
    load, program = opened.load, stage.program
    staging = temporary_table(STAGED, stage.query(opened))
    legend = [
        Message(
            "shown.load", file=load.path, columns=[f"c{at} = {name}" for at, name in enumerate(opened.table.headers)]
        ),
        Message("shown.standings"),
        *(Message("shown.reason", position=at, rule=reason.rule) for at, reason in enumerate(program.reasons, start=1)),
    ]
    statements: list[tuple[list[Message], Part, exp.Expr]] = (
        [([Message("shown.row_sql")], "sql", opened.queried.query)] if opened.queried else []
    )
    statements.append((legend, "stages", staging))
    kept = [stands(Standing.VALID)]
    if program.key:
        statements.append(
            (
                [Message("shown.dedupe")],
                "dedupe",
                temporary_table(LOSERS, ranking(program, entrants_of(program, sql.table(STAGED)))),
            )
        )
        kept.append(
            sql.negated(exp.In(this=ROW.copy(), query=exp.Subquery(this=sql.select([ROW.copy()], sql.table(LOSERS)))))
        )
    statements.append(
        ([Message("shown.silver")], "silver", sql.select(program.silver_columns(), sql.table(STAGED), sql.all_of(kept)))
    )
    blocks = [f"{_comments(notes)}{render(part, tree)};" for notes, part, tree in statements]
    macros = "\n".join(f"{duckdb_sql.macro(routine)};" for routine in duckdb_sql.routines_in(staging))
    return "\n\n".join([*blocks, *([_comments([Message("shown.macros")]) + macros] if macros else [])])


def _comments(notes: list[Message]) -> str:
    return "".join(f"-- {' '.join(str(note).split())}\n" for note in notes)
