"""How the values of one column are written."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlglot import exp

from lastro.rules.primitives import rewrite

Mark: TypeAlias = Literal[",", "."]


@dataclass(frozen=True)
class Spelling:
    """What a person declared is enforced. What was settled from the data applies only to ambiguous values."""

    decimal_mark: Mark | None = None
    formats: tuple[str, ...] = ()
    zone: str | None = None  # of times that carry none; UTC when absent
    settled_mark: Mark | None = None
    day_first: bool | None = None
    months: bool = False  # whether `03/2026` stands for its first day


def trimmed(text: exp.Expr) -> exp.Expr:
    return rewrite(text, r"^\s+|\s+$")
