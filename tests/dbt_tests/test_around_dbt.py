"""What lastro gives dbt and makes of its answers, with a small program in dbt's place to bring each case about."""

import json
import sys
from pathlib import Path

import pytest
from support import write
from support.dbt_projects import duckdb_file, run, run_once, verdicts

from lastro.dbt.project import Project
from lastro.monitoring.dbt_tests import DbtTests

STAND_IN = """
import json, os, pathlib, sys, time
command, target = sys.argv[1], pathlib.Path(os.environ["DBT_TARGET_PATH"])
files = {path.name: path.read_text() for path in pathlib.Path().glob("*.yml")}
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps({"command": command, "files": files, "variables": dict(os.environ)}), file=calls)
print("did", command)
target.mkdir(exist_ok=True)
def results(which, status):
    entry = {"unique_id": "test.p.one", "status": status, "failures": 0}
    (target / "run_results.json").write_text(json.dumps({"args": {"which": which}, "results": [entry]}))
if command == "parse":
    test = {"unique_id": "test.p.one", "name": "one", "resource_type": "test", "config": {}, "depends_on": {},
            "fqn": ["p", "one"], "original_file_path": "tests/one.sql"}
    (target / "manifest.json").write_text(json.dumps({"nodes": {"test.p.one": test}, "sources": {}, "macros": {}}))
"""
INSTALLS = """
if command == "deps":
    pathlib.Path("dbt_packages/dbt_utils").mkdir(parents=True)
    pathlib.Path("dbt_packages/dbt_utils/dbt_project.yml").write_text("name: dbt_utils")
"""
PASSES = "\nif command == 'test': results('test', 'pass')"


@pytest.fixture
def dbt(tmp_path, monkeypatch):
    """Takes what the program does besides parsing, and gives a function that lists its calls."""
    write("project/tests/one.sql", "select 1")
    monkeypatch.setenv("CALLS", str(write(tmp_path / "calls", "")))

    def install(behaviour=PASSES):
        program = write(tmp_path / "dbt", f"#!{sys.executable}{STAND_IN}{behaviour}")
        program.chmod(0o755)
        monkeypatch.setenv("LASTRO_DBT_EXECUTABLE", str(program))
        return lambda key="command": [json.loads(line)[key] for line in Path("calls").read_text().splitlines()]

    return install


@pytest.fixture
def tenant():
    return duckdb_file("a.duckdb")


def profile(calls):
    return json.loads(calls("files")[-1]["profiles.yml"])["lastro"]["outputs"]["lastro"]


@pytest.mark.parametrize(
    "behaviour",
    ["results('generate', 'success')", "results('build', 'pass')", "results('test', 'skipped')", "sys.exit(2)", "pass"],
)
def test_only_a_pass_from_dbt_test_is_a_pass(dbt, tenant, behaviour):
    dbt(f"if command == 'test': {behaviour}")
    assert verdicts(run_once("project", tenant)) == {"one": ("error", None)}


def test_one_tenants_results_are_not_the_nexts(dbt, tenant):
    dbt("if command == 'test': results('test', 'pass') if os.environ['LASTRO_TENANT'] == 'acme' else sys.exit(2)")
    with DbtTests(Path("project")) as tests:
        assert [run(tests, tenant, name).checks[0].status for name in ("acme", "beta")] == ["passed", "error"]


def test_a_tenant_out_of_time_spoils_nothing_for_the_next(dbt, tenant, monkeypatch):
    dbt(f"time.sleep(float(os.environ['NAP'])){PASSES}")
    with DbtTests(Path("project")) as tests:
        monkeypatch.setenv("NAP", "600")
        assert [check.wording.id for check in run(tests, tenant, timeout=0.3).checks] == ["dbt_tests.out_of_time"]
        monkeypatch.setenv("NAP", "0")
        assert verdicts(run(tests, tenant)) == {"one": ("passed", 0)}


def test_bigquery_gets_batch_priority_and_its_cap_and_dbt_sends_no_telemetry(dbt, monkeypatch):
    monkeypatch.setenv("DBT_SEND_ANONYMOUS_USAGE_STATS", "true")
    calls = dbt()
    run_once("project", {"type": "bigquery", "project": "loja", "dataset": "acme", "maximum_bytes_billed": 10**9})
    assert profile(calls) == {
        "type": "bigquery",
        "method": "oauth",
        "project": "loja",
        "schema": "acme",
        "threads": 4,
        "priority": "batch",
        "maximum_bytes_billed": 10**9,
    }
    assert {(each["DO_NOT_TRACK"], each["DBT_SEND_ANONYMOUS_USAGE_STATS"]) for each in calls("variables")} == {
        ("1", "false")
    }


