import json
from pathlib import Path

import pytest
from support import cli, write
from support.chat import SECRET, chat_server
from support.contracts import odcs_text
from support.monitoring import BAD, GOOD, ORDERS, on_day, project, store

import lastro


@pytest.fixture
def chat():
    with chat_server() as server:
        yield server


def heard(chat):
    """Each message since the last call, by the name in its address."""
    bodies = {path.split("/")[2].partition("?")[0]: body for path, body in chat.received}
    assert len(bodies) == len(chat.received)
    chat.received.clear()
    return bodies


@pytest.mark.parametrize("kind", ["slack", "google_chat", "teams", "json"])
def test_a_message_has_the_tenant_totals_failures_owner_and_report_and_no_sample(chat, kind):
    project(f"data_validation_webhook: {{url: '{chat.url(kind)}', kind: {kind}}}", acme=BAD)
    lastro.monitor(task_id="seven")
    text = json.dumps(heard(chat)["a"])
    assert all(part in text for part in ("acme", "1 failed", "orders.total.minimum", "Owner: ana", "seven"))
    assert "987654" not in text


def test_a_value_that_an_engine_quotes_in_an_error_stays_out_of_the_chat(chat):
    rule = "    quality: [{type: sql, query: 'SELECT max(CAST(note AS INT)) FROM orders', mustBe: 0}]\n"
    project(f"webhook: {chat.url('json')}", ORDERS + rule, acme="SELECT 1 AS id, 1 AS total, 'Maria Silva' AS note")
    result = lastro.monitor()
    assert "Maria Silva" in Path(result.tenants[0].report).read_text()
    body = heard(chat)["a"]
    assert body["status"] == "error"
    assert "Maria" not in json.dumps(body)


def test_300_failures_make_one_message_with_true_totals(chat):
    columns = [f"c{number}_{'x' * 100}" for number in range(300)]
    contract = "schema:\n  - name: orders\n    properties:\n" + "".join(f"      - name: {c}\n" for c in columns)
    project(
        f"webhook: {{url: '{chat.url('slack')}', kind: slack}}", contract + "      - name: id\n", acme="SELECT 1 AS id"
    )
    assert lastro.monitor().warnings == ()
    assert "300 failed" in json.dumps(heard(chat)["a"])


def test_a_refused_send_is_a_warning_that_shows_no_address_and_leaves_the_exit_code(chat):
    project(f"webhook: {chat.url('json')}", acme=GOOD)
    chat.script(403)
    done = cli("monitor", "--format", "json")
    assert (done.code, done.json["status"], len(done.json["warnings"])) == (0, "passed", 1)
    assert "403" in done.err
    kept = b"".join(path.read_bytes() for path in Path("lake").rglob("*") if path.is_file())
    assert SECRET not in done.out + done.err + kept.decode(errors="replace")


def test_failure_keeps_quiet_while_all_is_well(chat):
    project(f"webhook: {chat.url('json')}\nnotify: failure", acme=GOOD)
    on_day(0)
    store("acme", BAD)
    on_day(1)
    on_day(2)
    assert [body["status"] for _, body in chat.received] == ["failed", "failed"]


def test_change_tells_of_a_failure_once_and_of_its_recovery(chat):
    project(f"webhook: {chat.url('json')}\nnotify: change", acme=GOOD)

    def items(day, data):
        store("acme", data) if data else Path("acme.duckdb").unlink()
        on_day(day)
        return [item.partition(":")[0] for body in heard(chat).values() for item in body["items"]]

    assert items(0, GOOD) == []
    chat.script(403)
    assert items(1, BAD) == []
    assert items(2, BAD) == ["NEW FAIL orders.total.minimum"]
    assert items(3, BAD) == []
    assert items(4, None) == ["NEW ERROR orders.data"]  # an outage is no recovery
    assert items(5, BAD) == ["OK orders.data", "FAIL orders.total.minimum"]
    assert items(6, GOOD) == ["OK orders.total.minimum"]
    assert items(7, GOOD) == []
    assert items(8, BAD) == ["NEW FAIL orders.total.minimum"]


def test_tenants_that_share_a_webhook_get_one_digest_and_a_tenants_own_wins(chat):
    own = f"solo: {{webhook: '{chat.url('json', 'solo')}'}}, lost: {{webhook: '${{NOT_SET}}'}}"
    settings = (
        f"webhook: {chat.url('json')}\ntenants: {{one: , two: , three: {{webhook: '{chat.url('json')}'}}, {own}}}"
    )
    project(settings, one=BAD, two=GOOD, three=BAD, solo=BAD, lost=BAD)
    result = lastro.monitor()
    bodies = heard(chat)
    assert bodies["a"]["items"] == ["FAIL orders.total.minimum: failed in 2 of 3 (one, three)"]
    assert list(bodies["a"]["tenants"]) == ["one", "two", "three"]
    assert bodies["solo"]["tenant"] == "solo"
    assert bodies.keys() == {"a", "solo"}
    assert "NOT_SET" in str(result.warnings[0])


def test_an_owner_hears_only_of_their_own_contracts(chat):
    project(f"webhook: {chat.url('json')}\nowners: {{bia: '{chat.url('json', 'bia')}'}}", acme=BAD)
    write("contracts/hr.odcs.yaml", odcs_text("team: {name: bia}\nschema: [{name: staff, properties: [{name: id}]}]"))
    lastro.monitor()
    bodies = heard(chat)
    assert [item.partition(":")[0] for item in bodies["bia"]["items"]] == ["FAIL staff.present"]
    assert (len(bodies["a"]["items"]), bodies["a"]["owners"]) == (2, ["ana", "bia"])


@pytest.mark.parametrize("text", ["schema: [", odcs_text("schema: []"), odcs_text("schema: 5")])
def test_a_contract_that_does_not_load_is_told_and_the_others_are_checked(chat, text):
    project(f"webhook: {chat.url('json')}\nowners: {{bia: '{chat.url('json', 'bia')}'}}", acme=BAD)
    write("contracts/hr.odcs.yaml", text)
    done = cli("monitor")
    assert done.code == 2
    assert "ERROR acme  contracts/hr.odcs.yaml: The contract could not be loaded" in done.out
    items = [item.partition(":")[0] for item in heard(chat)["a"]["items"]]
    assert items == ["FAIL orders.total.minimum", "ERROR contracts/hr.odcs.yaml"]


def test_a_failure_is_not_new_again_after_its_contract_was_broken(chat):
    project(f"webhook: {chat.url('json')}\nnotify: change", acme=BAD)
    sound = Path("contracts/shop.odcs.yaml").read_text()
    told = []
    for day, text in enumerate([sound, "schema: [", "schema: [", sound]):
        write("contracts/shop.odcs.yaml", text)
        on_day(day)
        told.append([item.partition(":")[0] for body in heard(chat).values() for item in body["items"]])
    assert told == [
        ["NEW FAIL orders.total.minimum"],
        ["NEW ERROR contracts/shop.odcs.yaml"],
        [],
        ["OK contracts/shop.odcs.yaml", "FAIL orders.total.minimum"],
    ]


@pytest.mark.parametrize("written", ["'${HOOK}'", "{url: '${HOOK}', kind: slack}", "'${NOT_SET:-}'"])
def test_a_variable_that_holds_no_url_is_a_warning(monkeypatch, written):
    monkeypatch.setenv("HOOK", f"no scheme/{SECRET}")
    project(f"webhook: {written}", acme=GOOD)
    done = cli("monitor")
    assert (done.code, "no usable address" in done.err, SECRET in done.err) == (0, True, False)
