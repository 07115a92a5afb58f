"""dbt's manifest.json: its models, seeds, snapshots, sources and exposures."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from lastro.messages import LastroError, Location, Message, os_error

PROJECT_FILE = "dbt_project.yml"


@dataclass(frozen=True, eq=False)
class Resource:
    id: str
    kind: str  # dbt's `resource_type`
    name: str
    package: str
    path: str  # of its file, from the root of its package
    database: str
    schema: str
    identifier: str  # the name of its table
    parents: Sequence[str]
    written: str
    compiled: str | None
    language: str
    config: Mapping[str, Any]

    @property
    def is_ephemeral(self) -> bool:
        return self.config.get("materialized") == "ephemeral"


@dataclass(frozen=True, eq=False)
class Manifest:
    path: Path
    project: str
    adapter: str
    resources: Mapping[str, Resource]
    disabled: Sequence[Resource]

    @cached_property
    def root(self) -> Path | None:
        """The project's folder, unless the manifest was copied away from it."""
        folders = self.path.parents if self.path.parent.name else self.path.absolute().parents
        return next((folder for folder in folders[:3] if (folder / PROJECT_FILE).is_file()), None)

    @cached_property
    def children(self) -> Mapping[str, Sequence[Resource]]:
        found: dict[str, list[Resource]] = {}
        for resource in self.resources.values():
            for parent in resource.parents:
                found.setdefault(parent, []).append(resource)
        return found

    def file_of(self, resource: Resource) -> Path:
        inside = Path() if resource.package == self.project else Path("dbt_packages", resource.package)
        return (self.root or Path()) / inside / resource.path

    def parent_named(self, resource: Resource, schema: str, name: str) -> Resource | None:
        """What a table in the resource's compiled SQL refers to. An ephemeral model brings its own parents along."""
        for parent in filter(None, map(self.resources.get, resource.parents)):
            if parent.is_ephemeral:
                if found := self.parent_named(parent, schema, name):
                    return found
            elif parent.identifier.lower() == name.lower() and schema.lower() in ("", parent.schema.lower()):
                return parent
        return None


def load_manifest(source: Path) -> Manifest:
    """`source` is the file or the project's folder. It is parsed again only when it has changed."""
    path = _manifest_in(source) if source.is_dir() else source
    try:
        status = path.stat()
        return _read(path, path.resolve(), status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise os_error(error) from None


def _manifest_in(folder: Path) -> Path:
    project = folder / PROJECT_FILE
    settings = project.read_text(encoding="utf-8", errors="replace") if project.is_file() else ""
    target = re.search(r"""^target-path:\s*["']?([^"'#{\s]+)""", settings, re.MULTILINE)
    for path in (folder / (target[1] if target else "target") / "manifest.json", folder / "manifest.json"):
        if path.is_file():
            return path
    raise LastroError(Message("dbt.no_manifest", path=str(folder)))


@lru_cache(maxsize=4)
def _read(path: Path, *_identity: object) -> Manifest:
    try:
        document = json.loads(path.read_bytes())
        metadata = document["metadata"]
        entries = [*document["nodes"].values(), *document["sources"].values(), *document.get("exposures", {}).values()]
        resources = {entry["unique_id"]: _resource(entry) for entry in entries}
        disabled = [_resource(entry) for versions in (document.get("disabled") or {}).values() for entry in versions]
        project = metadata.get("project_name") or next((each.package for each in resources.values()), "")
        return Manifest(path, project, metadata.get("adapter_type") or "", resources, disabled)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise LastroError(Message("dbt.not_a_manifest"), Location(str(path))) from None


def _resource(entry: Mapping[str, Any]) -> Resource:
    return Resource(
        id=entry["unique_id"],
        kind=entry["resource_type"],
        name=entry["name"],
        package=entry.get("package_name") or "",
        path=(entry.get("original_file_path") or "").replace("\\", "/"),
        database=entry.get("database") or "",
        schema=entry.get("schema") or "",
        identifier=entry.get("alias") or entry.get("identifier") or entry["name"],
        parents=tuple(dict.fromkeys((entry.get("depends_on") or {}).get("nodes") or ())),
        written=entry.get("raw_code") or entry.get("raw_sql") or "",
        compiled=entry.get("compiled_code") or entry.get("compiled_sql"),
        language=entry.get("language") or "sql",
        config=entry.get("config") or {},
    )
