import json
from dataclasses import replace
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import cli, write

from lastro.report import github, junit, markdown, sarif
from lastro.report.findings import Entry, Level
from lastro.report.terminal import visible

ENTRY = Entry("orders.id.unique", "error", "It repeats.", "contracts/shop.yaml", 7, "orders")
EVERY_LEVEL = [replace(ENTRY, level=level) for level in get_args(Level)]
NASTY = st.lists(
    st.sampled_from(
        [*"\\`*_[]()<>&|#!~@:%,-1. \n\r\0\x1b\ufffeaç", "::error ", "]]>", "<b>", "&lt;", "](x)", "http://a.b"]
    )
).map("".join)


def test_github_annotates_the_line_and_puts_the_gravest_first():
    lines = github.render(EVERY_LEVEL, command="test").splitlines()
    assert lines[0] == "::error file=contracts/shop.yaml,line=7,title=orders.id.unique::It repeats."
    assert [line.split()[0] for line in lines[:-1]] == ["::error", "::error", "::warning", "::notice", "::notice"]
    assert lines[-1] == "lastro test: 2 errors, 1 warning, 2 notices."


@pytest.mark.parametrize("command", [["test", "bad.yaml"], ["diff", "bad.yaml", "bad.yaml"], ["lint", "none.yaml"]])
def test_a_command_that_could_not_start_still_gives_a_report_that_is_not_clean(command):
    write("bad.yaml", "kind: DataContract\nschema: [")

    ends = {name: cli(*command, "--format", name) for name in ("junit", "sarif", "github")}

    [run] = json.loads(ends["sarif"].out)["runs"]
    assert (run["invocations"], len(run["results"])) == ([{"executionSuccessful": False}], 1)
    assert ElementTree.fromstring(ends["junit"].out).get("errors") == "1"
    assert ends["github"].out.startswith("::error " + ("" if command[0] == "lint" else "file=bad.yaml,line=2"))
    assert all(end.code == 2 and end.err.startswith("error: ") for end in ends.values())


def test_github_escapes():
    entry = replace(ENTRY, rule="a:b,c", message="5%\n::stop-commands::x", file=None)
    assert github.render([entry], command="lint").startswith("::error title=a%3Ab%2Cc::5%25%0A::stop-commands::x\n")


def test_paths_are_from_the_working_directory():
    entry = replace(ENTRY, file=str(Path.cwd() / "my contracts" / "a.yaml"))
    assert "file=my contracts/a.yaml," in github.render([entry], command="lint")
    assert '"uri": "my%20contracts/a.yaml"' in sarif.render([entry], command="lint")


def test_sarif_has_what_code_scanning_needs():
    log = json.loads(sarif.render(EVERY_LEVEL, command="test"))
    [run] = log["runs"]
    assert log["version"] == "2.1.0"
    assert [result["level"] for result in run["results"]] == ["error", "warning", "note", "note", "error"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [ENTRY.rule]
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"] == {"startLine": 7}
    assert run["invocations"] == [{"executionSuccessful": False}]


def test_junit_counts_and_names_each_case_once():
    root = ElementTree.fromstring(junit.render([*EVERY_LEVEL, replace(ENTRY, group="people")], command="test"))
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["7", "2", "1", "1"]
    orders, _ = root
    children = [[child.tag for child in case] for case in orders]
    assert children == [["failure"], ["system-out"], ["system-out"], [], ["skipped"], ["error"]]
    assert len({case.get("name") for case in orders}) == 6
    assert orders[0][0].text == "contracts/shop.yaml:7: It repeats."


@settings(max_examples=60)
@given(NASTY)
def test_no_text_breaks_out_of_a_ci_format(text):
    entries = [Entry(text, "error", text, text, 1, text)]
    assert len(github.render(entries, command="lint").splitlines()) == 2
    assert len(list(ElementTree.fromstring(junit.render(entries, command="lint").encode()).iter())) == 4
    assert len(json.loads(sarif.render(entries, command="lint"))["runs"][0]["results"]) == 1


@pytest.mark.parametrize("spell", [markdown.escape, markdown.code, markdown.sentence])
@settings(max_examples=150)
@given(text=NASTY)
def test_no_text_breaks_out_of_a_markdown_cell(spell, text):
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown.table(["a", "b"], [[spell(text), "end"]]))
    *_, cell, end = (token for token in tokens if token.type == "inline")
    assert end.content == "end"
    assert all(part.type in ("text", "code_inline") or part.content in ("<br>", "<!-- -->") for part in cell.children)
    if spell is markdown.escape:
        shown = "".join(
            {"<br>": "\n", "<!-- -->": ""}.get(p.content, "") if p.type == "html_inline" else p.content
            for p in cell.children
        )
        assert shown.strip() == visible(text, keep_lines=True).strip()
