import errno
import json
import os
import random
import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from support import cli, write
from support.projects import Project, column, counts

from lastro.lake import bronze, disk, folders

LASTRO = [sys.executable, "-m", "lastro", "run", "t.pipeline.yaml"]
OLD, NEW = ([1, 1], 1), ([1, 2, 2], 4)  # Silver's values, and the number of rejects

# Every step of publishing ends in a sync. This dies, with no cleaning up, just before the one that is asked for.
DYING = """
import os, sys
from lastro.cli import main
left, sync = [int(sys.argv.pop(1))], os.fsync
def fsync(descriptor):
    left[0] -= 1
    os._exit(9) if left[0] < 0 else sync(descriptor)
os.fsync = fsync
main()
"""


@pytest.fixture
def project():
    project = Project([column("id"), column("n", "integer")], "source: {path: in/*.csv}\ndedupe: {key: id}")
    write("in/1.csv", "id,n\na,1\nb,1\nc,x\n")
    project.run()
    shutil.copytree("lake", "before")
    write("in/2.csv", "id,n\nb,2\nd,0\nd,2\ne,x\n")
    return project


def state(project):
    return project.values("n"), len(project.rejects())


def assert_recovers(project):
    """Gives whether the run that died had published."""
    found = state(project)
    assert found in (OLD, NEW)
    log = cli("runs", "list", "--format", "json").json
    assert [run["status"] for run in log].count("published") == 1 + (found == NEW)
    assert counts(project.run()) == (7, 3, 2, 2, 0)
    assert (state(project), cli("verify").code, list(Path("lake/work").iterdir())) == (NEW, 0, [])
    shutil.rmtree("lake")
    shutil.copytree("before", "lake")
    return found == NEW


def test_a_kill_at_every_step_of_publishing_loses_and_doubles_nothing(project):
    published = []
    for step in count():
        ended = subprocess.run([sys.executable, "-c", DYING, str(step), *LASTRO[3:]], capture_output=True, check=False)
        if ended.returncode == 0:
            break
        assert ended.returncode == 9, ended.stderr
        published.append(assert_recovers(project))
    assert published == sorted(published)
    assert set(published) == {False, True}


def test_a_kill_at_a_random_time_does_the_same(project):
    rng = random.Random(5)
    for _ in range(6):
        with subprocess.Popen(LASTRO, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not Path("lake/work/t/running.json").exists():
                time.sleep(0.002)
            time.sleep(rng.random() * 0.6)
            process.kill()
        assert_recovers(project)


@pytest.mark.parametrize(
    ("failure", "code"), [(OSError(errno.ENOSPC, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
@pytest.mark.parametrize("step", range(0, 21, 3))
def test_a_full_disk_or_ctrl_c_does_the_same(project, monkeypatch, failure, code, step):
    calls, sync = count(), os.fsync

    def failing(descriptor):
        if next(calls) >= step:
            raise failure
        sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing)
        assert cli("run", project.path).code == code
    assert_recovers(project)


def test_eight_runs_at_once_end_right(project):
    processes = [subprocess.Popen([*LASTRO, "--format", "json"], stdout=subprocess.PIPE) for _ in range(8)]
    statuses = sorted(json.loads(process.communicate()[0])["status"] for process in processes)
    assert (statuses, state(project)) == (["published", *["unchanged"] * 7], NEW)
    assert len(cli("runs", "list", "--format", "json").json) == 9


def test_a_writer_waits_and_then_gives_up_while_readers_go_on(project, monkeypatch):
    monkeypatch.setattr(folders, "_LOCK_SECONDS", 0.1)
    with folders.Lake(project.lake).locked("t"):
        assert "Another run" in project.run(code=2)["message"]
        assert (state(project), cli("runs", "list").code, project.query("select count(*) n from bronze.t")) == (
            OLD,
            0,
            [{"n": 3}],
        )


def test_data_is_synced_before_the_commit_and_the_log_after(project, monkeypatch):
    synced, sync = [], disk.sync_file

    def watching(path):
        synced.append((path.parent.name, len(list(project.lake.glob("silver/t/_delta_log/*.json")))))
        sync(path)

    monkeypatch.setattr(disk, "sync_file", watching)
    project.run()
    assert {("silver", 1), ("winners", 1), ("rejects", 1), ("manifests", 1), ("_delta_log", 2)} <= set(synced)


def test_what_a_power_cut_left_half_written_is_passed_over(project):
    subprocess.run([sys.executable, "-c", DYING, "4", *LASTRO[3:]], check=False)
    write("lake/silver/t/_delta_log/00000000000000000001.json", '{"commitInfo": {"tim')
    with Path("lake/bronze/t/journal.jsonl").open("a") as journal:
        journal.write('{"fact": "lo')
    assert counts(project.run()) == (7, 3, 2, 2, 0)
    assert cli("verify").code == 0


def test_a_file_that_changes_while_it_is_copied_is_not_taken(project, monkeypatch):
    digest = bronze.hashlib.sha256

    def growing(*data):
        if not data:
            with Path("in/2.csv").open("a") as file:
                file.write("f,3\n")
        return digest(*data)

    monkeypatch.setattr(bronze.hashlib, "sha256", growing)
    assert "changed while" in project.run(code=2)["message"]
    assert len(list(project.lake.glob("bronze/t/*.csv"))) == 1


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("bronze/t/*.csv", "no longer the bytes"), ("rejects/t/*", "damaged"), ("silver/t/*.parquet", "damaged")],
)
def test_verify_names_a_damaged_file(project, pattern, words):
    [file] = project.lake.glob(pattern)
    file.write_bytes(b"id,n\n")
    finished = cli("verify")
    assert (finished.code, file.name in finished.out, words in finished.out) == (1, True, True)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"not a database" * 99)])
def test_losing_the_index_loses_nothing(project, damage):
    before = cli("runs", "list").out
    damage(Path("lake/lastro.db"))
    assert cli("runs", "list").out == before
    assert counts(project.run()) == (7, 3, 2, 2, 0)


@pytest.mark.parametrize("pattern", ["silver/t/*.parquet", "state/t/winners/*", "silver/t"])
def test_a_lost_silver_is_made_again(project, pattern):
    [lost] = project.lake.glob(pattern)
    shutil.rmtree(lost) if lost.is_dir() else lost.unlink()
    assert (counts(project.run()), state(project)) == ((7, 3, 2, 2, 0), NEW)


def test_a_newer_format_is_refused(project):
    write("lake/lastro.json", json.dumps({"format": folders.FORMAT + 1}))
    assert "Upgrade lastro" in project.run(code=2)["message"]
    assert cli("query", "select 1").code == 2
