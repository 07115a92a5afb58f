from datetime import timedelta
from pathlib import Path

import pytest
from support import write
from support.contracts import constraints, dcs_text, loaded, notices, rules

from lastro import LastroError
from lastro.contract import dcs
from lastro.contract.model import Query
from lastro.contract.types import column_type


def with_field(field, rest=""):
    return loaded(dcs_text(f"models:\n  orders:\n    fields:\n      x: {field}\n{rest}"))


def field_of(contract):
    return contract.tables[0].columns[0]


def test_the_head():
    contract = loaded(dcs_text("servers: {prod: {type: local, path: a.csv}}\nterms: {noticePeriod: P3M}"))
    assert (contract.format, contract.name, contract.version, contract.owner) == ("dcs", "Shop", "1.0.0", "sales")
    assert [(server.name, server.type) for server in contract.servers] == [("prod", "local")]
    assert contract.custom["deprecationPeriod"].written == "P3M"
    assert contract.notices == ()


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("{type: text}", "string"),
        ("{type: long}", "integer"),
        ("{type: number}", "double"),
        ("{type: decimal, precision: 6, scale: 2}", "decimal(6,2)"),
        ("{type: number, scale: 2}", "decimal(38,2)"),
        ("{type: timestamp_ntz}", "timestamp"),
        ("{type: bytes}", "binary"),
        ("{type: array, items: {type: int}}", "array<integer>"),
        ("{type: map, keys: {type: text}, values: {type: int}}", "map"),
        ("{type: record, fields: {a: {type: date}}}", "object"),
    ],
)
def test_types(field, expected):
    contract = with_field(field)
    assert (str(column_type(field_of(contract))), contract.notices) == (expected, ())


def test_constraints():
    field = field_of(with_field("{type: text, primary: true, enum: [a], minLength: 1, format: email, pii: true}"))
    assert constraints(field) == {"primaryKey": True, "enum": ["a"], "minLength": 1, "format": "email"}
    assert field.classification == "pii"


def test_a_models_key_keeps_its_order():
    contract = with_field("{type: int}", "      y: {type: int}\n    primaryKey: [y, x]")
    assert [column.name for column in contract.tables[0].primary_key] == ["y", "x"]


def test_half_a_key_is_not_checked_as_if_it_were_whole():
    contract = with_field("{type: int}", "    primaryKey: [x, gone]")
    assert (contract.tables[0].primary_key, notices(contract)) == ((), [("key_unknown", 5)])


def test_references_and_quality():
    rule = "{type: sql, query: SELECT 1, dialect: oracle, mustBeLessThanOrEqualTo: 3}"
    field = field_of(with_field(f"{{references: people.id, quality: [{rule}]}}"))
    assert field.relationships[0].targets == ("people.id",)
    assert field.quality[0].measure == Query("SELECT 1", "oracle")
    assert list(field.quality[0].operators) == ["mustBeLessOrEqualTo"]


def test_service_levels_run_or_are_listed():
    found = rules(with_field("{type: timestamp}", """\
servicelevels:
  freshness: {threshold: 25h, timestampField: orders.x}
  latency: {threshold: 1h, sourceTimestampField: orders.x, processedTimestampField: orders.x}
  retention: {unlimited: true, period: P1Y, timestampField: orders.x}
  backup: {description: weekly}
"""))  # fmt: skip
    assert found.pop("orders.x.freshness").limit == timedelta(hours=25)
    assert {name: rule.cause for name, rule in found.items()} == dict.fromkeys(
        ("orders.x.processinglatency", "retention", "backup"), "prose"
    )


def test_the_blocks_of_0_9_do_not_vanish():
    blocks = "quality: {type: SodaCL, specification: x}\nschema: {type: dbt, specification: x}"
    contract = with_field("{type: int}", blocks)
    assert "SodaCL" in str(rules(contract)["orders.custom"].reason)
    assert notices(contract) == [("embedded_schema", 6)]
    assert notices(loaded(dcs_text(blocks, "0.9.0"))) == [("no_home", 1), ("embedded_schema", 2)]


@pytest.mark.parametrize("ref", ["#/definitions/shop/sku", "#/definitions/shop~1sku", "#/definitions/alias"])
def test_a_ref_is_inlined_under_the_fields_own_keys(ref):
    definitions = (
        "definitions:\n  shop/sku: {type: text, minLength: 8, maxLength: 9}\n  alias: {$ref: '#/definitions/shop/sku'}"
    )
    field = field_of(with_field(f"{{$ref: '{ref}', maxLength: 14}}", definitions))
    assert constraints(field) == {"minLength": 8, "maxLength": 14}
    assert [field.constraints[kind].location.line for kind in ("minLength", "maxLength")] == [6, 4]


@pytest.mark.parametrize("ref", ["lib/all.yaml#/definitions/sku", "lib/sku.yaml", "file://lib/sku.yaml"])
def test_a_ref_into_another_file_keeps_that_files_lines_and_changes_the_fingerprint(ref):
    write("lib/all.yaml", "definitions:\n  sku: {$ref: sku.yaml}")
    write("lib/sku.yaml", "type: text\nminLength: 8")
    contract = with_field(f"{{$ref: '{ref}'}}")
    assert str(field_of(contract).constraints["minLength"].location) == f"{Path('lib/sku.yaml')}:2"
    write("lib/sku.yaml", "type: text\nminLength: 9")
    assert with_field(f"{{$ref: '{ref}'}}").fingerprint != contract.fingerprint


@pytest.mark.parametrize(
    ("ref", "words"),
    [
        ("#/definitions/skuu", "Did you mean `sku`?"),
        ("#/definitions/sku/type", "no such definition"),
        ("gone.yaml#/a", "no file gone.yaml"),
        ("https://example.invalid/sku.yaml", "never reads the network"),
        ("#/models/orders/fields/x", "back to itself"),
    ],
)
def test_a_ref_that_leads_nowhere_is_noted_and_the_rest_is_kept(ref, words):
    contract = with_field(f"{{$ref: '{ref}', required: true}}", "definitions: {sku: {type: text}}")
    assert notices(contract) == [("ref_ignored", 4)]
    assert words in str(contract.notices[0])
    assert field_of(contract).required


def test_a_recursive_definition_ends():
    tree = "definitions:\n  tree: {type: object, fields: {parent: {$ref: '#/definitions/tree'}}}"
    contract = with_field("{$ref: '#/definitions/tree'}", tree)
    assert [child.name for child in field_of(contract).columns] == ["parent"]
    assert notices(contract) == [("ref_ignored", 6)]


@pytest.mark.parametrize(("children", "levels", "words"), [("ab", 25, "more than 500 fields"), ("a", 90, "deep")])
def test_refs_cannot_expand_without_limit(children, levels, words, monkeypatch):
    monkeypatch.setattr(dcs, "MAX_FIELDS", 500)
    fields = ", ".join(f"{name}: {{$ref: '#/definitions/dNEXT'}}" for name in children)
    lines = [f"  d{n}: {{fields: {{{fields.replace('NEXT', str(n + 1))}}}}}" for n in range(levels)]
    with pytest.raises(LastroError, match=words):
        with_field("{$ref: '#/definitions/d0'}", "\n".join(["definitions:", *lines]))


@pytest.mark.parametrize(
    ("field", "notice"), [("{type: text, maxLenght: 3}", "key_ignored"), ("{type: double, scale: 2}", "size_ignored")]
)
def test_what_has_no_effect_is_noted(field, notice):
    assert notices(with_field(field)) == [(notice, 4)]
