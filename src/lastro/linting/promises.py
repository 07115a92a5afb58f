"""The promises that would go unchecked: what the reader passed over, and what cannot become a rule."""

from collections.abc import Iterator

from lastro.contract.model import Contract, Metric, Quality
from lastro.linting.catalog import finding
from lastro.linting.contradictions import reversed_ranges
from lastro.messages import Location, Message
from lastro.results.lint import Finding
from lastro.rules.compiler import table_rules
from lastro.rules.model import UnrunRule

_RULE_OF_NOTICE = {
    "contract.flat": "flat-shape",
    "contract.name_twice": "duplicate-name",
    "contract.key_unknown": "unresolved-reference",
    "contract.ref_ignored": "unresolved-reference",
}
_RULE_OF_REASON = {
    "regex.broken": "invalid-pattern",
    "rule.unknown_metric": "unknown-metric",
    "rule.unknown_column": "unresolved-reference",
    "rule.no_clock": "unresolved-reference",
    "rule.uneven_reference": "uneven-reference",
    "rule.other_engine": "not-checked",
    "rule.key_in_array": "not-checked",
    "rule.nested_reference": "not-checked",
}


def passed_over(contract: Contract) -> Iterator[Finding]:
    for notice in contract.notices:
        yield finding(_RULE_OF_NOTICE.get(notice.message.id, "ignored"), notice.message, notice.location)


def unrunnable(contract: Contract) -> Iterator[Finding]:
    """Prose is left out, since its author knows that it is prose."""
    written = {quality.location: quality for element in contract.elements() for quality in element.quality}
    seen = set()
    for table in contract.tables:
        for rule in table_rules(contract, table):
            quality = written.get(rule.location)
            if isinstance(rule, UnrunRule) and rule.cause != "prose" and not _is_a_contradiction(rule, quality):
                location = _blamed_line(rule, quality)
                if (location, rule.reason) not in seen:  # one definition may serve many columns
                    seen.add((location, rule.reason))
                    message = Message("lint.not_run", rule=rule.id, reason=rule.reason)
                    yield finding(_RULE_OF_REASON.get(rule.reason.id, "cannot-run"), message, location)


def _is_a_contradiction(rule: UnrunRule, quality: Quality | None) -> bool:
    """Those have findings of their own."""
    is_reversed = quality is not None and rule.reason.params.get("key") in reversed_ranges(quality)
    return is_reversed or rule.reason.id == "rule.column_twice"


def _blamed_line(rule: UnrunRule, quality: Quality | None) -> Location:
    if quality is None or not isinstance(quality.measure, Metric):
        return rule.location
    lines = {**quality.key_locations, **{name: node.location for name, node in quality.measure.arguments.items()}}
    reason = rule.reason
    if reason.id == "rule.unknown_metric":
        return lines.get("metric") or lines.get("rule") or rule.location
    key = "pattern" if reason.id.startswith("regex.") else reason.params.get("argument") or reason.params.get("key")
    return lines.get(str(key), rule.location)
