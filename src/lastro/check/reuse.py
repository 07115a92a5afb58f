"""Figures from an earlier pass, for queries whose SQL and tables have not changed since."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from sqlglot import exp

from lastro.check import own_sql
from lastro.check.dataset import Dataset
from lastro.check.failures import is_sensitive
from lastro.check.measuring import Measurements, violation
from lastro.engines.metering import Metered
from lastro.messages import LastroError, Message, formats
from lastro.results.check import Check, Sample
from lastro.rules import sql
from lastro.rules.model import KeyRule, QueryRule, RowRule, Rule


@dataclass(frozen=True)
class Remembered:
    at: datetime  # when it was measured
    figure: int | Decimal | None
    samples: tuple[Sample, ...] = ()

    def told(self, wording: Message) -> Message:
        return Message("reuse.reused", message=wording, at=formats.moment(self.at))

    def labelled(self, check: Check) -> Check:
        samples = () if check.status == "passed" else self.samples
        return replace(check, wording=self.told(check.wording), samples=samples, reused_from=self.at)


@dataclass
class Memory:
    now: datetime
    earlier: Mapping[str, Remembered] = field(default_factory=dict)
    kept: dict[str, Remembered] = field(default_factory=dict)  # what this pass used or measured

    def recall(self, key: str | None) -> Remembered | None:
        if key not in self.earlier or key is None:
            return None
        return self.kept.setdefault(key, self.earlier[key])

    def keep(self, key: str | None, figure: int | Decimal | None, samples: tuple[Sample, ...] = ()) -> None:
        if key:
            self.kept[key] = Remembered(self.now, figure, samples)


def digest(text: str, version: str | None, *more: object) -> str | None:
    return hashlib.sha256(repr((text, version, more)).encode()).hexdigest()[:32] if version else None


class TableMemory:
    """What one table's rules recall, and what they leave for the next pass. Without a `memory`, nothing."""

    def __init__(self, memory: Memory | None, dataset: Dataset | None, rules: Sequence[Rule], samples: int) -> None:
        self._memory = memory
        self._keys: dict[str, str] = {}
        if memory and dataset and isinstance(dataset.engine, Metered):
            self._keys = {rule.id: key for rule in rules if (key := _rule_key(dataset, rule, samples))}
        self.recalled = {rule: found for rule, key in self._keys.items() if memory and (found := memory.recall(key))}

    def recall_rows(self, dataset: Dataset) -> int | None:
        found = self._memory.recall(_count_key(dataset)) if self._memory else None
        return None if found is None or found.figure is None else int(found.figure)

    def keep_rows(self, dataset: Dataset, rows: int) -> None:
        if self._memory:
            self._memory.keep(_count_key(dataset), rows)

    def has_samples(self, rule: Rule) -> bool:
        return rule.id in self.recalled and bool(self.recalled[rule.id].samples)

    def settled(self, check: Check, measured: Measurements) -> Check:
        """Keeps what was measured, and gives a check that was not its earlier time and samples."""
        key, earlier = self._keys.get(check.id), self.recalled.get(check.id)
        if not (self._memory and key) or check.status in ("error", "skipped"):
            return check
        if earlier is None:
            self._memory.keep(key, measured.figures[check.id], check.samples)
            return check
        if check.samples:  # it had none, since it passed then or they could not be read
            earlier = self._memory.kept[key] = replace(earlier, samples=check.samples)
        return earlier.labelled(check)


def _count_key(dataset: Dataset) -> str | None:
    return _key(dataset, dataset.select([sql.count_rows()]))


def _rule_key(dataset: Dataset, rule: Rule, samples: int) -> str | None:
    """`None` for a rule that must be measured each time. Limits are not in it, since a figure is judged anew."""
    table = dataset.table
    shown = [
        (each.name, is_sensitive(each), {*each.constraints} & {"unique", "primaryKey"} != set())
        for each in table.columns
    ]
    try:
        if isinstance(rule, RowRule):
            return _key(dataset, dataset.select([violation(dataset, rule)]), "rows", samples, shown)
        if isinstance(rule, KeyRule):
            return _key(dataset, dataset.select(part.copy() for part in rule.key), "key", samples, shown)
        return _key(dataset, own_sql.statement_of(dataset, rule)) if isinstance(rule, QueryRule) else None
    except LastroError:  # which measuring it will tell
        return None


def _key(dataset: Dataset, query: exp.Query | str, *more: object) -> str | None:
    engine = dataset.engine
    if not isinstance(engine, Metered):
        return None
    return digest(query if isinstance(query, str) else engine.render(query), engine.version(query), *more)
