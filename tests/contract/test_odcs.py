import pytest
from support.contracts import column_text, constraints, loaded, notices, odcs_text, rules

from lastro import LastroError
from lastro.contract.model import Custom, Metric, Prose, Query


def column(lines, version="v3.2.0"):
    return loaded(column_text(lines, version)).tables[0].columns[0]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("required: true\nunique: false", {"required": True}),
        ("logicalTypeOptions: {minimum: 0, exclusiveMinimum: true}", {"exclusiveMinimum": 0}),
        ("logicalTypeOptions: {maximum: 9, exclusiveMaximum: false}", {"maximum": 9}),
        ("logicalTypeOptions: {exclusiveMinimum: 1}", {"exclusiveMinimum": 1}),
        ("logicalTypeOptions: {required: [a]}", {"requiredProperties": ["a"]}),
        ("logicalTypeOptions: {dimensions: 3, embeddingModel: small}", {"dimensions": 3}),
        ("enum: [{value: a, label: A}, b]", {"enum": ["a", "b"]}),
    ],
)
def test_constraints_have_one_spelling(lines, expected):
    assert constraints(column(lines)) == expected


@pytest.mark.parametrize(
    ("rule", "measure"),
    [
        ("{metric: nullValues, mustBe: 0}", Metric("nullValues")),
        ("{rule: duplicateCount, mustBe: 0, unit: percent}", Metric("duplicateValues", unit="percent")),
        ("{type: sql, query: SELECT 1, mustBe: 1}", Query("SELECT 1")),
        ("{query: SELECT 1, description: one, mustBe: 1}", Query("SELECT 1")),
        ("{description: looks right}", Prose()),
        ("{type: custom, engine: soda, implementation: x}", Custom("soda")),
    ],
)
def test_each_kind_of_quality_rule(rule, measure):
    assert column(f"quality: [{rule}]").quality[0].measure == measure


def test_valid_values_of_3_0_tolerate_nothing():
    contract = loaded(column_text("quality: [{rule: validValues, validValues: [a]}]", "v3.0.2"))
    assert rules(contract)["orders.total.invalidValues"].threshold.tolerates_none


@pytest.mark.parametrize(("written", "severity"), [("Warning", "warning"), ("info", "warning"), ("critical", "error")])
def test_severity(written, severity):
    assert column(f"quality: [{{description: x, severity: {written}}}]").quality[0].severity == severity


def test_nested_parts_keep_their_lines():
    found = column("""
        logicalType: map
        map:
          key: {logicalType: string}
          value:
            logicalType: array
            items:
              logicalType: integer
    """)
    assert [part.location.line for part in (found, found.keys, found.items, found.items.items)] == [4, 7, 8, 10]


@pytest.mark.parametrize(
    ("team", "owner"),
    [
        ("{name: sales}", "sales"),
        ("[{username: ex, role: Owner, dateOut: 2020-01-01}, {username: ana, role: Data Owner}]", "ana"),
        ("{members: [{username: bia, role: Analyst}]}", None),
    ],
)
def test_owner(team, owner):
    assert loaded(odcs_text(f"team: {team}")).owner == owner


def test_service_levels_take_synonyms_and_the_default_element():
    contract = loaded(odcs_text("slaDefaultElement: a.x, b.y\nslaProperties: [{property: LY, value: 2, unit: h}]"))
    [level] = contract.service_levels
    assert (level.property, level.elements, level.unit) == ("latency", ("a.x", "b.y"), "h")


@pytest.mark.parametrize(
    ("lines", "notice", "words"),
    [
        ("requird: true", "key_ignored", "Did you mean `required`?"),
        ("minimum: 0", "key_ignored", "under `logicalTypeOptions`"),
        ("isNullable: false", "key_ignored", "the opposite with `required`"),
        ("relationships: [{too: a.b}]", "key_ignored", "Did you mean `to`?"),
        ("logicalType: strnig", "unknown_type", "Did you mean `string`?"),
        ("logicalTypeOptions: [minimum]", "value_ignored", "no effect"),
        ("tags: {a: b}", "value_ignored", "no effect"),
        ("quality: [be good]", "entry_ignored", "no effect"),
        ("quality: {metric: nullValues, mustBe: 0}", "read_as_entry", "list of one"),
        ("quality: [{metric: nullValues, query: SELECT 1, mustBe: 0}]", "overruled", "`query` has no effect"),
    ],
)
def test_what_is_off_schema_loads_with_a_notice(lines, notice, words):
    contract = loaded(column_text(lines))
    assert notices(contract) == [(notice, 5)]
    assert words in str(contract.notices[0])


def test_entries_under_their_names_are_read_as_a_list():
    contract = loaded(odcs_text("schema:\n  orders:\n    properties:\n      id: {required: true}"))
    assert list(rules(contract)) == ["orders.id.required"]
    assert notices(contract) == [("read_as_list", 1), ("read_as_list", 3)]


def test_a_name_given_twice_is_noted():
    contract = loaded(odcs_text("schema:\n- name: t\n  properties:\n  - name: a\n  - name: a"))
    assert notices(contract) == [("name_twice", 5)]


def test_a_bad_enum_spoils_only_its_own_rule():
    found = rules(loaded(column_text("required: true\nenum: a")))
    assert [type(rule).__name__ for rule in found.values()] == ["RowRule", "UnrunRule"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (column_text("required: maybe"), "shop.yaml:5: `required` must be true or false"),
        (odcs_text("schema:\n- properties: []"), "shop.yaml:2: `name` is missing"),
        ("name: not one", "not a data contract"),
        ("[1, 2]", "not a data contract"),
    ],
)
def test_what_would_need_a_guess_is_refused(text, words):
    with pytest.raises(LastroError, match=words):
        loaded(text)
