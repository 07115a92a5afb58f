"""The stages after parsing, as SQL: join, derive, rules, drops. The result has one row for each Bronze row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple, Protocol

from sqlglot import exp

from lastro.contract.model import Table
from lastro.contract.types import INTEGER, STRING, TIMESTAMP, DataType
from lastro.messages import LastroError, Message, Notice
from lastro.pipeline import computing, names
from lastro.pipeline.computing import Computer, Probe
from lastro.pipeline.expressions import Expression
from lastro.pipeline.reasons import Effect, Reason
from lastro.pipeline.recipe import Derivation, Recipe
from lastro.pipeline.silver_types import stored_type, survives_parquet, working_type
from lastro.pipeline.steps import Step, chained, everything, load_facts
from lastro.pipeline.verdict import verdict_steps
from lastro.rules import sql
from lastro.rules.compiler import table_rules
from lastro.rules.model import ForeignKeyRule, KeyRule, RowRule, Rule, UnrunRule
from lastro.rules.parsing import stays_text

_META_TYPES = {names.LINE: INTEGER, names.LOAD: INTEGER, names.FILE: STRING, names.INGESTED_AT: TIMESTAMP}


class Lookup(NamedTuple):
    """A table in the engine, with at most one row for each value of its `names.key` columns."""

    name: str
    columns: Mapping[str, DataType]  # those besides the key


class Lookups(Protocol):
    def join(self, name: str, key_types: Sequence[DataType]) -> Lookup: ...

    def parents(self, rule: ForeignKeyRule, key_types: Sequence[DataType]) -> Lookup | Rule:
        """The parent's keys or, where rows cannot be judged against them one by one, the rule that stands in."""


