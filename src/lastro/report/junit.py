"""JUnit XML: a suite for each group, and a case for each entry."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lastro.messages import Location
from lastro.report.findings import Entry, repository_path

# JUnit has no warning, so a warning passes and keeps its text as output.
_CHILDREN = {"error": "failure", "broken": "error", "skipped": "skipped", "warning": "system-out", "info": "system-out"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(entries: Iterable[Entry], *, command: str) -> str:
    listed = list(entries)
    groups: dict[str, list[Entry]] = {}
    for entry in listed:
        groups.setdefault(entry.group, []).append(entry)
    root = Element("testsuites", {"name": f"lastro {command}", **_totals(listed)})
    for group, members in groups.items():
        suite = SubElement(root, "testsuite", {"name": group, **_totals(members)})
        seen: Counter[str] = Counter()
        for entry in members:
            seen[entry.rule] += 1  # GitLab drops a case whose name it has seen
            suite.append(_case(entry, entry.rule if seen[entry.rule] == 1 else f"{entry.rule} ({seen[entry.rule]})"))
    indent(root)
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'


def _totals(entries: Sequence[Entry]) -> dict[str, str]:
    levels = Counter(entry.level for entry in entries)
    counts = {"failures": levels["error"], "errors": levels["broken"], "skipped": levels["skipped"]}
    return {name: str(count) for name, count in {"tests": len(entries), **counts, "time": 0}.items()}


def _case(entry: Entry, name: str) -> Element:
    case = Element("testcase", {"classname": entry.group, "name": name, "time": "0"})
    text = entry.message
    if entry.file:
        place = Location(repository_path(entry.file).as_posix(), entry.line)
        case.attrib |= {"file": place.path} | ({"line": str(place.line)} if place.line else {})
        text = f"{place}: {text}"
    if tag := _CHILDREN.get(entry.level):
        is_output = tag == "system-out"
        child = SubElement(case, tag, {} if is_output else {"message": entry.message})
        child.text = f"{entry.level}: {text}" if is_output else text
    return case
