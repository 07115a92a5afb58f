"""Each kind of change: whom it breaks, and the safe way to make it."""

from collections.abc import Iterator, Sequence

from lastro.contract.avro.defaults import spelled
from lastro.contract.avro.schema import Field, Schema
from lastro.evolution.avro.resolution import answers_to, promotes
from lastro.evolution.avro.spot import Spot
from lastro.evolution.events.change import SchemaChange
from lastro.messages import Message

_ROUNDING = (("int", "float"), ("long", "float"), ("long", "double"))
_READERS_FIRST = Message("avro.way.readers_first")
_NEW_FIELD = Message("avro.way.new_field")


def retyped(old: Schema, new: Schema, spot: Spot) -> SchemaChange:
    is_promotion = promotes(new, old)
    return spot.change(
        "type-promoted" if is_promotion else "type-changed",
        Message("avro.retyped", path=spot.path, old=str(old), new=str(new)),
        writers=None if is_promotion else _NEW_FIELD,
        readers=None if promotes(old, new) else _READERS_FIRST if is_promotion else _NEW_FIELD,
        risk=Message("avro.risk.rounding") if (old.kind, new.kind) in _ROUNDING else None,
        old=old,
        new=new,
    )


def meaning(old: Schema, new: Schema, spot: Spot) -> Iterator[SchemaChange]:
    """Avro's checkers look only at the type beneath, so this never blocks."""
    if old.meaning != new.meaning:
        before, after = old.meaning or old.kind, new.meaning or new.kind
        message = Message("avro.retyped", path=spot.path, old=before, new=after)
        yield spot.change("logical-type-changed", message, risk=Message("avro.risk.meaning"), old=before, new=after)


def branch_removed(branch: Schema, spot: Spot, *, is_read: bool) -> SchemaChange:
    way = None if is_read else Message("avro.way.keep_branch", type=str(branch))
    if branch.kind == "null":
        return spot.change("made-required", Message("avro.made_required", path=spot.path), writers=way)
    message = Message("avro.branch_removed", path=spot.path, type=str(branch))
    return spot.change("branch-removed", message, writers=way, old=branch)


def branch_added(branch: Schema, spot: Spot, *, is_read: bool) -> SchemaChange:
    way = None if is_read else _READERS_FIRST
    if branch.kind == "null":
        return spot.change("made-optional", Message("avro.made_optional", path=spot.path), readers=way)
    message = Message("avro.branch_added", path=spot.path, type=str(branch))
    return spot.change("branch-added", message, readers=way, new=branch)


def named(old: Schema, new: Schema, spot: Spot) -> Iterator[SchemaChange]:
    if old.name != new.name:
        yield _renamed(old, new, spot)
    if old.size != new.size:
        message = Message("avro.resized", path=spot.path, old=old.size, new=new.size)
        at = spot.at(new.node.need("size").location)
        yield at.change("size-changed", message, writers=_NEW_FIELD, readers=_NEW_FIELD, old=old.size, new=new.size)
    if new.kind == "enum":
        yield from _symbols(old, new, spot.at(new.node.need("symbols").location))
        yield from _default(old.fallback, new.fallback, spot.at((new.node.attribute("default") or new).location))
    yield from _aliases(old.aliases, new.aliases, old.name == new.name, spot)
    yield from _doc(old.text("doc"), new.text("doc"), spot)


def _renamed(old: Schema, new: Schema, spot: Spot) -> SchemaChange:
    is_moved = old.short_name == new.short_name
    # Some libraries want the full name where the specification does not.
    is_fragile = answers_to(new, old) and old.name not in new.aliases
    return spot.change(
        "namespace-changed" if is_moved else "type-renamed",
        Message("avro.renamed", old=old.name, new=new.name),
        writers=None if answers_to(new, old) else Message("avro.way.alias", name=old.name),
        readers=None if answers_to(old, new) else Message("avro.way.keep_name", name=old.name),
        risk=Message("avro.risk.full_name", name=old.name) if is_fragile else None,
        old=old.name,
        new=new.name,
    )


