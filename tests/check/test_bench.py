"""The benchmark's million rows give its known counts, in two queries."""

import json
import subprocess
import sys

import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from support import shared, write
from support.checking import not_passed

import lastro

CHECKS = {
    "pedidos.pedido_id.unique": "pedido_id surplus rows",
    "pedidos.data_pedido.required": "data_pedido null",
    "pedidos.uf.invalidValues": "uf not allowed",
    "pedidos.preco_unitario.exclusiveMinimum": "preco_unitario not positive",
    "pedidos.quantidade.minimum": "quantidade below 1",
}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench")
    subprocess.run([sys.executable, shared("bench/make_orders.py"), "1000000", folder], check=True, capture_output=True)
    return folder


def assert_true_counts(result, bench):
    truth = json.loads((bench / "truth.json").read_text())["test"]
    assert not_passed(result) == {check: truth[name] for check, name in CHECKS.items()}
    assert (result.tables[0].rows, result.queries) == (truth["rows"], 2)


def test_from_parquet(bench):
    assert_true_counts(lastro.test(shared("bench/pedidos.odcs.yaml"), bench / "pedidos.parquet", samples=0), bench)


def test_from_postgresql(bench, postgres):
    postgres.execute(
        "CREATE UNLOGGED TABLE pedidos (pedido_id text, cliente_id bigint, data_pedido date, uf char(5), "
        "categoria varchar(40), preco_unitario numeric(12,2), quantidade int, status text, atualizado_em timestamp)"
    )
    rows = pq.read_table(bench / "pedidos.parquet")
    statement = f"COPY pedidos ({', '.join(rows.column_names)}) FROM STDIN (FORMAT csv, HEADER)"
    pyarrow.csv.write_csv(rows, "rows.csv")
    with postgres.connection.cursor().copy(statement) as copy, pyarrow.input_stream("rows.csv") as file:
        while block := file.read(1 << 20):
            copy.write(block)
    text = f"{shared('bench/pedidos.odcs.yaml').read_text()}servers: [{json.dumps(postgres.server)}]\n"

    assert_true_counts(lastro.test(write("pedidos.yaml", text), samples=0), bench)
