"""A dbt project, read once into memory. dbt only ever sees copies, so the person's folder stays as it is."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode

from lastro.contract.document import Node
from lastro.contract.yaml_loader import parse_document
from lastro.dbt.manifest import PROJECT_FILE
from lastro.messages import LastroError, Message

SELECTORS = "selectors.yml"

_SUPPLIED = json.dumps({"name": "data_validation", "version": "1.0.0", "config-version": 2, "profile": "lastro"})
_FOLDERS = {
    "model-paths": "models",
    "test-paths": "tests",
    "macro-paths": "macros",
    "seed-paths": "seeds",
    "snapshot-paths": "snapshots",
    "analysis-paths": "analyses",
    "function-paths": "functions",
    "docs-paths": "docs",
}
_YAML = (".yml", ".yaml")
_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
# A place that is only printed can be filled in after parsing, and all tenants of a kind share a type and a name.
_HARMLESS = re.compile(
    r"^\{\{-?\s*target\.(?:schema|dataset|database|dbname|project)\s*-?\}\}$|\btarget\.(?:type|name)\b"
)
_TENANTS_OWN = re.compile(r"\btarget\b|\benabled\b.*\b(?:this|schema|database)\b", re.DOTALL)


@dataclass(frozen=True)
class Project:
    folder: Path
    files: Mapping[str, bytes]  # by relative path
    settings: Node

    @classmethod
    def read(cls, folder: Path) -> Project:
        if not folder.is_dir():
            raise LastroError(Message("dbt_tests.no_project", path=str(folder)))
        names = (PROJECT_FILE, SELECTORS, ".dbtignore", "vars.yml")
        files = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
        is_bare = PROJECT_FILE not in files
        settings = parse_document(files.setdefault(PROJECT_FILE, _SUPPLIED.encode()), str(folder / PROJECT_FILE))
        for key, default in _FOLDERS.items():
            for inside in [_inside(node) for node in settings.items_of(key)] or [default]:
                for path in _files_under(folder / inside):
                    files[path.relative_to(folder).as_posix()] = path.read_bytes()
        if is_bare:
            files = {name: _on_tenants_schema(data) if name.endswith(_YAML) else data for name, data in files.items()}
        return cls(folder, files, settings)

    @property
    def name(self) -> str:
        return self.settings.need("name").text()

    @property
    def packages_folder(self) -> str:
        node = self.settings.get("packages-install-path")
        return _inside(node) if node else "dbt_packages"

    @cached_property
    def digest(self) -> str:
        listing = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in self.files.items())
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    @cached_property
    def code(self) -> str:
        """All its SQL and YAML, without Jinja's comments and YAML's comment lines."""
        pieces = []
        for name, data in self.files.items():
            if name.endswith((".sql", ".jinja", ".j2", *_YAML)):
                text = _COMMENT.sub("", data.decode(errors="replace"))
                pieces.append(re.sub(r"(?m)^\s*#.*", "", text) if name.endswith(_YAML) else text)
        return "\n".join(pieces)

    @cached_property
    def depends_on_tenant(self) -> bool:
        """Whether parsing it for one tenant might give other tests than for the next."""
        blocks = (_HARMLESS.sub("", block) for block in _JINJA.findall(self.code))
        return "LASTRO_" in self.code or any(map(_TENANTS_OWN.search, blocks))

    @cached_property
    def depends_on_moment(self) -> bool:
        """Whether it reads the clock or the environment, so that a parse must not outlive the pass."""
        return bool(re.search(r"\b(?:env_var|modules\.datetime|run_started_at|invocation_id)\b", self.code))

    @cached_property
    def steers_dbt(self) -> bool:
        """Whether it changes which tests `dbt test` picks, or what a warning means."""
        selectors = self.files.get(SELECTORS, b"").decode(errors="replace")
        flags = self.settings.get("flags")
        warn_error = flags is not None and any(key.startswith("warn_error") for key in flags.entries())
        return warn_error or bool(re.search(r"\bdefault\s*:(?!\s*false)", selectors, re.IGNORECASE))

    def copy_to(self, folder: Path) -> None:
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def _inside(node: Node) -> str:
    path = PurePosixPath(node.text().replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.search(r"[{:]", str(path)):
        raise LastroError(Message("dbt_tests.folder_outside", path=node.text()), node.location)
    return str(path)


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        # A Kubernetes volume keeps a second copy of every file under `..data`.
        folders[:] = [name for name in folders if not name.startswith("..")]
        yield from (Path(parent, name) for name in names if not name.startswith(".#"))


def _on_tenants_schema(data: bytes) -> bytes:
    """Gives the tenant's schema to each source that names none. All other text stays, since dbt reads YAML 1.1."""
    if b"sources" not in data:
        return data
    try:
        text = data.decode("utf-8-sig")
        root = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, UnicodeError):
        return data  # dbt will say what is wrong with it
    sections = [value for key, value in root.value if key.value == "sources"] if isinstance(root, MappingNode) else []
    sources = [source for section in sections if isinstance(section, SequenceNode) for source in section.value]
    for source in reversed(sources):
        keys = [key for key, _ in source.value] if isinstance(source, MappingNode) else []
        if keys and not any(key.value in ("schema", "dataset") for key in keys):
            start = keys[0].start_mark
            gap = ", " if source.flow_style else "\n" + " " * start.column
            text = text[: start.index] + 'schema: "{{ target.schema }}"' + gap + text[start.index :]
    return text.encode()
