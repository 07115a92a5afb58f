"""Nested values on an engine that keeps them as JSON, where each part's type is a promise about every row."""

from dataclasses import replace

from sqlglot import exp

from lastro.contract.model import Column
from lastro.contract.types import DOUBLE, STRING, TIMESTAMP, DataType, column_type
from lastro.messages import Message
from lastro.rules import sql
from lastro.rules.constraints import Subject, Violation
from lastro.rules.parsing import Spelling, expectation, parse_native, stays_text
from lastro.rules.primitives import Primitive, call


def subject_at(node: exp.Expr, column: Column, path: str) -> Subject:
    """Its value is null where the node is not of the column's type."""
    data_type = column_type(column)
    if data_type.is_nested:
        kind = "array" if data_type.kind == "array" else "object"
        fitting = sql.case([(call(Primitive.JSON_KIND, node).eq(sql.literal(kind)), node)])
        value = call(Primitive.JSON_ITEMS, fitting) if kind == "array" else fitting
    else:
        data_type = _leaf_type(data_type)
        value = parse_native(call(Primitive.JSON_TEXT, node), data_type, Spelling())
    return Subject(value, data_type, column, path, node)


def _leaf_type(stated: DataType) -> DataType:
    if stays_text(stated):
        return replace(STRING, length=stated.length)
    return {"double": DOUBLE, "timestamp": TIMESTAMP}.get(stated.kind, stated)


def type_violation(subject: Subject) -> Violation | None:
    if subject.node is None or stays_text(subject.type):
        return None
    demand = Message("demand.kind", column=subject.path, kind=expectation(subject.type, Spelling()))
    return Violation(sql.all_of([sql.is_set(subject.node), sql.is_null(subject.value)]), demand)
