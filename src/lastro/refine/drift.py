"""Compares a load's columns with those that the pipeline reads, and with the previous load's."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from lastro.contract.model import Column
from lastro.messages import Location, Message
from lastro.pipeline.fields import Field
from lastro.pipeline.headers import normalised
from lastro.pipeline.recipe import Recipe
from lastro.refine.staging import OpenLoad

_ALIKE = 0.7


class Absent(NamedTuple):
    """Something that the pipeline reads and the file lacks."""

    names: tuple[str, ...]
    location: Location
    column: Column | None = None  # absent where only an expression reads it
    has_default: bool = False
    is_key: bool = False


class Shape(NamedTuple):
    """The columns of a load or of a table, as the pipeline finds them."""

    headers: Sequence[str]
    unread: Sequence[str]
    missing: Sequence[Field]
    missing_from_sql: Sequence[str]

    @classmethod
    def of(cls, opened: "OpenLoad | Shape") -> "Shape":
        if isinstance(opened, Shape):
            return opened
        missing_from_sql = opened.queried.missing if opened.queried else ()
        return cls(opened.headers, opened.typed.unread, opened.typed.missing, missing_from_sql)


def absent_from(opened: OpenLoad | Shape, recipe: Recipe) -> list[Absent]:
    shape = Shape.of(opened)
    key = {name for expression in recipe.key.values() for name in expression.inputs}
    is_file = not isinstance(opened, Shape)  # a server's table gets no default from a schema
    absent = [
        Absent(
            f.headers,
            f.location,
            f.column,
            f.steps.default is not None or (is_file and f.schema_default is not None),
            f.name in key,
        )
        for f in shape.missing
    ]
    if recipe.row_sql:
        fields = {normalised(header): field for field in recipe.fields for header in field.headers}
        for name in shape.missing_from_sql:
            field = fields.get(normalised(name))
            absent.append(
                Absent(
                    (name,),
                    recipe.row_sql.location,
                    field.column if field else None,
                    bool(field and field.steps.default),
                )
            )
    return absent


class Drift:
    def __init__(self, opened: OpenLoad | Shape, recipe: Recipe, previous: Sequence[str]) -> None:
        """`previous` has the previous load's headers."""
        self._previous = [normalised(header) for header in previous]
        shape = Shape.of(opened)
        self._headers = shape.headers
        asked = {*map(normalised, recipe.row_sql.columns if recipe.row_sql else ()), *self._previous}
        spare = {normalised(header) for field in recipe.fields for header in field.steps.sources}
        self._passed_over = [header for header in shape.unread if normalised(header) in spare]
        self.new = [header for header in shape.unread if header and normalised(header) not in asked | spare]
        self._absent = absent_from(opened, recipe)
        if recipe.row_sql and self._absent:  # the query may not pass on the column that took another's place
            read = {normalised(header) for header in recipe.expected_headers} | asked
            self.new = [header for header in shape.headers if header and normalised(header) not in read]

    def halt(self, table: str | None = None) -> Message | None:
        """`table` names the source where that is not a file."""
        causes = [cause for absent in self._absent if (cause := self._cause(absent))]
        if not causes:
            return None
        gone = [absent.names[0] for absent in self._absent]
        new = Message("drift.new", columns=self.new[:20]) if self.new else None
        why, example = Message("drift.causes", causes=causes[:10]), self._example()
        if table:
            return Message("warehouse.lacks", table=table, gone=gone, new=new, causes=why, example=example)
        return Message("drift.halt", gone=gone, new=new, causes=why, example=example)

    def warnings(self) -> Iterator[Message]:
        for absent in self._absent:
            if absent.has_default:
                yield Message("drift.defaulted", column=absent.names[0])
            else:
                yield Message("drift.null", column=absent.names[0])
        if self._passed_over:
            yield Message("drift.passed_over", columns=self._passed_over)
        if self.new:
            yield Message("drift.unread", columns=self.new)

    def _cause(self, absent: Absent) -> Message | None:
        if absent.column and absent.column.criticality == "critical":
            return Message("drift.critical", column=absent.names[0])
        if absent.column and absent.column.required and not absent.has_default:
            return Message("drift.required", column=absent.names[0])
        if absent.is_key and not absent.has_default:  # with no key, every row would be added beside its older self
            return Message("drift.key", column=absent.names[0])
        was_there = any(normalised(name) in self._previous for name in absent.names)
        return Message("drift.renamed", column=absent.names[0]) if was_there and self._successor(absent) else None

    def _successor(self, absent: Absent) -> str | None:
        """A new column in its old place, or with a like name."""
        names = [normalised(name) for name in absent.names]
        places = [self._previous.index(name) for name in names if name in self._previous]
        for header in self.new:
            new = normalised(header)
            if any(name in new or new in name or SequenceMatcher(None, name, new).ratio() >= _ALIKE for name in names):
                return header
        return next((header for header in self.new if self._headers.index(header) in places), None)

    def renamings(self) -> Iterator[tuple[str, list[str]]]:
        """Each column that seems to have a new header, and the `from` that would read it under every name."""
        for absent in self._absent:
            successor = self._successor(absent) or (self.new[0] if len(self.new) == len(self._absent) == 1 else None)
            if absent.column and successor:
                yield absent.column.name, [*absent.names, successor]

    def _example(self) -> Message | None:
        return next((Message("drift.how", column=column, names=names) for column, names in self.renamings()), None)
