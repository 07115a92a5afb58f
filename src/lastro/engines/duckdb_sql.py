"""DuckDB's spelling of the primitives, of types and of file paths."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from duckdb.sqltypes import DuckDBPyType
from sqlglot import exp

from lastro.contract.types import DataType, parse_type
from lastro.engines.base import Lowerings, function, lowered, printed
from lastro.rules import sql
from lastro.rules.primitives import Primitive, Routine, compares_texts
from lastro.rules.regex import respell

_FEW_VALUES = 2


def _pattern(literal: exp.Expr) -> exp.Expr:
    return sql.literal(respell(literal.name, "re2"))


def _first(array: exp.Expr) -> exp.Expr:
    return function("list_extract", array, sql.literal(1))


def _title(text: exp.Expr) -> exp.Expr:
    return sql.template(
        "ARRAY_TO_STRING(LIST_TRANSFORM(STR_SPLIT(:text, ' '), "
        "LAMBDA w: UPPER(LEFT(w, 1)) || LOWER(SUBSTR(w, 2))), ' ')",
        text=text,
    )


_LOWERINGS: Lowerings = {
    Primitive.MATCHES: lambda text, pattern: function("regexp_matches", text, _pattern(pattern)),
    Primitive.REWRITE: lambda text, old, new: function("regexp_replace", text, _pattern(old), new, sql.literal("g")),
    Primitive.UNACCENT: lambda text: function("strip_accents", text),
    Primitive.TITLE: _title,
    Primitive.IS_NAN: lambda number: function("isnan", number),
    Primitive.IS_DECIMAL_NAN: lambda number: exp.false(),
    Primitive.LET: lambda value, body: _first(function("list_transform", function("list_value", value), body)),
    Primitive.ANY_ITEM: lambda array, test: function("list_bool_or", function("list_transform", array, test)),
    Primitive.HAS_REPEATS: lambda array: sql.template("(LIST_UNIQUE(:array) < LIST_COUNT(:array))", array=array),
    Primitive.MAP_KEYS: lambda pairs: function("map_keys", pairs),
    Primitive.MAP_VALUES: lambda pairs: function("map_values", pairs),
    # A cast would go through ICU, at many times the cost.
    Primitive.FROM_UTC: lambda naive: function("make_timestamptz", function("epoch_us", naive)),
    Primitive.FROM_ZONE: lambda naive, zone: function("timezone", zone, naive),
}


def render(tree: exp.Expr, *, pretty: bool = False, tuned: bool = False) -> str:
    """`tuned` is for this version of DuckDB to run. Without it, the text is for a person to keep."""
    root = exp.Paren(this=lowered(tree, _LOWERINGS))
    for node in list(root.find_all(exp.In)) if tuned else ():
        if compares_texts(node) and isinstance(node.this, exp.Column) and len(node.expressions) > _FEW_VALUES:
            node.replace(_searched(node.this, node.expressions))
    return printed(root.this.pop(), "duckdb", pretty=pretty)


def _searched(text: exp.Expr, values: list[exp.Expr]) -> exp.Expr:
    """`IN` compares each row with every value. A function runs once for each entry of a column's dictionary."""
    position = function("list_position", exp.Array(expressions=values), text)
    return sql.template("(:position IS NOT NULL OR (NULL AND :text IS NULL))", position=position, text=text)


def routines_in(tree: exp.Expr, known: Iterable[str] = ()) -> list[Routine]:
    """Each after those that it calls."""
    found: dict[str, Routine] = {}
    known = set(known)
    for node in tree.find_all(exp.Anonymous):
        routine = Routine.called_by(node)
        if routine and routine.name not in found and routine.name not in known:
            found |= {inner.name: inner for inner in routines_in(routine.body, known | found.keys())}
            found[routine.name] = routine
    return list(found.values())


@lru_cache(maxsize=512)
def macro(routine: Routine) -> str:
    return f"CREATE OR REPLACE TEMP MACRO {routine.name}({Routine.PARAMETER}) AS {render(routine.body)}"


def path_literal(path: Path) -> exp.Expr:
    """DuckDB reads every path as a pattern, so that `v[1].csv` would be `v1.csv`."""
    return sql.literal(re.sub(r"[\[*?]", r"[\g<0>]", str(path.absolute())))


def read_parquet(paths: Iterable[Path], **options: bool) -> exp.Table:
    settings = {"hive_partitioning": False, **options}  # or a folder `a=9` would replace the column `a`
    arguments = [exp.EQ(this=exp.var(name), expression=sql.literal(value)) for name, value in settings.items()]
    return exp.Table(this=function("read_parquet", exp.Array(expressions=list(map(path_literal, paths))), *arguments))


def data_type(native: DuckDBPyType) -> DataType:
    if native.id in ("list", "array"):
        return DataType("array", item=data_type(_children(native)[0][1]))
    if native.id == "map":
        key, item = (data_type(child) for _, child in _children(native))
        return DataType("map", key=key, item=item)
    if native.id == "struct":
        return DataType("object", fields=tuple((name, data_type(child)) for name, child in _children(native)))
    parsed = parse_type(str(native) if native.id == "decimal" else native.id)
    if parsed is None or parsed.is_nested or native.id in ("uuid", "enum"):
        return DataType("other")
    if parsed.kind == "double":
        return replace(parsed, bits=parsed.bits or 32)
    return replace(parsed, zoned=bool(parsed.zoned)) if parsed.kind == "timestamp" else parsed


def _children(native: DuckDBPyType) -> list[tuple[str, DuckDBPyType]]:
    return [(name, child) for name, child in native.children if isinstance(child, DuckDBPyType)]
