"""CREATE TABLE, CREATE VIEW, and the statements that fill a table from a query."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from lastro.evolution.producer.delivery import Gone
from lastro.evolution.producer.migrations.catalog import TEMPORARY, Catalog, Name
from lastro.evolution.producer.migrations.definitions import apply_constraint, is_constraint, note_keys, read_column
from lastro.evolution.producer.migrations.relation import Column, Relation
from lastro.evolution.producer.migrations.statements import Statement
from lastro.evolution.producer.migrations.tokens import Cursor, Token, UnreadableError
from lastro.evolution.producer.projection import Output, Projector, Shape
from lastro.messages import Message, Notice
from lastro.rules.queries import parsed_query

_AFTER_QUERY = (
    "WITH DATA", "WITH NO", "WITH CHECK", "WITH LOCAL CHECK", "WITH CASCADED", "WITH READ ONLY", "ON CONFLICT",
    "ON DUPLICATE", "RETURNING",
)  # fmt: skip


class Creation:
    def __init__(self, catalog: Catalog, statement: Statement) -> None:
        self._catalog = catalog
        self._statement = statement
        self._location = statement.location

    def create(self, cursor: Cursor, modifiers: set[str], *, is_view: bool) -> None:
        """The cursor is after TABLE or VIEW, and `modifiers` are the words before it."""
        catalog = self._catalog
        if_absent = bool(cursor.take("IF NOT EXISTS")) or self._statement.guard == "existence"
        name = catalog.read_name(cursor)
        is_temporary = not modifiers.isdisjoint(("TEMP", "TEMPORARY", "VOLATILE"))
        place = catalog.home(Name(TEMPORARY, name.name) if is_temporary else name)
        replaces = not modifiers.isdisjoint(("REPLACE", "ALTER"))
        occupant = catalog.relations.get(place) or (catalog.find(name) if replaces and not is_temporary else None)
        if occupant and if_absent and not replaces and not occupant.is_assumed:
            return
        relation = Relation(name.name, self._location, catalog.key, is_view=is_view)
        self._define(relation, cursor)
        if place[0] != TEMPORARY:
            earlier_doubts = catalog.unmade.pop(name.name.lower(), [])
            relation.doubts += earlier_doubts if if_absent else []
        if occupant and occupant.place:
            if occupant.is_certain and not replaces and place[0] != TEMPORARY:
                self._doubt(relation, Message("producer.made_twice", table=name.name, first=str(occupant.location)))
            place = occupant.place
            catalog.remove(occupant, self._location)
            for view in catalog.relations.values():
                if occupant in view.reads:
                    view.reads[relation] = view.reads.pop(occupant)
        catalog.add(relation, place)

    def select_into(self, cursor: Cursor) -> None:
        before = cursor.until("INTO")
        cursor.need("INTO")
        is_temporary = cursor.take("TEMP", "TEMPORARY")
        cursor.take("UNLOGGED")
        cursor.take("TABLE")
        name = self._catalog.read_name(cursor)
        relation = Relation(name.name, self._location, self._catalog.key)
        self._from_query(relation, f"{self._statement.text_of(before.rest)} {self._statement.text_of(cursor.rest)}", [])
        self._catalog.add(relation, self._catalog.home(Name(TEMPORARY, name.name) if is_temporary else name))

    def insert(self, cursor: Cursor) -> None:
        """Where SQLite's tools rebuild a table, the copy is the only sign that a column was renamed."""
        cursor.find("INTO")
        relation = self._catalog.find(self._catalog.read_name(cursor))
        if relation is None or not cursor.has("SELECT"):
            return
        columns: Sequence[Column | None] = relation.columns
        if cursor.sees("("):
            columns = [relation.column(self._catalog.spelled(item.name())) for item in cursor.bracketed().items()]
        if query := parsed_query(self._query_text(cursor), self._catalog.dialect):
            for column, output in zip(columns, self._shape(query).columns, strict=False):
                if column:
                    column.filled_from = tuple(name.lower() for name in (output.name, *dict(output.formerly)))

    def _define(self, relation: Relation, cursor: Cursor) -> None:
        if cursor.take("ON CLUSTER"):
            cursor.name()
        cursor.take("COPY GRANTS")
        if how := cursor.take("PARTITION OF", "LIKE", "CLONE", "SHALLOW CLONE", "DEEP CLONE", "COPY"):
            self._copy(relation, cursor, is_child=how == "PARTITION OF")
            if cursor.sees("("):
                self._elements(relation, cursor.bracketed())
            return
        has_list = cursor.sees("(") and cursor.peek(1) not in ("SELECT", "WITH")
        elements = cursor.bracketed() if has_list else Cursor([])
        options = cursor.until("AS", "SELECT")
        if options.find("INHERITS"):
            for parent in options.bracketed().items():
                self._copy(relation, parent, is_child=True)
        cursor.take("AS")
        listed = list(Cursor(elements.rest).items())
        if cursor and (relation.is_view or all(len(item.rest) == 1 for item in listed)):
            self._from_query(relation, self._query_text(cursor), [item.name() for item in listed])
        elif has_list:
            self._elements(relation, elements)
            if cursor:
                self._from_query(relation, self._query_text(cursor), [])
        else:
            relation.is_listed = False
            self._doubt(relation, Message("producer.unreadable", statement=self._statement.opening))
        if Cursor(self._statement.tokens).has("PARTITIONED BY"):
            self._partition_columns(relation)

    def _elements(self, relation: Relation, cursor: Cursor) -> None:
        constraints = []
        for item in filter(None, cursor.items()):
            if item.take("LIKE"):
                self._copy(relation, item, is_child=False)
            elif is_constraint(item, self._catalog.dialect):
                constraints.append(item)
            else:
                _merge(relation, column := read_column(item, self._catalog, self._location))
                note_keys(item, relation, self._catalog, column)
        for constraint in constraints:
            apply_constraint(constraint, relation, self._catalog, self._location)

    def _partition_columns(self, relation: Relation) -> None:
        """Hive and Spark define them apart from the others."""
        cursor = Cursor(self._statement.tokens)
        cursor.find("PARTITIONED BY")
        for item in cursor.bracketed().items():
            if item.peek(1) not in ("", "("):
                _merge(relation, read_column(item, self._catalog, self._location))

    def _copy(self, relation: Relation, cursor: Cursor, *, is_child: bool) -> None:
        name = self._catalog.read_name(cursor)
        model = self._catalog.existing(name, self._location)
        if model is None or not model.is_listed:
            relation.is_listed = False
            self._doubt(relation, Message("producer.unknown_model", table=name.name))
        if model:
            relation.doubts += model.doubts
            relation.is_assumed = relation.is_assumed or model.is_assumed
            relation.parents += [model] if is_child else []
            for column in model.columns:
                nullable = model.is_view or column.nullable
                _merge(relation, replace(column, location=self._location, nullable=nullable, loosened=None))

    def _query_text(self, cursor: Cursor) -> str:
        text = self._statement.text_of(cursor.until(*_AFTER_QUERY).rest)
        return f"SELECT * FROM {text[5:]}" if text[:6].upper().split() == ["TABLE"] else text

    def _from_query(self, relation: Relation, text: str, names: Sequence[Token]) -> None:
        catalog = self._catalog
        query = parsed_query(text, catalog.dialect)
        if query is None:
            relation.is_listed = False
            self._doubt(relation, Message("producer.unreadable", statement=self._statement.opening))
            return
        shape = self._shape(query).named([catalog.spelled(name) for name in names])
        if shape.gap:
            relation.is_listed = False
            relation.doubts.append(shape.gap)
        # Only these dialects keep NOT NULL in a copy, and a view promises nothing.
        nullable = None if relation.is_view or catalog.dialect not in ("postgres", "duckdb", "sqlite") else True
        for output in shape.columns:
            if not relation.column(output.name):
                relation.add(Column(output.name, self._location, output.type, output.type_name, nullable))
        for output in shape.columns:
            for old, _ in output.formerly:
                if not relation.column(old):
                    relation.gone.setdefault(old.lower(), Gone(self._location, output.name))
        has_star = any(select.is_star for select in query.find_all(exp.Select))
        keys = (key for join in query.find_all(exp.Join) for key in join.args.get("using") or ())
        used = {column.name.lower() for column in (*query.find_all(exp.Column), *keys)}
        for source in filter(None, map(self._source, query.find_all(exp.Table))):
            relation.doubts += source.doubts if has_star else []
            if relation.is_view:
                relation.reads[source] = [each for each in source.columns if has_star or each.name.lower() in used]
                if source.place and catalog.dialect != "postgres":
                    relation.read_names[source.place] = [c.name for c in source.columns if c.name.lower() in used]

    def _shape(self, query: exp.Expr) -> Shape:
        def lookup(table: exp.Table) -> Shape | None:
            source = self._source(table)
            if source is None or not source.is_listed:
                return None
            return Shape(tuple(Output(c.name, self._location, c.type, c.type_name) for c in source.columns))

        try:
            return Projector(self._catalog.dialect, lookup, lambda *_: self._location, self._catalog.spelled).shape(
                query
            )
        except RecursionError:
            raise UnreadableError from None

    def _source(self, table: exp.Table) -> Relation | None:
        parts = [self._catalog.spelled(part) for part in table.parts if isinstance(part, exp.Identifier)]
        schema = self._catalog.schema_key(parts[-2]) if parts[1:] else None
        return self._catalog.find(Name(schema, parts[-1])) if table.name and parts else None

    def _doubt(self, relation: Relation, message: Message) -> None:
        relation.doubts.append(Notice(message, self._location))


def _merge(relation: Relation, column: Column) -> None:
    """A table may repeat a column that it inherits."""
    if inherited := relation.column(column.name):
        inherited.nullable = inherited.nullable and column.nullable
    else:
        relation.add(column)
