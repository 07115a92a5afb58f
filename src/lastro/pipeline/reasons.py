"""Why a row may be left out of Silver."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from sqlglot import exp

from lastro.messages import Message

Effect = Literal["invalid", "dropped", "warning"]


class Standing(IntEnum):
    """A row's place before dedupe."""

    VALID = 0
    UNWANTED = 1  # valid, and dropped if it wins its key
    INVALID = 2
    KEYLESS = 3  # invalid, with a key that could not be read
    OMITTED = 4  # by the pipeline's `sql`


STANDINGS_OF: dict[Effect, tuple[Standing, ...]] = {
    "warning": (Standing.VALID,),
    "dropped": (Standing.UNWANTED, Standing.OMITTED),
    "invalid": (Standing.INVALID, Standing.KEYLESS),
}


@dataclass(frozen=True)
class Reason:
    rule: str
    effect: Effect
    message: Message | None  # when absent, the value says it
    condition: exp.Expr
    value: exp.Expr | None = None
    column: str | None = None
    inputs: tuple[str, ...] = ()  # the columns that it is about
    muted: exp.Expr | None = None  # true where an earlier cause explains it
