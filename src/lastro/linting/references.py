"""Foreign keys that lead nowhere."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lastro.contract.model import Contract
from lastro.contract.references import resolve
from lastro.linting.catalog import finding
from lastro.messages import LastroError, Message
from lastro.results.lint import Finding


def reference_findings(contract: Contract, load: Callable[[Path], Contract]) -> Iterator[Finding]:
    for element in contract.elements():
        for link in element.relationships:
            causes = set()  # a composite key into a table that is missing is one mistake
            for reference in link.targets:
                try:
                    resolve(reference, contract, load)
                except LastroError as error:
                    if (cause := str(error)) not in causes:
                        causes.add(cause)
                        reason = (
                            Message("lint.in_file", place=str(error.location), problem=error.message)
                            if error.location
                            else error.message
                        )
                        message = Message("lint.leads_nowhere", reference=reference, cause=reason)
                        yield finding("unresolved-reference", message, link.location)
