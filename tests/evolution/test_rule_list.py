import pytest
from support.diff_rules import EXAMPLES, PAGE, outcome, page

from lastro.evolution.catalog import RULES


@pytest.mark.parametrize("rule", RULES)
def test_each_example_gives_its_rule_and_no_other(rule):
    found = {change.rule: change.level for change in outcome(EXAMPLES[rule])}
    assert found.pop(rule) == RULES[rule].level
    assert found.keys() <= ({"column-added"} if rule == "version-bump" else {"version-bump"})


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run: PYTHONPATH=tests python -m support.diff_rules"
