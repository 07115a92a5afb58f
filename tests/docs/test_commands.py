"""Each page's commands and Python are run in order, as its reader would run them."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import click
import pytest
from docs.pages import PAGES, Command, shows
from docs.terminal import Terminal, clone_examples
from support import ROOT
from support.spark import SPARK_GROUP

from docs import services
from lastro.cli import lastro

NOT_RUN = {
    r"^pip install |^python -m venv ": "It installs. .ci/check-install does so, with each extra.",
    r"\bpytest\b": "It starts the tests, this one among them.",
    r"\bbenchmarks\b": "It takes minutes, and wants a quiet machine.",
    r"--server bq\b": "It needs the live BigQuery.",
    r"^airflow dags test ": "It needs an Airflow installation. tests/airflow_operators makes these runs.",
}
COMMANDS = [command for page in PAGES for command in page.commands]


def is_run(command):
    return not any(re.search(pattern, command.line) for pattern in NOT_RUN)


def code_of(page):
    snippets = [block.text for block in page.blocks if block.language == "python"]
    return "\n".join([*(command.line for command in page.commands if is_run(command)), *snippets])


def case(page):
    marks = [SPARK_GROUP] if re.search(services.SPARK_SIGN, code_of(page)) else []
    return pytest.param(page, id=page.name, marks=marks)


def follow(command, terminal, place):
    exit_code, printed = terminal.run(command.line)
    assert exit_code == command.exit_code, f"{place}: {command.line}\n{printed}"
    assert command.output is None or shows(command.output, printed), f"{place}: {command.line}\n{printed}"


def execute(block, terminal, names):
    if python := services.python_for(block.text):
        exit_code, printed = terminal.start(python, "-c", block.text)
        assert exit_code == 0, f"{block.place}\n{printed}"
        return
    exec(compile(block.text, block.place, "exec"), names)
    results = [value for value in names.values() if type(value).__module__.startswith("lastro.results")]
    assert [result for result in results if getattr(result, "status", None) == "error"] == []


@pytest.mark.parametrize("page", [case(page) for page in PAGES if code_of(page)])
def test_a_page_works_as_written(page, monkeypatch):
    if not (shutil.which("git") and shutil.which("bash")):
        pytest.skip("needs git and bash")
    terminal, code, names = Terminal(monkeypatch), code_of(page), {}
    clone_examples(Path.cwd())
    with ExitStack() as stack:
        for sign, service in services.BY_SIGN.items():
            if re.search(sign, code):
                names |= stack.enter_context(service(terminal, code))
        for block in page.blocks:
            for command in filter(is_run, block.commands):
                follow(command, terminal, block.place)
            if block.language == "python":
                execute(block, terminal, names)


@pytest.mark.parametrize("pattern", NOT_RUN)
def test_no_excuse_is_stale(pattern):
    assert any(re.search(pattern, command.line) for command in COMMANDS)


@pytest.mark.parametrize("command", [each for each in COMMANDS if not is_run(each)], ids=lambda each: each.line)
def test_a_command_that_is_not_run_parses_and_names_files_that_exist(command):
    words = command.words
    assert [w for w in words if w.startswith(("benchmarks/", "tests/", "examples/")) and not any(ROOT.glob(w))] == []
    if "lastro" in words:
        chosen, arguments = lastro, words[words.index("lastro") + 1 :]
        while isinstance(chosen, click.Group):
            _, chosen, arguments = chosen.resolve_command(click.Context(chosen), arguments)
        chosen.make_context(chosen.name, arguments)


@pytest.mark.parametrize(
    "wrong",
    [
        Command("lastro lint missing.odcs.yaml"),
        Command("lastro lint missing.odcs.yaml | cat"),
        Command("lastro --version  # exits with 1"),
        Command("lastro --version", "lastro, edition ..."),
        Command("echo https://example.com/orders"),
    ],
    ids=lambda each: each.line,
)
def test_a_wrong_exit_code_output_or_address_is_caught(wrong, monkeypatch):
    with pytest.raises(AssertionError):
        follow(wrong, Terminal(monkeypatch), "here")
