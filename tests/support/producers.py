"""Contracts for a producer's tables, and real dbt."""

import json
import os
from pathlib import Path

from support import dbt_runs
from support.contracts import loaded, odcs_text


def contract_for(*tables, columns=("id", "valor"), servers=()):
    """Each table is a name, or a pair of a name and a physical name."""
    names = [(table, table) if isinstance(table, str) else table for table in tables]
    properties = [{"name": column} for column in columns]
    schema = [{"name": name, "physicalName": stored, "properties": properties} for name, stored in names]
    return loaded(odcs_text(f"schema: {json.dumps(schema)}\nservers: {json.dumps(list(servers))}"))


def doubts(delivery):
    """Each as its table, its message's id, its file's name and its line."""
    return [
        (each.table and each.table[1], each.message.id.partition(".")[2], *place(each.location))
        for each in delivery.unresolved
    ]


def place(location):
    return location.path.replace(os.sep, "/").rpartition("/")[2], location.line


def dbt(project, *arguments):
    done = dbt_runs.dbt(Path(project).absolute(), *arguments)
    assert done.code == 0, done.output
