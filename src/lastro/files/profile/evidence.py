"""What a column's census says for each type that the column might have."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from lastro.files.profile.census import Census, Shape
from lastro.files.profile.date_formats import Format, formats_of
from lastro.rules.parsing import FALSE_WORDS, TRUE_WORDS, Mark, numbers

_INITIALS = ({"s", "n"}, {"y", "n"}, {"t", "f"}, {"v", "f"})  # `T` and `N` are shifts, and `S` and `F` two states


def is_most(count: int, values: int) -> bool:
    """Whether enough values fit for a type or a format to be drafted: nine in ten or, of a few, all but one."""
    return count > 0 and (count * 10 >= values * 9 or (count == values - 1 and count >= 4))


@dataclass(frozen=True)
class Votes:
    """For a decimal comma or the day first, against it, and the values that differ by the answer."""

    for_it: int = 0
    against: int = 0
    ambiguous: int = 0

    @property
    def verdict(self) -> bool | None:
        return None if self.for_it == self.against else self.for_it > self.against

    def __add__(self, other: "Votes") -> "Votes":
        return Votes(self.for_it + other.for_it, self.against + other.against, self.ambiguous + other.ambiguous)


@dataclass(frozen=True)
class Evidence:
    header: str
    census: Census

    @cached_property
    def values(self) -> int:
        return self.census.words + sum(shape.count for shape in self.census.shapes.values())

    @cached_property
    def numbers(self) -> list[tuple[Shape, dict[Mark, str]]]:
        found = ((shape, numbers.readings(shape.most)) for shape in self.census.shapes.values())
        return [(shape, readings) for shape, readings in found if readings]

    @cached_property
    def dates(self) -> list[tuple[Shape, list[Format]]]:
        """A shape whose least or greatest value is no date, such as `31/02/2026`, is judged by the other."""
        found = []
        for shape in self.census.shapes.values():
            formats = formats_of(shape.least, shape.most)
            if not formats and not numbers.readings(shape.most) and shape.count > 4:
                either = formats_of(shape.least) or formats_of(shape.most)
                formats = [entry for entry in either if entry.kind != "time"]  # `40:30` is a duration
            if formats:
                found.append((shape, formats))
        return found

    @property
    def is_number(self) -> bool:
        return is_most(sum(shape.count for shape, _ in self.numbers), self.values)

    @property
    def is_date(self) -> bool:
        return is_most(sum(shape.count for shape, _ in self.dates), self.values)

    @property
    def is_boolean(self) -> bool:
        words = {value.strip().lower() for value in self.census.few or () if value not in self.census.stand_ins}
        is_plain = any(pair <= words for pair in _INITIALS) or any(len(word) > 2 for word in words)
        return is_plain and words <= {*TRUE_WORDS, *FALSE_WORDS}

    @property
    def is_digits(self) -> bool:
        return all(re.fullmatch(r"\s*[0-9]+\s*", shape.most) for shape, _ in self.numbers)

    @property
    def has_leading_zeros(self) -> bool:
        return any(re.fullmatch(r"\s*0[0-9]+\s*", shape.most) for shape, _ in self.numbers)

    @cached_property
    def mark_votes(self) -> Votes:
        tally: Counter[tuple[Mark, ...]] = Counter()
        for shape, readings in self.numbers:
            if not shape.is_native and (len(readings) == 1 or readings[","] != readings["."]):
                tally[tuple(readings)] += shape.count
        return Votes(tally[(",",)], tally[(".",)], tally[",", "."])

    @cached_property
    def grouping_votes(self) -> Votes:
        """Only the values that plainly have a thousands separator."""
        plain = [(shape, readings) for shape, readings in self.numbers if len(readings) == 1]
        dots = sum(shape.count for shape, readings in plain if "," in readings and "." in shape.most)
        return Votes(dots, sum(shape.count for shape, readings in plain if "." in readings and "," in shape.most))

    @cached_property
    def order_votes(self) -> Votes:
        tally: Counter[tuple[bool | None, ...]] = Counter()
        for shape, formats in self.dates:
            tally[tuple(entry.day_first for entry in formats)] += shape.count
        return Votes(tally[(True,)], tally[(False,)], tally[True, False])
