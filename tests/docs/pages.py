"""The READMEs and docs/, as their fenced blocks and the prose between them.

A block with no language, or a shell's, holds commands, one on each line. A `text` block right after it is
what the last one prints.
"""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from support import ROOT

SHELLS = {"", "sh", "bash", "shell", "console"}
_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```\n", re.MULTILINE | re.DOTALL)
_EXIT_CODE = re.compile(r"#.*\b(?:exits with|sai com) (\d)")


@dataclass(frozen=True)
class Command:
    line: str
    output: str | None = None

    @property
    def words(self):
        return shlex.split(self.line, comments=True)

    @property
    def exit_code(self):
        return int(stated[1]) if (stated := _EXIT_CODE.search(self.line)) else 0


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    output: str | None

    @property
    def commands(self):
        if self.language not in SHELLS:
            return []
        lines = [line.strip().removeprefix("$ ") for line in self.text.replace("\\\n", " ").splitlines()]
        *earlier, last = [line for line in lines if line and not line.startswith("#")]
        return [*map(Command, earlier), Command(last, self.output)]


@dataclass(frozen=True)
class Page:
    path: Path
    prose: str
    blocks: list[Block]

    @property
    def name(self):
        return self.path.relative_to(ROOT).as_posix()

    @property
    def commands(self):
        return [command for block in self.blocks for command in block.commands]

    @property
    def code_spans(self):
        return [" ".join(span.split()) for _, span in re.findall(r"(`+)(.+?)\1", self.prose, re.DOTALL)]


@cache
def read_page(path):
    text = path.read_text(encoding="utf-8")
    fences, blocks = list(_FENCE.finditer(text)), []
    for fence, after in zip(fences, [*fences[1:], None], strict=False):
        is_answered = after and after[2] == "text" and not text[fence.end() : after.start()].strip()
        line = text.count("\n", 0, fence.start()) + 1
        blocks.append(Block(f"{path.name}:{line}", fence[2], fence[3], after[3] if is_answered else None))
    return Page(path, _FENCE.sub("", text), blocks)


PAGES = [read_page(path) for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks_in(language):
    return [block for page in PAGES for block in page.blocks if block.language == language]


def shows(shown, printed):
    """Whether a page's output is the real one. Its `...` stands for any text."""
    shown, printed = ("\n".join(map(str.rstrip, text.strip().splitlines())) for text in (shown, printed))
    return re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed, re.DOTALL) is not None
