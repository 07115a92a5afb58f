"""Finds each column among a file's headers."""

import unicodedata
from collections.abc import Mapping, Sequence

from lastro.messages import LastroError, Message


def normalised(name: str) -> str:
    """Without case, accents, spacing or punctuation: `Preço Unitário` is `preco_unitario`."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()
    return letters or name.strip()


def match_headers(wanted: Mapping[str, Sequence[str]], headers: Sequence[str]) -> dict[str, int]:
    """The position of each wanted column that the file has. The first of a column's names to be found is read."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    claimed = {name for names in wanted.values() for name in names}
    for position, header in enumerate(headers):
        exact.setdefault(header, []).append(position)
        if header not in claimed:  # `a_b` is not also read as `ab`, when both are columns
            loose.setdefault(normalised(header), []).append(position)
    found = {}
    for column, names in wanted.items():
        for name in names:
            positions = exact.get(name) or loose.get(normalised(name))
            if positions and positions[1:]:
                rivals = [headers[position] for position in positions]
                places = [position + 1 for position in positions]
                raise LastroError(Message("headers.rivals", column=name, headers=rivals, positions=places))
            if positions:
                found[column] = positions[0]
                break
    return found