def _symbols(old: Schema, new: Schema, spot: Spot) -> Iterator[SchemaChange]:
    before, after = set(old.symbols), set(new.symbols)
    if gone := [symbol for symbol in old.symbols if symbol not in after]:
        yield spot.change(
            "symbol-removed",
            Message("avro.symbols_removed", path=spot.path, symbols=gone),
            writers=None if new.fallback else Message("avro.way.keep_symbols"),
            risk=Message("avro.risk.fallback", symbol=new.fallback) if new.fallback else None,
            old=", ".join(gone),
        )
    if come := [symbol for symbol in new.symbols if symbol not in before]:
        message = Message("avro.symbols_added", path=spot.path, symbols=come)
        way = None if old.fallback else Message("avro.way.enum_default")
        yield spot.change("symbol-added", message, readers=way, new=", ".join(come))
    if before == after and old.symbols != new.symbols:
        yield spot.change("reordered", Message("avro.reordered", path=spot.path))


def field_added(field: Field, gone: Sequence[Field], spot: Spot) -> SchemaChange:
    twins = [other.name for other in gone if str(other.type) == str(field.type)]
    if field.default:
        risk = Message("avro.risk.renamed", name=twins[0]) if len(twins) == 1 else None
        return spot.change("field-added", Message("avro.field_added", path=spot.path), risk=risk, new=field.type)
    way = Message("avro.way.alias_or_default", name=twins[0]) if len(twins) == 1 else Message("avro.way.default")
    return spot.change("field-added", Message("avro.field_added_bare", path=spot.path), writers=way, new=field.type)


def field_removed(field: Field, spot: Spot) -> SchemaChange:
    way = None if field.default else Message("avro.way.default_first")
    return spot.change("field-removed", Message("avro.field_removed", path=spot.path), readers=way, old=field.type)


def field_changed(old: Field, new: Field, spot: Spot, *, is_lost: bool) -> Iterator[SchemaChange]:
    """`is_lost`: the old schema no longer finds the field."""
    if old.name != new.name:
        yield spot.change(
            "field-renamed",
            Message("avro.renamed", old=old.name, new=new.name),
            readers=Message("avro.way.keep_name", name=old.name) if is_lost and not old.default else None,
            risk=Message("avro.risk.default_only") if is_lost and old.default else None,
            old=old.name,
            new=new.name,
        )
    before, after = (spelled(field.default) if field.default else None for field in (old, new))
    yield from _default(before, after, spot.at(new.location("default")))
    yield from _aliases(old.aliases, new.aliases, old.name == new.name, spot)
    yield from _doc(old.doc, new.doc, spot)


def _default(old: str | None, new: str | None, spot: Spot) -> Iterator[SchemaChange]:
    if old == new:
        return
    if old is None:
        yield spot.change("default-added", Message("avro.default_added", path=spot.path, new=new), new=new)
    elif new is None:
        message = Message("avro.default_removed", path=spot.path)
        yield spot.change("default-removed", message, risk=Message("avro.risk.older"), old=old)
    else:
        message = Message("avro.default_changed", path=spot.path, old=old, new=new)
        yield spot.change("default-changed", message, old=old, new=new)


def _aliases(old: Sequence[str], new: Sequence[str], is_same_name: bool, spot: Spot) -> Iterator[SchemaChange]:
    if is_same_name and (gone := [alias for alias in old if alias not in new]):
        message = Message("avro.alias_removed", path=spot.path, names=gone)
        yield spot.change("alias-removed", message, risk=Message("avro.risk.older"))
    if is_same_name and (come := [alias for alias in new if alias not in old]):
        yield spot.change("alias-added", Message("avro.alias_added", path=spot.path, names=come))


def _doc(old: str | None, new: str | None, spot: Spot) -> Iterator[SchemaChange]:
    if old != new:
        yield spot.change("doc-changed", Message("avro.doc_changed", path=spot.path), old=old, new=new)
