"""One comparison's choices, and the data and the commands that follow from them."""

import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import answers, orders, tools
from harness.contest import Case, Result, in_turns


@dataclass(frozen=True)
class Setting:
    bench: Path
    data: Path
    rows: int
    repeats: int
    peers: Collection[str]
    lastro: Path
    limit_gigabytes: float

    @property
    def limit(self) -> str:
        return f"{self.limit_gigabytes:g}GB"

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """Its files are then in the system's cache, so that no tool waits for the disk."""
        print(f"Preparing {name}", file=sys.stderr)
        folder = orders.made_once(self.data / name, make)
        for path in filter(Path.is_file, folder.iterdir()):
            with path.open("rb") as file:
                while file.read(1 << 20):
                    pass
        return folder

    def orders_of(self, rows: int) -> Path:
        return self.made(f"orders-{rows}", partial(orders.make_orders, self.bench, rows))

    def timed(self, cases: Mapping[str, Case], times: int = 1) -> dict[str, Result]:
        return in_turns(cases, self.repeats * times, self.data)

    def command(self, *arguments: object) -> list[object]:
        return [self.lastro, *arguments, "--format", "json"]

    def test(self, data: Path, *options: str, contract: Path | None = None, file: str = orders.PARQUET) -> Case:
        command = self.command("test", contract or self.bench / orders.CONTRACT, "--data", data / file, *options)
        return Case(command, answers.lastro_test, answers.right_for_test(data))

    def run(self, data: Path, *options: str, pipeline: Path | None = None, file: str = orders.CSV) -> Case:
        command = self.command("run", pipeline or self.bench / orders.PIPELINE, data / file, *options)
        return Case(command, answers.lastro_run, orders.truth(data)["run"])

    def peer_test(self, name: str, data: Path) -> Case:
        contracts = {"soda": [tools.PEERS / "pedidos.soda.yml"], "datacontract": [self.bench / orders.CONTRACT]}
        command = tools.peer_command(name, *contracts.get(name, []), data / orders.PARQUET)
        return Case(command, answers.printed, answers.right_for_test(data), once=tools.BY_NAME[name].slow)

    def peer_run(self, name: str, data: Path) -> Case:
        command = tools.peer_command(name, data / orders.CSV, ".")
        return Case(command, answers.peer_run, orders.truth(data)["run"], once=tools.BY_NAME[name].slow)
