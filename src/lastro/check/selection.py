"""`--only`: which checks to run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lastro.messages import LastroError, Message, did_you_mean
from lastro.rules.model import Rule

_FACETS = ("table", "column", "tag", "kind", "id")
_UNFORESEEN_KINDS = ("undeclared", "shape", "type", "present")  # the data decides whether there are any


class Selection(NamedTuple):
    """Words of one facet add up, and facets narrow one another. A bare word may be of any facet."""

    terms: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, words: Iterable[str]) -> "Selection":
        terms = []
        for word in words:
            named = re.fullmatch(f"({'|'.join(_FACETS)})[:=](.*)", word, re.DOTALL)
            terms.append((named[1], named[2]) if named else ("", word))
        return cls(tuple(terms))

    def takes(self, rule: Rule) -> bool:
        wanted = {facet for facet, _ in self.terms}
        return wanted == {facet for facet, word in self.terms if _answers_to(rule, facet, word)}

    def may_take(self, foreseen: Sequence[Rule]) -> bool:
        """Whether the table's data is worth opening."""
        if not self.terms:
            return True
        extra = [replace(rule, kind=kind) for rule in foreseen for kind in _UNFORESEEN_KINDS[:2]]
        return any(map(self.takes, [*foreseen, *extra]))

    def require_matches(self, foreseen: Sequence[Rule]) -> None:
        """A mistyped word must not pass for a clean result, even beside one that matches."""
        for facet, word in self.terms:
            is_kind = facet in ("", "kind") and word in _UNFORESEEN_KINDS
            if not is_kind and not any(_answers_to(rule, facet, word) for rule in foreseen):
                known = {name for rule in foreseen for name in _names(rule, facet)}
                raise LastroError(Message("check.only_unmatched", word=word, hint=did_you_mean(word, sorted(known))))


def _answers_to(rule: Rule, facet: str, word: str) -> bool:
    return word.lower() in map(str.lower, _names(rule, facet))


def _names(rule: Rule, facet: str) -> list[str]:
    columns = [*rule.needs, *filter(None, [rule.column])]
    names = {
        "table": [rule.table],
        "column": [*columns, *(f"{rule.table}.{column}" for column in columns)],
        "tag": list(rule.tags),
        "kind": [rule.kind],
        "id": [rule.id],
    }
    return names[facet] if facet else [name for each in names.values() for name in each]
