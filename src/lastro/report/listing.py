"""Rejects, runs and query results as text."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from lastro.messages import Message, formats
from lastro.report.json_text import json_text
from lastro.report.run_text import OUTCOME_WORDS, status_word
from lastro.report.terminal import dim, shortened, titled, visible
from lastro.results.run import HeldLoad, RunResult


def rejects(found: Sequence[Mapping[str, Any]], total: int) -> str:
    if not found:
        return str(Message("listing.no_rejects"))
    rows = []
    for reject in found:
        place = visible(reject["file"]) + ("" if reject["line"] is None else f":{reject['line']}")
        head = [reject["id"], place, str(OUTCOME_WORDS[reject["outcome"]])]
        head[-1] += str(Message("listing.seen")) if reject["dismissed"] else ""
        for reason in reject["reasons"]:
            value = reject["raw"].get("_raw") if reason["value"] is None else reason["value"]
            rows.append(
                [
                    *head,
                    visible(reason["rule"]),
                    "" if value is None else f'"{shortened(value, 40)}"',
                    shortened(reason["message"], 120),
                ]
            )
            head = [""] * len(head)
    titles = (
        Message("listing.id"),
        Message("listing.where"),
        Message("summary.outcome"),
        Message("summary.rule"),
        Message("listing.value"),
        Message("summary.why"),
    )
    return "\n".join(titled(titles, rows)) + _how_many(len(found), total)


def _how_many(shown: int, total: int) -> str:
    return f"\n\n{Message('listing.cut', shown=shown, total=total)}" if shown < total else ""


def runs(results: Sequence[RunResult]) -> str:
    if not results:
        return str(Message("listing.no_runs"))
    titles = (
        Message("listing.run"), Message("listing.table"), Message("listing.status"), Message("summary.bronze"),
        Message("summary.silver"), Message("summary.rejected"), "",
    )  # fmt: skip
    rows = (
        [
            each.run,
            visible(each.table),
            status_word(each.status),
            *map(formats.integer, (each.rows.bronze, each.rows.silver, each.rows.rejected)),
            shortened(each.message, 100),
        ]
        for each in results
    )
    return "\n".join(titled(titles, rows, right=(3, 4, 5)))


def pending(held: Sequence[HeldLoad], failed: Sequence[RunResult]) -> str:
    lines = [
        Message("listing.held", table=load.table, load=load.load, file=load.file, run=load.run, cause=load.cause)
        for load in held
    ]
    lines += [Message("listing.failed", table=result.table, run=result.run, cause=result.message) for result in failed]
    return "\n".join(visible(str(line)) for line in lines or [Message("listing.nothing_pending")])


def table(columns: Sequence[str], rows: Sequence[Sequence[object]], *, has_more: bool) -> str:
    numeric = [at for at in range(len(columns)) if any(isinstance(row[at], int | float | Decimal) for row in rows)]
    more = f"\n\n{Message('listing.more', shown=len(rows))}" if has_more else ""
    return "\n".join(titled(columns, (list(map(_cell, row)) for row in rows), right=numeric)) + more


def _cell(value: object) -> str:
    if value is None:
        return dim("null")
    if isinstance(value, list | dict | bool):
        value = json_text(value, indent=None)
    return shortened(f"{value:f}" if isinstance(value, Decimal) else str(value), 200)
