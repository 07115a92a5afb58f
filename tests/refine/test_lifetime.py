"""Whatever happens to a table, in whatever order, it equals a rebuild and its rows add up."""

import csv
import random
import shutil
from pathlib import Path

import pytest
from support import cli, write
from support.projects import Project, column


class Life:
    def __init__(self, rng, mode):
        self.rng, self.mode = rng, mode
        self.project = Project([column("id")])
        self.change_rules()

    def change_rules(self):
        rng = self.rng
        self.project.contract(
            [column("id", required=True), column("at", "integer"), column("v", "integer", maximum=rng.choice([6, 9]))]
        )
        dedupe = {"key": "id", "order_by": "at", "keep": rng.choice(["first", "last"]), "delete_when": "v = 0"}
        settings = {
            "source": {"mode": self.mode},
            "drop": {"one": "v = 1"},
            "guard": {"max_invalid": rng.choice(["50%", "99%"])},
        }
        self.project.pipeline(settings | ({"dedupe": dedupe} if rng.random() < 0.85 else {}))
        self.do("run")

    def deliver(self, header="id,at,v", values="0123456789x"):
        rng = self.rng
        rows = [
            f"{rng.choice('abcdef')},{rng.choice(['', *'12345'])},{rng.choice(values)}"
            for _ in range(rng.randint(1, 8))
        ]
        self.do("run", then=[write(f"{rng.choice('123')}.csv", "\n".join([header, "z,1,2", *rows, ""]))])

    def fix(self):
        if self.do("rejects", "export", then=["fix.csv"]).code == 0:
            header, *rows = csv.reader(Path("fix.csv").read_text(encoding="utf-8-sig").splitlines())
            changed = [[*row[:-1], self.rng.choice("0135x")] for row in rows if self.rng.random() < 0.7]
            write("fix.csv", "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [header, *changed]))
            self.do("rejects", "resubmit", then=["fix.csv"])

    def do(self, *words, then=()):
        finished = self.project.command(*words, then=then)
        excuses = ("nothing to load", "no earlier publication", "Nothing is published", "no lake")
        assert finished.code < 2 or any(excuse in finished.err for excuse in excuses), finished.err
        return finished

    def step(self):
        steps = {
            self.deliver: 12,
            lambda: self.deliver(header="codigo,at,v"): 1,
            lambda: self.deliver(values="x"): 1,
            self.change_rules: 2,
            self.fix: 3,
            lambda: self.do("rollback"): 3,
            lambda: self.do("runs", "retry", then=["--force"]): 1,
            lambda: self.do("runs", "discard"): 1,
            lambda: cli("vacuum", "--retention", "0"): 1,
        }
        self.rng.choices(list(steps), list(steps.values()))[0]()

    def check(self):
        project, twin = self.project, Project(None)
        rows = self.do("run").json["rows"]
        twin.lake = Path(shutil.copytree(project.lake, "twin"))
        assert twin.command("run", then=["--rebuild"]).json["rows"] == rows
        silver, rejects = project.silver(), project.rejects()
        assert (silver, rejects) == (twin.silver(), twin.rejects())
        assert (len(silver), len(rejects)) == (rows["silver"], rows["rejected"])
        assert project.query("select count(*) as n from bronze.t") == [{"n": rows["bronze"]}]
        shutil.rmtree("twin")


@pytest.mark.parametrize(("seed", "mode"), list(enumerate(["append", "append", "append", "replace", "snapshot"])))
def test_silver_and_rejects_always_equal_a_rebuild(seed, mode, monkeypatch):
    monkeypatch.setattr("lastro.refine.draft.SMALL_PARTS", 4)
    monkeypatch.setattr("lastro.refine.draft.PART_ROWS", 7)
    life = Life(random.Random(seed), mode)
    life.deliver(values="2345")
    for _ in range(12):
        life.step()
        life.check()
    assert cli("verify").code == 0
