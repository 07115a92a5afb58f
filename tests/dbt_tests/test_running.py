"""Real dbt on the projects that people write, and on their mistakes. Each start takes seconds, so each tests much."""

import json
from pathlib import Path

from support import contents, write
from support.dbt_projects import duckdb_file, run, run_once, verdicts

from lastro.monitoring.dbt_tests import DbtTests

CLOCK = """
    create table devices as select * from (values (1), (2)) v(id);
    create table punches as select * from (values (1, 1, 'in'), (2, 9, 'in'), (2, 9, null), (2, 1, 'x'))
        v(id, device, way);
"""


def test_a_bare_project_with_every_kind_of_test(monkeypatch):
    write(
        "project/models/sources.yml",
        """
        version: 2
        sources:
          - name: clock
            tables:
              - name: devices
                columns:
                  - {name: id, tests: [{unique: {name: overridden}}]}
              - name: punches
                columns:
                  - name: way
                    tests:
                      - not_null: {name: fused}
                      - not_null: {name: tolerated, config: {error_if: ">1", warn_if: ">1"}}
                      - not_null: {name: own_count, config: {fail_calc: "count(*) * 7"}}
                      - not_null: {name: switched_off, config: {enabled: false}}
                      - accepted_values: {name: "with_jinja[1]", values: ["{{ 'i' ~ 'n' }}"]}
                  - {name: device, tests: [{known_device: {name: custom, config: {severity: warn}}}]}
                  - {name: gone, tests: [{not_null: {name: no_column}}]}
        """,
    )
    write(
        "project/tests/generic/own.sql",
        """
        {% test known_device(model, column_name) %}
        select * from {{ model }} where {{ column_name }} not in (select id from {{ source('clock', 'devices') }})
        {% endtest %}
        {% test unique(model, column_name) %} select * from {{ model }} {% endtest %}
        """,
    )
    write("project/tests/singular.sql", "select * from {{ target.schema }}.punches where id < 0")
    write("project/tests/broken.sql", "selec 1")
    settings = duckdb_file("a b.duckdb", f"create schema acme; use acme; {CLOCK}") | {"schema": "acme"}
    monkeypatch.setenv("DBT_WARN_ERROR", "true")
    before, database = contents("project"), Path("a b.duckdb").read_bytes()

    outcome = run_once("project", settings)

    assert verdicts(outcome) == {
        "fused": ("failed", 1),
        "tolerated": ("passed", 0),
        "own_count": ("failed", 7),
        "with_jinja[1]": ("failed", 1),
        "overridden": ("failed", 2),
        "custom": ("warned", 2),
        "singular": ("passed", 0),
        "broken": ("error", None),
        "no_column": ("error", None),
    }
    checks = {check.id: check for check in outcome.checks}
    assert "gone" in checks["no_column"].message
    assert (checks["custom"].table, checks["custom"].column) == ("punches", "device")
    assert checks["broken"].location.path == str(Path("project/tests/broken.sql"))
    assert (outcome.queries, outcome.saved, outcome.deps) == (8, 1, None)
    assert "TOTAL=7" in outcome.output
    assert (contents("project"), Path("a b.duckdb").read_bytes()) == (before, database)


def test_a_compile_error_is_an_error_whatever_an_older_run_left():
    write("project/tests/late.sql", "select * from {{ ref('nowhere') }")
    passed = {"args": {"which": "test"}, "results": [{"unique_id": "test.data_validation.late", "status": "pass"}]}
    write("project/target/run_results.json", json.dumps(passed))
    settings = duckdb_file("a.duckdb")

    with DbtTests(Path("project")) as tests:
        first, second = run(tests, settings), run(tests, settings, "beta")

    [check] = first.checks
    assert check.status == "error"
    assert "late.sql" in check.message
    assert second == first


def test_tests_that_depend_on_the_tenant_are_parsed_for_each():
    write("project/dbt_project.yml", "name: clock\nprofile: theirs\nmodel-paths: [checks]\n")
    write("project/checks/punches.sql", "select 1")
    write(
        "project/checks/punches.yml",
        """
        version: 2
        models:
          - name: punches
            columns:
              - name: way
                tests:
                  - not_null: {name: way, config: {enabled: "{{ (target.database == 'acme') | as_bool }}"}}
        """,
    )
    with DbtTests(Path("project"), cache=Path("cache")) as tests:
        acme, beta = (run(tests, duckdb_file(f"{name}.duckdb", CLOCK), name) for name in ("acme", "beta"))

    assert verdicts(acme) == {"way": ("failed", 1)}
    assert [(check.status, check.wording.id) for check in beta.checks] == [("error", "dbt_tests.no_tests")]


def test_a_declared_package_is_installed_once_and_one_of_the_images_needs_no_declaring(monkeypatch):
    for folder, name in (("ours", "house"), ("image/utils", "dbt_utils")):
        write(f"{folder}/dbt_project.yml", f"name: {name}\n")
        write(f"{folder}/macros/all.sql", "{% test every_row(model) %} select * from {{ model }} {% endtest %}")
    write("project/packages.yml", "packages:\n  - local: ../ours\n")
    write(
        "project/models/sources.yml",
        """
        version: 2
        sources:
          - {name: clock, tables: [{name: devices, tests: [house.every_row, dbt_utils.every_row]}]}
        """,
    )
    monkeypatch.setenv("LASTRO_DBT_PACKAGES", "image")
    settings, before = duckdb_file("a.duckdb", CLOCK), contents("project")

    first = run_once("project", settings, cache=Path("cache"))
    second = run_once("project", settings, cache=Path("cache"))

    assert {(check.kind, check.failed_rows) for check in first.checks} == {
        ("house.every_row", 2),
        ("dbt_utils.every_row", 2),
    }
    assert "Installing" in first.deps
    assert first.deps in first.output
    assert (second.checks, second.deps) == (first.checks, first.deps)
    assert second.output.count("Running with dbt") == 1
    assert contents("project") == before


def test_hooks_stored_failures_and_a_default_selector_work_as_in_dbt():
    write("project/dbt_project.yml", "name: clock\non-run-start: create view late as select * from punches\n")
    write("project/selectors.yml", "selectors: [{name: daily, default: true, definition: 'tag:daily'}]")
    write(
        "project/models/sources.yml",
        """
        version: 2
        sources:
          - name: main
            tables:
              - name: late
                columns:
                  - name: way
                    tests:
                      - not_null: {name: daily, config: {tags: [daily], store_failures: true}}
                      - unique: {name: weekly}
        """,
    )
    outcome = run_once("project", duckdb_file("a.duckdb", CLOCK))
    assert verdicts(outcome) == {"daily": ("failed", 1), "weekly": ("skipped", None)}
