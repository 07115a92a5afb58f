"""The source table as text, read once into a scratch table, so that every later statement sees the same rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlglot import exp

from lastro.contract.types import INTEGER, NAIVE, STRING, TIMESTAMP, DataType
from lastro.engines.base import StoredColumn
from lastro.files.typed import bind
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.computing import Probe
from lastro.pipeline.fields import Field
from lastro.pipeline.headers import match_headers
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.steps import Step
from lastro.refine.drift import Shape
from lastro.rules import sql
from lastro.rules.parsing import Spelling, parse_native
from lastro.rules.primitives import instant
from lastro.warehouse.layers import Layers, PlainNames
from lastro.warehouse.portable.casts import text_of
from lastro.warehouse.portable.functions import HANDLERS
from lastro.warehouse.portable.sheet import Sheet, Value, constant, holder
from lastro.warehouse.portable.translator import Translator
from lastro.warehouse.row_sql import Columns, RowQuery
from lastro.warehouse.site import Site, label

FAILED, UNDATED = "(sql failed)", "(undated)"


@dataclass(frozen=True)
class Cell:
    """A column that the pipeline's fields may read."""

    header: str
    text: exp.Expr  # null where it is empty
    is_native: bool
    stored: Value | None = None  # while nothing has changed it


def plainly(sheet: Sheet, stored: StoredColumn) -> exp.Expr:
    """A column without its collation, by which `a` may equal `A`, and money without the server's way to write it."""
    column = sql.column(stored.name)
    if stored.native == "money":
        return exp.Cast(this=column, to=exp.DataType(this=exp.DType.DECIMAL))
    return sheet.dialect("uncollated", text=column) if stored.type.kind == "string" else column


def machine_text(sheet: Sheet, column: exp.Expr, found: DataType) -> exp.Expr:
    """A stored value as text. A decimal has no trailing zeros where its type states no scale."""
    if found.kind == "string" or found.bits == 32:  # a real's own digits, and not those of the nearest double
        return sql.as_text(column)
    is_vast = found.kind == "decimal" and (found.precision or 0) > 38
    return sql.as_text(column) if is_vast else text_of(sheet, Value(column, found))


def is_alike(stored: DataType, wanted: DataType) -> bool:
    if stored.kind != wanted.kind or stored.kind == "map":
        return False
    if stored.kind == "array":
        return bool(stored.item and wanted.item and is_alike(stored.item, wanted.item))
    if stored.kind == "object":
        inner = dict(stored.fields)
        return inner.keys() == dict(wanted.fields).keys() and all(is_alike(inner[n], t) for n, t in wanted.fields)
    if stored.kind == "integer":
        return (stored.bits or 64) <= (wanted.bits or 64) and not wanted.unsigned
    return (stored.precision, stored.scale, bool(stored.zoned)) == (wanted.precision, wanted.scale, bool(wanted.zoned))


def in_calendar(moment: exp.Expr) -> exp.Expr:
    """Null for PostgreSQL's infinity, and for a year that another engine lacks."""
    low, high = (instant(constant(end, NAIVE), None) for end in ("0001-01-01 00:00:00", "9999-12-31 23:59:59.999999"))
    return sql.case([(sql.template(":moment BETWEEN :low AND :high", moment=moment, low=low, high=high), moment)])


