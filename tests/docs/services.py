"""What a page takes its reader to have at hand. Each is set up when the page's code shows its sign."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pytest
from interop.test_soda_and_gx_agree import REQUIREMENTS
from support import ROOT
from support.chat import chat_server
from support.environments import environment
from support.registry import serving
from support.servers import POSTGRES_PASSWORD, postgres_port
from support.spark import classic_session, connect_address, store_in

SPARK_SIGN = r"\bspark\b|sc://"


def python_for(snippet):
    """That of a tool whose dependencies clash with ours, if the snippet imports one."""
    if "great_expectations" in snippet:
        return environment("gx", *REQUIREMENTS["gx"]) / "python"
    if "lastro.airflow" in snippet:
        return environment("airflow", "apache-airflow==3.3.2", "--editable", f"{ROOT}[postgres]") / "python"
    return None


def shop_orders():
    types = pyarrow.csv.ConvertOptions(column_types={"total": pa.decimal128(12, 2)})
    return pyarrow.csv.read_csv(ROOT / "examples/shop/data/orders.csv", convert_options=types)


@contextmanager
def postgres(terminal, code):
    terminal.export(PGPORT=postgres_port(), PGUSER="postgres", PGPASSWORD=POSTGRES_PASSWORD)
    if not shutil.which("psql"):
        pytest.skip("needs psql")
    if "createdb" not in code:
        assert terminal.run("createdb shop && psql shop -v ON_ERROR_STOP=1 -f examples/shop/database.sql")[0] == 0
    try:
        yield {}
    finally:
        terminal.run("dropdb --if-exists --force shop; dropdb --if-exists --force ci")


@contextmanager
def spark(terminal, _):
    session = classic_session()
    terminal.stand_ins["sc://cluster:15002"] = connect_address()
    session.sql("CREATE SCHEMA sales")
    try:
        store_in("sales", "orders", shop_orders())
        yield {"spark": session}
    finally:
        session.sql("DROP SCHEMA sales CASCADE")


@contextmanager
def registry(terminal, _):
    with serving() as server:
        server.register("orders-value", Path("examples/events/order.avsc").read_text())
        terminal.stand_ins["https://HOST"] = server.url
        yield {}
        assert server.asked


@contextmanager
def lineage(terminal, _):
    with chat_server() as server:  # it keeps any JSON that is posted under /json
        terminal.stand_ins["http://localhost:5000"] = f"http://127.0.0.1:{server.server_port}"
        terminal.export(OPENLINEAGE_ENDPOINT="json/lineage", LASTRO_LINEAGE_TIMEOUT=120)
        yield {}
        assert {event["eventType"] for _, event in server.received} == {"START", "COMPLETE"}


@contextmanager
def soda(terminal, _):
    programs = Path("soda-programs").absolute()  # only `soda`, and not the other programs of its environment
    programs.mkdir()
    (programs / "soda").symlink_to(environment("soda", *REQUIREMENTS["soda"]) / "soda")
    terminal.add_programs(programs)
    yield {}


# Each yields the names that it gives to the page's Python.
BY_SIGN = {
    r"--server prod|postgresql://": postgres,
    SPARK_SIGN: spark,
    r"/subjects/": registry,
    r"OPENLINEAGE_URL": lineage,
    r"(?m)^soda ": soda,
}
