"""The side-by-side benchmark, for lastro alone on a few rows. What is tested is its judgement, never a time."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import ROOT, shared

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks read a process tree from /proc")

BENCHMARKS = ROOT / "benchmarks"


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return lambda name: import_module(f"harness.{name}")


def compare(*options):
    lastro = shutil.which("lastro", path=Path(sys.executable).parent)
    alone = ["--peers", "--lastro", lastro, "--rows", "1000", "--repeats", "1", "--data", "data"]
    command = [sys.executable, BENCHMARKS / "compare.py", shared("bench"), *alone, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_right_answer_is_timed_and_a_wrong_one_is_refused(harness):
    data = Path("data/orders-1000")
    harness("orders").make_orders(shared("bench"), 1000, data)
    truth = json.loads((data / "truth.json").read_text())
    revenue, truth["run"]["sum_receita"] = truth["run"]["sum_receita"], "1.00"
    (data / "truth.json").write_text(json.dumps(truth))

    done = compare("--only", "test", "run")

    tested, loaded = (line for line in done.stdout.splitlines() if line.startswith("| lastro"))
    assert "one run" in tested
    assert loaded.startswith(f"| lastro: **not timed**, wrong answer: sum_receita is {revenue}, not 1.00 |")
    assert done.stdout.count("not judged") == 4
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("program", "rehearsed", "refusal"),
    [
        ("print('{\"rows\": 7}')", {"rows": 7}, ""),
        ('print(\'{"rows": 7, "uf": 1}\')', None, "wrong answer: uf is 1, not None"),
        ("print('{}')", None, "wrong answer: rows is None, not 7"),
        ("raise SystemExit('broken')", None, "no answer (exit code 1): broken"),
        ("print('{\"rows\": 7}')", {"rows": 7, "uf": 1}, "in the rehearsal, wrong answer: uf is None, not 1"),
    ],
)
def test_only_the_whole_right_answer_keeps_its_figures(harness, tmp_path, program, rehearsed, refusal):
    contest, command, printed = harness("contest"), [sys.executable, "-S", "-c", program], harness("answers").printed
    case = contest.Case(
        command, printed, {"rows": 7}, rehearsal=rehearsed and contest.Case(command, printed, rehearsed)
    )
    (result,) = contest.in_turns({"tool": case}, 2, tmp_path).values()
    assert (result.refusal, len(result.runs)) == (refusal, 0 if refusal else 2)


def test_a_target_is_judged_against_the_best_peer_and_never_without_one(harness):
    report, result = harness("report"), harness("contest").Result
    taking = {"lastro": 2, "quick": 3, "slow": 8}
    results = {name: result([harness("measuring").Measured(s, s, 1, 0, "", "")]) for name, s in taking.items()}
    results["wrong"] = result(refusal="wrong answer")

    def verdict(*peers):
        return report.Target("", report.ratio(results, "seconds", "lastro", *peers), "at most", 0.5).verdict

    assert [verdict("slow"), verdict("slow", "quick"), verdict("slow", "wrong")] == ["met", "**missed**", "not judged"]


def test_memory_is_the_commands_own_and_its_childrens_together(harness):
    measure = harness("measuring").measure
    held_here = b"x" * 150_000_000
    assert measure([sys.executable, "-S", "-c", ""]).megabytes < len(held_here) / 1e6 / 3
    holding = "import sys; held = b'x' * 60_000_000; print(flush=True); sys.stdin.read()"
    parent = (
        "import subprocess as s, sys, time\n"
        f"both = [s.Popen([sys.executable, '-S', '-c', {holding!r}], stdin=s.PIPE, stdout=s.PIPE) for _ in range(2)]\n"
        "[each.stdout.readline() for each in both]; time.sleep(1); [each.communicate() for each in both]"
    )
    assert 120 < measure([sys.executable, "-S", "-c", parent]).megabytes < 180
