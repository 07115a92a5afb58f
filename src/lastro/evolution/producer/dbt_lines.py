"""From a line of a model's compiled SQL back to the line of its file."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from lastro.messages import Location


class SourceLines:
    def __init__(self, path: str, written: str, compiled: str) -> None:
        self._path = path
        self._written = [line.strip() for line in written.split("\n")]
        self._compiled = [line.strip() for line in compiled.split("\n")]

    def locate(self, line: int | None, word: str) -> Location:
        """Where Jinja wrote the line, it is the line that has the word, or else the Jinja's own."""
        for tag, start, end, written_start, written_end in self._blocks:
            if line is not None and start < line <= end:
                if tag == "equal":
                    return Location(self._path, written_start + line - start)
                near = range(written_start, written_end)
                has_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE).search
                lines = [at for at in near if has_word(self._written[at])]
                lines = lines or [at for at in near if "{" in self._written[at]] or [written_start]
                closest = min(lines, key=lambda at: abs((at - written_start) - (line - 1 - start)))
                return Location(self._path, min(closest + 1, len(self._written)))
        return Location(self._path, 1)

    @cached_property
    def _blocks(self) -> list[tuple[str, int, int, int, int]]:
        return list(SequenceMatcher(lambda line: not line, self._compiled, self._written, autojunk=False).get_opcodes())
