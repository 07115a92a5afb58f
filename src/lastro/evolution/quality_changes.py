"""Compares quality rules by the data that they let through."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from lastro.contract.model import Column, Custom, Element, Metric, Prose, Quality, Query
from lastro.evolution.catalog import BOTH, READERS, WRITERS
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import Edition, meaning, shown
from lastro.evolution.pairing import pair_by
from lastro.evolution.unmodelled import unmodelled_changes
from lastro.messages import LastroError, Message
from lastro.results.diff import Party
from lastro.rules.thresholds import Threshold

_SQL_TOKEN = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|--[^\n]*|\w+|\S""")
# The list among a metric's arguments, and whether the count grows with it.
_LISTS = {
    "invalidValues": ("validValues", False),
    "missingValues": ("missingValues", True),
    "duplicateValues": ("properties", False),
}


@dataclass(frozen=True)
class _Check:
    """A rule, without the ways in which the same one can be written."""

    rule: Quality
    kind: str
    body: Hashable  # what it measures, apart from `listed`
    listed: frozenset[str]
    text: str

    @property
    def signature(self) -> Hashable:
        limits = frozenset((name, meaning(node)) for name, node in self.rule.operators.items())
        return self.kind, self.body, self.listed, limits, self.rule.severity


def _is_enforced(rule: Quality) -> bool:
    return rule.severity == "error" and not isinstance(rule.measure, Prose)


def rejects_nulls(column: Column) -> bool:
    """Whether it may fail on rows that were written before it existed."""
    return column.required or any(_is_enforced(rule) and not _tolerates_nulls(rule) for rule in column.quality)


def _threshold(rule: Quality) -> Threshold | None:
    try:
        return Threshold.read(rule.operators, rule.measure.unit if isinstance(rule.measure, Metric) else "rows")
    except LastroError:
        return None


def _tolerates_nulls(rule: Quality) -> bool:
    if not isinstance(rule.measure, Metric) or rule.measure.name not in ("invalidValues", "duplicateValues"):
        return False
    threshold = _threshold(rule)
    return threshold is not None and threshold.judge(Fraction(0)) != "missed"


def with_values_as_enum(column: Column) -> Column:
    """Before ODCS 3.2, allowed values could be written only as a rule."""
    for rule in () if "enum" in column.constraints else filter(_is_enforced, column.quality):
        if isinstance(rule.measure, Metric) and rule.measure.arguments.keys() == {"validValues"}:
            threshold = _threshold(rule)
            if rule.measure.name == "invalidValues" and threshold and threshold.tolerates_none:
                constraints = {**column.constraints, "enum": rule.measure.arguments["validValues"]}
                return replace(
                    column, constraints=constraints, quality=tuple(r for r in column.quality if r is not rule)
                )
    return column


def quality_changes(
    old: Element, new: Element, editions: tuple[Edition, Edition], place: Place, renames: Mapping[str, str]
) -> Iterator[Difference]:
    """`renames` lets a rule follow a renamed column without being a change of its own."""
    found = pair_by(
        (_check(rule, editions[0], renames) for rule in old.quality),
        (_check(rule, editions[1], {}) for rule in new.quality),
        lambda check: check.rule.id,
        lambda check: check.signature,
        lambda check: check.rule.name,
        lambda check: (check.kind, check.body),
        lambda check: check.kind,
    )
    for before, after in found.pairs:
        here = place.at(after.rule.location)
        if before.signature != after.signature:
            yield from _altered(before, after, here)
        yield from unmodelled_changes("quality", before.rule.location, after.rule.location, editions, here)
    for check in found.removed:
        rule = "wording-changed" if check.kind == "text" else "quality-removed"
        yield changed(rule, place, "quality", check.text, None, None if _is_enforced(check.rule) else ())
    for check in found.added:
        yield changed(_rule_of_added(check), place.at(check.rule.location), "quality", None, check.text)


def _rule_of_added(check: _Check) -> str:
    if check.kind == "text":
        return "wording-changed"
    if not _is_enforced(check.rule):
        return "advisory-changed"
    return "unknown-change" if check.kind == "custom" else "quality-added"


