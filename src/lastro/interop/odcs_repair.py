"""Takes out of an ODCS document whatever `lint` would call an error, and names each thing."""

from collections.abc import Iterator
from typing import Any

from lastro.contract.document import Node
from lastro.contract.odcs import read_odcs
from lastro.contract.reading import Notes
from lastro.contract.yaml_loader import parse_document
from lastro.interop.jobs import Leave
from lastro.interop.yaml_text import yaml_text
from lastro.interop.yaml_tree import paths_in
from lastro.linting.contradictions import contradictions
from lastro.linting.conventions import conventions
from lastro.linting.promises import passed_over, unrunnable
from lastro.linting.standard import departures
from lastro.linting.validation import Steps
from lastro.messages import LastroError, Location, Message


class Entry(dict[str, Any]):
    """A mapping without its empty values, which knows where in the source it came from."""

    def __init__(self, location: Location, /, **values: Any) -> None:
        super().__init__({key: value for key, value in values.items() if value not in (None, [], {}, ())})
        self.location = location


def repair(document: Entry, leave: Leave) -> None:
    while faults := dict(_faults(parse_document(yaml_text(document).encode(), document.location.path))):
        if () in faults:
            raise LastroError(faults[()], Location(document.location.path))
        outermost = [steps for steps in faults if not any(steps[:n] in faults for n in range(len(steps)))]
        holders = [_holder(document, steps, faults[steps], leave) for steps in outermost]
        # From the end of each list, so that the other positions stay true.
        for holder, last in sorted(holders, key=lambda pair: -pair[1] if isinstance(pair[1], int) else 0):
            del holder[last]


def _faults(root: Node) -> Iterator[tuple[Steps, Message]]:
    if breaches := [breach for breach in departures(root) if breach.finding.severity == "error"]:
        yield from ((breach.steps, breach.finding.message) for breach in breaches)
        return
    contract = read_odcs(root, Notes())
    found = (*passed_over(contract), *unrunnable(contract), *conventions(contract, root), *contradictions(contract))
    for finding in found:
        if finding.severity == "error":
            on_its_line = (steps for steps, node in paths_in(root) if node.location.line == finding.line)
            yield next(on_its_line, ()), finding.message


def _holder(document: Entry, steps: Steps, problem: Message, leave: Leave) -> tuple[Any, str | int]:
    holder: Any = None
    value: Any = document
    location, names = document.location, []
    for step in steps:
        holder, value = value, value[step]
        location = value.location if isinstance(value, Entry) else location
        names.append(value.get("name", step) if isinstance(step, int) and isinstance(value, dict) else step)
    path = ".".join(str(name) for name in names if name not in ("schema", "properties"))
    leave(Message("import.not_odcs", path=path, problem=problem), location)
    return holder, steps[-1]
