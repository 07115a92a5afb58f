"""A contract, a pipeline and a lake in a folder, driven through the command."""

import json
import shutil
from pathlib import Path

from deltalake import DeltaTable

from support import ROOT, cli, write

TYPES = {"string", "integer", "number", "boolean", "date", "timestamp", "time", "array", "object", "map"}


def column(name, kind="string", **more):
    """`kind` is a logical type or a decimal. Unknown keywords are logicalTypeOptions."""
    own = {"required", "unique", "primaryKey", "criticalDataElement", "quality", "physicalName", "physicalType"}
    own |= {"relationships", "items", "properties"}
    options = {key: more.pop(key) for key in list(more) if key not in own}
    types = {"logicalType": kind} if kind in TYPES else {"logicalType": "number", "physicalType": kind}
    return {"name": name, **types, **more, **({"logicalTypeOptions": options} if options else {})}


class Project:
    def __init__(self, columns, pipeline="", *, name="t", folder=".", **table):
        self.name = name
        self.folder = Path(folder)
        self.lake = self.folder / "lake"
        self.path = self.folder / f"{name}.pipeline.yaml"
        if columns:
            self.contract(columns, **table)
            self.pipeline(pipeline)

    @classmethod
    def aurora(cls):
        shutil.copytree(ROOT / "examples" / "aurora", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("lake"))
        return cls(None, name="vendas")

    def contract(self, columns, version="1.0.0", sla=(), **table):
        schema = [{"name": self.name, "properties": columns, **table}]
        head = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": self.name, "version": version, "status": "active"}
        write(
            self.folder / f"{self.name}.odcs.yaml",
            json.dumps({**head, "schema": schema, "slaProperties": sla}, indent=1),
        )

    def pipeline(self, settings):
        """As YAML text, whose first line is the file's second, or as a dict."""
        first = f"{self.name}.odcs.yaml"
        text = (
            json.dumps({"contract": first, **settings})
            if isinstance(settings, dict)
            else f"contract: {first}\n{settings}"
        )
        write(self.path, text.encode())

    def edit(self, file, old, new):
        path = self.folder / file
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

    def command(self, *words, then=()):
        return cli(*words, self.path, *then, "--lake", self.lake, "--format", "json")

    def run(self, *arguments, code=0):
        finished = self.command("run", then=arguments)
        assert finished.code == code, finished.out
        result = finished.json
        for counts in (result["rows"], result["load"]):
            assert counts["bronze"] == counts["silver"] + counts["rejected"]
            assert counts["rejected"] == counts["invalid"] + counts["duplicate"] + counts["dropped"]
        return result

    def load(self, content, *arguments, file="data.csv", code=0):
        return self.run(
            write(self.folder / file, content if isinstance(content, bytes) else content.encode()),
            *arguments,
            code=code,
        )

    def delta(self, table=None):
        return DeltaTable(self.lake / "silver" / (table or self.name))

    def silver(self, table=None):
        """In the order of the files, which is that of the loads."""
        import pyarrow.parquet as pq

        from lastro.lake import silver
        from lastro.lake.folders import Lake

        lake = Lake(self.lake)
        files = silver.current(lake, table or self.name).silver_files(lake)
        assert {file.name for file in files} == {Path(uri).name for uri in self.delta(table).file_uris()}
        return [row for file in files for row in pq.ParquetFile(file).read().to_pylist()]

    def values(self, name, table=None):
        return [row[name] for row in self.silver(table)]

    def rejects(self, *arguments):
        finished = self.command("rejects", "list", then=arguments)
        assert finished.code == 0, finished.out
        return finished.json

    def blame(self):
        """The rules of each rejected line, without the table's name."""
        return {
            reject["line"]: [reason["rule"].removeprefix(f"{self.name}.") for reason in reject["reasons"]]
            for reject in self.rejects()
        }

    def query(self, sql):
        finished = cli("query", sql, "--lake", self.lake, "--format", "json")
        assert finished.code == 0, finished.out
        return finished.json


def counts(result, key="rows"):
    return tuple(result[key][name] for name in ("bronze", "silver", "invalid", "duplicate", "dropped"))


def warned(result, *words):
    return any(all(word in warning for word in words) for warning in result["warnings"])
