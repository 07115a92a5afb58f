"""BigQuery on loopback, through Google's own client: ZetaSQL for the meaning of SQL, and an emulator for the API.

Import the fixtures that a test uses, with `stub` for `on_bigquery`.
"""

import json
import os
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from functools import cache
from urllib.request import ProxyHandler, build_opener

import pytest

from lastro.engines.bigquery.settings import Settings
from support import SHUTDOWN
from support import bigquery_zetasql as zetasql
from support.bigquery_stub import PROJECT, Stub
from support.environments import environment
from support.servers import free_port, in_background
from support.sites import Site

# Left alone, it would download DuckDB's spatial extension.
_LAUNCHER = """
from bqemulator.storage.engine import DuckDBEngine
DuckDBEngine._load_spatial = lambda self: self.execute("SET autoinstall_known_extensions=false")
from bqemulator.cli import main
main()
"""


def point_at(monkeypatch, url):
    """With this address the client is anonymous, and can reach nothing else."""
    for name in [name for name in os.environ if name.startswith("DATACONTRACT_BIGQUERY_")]:
        monkeypatch.delenv(name)
    quiet = {"NO_GCE_CHECK": "true", "DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    for name, value in {"BIGQUERY_EMULATOR_HOST": url, "no_proxy": "127.0.0.1", **quiet}.items():
        monkeypatch.setenv(name, value)


def _site(url, dataset, store):
    from lastro.engines.bigquery.engine import BigQuery

    server = {"server": "bq", "type": "bigquery", "project": PROJECT, "dataset": dataset}
    return Site(server, store, lambda: BigQuery(Settings(project=PROJECT, dataset=dataset, emulator=url)))


@pytest.fixture
def stub(monkeypatch):
    monkeypatch.setattr("lastro.engines.bigquery.jobs.PAUSES", (0.0,) * 4)
    with in_background(Stub()) as server:
        point_at(monkeypatch, server.url)
        yield server


@pytest.fixture
def on_bigquery(stub):
    return _site(stub.url, "data", stub.store)


@cache
def emulator_url():
    programs, port = environment("bqemulator", "bqemulator==1.4.0", "numpy"), free_port()
    command = [programs / "python", "-c", _LAUNCHER, "start", "--rest-port", str(port), "--grpc-port", "0"]
    variables = {"BQEMU_ENABLE_FORMAT_EXTENSIONS": "false", "BQEMU_REST_HOST": "127.0.0.1"}
    variables |= {"BQEMU_GRPC_HOST": "127.0.0.1", "NO_GCE_CHECK": "true"}
    log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
    process = subprocess.Popen([*command, "--project", PROJECT], env=os.environ | variables, stdout=log, stderr=log)
    SHUTDOWN.callback(process.wait)
    SHUTDOWN.callback(process.kill)
    url = f"http://127.0.0.1:{port}"
    for _ in range(1200):
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{url}/healthz", timeout=5):
            return url
        if process.poll() is not None:
            break
        time.sleep(0.1)
    log.seek(0)
    pytest.fail(f"The emulator did not start: {log.read().decode()}")


def emulator_client():
    from lastro.engines.bigquery.client import new_client

    return new_client(Settings(project=PROJECT, dataset="", emulator=emulator_url()))


def store_in_emulator(dataset, name, rows):
    from google.cloud import bigquery

    with emulator_client() as client:
        client.create_dataset(dataset, exists_ok=True)
        client.delete_table(f"{dataset}.{name}", not_found_ok=True)
        fields = zetasql.schema_of(zetasql.from_arrow(rows.slice(0, 0)))["fields"]
        table = client.create_table(bigquery.Table(f"{PROJECT}.{dataset}.{name}", fields))
        if rows.num_rows:
            assert not client.insert_rows_json(table, json.loads(json.dumps(rows.to_pylist(), default=str)))


@pytest.fixture
def on_emulator(monkeypatch):
    """Its SQL has DuckDB's meaning, so it proves only how lastro uses the API."""
    point_at(monkeypatch, emulator_url())
    dataset = f"d_{uuid.uuid4().hex[:12]}"
    with emulator_client() as client:
        client.create_dataset(dataset)
    return _site(emulator_url(), dataset, lambda name, rows: store_in_emulator(dataset, name, rows))