def test_no_secret_is_in_the_profile_or_the_outcome(dbt, monkeypatch):
    monkeypatch.setenv("DB_USER", "hidden-user")
    calls = dbt("if command == 'test': print(*[v for k, v in os.environ.items() if '_PROFILE_' in k]); sys.exit(2)")
    outcome = run_once(
        "project", {"type": "postgres", "host": "127.0.0.1", "user": "${DB_USER}", "password": "hidden-word"}
    )
    assert calls("variables")[-1]["DBT_ENV_SECRET_LASTRO_PROFILE_PASSWORD"] == "hidden-word"
    assert "${DB_USER}" in outcome.output
    assert "hidden-" not in repr(outcome) + repr(calls("files"))


def test_the_cached_parse_serves_until_the_project_changes_or_reads_the_environment(dbt, tenant):
    calls = dbt()

    def parses():
        assert verdicts(run_once("project", tenant, cache=Path("cache"))) == {"one": ("passed", 0)}
        return calls().count("parse")

    assert [parses(), parses()] == [1, 1]
    next(Path("cache/suites").iterdir()).write_text("{")
    assert parses() == 2
    write("project/tests/one.sql", "select 2")
    assert [parses(), parses()] == [3, 3]
    write("project/tests/one.sql", "select {{ env_var('N') }}")
    assert [parses(), parses()] == [4, 5]


def test_an_undeclared_package_is_installed_once_and_only_when_used(dbt, tenant):
    calls = dbt(INSTALLS + PASSES)
    write("project/models/notes.yml", "# dbt_utils.recency would suit\n")
    assert run_once("project", tenant, cache=Path("cache")).deps is None
    write("project/tests/one.sql", "select {{ dbt_utils.star() }}")
    assert [run_once("project", tenant, cache=Path("cache")).deps for _ in range(2)] == ["did deps\n"] * 2
    [asked] = [files for command, files in zip(calls(), calls("files"), strict=True) if command == "deps"]
    assert [each["package"] for each in json.loads(asked["packages.yml"])["packages"]] == ["dbt-labs/dbt_utils"]


def test_packages_and_deps_from_build_time_are_kept(dbt, tenant):
    calls = dbt()
    write("project/packages.yml", "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]")
    write("project/dbt_packages/dbt_utils/dbt_project.yml", "name: dbt_utils")
    write("project/deps.txt", "Installed at build time")
    assert run_once("project", tenant).deps == "Installed at build time"
    assert calls() == ["parse", "test"]


def test_a_failed_install_is_an_error_with_its_output_and_is_tried_again_next_pass(dbt, tenant):
    calls = dbt("print('cannot clone https://me:token@git.example/x'); sys.exit(2)")
    write("project/packages.yml", "packages: [{git: somewhere}]")
    for _ in range(2):
        outcome = run_once("project", tenant, cache=Path("cache"))
        assert verdicts(outcome) == {"dbt": ("error", None)}
        assert "cannot clone" in outcome.deps
        assert "token" not in repr(outcome)
    assert calls() == ["deps", "deps"]


@pytest.mark.parametrize(
    ("project", "settings", "reason"),
    [
        ("absent", {"type": "duckdb", "database": "a.duckdb"}, "dbt_tests.no_project"),
        ("project", {"type": "duckdb", "database": "absent.duckdb"}, "file.missing"),
        ("project", {"type": "local", "path": "."}, "dbt_tests.unknown_server"),
        ("project", {"type": "postgres", "port": "many"}, "dbt_tests.not_a_number"),
        ("project", {"type": "bigquery", "project": "loja"}, "server.missing_setting"),
    ],
)
def test_a_mistake_is_an_error_check_before_dbt_starts(dbt, project, settings, reason):
    calls = dbt()
    assert [(check.status, check.wording.id) for check in run_once(project, settings).checks] == [("error", reason)]
    assert calls() == []


@pytest.mark.parametrize(
    ("text", "depends"),
    [
        ("select * from {{ target.schema }}.t join target using (id)", False),
        ("{% if target.type == 'duckdb' %} 1 {% endif %} {# target.schema | upper #}", False),
        ("{{ config(enabled=target.schema != 'beta') }}", True),
        ("{{ target.schema | upper }}", True),
        ("{{ config(enabled=this.schema != 'beta') }}", True),
        ("{% set t = target %}", True),
        ("{{ env_var('LASTRO_TENANT') }}", True),
    ],
)
def test_what_makes_a_project_depend_on_the_tenant(text, depends):
    write("project/tests/one.sql", text)
    assert Project.read(Path("project")).depends_on_tenant == depends


def test_only_a_bare_projects_sources_without_a_schema_get_the_tenants():
    text = "sources:\n- name: a\n  tables: [{name: yes}]\n- {name: b}\n- {name: c, schema: raw}\n"
    write("project/models/s.yml", text)
    assert Project.read(Path("project")).files["models/s.yml"].decode() == (
        'sources:\n- schema: "{{ target.schema }}"\n  name: a\n  tables: [{name: yes}]\n'
        '- {schema: "{{ target.schema }}", name: b}\n- {name: c, schema: raw}\n'
    )
    write("project/dbt_project.yml", "name: own")
    assert Project.read(Path("project")).files["models/s.yml"].decode() == text
