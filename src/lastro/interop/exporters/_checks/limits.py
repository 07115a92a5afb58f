"""A rule's threshold as single comparisons, each with the severity of missing it."""

from dataclasses import dataclass
from decimal import Decimal

from lastro.contract.model import Severity
from lastro.rules.model import KeyRule, QueryRule, RowCountRule, RowRule
from lastro.rules.thresholds import NONE_ALLOWED

Measured = RowRule | KeyRule | RowCountRule | QueryRule


@dataclass(frozen=True)
class Limit:
    operator: str  # the standard's or, for a range whose ends pass, that and `OrOn`
    values: tuple[Decimal, ...]
    severity: Severity


def allows_none(rule: Measured) -> bool:
    return isinstance(rule, RowRule | KeyRule) and rule.threshold.tolerates_none


def limits_of(rule: Measured) -> list[Limit]:
    """A figure on the end of a range only warns, so a range is two limits."""
    limits = []
    for condition in (NONE_ALLOWED if allows_none(rule) else rule.threshold).conditions:
        is_range = len(condition.limits) > 1
        if is_range and rule.severity == "error":
            limits.append(Limit(condition.operator + "OrOn", condition.limits, "error"))
        limits.append(Limit(condition.operator, condition.limits, "warning" if is_range else rule.severity))
    return limits
