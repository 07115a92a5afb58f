"""A tree as BigQuery's SQL."""

import re
from itertools import count

from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.base import function, inlined, lowered, printed
from lastro.engines.bigquery import casts
from lastro.engines.bigquery.primitives import LOWERINGS, spelled
from lastro.engines.bigquery.scopes import Catalog, type_of
from lastro.rules import sql
from lastro.rules.primitives import Primitive, call, let

NOT_IN_A_NAME = re.compile(r"""[!"$()*,./;?@\[\\\]^`{}~\x00-\x1f]""")
_RESPELLED = (exp.Cast, exp.Window, exp.SplitPart, exp.IntDiv, exp.Add, exp.Sub, exp.Encode, exp.Literal, exp.Anonymous)


def render(tree: exp.Expr, catalog: Catalog, *, pretty: bool = False) -> str:
    """A tree marked `as_written` was read from BigQuery's SQL, so its casts and constants stay as they are."""
    root, serial = exp.Paren(this=inlined(tree)), count(1)
    nodes = [] if tree.meta.get("as_written") else list(root.find_all(*_RESPELLED, bfs=True))
    # Types are read first, from the tree as it was written.
    held = {id(each): type_of(each, catalog) for node in nodes for each in _typed_parts(node)}
    types = {id(node): [held[id(each)] for each in _typed_parts(node)] for node in nodes}
    for node in reversed(nodes):
        parent, key, index = node.parent, node.arg_key, node.index
        if parent and key and (new := _respelled(node, types[id(node)], f"lastro_value_{next(serial)}")) is not node:
            parent.set(key, new, index)
    plain = exp.Paren(this=lowered(root.this, LOWERINGS))
    for own in [each for each in plain.find_all(exp.Subquery) if isinstance(each.this, exp.Var)]:
        own.replace(exp.Table(this=exp.var(f"({own.this.name})"), alias=own.args.get("alias")))  # a person's SQL
    _rename(plain, catalog)
    return printed(plain.this, "bigquery", pretty=pretty)


def _typed_parts(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Cast):
        return [node.this]
    return list(node.args.get("partition_by") or ()) if isinstance(node, exp.Window) else []


def _respelled(node: exp.Expr, types: list[DataType | None], variable: str) -> exp.Expr:
    match node:
        case exp.Cast():
            return casts.converted(node, types[0], variable)
        case exp.Literal() if node.is_number and not isinstance(node.parent, exp.DataTypeParam):
            return casts.constant(node)
        case exp.Window() if types:
            node.set("partition_by", list(map(_partition_key, node.args["partition_by"], types)))
        case exp.SplitPart():
            parts = function("SPLIT", node.this, node.args["delimiter"])
            return exp.Bracket(this=parts, expressions=[function("SAFE_ORDINAL", node.args["part_index"])])
        case exp.IntDiv():
            return function("DIV", node.this, node.expression)
        case exp.Encode():
            return spelled("CAST(@text AS BYTES)", text=node.this)
        case exp.Add() | exp.Sub() if isinstance(node.expression, exp.Mul):
            return _shifted(node)
        case exp.Anonymous() if node.name == Primitive.FROM_ZONE:  # which reads its argument many times
            naive, zone = node.expressions
            return let(variable, naive, lambda once: call(Primitive.FROM_ZONE, once, zone))
    return node


def _partition_key(key: exp.Expr, held: DataType | None) -> exp.Expr:
    """A window can be partitioned by no float, array or struct. Adding zero makes one of the two zeros."""
    kind = held and held.kind
    if kind == "double":
        return spelled("CAST(@key + 0 AS STRING)", key=key)
    return function("TO_JSON_STRING", key) if kind in ("array", "object") else key


def _shifted(node: exp.Add | exp.Sub) -> exp.Expr:
    """A time plus so many of an interval. Past the years 1 to 9999 it is null, and not an error."""
    step = node.expression.expression.unnest()
    if not (isinstance(step, exp.Interval) and step.name == "1"):
        return node
    amount = exp.Interval(this=exp.Paren(this=node.expression.this), unit=step.unit)
    return function("SAFE.DATETIME_ADD" if isinstance(node, exp.Add) else "SAFE.DATETIME_SUB", node.this, amount)


def _rename(root: exp.Expr, catalog: Catalog) -> None:
    """A table's name hides a column of that name, and the name of a computed column may not hold every character."""
    tables, columns = list(root.find_all(exp.Table)), list(root.find_all(exp.Column))
    read = {column.name.lower() for column in columns if not column.table}
    for table in tables:
        if not table.alias and table.name.lower() in read:
            table.set("alias", exp.TableAlias(this=sql.name(table.name)))
    aliases = [
        each.this for each in root.find_all(exp.TableAlias) if each.this and not isinstance(each.parent, exp.CTE)
    ]
    hiding = {alias.name.lower() for alias in aliases} & read
    for name in (*aliases, *(column.args["table"] for column in columns if column.table)):
        if name.name.lower() in hiding:
            name.set("this", f"lastro_{name.name}")
    stored = {column.name for table in tables if table.db and columns for column in catalog(table)}
    for name in root.find_all(exp.Identifier):
        is_computed = name.name not in stored and not isinstance(name.parent, exp.Table | exp.Dot | exp.PropertyEQ)
        if is_computed:
            name.set("this", NOT_IN_A_NAME.sub(lambda found: f"_{ord(found[0]):x}_", name.name))
        name.set("this", name.name.replace("\\", "\\\\"))