class Program:
    def __init__(
        self,
        recipe: Recipe,
        probe: Probe,
        lookups: Lookups,
        computer: Callable[[Probe, dict[str, DataType]], Computer] = Computer,
    ) -> None:
        self.recipe = recipe
        self.table = table = recipe.pipeline.table
        self.types = {column.name: working_type(column) for column in table.columns}
        self.stored_columns = {  # by its name in Silver, the staged column that holds it
            column.stored_name: (names.staged if stored_type(kind) == kind else names.converted)(column.name)
            for column in table.columns
            for kind in [self.types[column.name]]
        }
        self.reasons: list[Reason] = []
        self.table_rules: list[Rule] = []  # judged on the whole of Silver
        self.unrun: list[UnrunRule] = []
        self.notices: list[Notice] = []
        self._known = self.types | {field.name: field.type for field in recipe.fields} | _META_TYPES
        self._computer = computer(probe, self._known)
        self._lookups = lookups
        self._steps: list[Step] = []
        self._tests: list[exp.Expr] = []  # the columns of the step `tested`
        self._parent_joins: list[exp.Join] = []
        self._aliases: set[str] = set()
        self._computed_sortables: list[str] = []
        self._inputs: dict[str, tuple[str, ...]] = {}
        self._shown: dict[str, exp.Expr] = {field.name: sql.column(names.text(field.name)) for field in recipe.fields}
        self._parse(probe)
        self._join()
        for number, layer in enumerate(recipe.layers, start=1):
            self._derive(layer, f"_{number}" * (len(recipe.layers) > 1))
        self.key = [self._sortable(name, expression) for name, expression in recipe.key.items()]
        self.order = [self._sortable(name, expression) for name, expression in recipe.order.items()]
        for rule in table_rules(recipe.pipeline.contract, table, self.types):
            self._add_rule(rule)
        if recipe.pipeline.contract.format == "jsonschema":
            self._add_rule(_json_types(table))
        self._add_conditions()
        self._finish()

    @property
    def has_joins(self) -> bool:
        return any(step.joins for step in self._steps)

    @property
    def fits_parquet(self) -> bool:
        """A computed key or order may have any type."""
        return all(survives_parquet(self._known[name]) for name in self._computed_sortables)

    @property
    def zone(self) -> str | None:
        return self.recipe.zone

    @property
    def judging(self) -> list[Step]:
        """The steps that end with each row's standing, without the one that lists its reasons in DuckDB's way."""
        return self._steps[:-1]

    def warnings(self) -> Iterator[Notice]:
        """All that a run says of the contract and the pipeline, whatever its rows."""
        yield from (*self.recipe.pipeline.contract.notices, *self.notices)
        for rule in self.unrun:
            if rule.cause != "prose":
                yield Notice(Message("run.rule_not_run", rule=rule.id, reason=rule.reason), rule.location)
        for name, expression in self.recipe.order.items():
            if any(map(names.is_source, expression.inputs)) and self._known[name].kind == "string":
                yield Notice(Message("run.text_order", column=expression.text), expression.location)

    def type_of(self, name: str) -> DataType:
        return self._known[name]

    def staging(self, typed: Sequence[Step], load: int, file: str, ingested_at: datetime) -> exp.Select:
        columns = load_facts(load, file, ingested_at)
        query = chained([*typed, Step("stamped", [everything(), *columns]), *self._steps])
        return query.order_by(sql.column(names.ROW), copy=False) if self.has_joins else query

    def silver_columns(self) -> list[exp.Expr]:
        return [sql.named(sql.column(staged), name) for name, staged in self.stored_columns.items()]

    def _parse(self, probe: Probe) -> None:
        for field in self.recipe.fields:
            default, node = field.default(self.recipe.pipeline.source.locale), field.steps.default
            if default and node:
                if not stays_text(field.type) and probe.fetch(sql.select([sql.is_null(default)]))[0][0]:
                    raise LastroError(
                        Message("recipe.bad_default", value=node.text(), demand=field.demand), node.location
                    )
                shape = "COALESCE(:text, :default)"
                self._shown[field.name] = sql.template(shape, text=self._shown[field.name], default=node.text())
            self.notices += field.unreachable_keys(probe.fetch)
            if not stays_text(field.type):
                broken, text = sql.column(names.broken(field.name)), sql.column(names.text(field.name))
                rule = f"{self.table.name}.{field.label}.type"
                self.reasons.append(Reason(rule, "invalid", field.demand, broken, text, field.label, (field.name,)))

    def _join(self) -> None:
        columns, joins = [], []
        for name, match in self.recipe.matches.items():
            left = [self._computer.value(expression) for expression in match.values()]
            lookup = self._lookups.join(name, [found for _, found in left])
            self._known |= lookup.columns
            self._aliases.update(lookup.columns)
            self._inputs |= dict.fromkeys(
                lookup.columns, tuple(name for each in match.values() for name in each.inputs)
            )
            columns += [sql.column(column, lookup.name) for column in lookup.columns]
            key = [self._computer.attempted(tree, each) for (tree, _), each in zip(left, match.values(), strict=True)]
            joins.append(_left_join(lookup, key))
        if joins:
            self._steps.append(Step("joined", [everything(), *columns], joins=joins))

    def _derive(self, layer: Sequence[Derivation], suffix: str) -> None:
        results, values, computer = [], [], self._computer
        for derivation in layer:
            target, expression = derivation.target, derivation.expression
            tree, found = computer.value(expression, target.type)
            result, value = sql.column(f"{target.name} (computed)"), sql.column(target.name)
            convert = computing.converter(
                expression, found, target, target.settled_by(self.recipe.pipeline.source.locale)
            )
            self._known[result.name] = found
            results.append(sql.named(computer.attempted(tree, expression), result.name))
            values.append(sql.named(computer.safe(convert(result), expression), target.name))
            misfit = sql.case(
                [(sql.is_null(value), sql.negated(computing.is_blank(result, found, target.type)))], exp.false()
            )
            failed = computer.failed(tree, result, expression)
            broken = self._tested(names.broken(target.name), sql.any_of([failed, misfit]))
            self._inputs[target.name] = expression.inputs
            rule, muted = f"{self.table.name}.{target.name}", self._spoiled(expression.inputs)
            common = Reason(
                f"{rule}.type",
                "invalid",
                target.demand,
                misfit,
                computer.text(result.name),
                target.name,
                (target.name,),
                muted,
            )
            self.reasons += [
                replace(common, condition=sql.all_of([broken, sql.is_set(result)])),
                replace(
                    common,
                    rule=f"{rule}.derive",
                    message=Message("reason.uncomputed", text=expression.text),
                    condition=sql.all_of([broken, sql.is_null(result)]),
                    value=self._values_of(expression.inputs),
                ),
            ]
        self._steps += [
            Step("computed" + suffix, [everything(), *results]),
            Step("derived" + suffix, [everything(), *values]),
        ]

    def _sortable(self, name: str, expression: Expression) -> str:
        """The name under which the staged rows hold a part of the key or of the order."""
        if len(expression.inputs) == 1 and expression.inputs[0] in self.types and _is_plain(expression):
            return expression.inputs[0]
        tree, self._known[name] = self._computer.value(expression)
        self._inputs[name] = expression.inputs
        self._computed_sortables.append(name)
        value = self._computer.attempted(tree, expression)
        self._tested(name, value)
        if isinstance(tree, exp.Column):
            self._aliases.add(name)
            return name
        broken = self._tested(names.broken(name), self._computer.failed(tree, value, expression))
        self.reasons.append(self._uncomputed(f"{self.table.name}.dedupe", expression, broken))
        return name

    def _add_rule(self, rule: Rule) -> None:
        if isinstance(rule, ForeignKeyRule):
            rule = self._foreign_key(rule)
        if isinstance(rule, UnrunRule):
            if rule.cause == "broken" and rule.severity == "error":
                raise LastroError(Message("run.rule_broken", rule=rule.id, reason=rule.reason), rule.location)
            self.unrun.append(rule)
        elif isinstance(rule, RowRule) and rule.threshold.tolerates_none:
            own = [sql.column(names.broken(name)) for name in rule.needs if self._can_break(name)]
            earlier = self._causes(name for needed in rule.needs for name in self._inputs.get(needed, ()))
            effect: Effect = "invalid" if rule.severity == "error" else "warning"
            value, muted = self._values_of(rule.needs), sql.any_of([*own, *earlier])
            self.reasons.append(
                Reason(rule.id, effect, rule.demand, rule.violation, value, rule.column, rule.needs, muted)
            )
        elif not self._dedupe_ensures(rule):
            self.table_rules.append(rule)

    def _foreign_key(self, rule: ForeignKeyRule) -> Rule:
        parents = self._lookups.parents(rule, [self.types[name] for name in rule.needs])
        if not isinstance(parents, Lookup):
            return parents
        key = [sql.column(name) for name in rule.needs]
        self._parent_joins.append(_left_join(parents, key))
        is_orphan = sql.all_of([*map(sql.is_set, key), sql.is_null(sql.column(names.key(0), parents.name))])
        common = {name: value for name, value in vars(rule).items() if name != "targets"}
        demand = Message("reason.orphan", columns=rule.needs, targets=rule.targets)
        return RowRule(**common, violation=self._tested(f"({parents.name})", is_orphan), demand=demand)

    def _dedupe_ensures(self, rule: Rule) -> bool:
        if not (isinstance(rule, KeyRule) and rule.threshold.tolerates_none and self.key):
            return False
        columns = {part.name for part in rule.key if isinstance(part, exp.Column)}
        is_never_null = any(column.required for column in self.table.columns if column.name in self.key)
        return set(self.key) <= columns and (is_never_null or len(rule.key) == len(set(self.key)))

    def _add_conditions(self) -> None:
        for name, check in self.recipe.checks.items():
            passed = self._tested(f"(check {len(self._tests)}: {name})", self._computer.truth(check, if_null=True))
            reason = self._uncomputed(name, check, sql.is_null(passed))
            self.reasons += [
                replace(reason, message=Message("reason.check", text=check.text), condition=sql.negated(passed)),
                reason,
            ]
        drops = [(name, f"(drop {at + 1}: {name})", drop) for at, (name, drop) in enumerate(self.recipe.drops.items())]
        if self.recipe.deletion:
            drops.append(("delete_when", names.DELETED, self.recipe.deletion))
        for name, alias, drop in drops:
            met = self._tested(alias, self._computer.truth(drop, if_null=False))
            reason = self._uncomputed(name, drop, sql.is_null(met))
            self.reasons += [
                replace(reason, effect="dropped", message=Message("reason.drop", text=drop.text), condition=met),
                reason,
            ]

    def _finish(self) -> None:
        if self._tests:
            self._steps.append(Step("tested", [everything(), *self._tests], joins=self._parent_joins))
        if self.recipe.deletion:  # a deletion needs only its key and its order
            vital = set(self._upstream([*self.key, *self.order, *self.recipe.deletion.inputs]))
            is_kept = sql.negated(sql.holds(sql.column(names.DELETED)))
            for at, reason in enumerate(self.reasons):
                if reason.rule != "delete_when" and not (
                    set(reason.inputs) <= vital and reason.rule not in self.recipe.checks
                ):
                    self.reasons[at] = replace(reason, condition=sql.all_of([is_kept, reason.condition]))
        kept = {names.staged(name): sql.column(name) for name in (*self.types, *self.key, *self.order)}
        self.reasons, steps = verdict_steps(
            self.table.name, self.reasons, kept | dict(self._converted()), self._spoiled(self.key)
        )
        self._steps += steps
        self.key, self.order = (list(map(names.staged, columns)) for columns in (self.key, self.order))

    def _converted(self) -> Iterator[tuple[str, exp.Expr]]:
        """The columns that Delta stores as another type."""
        for column in self.table.columns:
            if (staged := self.stored_columns[column.stored_name]) != names.staged(column.name):
                yield staged, sql.cast(sql.column(column.name), stored_type(self.types[column.name]))

    def _tested(self, name: str, value: exp.Expr) -> exp.Expr:
        self._tests.append(sql.named(value, name))
        return sql.column(name)

    def _uncomputed(self, rule: str, expression: Expression, condition: exp.Expr) -> Reason:
        inputs = expression.inputs
        column = names.plain(inputs[0]) if len(inputs) == 1 else None
        message = Message("reason.uncomputed", text=expression.text)
        return Reason(
            rule, "invalid", message, condition, self._values_of(inputs), column, inputs, self._spoiled(inputs)
        )

    def _upstream(self, columns: Iterable[str]) -> Iterator[str]:
        seen, waiting = set(), list(columns)
        while waiting:
            if (name := waiting.pop(0)) not in seen:
                seen.add(name)
                waiting += self._inputs.get(name, ())
                yield name

    def _spoiled(self, columns: Iterable[str]) -> exp.Expr:
        """Whether one of these lacks a value for a cause that has its own reason."""
        return sql.any_of(self._causes(columns))

    def _can_break(self, name: str) -> bool:
        is_computed = name in self._inputs and name not in self._aliases
        return is_computed or (name in self._shown and not stays_text(self._known[name]))

    def _causes(self, columns: Iterable[str]) -> list[exp.Expr]:
        required = {column.name for column in self.table.columns if column.required}
        causes = []
        for name in self._upstream(columns):
            if name in required:
                causes.append(sql.is_null(sql.column(name)))
            elif self._can_break(name):
                causes.append(sql.column(names.broken(name)))
        return causes

    def _values_of(self, columns: Sequence[str]) -> exp.Expr | None:
        texts = {name: self._shown.get(name) or self._computer.text(name) for name in columns}
        return named_values(texts)


