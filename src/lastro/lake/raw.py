"""A load's rows as text, read the way that they were first read."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path

from lastro.files import TextTable, open_table
from lastro.lake.journal import Journal, Load, Reading
from lastro.lake.publication import Publication
from lastro.messages import LastroError, Message
from lastro.pipeline.spec import FileSettings

WHOLE_LINE = "_raw"  # the one key of a row that could not be split into cells


def stored_file(journal: Journal, load: Load) -> Path:
    path = journal.folder / load.stored
    if not path.exists():
        raise LastroError(Message("lake.bronze_gone", file=load.path, path=str(path)))
    return path


def declared(settings: FileSettings) -> dict[str, object]:
    return {name: value for name, value in asdict(settings).items() if value is not None}


def open_load(journal: Journal, load: Load, path: Path, settings: FileSettings, expected: Collection[str]) -> TextTable:
    """Detects how to read it only when these settings are new to it."""
    for reading in reversed(journal.all(Reading)):
        if reading.load == load.number and reading.settings == declared(settings):
            return open_table(path, settings, layout=dict(reading.layout), name=load.path)
    table = open_table(path, settings, name=load.path, expected=expected)
    journal.add(Reading(load.number, declared(settings), table.layout()))
    return table


def open_as_published(journal: Journal, load: Load, publication: Publication | None) -> TextTable:
    """A load that the publication does not have is read as it last was."""
    readings = [fact for fact in journal.all(Reading) if fact.load == load.number]
    readings = [fact for fact in readings if publication and fact.settings == publication.settings] or readings
    return open_table(
        stored_file(journal, load), layout=dict(readings[-1].layout) if readings else None, name=load.path
    )


def labels(headers: Sequence[str]) -> list[str]:
    """The headers, with those that repeat or are empty told apart by their position."""
    uses = Counter(header.lower() for header in headers)
    return [
        header if header and uses[header.lower()] == 1 else f"{header} (column {position})".lstrip()
        for position, header in enumerate(headers, start=1)
    ]
