"""A few rows are first surveyed with the usual patterns alone, which must never change a tally."""

import pyarrow as pa
import pytest
from sqlglot import exp

from lastro.contract.types import DataType
from lastro.engines.duckdb import DuckDB
from lastro.files.survey import Tally, survey
from lastro.messages import Location
from lastro.pipeline import names
from lastro.pipeline.fields import Field
from lastro.pipeline.spec import ColumnSteps
from lastro.rules import sql
from lastro.rules.parsing import Spelling


@pytest.mark.parametrize(
    ("kind", "texts", "tally", "scans"),
    [
        ("double", ["1", "12,90", None, "1.299"], Tally(3, 1, 1, 0, 0, "1.299", 4), 1),
        ("double", ["1", "R$ 12.90", "n/a"], Tally(2, 0, 0, 1), 2),
        ("date", ["2026-01-03", "2026/01/03", "25/12/2026", "03/04/2026"], Tally(4, 1, 1, 0, 0, "03/04/2026", 4), 1),
        ("date", ["2026/01", "12/25/2026", "soon"], Tally(3, 0, 0, 1, 1), 2),
    ],
)
def test_only_an_unusual_value_costs_a_second_scan(kind, texts, tally, scans):
    rows = sql.select([exp.Star()], sql.table("rows"))
    written = [(Field("value", ("value",), DataType(kind), ColumnSteps(Location("")), Spelling()), sql.column("text"))]
    with DuckDB() as engine:
        engine.register("rows", pa.table({names.LINE: range(1, len(texts) + 1), "text": texts}))

        assert survey(engine, rows, written, are_few=True) == {"value": tally}
        assert len(engine.queries) == scans
        assert survey(engine, rows, written) == {"value": tally}
