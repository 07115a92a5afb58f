import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT, cli, contents, write
from support.chat import chat_server

import lastro

EXAMPLE = ROOT / "examples" / "time-clock"
BROKEN_BY_BETA = {
    "employee_is_known",
    "sequence_number_is_positive",
    "one_clock_in_at_a_time",
    "every_clock_in_has_a_device",
}


def test_one_tenant_passes_and_one_fails():
    before = contents(EXAMPLE)
    done = cli("monitor", "--config", EXAMPLE / "lastro.yaml", "--format", "json")
    acme, beta = done.json["tenants"]
    assert (done.code, acme["status"], beta["status"]) == (1, "passed", "failed")
    assert set(re.findall(r"(?m)^FAIL  beta  (\w+)", done.err)) == BROKEN_BY_BETA
    assert "Running with dbt" in Path(beta["report"]).read_text()
    assert "Running with dbt" not in done.err
    assert contents(EXAMPLE) == before


def test_the_images_entry_point_on_its_layout_with_a_broken_test(tmp_path):
    """No image is built: the example's COPY lines and the base image's ENTRYPOINT are carried out in a folder."""
    home, project = tmp_path / "usr-dbt", EXAMPLE / "data-validation"
    for source, target in re.findall(r"(?m)^COPY (\S+) /usr/dbt/(\S+)", (project / "Dockerfile").read_text()):
        shutil.copytree(project / source, home / target)
    write(home / "tests" / "broken.sql", "selec * from {{ source('time_clock', 'devices') }}")
    write(home / "deps.txt", "Installed at build time")
    entry_point = json.loads(re.search(r"(?m)^ENTRYPOINT (.*)", (ROOT / "deploy" / "Dockerfile").read_text())[1])
    command = [sys.executable, "-m", *(str(home) if word == "/usr/dbt" else word for word in entry_point)]
    with chat_server() as chat:
        environment = {
            "LASTRO_TENANT": "beta",
            "LASTRO_TASK_ID": "task7",
            "LASTRO_SERVER": json.dumps({"type": "duckdb", "database": str(EXAMPLE / "data" / "{tenant}.duckdb")}),
            "LASTRO_REPORTS": str(tmp_path / "kept"),
            "LASTRO_LAKE": str(tmp_path / "lake"),
            "DATA_VALIDATION_WEBHOOK": chat.url("json"),
        }
        done = subprocess.run(command, cwd=home, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    found = set(re.findall(r"(?m)^(FAIL|ERROR) +beta  (\w+)", done.stdout))
    assert found == {("ERROR", "broken"), *(("FAIL", name) for name in BROKEN_BY_BETA)}
    [(_, message)] = chat.received
    assert "data_validation_tests_task7__" in message["report"]
    assert Path(message["report"]).with_name("deps.txt").read_text() == "Installed at build time"


def test_a_dbt_project_that_cannot_run_is_an_error_beside_the_contracts_results(monkeypatch):
    monkeypatch.setenv("LASTRO_DBT_EXECUTABLE", "no-such-program")
    [tenant] = lastro.monitor(EXAMPLE / "lastro.yaml", tenants="acme").tenants
    assert [check.id for check in tenant.checks if check.status != "passed"] == ["dbt"]
    assert "no-such-program" in Path(tenant.report).read_text()


def test_the_carol_manifest_builds_the_image_that_it_runs():
    manifest = json.loads((EXAMPLE / "manifest.json").read_text())
    [process], [image] = manifest["batch"]["processes"], manifest["docker"]
    assert process["instanceProperties"]["properties"]["dockerName"] == image["dockerName"]
    assert (EXAMPLE / image["gitPath"].lstrip("/") / image["gitDockerfileName"]).is_file()
