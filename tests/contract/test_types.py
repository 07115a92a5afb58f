import pytest
from support.contracts import column_text, loaded

from lastro.contract.types import DataType, column_type, parse_type


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("DECIMAL(6,2)", "numeric(6, 2)"),
        ("timestamptz", "timestamp(3) with time zone"),
        ("VARCHAR2(10 CHAR)", "character varying(10)"),
        ("int[]", "ARRAY<INTEGER>"),
    ],
)
def test_spellings_of_one_type(one, other):
    assert parse_type(one) == parse_type(other) is not None


def test_an_unknown_name_is_no_type():
    assert parse_type("geography") is None


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("logicalType: number", DataType("double", bits=64)),
        ("logicalType: number\nphysicalType: decimal(12,2)", DataType("decimal", precision=12, scale=2)),
        ("logicalType: number\nphysicalType: smallint", DataType("integer", bits=16)),
        ("logicalType: integer\nphysicalType: text", DataType("integer", bits=64)),
        ("physicalType: varchar(3)", DataType("string", length=3)),
        ("logicalType: date\nphysicalType: timestamp", DataType("timestamp")),
        ("logicalType: date\nphysicalType: time", DataType("time")),
        ("logicalType: date\nlogicalTypeOptions: {format: 'yyyy-MM-dd HH:mm'}", DataType("timestamp")),
    ],
)
def test_the_physical_type_makes_the_logical_one_precise(lines, expected):
    assert column_type(loaded(column_text(lines)).tables[0].columns[0]) == expected
