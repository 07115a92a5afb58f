"""Settings for a process that is lastro's own. The library leaves its caller's process as it is."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_HOOKS = {"sitecustomize", "usercustomize", "logging"}  # as the command starts, each is a sign of another's code


def collect_seldom() -> None:
    """Modules and SQL trees are many small objects that stay alive, so looking among them for garbage finds little."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or the interpreter's last collections would walk them all again


@contextmanager
def ending_at_once() -> Iterator[None]:
    """Once its threads and exit handlers are done, the process ends without taking each module and library apart."""
    codes: list[int] = []

    def end() -> None:
        with suppress(OSError, ValueError):  # the interpreter's own ending then reports the stream's fault
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            for code in codes:
                os._exit(code)

    if _is_alone():
        atexit.register(end)  # the first to be registered is the last to run
    try:
        yield
    except SystemExit as ending:
        if isinstance(ending.code, int):
            codes.append(ending.code)
        raise


def _is_alone() -> bool:
    """Whether no other program called the command, or may have an exit handler from before it, as a tracer does."""
    started = [Path(each).stem for each in sys.orig_argv[1:3]]
    is_command = started[:1] == ["lastro"] or started == ["-m", "lastro"]
    is_watched = sys.gettrace() or sys.getprofile() or not _HOOKS.isdisjoint(sys.modules)
    return is_command and not is_watched


@contextmanager
def loading_engines() -> Iterator[None]:
    """Around the imports of a command that reads rows."""
    if "numpy" in sys.modules or not gc.isenabled():  # the process is another program's
        yield
        return
    gc.disable()
    try:
        load_numpy()
        _load_arrow_without_pandas()
        import_module("lastro.engines.duckdb_opening").open_ahead()
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_numpy() -> None:
    """With settings that numpy reads only as it loads, and that no child process inherits."""
    wanted = {"OPENBLAS_NUM_THREADS": "1"}  # its threads spin as they start, and nothing here uses them
    # On some AMD processors, sorting with AVX-512 takes five times as long as with AVX2. A wheel surely has both.
    is_wheel = (spec := find_spec("numpy")) and Path(f"{Path(str(spec.origin)).parent}.libs").is_dir()
    if is_wheel and "NPY_ENABLE_CPU_FEATURES" not in os.environ:  # numpy refuses the two together
        wanted["NPY_DISABLE_CPU_FEATURES"] = "X86_V4 AVX512_SKX AVX512_ICL AVX512_SPR"
    lent = {name: value for name, value in wanted.items() if name not in os.environ}
    os.environ.update(lent)
    try:
        with warnings.catch_warnings(action="ignore", category=ImportWarning):  # of names that this build lacks
            import_module("numpy")
    finally:
        for name in lent:
            del os.environ[name]


def _load_arrow_without_pandas() -> None:
    """Arrow imports pandas to ask whether its first list is a Series. Later, it does so only to make a frame."""
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        import_module("pyarrow").array([])
    finally:
        sys.meta_path.remove(finder)


class _NoPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)
