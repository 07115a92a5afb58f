from datetime import date
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest
from support import cli, shared
from support.projects import Project, counts

import lastro


@pytest.fixture
def aurora():
    return Project.aurora()


def test_every_row_has_its_outcome(aurora):
    result = aurora.run()
    assert (result["status"], counts(result), counts(result, "load")) == ("published", (7, 2, 3, 1, 1), (7, 2, 3, 1, 1))
    found = [(r["line"], r["outcome"], [(x["column"], x["value"]) for x in r["reasons"]]) for r in aurora.rejects()]
    assert found == [
        (3, "duplicate", [("pedido_id", "P-1001")]),
        (4, "invalid", [("data_pedido", "2026/01/03")]),
        (5, "invalid", [("uf", "Minas")]),
        (6, "invalid", [("preco_unitario", "0")]),
        (7, "dropped", [("status", "cancelado")]),
    ]
    assert [(row["pedido_id"], row["categoria"], row["receita"]) for row in aurora.silver()] == [
        ("P-1001", "Bebidas", Decimal("38.70")),
        ("P-1006", "Sem categoria", Decimal("25.80")),
    ]


def test_a_reject_has_its_file_and_raw_text(aurora):
    aurora.run()
    [reject] = aurora.rejects("--rule", "preco_unitario")
    header, *lines = Path("vendas.csv").read_text().splitlines()
    assert (reject["file"], reject["raw"]) == (
        "vendas.csv",
        dict(zip(header.split(";"), lines[4].split(";"), strict=True)),
    )


def test_bronze_has_the_bytes(aurora):
    aurora.run()
    assert [file.read_bytes() for file in Path("lake/bronze/vendas").glob("*.csv")] == [Path("vendas.csv").read_bytes()]


def test_a_second_run_is_unchanged(aurora):
    aurora.run()
    again = aurora.run()
    assert (again["status"], counts(again), counts(again, "load")) == ("unchanged", (7, 2, 3, 1, 1), (0,) * 5)
    assert aurora.delta().version() == 0


def test_keeping_the_last_rebuilds_by_itself(aurora):
    aurora.run()
    aurora.edit("vendas.pipeline.yaml", "keep: first", "keep: last")
    result = aurora.run()
    assert (result["status"], counts(result)) == ("published", (7, 2, 3, 1, 1))
    assert "rebuilt" in result["message"]
    assert [(reject["line"], reject["beaten_by"]) for reject in aurora.rejects("--outcome", "duplicate")] == [
        (2, "vendas:L1-3")
    ]


def test_a_renamed_column_halts_and_leaves_silver(aurora):
    aurora.run()
    before = aurora.silver()
    aurora.edit("vendas.csv", "preco_unitario", "valor_total")
    result = aurora.run(code=1)
    assert (result["status"], counts(result)) == ("halted", (7, 2, 3, 1, 1))
    assert "`preco_unitario`" in result["message"]
    assert "`valor_total`" in result["message"]
    assert (aurora.silver(), aurora.delta().version()) == (before, 0)


def test_silver_opens_elsewhere_with_the_contracts_types(aurora):
    aurora.run()
    text, money = pa.string(), (pa.decimal128(12, 2), pa.decimal128(18, 2))
    table = aurora.delta().to_pyarrow_table()
    assert table.schema.types == [text, pa.date32(), text, text, money[0], pa.int64(), text, money[1]]
    frame = pl.read_delta("lake/silver/vendas")
    assert frame.dtypes[1::3] == [pl.Date, pl.Decimal(12, 2), pl.Decimal(18, 2)]
    assert frame.row(0) == ("P-1001", date(2026, 1, 3), "SP", "Bebidas", Decimal("12.90"), 3, "pago", Decimal("38.70"))


def test_the_summary_has_the_counts_the_rules_and_the_place(aurora):
    words = " ".join(cli("run", aurora.path).out.split())
    for expected in (
        "Bronze 7 Silver 2 Rejected 5",
        '1 invalid vendas.uf.format line 5: "Minas"',
        str(Path("lake/silver/vendas")),
    ):
        assert expected in words
    assert " ".join(cli("runs", "show").out.split()) == words


def test_a_dry_run_writes_nothing(aurora):
    assert counts(aurora.run("--dry-run")) == (7, 2, 3, 1, 1)
    assert not aurora.lake.exists()
    aurora.run()
    before = {path: path.read_bytes() for path in aurora.lake.rglob("*") if path.is_file()}
    aurora.edit("vendas.csv", "P-1006", "P-1007")
    assert counts(aurora.run("--dry-run")) == (14, 3, 6, 4, 1)
    assert {path: path.read_bytes() for path in aurora.lake.rglob("*") if path.is_file()} == before


def test_the_sql_has_a_named_step_for_each_stage(aurora):
    shown = aurora.run("--show-sql", "--dry-run")["sql"]
    places = [shown.index(f'"{step}" AS (') for step in ("cleaned", "parsed", "derived", "tested", "judged", "ranked")]
    assert places == sorted(places)


def test_the_library_returns_the_same(aurora):
    stages = []
    result = lastro.run("vendas.pipeline.yaml", lake="elsewhere", progress=lambda doing, share: stages.append(doing))
    assert (result.status, result.rows.bronze, result.rows.silver, result.rows.rejected) == ("published", 7, 2, 5)
    assert "Reading vendas.csv" in stages
    with pytest.raises(lastro.LastroError, match="no file"):
        lastro.run("vendas.pipeline.yaml", "absent.csv")


def test_the_lake_may_be_named_by_the_environment(aurora, monkeypatch):
    monkeypatch.setenv("LASTRO_LAKE", "my lake/ação [1] 100%#")
    assert cli("run", aurora.path).code == 0
    assert cli("run", aurora.path, "--rebuild").code == 0
    assert cli("query", "select count(*) n from silver.vendas", "--format", "json").json == [{"n": 2}]


def test_the_example_is_the_published_one(aurora):
    for original in shared("aurora").iterdir():
        assert Path(original.name).read_bytes() == original.read_bytes()
