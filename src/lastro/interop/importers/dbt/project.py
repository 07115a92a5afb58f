"""What a manifest says across its nodes: which are tables, whose tests are whose, and who owns what."""

import json
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from lastro.dbt.manifest import Manifest
from lastro.dbt.suite import named_by
from lastro.interop.dbt_marks import marks_of, unpacked
from lastro.interop.jobs import Leave
from lastro.interop.yaml_tree import at
from lastro.messages import Location, Message

Json = dict[str, Any]


class DbtProject:
    def __init__(self, manifest: Manifest, document: Json, leave: Leave) -> None:
        self.manifest = manifest
        self.leave = leave
        self._document = document
        self._nodes: dict[str, Json] = document["nodes"] | document["sources"]
        self._own = [node for node in self._nodes.values() if node["package_name"] == manifest.project]
        self.tables = sorted(filter(self._is_table, self._own), key=lambda node: node["unique_id"])
        self.tests: dict[str, list[Json]] = defaultdict(list)  # by the id of what they test
        for test in (node for node in self._nodes.values() if node["resource_type"] == "test"):
            if at(test, "config", "enabled") is not False:
                for subject in self._subjects(test):
                    self.tests[subject].append(test)

    def _is_table(self, node: Json) -> bool:
        is_latest = node.get("version") == node.get("latest_version")
        is_built = at(node, "config", "materialized") != "ephemeral"
        return node["resource_type"] in ("model", "source") and is_latest and is_built

    def _subjects(self, test: Json) -> list[str]:
        """A source's test is attached to nothing, and a singular one is about all that it reads."""
        if test.get("attached_node"):
            return [test["attached_node"]]
        call = re.search(r"(?:ref|source)\(.*?\)", str(at(test, "test_metadata", "kwargs", "model")))
        named = call and self.referred_to(call[0], test)
        return [named["unique_id"]] if named else at(test, "depends_on", "nodes") or []

    def referred_to(self, call: object, user: Json) -> Json | None:
        """By `ref()` or `source()` or, once dbt has compiled a constraint, by its name in SQL."""
        parents = [self._nodes[each] for each in at(user, "depends_on", "nodes") or () if each in self._nodes]
        found: Json | None = named_by(str(call).strip("{} "), parents) or named_by(str(call), self.tables)
        return found or next((node for node in self.tables if call and node.get("relation_name") == call), None)

    def leave_the_rest(self) -> None:
        for node in self._own:
            if node["resource_type"] in ("model", "seed", "snapshot") and not self._is_table(node):
                name = node["name"] + (f" v{node['version']}" if node.get("version") else "")
                self.leave(Message("dbt_import.no_table_of_its_own", name=name), self.place_of(node))
        for test in (self._document.get("unit_tests") or {}).values():
            self.leave(Message("dbt_import.unit_test", name=test["name"]), self.place_of(test))

    def place_of(self, node: Json) -> Location:
        inside = (node.get("patch_path") or "").partition("://")[2] or node["original_file_path"]
        return Location(str((self.manifest.root or Path()) / inside))

    def contract_of(self, node: Json) -> str:
        """The id of the contract that it was exported from, or else a new one."""
        source = node.get("source_name")
        return str(marks_of(node).get("contract") or ".".join(filter(None, (self.manifest.project, source))))

    def declared(self, node: Json, place: Location) -> Json:
        """What an export kept of a table or a column."""
        return unpacked(marks_of(node).get("odcs"), place.path)

    def table_name(self, node: Json) -> str:
        return str(self.declared(node, self.place_of(node)).get("name") or node["name"])

    def column_name(self, node: Json, stored: str) -> str:
        """In the contract, of a column as SQL names it."""
        stored = stored.strip('"`')
        columns = node.get("columns") or {}
        name = (
            stored if stored in columns else next((each for each in columns if each.lower() == stored.lower()), stored)
        )
        return str(self.declared(columns.get(name, {}), self.place_of(node)).get("name") or name)

    def owner_of(self, node: Json) -> str | None:
        group = node.get("group") or at(node, "config", "group")
        groups = (self._document.get("groups") or {}).values()
        owners = (
            at(node, "config", "meta", "owner"),
            at(node, "meta", "owner"),
            at(node, "source_meta", "owner"),
            *(each.get("owner") for each in groups if each["name"] == group),
        )
        names = (each.get("name") or each.get("email") if isinstance(each, dict) else each for each in owners)
        return next((name for name in names if name and isinstance(name, str)), None)

    def catalogued(self, node: Json) -> dict[str, str]:
        """Its columns' types in the warehouse, if `dbt docs generate` has asked it."""
        columns = at(self._catalog, "sources" if "source_name" in node else "nodes", node["unique_id"], "columns") or {}
        return {each["name"]: each["type"] for each in sorted(columns.values(), key=lambda each: each["index"])}

    @cached_property
    def _catalog(self) -> Any:
        try:
            return json.loads(self.manifest.path.with_name("catalog.json").read_bytes())
        except (OSError, ValueError):
            return {}
