"""Stored text is English, whoever wrote it. This reads it back into messages, to word them in the reader's language.

A text is matched against the English catalog, and the reading that the catalog explains most of wins. Names, values
and whatever is not recognised stay as they are.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from lastro.messages.catalogs import areas, catalog
from lastro.messages.language import Language, current_language
from lastro.messages.message import Param, worded

# Areas whose short labels would only be mistaken for parts of a stored sentence.
_NEVER_STORED = (
    *("authoring", "builder", "catalog", "check_report", "console", "dbt", "diff", "lint", "monitor"),
    *("producer", "reports", "words"),
)

# The parameters that hold other messages. Those of the first set may hold another program's words instead.
_OPEN_PROSE = {"cause", "message", "problem", "reason"}
_PROSE = _OPEN_PROSE | {
    *("advice", "age", "bound", "causes", "checks", "demand", "example", "expected", "fact", "fault", "hint", "kind"),
    *("limits", "lines", "maker", "new", "note", "prose", "second", "size", "values", "which", "why"),
}
_PROSE_IN = {("check.age", "limit"), ("demand.both", "first"), ("guard.cause", "value")}

_QUOTED = "`[^`]*`"
_NAMES = re.compile(f"{_QUOTED}(?:, {_QUOTED})*")
_COUNT = re.compile(r"-?[0-9]{1,3}(?:,[0-9]{3})*")
_JOINTS = re.compile(r"(?<=[.?])(?= )|[:,] ")
_BREAK = re.compile(r"[.?] ")
_FEW_NAMES = 3  # as many as the catalog's own text lists in a row
_SENTENCES = 4  # the most that one message spans, with those that it quotes
_LONGEST, _MOST_JOINTS = 4000, 60  # the work grows faster than the text


class _Field(NamedTuple):
    name: str
    spec: str
    holds_prose: bool
    after: str  # the fixed text up to the next field


class _Template(NamedTuple):
    id: str
    start: str
    fields: tuple[_Field, ...]
    mark: str  # its longest fixed text, by which most are ruled out at once


class _Reading(NamedTuple):
    explained: int  # how many characters of the English came from the catalog
    text: str


def reworded(text: str) -> str:
    """English text that lastro stored, in the current language."""
    language = current_language()
    return text if language == "en" else "\n".join(_line(line, language) for line in text.split("\n"))


def _line(text: str, language: Language) -> str:
    """A long list of names is read as one, so that its commas are not each tried as a joint."""
    lists: list[str] = []

    def folded(names: re.Match[str]) -> str:
        if names[0].count("`") <= 2 * _FEW_NAMES:
            return names[0]
        lists.append(names[0])
        return f"`\n{len(lists) - 1}`"  # no line holds a line break

    said = _best(_NAMES.sub(folded, text), language).text
    return re.sub("`\n([0-9]+)`", lambda found: lists[int(found[1])], said)


@cache
def _templates(language: Language) -> list[_Template]:
    templates = (
        _template(message_id, wording)
        for name, area in areas("en")
        if not name.startswith(_NEVER_STORED)
        for message_id, wording in area.items()
        if message_id in catalog(language)
    )
    return [
        each
        for each in templates
        if re.search("[A-Za-z]", each.start + "".join(field.after for field in each.fields))
        or any("|" in field.spec for field in each.fields)
    ]


def _template(message_id: str, wording: str) -> _Template:
    texts, fields = [""], []
    for text, name, spec, _ in Formatter().parse(wording):
        texts[-1] += text
        if name:
            fields.append((name, spec or "", name in _PROSE or (message_id, name) in _PROSE_IN))
            texts.append("")
    whole = tuple(_Field(*field, after) for field, after in zip(fields, texts[1:], strict=True))
    return _Template(message_id, texts[0], whole, max(texts, key=len))


@lru_cache(maxsize=20_000)
def _best(text: str, language: Language) -> _Reading:
    readings = [_Reading(0, text)]
    if 0 < len(text) <= _LONGEST and len(_JOINTS.findall(_NAMES.sub("", text))) <= _MOST_JOINTS:
        readings += _joined(text, language)
        if _breaks(text) < _SENTENCES:
            readings.insert(1, _single(text, language))
    return max(readings, key=lambda reading: reading.explained)


def _breaks(text: str) -> int:
    return len(_BREAK.findall(_NAMES.sub("``", text)))


def _joined(text: str, language: Language) -> Iterator[_Reading]:
    """Sentences in a row, a list, or a place before a message."""
    if text.startswith(" "):
        rest = _best(text[1:], language)
        yield _Reading(rest.explained, f" {rest.text}")
    for joint in _JOINTS.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        is_place = joint[0] == ": "
        if _breaks(left) >= (1 if joint[0] else _SENTENCES):
            continue
        if left.count("`") % 2 or (is_place and "`" not in right and not right[:1].isupper()):
            continue
        first = _Reading(0, left) if is_place else _single(left, language)
        if first.explained or (joint[0] != ", " and not _breaks(left)):
            second = _best(right, language)
            yield _Reading(first.explained + second.explained, first.text + joint[0] + second.text)


@lru_cache(maxsize=20_000)
def _single(text: str, language: Language) -> _Reading:
    """One message, which may have gained or lost a full stop where it was quoted."""
    readings = [_Reading(0, text), *_matches(text, language)]
    if text.endswith("."):
        readings += (_Reading(each.explained, f"{each.text}.") for each in _matches(text[:-1], language))
    else:
        readings += (_Reading(each.explained - 1, each.text.removesuffix(".")) for each in _sentences(text, language))
    return max(readings, key=lambda reading: reading.explained)


def _sentences(text: str, language: Language) -> Iterator[_Reading]:
    return _matches(f"{text}.", language) if text[:1].isupper() or text.startswith("`") else iter(())


def _matches(text: str, language: Language) -> Iterator[_Reading]:
    for template in _templates(language):
        if template.mark in text and text.startswith(template.start):
            for explained, params in _filled(template.fields, text[len(template.start) :], language):
                yield _Reading(len(template.start) + explained, worded(catalog(language)[template.id], params))


def _filled(fields: tuple[_Field, ...], text: str, language: Language) -> Iterator[tuple[int, dict[str, Param]]]:
    if not fields:
        if not text:
            yield 0, {}
        return
    field = fields[0]
    for end in _ends(field, text):
        if not (field.holds_prose or _value(field, text[:end], language)):  # the cheap test first
            continue
        rest = _filled(fields[1:], text[end + len(field.after) :], language)
        later = max(rest, key=lambda found: found[0], default=None)
        if later and (found := _value(field, text[:end], language)):
            explained, params = found
            yield explained + len(field.after) + later[0], later[1] | params


def _ends(field: _Field, text: str) -> list[int]:
    unmarked = r"\A|(?<=[.?]) | \(|\.?\Z" if field.holds_prose else r"\W|\Z"
    return [found.start() for found in re.finditer(f"(?={re.escape(field.after) or unmarked})", text)]


def _value(field: _Field, text: str, language: Language) -> tuple[int, dict[str, Param]] | None:
    if field.spec == "q":
        names = [name[1:-1] for name in re.findall(_QUOTED, text)]
        return (0, {field.name: names}) if _NAMES.fullmatch(text) else None
    if field.spec.startswith("?"):
        return (len(text), {}) if text in field.spec[1:].split("|") else None
    if field.spec == "n" or "|" in field.spec:
        count, _, noun = text.partition(" ")
        fits = _COUNT.fullmatch(count) and noun in (field.spec.split("|") if "|" in field.spec else [""])
        return (len(noun), {field.name: int(count.replace(",", ""))}) if fits else None
    if text.count("`") % 2:
        return None
    if not field.holds_prose:
        return (0, {field.name: text}) if text and not _breaks(text) else None
    inner = _best(text, language)
    is_unknown_prose = not inner.explained and re.search("[a-z] [a-z]", re.sub(_QUOTED, "", text))
    return None if is_unknown_prose and field.name not in _OPEN_PROSE else (inner.explained, {field.name: inner.text})
