"""What the prose names exists: pages, headings, commands, options, variables, extras and source files."""

import re
import tomllib
from functools import cache

import click
from docs.pages import PAGES, every_page, read_page
from support import ROOT

from lastro.cli import lastro

ABOUT_ANOTHER_TOOL = "docs/from-datacontract-cli.md"
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys()


def links(page):
    """Each relative one, as a file and an anchor."""
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.prose)
    return [((page.path.parent / file).resolve() if file else page.path, anchor) for file, anchor in targets]


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", read_page(path).prose)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_by_command(command=lastro, name="lastro"):
    context = click.Context(command)
    found = {name: {flag for each in command.get_params(context) for flag in each.opts if flag.startswith("--")}}
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= options_by_command(command.get_command(context, inner), f"{name} {inner}")
    return found


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def whole_text(page):
    return page.path.read_text(encoding="utf-8")


@cache
def python_files():
    return [ROOT / "dev.py", *(path for top in ("src", "tests", "benchmarks") for path in (ROOT / top).rglob("*.py"))]


@cache
def variables_in_code():
    return {name for path in python_files() for name in re.findall(r"LASTRO_\w*", path.read_text(encoding="utf-8"))}


@every_page
def test_links_and_anchors_resolve(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_links_every_page():
    linked = {file for file, _ in links(read_page(ROOT / "README.md"))}
    assert [page.name for page in PAGES if page.path not in linked] == ["README.md"]


@every_page
def test_a_command_in_prose_or_a_synopsis_has_the_options_shown(page):
    known = options_by_command()
    synopses = [line for block in page.blocks if block.language == "text" for line in block.text.splitlines()]
    for shown in [text for text in [*page.code_spans, *synopses] if re.match(r"lastro [a-z]", text)]:
        name = max((name for name in known if f"{shown} ".startswith(f"{name} ")), key=len)
        assert name != "lastro", shown
        assert options_in(shown) <= known[name], shown
    if page.name != ABOUT_ANOTHER_TOOL and page.path.name != "performance.md":  # the benchmarks have their own options
        alone = options_in(" ".join(span for span in page.code_spans if span.startswith("--")))
        assert alone <= set().union(*known.values())


def test_every_option_is_on_some_page():
    documented = options_in(" ".join(map(whole_text, PAGES)))
    assert set().union(*options_by_command().values()) - documented == {"--id", "--version"}


@every_page
def test_variables_and_source_files_exist(page):
    not_spelled_in_code = {"LASTRO_", "LASTRO_REPOSITORY", "LASTRO_REGISTRY_CLUSTER", "LASTRO_REGISTRY_POOL"}
    assert set(re.findall(r"LASTRO_\w*", whole_text(page))) - not_spelled_in_code <= variables_in_code()
    named = [span for span in page.code_spans if re.fullmatch(r"[\w/]+\.py", span)]
    assert [name for name in named if not any(path.match(name) for path in python_files())] == []


def test_every_extra_is_listed_and_none_is_asked_of_pypi():
    assert set(re.findall(r"\| `lastro\[(\w+)\]` \|", whole_text(read_page(ROOT / "docs/install.md")))) == EXTRAS
    for page in PAGES:
        assert set(re.findall(r"lastro\[(\w+)\]", whole_text(page))) <= EXTRAS
        assert not re.search(r"pip install ['\"]?lastro(?!\S* @ )", whole_text(page)), page.name
