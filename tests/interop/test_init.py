import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable
from ruamel.yaml import YAML
from support import cli, write
from support.servers import POSTGRES_PASSWORD, postgres_schema


def properties(path="t.odcs.yaml"):
    return {entry.pop("name"): entry for entry in YAML(typ="safe").load(Path(path))["schema"][0]["properties"]}


def run(*files):
    result = cli("run", "t.pipeline.yaml", *files, "--format", "json").json
    assert result["status"] == "published", result["message"]
    return result, DeltaTable("lake/silver/t").to_pyarrow_table().to_pylist()


def draft(path):
    finished = cli("init", path, "--name", "t")
    assert finished.code == 0, finished.err
    assert cli("lint", "t.pipeline.yaml", "t.odcs.yaml", "--format", "json").json["findings"] == []
    return finished


def test_the_promises_of_a_draft():
    states = ["SP", "RJ", "MG", "BA"]
    rows = (f"{n};{n};529.982.247-25;{states[n % 4]};{'ab'[n % 2]};{'x' * (n % 2)};0{n};{n},50\n" for n in range(40))
    draft(write("Vendas.csv", "ID;Linha;CPF;UF;Situação;Obs;Loja;Preço\n" + "".join(rows)))
    found = properties()
    assert found["id"] == {"logicalType": "integer", "required": True, "unique": True}
    assert "unique" not in found["linha"]
    assert "# unique: true" in Path("t.odcs.yaml").read_text(encoding="utf-8")
    assert [found[name]["logicalTypeOptions"] for name in ("cpf", "uf")] == [{"format": "cpf"}, {"format": "uf"}]
    assert found["situacao"]["quality"][0]["arguments"] == {"validValues": ["a", "b"]}
    assert found["obs"] == {"logicalType": "string"}
    assert (found["loja"]["logicalType"], found["preco"]["physicalType"]) == ("string", "decimal(18,2)")
    result, silver = run()
    assert (len(silver), result["warnings"]) == (40, [])


def test_tomorrows_one_row_file_is_not_ambiguous():
    draft(write("a.csv", "when;weight;count\n04/25/2026;1,5;1\n04/26/2026;2,5;2\n"))
    _, silver = run(write("b.csv", "when;weight;count\n03/04/2026;1,299;1.299\n"))
    assert silver == [{"when": date(2026, 3, 4), "weight": Decimal("1.299"), "count": 1299}]


def test_a_guess_is_said_in_the_summary_and_in_a_comment():
    assert "since the file is in Portuguese" in draft(write("a.csv", "data,nome\n03/04/2026,Ana\n")).out
    assert "# `03/04/2026` can be read in two ways" in Path("t.odcs.yaml").read_text(encoding="utf-8")


def test_stand_ins_for_null_are_drafted_but_a_word_in_a_text_column_is_kept():
    draft(write("a.csv", "n;name;region\n1;#NULO#;NA\nNA;Bia;EU\n3;Caio;NA\n"))
    assert run()[1] == [
        {"n": 1, "name": None, "region": "NA"},
        {"n": None, "name": "Bia", "region": "EU"},
        {"n": 3, "name": "Caio", "region": "NA"},
    ]


def test_odd_headers():
    finished = draft(write("a [1].csv", 'Valor;Valor %;;null;2024;"a""b: #\nc";名前;d;d;%\n1;2;3;4;5;6;7;8;9;0\n'))
    assert "Column 9 is left out" in finished.out
    names = ["valor", "valor_2", "column_3", "null", "2024", "a_b_c", "名前", "column_10"]
    assert run()[1] == [dict(zip(names, [1, 2, 3, 4, 5, 6, 7, 0], strict=True))]


def test_a_draft_from_json_lines():
    rows = [{"id": 1, "kg": 1.299, "at": "2026-03-04", "tags": ["a"], "ok": True, "to": {"uf": "SP"}}, {"id": 2}]
    draft(write("a.jsonl", "\n".join(map(json.dumps, rows))))
    first = {"kg": Decimal("1.299"), "at": date(2026, 3, 4), "to": '{"uf":"SP"}'}
    assert run()[1][0] == rows[0] | first


