"""What keeps a command's start short, held without a clock."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from lastro.engines import duckdb_opening
from lastro.engines.arrays import as_arrow
from lastro.engines.duckdb import DuckDB

EXAMPLE = Path(__file__).parents[1] / "examples" / "aurora"
CONTRACT, PIPELINE, ROWS = (str(EXAMPLE / f"vendas.{each}") for each in ("odcs.yaml", "pipeline.yaml", "csv"))
PROBE = """
import gc, json, os, sys
from lastro.cli import main
before = dict(os.environ)
try:
    main()
except SystemExit as end:
    state = {"code": end.code, "modules": list(sys.modules), "collects": gc.isenabled(), "kept": before == os.environ}
    print(json.dumps(state), file=sys.stderr)
"""
NEVER = {"pandas", "polars", "jinja2", "psycopg", "pyspark", "boto3", "rich.console", "lastro.messages.portuguese"}
NEVER |= {"numpy.ma"}
ENGINES = {"duckdb", "pyarrow", "numpy", "deltalake"}


@pytest.mark.parametrize(
    ("arguments", "code", "unneeded"),
    [
        (["lint", CONTRACT, PIPELINE], 0, ENGINES),
        (["diff", CONTRACT, CONTRACT], 0, {*ENGINES, "jsonschema"}),
        (
            ["test", CONTRACT, "--data", ROWS],
            1,
            {"deltalake", "jsonschema", "lastro.refine", "lastro.check.sources.bigquery", "lastro.report.check_html"},
        ),
        (["run", PIPELINE], 0, {"jsonschema", "lastro.check.request", "lastro.check.sources.bigquery"}),
    ],
    ids=["lint", "diff", "test", "run"],
)
def test_a_command_imports_only_what_it_uses_and_leaves_no_setting_behind(arguments, code, unneeded):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}

    done = subprocess.run(
        [sys.executable, "-W", "error::ImportWarning", "-c", PROBE, *arguments],
        env=environment, capture_output=True, text=True, check=True,
    )  # fmt: skip

    state = json.loads(done.stderr.splitlines()[-1])
    assert (state["code"], state["collects"], state["kept"]) == (code, True, True)
    assert not (NEVER | unneeded) & set(state["modules"])


def test_arrow_still_makes_a_frame_after_it_was_loaded_without_pandas():
    program = """
from lastro.cli.tuning import loading_engines
with loading_engines():
    import pyarrow
print(pyarrow.table({"a": [7]}).to_pandas().a.sum())
"""

    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "7\n"


ENDING = """
import atexit, sys
from lastro.cli.tuning import ending_at_once
class Witness:
    def __del__(self, write=sys.stdout.write):
        write("taken apart")
witness = Witness()
{before}
with ending_at_once():
    atexit.register(print, "handled", end=";")
    print("printed", end=";")
    {last}
"""


@pytest.mark.parametrize(
    ("program", "before", "last", "code", "is_at_once"),
    [
        ("lastro", "", "sys.exit(2)", 2, True),
        ("lastro", "", "sys.exit(0)", 0, True),
        ("lastro", "", "1 / 0", 1, False),
        ("lastro", "import logging", "sys.exit(2)", 2, False),
        ("lastro", "sys.settrace(lambda *_: None)", "sys.exit(2)", 2, False),
        ("another", "", "sys.exit(2)", 2, False),
    ],
)
def test_a_process_ends_at_once_only_when_it_is_the_commands_own(tmp_path, program, before, last, code, is_at_once):
    unhooked = "sys.modules.pop('sitecustomize', None)\n"  # Debian's Python has one
    (tmp_path / program).write_text(ENDING.format(before=unhooked + before, last=last))

    done = subprocess.run([sys.executable, tmp_path / program], capture_output=True, text=True, check=False)

    assert (done.returncode, done.stdout) == (code, "printed;handled;" + "taken apart" * (not is_at_once))


def test_a_database_opened_ahead_serves_one_engine_with_that_engines_settings(tmp_path):
    names = ("memory_limit", "threads", "temp_directory", "TimeZone", "autoload_known_extensions")
    settings = "SELECT " + ", ".join(f"current_setting('{name}')" for name in names)
    (scratch := tmp_path / "it's").mkdir()
    duckdb_opening.open_ahead()

    with DuckDB(memory_limit=500 << 20, scratch=scratch) as first, DuckDB(memory_limit=1000 << 20) as second:
        for engine, memory in ((first, "300.0 MiB"), (second, "600.0 MiB")):
            assert engine.fetch_as_written(settings, 1) == [(memory, engine.threads, str(engine.spill), "UTC", False)]


@pytest.mark.parametrize("kind", [np.bool_, np.int32, np.int64, np.uint64])
@pytest.mark.parametrize("part", [slice(0), slice(None), slice(3, 12), slice(None, None, -2)])
def test_an_array_made_from_its_buffer_is_the_one_that_arrow_makes(kind, part):
    values = (np.arange(19) % 3).astype(kind)[part]

    assert as_arrow(values).equals(pa.array(values))
