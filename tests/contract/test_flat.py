from datetime import timedelta

import pytest
from support import shared
from support.contracts import constraints, loaded, notices, odcs_text, rules

from lastro.contract.loading import load_contract
from lastro.contract.model import Metric, Prose

HEAD = """\
id: sales-daily
info: {title: Sales, version: 2.0.0, owner: ana}
schema:
  - {name: unit_price, logicalType: number}
  - {name: sold_at, logicalType: timestamp}
"""


def test_the_published_example():
    contract = load_contract(shared("examples/shorthand.yaml"))
    [table] = contract.tables
    assert (contract.format, contract.owner, table.name) == ("flat", "time-logistica", "entregas_concluidas")
    assert constraints(table.column("modal"))["enum"] == ["rodoviario", "aereo"]
    assert table.column("frete").constraints["exclusiveMinimum"].location.line == 21
    assert "unique" in table.column("entrega_id").constraints
    assert [rule.name for rule in table.quality] == ["conferido_com_transportadora"]
    assert contract.custom["deprecationPeriod"].written == "90d"
    assert notices(contract) == [("flat", 15)]


@pytest.mark.parametrize(
    ("suffixes", "expected"),
    [
        ("positivo positive", {"exclusiveMinimum": 0}),
        ("unico unique", {"unique": True}),
        ("obrigatorio required nao_nulo not_null", {"required": True}),
    ],
)
@pytest.mark.parametrize("shape", ["{rule: NAME, description: d}", "{name: NAME}", "NAME"])
def test_a_name_becomes_its_check(suffixes, expected, shape):
    for name in (f"unit_price_{suffix}" for suffix in suffixes.split()):
        table = loaded(f"{HEAD}quality: [{shape.replace('NAME', name)}]").tables[0]
        assert (constraints(table.columns[0]), table.quality) == (expected, ())
        assert [rule.name for rule in table.columns[0].declared_by.values()] == [name]


@pytest.mark.parametrize("rule", ["price_positive", "unit_price_small", "{rule: unit_price_positive, tolerance: 5}"])
def test_any_other_name_is_prose_and_said_to_be(rule):
    contract = loaded(f"{HEAD}quality: [{rule}]")
    assert [each.measure for each in contract.tables[0].quality] == [Prose()]
    assert constraints(contract.tables[0].columns[0]) == {}
    assert "kept as prose" in str(contract.notices[0])


@pytest.mark.parametrize(("stated", "kept"), [(5, 5), (-5, 0)])
def test_the_stricter_bound_is_kept(stated, kept):
    text = HEAD.replace("number}", f"number, exclusiveMinimum: {stated}}}") + "quality: [unit_price_positive]"
    assert constraints(loaded(text).tables[0].columns[0]) == {"exclusiveMinimum": kept}


def test_a_rule_that_says_how_is_read_as_in_odcs():
    text = (
        f"{HEAD}quality: [{{rule: rowCount, mustBe: 1}}, {{rule: few, metric: nullValues, column: sold_at, mustBe: 0}}]"
    )
    table = loaded(text).tables[0]
    assert [rule.measure for rule in table.quality] == [Metric("rowCount")]
    assert [(rule.name, rule.measure) for rule in table.columns[1].quality] == [("few", Metric("nullValues"))]


def test_freshness_uses_the_only_timestamp_or_asks_which():
    assert rules(loaded(f"{HEAD}sla: {{freshness: 90m}}"))["sales_daily.freshness"].limit == timedelta(minutes=90)
    two = HEAD + "  - {name: paid_at, logicalType: timestamp}\n"
    assert "Which column" in str(rules(loaded(two + "sla: {freshness: 90m}"))["sales_daily.freshness"].reason)
    [rule] = rules(loaded(two + "sla: {freshness: {value: 90m, element: paid_at}}")).values()
    assert rule.column == "paid_at"


def test_terms_are_part_of_the_fingerprint():
    assert len({loaded(f"{HEAD}terms: {{deprecation: {days}d}}").fingerprint for days in (30, 90)}) == 2


@pytest.mark.parametrize("body", ["schema: [{name: t, logicalType: string}]", "info: {}\nschema: [{name: t}]"])
def test_odcs_with_a_mistake_is_not_taken_for_the_flat_shape(body):
    assert loaded(odcs_text(body)).format == "odcs"
