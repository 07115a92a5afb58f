"""The data cases of datacontract-cli's own tests."""

import json

import pytest
from support import SHARED, shared

import lastro

EXPECTED = SHARED / "corpus/peer/expected.json"
CASES = {case["name"]: case for case in json.loads(EXPECTED.read_text())["data_tests"]} if EXPECTED.exists() else {}

KINDS = {
    "field_is_present": "present", "field_max_length": "maxLength", "field_regex": "pattern",
    "field_minimum": "minimum", "field_maximum": "maximum", "field_unique": "unique", "field_required": "required",
    "field_duplicate_values": "duplicateValues", "row_count": "rowCount", "field_null_values": "nullValues",
    "field_invalid_values": "invalidValues",
}  # fmt: skip

# Where upstream passes and lastro warns, on purpose. The exit code is 0 in both.
WARNS = {
    "parquet-combined": "the contract does not declare",
    "percent-threshold-passes": "the contract does not declare",
    "cities-csv-mixed": "is read as null there",
    "cities-json-mixed": "is read as null there",
}


@pytest.mark.parametrize("name", CASES or ["absent"])
def test_a_peer_case_gets_its_verdict(name, monkeypatch):
    monkeypatch.chdir(shared("corpus/peer"))
    case = CASES[name]
    options = case.get("options", {})

    result = lastro.test(
        case["contract"], server=case["server"], where=options.get("filter"), only=options.get("quality_ids", ())
    )

    said = [check.message for check in result.checks if check.status != "passed"] + list(map(str, result.warnings))
    assert result.status == ("warned" if name in WARNS else case["result"].replace("warning", "warned")), said
    assert all(WARNS[name] in message for message in said if name in WARNS)
    for wanted in case["checks"]:
        [check] = [
            each for each in result.checks if (each.kind, each.column) == (KINDS[wanted["type"]], wanted["field"])
        ]
        assert check.status == wanted["result"].replace("warning", "warned")
        assert check.value == wanted.get("value", wanted.get("percent", check.value))
        if "failed_ids" in wanted:
            assert [int(sample.key["id"]) for sample in check.samples] == wanted["failed_ids"]
