"""The other tables that a pipeline reads on a server. Each is copied first, so that its keys stay as checked."""

from sqlglot import exp

from lastro.contract import references
from lastro.contract.types import DEFAULT_SCALE, MAX_PRECISION, NAIVE, STRING, TIMESTAMP, DataType
from lastro.messages import LastroError, Message
from lastro.pipeline import names
from lastro.pipeline.program import Lookup
from lastro.pipeline.reader import table_parts
from lastro.pipeline.recipe import Recipe
from lastro.pipeline.steps import Step
from lastro.refine.guards import first_repeated
from lastro.refine.joining import Joiner, KeyTypes, Wanted, positions_of, silver_name
from lastro.rules import sql
from lastro.rules.parsing import Spelling, parse_native
from lastro.warehouse.bronze import in_calendar, machine_text, plainly
from lastro.warehouse.layers import Layers, PlainNames
from lastro.warehouse.portable.sheet import Sheet, holder
from lastro.warehouse.site import Site, label

_FILE_ENDINGS = ("csv", "tsv", "txt", "xlsx", "parquet", "avro", "json", "jsonl", "ndjson", "gz", "zip")
_UNSTATED = DataType("decimal", precision=MAX_PRECISION, scale=DEFAULT_SCALE)
_MISFIT = "(misfit)"


class ServerLookups(Joiner):
    def __init__(self, site: Site, recipe: Recipe, sheet: Sheet, plain: PlainNames) -> None:
        super().__init__(recipe)
        self._engine, self._site, self._sheet, self._plain = site.engine, site, sheet, plain
        self.tables: dict[str, exp.Table] = {}
        self._types: dict[str, DataType] = {}  # of the columns that were last asked for

    def _joined_rows(self, name: str, wanted: Wanted, key_types: KeyTypes) -> exp.Select:
        """`silver.NAME` is the server's table of that name, as it is the lake's on a laptop."""
        node = self._pipeline.joins[name].source
        if "/" in node.text() or ("." in node.text() and node.text().rpartition(".")[2].lower() in _FILE_ENDINGS):
            raise LastroError(Message("warehouse.joins_file", join=name, path=node.text()), node.location)
        choices = [[bare]] if (bare := silver_name(node)) else []
        table = next(filter(None, map(self._site.find, (*choices, table_parts(node)))), None)
        if table is None:
            raise LastroError(self._site.missing(table_parts(node)), node.location)
        self._site.require_apart(table)
        return self._rows(table, wanted, key_types)

    def _parent_rows(self, parent: references.Target, wanted: Wanted, key_types: KeyTypes) -> exp.Select | Message:
        table = self._site.engine.locate([parent.table.stored_name])
        note, major = self._site.note(table), parent.contract.major
        if note and note.contract == parent.contract.id and major is not None and note.major not in (None, major):
            table = self._site.engine.locate([f"{table.name}_v{major}"])
        if self._site.engine.note(table) is None:
            return Message("warehouse.no_parent", table=self._site.shown(table))
        return sql.select([exp.Star()], self._rows(table, wanted, key_types))

    def _rows(self, table: exp.Table, wanted: Wanted, key_types: KeyTypes) -> exp.Select:
        stored, read, values, misfits = self._engine.columns(table), [], [], []
        self._types = {}
        for alias, position in positions_of(wanted, [column.name for column in stored], label(table)).items():
            column, found, key_type = sql.column(f"{alias} (stored)"), stored[position].type, key_types.get(alias)
            read.append(sql.named(plainly(self._sheet, stored[position]), self._plain[column.name]))
            value, self._types[alias] = self._value(column, found, key_type)
            values.append(sql.named(value, alias))
            if self._types[alias] is _UNSTATED:
                lost = sql.all_of([sql.is_set(column), sql.is_null(sql.column(alias))])
                misfits.append((lost, sql.literal(stored[position].name)))
        columns = [*map(sql.column, wanted), sql.named(sql.as_text(sql.case(misfits)), _MISFIT)]
        layers = Layers(self._sheet, self._plain, {})
        rows = layers.query(sql.select(read, table), [Step("read", values)], columns)
        misfit = sql.column(self._plain[_MISFIT])
        if misfits and (name := self._engine.fetch(sql.select([exp.Min(this=misfit)], rows))[0][0]):
            raise LastroError(Message("warehouse.vast_number", table=label(table), column=name, type=str(_UNSTATED)))
        return rows

    def _value(self, column: exp.Expr, found: DataType, key_type: DataType | None) -> tuple[exp.Expr, DataType]:
        is_unstated = found.kind == "decimal" and not 0 < (found.precision or 0) <= MAX_PRECISION
        if key_type and (is_unstated or not found.compares_with(key_type)):
            wanted = key_type
        elif is_unstated:
            wanted = _UNSTATED
        elif found.kind == "timestamp" and found.zoned:
            return in_calendar(column), TIMESTAMP
        elif found.kind == "timestamp":
            return column, NAIVE
        elif found.is_nested or found.kind in ("other", "string"):
            wanted = STRING
        else:
            return sql.cast(column, holder(found)), holder(found) if found.kind == "double" else found
        return parse_native(self._sheet.once(machine_text(self._sheet, column, found)), wanted, Spelling()), wanted

    def _keep(self, name: str, rows: exp.Select, key_size: int) -> Lookup:
        key = [sql.column(self._plain[names.key(at)]) for at in range(key_size)]
        self.tables[name] = self._site.make("lookup", sql.select([exp.Star()], rows, sql.all_of(map(sql.is_set, key))))
        return Lookup(name, dict(list(self._types.items())[key_size:]))

    def _repeated(self, lookup: Lookup, labels: dict[str, str]) -> str | None:
        key: dict[str, exp.Expr] = {text: sql.column(self._plain[alias]) for alias, text in labels.items()}
        return first_repeated(self._engine, key, self.tables[lookup.name])
