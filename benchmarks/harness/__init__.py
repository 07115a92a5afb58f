"""What the benchmarks share: data with known answers, tools, measuring, and tables."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]


def support(name: str) -> ModuleType:
    """A module of tests/support, which is not an installed package."""
    if (tests := str(ROOT / "tests")) not in sys.path:
        sys.path.append(tests)
    return import_module(f"support.{name}")
