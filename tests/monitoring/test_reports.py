import json
import os
import shutil
from pathlib import Path

import pytest
from support import cli, write
from support.chat import chat_server
from support.monitoring import BAD, GOOD, on_day, project, report_names, store
from support.servers import free_port, s3_bucket

OLD = "data_validation_tests_old__2026-02-23_05-59-59.999999"


def test_retention_deletes_this_tenants_old_reports_and_nothing_else():
    project(acme=GOOD, beta=GOOD)
    kept = [
        "data_validation_tests_edge__2026-02-23_06-00-00.000000.txt",
        "data_validation_tests_x__2026-13-45_00-00-00.000000.txt",
        f"{OLD}.txt.bak",
        f"{OLD}.csv",
        "deps.txt",
        "notes.txt",
    ]
    gone = [f"{OLD}.html", f"{OLD}.json", f"{OLD}.txt"]
    for name in kept + gone:
        os.utime(write(f"lake/tenants/acme/data-validation/{name}", "x"), (0, 0) if name in kept else None)
    inner = write(f"lake/tenants/acme/data-validation/{OLD.replace('old', 'folder')}.txt/{OLD}.txt", "x")
    theirs = write(f"lake/tenants/beta/data-validation/{OLD}.txt", "x")
    done = cli("monitor", "--tenant", "acme", "--now", "2026-03-02T06:00:00")
    lines = [f"Deleted data validation file data-validation/{name} (Retention Policy)." for name in gone]
    assert done.err.splitlines() == lines
    assert set(report_names("acme")) & {*kept, *gone} == set(kept)
    assert theirs.exists()
    assert inner.exists()


def test_history_outlives_the_reports():
    project("reports: {retention: 12h}", acme=BAD)
    on_day(0)
    assert len(on_day(1).tenants[0].deleted) == len(report_names("acme")) == 3
    first, _ = sorted(Path("lake/tenants/acme/history").glob("*/*.json"))
    values = {each["id"]: each["value"] for each in json.loads(first.read_text())["checks"]}
    assert values["orders.total.minimum"] == 1


@pytest.fixture
def on_folder(tmp_path):
    root = tmp_path / "kept"
    return str(root), lambda: [str(path) for path in root.rglob("*")]


@pytest.fixture
def on_s3(monkeypatch):
    client, bucket = s3_bucket(monkeypatch)
    return f"s3://{bucket}/kept/", lambda: [
        f"s3://{bucket}/{each['Key']}" for each in client.list_objects_v2(Bucket=bucket)["Contents"]
    ]


@pytest.fixture
def on_gcs(monkeypatch):
    port = free_port()
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    from gcp_storage_emulator.server import create_server
    from google.cloud.storage import Client

    server = create_server("127.0.0.1", port, in_memory=True, default_bucket="reports")
    server.start()
    yield "gs://reports", lambda: [f"gs://reports/{blob.name}" for blob in Client(project=None).list_blobs("reports")]
    server.stop()


@pytest.mark.parametrize("place", ["on_folder", "on_s3", "on_gcs"])
def test_fresh_folders_that_share_only_the_reports_announce_a_failure_once(place, request, tmp_path, monkeypatch):
    location, listing = request.getfixturevalue(place)
    monkeypatch.setenv("REPORTS", location)
    results = []
    with chat_server() as chat:
        for day, data in [(0, BAD), (1, BAD), (8, GOOD)]:
            (tmp_path / "container").mkdir()
            with monkeypatch.context() as inside:
                inside.chdir(tmp_path / "container")
                project(f"reports: {{path: '${{REPORTS}}'}}\nnotify: change\nwebhook: {chat.url('json')}", acme=data)
                results.append(on_day(day).tenants[0])
                assert not Path("lake").exists()
            shutil.rmtree(tmp_path / "container")
    assert [body["status"] for _, body in chat.received] == ["failed", "passed"]
    assert [each.report in listing() for each in results] == [False, True, True]
    assert [each.warnings for each in results] == [(), (), ()]


def test_a_bucket_that_does_not_exist_is_an_error_and_the_results_still_show(monkeypatch):
    s3_bucket(monkeypatch)
    project("reports: s3://no-such-bucket/x", acme=GOOD)
    store("acme", BAD)
    done = cli("monitor")
    assert done.code == 2
    assert "The report could not be written. s3://no-such-bucket/x/tenants/acme/" in done.out
    assert "FAIL  acme  orders.total.minimum" in done.out
