"""The last stages: each row's standing, and its reasons if it has any."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.messages import Message
from lastro.pipeline import names
from lastro.pipeline.reasons import Effect, Reason, Standing
from lastro.pipeline.steps import Step, everything
from lastro.rules import sql


def verdict_steps(
    table: str, reasons: Sequence[Reason], kept: Mapping[str, exp.Expr], keyless: exp.Expr
) -> tuple[list[Reason], list[Step]]:
    """Also gives all the reasons, which the staged rows name by their position from 1."""
    fault, omitted = sql.column(names.FAULT), sql.column(names.OMITTED)
    whole_row = [
        Reason(f"{table}.row", "invalid", None, sql.is_set(fault), fault),
        Reason("sql", "dropped", Message("reason.omitted"), omitted),
    ]

    def any_with(effect: Effect) -> exp.Expr:
        return sql.any_of(counted(r) if effect == "warning" else r.condition for r in reasons if r.effect == effect)

    standings = [
        (sql.is_set(fault), _code(Standing.KEYLESS)),
        (omitted, _code(Standing.OMITTED)),
        (any_with("invalid"), sql.case([(keyless, _code(Standing.KEYLESS))], _code(Standing.INVALID))),
        (any_with("dropped"), _code(Standing.UNWANTED)),
    ]
    standing = sql.cast(sql.case(standings, _code(Standing.VALID)), DataType("integer", bits=8))
    judged = [sql.named(standing, names.STANDING), sql.named(sql.holds(any_with("warning")), names.WARNED)]

    # Only a row that has a reason pays for the list.
    lists = [(r.condition, _entry(at, r)) for at, r in enumerate(whole_row, start=1)]
    entries = [sql.case([(counted(r), _entry(at, r))]) for at, r in enumerate(reasons, start=len(whole_row) + 1)]
    if entries:
        has_any = sql.any_of([sql.column(names.STANDING).neq(Standing.VALID.value), sql.column(names.WARNED)])
        lists.append((has_any, exp.Anonymous(this="concat_ws", expressions=[sql.literal("&"), *entries])))
    row = sql.template(
        ":load * :lines + :line", load=sql.column(names.LOAD), lines=names.LINES_PER_LOAD, line=sql.column(names.LINE)
    )
    staged = [
        sql.named(row, names.ROW),
        *(sql.named(value, name) for name, value in kept.items()),
        *map(sql.column, (names.STANDING, names.DOUBT)),
        sql.named(sql.case(lists), names.REASONS),
    ]
    return [*whole_row, *reasons], [Step("judged", [everything(), *judged]), Step("explained", staged)]


def _code(standing: Standing) -> exp.Expr:
    return sql.literal(standing.value)


def counted(reason: Reason) -> exp.Expr:
    """One cause, one reason."""
    if reason.muted is None or reason.muted == exp.false():
        return reason.condition
    return sql.all_of([reason.condition, sql.negated(reason.muted)])


def _entry(position: int, reason: Reason) -> exp.Expr:
    """As in a URL: `3=1%2C5`. One text costs a fraction of what a list of structs does, even where it is null."""
    if reason.value is None:
        return sql.literal(str(position))
    shape = "COALESCE(:named || URL_ENCODE(:value), :bare)"
    return sql.template(shape, named=f"{position}=", value=reason.value, bare=str(position))


def reason_entries() -> exp.Expr:
    """A staged row's reasons, as a list of each one's position (`reason`) and offending `value`."""
    return sql.template(
        "LIST_TRANSFORM(LIST_FILTER(STR_SPLIT(:reasons, '&'), LAMBDA entry: entry <> ''), LAMBDA entry: "
        "{'reason': CAST(SPLIT_PART(entry, '=', 1) AS INT), "
        "'value': CASE WHEN CONTAINS(entry, '=') THEN URL_DECODE(SPLIT_PART(entry, '=', 2)) END})",
        reasons=sql.column(names.REASONS),
    )
