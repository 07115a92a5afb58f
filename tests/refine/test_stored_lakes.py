"""A lake of each released format opens whole, far from where it was made. Never regenerate one: add the next."""

import shutil

import pytest
from support import ROOT, cli
from support.projects import Project, counts

from lastro.lake.folders import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_lake_opens_and_goes_on(version):
    shutil.copytree(ROOT / "tests" / "data" / f"lake-format-{version}", ".", dirs_exist_ok=True)
    project = Project(None, name="vendas")
    assert cli("verify").code == 0
    assert project.values("pedido_id") == ["P-1001", "P-1003", "P-1006", "P-2001"]
    assert [reject["id"] for reject in project.rejects() if reject["dismissed"]] == ["vendas:L1-6"]
    assert len(cli("runs", "list", "--format", "json").json) == 6
    pending = cli("runs", "list", "--pending", "--format", "json").json
    assert [(each["load"], each["rolled_back"]) for each in pending] == [(3, True), (4, False)]

    assert cli("runs", "discard", "vendas", "--load", "4").code == 0
    assert (project.run()["status"], counts(project.run("--rebuild"))) == ("unchanged", (9, 4, 2, 2, 1))
    assert counts(project.command("runs", "retry").json) == (10, 5, 2, 2, 1)
