"""One change in the guided form, made to the text of the files."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlglot import Dialect, TokenType
from sqlglot.errors import SqlglotError

from lastro.authoring.draft import Draft, Texts
from lastro.authoring.form import BOUNDS, CONDITIONS, OPTIONS, Form, FormColumn
from lastro.contract.types import MAX_PRECISION
from lastro.files.profile.hints import snake_case
from lastro.interop.naming import numbered
from lastro.interop.splicing import respliced
from lastro.interop.yaml_tree import Bare, Path, Tree, at, many, text_of
from lastro.messages import LastroError, Message
from lastro.pipeline.headers import normalised

TYPES = ("string", "integer", "decimal", "double", "date", "timestamp", "time", "boolean")

_SECTIONS = CONDITIONS | {"join": "joins"}
_USUAL_DECIMAL = "decimal(18,2)"


def edited(draft: Draft, base: Texts, field: str, value: Any) -> Draft:
    """The new text is spliced into `base` each time, so that a change which is taken back leaves no trace."""
    form = Form(draft, replace(draft, texts=base).trees())
    try:
        _Editor(form).apply(field, value)
    except (LookupError, TypeError, ValueError, AttributeError):  # the page and the files are out of step
        raise LastroError(Message("form.no_field", field=field)) from None
    before = draft.trees()
    texts: Texts = {
        role: draft.texts[role] if tree == before[role] else respliced(base[role], tree, str(draft.paths[role]))
        for role, tree in form.trees.items()
    }
    return replace(draft, texts=texts)


def _put(tree: Tree, path: Path, value: Tree) -> None:
    """`None` removes the key, and then each mapping above it that is left empty."""
    key, *below = path
    if below:
        if isinstance(tree, dict) and not isinstance(tree.get(key), dict | list):
            if value is None:
                return
            tree[key] = {}
        had_any = bool(tree[key])
        _put(tree[key], tuple(below), value)
        if had_any and not tree[key]:
            del tree[key]
    elif value is not None:
        tree[key] = value
    elif at(tree, key) is not None:
        del tree[key]


def _renamed(entries: dict[str, Tree], old: str, new: str) -> dict[str, Tree]:
    return {new if key == old else key: value for key, value in entries.items()}


def _accepted_name(given: object, taken: list[str]) -> str:
    name = str(given).strip()
    if not name:
        raise LastroError(Message("form.no_name"))
    if name.lower() in map(str.lower, taken):
        raise LastroError(Message("form.twice", name=name))
    return name


def _free_name(stem: str, taken: list[str]) -> str:
    return next(name for name in numbered(stem) if name.lower() not in map(str.lower, taken))


def _with_name(expression: str, old: str, new: str, *, of_table: bool) -> str:
    """The expression with a column's name changed, or a joined table's. Texts and functions stay as they are."""
    try:
        tokens = Dialect.get_or_raise("duckdb").tokenize(expression)
    except SqlglotError:
        return expression
    for position, token in reversed(list(enumerate(tokens))):
        before = tokens[position - 1].text if position else ""
        after = tokens[position + 1].text if tokens[position + 1 :] else ""
        is_name = token.token_type != TokenType.STRING and before not in (".", "::") and after != "("
        if is_name and token.text.lower() == old.lower() and (after == ".") == of_table:
            expression = expression[: token.start] + Form.reference(new) + expression[token.end + 1 :]
    return expression


class _Editor:
    def __init__(self, form: Form) -> None:
        self._form = form
        self._contract, self._pipeline = form.trees["contract"], form.trees["pipeline"]

    def apply(self, field: str, value: Any) -> None:
        step, _, rest = field.partition(".")
        position, _, action = rest.partition(".")
        if field in self._form.slots:
            self._fill(field, value)
        elif step == "column" and position == "add":
            self._add_column(**value)
        elif step == "column":
            actions: dict[str, Callable[[FormColumn, Path, Any], None]] = {
                "name": self._rename_column,
                "type": self._retype,
                "remove": self._remove_column,
                "digits": lambda column, path, typed: self._resize(path, typed, column.type.scale),
                "places": lambda column, path, typed: self._resize(path, column.type.precision, typed),
            }
            column = self._form.columns[int(position)]
            actions[action](column, self._editable(column.definition), value)
        else:
            self._edit_entry(step, position, action, value)

    def _editable(self, path: Path | None) -> Path:
        if path is None or not self._form.is_editable:
            raise LastroError(Message("form.contract_kept"))
        return path

    def _fill(self, field: str, typed: Any) -> None:
        slot, form = self._form.slots[field], self._form
        tree, first = form.trees[slot.role], at(form.base[slot.role], *slot.path)
        is_as_before = first is not None and slot.can_show(first) and slot.shown(first) == typed
        value = first if is_as_before else slot.written(typed, at(tree, *slot.path) or first)
        if field.endswith(".values"):
            self._list_values(slot.path[:-2], value)
        elif field == "dedupe.key" and value is None:
            self._pipeline.pop("dedupe", None)
        elif field == "dedupe.key":  # on the way from one key to another there may be none
            answers = (at(trees["pipeline"], "dedupe") for trees in (form.trees, form.base))
            self._pipeline["dedupe"] = next((each for each in answers if isinstance(each, dict)), {}) | {"key": value}
        else:
            _put(tree, slot.path, value)
        if field == "source.query":  # a query takes the place of the files
            for key in ("path", "mode"):
                _put(tree, ("source", key), None if value else at(form.base["pipeline"], "source", key))

    def _list_values(self, rule: Path, values: Tree) -> None:
        if values is not None and at(self._contract, *rule) is None:
            rules = at(self._contract, *rule[:-1]) or []
            new = {"metric": "invalidValues", "arguments": {"validValues": values}, "mustBe": Bare("0")}
            _put(self._contract, rule[:-1], [*rules, new])
        else:
            _put(self._contract, rule if values is None else (*rule, "arguments", "validValues"), values)

    def _edit_entry(self, step: str, position: str, action: str, value: Any) -> None:
        """A check, a filter or a join."""
        section = _SECTIONS[step]
        names = self._form.names(section)
        if position == "add":
            stems = {
                "check": Message("form.new_check"),
                "drop": Message("form.new_drop"),
                "join": Message("form.new_join"),
            }
            name = _free_name(snake_case(str(value).removeprefix("silver.")) or str(stems[step]), names)
            _put(self._pipeline, (section, name), {"source": str(value)} if step == "join" else "")
            return
        old = names.pop(int(position))
        if action == "remove":
            _put(self._pipeline, (section, old), None)
        elif action == "name":
            new = _accepted_name(value, names)
            self._pipeline[section] = _renamed(self._pipeline[section], old, new)
            if step == "join":
                self._rename_in_expressions(old, new, of_table=True)
        else:
            raise KeyError(action)

    def _add_column(self, name: str = "", derive: str | None = None, kind: str = "string") -> None:
        """A calculated one has a `derive`, and any other is named after its header."""
        columns = at(self._contract, *self._editable(self._form.properties))
        own = _free_name(
            snake_case(name) or str(Message("form.new_column")), [each.name for each in self._form.columns]
        )
        columns.append({"name": own, **_type_keys(kind)})
        if derive is not None:
            _put(self._pipeline, ("columns", own, "derive"), str(derive))
        elif normalised(own) != normalised(name):
            _put(self._pipeline, ("columns", own, "from"), name)

    def _remove_column(self, column: FormColumn, definition: Path, _: object) -> None:
        if len(self._form.columns) == 1:
            raise LastroError(Message("pipeline.no_columns", table=self._form.table.name))
        _put(self._contract, definition, None)
        _put(self._pipeline, column.steps, None)

    def _rename_column(self, column: FormColumn, definition: Path, typed: Any) -> None:
        """It is still read from the same header, and whatever named it follows."""
        old, pipeline = column.name, self._pipeline
        new = _accepted_name(typed, [each.name for each in self._form.columns if each is not column])
        _put(self._contract, (*definition, "name"), new)
        if not column.is_calculated and at(self._contract, *definition, "physicalName") is None:
            header = at(pipeline, *column.steps, "from") or old
            is_implied = normalised(text_of(header)) == normalised(new)
            _put(pipeline, (*column.steps, "from"), None if is_implied else header)
        if at(pipeline, *column.steps) is not None:
            pipeline["columns"] = _renamed(pipeline["columns"], str(column.steps[-1]), new)
        for key in ("key", "order_by"):
            found = at(pipeline, "dedupe", key)
            if old in many(found):
                pipeline["dedupe"][key] = new if found == old else [new if each == old else each for each in found]
        for name in self._form.names("joins"):
            if isinstance(match := at(pipeline, "joins", name, "match"), dict):
                pipeline["joins"][name]["match"] = _renamed(match, old, new)
        self._rename_in_expressions(old, new, of_table=False)

    def _rename_in_expressions(self, old: str, new: str, *, of_table: bool) -> None:
        paths: list[Path] = [("dedupe", "delete_when")]
        paths += [("columns", name, "derive") for name in self._form.names("columns") if of_table or name != new]
        paths += [(section, name) for section in CONDITIONS.values() for name in self._form.names(section)]
        for path in paths:
            if isinstance(expression := at(self._pipeline, *path), str):
                _put(self._pipeline, path, _with_name(expression, old, new, of_table=of_table))

    def _retype(self, column: FormColumn, definition: Path, kind: Any) -> None:
        """Rules and spellings that the new type cannot have go with the old one."""
        if kind == column.type.kind:
            return
        for key, value in ({"physicalType": None} | _type_keys(kind)).items():
            _put(self._contract, (*definition, key), value)
        if not (column.type.is_number and kind in ("integer", "decimal", "double")):
            for option in (*BOUNDS, "multipleOf", "format", "pattern", "minLength", "maxLength"):
                _put(self._contract, (*definition, OPTIONS, option), None)
            for setting in ("format", "decimal_mark"):
                _put(self._pipeline, (*column.steps, setting), None)
            if slot := self._form.slots.get(f"{column.step}.values"):
                self._list_values(slot.path[:-2], None)

    def _resize(self, definition: Path, digits: object, places: object) -> None:
        size = re.fullmatch("([1-9][0-9]?),([0-9]{1,2})", f"{digits},{places}")
        if not (size and int(size[2]) <= int(size[1]) <= MAX_PRECISION):
            raise LastroError(Message("form.bad_size", most=MAX_PRECISION))
        _put(self._contract, (*definition, "physicalType"), f"decimal({size[0]})")


def _type_keys(kind: str) -> dict[str, Tree]:
    if kind not in TYPES:
        raise KeyError(kind)
    if kind == "decimal":
        return {"logicalType": "number", "physicalType": _USUAL_DECIMAL}
    return {"logicalType": "number" if kind == "double" else kind}
