"""The packages that a project needs: those it brings, those of the image, and those that `dbt deps` installs."""

import hashlib
import io
import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from lastro.contract.yaml_loader import load_document
from lastro.dbt.manifest import PROJECT_FILE
from lastro.dbt.process import Dbt
from lastro.dbt.project import Project
from lastro.messages import LastroError, Message

DEPS = "deps.txt"
_UNDECLARED = {
    "dbt_utils": {"package": "dbt-labs/dbt_utils", "version": [">=1.3.0", "<2.0.0"]},
    "dbt_expectations": {"package": "metaplane/dbt_expectations", "version": [">=0.10.0", "<0.11.0"]},
}
_WELL_KNOWN = (*_UNDECLARED, "dbt_date")  # none of these reads the tenant or the clock while dbt parses


class InstallError(LastroError):
    def __init__(self, cause: str, deps: str) -> None:
        super().__init__(Message("dbt_tests.deps_failed", cause=cause))
        self.deps = deps


@dataclass(frozen=True)
class Packages:
    by_name: Mapping[str, Project]
    deps: str | None  # what `dbt deps` printed, now or when they were installed

    @property
    def unfamiliar(self) -> list[Project]:
        return [package for name, package in self.by_name.items() if name not in _WELL_KNOWN]

    def link_into(self, copy: Path, inside: str) -> None:
        """Into a project's copy. dbt insists that `packages.yml` lists as many as it finds."""
        if not self.by_name:
            return
        folder = copy / inside
        folder.mkdir(parents=True, exist_ok=True)
        listing = {"packages": [{"local": f"{inside}/{name}"} for name in self.by_name]}
        (copy / "packages.yml").write_text(json.dumps(listing), "utf-8")
        for name, package in self.by_name.items():
            try:
                (folder / name).symlink_to(package.folder.resolve(), target_is_directory=True)
            except OSError:  # Windows lets few users make links
                package.copy_to(folder / name)


def packages_of(project: Project, dbt: Dbt, cache: Path) -> Packages:
    found = _packages_in(project.folder / project.packages_folder)
    printed = [_text(project.folder / DEPS)]
    declared = _declared(project.folder)
    if len(found) < declared.count or not declared.names <= found.keys():
        home = _installed(declared.files, declared.local_digests, dbt, cache)
        found, printed = _packages_in(home / "dbt_packages"), [_text(home / DEPS)]
    if _missing(project, found) and (image := os.environ.get("LASTRO_DBT_PACKAGES")):
        offered = _packages_in(Path(image))
        wanted = _missing(project, found)
        wanted += ["dbt_date"] if "dbt_expectations" in wanted else []
        found = {name: offered[name] for name in wanted if name in offered} | found
    if missing := _missing(project, found):
        listing = json.dumps({"packages": [_UNDECLARED[name] for name in missing]})
        home = _installed({"packages.yml": listing}, [], dbt, cache)
        found = _packages_in(home / "dbt_packages") | found
        printed.append(_text(home / DEPS))
    return Packages(found, "".join(printed) or None)


def _missing(project: Project, found: Mapping[str, Project]) -> list[str]:
    present = {*found, project.name}
    return [name for name in _UNDECLARED if name not in present and re.search(rf"\b{name}\.\w", project.code)]


def _packages_in(folder: Path) -> dict[str, Project]:
    packages = [Project.read(settings.parent) for settings in sorted(folder.glob(f"*/{PROJECT_FILE}"))]
    return {package.name: package for package in packages}


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


@dataclass(frozen=True)
class _Declared:
    count: int
    names: set[str]  # of those whose name is known before they are installed
    files: Mapping[str, str]
    local_digests: list[str]


def _declared(folder: Path) -> _Declared:
    for path in (folder / "packages.yml", folder / "dependencies.yml"):
        entries = load_document(path).items_of("packages") if re.search(r"(?m)^[^#]*\w", _text(path)) else []
        if not entries:
            continue
        local = {at: (folder / node.text()).resolve() for at, each in enumerate(entries) if (node := each.get("local"))}
        names = {node.text().rpartition("/")[2] for each in entries if (node := each.get("package"))}
        if not local:
            files = {each.name: _text(each) for each in (path, folder / "package-lock.yml") if each.is_file()}
            return _Declared(len(entries), names, files, [])
        # They are installed elsewhere, where neither a relative path nor a lock file that holds one would do.
        yaml, rewritten = YAML(), io.StringIO()
        document = yaml.load(_text(path))
        for at, place in local.items():
            document["packages"][at]["local"] = str(place)
        yaml.dump(document, rewritten)
        nearby = [Project.read(place) for place in local.values() if place.is_dir()]
        names |= {package.name for package in nearby}
        return _Declared(len(entries), names, {path.name: rewritten.getvalue()}, [each.digest for each in nearby])
    return _Declared(0, set(), {}, [])


def _installed(files: Mapping[str, str], local_digests: list[str], dbt: Dbt, cache: Path) -> Path:
    """A folder with `dbt_packages` and `deps.txt`. It appears whole or not at all, as other passes share the cache."""
    home = cache / "packages" / hashlib.sha256(json.dumps([files, local_digests]).encode()).hexdigest()[:24]
    if home.is_dir():
        return home
    home.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=home.parent))
    try:
        (draft / PROJECT_FILE).write_text(json.dumps({"name": "lastro_packages", "profile": "lastro"}), "utf-8")
        for name, text in files.items():
            (draft / name).write_text(text, "utf-8")
        done = dbt.run(["deps"], draft)
        said = _without_logins(done.output)
        dbt.printed[-1] = said
        if done.code:
            raise InstallError(_without_logins(done.cause), said)
        (draft / DEPS).write_text(said, "utf-8")
        for name in (*files, "package-lock.yml"):  # a git address may hold a token
            (draft / name).unlink(missing_ok=True)
        with suppress(OSError):  # another pass was first
            draft.rename(home)
        if not home.is_dir():
            raise InstallError(done.cause, said)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return home


def _without_logins(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s@]+@", "***@", text)
