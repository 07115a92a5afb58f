"""Foreign keys between the exported tables."""

from collections.abc import Sequence

from sqlglot import exp

from lastro.contract.references import resolve
from lastro.contract.types import STRING
from lastro.evolution.producer.type_names import type_in
from lastro.interop.exporters.sql.dialects import ConstraintNames, Dialect
from lastro.interop.exporters.sql.plan import Plan, declared
from lastro.interop.jobs import ExportJob
from lastro.messages import LastroError, Message
from lastro.rules.model import ForeignKeyRule


class References:
    def __init__(self, job: ExportJob, dialect: Dialect, plans: Sequence[Plan], names: ConstraintNames) -> None:
        self._job, self._dialect, self._plans, self._names = job, dialect, plans, names
        self._parents: dict[Plan, list[Plan]] = {plan: [] for plan in plans}

    def link(self) -> list[Plan]:
        """Adds them, and gives the tables in an order in which they can be made."""
        for plan in self._plans:
            for rule in self._job.rules(plan.contract, plan.table):
                if isinstance(rule, ForeignKeyRule) and set(rule.needs) <= plan.fields.keys():
                    try:
                        self._add(plan, rule)
                    except LastroError as error:
                        self._job.decline(rule, error.message)
        return self._with_ancestors(self._plans)

    def _add(self, plan: Plan, rule: ForeignKeyRule) -> None:
        dialect = self._dialect
        if not dialect.declares_keys:
            raise LastroError(Message("ddl.no_key", engine=dialect.title))
        parent, pairs = self._pairs(plan, rule)
        ours, theirs = tuple(pairs.values()), tuple(pairs)
        for own, other in zip(ours, theirs, strict=True):
            first, second = plan.fields[own].type, parent.fields[other].type
            if self._meaning(first) != self._meaning(second):
                raise LastroError(Message("ddl.unlike_key", first=first, second=second))
        is_inline = dialect.name == "duckdb"  # which cannot add one later
        if is_inline and parent is not plan:
            if plan in self._with_ancestors([parent]):
                raise LastroError(Message("ddl.circular"))
            self._parents[plan].append(parent)
        target = exp.Reference(this=exp.Schema(this=parent.place.copy(), expressions=parent.names(theirs)))
        key = exp.ForeignKey(expressions=plan.names(ours), reference=target)
        name = self._names.new(plan.place.name, *(plan.fields[own].name for own in ours), kind=rule.kind)
        (plan.constraints if is_inline else plan.later).append(declared(key, name, dialect))
        if not dialect.enforces_keys:
            raise LastroError(Message("ddl.unenforced", engine=dialect.title))
        self._job.claim(rule)

    def _pairs(self, plan: Plan, rule: ForeignKeyRule) -> tuple[Plan, dict[str, str]]:
        """The table referred to, and our column for each of its own, in the order of its key."""
        targets = [resolve(reference, plan.contract, self._job.load) for reference in rule.targets]
        parent = next((each for each in self._plans if all(t.table is each.table for t in targets)), None)
        if parent is None:
            raise LastroError(Message("ddl.absent_parent", table=targets[0].table.name))
        pairs = {t.path[0].name: own for t, own in zip(targets, rule.needs, strict=True) if not t.path[1:]}
        key = next((key for key in parent.keys if set(key) == set(pairs) and len(key) == len(set(rule.needs))), None)
        if key is None or len(pairs) != len(targets):
            raise LastroError(Message("ddl.not_a_key", targets=rule.targets))
        return parent, {name: pairs[name] for name in key}

    def _meaning(self, text: str) -> object:
        """Equal for two types that the engine joins in a foreign key."""
        held = type_in(self._dialect.name, text)
        if held is None or text == "uuid":
            return text
        return held.kind if self._dialect.name == "postgres" else STRING if held.kind == "string" else held

    def _with_ancestors(self, plans: Sequence[Plan]) -> list[Plan]:
        ordered: dict[Plan, None] = {}
        waiting = list(reversed(plans))
        while waiting:
            if unmade := [parent for parent in self._parents[waiting[-1]] if parent not in ordered]:
                waiting += unmade
            else:
                ordered[waiting.pop()] = None
        return list(ordered)
