"""Finds the files of a dbt project that the export belongs in, and gives their new text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lastro.dbt.manifest import PROJECT_FILE
from lastro.interop.dbt_marks import GENERIC_TEST, marks_of
from lastro.interop.exporters.dbt.entries import Exported
from lastro.interop.exporters.dbt.jinja import as_text
from lastro.interop.exporters.dbt.merging import Merger, appended, named, put
from lastro.interop.exporters.dbt.settings import Settings, safe_name
from lastro.interop.exporters.dbt.warehouse import ROWS
from lastro.interop.jobs import ExportJob
from lastro.interop.splicing import respliced
from lastro.interop.yaml_tree import Bare, Tree, Writer, at, many, parsed, text_of, tree_of
from lastro.messages import LastroError, Location, Message

GENERIC_TEST_SQL = f"""\
{{# Written by `lastro export --to dbt`. `query` returns rows when its rule is broken.
   It reads the tested table as {ROWS}, and each of `tables` by its key. #}}
{{% test {GENERIC_TEST}(model, query, tables={{}}, column_name=none) %}}
with {ROWS} as (select * from {{{{ model }}}})
{{%- for name, relation in tables.items() %}},
{{{{ name }}}} as (select * from {{{{ relation }}}})
{{%- endfor %}}
{{{{ query }}}}
{{% endtest %}}
"""
_HEADER = "# What has `meta.lastro` is written by `lastro export --to dbt`. What you add beside it is kept.\n"
_YAML = (".yml", ".yaml")


def one_file(job: ExportJob, settings: Settings, tables: Sequence[Exported]) -> str:
    path = str(job.out or "schema.yml")
    text = _Schema(job, settings, path, job.existing()).merged(tables, tables)
    if f"{GENERIC_TEST}:" in text and not (job.out and _has_generic_test(job.out)):
        job.leave(Message("dbt_export.needs_test", name=GENERIC_TEST), Location(job.contracts[0].location.path))
    return text


def _has_generic_test(file: Path) -> bool:
    root = next((folder for folder in file.absolute().parents if (folder / PROJECT_FILE).is_file()), None)
    return root is not None and _generic_test_in(root) is not None


def _generic_test_in(root: Path) -> str | None:
    folders = [*_folders(root, "test-paths", "tests"), *_folders(root, "macro-paths", "macros")]
    return next((name for name in _files(root, folders) if Path(name).name == f"{GENERIC_TEST}.sql"), None)


def project_files(job: ExportJob, settings: Settings, tables: Sequence[Exported], root: Path) -> dict[str, str]:
    """dbt allows one description of a model, so each goes to the file that has it now."""
    if not (root / PROJECT_FILE).is_file():
        raise LastroError(Message("dbt_export.no_project", path=str(root)))
    folders = _folders(root, "model-paths", "models")
    files = list(_files(root, folders))
    words = ("lastro", *(each.name.lower() for each in tables))
    texts = {name: job.existing(name) or "" for name in files if name.endswith(_YAML)}
    schemas = {
        name: _Schema(job, settings, str(root / name), text)
        for name, text in texts.items()
        if any(each in text.lower() for each in (*words, (settings.source or "lastro").lower()))
    }
    homes: dict[str, list[Exported]] = {name: [] for name, schema in schemas.items() if schema.has_ours()}
    for table in tables:
        home = next((name for name, schema in schemas.items() if named(schema.entries(), table.name)), None)
        home = home or next((name for name, schema in schemas.items() if schema.source()), None)
        home = home or Path(folders[0], f"{settings.source or safe_name(table.contract.id)[:100]}.yml").as_posix()
        homes.setdefault(home, []).append(table)
        schemas.setdefault(home, _Schema(job, settings, str(root / home), job.existing(home)))
        if not settings.source and not any(_builds(name, table.name) for name in files):
            job.leave(Message("dbt_export.no_model", model=table.name), table.table.location)
    made = {name: schemas[name].merged(own, tables) for name, own in sorted(homes.items())}
    test = _generic_test_in(root) or Path(_folders(root, "test-paths", "tests")[0], "generic", f"{GENERIC_TEST}.sql")
    return made | {Path(test).as_posix(): GENERIC_TEST_SQL}


def _builds(file: str, model: str) -> bool:
    stem = Path(file).stem
    return file.endswith((".sql", ".py")) and (stem == model or stem.rpartition("_v")[0] == model)


def _folders(root: Path, key: str, default: str) -> list[str]:
    path = root / PROJECT_FILE
    settings = _tree(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))
    return [text_of(each) for each in many(settings.get(key))] or [default]


def _files(root: Path, folders: Sequence[str]) -> Iterator[str]:
    for folder in folders:
        for path in sorted((root / folder).rglob("*")):
            if path.is_file() and path.is_relative_to(root):
                yield path.relative_to(root).as_posix()


def _is_blank(text: str) -> bool:
    return all(line.strip() in ("", "---") or line.lstrip().startswith("#") for line in text.splitlines())


def _tree(text: str, path: str) -> dict[str, Tree]:
    return {} if _is_blank(text) else {key: tree_of(node) for key, node in parsed(text, path).entries().items()}


class _Schema:
    """One of the project's YAML files."""

    def __init__(self, job: ExportJob, settings: Settings, path: str, text: str | None) -> None:
        self._job = job
        self._source = settings.source
        self._path = path
        self._text = text or _HEADER
        self._tree = _tree(self._text, path) or {"version": Bare("2")}
        self._merger = Merger(path, job.leave, is_source=bool(settings.source))

    def source(self) -> Tree:
        return self._source and named(self._merger.listed(self._tree, "sources"), self._source)

    def entries(self) -> list[Tree]:
        if self._source:
            return self._merger.listed(self.source() or {}, "tables")
        return self._merger.listed(self._tree, "models")

    def has_ours(self) -> bool:
        return any(map(self._is_ours, self.entries()))

    def _is_ours(self, entry: Tree) -> bool:
        return marks_of(entry).get("contract") in [as_text(contract.id) for contract in self._job.contracts]

    def merged(self, own: Sequence[Exported], every: Sequence[Exported]) -> str:
        entries = self.entries()
        for table in own:
            entry = named(entries, table.name) or appended(entries, {"name": table.name})
            self._merger.table(entry, table.describe(self._types(entry, table)))
        current = {table.name.lower() for table in every}
        for entry in [each for each in entries if self._is_ours(each) and self._job.table is None]:
            if text_of(entry.get("name")).lower() not in current and self._merger.withdraw(entry):
                entries.remove(entry)
        if self._source:
            sources = self._merger.listed(self._tree, "sources")
            schema = {"schema": own[0].schema} if own and own[0].schema else {}
            put(self.source() or appended(sources, {"name": self._source, **schema}), ("tables",), entries)
            self._tree["sources"] = sources
        else:
            put(self._tree, ("models",), entries)
        if not _is_blank(self._text):
            text = respliced(self._text, self._tree or {"version": Bare("2")}, self._path)
            return text.replace("\n", "\r\n") if b"\r\n" in Path(self._path).read_bytes() else text
        lines = (line for key, value in self._tree.items() for line in Writer().entry(f"{key}:", value))
        return "\n".join([self._text.removesuffix("\n"), *lines, ""])

    def _types(self, entry: Tree, table: Exported) -> dict[str, str]:
        """Those of another warehouse mean nothing in this one."""
        if marks_of(entry).get("dialect", table.dialect) != table.dialect:
            return {}
        columns = self._merger.listed(entry, "columns")
        return {text_of(at(each, "name")).lower(): text_of(at(each, "data_type")) for each in columns}
