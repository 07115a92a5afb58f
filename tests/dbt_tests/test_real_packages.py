"""Fused tests against the real macros.

LASTRO_TEST_DBT_PACKAGES names a folder with checkouts of dbt_utils, dbt_expectations and dbt_date.
"""

import json
import os
import random
from pathlib import Path

import duckdb
import pytest
from support import shared, write
from support.dbt_projects import (
    builtin_tests,
    duckdb_file,
    random_sources,
    random_tables,
    random_where,
    run_once,
    sources,
    verdicts,
)
from support.servers import postgres_schema

from lastro.dbt.fusing import FUSED_KINDS


@pytest.fixture(autouse=True)
def _packages(monkeypatch, _offline):
    monkeypatch.setenv("LASTRO_DBT_PACKAGES", os.environ["LASTRO_TEST_DBT_PACKAGES"])


def package_tests(chance, _tables):
    def some(**options):
        return {key: value for key, value in options.items() if chance.random() < 0.5}

    def flag():
        return chance.random() < 0.5

    def ends(low, high):
        return chance.choice([{"min_value": low}, {"max_value": high}, {"min_value": low, "max_value": high}])

    def ranged():
        days = ("'2026-01-02'", "cast('2026-01-06' as date)")
        column, low, high = chance.choice([("n", 0, 5), ("price", 0.5, "n + 1"), ("ratio", 0.1, 1), ("day", *days)])
        return {"column_name": column, **ends(low, high)}

    def listed(key, quote):
        texts = {"column_name": "code", key: ["a", "a", "", "ação", 1]}
        return chance.choice([texts, {"column_name": "n", key: [1, 2, 2, -1, 3.5], quote: False}])

    def key(name):
        quoted = {name: ["Mixed Case", "n"], "quote_columns": True}
        return chance.choice([quoted, {name: chance.sample(["n", "code", "day", "blank", "ratio"], 2)}])

    column = {"column_name": chance.choice(["id", "n", "code", "blank", '"Mixed Case"'])}
    text, number = {"column_name": "code"}, {"column_name": chance.choice(["n", "price", "blank"])}
    expressions = [{"expression": random_where(chance)}, {"column_name": "n", "expression": "+ 1 > price"}]
    utils = {
        "accepted_range": ranged() | some(inclusive=flag()),
        "at_least_one": column,
        "expression_is_true": chance.choice(expressions),
        "not_accepted_values": listed("values", "quote"),
        "not_constant": column,
        "not_empty_string": text | some(trim_whitespace=flag()),
        "not_null_proportion": column | {"at_least": chance.choice([0, 0.85, 0.875, 1])} | some(at_most=0.9),
        "unique_combination_of_columns": key("combination_of_columns"),
    }
    missing = chance.choice(["all_values_are_missing", "any_value_is_missing"])
    expectations = {
        "column_max_to_be_between": number | ends(4, 6) | some(strictly=flag()),
        "column_mean_to_be_between": number | ends(2, 2.5) | some(strictly=flag()),
        "column_min_to_be_between": number | ends(-1, 0) | some(strictly=flag()),
        "column_pair_values_A_to_be_greater_than_B": {"column_A": "id", "column_B": "n"} | some(or_equal=flag()),
        "column_value_lengths_to_be_between": text | ends(1, 4) | some(strictly=flag()),
        "column_value_lengths_to_equal": text | {"value": chance.choice([1, 4])},
        "column_values_to_be_between": ranged() | some(strictly=flag()),
        "column_values_to_be_in_set": listed("value_set", "quote_values"),
        "column_values_to_be_null": column,
        "column_values_to_be_unique": column,
        "column_values_to_not_be_in_set": listed("value_set", "quote_values"),
        "column_values_to_not_be_null": column,
        "compound_columns_to_be_unique": key("column_list") | some(ignore_row_if=missing),
        "table_row_count_to_be_between": ends(8, 25) | some(strictly=flag()),
    }
    return [(f"dbt_utils.{name}", arguments) for name, arguments in utils.items()] + [
        (f"dbt_expectations.expect_{name}", arguments | some(row_condition=random_where(chance)))
        for name, arguments in expectations.items()
    ]


def compare(settings, seed):
    write("project/models/sources.yml", random_sources(seed, tables=4, rounds=4, draw=package_tests))
    fused = run_once("project", settings, cache=Path("cache"))
    alone = run_once("project", settings, fuse=False, cache=Path("cache"))
    assert verdicts(fused) == verdicts(alone)
    assert {check.status for check in alone.checks} == {"passed", "warned", "failed"}
    # Only a uniqueness test whose row_condition has an OR stays with dbt.
    left = [check for check in fused.checks if f" {check.id} " in fused.output]
    assert all(check.kind.endswith("to_be_unique") for check in left)
    assert (len(alone.checks), fused.queries) == (352, 8 + len(left))


def test_every_kind_that_is_fused_is_compared():
    drawn = package_tests(random.Random(0), 1) + builtin_tests(random.Random(0), 1)
    assert {kind for kind, _ in drawn} == FUSED_KINDS


def test_on_duckdb():
    compare(duckdb_file("shop.duckdb", random_tables(3, [60, 25, 8, 0])), seed=3)


def test_on_postgres():
    with postgres_schema() as schema:
        schema.execute(random_tables(4, [60, 25, 8, 0]))
        compare(schema.server, seed=4)


@pytest.mark.parametrize("fuse", [True, False])
def test_the_corpus_gets_its_verdicts(fuse):
    corpus, tables, expected = shared("corpus/dbt"), {}, {}
    with duckdb.connect("corpus.duckdb") as connection:
        for seed in (corpus / "seeds").glob("*.csv"):
            connection.read_csv(str(seed), header=True).create(seed.stem)
            tables[seed.stem] = []
    for case in json.loads((corpus / "expected.json").read_text())["cases"]:
        arguments = {
            key: f"source('app', '{value}')" if key in ("to", "compare_model") else value
            for key, value in case["arguments"].items()
        }
        arguments |= {"column_name": case["column"]} if case["column"] else {}
        tests = tables[case["seed"]]
        expected[f"{case['seed']}_{len(tests)}"] = "passed" if case["passes"] else "failed"
        tests.append((f"dbt_utils.{case['test']}", arguments, {"where": case["where"]} if case["where"] else {}))
    write("project/models/sources.yml", sources(tables))

    outcome = run_once("project", {"type": "duckdb", "database": "corpus.duckdb"}, fuse=fuse)
    assert {check.id: check.status for check in outcome.checks} == expected
    assert (outcome.saved > 0) == fuse
