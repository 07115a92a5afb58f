import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from support import cli, shared
from support.projects import Project, column


def test_the_benchmark_gives_its_truth():
    subprocess.run([sys.executable, shared("bench/make_orders.py"), "1000000", "data"], check=True)
    truth = json.loads(Path("data/truth.json").read_text())["run"]
    rows = cli("run", shared("bench/pedidos.pipeline.yaml"), "data/pedidos.csv", "--format", "json").json["rows"]
    [total] = cli("query", "select sum(receita) as sum_receita from silver.pedidos", "--format", "json").json
    assert {name: (rows | total)[name] for name in truth} == truth


@pytest.mark.parametrize("name", ["bcb_ptax_dolar.csv", "transparencia_despesas_2023.csv", "tesouro_direto_precos.csv"])
def test_a_public_file_gives_its_rows_and_sums(name):
    truth = json.loads(shared("corpus/files/truth.json").read_text(encoding="utf-8"))[name]
    sums = {truth["columns"][check["index"]]: check["sum"] for check in truth["checks"] if "sum" in check}
    project = Project([column(header, "decimal(20,6)") for header in sums])
    finished = cli("run", "t.odcs.yaml", shared("corpus/files") / name, "--format", "json")
    assert finished.json["rows"]["silver"] == finished.json["rows"]["bronze"] == truth["data_rows"]
    assert sums
    assert {header: sum(filter(None, project.values(header))) for header in sums} == {
        h: Decimal(s) for h, s in sums.items()
    }
