"""From a test's failure count to its status, as dbt decides it, and from dbt's own results to the same."""

import json
import operator
import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from lastro.dbt.process import one_line
from lastro.dbt.suite import DbtTest
from lastro.messages import Message
from lastro.results.bill import Bill
from lastro.results.check import Status

_CONDITION = re.compile(r"\s*(!=|<>|>=|<=|=|>|<)\s*([0-9]{1,18})\s*")
_STATUSES: dict[str, Status] = {"pass": "passed", "warn": "warned", "fail": "failed"}
_COMPARE = {
    "!=": operator.ne,
    "<>": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    wording: Message
    failures: int | None = None
    is_withheld: bool = False  # by a dry run or a budget
    window_days: int | None = None
    reused_from: datetime | None = None
    bill: Bill | None = None  # of the job that dbt ran


def can_judge(test: DbtTest) -> bool:
    conditions = (_condition(test, "warned"), _condition(test, "failed"))
    return _severity(test) in ("error", "warn") and all(map(_CONDITION.fullmatch, conditions))


def judged(test: DbtTest, failures: int) -> Verdict:
    def meets(status: Status) -> bool:
        found = _CONDITION.fullmatch(_condition(test, status))
        assert found
        return bool(_COMPARE[found[1]](failures, int(found[2])))

    if _severity(test) == "error" and meets("failed"):
        return _counted(test, "failed", failures)
    return _counted(test, "warned", failures) if meets("warned") else _counted(test, "passed", failures)


def read_results(path: Path, tests: dict[str, DbtTest]) -> dict[str, Verdict]:
    """By unique id. Empty unless `dbt test` wrote the file: other commands mark tests that they never ran."""
    verdicts = {}
    for result in results_of(path, "test"):
        if test := tests.get(result["unique_id"]):
            if status := _STATUSES.get(result["status"]):
                verdict = _counted(test, status, result.get("failures") or 0)
            else:
                cause = one_line(result.get("message") or result["status"])
                verdict = Verdict("error", Message("dbt_tests.not_run", cause=cause))
            verdicts[test.unique_id] = replace(verdict, bill=_bill(result.get("adapter_response") or {}))
    return verdicts


def _bill(answer: dict[str, Any]) -> Bill | None:
    if not answer.get("job_id"):
        return None
    billed, processed, slots = (answer.get(key) for key in ("bytes_billed", "bytes_processed", "slot_ms"))
    return Bill(billed or 0, processed or 0, slots or 0, (answer["job_id"],), untold=int(billed is None))


def results_of(path: Path, command: str) -> list[dict[str, Any]]:
    try:
        artifact = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return []
    return list(artifact["results"]) if artifact.get("args", {}).get("which") == command else []


def _counted(test: DbtTest, status: Status, failures: int) -> Verdict:
    if status == "passed":
        return Verdict(status, Message("dbt_tests.passed"), 0)  # dbt reports none, even where some are tolerated
    if test.kind == "unit":
        return Verdict(status, Message("dbt_tests.unit_differs"), failures)
    if (condition := _condition(test, status).strip()) == "!= 0":
        return Verdict(status, Message("dbt_tests.found", failures=failures), failures)
    return Verdict(status, Message("dbt_tests.found_beyond", failures=failures, condition=condition), failures)


def _severity(test: DbtTest) -> str:
    return str(test.config.get("severity", "error")).lower()


def _condition(test: DbtTest, status: Status) -> str:
    return str(test.config.get("error_if" if status == "failed" else "warn_if", "!= 0"))
