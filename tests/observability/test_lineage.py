import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from support import ROOT, cli, write
from support.contracts import odcs_text
from support.monitoring import BAD, GOOD, ORDERS, project
from support.servers import POSTGRES_PASSWORD, free_port, postgres_schema

import lastro
from lastro.check.sources import addresses
from lastro.contract.loading import load_contract

RUN_ID = "f99310b4-3c3c-1a1a-2b2b-c1b95c24ff11"
SALES = """
schema:
  - name: sales
    quality: [{id: some_rows, metric: rowCount, mustBeGreaterThan: 0}]
    properties:
      - {name: id, logicalType: string}
      - {name: price, physicalName: unit_price, logicalType: integer}
      - {name: total, logicalType: integer}
      - {name: double, logicalType: integer}
      - {name: segment, logicalType: string}
"""


@pytest.fixture
def aurora():
    shutil.copytree(ROOT / "examples/aurora", "aurora")
    return "aurora/vendas.pipeline.yaml"


@pytest.fixture
def orders():
    write("orders.csv", "id,total\n1,10\n2,20\n")
    return write("shop/orders.odcs.yaml", odcs_text(ORDERS))


def here(path):
    return Path(path).resolve().as_posix()


def assertions(dataset):
    listed = dataset["inputFacets"]["dataQualityAssertions"]["assertions"]
    return {each["name"]: (each["success"], each.get("params", {}).get("failedRows")) for each in listed}


def rows_read(dataset):
    return dataset["inputFacets"]["dataQualityMetrics"]["rowCount"]


def rows_written(event):
    return [each["outputFacets"]["outputStatistics"]["rowCount"] for each in event["outputs"]]


def origins(event):
    fields = event["outputs"][0]["facets"]["columnLineage"]["fields"]
    return {
        name: {f"{Path(each['name']).name}:{each['field']}" for each in field["inputFields"]}
        for name, field in fields.items()
    }


def test_a_run_tells_its_schema_counts_and_assertions(collector, aurora):
    assert cli("run", aurora).code == 0
    event = collector.end()
    [source], (silver, rejects) = event["inputs"], event["outputs"]
    assert (event["eventType"], event["job"]["name"]) == ("COMPLETE", "run.aurora.vendas")
    assert (source["namespace"], source["name"], rows_read(source)) == ("file", here("aurora/vendas.csv"), 7)
    assert (silver["name"], rejects["name"]) == (here("lake/silver/vendas"), here("lake/rejects/vendas"))
    assert rows_written(event) == [2, 5]
    assert [(each["name"], each["type"]) for each in silver["facets"]["schema"]["fields"]][-1] == (
        "receita",
        "decimal(18,2)",
    )
    assert origins(event)["receita"] == {"vendas.csv:preco_unitario", "vendas.csv:quantidade"}
    found = assertions(source)
    failed = {"vendas.data_pedido.type", "vendas.uf.format", "vendas.preco_unitario.exclusiveMinimum"}
    assert {name: rows for name, (passed, rows) in found.items() if not passed} == dict.fromkeys(failed, 1)
    assert found["vendas.quantidade.minimum"] == (True, 0)
    assert not [value for value in ("P-100", "Minas", "2026/01/03") if value in json.dumps(event)]

    lastro.run(aurora)
    again = collector.end()
    assert (rows_read(again["inputs"][0]), rows_written(again)) == (0, [0, 0])
    assert again["outputs"][0]["facets"]["dataQualityMetrics"]["rowCount"] == 2
    assert "dataQualityAssertions" not in again["inputs"][0]["inputFacets"]

    lastro.test("aurora/vendas.odcs.yaml", "lake/silver/vendas")
    assert collector.end()["inputs"][0]["name"] == silver["name"]


