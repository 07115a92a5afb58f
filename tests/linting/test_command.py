import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, cli, write
from support.contracts import column_text

import lastro

GOOD = column_text("logicalType: integer")
WARNED = GOOD.replace("1.0.0", "first")
BAD = column_text("logicalType: integer\nrequird: true")


@pytest.mark.parametrize(
    ("text", "flags", "status", "code"),
    [
        (GOOD, ["--strict"], "passed", 0),
        (GOOD.replace("Owner", "Analyst"), ["--strict"], "passed", 0),
        (WARNED, [], "warned", 0),
        (WARNED, ["--strict"], "failed", 1),
        (BAD, [], "failed", 1),
    ],
)
def test_status_and_exit_code(text, flags, status, code):
    done = cli("lint", write("a.yaml", text), *flags, "--format", "json")
    assert (done.json["status"], done.code, done.err) == (status, code, "")


def test_text_and_json():
    message = "Unknown key `requird`. Did you mean `required`?"
    assert cli("lint", write("a.yaml", BAD)).out.splitlines() == [
        f"a.yaml:6: error: {message} [unknown-key]",
        "",
        "failed  1 file: 1 error, 0 warnings, 0 hints.",
    ]
    assert cli("lint", "a.yaml", "--format", "json").json["findings"] == [
        {"rule": "unknown-key", "severity": "error", "file": "a.yaml", "line": 6, "message": message}
    ]


def test_the_ci_formats():
    write("bad.yaml", BAD), write("good.yaml", GOOD), write("warned.yaml", WARNED)
    done = {name: cli("lint", ".", "--strict", "--format", name) for name in ("github", "junit", "markdown", "sarif")}
    assert {each.code for each in done.values()} == {1}
    assert done["github"].out.startswith("::error file=bad.yaml,line=6,title=unknown-key::Unknown key")
    suites = ElementTree.fromstring(done["junit"].out)
    assert {suite.get("name"): suite.get("failures") for suite in suites} == {
        "bad.yaml": "1",
        "good.yaml": "0",
        "warned.yaml": "1",
    }
    assert "| error | `bad.yaml:6` | `unknown-key` | Unknown key `requird`." in done["markdown"].out
    assert [each["ruleId"] for each in done["sarif"].json["runs"][0]["results"]] == [
        "unknown-key",
        "version-not-semver",
    ]


def test_a_key_cannot_forge_a_line():
    out = cli("lint", write("a.yaml", column_text('"x\\n::error::\\e[2J": 1'))).out
    assert len(out.splitlines()) == 3
    assert "\x1b" not in out


def test_a_folder_gives_its_contracts_and_pipelines_and_nothing_else():
    ours = {
        "repo/broken.yaml": "kind: DataContract\n  id: [",
        "repo/empty.odcs.yaml": "",
        "repo/load.yml": "contract: sales/a.yaml",
        "repo/sales/a.yaml": GOOD,
        "repo/sales/b.json": json.dumps({"kind": "DataContract"}),
    }
    others = {
        "repo/deployment.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {}",
        "repo/dbt.yml": "models:\n- name: a\n  config:\n    contract: {enforced: true}",
        "repo/chart.yaml": "name: {{ .Name }}",
        "repo/rows.json": '[{"kind": "DataContract"}]',
        "repo/.venv/a.odcs.yaml": BAD,
    }
    for name, text in (ours | others).items():
        write(name, text)
    assert sorted(map(Path, lastro.lint("repo", "repo/sales/a.yaml").files)) == sorted(map(Path, ours))


@pytest.mark.parametrize(("path", "words"), [("gone.yaml", "no file gone.yaml"), (".", "no contract or pipeline")])
def test_nothing_to_check_is_not_a_pass(path, words):
    done = cli("lint", path, "--format", "json")
    assert (done.code, done.json["status"], done.json["findings"]) == (2, "error", [])
    assert words in done.err


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        ("contract: gone.yaml", [("invalid-pipeline", 1)], "no file gone.yaml"),
        ("contract: a.pipeline.yaml", [("invalid-pipeline", 1)], "not a data contract"),
        (
            "contract: a.yaml\nsource:\n  mode: apend\ndedupe:\n  kee: total\nguard: {max_invalid: few}",
            [("invalid-pipeline", 3), ("invalid-pipeline", 5), ("invalid-pipeline", 6)],
            "`max_invalid` must be",
        ),
        ("contract: a.yaml\ntable: order", [("invalid-pipeline", 2)], "Did you mean `orders`?"),
        ("contrat: a.yaml", [("invalid-pipeline", 1)], "Did you mean `contract`?"),
        ("contract: a.yaml\ndedup: {key: total}", [("invalid-pipeline", 2)], "Did you mean `dedupe`?"),
        ("contract: a.yaml\ncolumns:\n  totl: {default: 0}", [("invalid-pipeline", 3)], "Did you mean `total`?"),
        (
            "contract: a.yaml\ndrop:\n  a: total >\n  b: random() > 0",
            [("invalid-expression", 3), ("invalid-expression", 4)],
            "random",
        ),
    ],
)
def test_mistakes_in_a_pipeline(text, expected, words):
    write("a.yaml", GOOD)
    findings = lastro.lint(write("a.pipeline.yaml", text)).findings
    assert [(each.rule, each.line) for each in findings] == expected
    assert words in str(findings[-1].message)


@pytest.mark.parametrize("text", [BAD, "a: [", column_text("required: maybe")])
def test_a_pipelines_contract_is_checked_with_it_and_only_once(text):
    write("a.yaml", text)
    pipeline = write("loads/a.pipeline.yaml", "contract: ../a.yaml")
    for paths in ([pipeline], [pipeline, "a.yaml"]):
        assert [each.file for each in lastro.lint(*paths).findings] == ["a.yaml"]


def test_the_example_passes_and_no_engine_is_loaded():
    script = "import sys\nfrom lastro.cli import main\ntry: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    arguments = [sys.executable, "-c", script, "lint", "--strict", ROOT / "examples/aurora"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    modules = set(done.stderr.split())
    assert "lastro.pipeline.recipe" in modules
    assert not modules & {"duckdb", "pyarrow", "numpy", "deltalake", "pydantic", "psycopg", "pandas"}
