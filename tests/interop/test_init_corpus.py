"""Real files with known answers: `inspect`, then `init`, `lint` and `run`, with no settings."""

import json
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from support import SHARED, cli, shared

from lastro.engines.duckdb import DuckDB
from lastro.pipeline.fields import Field
from lastro.pipeline.reader import load_pipeline
from lastro.rules import sql
from lastro.rules.parsing import parse

TRUTH = SHARED / "corpus/files/truth.json"
FILES = json.loads(TRUTH.read_text(encoding="utf-8")) if TRUTH.exists() else {"absent": {}}


@pytest.mark.parametrize("name", FILES)
def test_inspect(name):
    found, truth = cli("inspect", shared(f"corpus/files/{name}"), "--format", "json").json, FILES[name]
    assert [column["name"] for column in found["columns"]] == truth["columns"]
    assert (found["rows"], found["faulty_rows"]) == (truth["data_rows"], 0)
    for key in ("header_line", "footer_lines", "delimiter", "sheet"):
        assert found[key] == truth[key], key
    assert found["encoding"] == {"ascii": "utf-8"}.get(truth["encoding"], truth["encoding"])


@pytest.mark.parametrize("name", FILES)
def test_init_then_run(name):
    truth = FILES[name]
    draft = cli("init", shared(f"corpus/files/{name}"), "--name", "t", "--format", "json").json
    assert cli("lint", ".", "--format", "json").json["findings"] == []
    run = cli("run", draft["pipeline"], "--format", "json").json
    assert (run["status"], run["rows"]["bronze"]) == ("published", truth["data_rows"])

    silver = DeltaTable("lake/silver/t").to_pyarrow_table()
    rejects = cli("rejects", "list", draft["pipeline"], "--format", "json").json
    pipeline = load_pipeline(Path(draft["pipeline"]))
    left_out = len(truth["columns"]) - silver.num_columns  # an empty first column
    for check in truth["checks"]:
        column = pipeline.table.columns[check["index"] - left_out]
        field = Field.of(column, pipeline.columns.get(column.name), pipeline.source.null_values)
        spared = [row for row in rejects if column.name not in (reason["column"] for reason in row["reasons"])]
        values = silver[column.name].to_pylist() + parsed(field, [row["raw"][check["column"]] for row in spared])
        values = [comparable(value, check["kind"]) for value in values if value is not None]
        assert (len(values), len(rejects) - len(spared)) == (check["non_null"], check.get("invalid", 0)), check[
            "column"
        ]
        assert [min(values), max(values)] == [comparable(check[end], check["kind"]) for end in ("min", "max")]
        if check["kind"] == "decimal":
            assert field.type.kind in ("decimal", "integer")
            assert sum(values) == Decimal(check["sum"]), check["column"]
        if check["kind"] == "text":
            assert (field.type.kind, len(set(values))) == ("string", check["distinct"])


def parsed(field, texts):
    """The good values of rows that another column sent to the rejects."""
    if not texts:
        return []
    with DuckDB() as engine:
        engine.register("raw", pa.table({"text": pa.array(texts, pa.string())}))
        value = parse(field.cleaned(sql.column("text")), field.type, field.spelling)
        return [cell for (cell,) in engine.fetch(sql.select([value], sql.table("raw")))]


def comparable(value, kind):
    if kind == "date":
        return datetime.fromisoformat(str(value)).replace(tzinfo=None)
    return Decimal(value) if kind == "decimal" else value