class Bronze:
    def __init__(
        self, site: Site, source: exp.Table, recipe: Recipe, sheet: Sheet, probe: Probe, now: datetime
    ) -> None:
        self._site, self._source, self._recipe, self._sheet = site, source, recipe, sheet
        self.stored: list[StoredColumn] = site.engine.columns(source)
        self.raw = {column.name: f"(raw {column.name})" for column in self.stored}  # by header
        self.facts = {names.META[c.name.lower()]: c for c in self.stored if c.name.lower() in names.META}
        self._raw_step = Step("raw", [*self._raw_texts(), *self._facts(now)])
        self._flags = {names.OMITTED: exp.false(), FAILED: exp.false(), UNDATED: self._is_undated()}
        self._missing_from_sql: list[str] = []
        self.cells = [
            Cell(c.name, _emptied(sql.column(self.raw[c.name])), c.type.kind != "string", Value(_stored(c), c.type))
            for c in self.stored
        ]
        if recipe.row_sql:
            self._apply_sql(probe)
        self._positions = bind(recipe.fields, [cell.header for cell in self.cells], label(source))

    def _raw_texts(self) -> Iterator[exp.Expr]:
        for column in self.stored:
            yield sql.named(machine_text(self._sheet, _stored(column), column.type), self.raw[column.name])

    def _facts(self, now: datetime) -> Iterator[exp.Expr]:
        """The source's own columns of these names, where it has them."""
        defaults = {
            names.INGESTED_AT: (instant(constant(f"{now.astimezone(UTC):%F %T.%f}", NAIVE), None), TIMESTAMP),
            names.LOAD: (constant("1", INTEGER), INTEGER),
            names.LINE: (constant(None, INTEGER), INTEGER),
            names.FILE: (sql.as_text(sql.literal(label(self._source))), STRING),
        }
        for name, (value, wanted) in defaults.items():
            if column := self.facts.get(name):
                value = self._fact(column, wanted)
            yield sql.named(value, name)

    def _fact(self, column: StoredColumn, wanted: DataType) -> exp.Expr:
        if column.type.kind == wanted.kind == "timestamp":
            return in_calendar(_stored(column) if column.type.zoned else instant(_stored(column), None))
        if column.type.kind == wanted.kind:
            return sql.cast(_stored(column), holder(wanted))
        return parse_native(
            self._sheet.once(machine_text(self._sheet, _stored(column), column.type)), wanted, Spelling()
        )

    def _is_undated(self) -> exp.Expr:
        column = self.facts.get(names.INGESTED_AT)
        if column is None:
            return exp.false()
        written = _emptied(sql.column(self.raw[column.name]))
        return sql.all_of([sql.is_set(written), sql.is_null(sql.column(names.INGESTED_AT))])

    def _apply_sql(self, probe: Probe) -> None:
        row_sql, sheet = self._recipe.row_sql, self._sheet
        assert row_sql
        types = {names.INGESTED_AT: TIMESTAMP, names.LOAD: INTEGER, names.LINE: INTEGER, names.FILE: STRING}
        translator = Translator(sheet, probe, types, HANDLERS)
        asked = match_headers({name: (name,) for name in row_sql.columns}, list(self.raw))
        self._missing_from_sql = [name for name in row_sql.columns if name not in asked]
        spelled = {position: name for name, position in asked.items()}
        raw: Columns = [
            (spelled.get(at, cell.header), translator.typed(Value(cell.text, STRING)))
            for at, cell in enumerate(self.cells)
        ]
        unchanged = {column.name: cell for (_, column), cell in zip(raw, self.cells, strict=True)}
        native = {name.lower() for (name, _), cell in zip(raw, self.cells, strict=True) if cell.is_native}
        raw += [(name, translator.typed(Value(constant(None, STRING), STRING))) for name in self._missing_from_sql]
        zone, sheet.zone = sheet.zone, None  # `sql` sees times in UTC
        query = RowQuery(row_sql, raw, translator)
        sheet.zone = zone
        self._flags |= {names.OMITTED: query.omitted, FAILED: query.failed}
        self.cells = []
        for name, column in query.columns:
            found, same = types[column.name], unchanged.get(column.name)
            text = _emptied(text_of(sheet, Value(column, found)))
            self.cells.append(
                Cell(name, text, found.kind != "string" or name.lower() in native, same.stored if same else None)
            )

    @property
    def shape(self) -> Shape:
        read = set(self._positions.values())
        made = [cell.header for cell in self.cells if cell.header not in (*self.raw, *self._missing_from_sql)]
        unread = [c.header for at, c in enumerate(self.cells) if at not in read and c.header.lower() not in names.META]
        missing = [field for field in self._recipe.fields if field.name not in self._positions]
        return Shape([*self.raw, *made], unread, missing, self._missing_from_sql)

    def cell(self, field: Field) -> Cell | None:
        return self.cells[self._positions[field.name]] if field.name in self._positions else None

    def as_stored(self, field: Field) -> exp.Expr | None:
        """Where a value needs no parsing: an instant, bytes, or a nested value of the contract's own shape."""
        cell, wanted, steps = self.cell(field), field.type, field.steps
        is_untouched = not (steps.clean or steps.replacements or steps.default)
        if cell and cell.stored and is_untouched and is_alike(cell.stored.type, wanted):
            if wanted.kind == "object" and not wanted.fields:
                return cell.text
            if wanted.kind == "timestamp" and not field.null_values:
                return in_calendar(cell.stored.tree)
            if wanted.is_nested or wanted.kind == "binary":
                return cell.stored.tree
        if wanted.is_nested:
            raise LastroError(Message("warehouse.nested", column=field.label, type=str(wanted)), field.location)
        return None

    def keep(self, layers: Layers, plain: PlainNames) -> exp.Select:
        """All that the later steps read: each field's cleaned text, the raw text, and the facts."""
        columns = [sql.named(flag, name) for name, flag in self._flags.items()]
        columns += map(sql.column, (*self.raw.values(), *dict.fromkeys(names.META.values())))
        for field in self._recipe.fields:
            cell, stored = self.cell(field), self.as_stored(field)
            text = cell.text if cell else constant(None, STRING)
            text = self._sheet.once(text) if field.null_values or field.steps.replacements else text
            columns.append(sql.named(field.cleaned(text), names.text(field.name)))
            columns += [sql.named(stored, names.native(field.name))] if stored else []
        read = (sql.named(plainly(self._sheet, column), plain[_stored(column).name]) for column in self.stored)
        first = sql.select(read, self._source)
        table = self._site.make("bronze", layers.query(first, [self._raw_step], columns))
        return sql.select([exp.Star()], table)


def _stored(column: StoredColumn) -> exp.Column:
    return sql.column(f"(stored {column.name})")


def _emptied(text: exp.Expr) -> exp.Expr:
    """As in a CSV file, from which many a Bronze table was loaded."""
    return sql.template("NULLIF(:text, '')", text=text)
