"""What keeps a command's start short, held without a clock."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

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
