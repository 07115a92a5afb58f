"""The operators under real Airflow. One process makes every run, and each test reads what it recorded."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import ROOT, write
from support.chat import SECRET, chat_server
from support.contracts import odcs_text
from support.environments import environment
from support.servers import POSTGRES_PASSWORD, free_port, postgres_schema

pytestmark = pytest.mark.xdist_group("airflow")

HERE = Path(__file__).parent
CONTRACT = """
servers: [{server: pg, type: postgres, schema: SCHEMA}]
schema:
  - name: orders
    properties:
      - {name: id, logicalType: integer, required: true}
      - {name: note, logicalType: string, quality: [{id: noted, metric: nullValues, mustBe: 0, severity: warning}]}
"""
KEY = {"type": "service_account", "private_key": "not-a-real-key"}
UNUSED = {  # only turned into variables; nothing connects with them
    "google": {"conn_type": "google_cloud_platform", "extra": {"keyfile_dict": KEY, "project": "shop"}},
    "vaulted": {"conn_type": "google_cloud_platform", "extra": {"key_secret_name": "key"}},
    "bricks": {"conn_type": "databricks", "host": "127.0.0.1", "password": "dapi1", "extra": {"cluster_id": "c1"}},
    "spark": {"conn_type": "spark_connect", "host": "sc://127.0.0.1", "port": 15002, "password": "a;b"},
    "hook": {"conn_type": "slackwebhook", "host": "127.0.0.1/services", "password": "T0/B0/x"},
    "aws": {"conn_type": "aws", "login": "id", "password": "key-of-aws"},
    "ftp": {"conn_type": "ftp", "host": "127.0.0.1"},
}


def lay_out(dags, schema):
    shutil.copytree(ROOT / "examples/airflow", dags)
    shutil.copy(HERE / "cases_dag.py", dags)
    schema.execute(
        f"CREATE TABLE {schema.name}.orders AS SELECT * FROM (VALUES (1, 'a'), (2, NULL), (NULL, 'c')) t(id, note)"
    )
    write(dags / "pg.odcs.yaml", odcs_text(CONTRACT.replace("SCHEMA", schema.name)))
    write(dags / "pipelines/orders.pipeline.yaml", "contract: ../pg.odcs.yaml\nsource: {table: raw}")
    hang_up = "{id: cut, type: sql, query: SELECT pg_terminate_backend(pg_backend_pid())::int, mustBe: 1}"
    cut_off = f"servers: [{{server: pg, type: postgres, schema: {schema.name}}}]\n"
    write(dags / "cut_off.odcs.yaml", odcs_text(f"{cut_off}schema: [{{name: orders, quality: [{hang_up}]}}]"))
    write(dags / "mistake.odcs.yaml", "schema: [")
    write(dags / "invalid.csv", "id,note\nx,a\ny,b\n")
    write(dags / "lastro.yaml", "contracts: [pg.odcs.yaml]\nwebhook: ${LASTRO_WEBHOOK}")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    programs = environment("airflow", "apache-airflow==3.3.2", "--editable", f"{ROOT}[postgres]")
    home = tmp_path_factory.mktemp("airflow")
    with postgres_schema() as schema, chat_server() as chat:
        lay_out(home / "dags", schema)
        login = {"host": "127.0.0.1", "schema": "postgres", "login": "postgres", "password": POSTGRES_PASSWORD}
        connections = UNUSED | {
            "pg": {"conn_type": "postgres", **login, "port": schema.settings["port"]},
            "pg_down": {"conn_type": "postgres", **login, "port": free_port()},
            "chat": {"conn_type": "http", "password": chat.url("json")},
        }
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LASTRO_LANG": "en",
            "DO_NOT_TRACK": "1",
            "SCARF_ANALYTICS": "false",
            "AIRFLOW_HOME": str(home),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            **{f"AIRFLOW_CONN_{name.upper()}": json.dumps(each) for name, each in connections.items()},
        }
        done = subprocess.run(
            [programs / "python", HERE / "drive.py", *UNUSED],
            cwd=home, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600,
        )  # fmt: skip
    write(home / "output.log", done.stdout.encode())
    assert done.returncode == 0, done.stdout[-5000:]
    recorded = json.loads((home / "seen.json").read_text())
    return recorded | {"home": home, "log": done.stdout, "chat": chat.received}


def test_good_data_reaches_the_last_task(seen):
    good = seen["good"]
    assert (good["state"], good["tasks"]["publish"]) == ("success", ["success", 1])
    published = pq.read_table(seen["home"] / "good/orders.parquet").to_pylist()
    assert {row["order_id"]: str(row["revenue"]) for row in published} == {"A-1": "51.60", "A-2": "29.90"}
    rows = {"bronze": 4, "silver": 2, "rejected": 2, "invalid": 1, "duplicate": 1, "dropped": 0}
    assert good["xcom"]["refine"]["rows"] == rows


@pytest.mark.parametrize(
    ("delivery", "stopped_at", "check"),
    [
        ("bad", "check_before_transforming", "delivery.order_id.required"),
        ("stale", "check_before_publishing", "orders.placed_at.latency"),
    ],
)
def test_bad_data_fails_at_once_and_blocks_the_rest(seen, delivery, stopped_at, check):
    run = seen[delivery]
    assert (run["state"], run["tasks"][stopped_at]) == ("failed", ["failed", 1])
    assert run["tasks"]["publish"][0] == "upstream_failed"
    assert not (seen["home"] / delivery / "orders.parquet").exists()
    assert check in run["xcom"][stopped_at]["failed"]


@pytest.mark.parametrize(
    ("task", "state", "tries", "status", "said"),
    [
        ("warned", "success", 1, "warned", "noted"),
        ("unreachable", "failed", 2, "error", "orders"),
        ("unreachable_run", "failed", 2, "error", "PostgreSQL could not be reached"),
        ("cut_off", "failed", 2, "error", "cut"),
        ("mistake", "failed", 1, "error", "mistake.odcs.yaml"),
        ("no_connection", "failed", 1, "error", "Airflow has no connection `absent`"),
        ("bad_option", "failed", 1, "error", "take `sample`. Did you mean `samples`"),
        ("halted", "failed", 1, "halted", "invalid.csv"),
        ("monitor", "failed", 1, "failed", "data-validation"),
    ],
)
def test_only_a_connection_fault_is_retried(seen, task, state, tries, status, said):
    summary = seen["cases"]["xcom"][task]
    assert (*seen["cases"]["tasks"][task], summary["status"]) == (state, tries, status)
    assert said in json.dumps(summary)


def test_arguments_are_templated(seen):
    assert seen["cases"]["rendered"]["warned"]["where"] == "id > 0"
    assert seen["cases"]["xcom"]["warned"]["rows"] == {"orders": 2}


def test_a_webhook_and_metrics_are_served(seen):
    assert len(seen["chat"]) == 2  # the halt, and the monitor's pass
    assert 'lastro_exit_code{command="monitor",target="cases.monitor"} 1' in (seen["home"] / "dags/m.prom").read_text()


def test_secrets_stay_nowhere(seen):
    logs = [path.read_text() for path in (seen["home"] / "logs").rglob("*.log")]
    assert "orders.id.required" in seen["log"]
    for text in (seen["log"], *logs, json.dumps([seen["cases"], seen["environment"]])):
        assert POSTGRES_PASSWORD not in text
        assert SECRET not in text
    assert not [name for name in seen["environment"] if name.startswith(("PG", "DATA", "GOOGLE", "SPARK", "LASTRO_W"))]
    assert not Path(seen["variables"]["google"]["GOOGLE_APPLICATION_CREDENTIALS"]).exists()


def test_each_kind_of_connection_becomes_its_drivers_variables(seen):
    found = seen["variables"]
    assert json.loads(found["google"]["key"]) == KEY
    assert found["google"]["DATACONTRACT_BIGQUERY_BILLING_PROJECT"] == "shop"
    assert [found["bricks"][f"DATABRICKS_{end}"] for end in ("HOST", "TOKEN", "CLUSTER_ID")] == [
        "127.0.0.1",
        "dapi1",
        "c1",
    ]
    assert found["spark"] == {"SPARK_REMOTE": "sc://127.0.0.1:15002/;token=a%3Bb"}
    assert found["hook"] == {"LASTRO_WEBHOOK": "https://127.0.0.1/services/T0/B0/x"}
    assert found["aws"]["DATACONTRACT_S3_SECRET_ACCESS_KEY"] == "key-of-aws"
    assert "cannot sign in with the `key_secret_name`" in found["vaulted"]
    assert "is of type `ftp`" in found["ftp"]


def test_parsing_a_dag_loads_no_engine(seen):
    assert seen["heavy"] == []


def test_without_airflow_the_import_gives_the_install_line():
    code = "import sys; sys.modules['airflow'] = None; import lastro.airflow"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "pip install '.[airflow]'" in done.stderr
