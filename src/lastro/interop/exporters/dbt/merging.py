"""Lays lastro's description of a table over the person's. Only what an earlier export wrote is changed or removed."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from lastro.interop.dbt_marks import CONSTRAINT, KEY, marks_of
from lastro.interop.exporters.dbt.entries import Described
from lastro.interop.exporters.dbt.jinja import as_text
from lastro.interop.exporters.dbt.warehouse import needs_quotes
from lastro.interop.jobs import Leave
from lastro.interop.yaml_tree import TRUE, Tree, at, text_of
from lastro.messages import LastroError, Location, Message

_ENFORCED = ("config", "contract", "enforced")
_CLOCK = ("freshness", "loaded_at_field", "loaded_at_query")


class Merger:
    def __init__(self, path: str, leave: Leave, *, is_source: bool) -> None:
        self._place = Location(path)
        self._leave = leave
        self._is_source = is_source

    def listed(self, entry: Tree, key: str) -> list[Tree]:
        """The mappings under a key, to be changed in place and then `put` back."""
        found = entry.get(key)
        if not text_of(found) and not isinstance(found, list | dict):
            return []
        if not isinstance(found, list) or not all(isinstance(each, dict) or "tests" in key for each in found):
            raise LastroError(Message("dbt_export.not_a_list", key=key), self._place)
        return found

    def table(self, entry: Tree, wanted: Described) -> None:
        if wanted.columns and not self._is_source:
            wanted.optional[_ENFORCED] = TRUE
        if _has_own_clock(entry):
            wanted.optional = {path: value for path, value in wanted.optional.items() if path[-1] not in _CLOCK}
        columns = self.listed(entry, "columns")
        if any(at(each, "type") == "primary_key" for holder in (entry, *columns) for each in self._theirs(holder)):
            wanted.constraints = []
        self._element(entry, wanted)
        paired: list[Tree] = []
        for column in wanted.columns:
            free = [each for each in columns if not any(each is other for other in paired)]
            paired.append(named(free, column.name) or appended(columns, {"name": column.name}))
            self._column(paired[-1], column)
        for other in [each for each in columns if not any(each is one for one in paired)]:
            if self._withdrawn(other):
                columns.remove(other)
            elif not self._is_source and "." not in text_of(other.get("name")):
                message = Message("dbt_export.own_column", column=text_of(other.get("name")), model=wanted.name)
                self._leave(message, self._place)
        put(entry, ("columns",), columns)

    def withdraw(self, entry: Tree) -> bool:
        """From a table that left the contract. True when nothing of the person's is in it."""
        put(entry, ("columns",), [each for each in self.listed(entry, "columns") if not self._withdrawn(each)])
        return self._withdrawn(entry)

    def _withdrawn(self, entry: Tree) -> bool:
        if not marks_of(entry):
            return False
        self._element(entry, Described(name="", location=self._place, description=None))
        return set(entry) <= {"name", "data_type", "quote"}

    def _column(self, entry: Tree, wanted: Described) -> None:
        entry["name"] = wanted.name
        if needs_quotes(wanted.name):
            entry["quote"] = TRUE
        written = text_of(entry.get("data_type"))
        if "{{" not in written or "{{ '{' }}" in written:  # else the person computes it
            entry["data_type"] = as_text(wanted.data_type or "")
        self._element(entry, wanted)

    def _element(self, entry: Tree, wanted: Described) -> None:
        # dbt refuses `meta` in both places.
        meta = ("meta",) if isinstance(entry.get("meta"), dict) else ("config", "meta")
        optional = {("description",): wanted.description} | wanted.optional
        wrote = self._settle(entry, replace(wanted, optional=optional), meta)
        theirs = self._theirs(entry)
        kinds = [each.get("type") for each in theirs]
        ours = [each for each in wanted.constraints if each["type"] not in kinds]
        self._replace(entry, "constraints", ours, lambda each: at(each, "expression") == CONSTRAINT and each["type"])
        put(entry, (*meta, KEY), wanted.marks and wanted.marks | ({"wrote": wrote} if wrote else {}))
        key = "tests" if "tests" in entry else "data_tests"
        self._replace(entry, key, wanted.tests, _our_name)

    def _settle(self, entry: Tree, wanted: Described, meta: tuple[str, ...]) -> dict[str, str]:
        """A value is lastro's to change while it is still the one that lastro wrote, which a digest tells."""
        earlier = marks_of(entry).get("wrote")
        earlier = earlier if isinstance(earlier, dict) else {}
        wrote: dict[str, str] = {}
        for name in dict.fromkeys([*map(".".join, wanted.optional), *earlier]):
            steps = tuple(name.split("."))
            path, value = (*meta, *steps[1:]) if steps[0] == "meta" else steps, wanted.optional.get(steps)
            found = at(entry, *path)
            if found is None or found == "" or _digest(found) == earlier.get(name):
                put(entry, path, value)
                wrote |= {} if value is None else {name: _digest(value)}
            elif value is not None and found != value:
                self._leave(Message("dbt_export.kept", key=name, name=wanted.name), self._place)
        return wrote

    def _theirs(self, entry: Tree) -> list[Tree]:
        return [each for each in self.listed(entry, "constraints") if each.get("expression") != CONSTRAINT]

    def _replace(self, entry: Tree, key: str, ours: Sequence[Tree], name_of: Callable[[Tree], object]) -> None:
        """Each of lastro's stays in its place among the person's."""
        waiting = {name_of(each): each for each in ours}
        before = self.listed(entry, key)
        kept = [waiting.pop(name_of(each), None) if name_of(each) else each for each in before]
        if before or ours:
            put(entry, (key,), [*(each for each in kept if each is not None), *waiting.values()])


def _has_own_clock(entry: Tree) -> bool:
    """Half of the person's freshness and half of lastro's would be neither. Before dbt 1.10 it was not in `config`."""
    paths = [path for key in _CLOCK for path in ((key,), ("config", key)) if at(entry, *path) is not None]
    return any(_digest(at(entry, *path)) != at(marks_of(entry), "wrote", ".".join(path)) for path in paths)


def _our_name(test: Tree) -> str | None:
    body = next(iter(test.values())) if isinstance(test, dict) and len(test) == 1 else None
    return text_of(at(body, "name")) or "unnamed" if marks_of(body) else None


def _digest(value: Tree) -> str:
    return "h" + hashlib.sha256(repr(value).encode()).hexdigest()[:7]


def named(entries: Sequence[Tree], name: str) -> Tree:
    exact = (each for each in entries if text_of(each.get("name")) == name)
    loose = (each for each in entries if text_of(each.get("name")).lower() == name.lower())
    return next(exact, None) or next(loose, None)


def appended(entries: list[Tree], entry: Tree) -> Tree:
    entries.append(entry)
    return entry


def put(entry: Tree, path: Sequence[str], value: Tree) -> None:
    """An empty value removes the key, and each mapping that held nothing else."""
    key, *rest = path
    if rest:
        inner = entry[key] if isinstance(entry.get(key), dict) else {}
        if value or at(inner, *rest) is not None:
            put(inner, rest, value)
            put(entry, (key,), inner)
    elif value:
        entry[key] = value
    else:
        entry.pop(key, None)
