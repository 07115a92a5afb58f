"""ALTER TABLE and ALTER VIEW, one action at a time."""

from dataclasses import replace

from lastro.evolution.producer.migrations.catalog import Catalog, Name
from lastro.evolution.producer.migrations.definitions import (
    apply_constraint,
    is_constraint,
    note_keys,
    read_column,
    read_definition,
    stated_null,
)
from lastro.evolution.producer.migrations.relation import PRIMARY, Column, Relation
from lastro.evolution.producer.migrations.statements import Statement
from lastro.evolution.producer.migrations.tokens import Cursor, UnreadableError
from lastro.messages import Message, Notice

_KEEP_COLUMNS = (
    "OWNER", "ENABLE", "DISABLE", "FORCE", "NO FORCE", "CLUSTER", "SET", "UNSET", "RESET", "VALIDATE", "REPLICA",
    "ENGINE", "AUTO_INCREMENT", "COMMENT", "CONVERT TO", "DEFAULT", "CHARACTER SET", "CHARSET", "COLLATE", "ALGORITHM",
    "LOCK", "ROW_FORMAT", "KEY_BLOCK_SIZE", "CHECK", "NOCHECK", "REBUILD", "ORDER BY", "PARTITION BY", "REORGANIZE",
    "REMOVE PARTITIONING", "TRUNCATE PARTITION", "EXCHANGE PARTITION", "SWITCH", "TABLESPACE",
    "MATERIALIZE", "UPDATE", "DELETE",
)  # fmt: skip
_NOT_COLUMNS = ("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "CHECK", "UNIQUE", "PERIOD FOR", "ROW ACCESS POLICY")
_KEEP_TYPE = ("SET", "DROP", "RESET", "RESTART", "ADD", "OPTIONS", "COMMENT", "UNSET", "FIRST", "AFTER")


class Alteration:
    def __init__(self, catalog: Catalog, statement: Statement, relation: Relation, *, only: bool = False) -> None:
        self._catalog = catalog
        self._statement = statement
        self._location = statement.location
        self._relation = relation
        self._only = only
        self._is_optional = statement.guard == "existence"

    def apply(self, cursor: Cursor) -> None:
        cursor.take("WITH CHECK", "WITH NOCHECK")
        actions = list(cursor.items())
        if self._catalog.dialect == "postgres":  # which does them by kind, whatever their order
            actions.sort(key=_postgres_pass)
        before = {column: column.name for column in self._relation.columns}
        verb, names_constraints = None, False
        for action in actions:
            if self._sees_verb(action):
                verb = action.token().word
            elif verb is None or (self._catalog.dialect in ("postgres", "mysql") and verb != "ORDER"):
                raise UnreadableError
            elif names_constraints and verb == "DROP" and not action.sees("COLUMN"):
                continue
            names_constraints = action.sees("CONSTRAINT")
            self._act(verb, action, before)  # the verb carries over in `ADD a int, b int`

    def rename_column(self, old: str, new: str) -> None:
        for relation in self._family():
            column, taken = relation.column(old), relation.column(new)
            if taken and taken is not column and (column is None or not relation.is_assumed):
                if column or not relation.is_assumed:  # else the contract has the new name already
                    self._misfit(relation, Message("producer.column_exists", column=new, table=relation.name))
            elif column := self._column(relation, old):
                if taken and taken is not column:
                    relation.columns.remove(taken)
                relation.rename(column, new, self._location)

    def rename_table(self, name: Name) -> None:
        assert self._relation.place
        schema = self._relation.place[0] if name.schema is None else name.schema
        self._catalog.move(self._relation, (schema, self._catalog.key(name.name)), name.name, self._location)

    def _sees_verb(self, action: Cursor) -> bool:
        verbs = ("ADD", "DROP", "ALTER", "MODIFY", "CHANGE", "RENAME", "ATTACH", "DETACH", "INHERIT", "NO INHERIT")
        if action.sees(*verbs, "SWAP WITH"):
            return True
        # In a list of columns, one may be called `comment` or `owner`.
        is_listing = self._catalog.dialect in ("tsql", "fabric", "snowflake") and action.sees("COMMENT", "OWNER")
        return action.sees(*_KEEP_COLUMNS) and (not is_listing or action.peek(1) in ("=", "TO"))

    def _act(self, verb: str, cursor: Cursor, before: dict[Column, str]) -> None:
        match verb:
            case "ADD" | "DROP" | "MODIFY" | "ALTER" if self._is_list(cursor):
                for item in cursor.bracketed().items():
                    self._act(verb, item, before)
            case "ADD":
                self._add(cursor)
            case "DROP":
                self._drop(cursor)
            case "ALTER" | "MODIFY":
                self._alter(cursor, redefines=verb == "MODIFY" and self._catalog.dialect == "mysql")
            case "CHANGE":
                self._change(cursor, before)
            case "RENAME":
                self._rename(cursor)
            case "SET" if cursor.take("SCHEMA"):
                self.rename_table(Name(self._catalog.schema_key(cursor.name().text), self._relation.name))
            case "SET" if cursor.take("UNUSED"):
                self._act("DROP", cursor, before)
            case "SWAP":
                self._swap(cursor)
            case "ATTACH" | "DETACH" | "INHERIT" | "NO" if not cursor.sees("FORCE"):
                self._adopt(verb, cursor)

    def _is_list(self, cursor: Cursor) -> bool:
        if cursor.sees("COLUMNS (", "COLUMN ("):
            cursor.token()
        return cursor.sees("(")

    def _add(self, cursor: Cursor) -> None:
        if not cursor.take("COLUMN") and is_constraint(cursor, self._catalog.dialect):
            for relation in self._family(inherited=not self._only):
                apply_constraint(Cursor(cursor.rest), relation, self._catalog, self._location)
            return
        self._note_optional(cursor, "IF NOT EXISTS")
        column = read_column(cursor, self._catalog, self._location)
        for relation in self._family():
            present = relation.column(column.name)
            if present and relation.is_assumed and present.type_name is None:
                relation.columns.remove(present)
            elif present:
                if relation is self._relation:
                    self._misfit(relation, Message("producer.column_exists", column=column.name, table=relation.name))
                continue
            relation.add(added := replace(column))
            note_keys(cursor, relation, self._catalog, added)
            self._position(relation, added, cursor)

    def _drop(self, cursor: Cursor) -> None:
        if not cursor.take("COLUMN"):
            if cursor.sees("PRIMARY KEY"):
                for each in self._relation.columns:
                    each.in_key = False
                self._relation.drop_key(PRIMARY, self._location)
            is_index = cursor.sees("INDEX", "KEY", "PARTITION") and len(cursor.rest) > 1
            if cursor.sees(*_NOT_COLUMNS) or (is_index and cursor.peek(1) not in ("CASCADE", "RESTRICT")):
                if cursor.take("CONSTRAINT IF EXISTS", "CONSTRAINT", "INDEX IF EXISTS", "INDEX", "KEY") and cursor:
                    self._relation.drop_key(cursor.token().text, self._location)
                return
        self._note_optional(cursor, "IF EXISTS")
        name = self._column_name(cursor)
        for relation in self._family(inherited=not self._only):
            if column := self._column(relation, name):
                relation.drop(column, self._location)
                for view in list(self._catalog.relations.values()) if cursor.sees("CASCADE") else ():
                    if column in view.reads.get(relation, ()):
                        self._catalog.drop(view, self._location, cascade=True)

    def _alter(self, cursor: Cursor, *, redefines: bool) -> None:
        is_index = cursor.sees("INDEX") and self._catalog.dialect == "mysql"
        if is_index or cursor.sees("CONSTRAINT", "CHECK", "DISTKEY", "SORTKEY", "DISTSTYLE"):
            return
        cursor.take("COLUMN")
        self._note_optional(cursor, "IF EXISTS")
        name = self._column_name(cursor)
        for relation in self._family(inherited=not self._only):
            if column := self._column(relation, name):
                if redefines:
                    self._redefine(relation, column, Cursor(cursor.rest))
                else:
                    self._adjust(column, Cursor(cursor.rest))

    def _adjust(self, column: Column, cursor: Cursor) -> None:
        if cursor.take("SET NOT NULL", "ADD GENERATED"):
            column.nullable = False
        elif cursor.take("DROP NOT NULL"):
            column.set_nullable(True, self._location)
        elif cursor.take("SET DATA TYPE", "SET TYPE", "TYPE") or not cursor.sees(*_KEEP_TYPE):
            new = read_definition(column.name, cursor, self._catalog, self._location)
            if new.type_name:
                column.type, column.type_name = new.type, new.type_name
            stated = stated_null(cursor.until("USING"))
            if stated is not None or self._catalog.dialect == "tsql":  # where to say nothing is to allow nulls
                column.set_nullable(stated is not False, self._location)
        else:
            return
        column.location = self._location

    def _change(self, cursor: Cursor, before: dict[Column, str]) -> None:
        """Each CHANGE of a statement means the names from before it, so that two columns can swap."""
        cursor.take("COLUMN")
        self._note_optional(cursor, "IF EXISTS")
        relation, old, new = self._relation, self._column_name(cursor), self._column_name(cursor)
        original = next(
            (c for c, name in before.items() if name.lower() == old.lower() and c in relation.columns), None
        )
        if relation.is_assumed and original is None:
            original = relation.column(new)
        if column := original or self._column(relation, old):
            if column.name != new:
                relation.rename(column, new, self._location)
            self._redefine(relation, column, cursor)

    def _redefine(self, relation: Relation, column: Column, cursor: Cursor) -> None:
        new = read_definition(column.name, cursor, self._catalog, self._location)
        column.type, column.type_name, column.location = new.type, new.type_name, self._location
        column.in_key = column.in_key or new.in_key
        column.set_nullable(new.nullable and not column.in_key, self._location)
        note_keys(cursor, relation, self._catalog, column)
        self._position(relation, column, cursor)

    def _position(self, relation: Relation, column: Column, cursor: Cursor) -> None:
        rest = Cursor(cursor.rest)
        where = rest.find("FIRST", "AFTER")
        anchor = relation.column(self._column_name(rest)) if where == "AFTER" else None
        if where == "FIRST" or (anchor and anchor is not column):
            relation.columns.remove(column)
            relation.columns.insert(relation.columns.index(anchor) + 1 if anchor else 0, column)

    def _rename(self, cursor: Cursor) -> None:
        if cursor.sees("CONSTRAINT", "INDEX", "KEY") and cursor.peek(1) != "TO":
            return
        if cursor.take("TO", "AS") or not cursor.has("TO"):
            self.rename_table(self._catalog.read_name(cursor))
            return
        cursor.take("COLUMN")
        self._note_optional(cursor, "IF EXISTS")
        old = self._column_name(cursor)
        cursor.need("TO")
        self.rename_column(old, self._column_name(cursor))

    def _swap(self, cursor: Cursor) -> None:
        cursor.need("WITH")
        one, other = self._relation, self._catalog.existing(self._catalog.read_name(cursor), self._location)
        if not (other and other.place and one.place):
            raise UnreadableError
        place, name = one.place, one.name
        self._catalog.move(one, other.place, other.name, self._location)
        self._catalog.move(other, place, name, self._location)

    def _adopt(self, verb: str, cursor: Cursor) -> None:
        cursor.take("PARTITION", "INHERIT")
        other = self._catalog.find(self._catalog.read_name(cursor))
        if other:
            parent, child = (self._relation, other) if verb in ("ATTACH", "DETACH") else (other, self._relation)
            child.parents = [each for each in child.parents if each is not parent]
            if verb in ("ATTACH", "INHERIT") and parent not in self._catalog.family(child):
                child.parents.append(parent)

    def _family(self, *, inherited: bool = True) -> list[Relation]:
        return self._catalog.family(self._relation) if inherited else [self._relation]

    def _column_name(self, cursor: Cursor) -> str:
        name = self._catalog.spelled(cursor.name())
        if cursor.sees("."):  # a field of a struct
            raise UnreadableError
        return name

    def _column(self, relation: Relation, name: str) -> Column | None:
        """Where not all columns are known, one that a statement names must be there."""
        if relation.column(name) is None and not relation.is_certain and not self._is_optional:
            relation.add(Column(name, self._location))
        if (column := relation.column(name)) is None:
            self._misfit(relation, Message("producer.no_column", column=name, table=relation.name))
        return column

    def _note_optional(self, cursor: Cursor, phrase: str) -> None:
        self._is_optional = bool(cursor.take(phrase)) or self._statement.guard == "existence"

    def _misfit(self, relation: Relation, message: Message) -> None:
        if not self._is_optional:
            relation.doubts.append(Notice(message, self._location))


def _postgres_pass(action: Cursor) -> int:
    if action.sees("DROP") or action.has("DROP NOT NULL"):
        return 0
    if action.sees("ADD"):
        return 3 if is_constraint(Cursor(action.rest[1:]), "postgres") else 2
    after_name = Cursor(action.rest[3 if action.sees("ALTER COLUMN") else 2 :])
    return 1 if after_name.sees("TYPE", "SET DATA TYPE") else 3
