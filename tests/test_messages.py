import ast
import re
import threading
from collections import Counter
from datetime import UTC, date, datetime
from functools import cache
from string import Formatter

import click
import pytest
from support import ROOT

from lastro.cli import lastro
from lastro.cli.portuguese import CLICK, HELP
from lastro.cli.translation import paragraphs
from lastro.messages import LANGUAGES, Message, current_language, formats, in_this_language, reworded, speaking
from lastro.messages.catalogs import areas, catalog
from lastro.messages.rewording import _templates

ENGLISH, PORTUGUESE = catalog("en"), catalog("pt-BR")


@cache
def calls():
    return [
        (path, node)
        for path in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
    ]


def uses():
    for path, node in calls():
        if getattr(node.func, "id", None) == "Message":
            assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} computes its message id"
            yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def uses_in_pages():
    pages = [path for suffix in ("html", "js") for path in (ROOT / "src").rglob(f"*.{suffix}")]
    return {found for page in pages for found in re.findall(r"""\bt\(\s*["']([\w.]+)["']""", page.read_text("utf-8"))}


def fields(wording):
    return [(name, spec) for _, name, spec, _ in Formatter().parse(wording) if name]


def parameters(wording):
    return {name for name, _ in fields(wording)}


def example(message_id):
    """With a value of the kind that its English expects for each parameter."""
    values = {name: f"<{name}>" for name in parameters(ENGLISH[message_id])}
    values |= {name: 1234 for name, spec in fields(ENGLISH[message_id]) if spec == "n" or "|" in spec}
    values |= dict.fromkeys(re.findall(r"(?<=[}.])\{(\w+)\}", ENGLISH[message_id]))  # an optional clause
    return Message(message_id, **values)


def in_portuguese(function, *arguments):
    with speaking("pt-BR"):
        return function(*arguments)


def test_every_message_is_worded_with_the_parameters_that_it_is_given():
    def fits(given, wanted):
        return given - {None} < wanted if None in given else given == wanted  # None stands for `**others`

    assert [name for name, given in uses() if name not in ENGLISH or not fits(given, parameters(ENGLISH[name]))] == []
    assert uses_in_pages() - ENGLISH.keys() == set()


def test_no_wording_is_unused():
    assert ENGLISH.keys() - {message_id for message_id, _ in uses()} - uses_in_pages() == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_id_is_worded_twice(language):
    seen = Counter(message_id for _, area in areas(language) for message_id in area)
    assert [message_id for message_id, times in seen.items() if times > 1] == []


def test_both_languages_have_every_message_with_the_same_parameters():
    assert sorted(ENGLISH.keys() - PORTUGUESE.keys()) == [], "these lack Portuguese"
    assert sorted(PORTUGUESE.keys() - ENGLISH.keys()) == [], "these lack English"
    assert [name for name in ENGLISH if parameters(ENGLISH[name]) != parameters(PORTUGUESE[name])] == []


def test_portuguese_takes_what_english_takes_and_keeps_its_flags():
    for name in ENGLISH.keys() & PORTUGUESE.keys():
        english, portuguese = str(example(name)), in_portuguese(str, example(name))
        assert set(re.findall(r"--[a-z-]+", english)) == set(re.findall(r"--[a-z-]+", portuguese)), name
        assert "1,234" not in portuguese or "1,234" in ENGLISH[name], name


def test_every_help_text_and_usage_error_has_its_portuguese():
    def texts(command):
        yield from (command.help, *(getattr(each, "help", None) for each in command.params))
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                yield from texts(command.get_command(None, name))

    wanted = {each for text in texts(lastro) if text for each in paragraphs(text)}
    complaints = (node.args[0] for _, node in calls() if getattr(node.func, "attr", None) == "BadParameter")
    wanted |= {each.value for each in complaints if isinstance(each, ast.Constant)}
    assert sorted(wanted - HELP.keys()) == [], "add these to cli/portuguese.py"
    assert sorted(HELP.keys() - wanted) == [], "these are no longer said"
    assert all(parameters(CLICK[english]) <= parameters(english) for english in CLICK)


