"""Contracts by other people, against the verdicts of the official schemas."""

import json
import random

import pytest
from jsonschema.validators import validator_for
from support import ROOT, shared, write
from support.contracts import column_text, dcs_text, odcs_text
from support.mutation import as_json, mutated

import lastro
from lastro.contract.loading import load_contract
from lastro.contract.yaml_loader import load_document, parse_document
from lastro.linting.standard import departures

# Where lastro accepts on purpose what the official schema refuses, and why.
ON_PURPOSE = [
    ("v3.2.0", column_text("relationships: [{to: 'a.yaml#t.c'}]"), "the standard's text allows it"),
    ("v3.1.0", column_text("relationships: [{to: 'file://a.yaml#/schema/t/properties/c'}]", "v3.1.0"), "so too"),
    (
        "v3.0.2",
        odcs_text("servers: [{server: s, type: duckdb, database: d, schema: main}]", "v3.0.2"),
        "typed as a number by mistake",
    ),
    (
        "v3.0.0",
        odcs_text("servers: [{server: s, type: athena, stagingDir: d, schema: s}]", "v3.0.0"),
        "`staging_dir` is a typo",
    ),
    (
        "1.2.0",
        dcs_text("models: {t: {quality: [{type: sql, query: q, mustBe: 0.5}]}}", "1.2.0"),
        "1.1.0 and 1.2.1 take fractions",
    ),
    (
        "0.9.0",
        dcs_text("servers: {s: {type: local, path: a.csv, format: csv}}", "0.9.0"),
        "all of 0.9 has the servers of 0.9.3",
    ),
]

# The files of the corpus that pass on purpose, and the warning on which `--strict` fails them.
ONLY_WARNED = {"invalid-quality-metric.odcs.yaml": "unknown-metric"}


def cases(folder):
    expected = json.loads(shared(f"corpus/{folder}/expected.json").read_text(encoding="utf-8"))
    return {shared(f"corpus/{folder}/{name}"): facts for name, facts in expected.items()}


def official(version):
    name = (
        f"odcs/schema/odcs-json-schema-{version}" if version[0] == "v" else f"dcs/schema/datacontract-{version}.schema"
    )
    schema = json.loads(shared(f"corpus/{name}.json").read_text(encoding="utf-8"))
    return validator_for(schema)(schema)


def small_documents(*folders):
    paths = [path for folder in folders for path in cases(folder) if path.stat().st_size < 4000]
    return [load_document(path).plain() for path in paths]


@pytest.mark.parametrize("folder", ["odcs", "dcs", "wild"])
def test_every_file_gets_the_verdict_of_the_version_that_it_declares(folder):
    expected, found = {}, {}
    for path, facts in cases(folder).items():
        expected[path] = bool(facts.get("valid_by_declared_schema", facts.get("valid_by_official_schema")))
        result = lastro.lint(path)
        found[path] = result.status != "failed"
        if path.name in ONLY_WARNED:
            assert [each.rule for each in result.findings if each.severity != "info"] == [ONLY_WARNED[path.name]]
            found[path] = lastro.lint(path, strict=True).status != "failed"
        if facts.get("upstream_says") == "valid" and not found[path]:  # it declares too old a version
            assert [each.rule for each in result.findings if each.severity == "error"] == ["newer-feature"]
    assert found == expected


@pytest.mark.parametrize("folder", ["dcs", "wild"])
def test_every_table_and_column_is_read(folder):
    for path, facts in cases(folder).items():
        tables = load_contract(path).tables
        counts = (len(tables), sum(len(table.columns) for table in tables))
        assert counts == (facts["n_objects"], facts["n_properties_top_level"]), path


@pytest.mark.parametrize(("version", "text", "reason"), ON_PURPOSE, ids=[case[2] for case in ON_PURPOSE])
def test_where_we_differ_on_purpose(version, text, reason):
    root = parse_document(text.encode(), "a.yaml")
    assert not official(version).is_valid(json.loads(as_json(root.plain())))
    assert departures(root) == [], reason


@pytest.mark.parametrize(
    "version", ["v2.2.2", "v3.0.0", "v3.0.1", "v3.0.2", "v3.1.0", "v3.2.0", "0.9.3", "1.1.0", "1.2.1"]
)
def test_changed_contracts_get_the_verdict_of_the_official_schema(version):
    key = "apiVersion" if version[0] == "v" else "dataContractSpecification"
    sign = {"v2": "quantumName", "v3": "schema"}.get(version[:2], key)
    judge, dice = official(version), random.Random(version)
    documents = [
        each | {key: version} for each in small_documents("odcs" if version[0] == "v" else "dcs") if sign in each
    ]
    documents = [each for each in documents if judge.is_valid(json.loads(as_json(each)))]
    for _ in range(40):
        document, change = mutated(dice.choice(documents), dice)
        text = as_json(document | {key: version})
        assert judge.is_valid(json.loads(text)) == (not departures(parse_document(text.encode(), "a.json"))), change


def assert_no_traceback(documents, times):
    dice = random.Random(1)
    for _ in range(times):
        document = dice.choice(documents)
        for _ in range(dice.randint(1, 3)):
            document, _ = mutated(document or {"a": 1}, dice)
        text = as_json(document)
        for each in lastro.lint(write("changed.json", text)).to_dict()["findings"]:
            assert each["message"]
            assert each["file"] != "changed.json" or 1 <= each["line"] <= len(text.splitlines())


def test_no_changed_contract_gives_a_traceback():
    flat = load_document(shared("examples/shorthand.yaml")).plain()
    assert_no_traceback([*small_documents("odcs", "dcs", "wild"), *[flat] * 10], times=250)


def test_no_changed_example_gives_a_traceback():
    contract, pipeline = (ROOT / f"examples/aurora/vendas.{kind}.yaml" for kind in ("odcs", "pipeline"))
    write(contract.name, contract.read_bytes())
    assert_no_traceback([load_document(path).plain() for path in (contract, pipeline)], times=60)