def test_a_folder_has_a_run_for_each_pipeline_with_lineage_through_from_derive_joins_and_sql(collector):
    write("p/clients.odcs.yaml", odcs_text("schema: [{name: clients, properties: [{name: id}, {name: kind}]}]"))
    write("p/clients.pipeline.yaml", "contract: clients.odcs.yaml\nsource: {path: clients.csv}")
    write("p/clients.csv", "id,kind\nc,retail\n")
    write("p/sales.odcs.yaml", odcs_text(SALES))
    write("p/in/1.csv", "id,shop,value,n,client\na,x,3,2,c\n")
    write(
        "p/sales.pipeline.yaml",
        """
        contract: sales.odcs.yaml
        source: {path: in/*.csv}
        sql: select * replace (shop || id as id) from bronze
        columns:
          price: {from: value}
          total: {derive: price * n::int}
          double: {derive: total * 2}
          segment: {derive: c.kind}
        joins: {c: {source: silver.clients, match: {client: id}}}
        """,
    )
    write("p/kinds.odcs.yaml", odcs_text("schema: [{name: kinds, properties: [{name: segment}, {name: sold}]}]"))
    query = "select segment, sum(total) as sold from silver.sales group by 1"
    write("p/kinds.pipeline.yaml", f"contract: kinds.odcs.yaml\nsource:\n  query: {query}")
    result = lastro.run("p")
    assert result.status == "published", result.message
    ends = collector.ends()
    assert ends.keys() == {"run.p.clients", "run.p.sales", "run.p.kinds"}
    assert origins(ends["run.p.sales"]) == {
        "id": {"in:id", "in:shop"},
        "unit_price": {"in:value"},
        "total": {"in:value", "in:n"},
        "double": {"in:value", "in:n"},
        "segment": {"clients:kind"},
    }
    assert origins(ends["run.p.kinds"]) == {"segment": {"sales:segment"}, "sold": {"sales:total"}}
    indirect = ends["run.p.sales"]["outputs"][0]["facets"]["columnLineage"]["dataset"]
    assert [(each["field"], each["transformations"][0]["subtype"]) for each in indirect] == [
        ("client", "JOIN"),
        ("id", "JOIN"),
    ]
    assert [each["name"] for each in ends["run.p.sales"]["inputs"]] == [here("p/in"), here("lake/silver/clients")]
    assert assertions(ends["run.p.sales"]["inputs"][0])["some_rows"][0] is True


def test_a_halted_run_fails_and_writes_nothing(collector, orders):
    assert lastro.run(orders, write("bad.csv", "id,total\n1,-987654\n")).status == "halted"
    event = collector.end()
    assert (event["eventType"], rows_written(event)) == ("FAIL", [0, 0])
    assert assertions(event["inputs"][0])["orders.total.minimum"] == (False, 1)
    assert "987654" not in json.dumps(event)


def test_tables_on_postgres_are_named_by_host_and_database(collector):
    with postgres_schema() as schema:
        schema.execute(f"CREATE TABLE {schema.name}.raw AS SELECT * FROM (VALUES ('1', '5'), ('2', '-1')) t(id, total)")
        write("orders.odcs.yaml", odcs_text(f"{ORDERS}servers: [{json.dumps(schema.server)}]"))
        lastro.run(write("orders.pipeline.yaml", "contract: orders.odcs.yaml\nsource: {table: raw}"), server="pg")
        ran = collector.end()
        lastro.test("orders.odcs.yaml")
        tested = collector.end()
    datasets = [*ran["inputs"], *ran["outputs"], *tested["inputs"]]
    assert {each["namespace"] for each in datasets} == {f"postgres://127.0.0.1:{schema.settings['port']}"}
    names = [f"postgres.{schema.name}.{name}" for name in ("raw", "orders", "orders_rejects", "orders")]
    assert [each["name"] for each in datasets] == names
    assert (rows_read(ran["inputs"][0]), rows_written(ran), rows_read(tested["inputs"][0])) == (2, [1, 1], 1)
    assert POSTGRES_PASSWORD not in json.dumps([ran, tested])


@pytest.mark.parametrize(
    ("server", "namespace", "name"),
    [
        ("type: bigquery, project: p, dataset: d", "bigquery", "p.d.orders"),
        ("type: s3, location: 's3://key:secret@bucket/in/{model}/*.csv'", "s3://bucket", "in/orders"),
        ("type: databricks, host: 'https://h.test/', catalog: c, schema: s", "unitycatalog://h.test", "c.s.orders"),
        ("type: spark, remote: 'sc://127.0.0.1:1/;token=secret', schema: s", "spark://127.0.0.1:1", "s.orders"),
        ("type: dataframe", "inmemory://", "orders"),
    ],
)
def test_names_follow_the_conventions(server, namespace, name):
    contract = load_contract(write("c.yaml", odcs_text(f"{ORDERS}servers: [{{server: s, {server}}}]")))
    address = addresses.on_server(contract.servers[0], "orders")
    assert (address.namespace, address.name) == (namespace, name)


def test_a_failed_test_has_its_counts_and_none_of_its_values(collector, orders):
    lastro.test(orders, pa.table({"id": [1, 2, 3], "total": [5, -987654, -987654]}))
    event = collector.end()
    [table] = event["inputs"]
    assert (event["eventType"], table["namespace"], rows_read(table)) == ("FAIL", "inmemory://", 3)
    assert assertions(table)["orders.total.minimum"] == (False, 2)
    assert [field["name"] for field in table["facets"]["schema"]["fields"]] == ["id", "total"]
    assert "987654" not in json.dumps(event)


def test_each_tenant_is_a_run(collector):
    project(acme=GOOD, beta=BAD)
    assert cli("monitor").code == 1
    ends = {name.rpartition(".")[2]: event for name, event in collector.ends().items()}
    assert {name: event["eventType"] for name, event in ends.items()} == {"acme": "COMPLETE", "beta": "FAIL"}
    [table] = ends["beta"]["inputs"]
    assert (table["namespace"], table["name"]) == (f"duckdb://{here('beta.duckdb')}", "beta.main.orders")
    assert (rows_read(table), assertions(table)["orders.total.minimum"]) == (2, (False, 1))


