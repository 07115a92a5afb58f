import random
from datetime import timedelta
from pathlib import Path

import pytest
from support.monitoring import GOOD, ORDERS, START, check, on_day, project, store

from lastro.monitoring.usual_range import by_days_ago, usual_range

DATED = ORDERS + "      - {name: at, logicalType: timestamp}\n"


def dated(day):
    return f"SELECT 1 AS id, 1 AS total, TIMESTAMP '{START + timedelta(days=day):%Y-%m-%d %H:%M}' AS at"


def rows(count, negative=0):
    return f"SELECT range::INT AS id, if(range < {negative}, -1, 1) AS total FROM range({count})"


def test_frequency_fails_when_the_table_stops_changing():
    project(contract=DATED + "slaProperties: [{property: frequency, value: 2, unit: d}]", acme=dated(-9))
    seen = []
    for day, newest in enumerate([-9, -8, -8, -8, -7]):
        store("acme", dated(newest))
        result = on_day(day)
        seen.append(check(result, "orders.frequency").status)
    assert seen == ["skipped", "passed", "passed", "failed", "passed"]
    assert [each.kind for each in result.tenants[0].checks].count("freshness") == 0


def test_a_table_with_no_clock_only_warns_of_a_count_that_stands_still():
    project(contract=ORDERS + "slaProperties: [{property: frequency, value: daily}]", acme=GOOD)
    on_day(0)
    assert check(on_day(1), "orders.frequency").status == "warned"


def test_availability_is_the_share_of_passes_in_30_days_with_the_table_there_and_fresh():
    levels = "[{property: availability, value: 60%}, {property: latency, value: 12, unit: h, element: orders.at}]"
    project(contract=f"{DATED}slaProperties: {levels}", acme=dated(0))

    def availability(day):
        found = check(on_day(day), "orders.availability")
        return found.status, str(found.value)

    assert availability(0) == ("passed", "100")
    assert availability(1) == ("failed", "50")  # stale
    Path("acme.duckdb").unlink()
    assert availability(2) == ("failed", "33.33")
    store("acme", dated(31))
    assert availability(31) == ("failed", "50")
    store("acme", dated(32))
    assert availability(32) == ("passed", "100")


@pytest.mark.parametrize(
    ("level", "status", "outcome", "said"),
    [
        ("endOfSupport, value: 2027-01-01", "passed", "passed", "in 304 days"),
        ("endOfSupport, value: '2026-03-20T00:00:00-03:00'", "warned", "warned", "end of support on 2026-03-20"),
        ("endOfLife, value: 2026-01-01", "warned", "warned", "reached its end of life"),
        ("endOfSupport, value: soon", "skipped", "warned", "not a date"),
        ("availability, value: 0.99", "skipped", "warned", "not a percentage"),
        ("availability, value: 99.9, unit: percent", "passed", "passed", "1 of 1 pass"),
        ("timeToRepair, value: 1", "skipped", "passed", "was not run"),
    ],
)
def test_other_service_levels(level, status, outcome, said):
    project(contract=f"{ORDERS}slaProperties: [{{id: level, property: {level}}}]", acme=GOOD)
    found = check(on_day(0), "level")
    assert (found.status, found.outcome) == (status, outcome)
    assert said in found.message


def test_a_halved_volume_and_a_jump_in_failures_warn_only_the_tenant_that_has_them():
    project(acme=GOOD, beta=rows(500))
    for day in range(8):
        store("acme", rows(1000 + day, negative=10 + day % 3))
        assert on_day(day, tenants="acme").tenants[0].summary["warn"] == 0
    Path("lake/tenants/acme/history/recent.json.gz").write_text("damaged, and rebuilt from the passes")
    store("acme", rows(500, negative=200))
    result = on_day(8)
    assert [each.id for each in result.tenants[0].checks if each.status == "warned"] == [
        "orders.volume",
        "orders.total.minimum.jump",
    ]
    assert result.tenants[1].status == "passed"


def test_a_damaged_pass_is_told_and_left_out():
    project(acme=GOOD)
    Path("lake/tenants/acme/history/2026-03").mkdir(parents=True)
    Path("lake/tenants/acme/history/2026-03/20260301T000000.000000Z.json").write_text("{")
    [tenant] = on_day(0).tenants
    assert tenant.status == "passed"
    assert "is damaged" in str(tenant.warnings[0])


def test_a_quiet_weekend_is_usual_and_the_same_volume_on_a_weekday_is_not():
    def weekly(today):
        return {ago: 300 if (today - ago) % 7 > 4 else 1000 for ago in range(1, 29)}

    assert usual_range(weekly(5)).low <= 300 <= usual_range(weekly(5)).high
    assert usual_range(weekly(2)).low > 500
    assert usual_range(dict.fromkeys(range(1, 7), 1000)) is None


def test_frequent_passes_are_compared_with_the_same_time_of_day():
    series = [(START - timedelta(hours=back), back % 24) for back in range(1, 72)]
    assert by_days_ago(series, START) == {1: 0, 2: 0, 3: 23}


def test_false_alarms_are_rare_and_a_halving_is_caught():
    chance, quiet, halved = random.Random(1), [], []
    for _ in range(40):
        series = [round(5000 * 1.005**day * (0.4 if day % 7 > 4 else 1) * chance.gauss(1, 0.05)) for day in range(50)]
        for day in range(21, 50):
            usual = usual_range({ago: series[day - ago] for ago in range(1, day + 1)})
            quiet.append(usual.low <= series[day] <= usual.high)
            halved.append(series[day] // 2 < usual.low)
    assert sum(quiet) >= 0.99 * len(quiet)
    assert sum(halved) >= 0.99 * len(halved)
