"""The comparisons, each with its targets."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import ROOT, answers, orders, tools, wide
from harness.contest import Case, Result
from harness.every_fault import make_every_fault
from harness.report import Section, Target, least, ratio
from harness.setting import Setting

CHECKERS = ("soda", "pandera", "datacontract", "gx")
CLEANERS = ("dataframely", "lakelogic")
GROWTH = 12  # the most that ten times the work may cost
WIDTHS = (50, 500)
EXAMPLE = ROOT / "examples" / "aurora"
EXAMPLE_FAULTS: answers.Answer = {
    "rows": 7,
    "primaryKey": 1,
    "data_pedido.type": 1,
    "uf.format": 1,
    "categoria.required": 3,
    "preco_unitario.exclusiveMinimum": 1,
}
EXAMPLE_LACKS = {"receita.present": "failed", "receita.type": "skipped", "receita.required": "skipped"}
EXAMPLE_LOAD = {"bronze": 7, "silver": 2, "invalid": 3, "duplicate": 1, "dropped": 1, "sum_receita": "64.50"}


def checking(setting: Setting) -> Iterator[Section]:
    results = _side_by_side(setting, setting.test, setting.peer_test, CHECKERS)
    peers = [tools.BY_NAME[name].title for name in CHECKERS if name in setting.peers]
    among = ", ".join(peers) if 0 < len(peers) < len(CHECKERS) else "the peers"
    time, memory = ratio(results, "seconds", "lastro", *peers), ratio(results, "megabytes", "lastro", *peers)
    targets = [
        Target(f"`test`: times as fast as the fastest of {among}", time and 1 / time, "at least", 1.75),
        Target(f"`test`: memory / the least of {among}", memory, "under", 1),
    ]
    yield Section(f"Check a Parquet file of {setting.rows:,} rows", results, targets, against="lastro")


def cleaning(setting: Setting) -> Iterator[Section]:
    results = _side_by_side(setting, setting.run, setting.peer_run, CLEANERS)
    targets = [
        Target(
            "`run`: times as fast as dataframely", ratio(results, "seconds", "dataframely", "lastro"), "at least", 1.5
        ),
        Target("`run`: memory / dataframely's", ratio(results, "megabytes", "lastro", "dataframely"), "at most", 1 / 3),
    ]
    yield Section(f"From a CSV of {setting.rows:,} rows to Silver", results, targets, against="lastro")


def scale(setting: Setting) -> Iterator[Section]:
    few, many = setting.rows // 2, setting.rows * 5
    small, large = setting.orders_of(few), setting.orders_of(many)
    for command, case in _commands(setting).items():
        first, second = f"{few:,} rows", f"{many:,} rows"
        results = setting.timed({first: case(small)} | _free_and_limited(setting, second, partial(case, large)))
        growth = Target(
            f"`{command}`: time at {second} / at {first}", ratio(results, "seconds", second, first), "at most", GROWTH
        )
        yield Section(
            f"`{command}` as the rows grow", results, [growth, *_limit_targets(setting, command, second, results)]
        )


def extremes(setting: Setting) -> Iterator[Section]:
    plain, rows = setting.orders_of(setting.rows), setting.rows
    invalid = setting.made(f"all-invalid-{rows}", partial(orders.make_all_invalid, plain))
    one_valid = setting.made(f"one-valid-{rows}", partial(orders.make_one_valid, invalid))
    one_key = setting.made(f"one-key-{rows}", partial(orders.make_one_key, plain))
    files = {
        "test": {"all invalid": invalid, "one key": one_key},
        "run": {"all invalid (halted)": invalid, "all invalid but one": one_valid, "one key": one_key},
    }
    for command, case in _commands(setting).items():
        cases: dict[str, Case] = {}
        for label, data in files[command].items():
            cases |= _free_and_limited(setting, label, partial(case, data))
        results = setting.timed(cases)
        targets = [each for label in files[command] for each in _limit_targets(setting, command, label, results)]
        yield Section(f"`{command}` on the worst files of {rows:,} rows", results, targets)


def width(setting: Setting) -> Iterator[Section]:
    rows, cases = max(setting.rows // 100, 100), {}
    sizes = [f"{columns} columns and {columns * wide.RULES_PER_COLUMN:,} rules" for columns in WIDTHS]
    for columns, size in zip(WIDTHS, sizes, strict=True):
        data = setting.made(f"wide-{columns}-{rows}", partial(wide.make_wide, columns, rows))
        cases[f"`test`, {size}"] = setting.test(data, contract=data / wide.CONTRACT, file=wide.PARQUET)
        cases[f"`run`, {size}"] = setting.run(data, pipeline=data / wide.CONTRACT, file=wide.CSV)
    results, targets = setting.timed(cases), []
    for command in _commands(setting):
        narrow, broad = (f"`{command}`, {size}" for size in sizes)
        growth = ratio(results, "seconds", broad, narrow)
        targets.append(Target(f"`{command}`: time with {sizes[1]} / with {sizes[0]}", growth, "at most", GROWTH))
    yield Section(f"A wide table of {rows:,} rows", results, targets)


def start(setting: Setting) -> Iterator[Section]:
    contract, pipeline, rows = (EXAMPLE / f"vendas.{ending}" for ending in ("odcs.yaml", "pipeline.yaml", "csv"))
    renamed = setting.data / "example" / "renamed.odcs.yaml"  # by itself, since `diff` reads the contracts around it
    renamed.parent.mkdir(exist_ok=True)
    renamed.write_text(contract.read_text("utf-8").replace("name: categoria", "name: grupo"), "utf-8")
    cases = {
        "`test`": Case(
            setting.command("test", contract, "--data", rows), answers.lastro_test, EXAMPLE_FAULTS | EXAMPLE_LACKS
        ),
        "`run`": Case(setting.command("run", pipeline), answers.lastro_run, EXAMPLE_LOAD),
        "`lint`": Case(
            setting.command("lint", contract, pipeline), answers.lastro_lint, {"exit code": 0, "findings": []}
        ),
        "`diff`": Case(
            setting.command("diff", contract, renamed),
            answers.lastro_diff,
            {"exit code": 1, "changes": ["column-renamed"]},
        ),
    }
    soda = tools.BY_NAME["soda"].title
    if "soda" in setting.peers:
        command = tools.peer_command("soda", tools.PEERS / "vendas.soda.yml", rows)
        cases[soda] = Case(command, answers.printed, EXAMPLE_FAULTS | {"receita.present": 1})
    results = setting.timed({label: case.after(case) for label, case in cases.items()}, times=3)
    shares = {label: (f"{label}: time on 7 rows / {soda}'s", ratio(results, "seconds", label, soda)) for label in cases}
    targets = [Target(*shares[label], "under", 1) for label in ("`test`", "`run`")]
    targets += [Target(*shares[label], "at most", 0.5) for label in ("`lint`", "`diff`")]
    yield Section("The 7-row example", results, targets, against=soda if soda in cases else None)


def _commands(setting: Setting) -> dict[str, Callable[..., Case]]:
    return {"test": setting.test, "run": setting.run}


def _side_by_side(
    setting: Setting, ours: Callable[[Path], Case], theirs: Callable[[str, Path], Case], peers: tuple[str, ...]
) -> dict[str, Result]:
    data, faults = setting.orders_of(setting.rows), setting.made("every-fault", make_every_fault)
    entrants = {"lastro": ours} | {
        tools.BY_NAME[name].title: partial(theirs, name) for name in peers if name in setting.peers
    }
    return setting.timed({title: case(data).after(case(faults)) for title, case in entrants.items()})


def _limited(setting: Setting, label: str) -> str:
    return f"{label}, `--memory-limit {setting.limit}`"


def _free_and_limited(setting: Setting, label: str, case: Callable[..., Case]) -> dict[str, Case]:
    return {label: case(), _limited(setting, label): case("--memory-limit", setting.limit)}


def _limit_targets(setting: Setting, command: str, label: str, results: dict[str, Result]) -> list[Target]:
    limited = _limited(setting, label)
    return [
        Target(
            f"`{command}`, {limited}: peak MB",
            least(results, "megabytes", limited),
            "at most",
            setting.limit_gigabytes * 1000,
        ),
        Target(
            f"`{command}`, {limited}: time / with no limit", ratio(results, "seconds", limited, label), "at most", 2
        ),
    ]


SECTIONS = {"test": checking, "run": cleaning, "scale": scale, "extremes": extremes, "wide": width, "start": start}