@pytest.mark.parametrize("words", [("run", "absent.yaml"), ("test", "absent.yaml"), ("monitor",)])
def test_a_job_that_cannot_be_done_starts_and_fails(collector, words):
    assert cli(*words).code == 2
    event = collector.end()
    assert event["eventType"] == "FAIL"
    assert "file.missing" in event["run"]["facets"]["errorMessage"]["message"]


def test_an_interrupt_aborts(collector, aurora):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lastro.run(aurora, progress=interrupt)
    assert collector.end()["eventType"] == "ABORT"


@pytest.mark.parametrize("way", ["file", "variables", "url"])
def test_the_clients_own_settings_are_followed(collector, orders, monkeypatch, way):
    transport = {"type": "http", "url": collector.url, "auth": {"type": "api_key", "apiKey": "k3y"}}
    context = {"parent": {"run": {"runId": RUN_ID}, "job": {"namespace": "airflow://a", "name": "dag.task"}}}
    settings = {
        "file": {"OPENLINEAGE_CONTEXT": json.dumps(context)},
        "variables": {"OPENLINEAGE__TRANSPORT": json.dumps(transport)},
        "url": {"OPENLINEAGE_URL": collector.url, "OPENLINEAGE_API_KEY": "k3y"},
    }[way]
    if way == "file":
        write("openlineage.yml", json.dumps({"transport": transport}))
    else:
        monkeypatch.setenv("OPENLINEAGE_PARENT_ID", f"airflow://a/dag.task/{RUN_ID}")
    monkeypatch.delenv("OPENLINEAGE_URL")
    for name, value in {**settings, "OPENLINEAGE_NAMESPACE": "team"}.items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    assert lastro.test(orders, "orders.csv").delivery_warnings == ()
    event = collector.end()
    parent = event["run"]["facets"]["parent"]
    assert (event["job"]["namespace"], event["job"]["name"]) == ("team", "test.shop.orders")
    assert (parent["job"]["namespace"], parent["job"]["name"], parent["run"]["runId"]) == (
        "airflow://a",
        "dag.task",
        RUN_ID,
    )
    assert collector.requests == {("/api/v1/lineage", "Bearer k3y")}
    assert dict(os.environ) == before


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("OPENLINEAGE_URL", "s3cret", "refused its settings"),
        ("OPENLINEAGE_PARENT_ID", "a/b/s3cret", "with no parent run"),
        ("LASTRO_LINEAGE_TIMEOUT", "soon", "a number of seconds"),
    ],
)
def test_a_bad_setting_is_one_warning(collector, orders, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    done = cli("test", orders, "--data", "orders.csv", "--format", "json")
    [warning] = done.json["warnings"]
    assert (done.code, done.json["status"], done.err) == (0, "passed", f"warning: {warning}\n")
    assert said in warning
    assert "s3cret" not in warning


@pytest.mark.parametrize(
    ("trouble", "said"), [("down", "could not be reached"), ("refusing", "HTTP 401"), ("slow", "ran out")]
)
def test_a_server_in_trouble_costs_one_warning_for_all_tenants(collector, monkeypatch, trouble, said):
    project(**dict.fromkeys("abcde", GOOD))
    url = f"http://127.0.0.1:{free_port()}" if trouble == "down" else collector.url
    transport = {"type": "http", "url": url, "endpoint": "s3cret", "timeout": 600, "retry": {"total": 0}}
    monkeypatch.setenv("OPENLINEAGE__TRANSPORT", json.dumps(transport))
    collector.status = 401
    if trouble == "slow":
        collector.answering.clear()
        monkeypatch.setenv("LASTRO_LINEAGE_TIMEOUT", "0.1")
    done = cli("monitor")
    [warning] = done.err.splitlines()
    assert (done.code, "10 of 10 events" in warning, said in warning, "s3cret" in warning) == (0, True, True, False)
    assert len(collector.events) <= 3


def test_a_dry_run_emits_nothing(collector, aurora):
    project(acme=GOOD)
    lastro.run(aurora, dry_run=True)
    lastro.test("contracts", "acme.duckdb", dry_run=True)
    lastro.monitor(dry_run=True)
    assert collector.events == []


def test_the_client_is_imported_only_when_configured_and_its_absence_is_a_warning(collector, orders):
    code = """
import os, sys, lastro
def warnings(): return lastro.test("shop", "orders.csv").delivery_warnings
url = os.environ.pop("OPENLINEAGE_URL")
assert not warnings()
os.environ.update(OPENLINEAGE_URL=url, OPENLINEAGE_DISABLED="true")
assert not warnings() and "openlineage" not in sys.modules
del os.environ["OPENLINEAGE_DISABLED"]
sys.modules["openlineage"] = None
print(*warnings())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "pip install '.[lineage]'" in done.stdout, done.stderr
    assert collector.events == []
