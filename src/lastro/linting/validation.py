"""Holds a document to a JSON Schema, and says each mistake once, in a sentence, with its line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from functools import reduce
from typing import Any, TypeAlias

from jsonschema import Draft201909Validator, ValidationError, validators

from lastro.contract.document import Node
from lastro.contract.odcs_keys import OPERATORS, key_hint
from lastro.linting.catalog import finding
from lastro.linting.schemas.editing import Schema
from lastro.messages import Location, Message, did_you_mean
from lastro.results.lint import Finding

Steps: TypeAlias = tuple[str | int, ...]

_DECIDING_KEYS = ("type", "logicalType", "metric")  # these decide which other keys an entry may have
_RULE_LISTS = ("quality", "relationships", "slaProperties")


@dataclass(frozen=True)
class Breach:
    finding: Finding
    steps: Steps
    explains: frozenset[Location]  # the lines at which other checks may stumble over the same mistake
    stray: bool = False  # a key that its entry may not have
    wanted: str | None = None  # the key that is missing, or that a stray one was meant to be


def breaches(root: Node, schema: Schema) -> list[Breach]:
    errors = _validator(schema).iter_errors(root.plain())
    found: dict[tuple[Steps, str | None], Breach] = {}
    for error in _causes(errors):
        for breach in _Explainer(root, error).breaches():
            found.setdefault((breach.steps, breach.wanted), breach)
    return _without_consequences(list(found.values()))


class _StrayKeysError(ValidationError):
    def __init__(self, keys: list[str], known: set[str], elsewhere: set[str]) -> None:
        super().__init__("stray keys")
        self.keys, self.known, self.elsewhere = keys, known, elsewhere


def _validator(whole: Schema) -> Any:
    """jsonschema calls every key unexpected once any part of its entry fails. This one goes by the names alone."""

    def gather(validator: Any, schema: Schema, instance: Any, keys: set[str], elsewhere: set[str]) -> None:
        keys.update(schema.get("properties", ()))
        parts = [*schema.get("allOf", ()), *schema.get("oneOf", ())]
        if "$ref" in schema:
            parts.append(reduce(dict.__getitem__, schema["$ref"].split("/")[1:], whole))
        for part in parts:
            gather(validator, part, instance, keys, elsewhere)
        if "then" in schema:
            applies = validator.evolve(schema=schema["if"]).is_valid(instance)
            gather(validator, schema["then"], instance, keys if applies else elsewhere, elsewhere)

    def closed(validator: Any, allowed: Any, instance: Any, schema: Schema) -> Iterator[ValidationError]:
        if allowed is not False:
            yield from Draft201909Validator.VALIDATORS["additionalProperties"](validator, allowed, instance, schema)
        elif isinstance(instance, dict):
            known: set[str] = set()
            elsewhere: set[str] = set()
            gather(validator, schema, instance, known, elsewhere)
            if stray := [key for key in instance if key not in known]:
                yield _StrayKeysError(stray, known, elsewhere)

    keywords = {"additionalProperties": closed, "unevaluatedProperties": closed}
    types = Draft201909Validator.TYPE_CHECKER.redefine("integer", _is_whole)
    return validators.extend(Draft201909Validator, keywords, type_checker=types)(whole)  # type: ignore[no-untyped-call]


def _is_whole(_: object, value: object) -> bool:
    return type(value) is int or (isinstance(value, Decimal) and value == value.to_integral_value())


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Of several shapes that a value may have, only the one that it was meant to have is reported on."""
    for error in errors:
        fitting = [branch for branch in _by_branch(error) if not _kinds_wanted(branch)]
        if _is_about_operators(error):  # a lone operator with a bad value is a mistake in that value
            fitting = [branch for branch in fitting if all(inner.relative_path for inner in branch)]
        fitting.sort(key=len)
        yield from _causes(fitting[0]) if fitting else [error]


def _by_branch(error: ValidationError) -> list[list[ValidationError]]:
    branches: dict[object, list[ValidationError]] = {}
    for inner in error.context or ():
        branches.setdefault(inner.relative_schema_path[0], []).append(inner)
    return list(branches.values())


def _kinds_wanted(errors: Iterable[ValidationError]) -> list[str]:
    """The JSON types that these errors ask of the value itself."""
    kinds: list[str] = []
    for error in (error for error in errors if not error.relative_path):
        wanted: Any = error.validator_value
        if error.validator == "type":
            kinds += [wanted] if isinstance(wanted, str) else wanted
        elif all(inner := [_kinds_wanted(branch) for branch in _by_branch(error)]):
            kinds += [kind for some in inner for kind in some]
    return kinds


