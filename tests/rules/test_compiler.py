from datetime import timedelta

import pytest
from support.checking import column, contract, table

from lastro.contract.loading import load_contract
from lastro.rules.compiler import table_rules
from lastro.rules.model import AgeRule, UnrunRule


def rules_of(*columns, quality=(), **more):
    loaded = load_contract(contract(table(*columns, quality=list(quality)), **more))
    return table_rules(loaded, loaded.tables[0])


def test_ids_are_distinct_even_where_a_name_looks_like_a_numbered_one():
    rules = rules_of(quality=[{"metric": "rowCount", "mustBe": 1, "name": name} for name in ("r", "r.2", "r", "r")])

    assert [rule.id for rule in rules] == ["r", "r.2", "r.3", "r.4"]


def test_a_nested_rule_has_the_tags_of_all_that_it_lies_in():
    inner = column("item", "string", required=True, tags=["inner"])

    [rule] = rules_of(column("a", "array", items=inner, tags=["outer"]))

    assert (rule.id, rule.needs, rule.tags) == ("t.a[].required", ("a",), ("outer", "inner"))


@pytest.mark.parametrize(
    ("level", "limit"),
    [
        ({"property": "freshness", "value": "90m"}, timedelta(minutes=90)),
        ({"property": "ly", "value": 4}, timedelta(days=4)),
        ({"property": "latency", "value": 1.5, "unit": "h"}, timedelta(minutes=90)),
        ({"property": "freshness", "value": "P1DT2H"}, timedelta(hours=26)),
        ({"property": "retention", "value": 2, "unit": "m", "element": "at"}, timedelta(days=60)),
    ],
)
def test_a_length_of_time(level, limit):
    [rule] = rules_of(column("at", "timestamp"), slaProperties=[level])

    assert isinstance(rule, AgeRule)
    assert (rule.column, rule.limit) == ("at", limit)


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        ({"property": "availability", "value": 99.9}, "prose"),
        ({"property": "freshness", "value": "1h"}, "foreign"),
        ({"property": "freshness", "value": "soon", "element": "t.a"}, "broken"),
        ({"property": "freshness", "value": "1h", "element": "t.nope"}, "broken"),
    ],
)
def test_a_service_level_that_cannot_be_measured_is_still_a_rule(level, cause):
    [rule] = rules_of(column("a", "timestamp"), column("b", "timestamp"), slaProperties=[level])

    assert isinstance(rule, UnrunRule)
    assert rule.cause == cause
