"""Each YAML example goes through the reader that would get it."""

import re
import shutil
from pathlib import Path

import pytest
from docs.pages import PAGES, SHELLS, blocks_in
from pre_commit.clientlib import load_config, load_manifest
from support import ROOT, cli, write
from support.contracts import column_text, odcs_text

import lastro
from lastro.contract.yaml_loader import load_document
from lastro.monitoring.settings import load_settings

MORE_COLUMNS = """\
      - {name: data_entrega, logicalType: date}
      - {name: atualizado_em, logicalType: timestamp}
      - {name: segmento, logicalType: string}
"""
WATCHED = "schema: [{name: orders, properties: [{name: id}]}, {name: visits, properties: [{name: seen_at}]}]"


def faults(path):
    return [f"{each.rule}: {each.message}" for each in lastro.lint(path).findings if each.severity != "info"]


def is_excerpt(part, whole):
    if isinstance(part, dict):
        return all(key in whole and is_excerpt(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return all(any(is_excerpt(item, other) for other in whole) for item in part)
    return part == whole


def read_pipeline(text, _):
    write("vendas.odcs.yaml", (ROOT / "examples/aurora/vendas.odcs.yaml").read_bytes() + MORE_COLUMNS.encode())
    assert faults(write("shown.pipeline.yaml", text)) == []


def read_part_of_contract(text, _):
    assert faults(write("shown.odcs.yaml", odcs_text(text))) == []


def read_part_of_column(text, _):
    assert faults(write("shown.odcs.yaml", column_text(text))) == []


def read_flat_contract(text, _):
    assert [fault.partition(":")[0] for fault in faults(write("shown.yaml", text))] == ["flat-shape"]


def read_monitor_settings(text, content):
    write("contracts/shop.odcs.yaml", odcs_text(WATCHED))
    shutil.copytree(ROOT / "examples/time-clock/data-validation", "data-validation")
    something_to_check = "" if content.keys() & {"contracts", "dbt"} else "contracts: [contracts/]\n"
    assert not load_settings(write("lastro.yaml", text + something_to_check)).unloaded


def read_pre_commit_hooks(text, _):
    [repository] = load_config(str(write("hooks.yaml", text)))["repos"]
    offered = load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))
    assert {hook["id"] for hook in repository["hooks"]} <= {hook["id"] for hook in offered}


def read_alerts(_, content):
    cli("test", ROOT / "examples/shop/contracts", "--server", "laptop", "--metrics-file", "written.prom")
    used = {
        name for group in content["groups"] for r in group["rules"] for name in re.findall(r"lastro_\w+", r["expr"])
    }
    assert used <= set(re.findall(r"(?m)^lastro_\w+", Path("written.prom").read_text()))


# By the first of these keys that the example has.
READERS = {
    "contract": read_pipeline,
    "info": read_flat_contract,
    **dict.fromkeys(["schema", "servers", "customProperties", "slaProperties"], read_part_of_contract),
    "quality": read_part_of_column,
    **dict.fromkeys(["contracts", "dbt", "tenants", "discover", "windows"], read_monitor_settings),
    "repos": read_pre_commit_hooks,
    "groups": read_alerts,
}


@pytest.mark.parametrize("block", blocks_in("yaml"), ids=lambda block: block.place)
def test_a_yaml_example_is_part_of_the_file_it_names_or_is_read_without_fault(block):
    content = load_document(write("block.yaml", block.text)).plain()
    if named := re.match(r"# (examples/\S+)", block.text):
        assert is_excerpt(content, load_document(ROOT / named[1]).plain())
    else:
        known = [reader for key, reader in READERS.items() if key in content]
        assert known, "Name its reader in READERS"
        known[0](block.text, content)


def test_the_examples_have_no_finding():
    assert faults(ROOT / "examples") == []


def test_no_block_is_in_a_language_that_nothing_looks_at():
    only_shown = {"text", "dockerfile", "gitattributes"}
    assert {block.language for page in PAGES for block in page.blocks} <= SHELLS | {"python", "yaml"} | only_shown
