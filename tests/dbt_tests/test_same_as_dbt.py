"""Fused tests against dbt itself, on seeded random data."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import write
from support.dbt_projects import duckdb_file, random_sources, random_tables, run, run_once, verdicts
from support.servers import POSTGRES_PASSWORD, postgres_schema

from lastro.monitoring.dbt_tests import DbtTests


def test_a_hundred_tests_on_duckdb_for_many_tenants_with_one_parse():
    write("project/models/sources.yml", random_sources(1, tables=5, rounds=5))
    tenants = [duckdb_file(f"t{seed}.duckdb", random_tables(seed, [60, 25, 8, 1, 0])) for seed in range(3)]
    with DbtTests(Path("project"), cache=Path("cache")) as tests, ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda settings: run(tests, settings), tenants * 4))
    alone = run_once("project", tenants[0], fuse=False, cache=Path("cache"))

    assert verdicts(outcomes[0]) == verdicts(alone)
    assert {check.status for check in alone.checks} == {"passed", "warned", "failed"}
    assert (alone.queries, alone.saved) == (100, 0)
    assert {(outcome.queries, outcome.saved) for outcome in outcomes} == {(10, 90)}
    assert [verdicts(outcome) for outcome in outcomes] == [verdicts(outcome) for outcome in outcomes[:3]] * 4
    assert verdicts(outcomes[0]) != verdicts(outcomes[1]) != verdicts(outcomes[2])
    # dbt stamps each line with the time, so equal output is one run's.
    assert len({outcome.output for outcome in outcomes}) == 1
    assert outcomes[0].output.count("Running with dbt") == 1

    next_pass = run_once("project", tenants[1], cache=Path("cache"))
    assert (verdicts(next_pass), next_pass.output) == (verdicts(outcomes[1]), "")

    endless = "alter table t0 rename to few; create view t0 as select few.* from few, range(1000000000000000)"
    with DbtTests(Path("project"), cache=Path("cache")) as tests:
        stopped = run(tests, duckdb_file("slow.duckdb", random_tables(0, [9] * 5) + endless), timeout=2)
    assert (stopped.checks[0].status, stopped.checks[0].wording.id) == ("error", "dbt_tests.out_of_time")


def test_on_postgres_with_no_password_in_any_file(monkeypatch):
    write("project/models/sources.yml", random_sources(2, tables=3, rounds=4))
    monkeypatch.setenv("DB_PASSWORD", POSTGRES_PASSWORD)
    with postgres_schema() as schema:
        schema.execute(random_tables(2, [60, 9, 0]))
        monkeypatch.setenv("DB_PORT", str(schema.server["port"]))
        settings = schema.server | {"password": "${DB_PASSWORD}", "port": "${DB_PORT}"}
        fused = run_once("project", settings, cache=Path("cache"))
        alone = run_once("project", settings, fuse=False, cache=Path("cache"))
        monkeypatch.setenv("DB_PASSWORD", "not-the-password")
        refused = run_once("project", settings, cache=Path("cache"))

    assert verdicts(fused) == verdicts(alone)
    assert {check.status for check in alone.checks} == {"passed", "warned", "failed"}
    assert (fused.queries, alone.queries) == (6, 48)
    assert [check.status for check in refused.checks] == ["error"] + ["skipped"] * 48
    kept = "".join(path.read_text() for path in Path().rglob("*") if path.is_file())
    assert POSTGRES_PASSWORD not in kept + repr(fused) + repr(alone)
    assert "not-the-password" not in repr(refused)