def test_a_parameter_is_never_read_as_a_template():
    assert str(Message("file.missing", path="{path}{0}")) == "There is no file {path}{0}."


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({}, "en"),
        ({"LASTRO_LANG": "pt"}, "pt-BR"),
        ({"LASTRO_LANG": "PT_br", "LC_ALL": "en_US"}, "pt-BR"),
        ({"LASTRO_LANG": "en", "LANG": "pt_BR.UTF-8"}, "en"),
        ({"LASTRO_LANG": "", "LANG": "pt_BR.UTF-8"}, "pt-BR"),
        ({"LASTRO_LANG": "klingon", "LANG": "pt_PT"}, "pt-BR"),
        ({"LC_ALL": "C", "LANG": "pt_BR.UTF-8"}, "en"),
        ({"LC_MESSAGES": "pt_BR", "LANG": "de_DE"}, "pt-BR"),
        ({"LANGUAGE": "pt_BR:en"}, "pt-BR"),
    ],
)
def test_the_environment_chooses_the_language(monkeypatch, variables, language):
    for name in ("LASTRO_LANG", "LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert current_language() == language


def test_a_language_holds_in_its_own_thread_unless_it_is_handed_on():
    heard = []

    def listen():
        heard.append(current_language())

    with speaking("pt-BR"):
        for target in (listen, in_this_language(listen)):
            thread = threading.Thread(target=target)
            thread.start()
            thread.join()
    listen()
    assert heard == ["en", "pt-BR", "en"]
    with pytest.raises(ValueError, match="pt-BR"), speaking("de"):
        pass


def test_a_message_is_the_same_key_in_either_language():
    message = Message("run.emptied")
    assert in_portuguese(hash, message) == hash(message)
    assert in_portuguese(message.in_english) == str(message)


@pytest.mark.parametrize(
    ("function", "value", "english", "portuguese"),
    [
        (formats.integer, -1234567, "-1,234,567", "-1.234.567"),
        (formats.decimal, 1234.5, "1,234.50", "1.234,50"),
        (formats.percent, 0.125, "12.5%", "12,5%"),
        (formats.size, 999, "999 B", "999 B"),
        (formats.size, 999_999, "1.0 MB", "1,0 MB"),
        (formats.duration, 1.25, "1.2 s", "1,2 s"),
        (formats.duration, 59.99, "1 min 0 s", "1 min 0 s"),
        (formats.duration, 3725, "1 h 2 min", "1 h 2 min"),
        (formats.date, date(2026, 12, 5), "2026-12-05", "05/12/2026"),
        (formats.moment, datetime(2026, 12, 5, 9, 3, tzinfo=UTC), "2026-12-05 09:03", "05/12/2026 09:03"),
        (formats.iso, "2026-12-05T09:03:00+00:00", "2026-12-05 09:03:00 UTC", "05/12/2026 09:03:00 UTC"),
        (formats.iso, "soon", "soon", "soon"),
    ],
)
def test_numbers_and_dates_follow_the_reader(function, value, english, portuguese):
    assert (function(value), in_portuguese(function, value)) == (english, portuguese)


def test_portuguese_agrees_in_number():
    said = [in_portuguese(str, Message("sheet.more_notes", count=count)) for count in (1, 1200)]
    assert said == ["Mais 1 célula foi ignorada.", "Mais 1.200 células foram ignoradas."]


DATE = Message("type.formatted", kind=Message("type.date"), formats=["dd/MM/yyyy", "yyyy"])
TOO_MANY = Message(
    "guard.max_invalid", invalid=1, rows=2500, limit="0.5%",
    cause=Message(
        "guard.cause", rule="invalid", rows=1, demand=Message("demand.kind", column="a date", kind=DATE), line="1200",
        value=Message("guard.value", value="Silver is now empty. 1,234"),
    ),
)  # fmt: skip
DRIFT = Message(
    "drift.halt", gone=["a", "b, c"], new=Message("drift.new", columns=["d"]),
    causes=Message("drift.causes", causes=[Message("drift.critical", column="a"), Message("drift.key", column="b")]),
    example=Message("drift.how", column="a", names=["a", "d"]),
)  # fmt: skip


@pytest.mark.parametrize(
    "message",
    [
        TOO_MANY,
        DRIFT,
        Message("located", place="in/a date: text.csv", message=DRIFT),
        Message("run.still_held", load=2, cause=TOO_MANY, advice=Message("run.redelivered", later=3, load=2)),
        Message("sentences", each=[Message("run.emptied"), Message("run.repeated_key", value="x. y"), TOO_MANY]),
        Message("demand.bound", column="price", bound=Message("threshold.above", limit="1,000.5")),
        Message("demand.enum", column="uf", values=Message("list.cut", values=["text", "a number"], more=1000)),
        Message("row_sql.failed", cause="Conversion Error: a date."),
        Message("file.missing", path="a date"),
        Message("json.unheld", keyword="oneOf"),
        Message("located", place="Jan. Sales.csv", message=TOO_MANY),
        Message("sentences", each=[TOO_MANY, DRIFT] * 3),
        Message("drift.unread", columns=[f"column {number}" for number in range(200)]),
    ],
    ids=lambda message: message.id,
)
def test_stored_english_reads_as_if_it_had_been_said_in_portuguese(message):
    assert in_portuguese(reworded, str(message)) == in_portuguese(str, message)
    assert reworded(str(message)) == str(message)


def test_every_message_that_can_be_stored_is_recognised():
    stored = [example(template.id) for template in _templates("pt-BR")]
    assert len(stored) > 300
    assert [each.id for each in stored if in_portuguese(reworded, str(each)) != in_portuguese(str, each)] == []


@pytest.mark.parametrize(
    "text", ["", "An older release said this.", "`uf` must be in some older wording", "`a`b` must have a value"]
)
def test_what_is_not_recognised_stays_in_english(text):
    assert in_portuguese(reworded, text) == text
