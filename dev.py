"""Runs a command in this project's own environment, which it first sets up. Needs only Python 3.11 or later.

python dev.py lastro run examples/aurora/vendas.pipeline.yaml
python dev.py pytest -n auto
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
PROGRAMS = TOOLS / ("Scripts" if os.name == "nt" else "bin")


def find_uv() -> str:
    """The machine's own, or else one installed here with pip."""
    found = shutil.which("uv", path=PROGRAMS) or shutil.which("uv")
    if found:
        return found
    print(f"Installing uv into {TOOLS}", file=sys.stderr)
    venv.create(TOOLS, with_pip=True)
    subprocess.run([PROGRAMS / "python", "-m", "pip", "install", "--quiet", "uv"], check=True, stdout=sys.stderr)
    return str(PROGRAMS / "uv")


def main(command: list[str]) -> int:
    if not command:
        print(__doc__, file=sys.stderr)
        return 2
    environment = {
        name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")
    }
    groups = ["--no-dev"] if command[0] == "lastro" else []
    arguments = ["run", "--frozen", "--quiet", "--project", str(ROOT), *groups, "--", *command]
    try:
        return subprocess.run([find_uv(), *arguments], env=environment, check=False).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
