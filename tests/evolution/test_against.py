import subprocess
import sys
from pathlib import Path

import pytest
from support import cli, write
from support.changes import TODAY, VALOR, commit, document, git, levels, line_with, rules, save
from support.checking import column
from support.contracts import dcs_text
from support.producers import dbt

import lastro
from lastro.report.diff import as_entries

FILE = "contracts/vendas.odcs.yaml"
CONTRACT = """\
apiVersion: v3.1.0
kind: DataContract
id: vendas
version: 1.0.0
status: active
schema:
  - name: vendas
    properties:
      - name: id
        logicalType: string
      - name: valor
        logicalType: number
"""


def only_finding(*arguments):
    done = cli("diff", *arguments, "--format", "json")
    [change] = done.json["changes"]
    return done.code, change["rule"], change["response"], Path(change["file"]).as_posix(), change["line"]


def test_the_rename_in_the_contract():
    write(FILE, CONTRACT)
    commit()
    write(FILE, CONTRACT.replace("valor", "valor_total"))
    assert only_finding("--against", "main") == (1, "column-renamed", "block", FILE, 11)


def test_the_rename_in_a_migration():
    write(FILE, CONTRACT)
    write("migrations/001.sql", "CREATE TABLE vendas (id text, valor numeric(12,2));")
    commit()
    assert cli("diff", "contracts", "--producer", "migrations", "--format", "json").json["changes"] == []
    write("migrations/002.sql", "-- Monday\nALTER TABLE vendas RENAME COLUMN valor TO valor_total;")
    for more in ((), ("--against", "main")):
        found = only_finding("contracts", "--producer", "migrations", *more)
        assert found == (1, "column-renamed", "block", "migrations/002.sql", 2)


def test_the_rename_in_a_dbt_model():
    pytest.importorskip("dbt.adapters.duckdb")
    write(FILE, CONTRACT)
    write("shop/dbt_project.yml", "{name: shop, profile: shop}")
    write("shop/profiles.yml", "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}")
    write("shop/models/bruto.sql", "select 'a' as id, 1.5 as valor")
    write("shop/models/receita.sql", "select sum(v.valor) as total from {{ ref('vendas') }} as v")
    model = write("shop/models/vendas.sql", "select\n  id,\n  valor\nfrom {{ ref('bruto') }}")
    commit()
    write(model, model.read_text().replace("valor", "valor as valor_total"))
    dbt("shop", "compile")
    found = only_finding("contracts", "--producer", "shop")
    assert found == (1, "column-renamed", "block", "shop/models/vendas.sql", 3)
    [change] = lastro.diff("contracts", producer="shop", dbt_manifest="shop/target/manifest.json").changes
    assert [(each.kind, each.name, each.column) for each in change.consumers] == [("model", "receita", "total")]


def test_an_optional_column_with_a_minor_bump_passes():
    write(FILE, CONTRACT)
    commit()
    write(FILE, CONTRACT.replace("1.0.0", "1.1.0") + "      - name: cupom\n")
    assert only_finding("--against", "main", "contracts") == (0, "column-added", "notice", FILE, 13)


def test_added_moved_and_deleted_files(monkeypatch):
    for name in ("moved", "deleted", "same"):
        save(f"a/{name} ç.json", document(VALOR, id=name))
    save("a/ended.json", document(id="ended", **levels(endOfLife="2026-06-01")))
    write("a/deploy.yaml", "{apiVersion: v2.1, kind: Pod, metadata: {name: x}}")
    write(".gitignore", "build/")
    commit()
    for name in ("moved ç.json", "deleted ç.json", "ended.json", "deploy.yaml"):
        Path("a", name).unlink()
    save("b/elsewhere.json", document(id="moved"))
    save("a/new.json", document(id="new"))
    save("a/build/copy.json", document(id="ignored"))
    monkeypatch.chdir("a")
    assert {(c.contract, c.rule, c.response) for c in lastro.diff(against="HEAD", today=TODAY).changes} == {
        ("moved", "contract-moved", "notice"),
        ("moved", "column-removed", "block"),
        ("deleted", "contract-removed", "block"),
        ("ended", "contract-retired", "notice"),
        ("new", "contract-added", "notice"),
    }
    assert rules(lastro.diff("deleted ç.json", against="HEAD")) == ["contract-removed"]


