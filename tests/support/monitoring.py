"""A small monitored project: one contract, and a DuckDB file for each tenant."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb

import lastro
from support import write
from support.contracts import odcs_text

START = datetime(2026, 3, 2, 6, tzinfo=UTC)  # a Monday

ORDERS = """
schema:
  - name: orders
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - {name: total, logicalType: integer, required: true, logicalTypeOptions: {minimum: 0}}
"""
GOOD = "SELECT * FROM (VALUES (1, 10), (2, 20)) t(id, total)"
BAD = "SELECT * FROM (VALUES (1, 10), (2, -987654)) t(id, total)"
ON_FILES = 'server: {type: duckdb, database: "{tenant}.duckdb"}\n'


def store(tenant, query=GOOD, table="orders"):
    with duckdb.connect(f"{tenant}.duckdb") as connection:
        connection.execute(f"CREATE OR REPLACE TABLE {table} AS {query}")


def project(settings="", contract=ORDERS, **tenants):
    """Each keyword is a tenant, with the query that fills its table."""
    write("contracts/shop.odcs.yaml", odcs_text(contract))
    for name, query in tenants.items():
        store(name, query)
    listed = "" if "tenants:" in settings or not tenants else f"tenants: {{{', '.join(f'{n}: ' for n in tenants)}}}\n"
    write("lastro.yaml", f"{settings}\ncontracts: [contracts/]\n{ON_FILES}{listed}")


def on_day(day, **options):
    return lastro.monitor(now=START + timedelta(days=day), **options)


def check(result, check_id, tenant=0):
    return next((each for each in result.tenants[tenant].checks if each.id == check_id), None)


def report_names(tenant):
    return sorted(path.name for path in Path("lake/tenants", tenant, "data-validation").iterdir())


def many_tenants(count, webhook):
    """Discovered by a query, with a contract and three dbt tests that fuse. Every third has a null `total`."""
    small = {"default_block_size": 16384}
    for name, total in {"sound": "1", "faulty": "nullif(range, 0)::INT"}.items():
        with duckdb.connect(f"{name}.duckdb", config=small) as connection:
            connection.execute(f"CREATE TABLE orders AS SELECT range::INT AS id, {total} AS total FROM range(1000)")
    for number in range(count):
        shutil.copy("sound.duckdb" if number % 3 else "faulty.duckdb", f"t{number:03}.duckdb")
    store("registry", f"SELECT printf('t%03d', range) AS name FROM range({count})", "customers")
    columns = "[{name: id, tests: [not_null, unique]}, {name: total, tests: [not_null]}]"
    write(
        "dbt/models/shop.yml", f"version: 2\nsources: [{{name: shop, tables: [{{name: orders, columns: {columns}}}]}}]"
    )
    write("contracts/shop.odcs.yaml", odcs_text(ORDERS))
    places = ON_FILES + "discover: {query: SELECT name FROM customers, server: {type: duckdb, path: registry.duckdb}}"
    write("lastro.yaml", f"contracts: contracts\ndbt: dbt\n{places}\nwebhook: {webhook}")
