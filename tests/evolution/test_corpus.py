"""datacontract-cli's own diff cases, and every valid contract of the corpus."""

import json

from support import shared
from support.changes import compared

import lastro
from lastro.contract.yaml_loader import load_document

VICTIMS = {"tightens": {"writers"}, "loosens": {"readers"}, "both": {"readers", "writers"}}
OTHER_DIRECTIONS = {
    "freshness-shorter-unchecked": ({"writers"}, "lastro measures a freshness with no element on the only timestamp"),
    "freshness-element-resolved": (VICTIMS["both"], "a promise is withdrawn even if its element is in no table"),
    "threshold-replaced-by-overlapping": ({"writers"}, "a count is never negative, so `< 10` lets nothing new in"),
    "threshold-replaced-by-narrower-complement": (VICTIMS["both"], "ODCS leaves the ends out, so 0 now passes"),
}
OTHER_VERDICTS = {"fields_added": "new bounds, patterns and allowed values are demands on data already written"}


def test_each_change_moves_the_data_in_upstreams_direction():
    for case in json.loads(shared("corpus/peer/odcs-change-directions.json").read_text()):
        result = compared(case["old"], case["new"])
        if case["directions"] == ["undetermined"]:
            assert (result.count("breaking"), result.count("risky")) == (0, 1)
            continue
        upstream = {party for direction in case["directions"] for party in VICTIMS[direction]}
        expected, reason = OTHER_DIRECTIONS.get(case["name"], (upstream, None))
        assert {party for change in result.changes for party in change.breaks} == expected, case["name"]
        assert bool(reason) == (expected != upstream)


def test_breaking_cases_get_upstreams_verdict():
    peer = shared("corpus/peer")
    for case in json.loads((peer / "expected.json").read_text())["breaking"]:
        is_blocked = lastro.diff(peer / case["old"], peer / case["new"]).status == "failed"
        assert (is_blocked == case["breaking"]) != (case["name"] in OTHER_VERDICTS), case["name"]


def test_the_changelog_names_the_same_elements():
    peer = shared("corpus/peer")
    [case] = json.loads((peer / "expected.json").read_text())["changelog"]
    paths = (entry["path"] for entry in case["summary"] if entry["path"].startswith("schema."))
    changes = lastro.diff(peer / case["old"], peer / case["new"]).changes
    assert [change.rule for change in changes].count("sla-loosened") == 1
    assert {change.path for change in changes if change.rule != "sla-loosened"} == {
        path.removeprefix("schema.").replace(".properties", "") for path in paths
    }


def test_a_real_contract_is_unchanged_by_being_written_as_json_in_another_order(tmp_path):
    def reversed_lists(value):
        if isinstance(value, dict):
            return {k: v[::-1] if v and k == "tags" else reversed_lists(v) for k, v in reversed(value.items())}
        return [reversed_lists(item) for item in value] if isinstance(value, list) else value

    files = sorted(shared("corpus/odcs/valid").rglob("*.yaml"))
    assert files
    for file in files:
        copy = tmp_path / file.name
        copy.write_text(json.dumps(reversed_lists(load_document(file).plain()), default=float))
        assert [str(change.message) for change in lastro.diff(file, copy).changes] == [], file.name
