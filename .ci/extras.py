"""The wheel, in a new environment with no extra and with each one alone. check-install runs this with pytest.

Each extra's feature does real work, against the tests' own servers. Without the extra it prints the install line.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from docs.terminal import Terminal, clone_examples
from support import ROOT, write
from support.bigquery import stub  # noqa: F401
from support.bigquery_stub import PROJECT
from support.servers import free_port, s3_bucket

from docs import services

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
pytest_plugins = ["conftest"]  # that of tests/

WHEEL = os.environ["LASTRO_TEST_WHEEL"]
UV = shutil.which("uv")
SHOP = "examples/shop/contracts"

# For each extra: a command that uses it, and something that it prints only after real work.
FEATURES = {
    "airflow": (
        "python -c 'import lastro.airflow'; airflow db migrate; airflow dags test lastro_orders --conf \"$CONF\"",
        "orders: published",
    ),
    "avro": ("lastro test examples/events/order.avsc --data examples/events/orders.avro", "3 rows"),
    "bigquery": (f"lastro test {SHOP} --server bq", "3 rows"),
    "console": ("lastro console examples/aurora --port 0", "http://127.0.0.1:"),
    "dbt": ("lastro monitor --config examples/time-clock/lastro.yaml --tenant acme", "17 passed"),
    "gcs": ("lastro monitor --config bucket.yaml", "Report: gs://reports/"),
    "lineage": (f"lastro test {SHOP} --server laptop", "3 rows"),
    "postgres": ("lastro run examples/shop/orders.pipeline.yaml --server prod", "orders: published"),
    "protobuf": ("lastro test money.proto --data examples/events/orders.jsonl", "3 rows"),
    "registry": ("lastro diff https://HOST/subjects/orders-value examples/events/order.avsc", "passed"),
    "s3": ("lastro monitor --config bucket.yaml", "Report: s3://"),
    "spark": (f"SPARK_REMOTE=sc://cluster:15002 lastro test {SHOP} --server lakehouse", "3 rows"),
}
# The modules that cannot be imported without an extra, by the start of their names.
MODULES = {
    "airflow": ["lastro.airflow"],
    "bigquery": ["lastro.engines.bigquery"],
    "console": ["lastro.console"],
    "dbt": ["lastro.engines.bigquery", "lastro.engines.postgres"],  # its fused tests run on these
    "lineage": ["lastro.notify.lineage"],
    "postgres": ["lastro.engines.postgres"],
    "spark": ["lastro.engines.spark"],
}
MONEY = """
syntax = "proto3";
import "google/type/money.proto";
message Order { string id = 1; int32 quantity = 2; google.type.Money price = 3; }
"""


@contextmanager
def installed(folder, extra=None):
    """The programs of a new environment, which is deleted afterwards."""
    requirement = WHEEL + (f"[{extra}]" if extra else "")
    overrides = write(folder / "overrides.txt", "\n".join(SETTINGS["tool"]["uv"]["override-dependencies"]))
    variables = os.environ | {"VIRTUAL_ENV": str(folder / ".venv")}
    for arguments in (["venv", "--python", sys.executable], ["pip", "install", "--override", overrides, requirement]):
        subprocess.run([UV, "--quiet", *arguments], cwd=folder, env=variables, check=True)
    try:
        yield folder / ".venv" / "bin"
    finally:
        shutil.rmtree(folder / ".venv")


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("bare")) as programs:
        yield programs


@pytest.fixture
def terminal(monkeypatch):
    terminal = Terminal(monkeypatch, in_process=False)
    clone_examples(Path.cwd())
    return terminal


def use_only(programs, terminal):
    """Nothing of the development environment is in reach, not even its dbt."""
    terminal.export(PATH=f"{programs}{os.pathsep}{os.defpath}")


def import_modules(terminal, wanted):
    with ZipFile(WHEEL) as wheel:
        files = [name for name in wheel.namelist() if name.endswith(".py") and name != "lastro/__main__.py"]
    names = filter(wanted, (name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in files))
    exit_code, printed = terminal.start("python", "-c", "import sys; [*map(__import__, sys.argv[1:])]", *names)
    assert exit_code == 0, printed


def prepare(extra, terminal, stack, request):
    """The files and the server that the extra's feature works on."""
    monkeypatch = request.getfixturevalue("monkeypatch")

    def report_to(bucket):
        write("bucket.yaml", json.dumps({"contracts": [SHOP], "server": "laptop", "reports": {"path": bucket}}))

    match extra:
        case "airflow":
            terminal.export(AIRFLOW__CORE__DAGS_FOLDER=Path("examples/airflow").absolute(), SCARF_ANALYTICS="false")
            terminal.export(AIRFLOW__CORE__LOAD_EXAMPLES="false", CONF=json.dumps({"work": str(Path.cwd())}))
        case "protobuf":
            write("money.proto", MONEY)
        case "bigquery":
            request.getfixturevalue("stub").store("orders", services.shop_orders(), dataset="sales")
            terminal.export(DATACONTRACT_BIGQUERY_PROJECT=PROJECT)
        case "s3":
            report_to(f"s3://{s3_bucket(monkeypatch)[1]}")
        case "gcs":
            from gcp_storage_emulator.server import create_server

            terminal.export(STORAGE_EMULATOR_HOST=f"http://127.0.0.1:{(port := free_port())}")
            server = create_server("127.0.0.1", port, in_memory=True, default_bucket="reports")
            server.start()
            stack.callback(server.stop)
            report_to("gs://reports")
        case "lineage":
            stack.enter_context(services.lineage(terminal, ""))
            assert terminal.run("export OPENLINEAGE_URL=http://localhost:5000")[0] == 0
        case "postgres" | "registry" | "spark":
            stack.enter_context(getattr(services, extra)(terminal, ""))


def test_with_no_extra_every_other_module_imports(bare, terminal):
    use_only(bare, terminal)
    of_extras = tuple(start for starts in MODULES.values() for start in starts)
    import_modules(terminal, lambda name: not name.startswith(of_extras))


@pytest.mark.parametrize("extra", sorted(SETTINGS["project"]["optional-dependencies"]))
def test_a_feature_asks_for_its_extra_and_works_with_that_alone(extra, bare, terminal, request, tmp_path_factory):
    command, proof = FEATURES[extra]
    with ExitStack() as stack:
        prepare(extra, terminal, stack, request)

        use_only(bare, terminal)
        exit_code, printed = terminal.run(command)
        assert f"lastro[{extra}]" in printed, printed
        assert f"pip install '.[{extra}]'" in printed
        assert exit_code == {"lineage": 0, "airflow": 1}.get(extra, 2)  # a warning, and an import that raises
        assert "Traceback" not in printed or extra == "airflow"

        use_only(stack.enter_context(installed(tmp_path_factory.mktemp(extra), extra)), terminal)
        exit_code, printed = terminal.run(command)
        assert (exit_code, proof in printed, "pip install '.[" in printed) == (0, True, False), printed
        if extra in MODULES:
            import_modules(terminal, lambda name: name.startswith(tuple(MODULES[extra])))
