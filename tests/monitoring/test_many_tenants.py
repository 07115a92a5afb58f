from support.chat import chat_server
from support.monitoring import many_tenants

import lastro
from lastro.dbt.process import Dbt


def test_300_tenants_in_one_pass_with_one_parse_and_one_digest(monkeypatch):
    commands, run = [], Dbt.run

    def recorded(self, arguments, *more, **options):
        commands.append(arguments[0])
        return run(self, arguments, *more, **options)

    monkeypatch.setattr(Dbt, "run", recorded)
    with chat_server() as chat:
        many_tenants(300, chat.url("json"))
        result = lastro.monitor()
    assert [tenant.summary["fail"] for tenant in result.tenants] == [2, 0, 0] * 100
    assert [tenant.status for tenant in result.tenants] == ["failed", "passed", "passed"] * 100
    assert all(tenant.saved for tenant in result.tenants)
    assert commands == ["parse"]
    [(_, digest)] = chat.received
    ending = ": failed in 100 of 300 (t000, t003, t006, t009, t012, and 95 more)"
    assert digest["items"] == [f"FAIL orders.total.required{ending}", f"FAIL source_not_null_shop_orders_total{ending}"]
