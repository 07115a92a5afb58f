"""The GitHub Action, the pre-commit hooks and the GitLab job, each run as far as it can be outside its service."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, write
from support.changes import VALOR, commit, document, git, save

from lastro.contract.yaml_loader import load_document

PROGRAMS = Path(sys.executable).parent


def run(*command, cwd=".", **variables):
    if shutil.which(command[0]) is None:
        pytest.skip(f"needs {command[0]}")
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", **variables}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)


def pull_request(folder):
    """The base of a branch that removes a column."""
    save(f"{folder}/contracts/a b.odcs.json", document(VALOR))
    base = commit(cwd=folder)
    git("switch", "-c", "monday", cwd=folder)
    save(f"{folder}/contracts/a b.odcs.json", document())
    commit(cwd=folder)
    return base


def test_actionlint_accepts_the_example_and_knows_the_actions_inputs():
    workflow = (ROOT / "examples/ci/github-workflow.yml").read_text().replace("OWNER/lastro@REF", "./")
    shutil.copy(ROOT / "action.yml", "action.yml")
    git("init")
    write(".github/workflows/contracts.yml", workflow)
    done = run("actionlint")
    assert done.returncode == 0, done.stdout
    write(".github/workflows/contracts.yml", workflow.replace("producer:", "prodcer:"))
    assert "prodcer" in run("actionlint").stdout


@pytest.mark.parametrize("against", [None, "origin/main"])
def test_the_actions_script_fetches_the_base_annotates_and_fails(tmp_path, against):
    base = pull_request("origin")
    git("clone", "--depth=1", (tmp_path / "origin").as_uri(), "clone")
    (tmp_path / "lastro").symlink_to(PROGRAMS.parent)
    step = load_document(ROOT / "action.yml").plain()["runs"]["steps"][-1]
    inputs = dict.fromkeys(step["env"], "") | {"AGAINST": against or base, "PATHS": "contracts/a b.odcs.json\n"}
    files = {name: str(tmp_path / name) for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    done = run("bash", "-eo", "pipefail", "-c", step["run"], cwd="clone", RUNNER_TEMP=str(tmp_path), **inputs, **files)
    assert (done.returncode, done.stdout[:36]) == (1, "::error file=contracts/a b.odcs.json"), done.stderr
    assert "Stop reading `vendas.valor`" in Path("GITHUB_STEP_SUMMARY").read_text()


def test_the_gitlab_job_reports_and_fails():
    base = pull_request(".")
    script = load_document(ROOT / "examples/ci/gitlab-ci.yml").plain()["data-contracts"]["script"]
    assert run("bash", "-ec", "\n".join(script), CI_MERGE_REQUEST_DIFF_BASE_SHA=base).returncode == 1
    assert ElementTree.parse("lastro.xml").getroot().get("failures") == "1"


def test_pre_commit_stops_the_deletion_of_a_contract(tmp_path):
    pytest.importorskip("pre_commit")
    write("hooks/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_bytes())
    # `system` takes the lastro under test, where the hook would install its own.
    hooks = [{"id": name, "language": "system"} for name in ("lastro-diff", "lastro-lint")]
    repository = {"repo": str(tmp_path / "hooks"), "rev": commit(cwd="hooks"), "hooks": hooks}
    save("shop/.pre-commit-config.yaml", {"repos": [repository]})
    save("shop/c.odcs.json", document(VALOR))
    commit(cwd="shop")
    command, home = (sys.executable, "-m", "pre_commit", "run"), {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    assert run(*command, "--all-files", cwd="shop", **home).stdout.count("Passed") == 2
    git("rm", "c.odcs.json", cwd="shop")
    done = run(*command, cwd="shop", **home)
    assert (done.returncode, "contract-removed" in done.stdout) == (1, True)
