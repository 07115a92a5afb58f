"""dbt projects with seeded random data and tests, and ways to run them."""

import json
import random
from datetime import UTC, date, datetime
from pathlib import Path

import duckdb

from lastro.contract.model import Server
from lastro.contract.yaml_loader import parse_document
from lastro.monitoring.dbt_tests import DbtTests

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
_COLUMNS = 'id int, n int, price decimal(8, 2), ratio float8, code text, day date, "Mixed Case" text, blank int'
_WHERE = [
    "n > 2",
    "code <> 'a' or n is null",
    "day >= '2026-01-03'::date and not (price between 1 and 2)",
    "lower(code) not in ('b', 'c')",
    "coalesce(n, 0) * 2 != id - 1",
    "code like 'a%' and ratio is not null",
    "id < 0",
]


def server(**settings):
    document = parse_document(json.dumps(settings).encode(), "lastro.yaml")
    return Server(name="tenant", type=settings["type"], settings=document.entries(), location=document.location)


def run(tests, settings, tenant="acme", timeout=None):
    return tests.run(tenant, server(**settings), base=Path.cwd(), now=NOW, timeout=timeout)


def run_once(project, settings, **options):
    with DbtTests(Path(project), **options) as tests:
        return run(tests, settings)


def verdicts(outcome):
    return {check.id: (check.status, check.failed_rows) for check in outcome.checks}


def duckdb_file(path, script=""):
    with duckdb.connect(str(path)) as connection:
        connection.execute(script)
    return {"type": "duckdb", "database": str(path)}


def random_tables(seed, sizes):
    """SQL for tables t0, t1 and so on, which DuckDB and PostgreSQL both take."""
    chance = random.Random(seed)

    def row(at):
        values = [
            at if chance.random() < 0.9 else chance.randrange(at + 1),
            chance.randrange(-1, 7),
            chance.randrange(400) / 100,
            chance.choice(["0.5", "-0.0", "0.0", "1.25", "'NaN'::float8", "0.1"]),
            chance.choice(["'a'", "'A'", "'b'", "'c'", "''", "'  '", "'ação'", "'1'", "'a '"]),
            f"'{date(2026, 1, chance.randrange(1, 9))}'",
            chance.choice(["'x'", "'y'"]),
        ]
        return "({}, null)".format(", ".join("null" if chance.random() < 0.12 else str(each) for each in values))

    script = ""
    for table, size in enumerate(sizes):
        script += f"create table t{table} ({_COLUMNS});"
        script += f"insert into t{table} values {', '.join(map(row, range(size)))};" if size else ""
    return script


def builtin_tests(chance, tables):
    column = chance.choice(["id", "n", "price", "ratio", "code", "day", '"Mixed Case"', "blank", "CODE"])
    parent = f"source('app', 't{chance.randrange(tables)}')"
    accepted = [
        {"column_name": "code", "values": chance.sample(["a", "b", "", "ação", 1, "A"], 3)},
        {"column_name": "n", "values": chance.sample(range(-1, 7), 5), "quote": chance.random() < 0.5},
        {"column_name": "day", "values": ["2026-01-01", "2026-01-02"]},
        {"column_name": "price", "values": [1.5, 2, 0.07], "quote": False},
    ]
    related = chance.choice([("id", "id"), ("n", "id"), ("id", "n"), ("code", "code"), ("n", "blank"), ("n", "price")])
    return [
        ("not_null", {"column_name": column}),
        ("unique", {"column_name": column}),
        ("accepted_values", chance.choice(accepted)),
        ("relationships", {"column_name": related[0], "to": parent, "field": related[1]}),
    ]


def random_where(chance):
    return chance.choice(_WHERE)


def random_sources(seed, tables, rounds, draw=builtin_tests):
    """Each table gets all that `draw` gives, `rounds` times."""
    chance = random.Random(seed)

    def config():
        options = {
            "where": random_where(chance),
            "severity": chance.choice(["warn", "error", "WARN"]),
            "warn_if": chance.choice([">1", ">= 3", "=0"]),
            "error_if": chance.choice([">4", "<> 1", "<2"]),
        }
        return {key: value for key, value in options.items() if chance.random() < 0.35}

    def tests():
        drawn = [test for _ in range(rounds) for test in draw(chance, tables)]
        return [(kind, arguments, config()) for kind, arguments in drawn]

    return sources({f"t{table}": tests() for table in range(tables)})


def sources(tables):
    """The YAML for tests given as (kind, arguments, config), each named `TABLE_N`."""

    def entry(name, kind, arguments, config):
        return {kind: {"name": name, "arguments": arguments, "config": config}}

    listed = [
        {"name": table, "data_tests": [entry(f"{table}_{at}", *test) for at, test in enumerate(tests)]}
        for table, tests in tables.items()
    ]
    return json.dumps({"version": 2, "sources": [{"name": "app", "tables": listed}]}, indent=1, ensure_ascii=False)