def _is_about_operators(error: ValidationError) -> bool:
    branches: Any = error.validator_value
    return error.validator == "oneOf" and branches[0].get("required") == ["mustBe"]


class _Explainer:
    def __init__(self, root: Node, error: ValidationError) -> None:
        self._root = root
        self._error = error
        self._steps: Steps = tuple(error.absolute_path)
        self._node = root.at(self._steps)

    def breaches(self) -> Iterator[Breach]:
        error, node = self._error, self._node
        demand: Any = error.validator_value
        if isinstance(error, _StrayKeysError):
            yield from self._stray_keys(error)
        elif "propertyNames" in error.relative_schema_path:
            name = str(error.instance)
            yield self._breach("invalid-value", Message("lint.bad_name", name=name, pattern=demand), name)
        elif error.validator in ("required", "dependentRequired"):
            needed = demand if isinstance(demand, list) else [key for keys in demand.values() for key in keys]
            for key in (key for key in needed if key not in node.entries()):
                yield self._missing_key(key)
        elif _is_about_operators(error):
            if isinstance(node.value, dict):
                given = [key for key in node.value if key in OPERATORS]
                message = Message("lint.several_operators", operators=given) if given else Message("rule.no_operator")
                yield self._breach("one-operator", message, wanted=None if given else "mustBe")
        elif error.validator == "not":
            for key in demand["required"] if isinstance(node.value, dict) else ():
                yield self._breach("misplaced-key", Message("lint.forbidden_key", key=key), key)
        elif error.validator == "type" or error.context:
            kinds = _kinds_wanted(error.context) if error.context else [demand] if type(demand) is str else demand
            yield self._breach("wrong-type", self._wrong_kind(kinds))
        elif error.validator == "enum" and node.key == "metric":
            if isinstance(node.value, str):  # other tools add metrics of their own, so this is only a warning
                hint = did_you_mean(node.value, demand) or Message("hint.choices", names=demand)
                yield self._breach("unknown-metric", Message("rule.unknown_metric", metric=node.value, hint=hint))
        elif error.validator != "oneOf":  # several branches fit only what is no mapping, and that has its own error
            yield self._breach("invalid-value", self._bad_value(str(error.validator), demand))

    def _missing_key(self, key: str) -> Breach:
        """Where a schema allows any other key, a typo shows only as this."""
        schema: Any = self._error.schema
        others = [name for name in self._node.entries() if name not in schema.get("properties", ())]
        breach = self._breach("missing-key", Message("lint.missing_key", key=key), wanted=key)
        for typo in get_close_matches(key, others, n=1, cutoff=0.75):
            location = self._node.entries()[typo].location
            said = finding("missing-key", Message("lint.missing_or_mistyped", key=key, typo=typo), location)
            return replace(breach, finding=said, explains=breach.explains | {location})
        return breach

    def _stray_keys(self, error: _StrayKeysError) -> Iterator[Breach]:
        misplaced = []
        for key in error.keys:
            hint = key_hint(key, error.known) or key_hint(key, error.known | error.elsewhere)
            meant = str(hint.params["name"]) if hint and hint.id == "hint.nearest" else None
            if key == meant == "metric":  # the schema takes only text there as the sign of a library rule
                inner = _Explainer(self._root, ValidationError("", path=[*self._steps, key]))
                yield inner._breach("wrong-type", inner._wrong_kind(["string"]))
            elif key in error.elsewhere and meant not in _DECIDING_KEYS:
                misplaced.append(key)
            else:
                message = Message("yaml.unknown_key", key=key, hint=hint or Message("lint.hint_custom"))
                yield self._breach("unknown-key", message, key, wanted=meant, stray=True)
        if misplaced:
            deciding = "logicalType" if "logicalType" in error.known else "type"
            given = self._node.get(deciding)
            message = (
                Message("lint.misplaced_keys", keys=misplaced, key=deciding, value=given.written)
                if given
                else Message("lint.untyped_keys", keys=misplaced, key=deciding)
            )
            yield self._breach("misplaced-key", message, *misplaced, stray=True)

    def _subject(self) -> Message:
        is_entry = bool(self._steps) and isinstance(self._steps[-1], int)
        return Message("lint.entry_of", key=self._node.key) if is_entry else Message("lint.key", key=self._node.key)

    def _wrong_kind(self, kinds: list[str]) -> Message:
        node = self._node
        if node.value is None:
            return Message("lint.empty_value", subject=self._subject())
        names = {
            "array": Message("yaml.kind.list"),
            "boolean": Message("yaml.kind.flag"),
            "integer": Message("lint.kind.integer"),
            "number": Message("yaml.kind.number"),
            "object": Message("yaml.kind.mapping"),
            "string": Message("lint.kind.text"),
        }
        wanted = [names[kind] for kind in dict.fromkeys(kinds) if kind in names]
        expected = reduce(lambda first, second: Message("lint.either", first=first, second=second), wanted)
        hint = Message("lint.hint_quotes") if "string" in kinds and node.written else None
        return Message("lint.must_be", subject=self._subject(), expected=expected, hint=hint)

    def _bad_value(self, keyword: str, demand: Any) -> Message:
        node, subject = self._node, self._subject()
        if keyword == "enum":
            hint = did_you_mean(node.written, demand) or Message("hint.choices", names=demand)
            return Message("yaml.unknown_value", key=node.key, value=node.written, hint=hint)
        if keyword == "pattern" and node.key in ("from", "to"):
            return Message("lint.bad_reference", reference=node.written)
        if keyword == "uniqueItems":
            return Message("lint.repeats", subject=subject)
        limit = str(demand)
        expected = {
            "pattern": Message("lint.kind.pattern", pattern=limit),
            "minimum": Message("threshold.at_least", limit=limit),
            "exclusiveMinimum": Message("threshold.above", limit=limit),
            "minItems": Message("lint.kind.long_list", limit=limit),
            "maxItems": Message("lint.kind.short_list", limit=limit),
            "minProperties": Message("yaml.kind.mapping"),
        }.get(keyword, Message("lint.kind.other", keyword=keyword, limit=limit))
        return Message("lint.must_be", subject=subject, expected=expected, hint=None)

    def _breach(
        self, rule: str, message: Message, *keys: str, wanted: str | None = None, stray: bool = False
    ) -> Breach:
        places = [(*self._steps, key) for key in keys] or [self._steps]
        explains = frozenset(line for steps in places for line in _explained(self._root, steps, wanted))
        return Breach(finding(rule, message, self._root.at(places[0]).location), places[0], explains, stray, wanted)


