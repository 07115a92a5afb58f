"""What an emulator ignores: priority, labels, the cap, retries and cancelling."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from sqlglot import exp
from support import write
from support.bigquery_stub import MB
from support.checking import by_id, column, contract, not_passed, sql_rule, table

import lastro
from lastro.check.sources.bigquery import settings_of
from lastro.check.sources.servers import Secrets
from lastro.contract.loading import load_contract
from lastro.engines.base import EngineError
from lastro.engines.bigquery.bill import Budget, WithheldError, byte_limit
from lastro.engines.bigquery.client import RETRYABLE
from lastro.rules import sql

TWO_RULES = table(column("a", required=True), column("b", required=True))


@pytest.fixture
def check(on_bigquery, stub):
    stub.store("t", pa.table({"a": [1], "b": [2]}), column_bytes=20 * MB)

    def run(*tables, server=None, **options):
        servers = [on_bigquery.server | (server or {})]
        return lastro.test(contract(*tables or [TWO_RULES], servers=servers, id="Vendas São Paulo!"), **options)

    return run


def test_a_job_is_a_labelled_batch_and_its_cost_is_told(check, stub):
    result = check()

    [job] = stub.jobs
    assert job["configuration"]["query"]["priority"] == "BATCH"
    assert job["configuration"]["labels"] == {"tool": "lastro", "contract": "vendas_sao_paulo_", "task": "test"}
    assert "maximumBytesBilled" not in job["configuration"]["query"]
    assert result.to_dict()["bill"] == {
        "bytes_billed": 40 * MB,
        "bytes_processed": 40 * MB,
        "slot_ms": 250,
        "jobs": [job["jobReference"]["jobId"]],
        "estimated": False,
        "untold": 0,
    }


def test_a_servers_custom_properties_are_settings_too(check, stub):
    check(server={"customProperties": [{"property": "priority", "value": "interactive"}]})

    assert stub.jobs[0]["configuration"]["query"]["priority"] == "INTERACTIVE"


@pytest.mark.parametrize(("own", "asked"), [("30MiB", None), (None, 30 * MB), ("1TB", "30MiB"), (30 * MB, "1TB")])
def test_a_query_over_the_lower_cap_is_not_split_to_get_under_it(check, stub, own, asked):
    result = check(server={"maximum_bytes_billed": own}, max_bytes=asked)

    assert [job["configuration"]["query"]["maximumBytesBilled"] for job in stub.jobs] == [str(30 * MB)]
    assert not_passed(result) == {"t.a.required": "error", "t.b.required": "error"}
    assert "cap of 31.5 MB, so it was not run. It needs 41.9 MB." in by_id(result)["t.a.required"].message


@pytest.mark.parametrize("size", ["", "lots", "-1GB", "5MB", "0", "1e12", "9999999PB"])
def test_a_size_that_makes_no_sense_is_refused(size):
    with pytest.raises(lastro.LastroError, match="must be a size"):
        byte_limit(size, "budget")


@pytest.mark.parametrize("reason", sorted(RETRYABLE))
def test_a_passing_fault_is_retried(check, stub, reason):
    stub.refusals, stub.failures = [reason], [reason]

    assert check().status == "passed"
    assert len(stub.jobs) == 2


@pytest.mark.parametrize(("reason", "attempts"), [("backendError", 5), ("quotaExceeded", 1), ("billingNotEnabled", 1)])
def test_retries_are_bounded_and_only_for_passing_faults(check, stub, reason, attempts):
    stub.failures = [reason] * 20

    assert check().status == "error"
    assert len(stub.jobs) == attempts


def test_a_write_runs_once_whatever_is_lost_or_fails(on_bigquery, stub):
    one = sql.select([sql.named(sql.literal(1), "a")])
    with on_bigquery.engine() as engine:
        stub.lost_answers = 1
        engine.create(engine.locate(["made"]), one, "note")
        assert (len(stub.jobs), engine.note(engine.locate(["made"]))) == (1, "note")

        stub.failures = ["backendError"]
        with pytest.raises(EngineError, match="Failed on request"):
            engine.create(engine.locate(["other"]), one, "note")
        assert len(stub.jobs) == 2


def test_a_job_whose_start_was_not_answered_is_found_in_its_region(check, stub):
    stub.location, stub.lost_answers = "southamerica-east1", 1

    assert (check().status, len(stub.jobs)) == ("passed", 1)


@pytest.mark.parametrize("name", ["t#x", "t?x", "x/../t", "%74", "t$20260101", "t*"])
def test_a_name_that_would_address_another_table_is_refused(check, on_bigquery, stub, name):
    result = check(table(column("a"), column("b"), physicalName=name))
    with on_bigquery.engine() as engine, pytest.raises(EngineError, match="No BigQuery table can be named"):
        engine.drop(engine.locate([name]))

    assert "No BigQuery table can be named" in result.checks[0].message
    assert ("data", "t") in stub.tables


@pytest.mark.xdist_group("bigquery_emulator")
@pytest.mark.parametrize("where", ["on_bigquery", "on_emulator"])
def test_replacing_a_table_keeps_the_previous_one_with_its_note(request, where):
    with request.getfixturevalue(where).engine() as engine:
        silver, draft, previous = (engine.locate([name]) for name in ("silver", "draft", "previous"))
        for number in (1, 2, 3):
            engine.create(draft, sql.select([sql.named(sql.literal(number), "a")]), json.dumps({"it's": number}))
            engine.replace(silver, draft, previous)

        assert [engine.note(each) for each in (silver, previous, draft)] == ['{"it\'s": 3}', '{"it\'s": 2}', None]
        assert [engine.fetch(sql.select([exp.Star()], each)) for each in (silver, previous)] == [[(3,)], [(2,)]]
        with pytest.raises(EngineError, match="does not allow a column to be named `in/out`"):
            engine.create(draft, sql.select([sql.named(sql.literal(1), "in/out")]), "")


def test_a_query_out_of_time_is_cancelled(check, stub):
    stub.holding = True

    result = check(table(column("a"), column("b"), quality=[sql_rule("select max(a) from t")]), sql_timeout=0.5)

    assert "stopped after 0.5 s" in by_id(result)["own"].message
    assert stub.cancelled == list(result.bill.jobs) != []
    assert result.bill.untold == 1


@pytest.mark.parametrize("command", [["test", "contract.yaml"], ["monitor"]])
def test_ctrl_c_cancels_the_job(check, stub, command):
    check()
    write("lastro.yaml", "contracts: contract.yaml")
    stub.holding = True
    with subprocess.Popen(
        [sys.executable, "-m", "lastro", *command],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        assert stub.held.wait(60)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=60)[1]

    assert stub.cancelled == [stub.jobs[1]["jobReference"]["jobId"]]
    assert len(stub.jobs) == 2


def test_threads_cannot_overspend_a_budget_and_get_what_others_give_back():
    budget = Budget(100)

    def spend(_):
        try:
            budget.settle(budget.reserve(30, lambda: None), 10)
        except WithheldError:
            return 0
        return 10

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(spend, range(40))) == 80


def test_missing_credentials_are_told_with_what_to_do(check, stub, monkeypatch, tmp_path):
    monkeypatch.setattr("google.cloud.bigquery.Client", None)  # so that credentials found by mishap reach nothing
    monkeypatch.delenv("BIGQUERY_EMULATOR_HOST")
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS", raising=False)
    monkeypatch.setenv("CLOUDSDK_CONFIG", str(tmp_path))
    monkeypatch.setattr("google.auth._default._get_gce_credentials", lambda *_, **__: (None, None))
    assert "gcloud auth application-default login" in check().checks[0].message

    monkeypatch.setenv("DATACONTRACT_BIGQUERY_ACCOUNT_INFO_JSON_PATH", str(write("key.json", '{"key": "secret"}')))
    result = check()
    assert "key.json` is missing, or is not a key file" in result.checks[0].message
    assert (result.exit_code, "secret" in str(result.to_dict())) == (2, False)


def test_datacontract_clis_variables_are_honoured(on_bigquery, monkeypatch):
    given = {"PROJECT": "p2", "DATASET": "d2", "BILLING_PROJECT": "payer", "IMPERSONATION_ACCOUNT": "a@b"}
    for name, value in given.items():
        monkeypatch.setenv(f"DATACONTRACT_BIGQUERY_{name}", value)
    [server] = load_contract(contract(TWO_RULES, servers=[on_bigquery.server])).servers

    found = settings_of(server, Secrets())

    assert (found.project, found.dataset, found.billing_project, found.impersonate) == tuple(given.values())
    assert settings_of(server, Secrets(), overridable=False).dataset == "data"
