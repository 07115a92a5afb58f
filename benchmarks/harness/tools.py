"""Each tool in an environment of its own, made once and kept under .tools/."""

import compileall
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from harness import ROOT, support

PEERS = ROOT / "benchmarks" / "peers"


@dataclass(frozen=True)
class Peer:
    title: str
    requirements: tuple[str, ...]
    named: tuple[str, ...]  # the packages whose versions bear on its figures
    slow: bool = False


BY_NAME = {
    "soda": Peer("Soda Core", ("soda-duckdb==4.28.*",), ("soda-core", "duckdb")),
    "pandera": Peer("pandera", ("pandera[polars]==0.37.*",), ("pandera", "polars")),
    "datacontract": Peer("datacontract-cli", ("datacontract-cli[duckdb]==1.2.8",), ("datacontract-cli", "duckdb")),
    "gx": Peer(
        "Great Expectations", ("great-expectations==1.25.*", "pyarrow"), ("great-expectations", "pandas"), slow=True
    ),
    "dataframely": Peer("dataframely", ("dataframely==3.1.*",), ("dataframely", "polars")),
    "lakelogic": Peer("lakelogic", ("lakelogic==1.84.*",), ("lakelogic", "duckdb"), slow=True),
}


def _programs(name: str, *requirements: str) -> Path:
    return Path(support("environments").environment(f"bench-{name}", "--compile-bytecode", *requirements))


@cache
def installed(name: str) -> Path:
    """The folder with the tool's `python` and commands. lastro is this checkout, with no extra."""
    if name != "lastro":
        return _programs(name, *BY_NAME[name].requirements)
    # They are listed so that a change to them makes a new environment.
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    compileall.compile_dir(ROOT / "src", quiet=1)
    return _programs(name, "--editable", str(ROOT), *dependencies)


def peer_command(name: str, *arguments: object) -> list[object]:
    return [installed(name) / "python", PEERS / f"with_{name}.py", *arguments]


def versions(name: str) -> str:
    packages = [str(each) for each in installed(name).parent.glob("lib/*/site-packages")]
    named = ("lastro", "duckdb") if name == "lastro" else BY_NAME[name].named
    return " with ".join(f"{each} {next(iter(distributions(name=each, path=packages))).version}" for each in named)