def _explained(root: Node, steps: Steps, wanted: str | None) -> Iterator[Location]:
    """A mistake in a rule spoils that rule, and a mistake in a column's type spoils its options."""
    node = root.at(steps)
    yield node.location
    lists = [at for at, step in enumerate(steps) if step in _RULE_LISTS]
    if lists and steps[-1] != "dimension":
        yield from (each.location for each in root.at(steps[: lists[-1] + 2]).walk())
    elif "enum" in steps:
        yield root.at(steps[: steps.index("enum") + 1]).location
    if wanted or "logicalType" in steps[-1:]:
        entry = node if wanted and isinstance(node.value, dict) and wanted not in steps[-1:] else root.at(steps[:-1])
        yield entry.location
        if "logicalType" in (wanted, *steps[-1:]) and (options := entry.get("logicalTypeOptions")):
            yield from (each.location for each in options.walk())


def _without_consequences(found: list[Breach]) -> list[Breach]:
    """A mistyped key is not also missing, and an entry whose type is in doubt has no misplaced keys."""
    mistyped = {(each.steps[:-1], _family(each.wanted)) for each in found if each.stray and each.wanted}
    in_doubt = {
        each.steps[:-1] if each.stray or not each.wanted else each.steps
        for each in found
        if each.wanted in _DECIDING_KEYS or (not each.stray and each.steps[-1:] and each.steps[-1] in _DECIDING_KEYS)
    }
    bad_values = {each.steps for each in found if each.finding.rule in ("wrong-type", "invalid-value")}
    return [
        each
        for each in found
        if not (each.wanted and not each.stray and (each.steps, _family(each.wanted)) in mistyped)
        and not (each.finding.rule == "misplaced-key" and each.stray and each.steps[:-1] in in_doubt)
        and not (each.finding.rule == "missing-key" and (*each.steps, "type") in bad_values)
    ]


def _family(key: str | None) -> str | None:
    return "mustBe" if key in OPERATORS else key