@pytest.mark.parametrize(("v1", "v2"), [("c.json", "c.v2.json"), ("c.v1.json", "c.json")])
def test_a_new_major_beside_the_old_one(v1, v2):
    critical = VALOR | {"criticalDataElement": True}
    save("c.json", document(critical))
    commit()
    save(v1, document(critical))
    save(v2, document(critical | {"name": "total"}, version="2.0.0"))
    assert lastro.diff(against="HEAD", today=TODAY).status == "failed"
    save(v1, document(critical, version="1.1.0", **levels(endOfSupport="2026-12-31")))
    result = lastro.diff(against="HEAD", today=TODAY)
    assert (result.status, str(result.changes[0].deadline)) == ("warned", "2026-12-31")


def test_a_linked_file_is_read_as_it_was_at_the_ref():
    write("c.yaml", dcs_text("models: {t: {fields: {a: {$ref: 'shared/types.yaml#/a'}}}}"))
    write("shared/types.yaml", "{a: {$ref: '#/b'}, b: {type: long}}")
    commit()
    assert lastro.diff(against="HEAD").changes == ()
    write("shared/types.yaml", "{a: {$ref: '#/b'}, b: {type: int}}")
    assert rules(lastro.diff(against="HEAD")) == ["type-narrowed"]


def test_a_transitive_mode_follows_the_file_through_a_move():
    save("first.json", document(column("a", "string")))
    commit()
    git("mv", "first.json", "c.json")
    commit()
    save("c.json", document(version="1.1.0"))
    commit()
    save("c.json", document(column("a", "integer"), version="1.2.0"))
    assert lastro.diff(against="HEAD", mode="backward").status == "passed"
    change = lastro.diff(against="HEAD", mode="backward_transitive").changes[0]
    assert (change.rule, change.response, change.line) == ("type-changed", "block", line_with("c.json", "integer"))
    assert "1.0.0" in str(change.message)


def test_a_shallow_clone_says_what_to_do():
    for name in "ab":
        save("origin/c.json", document(name=name))
        commit(cwd="origin")
    git("clone", "--depth=1", Path("origin").resolve().as_uri(), "clone")
    save("clone/c.json", document(name="c"))
    for more in (("HEAD~1",), ("HEAD", "--mode", "full_transitive")):
        done = cli("diff", "clone", "--against", *more)
        assert (done.code, "fetch-depth: 0" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--against", "mian"], "git fetch"),
        (["--against=--all"], "git fetch"),
        (["--against", "HEAD", "nowhere"], "no file nowhere"),
        (["--against", "HEAD", "docs"], "no contract"),
        (["--against", "HEAD", "--mode", "backwards"], "`backward`"),
        (["--against", "HEAD", "broken"], "b.odcs.yaml"),
        ([FILE], "OLD NEW"),
        ([FILE, "docs"], "both be files"),
        ([FILE, FILE, "--dbt-manifest", "none.json"], "no file none.json"),
    ],
)
def test_what_cannot_be_compared_is_exit_2(arguments, words):
    write(FILE, CONTRACT)
    write("docs/site.yaml", "title: Shop")
    commit()
    write("broken/b.odcs.yaml", "schema: [" if "broken" in arguments else CONTRACT)
    done = cli("diff", *arguments, "--format", "json")
    assert (done.code, done.json["status"], done.json["changes"]) == (2, "error", [])
    assert words in done.err


def test_git_is_called_as_often_for_many_contracts_as_for_few(monkeypatch):
    calls, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda command, **options: calls.append(command) or run(command, **options))
    counts = []
    for size in (5, 50):
        for number in range(size):
            save(f"{number}.json", document(VALOR, id=str(number)))
        commit()
        for number in range(size):
            save(f"{number}.json", document(id=str(number)))
        calls.clear()
        assert len(lastro.diff(against="HEAD").changes) == size
        counts.append(len(calls))
    assert counts == [5, 5]


def test_two_files_load_no_engine():
    script = (
        "import sys, lastro; assert lastro.diff('a.json', 'b.json').exit_code == 1; import lastro.cli.commands.diff; "
        "print(*[m for m in sys.modules if m.startswith(('duckdb', 'pyarrow', 'psycopg', 'deltalake', 'lastro.eng'))])"
    )
    save("a.json", document(VALOR))
    save("b.json", document())
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""


def test_an_annotation_is_placed_from_the_root_of_the_repository(monkeypatch):
    write(FILE, CONTRACT)
    commit()
    write(FILE, CONTRACT.replace("valor", "valor_total"))
    monkeypatch.chdir("contracts")
    [entry] = as_entries(lastro.diff(against="main"))
    assert entry.file == FILE
