"""Settings for a process that is lastro's own. The library leaves its caller's process as it is."""

import atexit
import gc
import os
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


def collect_seldom() -> None:
    """Modules and SQL trees are many small objects that stay alive, so looking among them for garbage finds little."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or the interpreter's last collections would walk them all again


def load_numpy() -> None:
    """Before an engine does, with settings that numpy reads only as it loads, and that no child process inherits."""
    if "numpy" in sys.modules:
        return
    wanted = {"OPENBLAS_NUM_THREADS": "1"}  # its threads spin as they start, and nothing here uses them
    # On AMD's processors, sorting with AVX-512 takes five times as long as with AVX2. Only a wheel surely has both.
    if (spec := find_spec("numpy")) and Path(f"{Path(str(spec.origin)).parent}.libs").is_dir():
        wanted["NPY_DISABLE_CPU_FEATURES"] = "X86_V4 AVX512_SKX AVX512_ICL AVX512_SPR"
    lent = {name: value for name, value in wanted.items() if name not in os.environ}
    if "NPY_ENABLE_CPU_FEATURES" in os.environ:  # numpy refuses the two together
        lent.pop("NPY_DISABLE_CPU_FEATURES", None)
    os.environ.update(lent)
    try:
        with warnings.catch_warnings(action="ignore", category=ImportWarning):  # of names that this build lacks
            import_module("numpy")
    finally:
        for name in lent:
            del os.environ[name]
