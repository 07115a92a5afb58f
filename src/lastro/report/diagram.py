"""Lays out tables and the foreign keys between them, for a template to draw. Referring tables go to the left."""

from collections.abc import Sequence
from dataclasses import dataclass

from lastro.messages import formats

_WIDTH, _HEIGHT, _ACROSS, _DOWN, _MARGIN = 190, 50, 110, 22, 24
_LONGEST = 24  # characters that fit in a box


@dataclass(frozen=True)
class Box:
    table: str
    contract: str
    address: str | None = None


@dataclass(frozen=True)
class Link:
    source: Box
    target: Box
    columns: str
    targets: str


class Diagram:
    box_width, box_height = _WIDTH, _HEIGHT

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links
        columns: dict[int, list[Box]] = {}
        for box, depth in _depths(links).items():
            columns.setdefault(depth, []).append(box)
        tallest = max(map(len, columns.values()), default=0)
        self.places = {
            box: (
                _MARGIN + across * (_WIDTH + _ACROSS),
                _MARGIN + round((down + (tallest - len(boxes)) / 2) * (_HEIGHT + _DOWN)),
            )
            for across, (_, boxes) in enumerate(sorted(columns.items(), key=lambda column: -column[0]))
            for down, box in enumerate(boxes)
        }
        self.width = 2 * _MARGIN + len(columns) * (_WIDTH + _ACROSS) - _ACROSS
        self.height = 2 * _MARGIN + tallest * (_HEIGHT + _DOWN) - _DOWN

    def path(self, link: Link) -> str:
        (x, y), (to_x, to_y), middle = self.places[link.source], self.places[link.target], _HEIGHT // 2
        if link.source == link.target:
            return f"M{x + _WIDTH - 50} {y}c0 -24 30 -24 30 0"
        bend = _ACROSS // 2
        x, to_x, bend = (x + _WIDTH, to_x, bend) if x < to_x else (x, to_x + _WIDTH, -bend)
        return f"M{x} {y + middle}C{x + bend} {y + middle} {to_x - bend} {to_y + middle} {to_x} {to_y + middle}"

    @staticmethod
    def fitted(text: str) -> str:
        return formats.cut(text, _LONGEST)


def _depths(links: Sequence[Link]) -> dict[Box, int]:
    """How long a chain of references starts at each. A circle is cut at the table that comes first."""
    parents: dict[Box, set[Box]] = {box: set() for link in links for box in (link.source, link.target)}
    for link in links:
        parents[link.source] |= {link.target} - {link.source}
    depths: dict[Box, int] = {}
    while waiting := [box for box in parents if box not in depths]:
        for box in [box for box in waiting if parents[box] <= depths.keys()] or waiting[:1]:
            depths[box] = 1 + max((depths.get(parent, -1) for parent in parents[box]), default=-1)
    return depths