def test_a_draft_from_parquet_keeps_its_types():
    row = {
        "code": "12",
        "x": 0.5,
        "price": Decimal("1.299"),
        "items": [{"sku": "a", "qty": 2}],
        "day": date(2026, 3, 4),
    }
    pq.write_table(pa.Table.from_pylist([row]), "a.parquet")
    draft("a.parquet")
    assert run()[1] == [row]


def test_a_draft_from_a_lone_header():
    draft(write("a.csv", "id;name\n"))
    assert properties() == {"id": {"logicalType": "string"}, "name": {"logicalType": "string"}}


def test_the_draft_is_named_after_the_file_keeps_the_options_and_runs_from_another_folder():
    path = write("in/Vendas Março.csv", "a~b\n1~2\n")
    files = cli("init", path, "--out", "contracts", "--delimiter=~", "--format", "json").json
    assert Path(files["pipeline"]) == Path("contracts/vendas_marco.pipeline.yaml")
    assert cli("run", files["pipeline"], "--format", "json").json["rows"]["silver"] == 1


@pytest.mark.parametrize("taken", ["t.odcs.yaml", "t.pipeline.yaml"])
def test_nothing_is_overwritten(taken):
    write(taken, "mine")
    finished = cli("init", write("t.csv", "a\n1\n"))
    assert (finished.code, "overwrites nothing" in finished.err) == (2, True)
    assert {path.name: path.read_text() for path in Path().glob("*.yaml")} == {taken: "mine"}


TABLE = """
    CREATE TABLE "Orders" (
        shop int, n bigint, "Preço" numeric(9, 2) NOT NULL, uf varchar(2), status text, token uuid, tags text[],
        paid timestamptz, PRIMARY KEY (shop, n)
    );
    INSERT INTO "Orders" SELECT 1, n, 1.5, 'SP', CASE WHEN n % 2 = 0 THEN 'new' ELSE 'paid' END, NULL, NULL, NULL
    FROM generate_series(1, 30) AS series(n);
    CREATE TABLE other (a int)
"""


def check_table_draft():
    found = properties("orders.odcs.yaml")
    assert [found[name]["primaryKeyPosition"] for name in ("shop", "n")] == [1, 2]
    assert (found["Preço"]["required"], found["uf"]["logicalTypeOptions"]) == (True, {"format": "uf"})
    assert found["status"]["quality"][0]["arguments"] == {"validValues": ["new", "paid"]}
    assert "required" not in found["paid"]
    assert cli("lint", "orders.odcs.yaml", "--format", "json").json["findings"] == []
    finished = cli("test", "orders.odcs.yaml", "--strict")
    assert finished.code == 0, finished.out + finished.err


def test_a_draft_from_a_duckdb_table():
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(TABLE)
    assert "Choose from `Orders`, `other`" in cli("init", "shop.duckdb").err
    assert "Did you mean `Orders`?" in cli("init", "shop.duckdb", "--table", "order").err
    assert cli("init", "shop.duckdb", "--table", "orders").code == 0
    check_table_draft()


def test_a_draft_from_a_postgres_table_holds_no_password(monkeypatch):
    with postgres_schema() as schema:
        schema.execute(TABLE)
        address = f"postgresql://postgres:{POSTGRES_PASSWORD}@127.0.0.1:{schema.settings['port']}/postgres"
        finished = cli("init", address, "--table", f"{schema.name}.Orders")
        assert finished.code == 0, finished.err
        assert POSTGRES_PASSWORD not in finished.out + Path("orders.odcs.yaml").read_text(encoding="utf-8")
        monkeypatch.setenv("PGUSER", "postgres")
        monkeypatch.setenv("PGPASSWORD", POSTGRES_PASSWORD)
        check_table_draft()


def test_a_draft_names_the_host_and_port_that_the_environment_gave(monkeypatch):
    with postgres_schema() as schema:
        schema.execute(TABLE)
        for name, value in schema.settings.items():
            monkeypatch.setenv(f"PG{name.upper()}", str(value))
        assert cli("init", "postgresql:///postgres", "--table", f"{schema.name}.Orders").code == 0
    [server] = YAML().load(Path("orders.odcs.yaml"))["servers"]
    assert (server["host"], server["port"]) == ("127.0.0.1", schema.settings["port"])


def test_a_bad_address_is_not_repeated():
    pytest.importorskip("psycopg")
    finished = cli("init", "postgresql://ana:s3cret%zz@/db", "--table", "t")
    assert (finished.code, "s3cret" in finished.err) == (2, False)