def named_values(texts: Mapping[str, exp.Expr]) -> exp.Expr | None:
    """One value by itself, and several as `a = 1, b = 2`."""
    if len(texts) <= 1:
        return next(iter(texts.values()), None)
    shape = ":label || COALESCE(:text, 'null')"
    labels = [f"{', ' * bool(at)}{names.plain(name)} = " for at, name in enumerate(texts)]
    return sql.concat(
        sql.template(shape, label=label, text=text) for label, text in zip(labels, texts.values(), strict=True)
    )


def _json_types(table: Table) -> UnrunRule:
    """Cells are text by now, and a correction or a pipeline's step has no JSON type at all."""
    return UnrunRule(
        id=f"{table.name}.jsonTypes",
        kind="jsonTypes",
        table=table.name,
        location=table.location,
        reason=Message("run.json_types"),
        cause="foreign",
    )


def _is_plain(expression: Expression) -> bool:
    """Whether it is only a column's name. A narrow integer's comes wrapped in a cast."""
    return isinstance(expression.tree, exp.Column) or not any(mark in expression.text for mark in ("(", "::", "."))


def _left_join(lookup: Lookup, left: Sequence[exp.Expr]) -> exp.Join:
    pairs = [
        sql.template(":a = :b", a=value, b=sql.column(names.key(at), lookup.name)) for at, value in enumerate(left)
    ]
    return exp.Join(this=sql.table(lookup.name), side="LEFT", on=sql.all_of(pairs))