def _altered(old: _Check, new: _Check, place: Place) -> Iterator[Difference]:
    was_enforced, is_now = _is_enforced(old.rule), _is_enforced(new.rule)
    victims: tuple[Party, ...] | None = None
    if old.kind == new.kind == "text":
        return  # its description is compared as wording
    if not (was_enforced and is_now):
        rule = "quality-loosened" if was_enforced else _rule_of_added(new)
    elif (victims := _victims(old, new)) is None:
        rule = "quality-rewritten"
    elif victims:
        rule = "quality-tightened" if "writers" in victims else "quality-loosened"
    else:
        return
    kind = new.rule.measure.name if isinstance(new.rule.measure, Metric) else new.kind
    message = Message("diff.quality_changed", path=place.path, rule=new.rule.id or new.rule.name or kind)
    yield Difference(rule, place, message, old.text, new.text, victims)


def _victims(old: _Check, new: _Check) -> tuple[Party, ...] | None:
    """`None` when the two measure different things, so that nothing can be shown."""
    before, after = _threshold(old.rule), _threshold(new.rule)
    if not (before and after) or (old.kind, old.body) != (new.kind, new.body):
        return None
    samples = _samples(before, after, is_count=isinstance(old.rule.measure, Metric))
    passed, passes = ([threshold.judge(value) != "missed" for value in samples] for threshold in (before, after))
    tightens = any(was and not now for was, now in zip(passed, passes, strict=True))
    loosens = any(now and not was for was, now in zip(passed, passes, strict=True))
    if old.listed != new.listed:
        if not all(verdicts == sorted(verdicts, reverse=True) for verdicts in (passed, passes)):
            return BOTH  # with a lower limit, a count that falls may fail too
        grown, shrunk = bool(new.listed - old.listed), bool(old.listed - new.listed)
        may_rise, may_fall = (grown, shrunk) if _LISTS[old.kind][1] else (shrunk, grown)
        tightens, loosens = tightens or may_rise, loosens or may_fall
    return READERS * loosens + WRITERS * tightens


def _samples(old: Threshold, new: Threshold, *, is_count: bool) -> list[Fraction]:
    """A value in each stretch between the limits, in order, which is enough to tell two thresholds apart."""
    limits = sorted({Fraction(0), *(Fraction(x) for t in (old, new) for each in t.conditions for x in each.limits)})
    if is_count and not old.percent:
        values = {Fraction(whole) for limit in limits for whole in range(floor(limit) - 1, ceil(limit) + 2)}
    else:
        values = {limits[0] - 1, *limits, *((low + high) / 2 for low, high in pairwise(limits)), limits[-1] + 1}
    return sorted(value for value in values if not is_count or (value >= 0 and not (old.percent and value > 100)))


def _check(rule: Quality, edition: Edition, renames: Mapping[str, str]) -> _Check:
    limits = [f"{name} {shown(node)}" for name, node in rule.operators.items()]
    limits += ["(warning)"] * (rule.severity == "warning")
    match rule.measure:
        case Metric(name, arguments, unit):
            kind = "missingValues" if name == "nullValues" else name
            key = _LISTS.get(kind, ("", False))[0]
            items = [item.written for item in arguments[key].one_or_many()] if key in arguments else []
            listed = frozenset(renames.get(item, item) if key == "properties" else item for item in items)
            others = frozenset((k, node.written or meaning(node)) for k, node in arguments.items() if k != key)
            body = (others, unit.lower() in ("percent", "%"), key in arguments or kind == "missingValues")
            words = [name, *(f"{k} {shown(node)}" for k, node in arguments.items()), *limits]
            return _Check(rule, kind, body, listed, " ".join(words + [unit] * (unit != "rows")))
        case Query(sql, dialect):
            return _Check(rule, "sql", (_tokens(sql, renames), dialect), frozenset(), " ".join([sql.strip(), *limits]))
        case Custom(engine):
            written = edition.written_at(rule.location)
            code = written.get("implementation") or written.get("specification")
            return _Check(rule, "custom", (engine, meaning(code)), frozenset(), f"{engine}: {shown(code) or ''}")
    return _Check(
        rule, "text", meaning(edition.written_at(rule.location).get("description")), frozenset(), _words(rule)
    )


def _words(rule: Quality) -> str:
    return rule.description or rule.name or rule.id or "text"


def _tokens(sql: str, renames: Mapping[str, str]) -> tuple[str, ...]:
    """Without layout, comments, case, or the `$` that ODCS 3.0 put before a placeholder."""
    lowered = {old.lower(): new.lower() for old, new in renames.items()}
    tokens = (token for token in _SQL_TOKEN.findall(sql.replace("${", "{").strip().rstrip(";")) if token[:2] != "--")
    return tuple(token if token[0] in "'\"" else lowered.get(token.lower(), token.lower()) for token in tokens)
