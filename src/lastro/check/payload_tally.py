"""Counts the payloads that break each keyword of a JSON Schema, and notes each failure's line and path."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce

from jsonschema import ValidationError

from lastro.check.failed_rows import Write, header_of
from lastro.check.judging import could_not_run, percentage, skipped, verdict
from lastro.check.request import Request
from lastro.check.structure import about
from lastro.contract.json_schema import JsonSchema, Schema
from lastro.contract.json_schema.columns import tables_of
from lastro.contract.json_schema.keywords import LABELS
from lastro.contract.json_schema.schema import brief, conjuncts, json_line, step_into
from lastro.contract.model import Table
from lastro.files.json_payloads import Payloads, line_of
from lastro.files.json_values import Item
from lastro.messages import LastroError, Message, did_you_mean
from lastro.results.check import Check, Sample
from lastro.rules.compiler import with_distinct_ids
from lastro.rules.json_validation import KNOWN_FORMATS, pattern_problems, validator_of
from lastro.rules.model import Rule

_PLACES_TOLD = 10  # in a check's own sentence, which is all that the formats for CI hold


@dataclass
class _Count:
    rule: Rule
    demand: Message
    failed: int = 0
    last: int = 0  # the payload that was counted last
    samples: list[Sample] = field(default_factory=list)


class Tally:
    def __init__(self, table: Table, schema: JsonSchema, request: Request, write: Write | None) -> None:
        self.rows = 0
        self._table, self._schema, self._request, self._write = table, schema, request, write
        self._root = tables_of(schema)[table.name]
        self._validator = validator_of(self._root)
        self._top = "$"  # the path of the payload in its file
        self._names = {
            name for each in schema.schemas for key in ("properties", "required") for name in each.get(key, ())
        }
        self._shape = _Count(Rule(**about(table, "shape")), Message("json.demand.json"))
        self._whole = _Count(Rule(**about(table, "schema")), Message("json.demand.schema"))
        self._counts: dict[object, _Count | None] = {}  # none for a rule that `--only` leaves out

    def checks(self, files: list[Payloads]) -> list[Check]:
        if not files:
            return [skipped(self._whole.rule, Message("check.data_not_given", table=self._table.name), "warned")]
        if self._request.account.dry_run:
            return [skipped(self._whole.rule, Message("bill.dry_run_elsewhere"), "warned")]
        try:
            for problem in pattern_problems(self._schema.schemas):
                raise problem
            for file in files:
                self._read(file)
        except LastroError as error:
            cause = Message("json.at", place=str(error.location), cause=error.message)
            return [could_not_run(self._whole.rule, cause if error.location else error.message)]
        counts = [self._shape, self._whole, *filter(None, self._counts.values())]
        unchecked = dict(self._unchecked())
        rules = with_distinct_ids([*(count.rule for count in counts), *unchecked])
        return [
            *(self._judged(rule, count) for rule, count in zip(rules, counts, strict=False)),
            *(
                skipped(rule, reason, "failed" if self._request.strict else "warned")
                for rule, reason in zip(rules[len(counts) :], unchecked.values(), strict=True)
            ),
        ]

    def _read(self, file: Payloads) -> None:
        each = _schema_of_items(self._root) if file.is_list else None
        self._validator = validator_of(self._root if each is None else each)
        for position, item in enumerate(file.items(whole=each is None)):
            self._top = "$" if each is None else f"$[{position}]"
            self._take(item, file.name)

    def _path(self, error: ValidationError) -> str:
        return reduce(step_into, error.absolute_path, self._top)

    def _take(self, item: Item, file: str) -> None:
        self.rows += 1
        errors: list[ValidationError] = []
        try:
            errors = [] if item.fault else [e for top in self._validator.iter_errors(item.value) for e in _causes(top)]
        except (RecursionError, ArithmeticError):
            item.fault = Message("json.beyond_limits")
        broken = [(count, error) for error in errors if (count := self._count_of(error))]
        if item.fault:
            self._note(self._shape, item, file, None)
        for count, error in broken:
            self._note(count, item, file, error)
        self._whole.failed += bool(broken)
        if self._write and (item.fault or broken):
            self._write(self._record(item, file, broken))

    def _note(self, count: _Count, item: Item, file: str, error: ValidationError | None) -> None:
        count.failed += count.last != self.rows
        count.last = self.rows
        if len(count.samples) < max(self._request.samples, _PLACES_TOLD + 1):
            if error is None:
                count.samples.append(Sample(str(item.fault), {}, file, item.line))
            else:
                value = str(Message("json.absent")) if error.validator == "required" else brief(error.instance, 200)
                count.samples.append(
                    Sample(value, {"path": self._path(error)}, file, line_of(item, error.absolute_path))
                )

    def _count_of(self, error: ValidationError) -> _Count | None:
        schema, keyword = error.schema, str(error.validator)
        assert isinstance(schema, Schema)
        steps = ["[]" if isinstance(s, int) else f".{s}" if s in self._names else ".*" for s in error.absolute_path]
        column = "".join(steps).removeprefix(".")
        if (key := (schema, keyword, column)) not in self._counts:
            path, written = "$" + "".join(steps).replace("[]", "[*]"), schema.written.get(keyword)
            if written is None:
                keyword = schema.node.key if schema.node.key.startswith(("additional", "unevaluated")) else "false"
                demand = Message("json.demand.forbidden", path=path)
            elif keyword == "required":
                demand = Message("json.demand.required", path=path)
            else:
                demand = Message("json.demand.keyword", path=path, setting=f"{written.key}: {brief(written.plain())}")
            rule = Rule(**about(self._table, keyword, column or None))
            top = tuple(step[1:] for step in steps[:1])
            rule = replace(rule, location=schema.line_of(keyword), needs=top)
            self._counts[key] = _Count(rule, demand) if self._request.selection.takes(rule) else None
        return self._counts[key]

    def _record(
        self, item: Item, file: str, broken: list[tuple[_Count, ValidationError]]
    ) -> dict[str, str | int | None]:
        ids = [count.rule.id for count, _ in broken] or [self._shape.rule.id]
        reasons = [f"{self._path(error)}: {count.demand}." for count, error in broken] or [str(item.fault)]
        fields = item.value if isinstance(item.value, dict) else {}
        texts = {name: value if isinstance(value, str) else json_line(value) for name, value in fields.items()}
        return {
            "_table": self._table.name,
            "_file": file,
            "_line": item.line,
            "_rules": "; ".join(dict.fromkeys(ids)),
            "_reasons": " ".join(reasons),
            **{_writable(header_of(k)): None if fields[k] is None else _writable(text) for k, text in texts.items()},
        }

    def _judged(self, rule: Rule, count: _Count) -> Check:
        failed, rows = count.failed, self.rows
        fact = Message("check.no_row_fails", demand=count.demand, rows=rows)
        if failed:
            share = f"{percentage(Fraction(100 * failed, rows)):f}"
            fact = Message("check.rows_fail", demand=count.demand, failed=failed, rows=rows, share=share)
        if places := [f"{each.file}:{each.line} {each.key.get('path', '')}".rstrip() for each in count.samples]:
            fact = Message("json.places", fact=fact, places=places[:_PLACES_TOLD] + ["…"] * bool(places[_PLACES_TOLD:]))
        figures = {"failed_rows": failed, "rows": rows, "value": failed}
        samples = tuple(count.samples[: self._request.samples])
        return verdict(
            rule, "failed" if failed else "passed", Message("check.plain", fact=fact), samples=samples, **figures
        )

    def _unchecked(self) -> Iterator[tuple[Rule, Message]]:
        for schema in self._schema.schemas:
            for keyword in LABELS:
                name = schema.get(keyword)
                rule = replace(Rule(**about(self._table, keyword)), location=schema.line_of(keyword))
                if name is None or (keyword == "format" and name in KNOWN_FORMATS):
                    continue
                unknown = Message("json.unknown_format", format=name, hint=did_you_mean(name, KNOWN_FORMATS))
                if self._request.selection.takes(rule):
                    yield rule, unknown if keyword == "format" else Message("json.annotation", keyword=keyword)


def _writable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _schema_of_items(root: Schema) -> Schema | None:
    """For a file that is one list. `None` when the schema is about the list as a whole, which is then read whole."""
    parts = conjuncts([root])
    if not all("array" in part.get("type", ["array"]) for part in parts):
        return root  # the list is a batch
    if not any("type" in part or "items" in part for part in parts):
        branches = conjuncts(each for part in parts for each in part.in_place())
        return None if any("array" in each.get("type", ()) for each in branches) else root
    items = [part["items"] for part in parts if "items" in part]
    is_plain = len(items) == 1 and all(part.keys() <= {"type", "items", "allOf"} for part in parts)
    return items[0] if is_plain else None


def _causes(error: ValidationError) -> Iterator[ValidationError]:
    """Of a choice where a type or a tag shows which branch was meant, the failures of that branch."""
    branches: dict[object, list[ValidationError]] = {}
    for each in error.context or ():
        branches.setdefault(each.relative_schema_path[0], []).append(each)
    meant = [errors for errors in branches.values() if not any(map(_is_another_branch, errors))]
    if len(meant) == 1:
        yield from (cause for each in meant[0] for cause in _causes(each))
    else:
        yield error


def _is_another_branch(error: ValidationError) -> bool:
    is_tag = error.validator == "const" or (error.validator == "enum" and len(error.validator_value) == 1)  # type: ignore[arg-type]
    return len(error.relative_path) <= 1 if is_tag else error.validator == "type" and not error.relative_path
