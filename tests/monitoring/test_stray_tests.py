from support import cli, write
from support.chat import chat_server
from support.monitoring import ON_FILES, store


def test_a_dbt_test_of_a_missing_model_is_a_warning_even_when_the_parse_is_cached():
    columns = "columns: [{name: id, tests: [not_null]}]"
    sources = f"sources: [{{name: shop, tables: [{{name: orders, {columns}}}]}}]"
    write(
        "dbt/models/shop.yml", f"version: 2\n{sources}\nmodels: [{{name: lost, {columns}}}, {{name: old, {columns}}}]"
    )
    write("dbt/models/old.sql", "{{ config(enabled=false) }} select 1 as id")
    write("dbt/tests/typo.sql", "select * from {{ source('shop', 'ordres') }}")
    store("acme")
    with chat_server() as chat:
        write("lastro.yaml", f"dbt: dbt\n{ON_FILES}tenants: [acme]\nwebhook: {chat.url('json')}")
        for _ in range(2):
            done = cli("monitor", "--format", "json")
            [tenant] = done.json["tenants"]
            assert (done.code, tenant["status"], tenant["summary"]["total"]) == (0, "warned", 1)
            assert sorted(each.split()[-1] for each in tenant["warnings"]) == ["`lost`.", "`shop.ordres`."]
            assert done.err.count("WARN") == 2
    assert chat.received[1][1]["items"] == ["WARN The log has 2 other warnings."]
