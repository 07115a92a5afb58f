"""What a measured number must be: `mustBe` and its kin."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from lastro.contract.document import Node
from lastro.contract.model import Values
from lastro.messages import LastroError, Message
from lastro.rules.values import number

_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "mustBe": operator.eq,
    "mustNotBe": operator.ne,
    "mustBeGreaterThan": operator.gt,
    "mustBeGreaterOrEqualTo": operator.ge,
    "mustBeLessThan": operator.lt,
    "mustBeLessOrEqualTo": operator.le,
}
_WORDS: dict[str, Callable[..., Message]] = {
    "mustBe": lambda limit: Message("threshold.equal", limit=limit),
    "mustNotBe": lambda limit: Message("threshold.unequal", limit=limit),
    "mustBeGreaterThan": lambda limit: Message("threshold.above", limit=limit),
    "mustBeGreaterOrEqualTo": lambda limit: Message("threshold.at_least", limit=limit),
    "mustBeLessThan": lambda limit: Message("threshold.below", limit=limit),
    "mustBeLessOrEqualTo": lambda limit: Message("threshold.at_most", limit=limit),
    "mustBeBetween": lambda low, high: Message("threshold.between", low=low, high=high),
    "mustNotBeBetween": lambda low, high: Message("threshold.outside", low=low, high=high),
}

Verdict = Literal["met", "missed", "on_an_end"]


class Condition(NamedTuple):
    operator: str
    limits: tuple[Decimal, ...]

    def judge(self, value: Fraction) -> Verdict:
        limits = [Fraction(limit) for limit in self.limits]
        if self.operator in _COMPARISONS:
            return "met" if _COMPARISONS[self.operator](value, limits[0]) else "missed"
        if value in limits:  # the standard leaves the ends out, and other tools take them in
            return "on_an_end"
        return "met" if (limits[0] < value < limits[1]) == (self.operator == "mustBeBetween") else "missed"


@dataclass(frozen=True)
class Threshold:
    conditions: tuple[Condition, ...]
    percent: bool = False

    @classmethod
    def read(cls, operators: Values, unit: str = "rows") -> Threshold:
        if not operators:
            raise LastroError(Message("rule.no_operator"))
        if unit.lower() not in ("rows", "row", "percent", "%"):
            raise LastroError(Message("rule.unknown_unit", unit=unit))
        conditions = tuple(_condition(name, node) for name, node in operators.items())
        return cls(conditions, percent=unit.lower() in ("percent", "%"))

    def judge(self, value: Fraction) -> Verdict:
        verdicts = {condition.judge(value) for condition in self.conditions}
        return "missed" if "missed" in verdicts else "on_an_end" if "on_an_end" in verdicts else "met"

    @property
    def tolerates_none(self) -> bool:
        """Whether zero is the only count that meets it."""

        def caps_at_zero(condition: Condition) -> bool:
            limit = condition.limits[0]
            if condition.operator == "mustBeLessThan":
                return not self.percent and limit <= 1
            return condition.operator in ("mustBe", "mustBeLessOrEqualTo") and limit == 0

        return self.judge(Fraction(0)) == "met" and any(map(caps_at_zero, self.conditions))

    def in_words(self) -> list[Message]:
        unit = "%" * self.percent
        return [_WORDS[each.operator](*(f"{limit:f}{unit}" for limit in each.limits)) for each in self.conditions]


NONE_ALLOWED = Threshold((Condition("mustBe", (Decimal(0),)),))


def _condition(name: str, node: Node) -> Condition:
    if name in _COMPARISONS:
        return Condition(name, (Decimal(node.value) if isinstance(node.value, bool) else number(node),))
    if not isinstance(node.value, list) or len(node.value) != 2:
        raise node.mistake(Message("yaml.kind.range"))
    low, high = (number(end) for end in node.value)
    if low > high:
        raise node.mistake(Message("yaml.kind.range"))
    return Condition(name, (low, high))
