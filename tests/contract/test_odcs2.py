import pytest
from support.contracts import constraints, loaded, notices, rules

TEXT = """\
kind: DataContract
uuid: shop
version: 1.2.0
quantumName: sales
datasetName: store
sourceSystem: postgres
server: db.example.com
password: hunter2
stakeholders: [{username: ana, role: Owner}]
slaDefaultColumn: orders.placed
slaProperties: [{property: latency, value: 4, unit: d}]
dataset:
  - table: orders
    columns:
      - {column: id, isPrimaryKey: true, isUnique: true, criticalDataElementStatus: true}
      - {column: note, isNullable: true, isUniqe: true}
      - column: placed
        logicalType: timestamp
        isNullable: false
    quality:
      - {templateName: CountCheck, toolName: Elevate}
"""


@pytest.fixture(params=["", "apiVersion: v2.2.2\n"])
def contract(request):
    return loaded(TEXT + request.param)


def test_the_head(contract):
    assert (contract.format, contract.id, contract.major, contract.owner) == ("odcs2", "shop", 1, "ana")


def test_a_column_is_required_unless_it_is_nullable(contract):
    key, note, placed = contract.tables[0].columns
    assert constraints(key) == {"required": True, "unique": True, "primaryKey": True}
    assert key.criticality == "critical"
    assert constraints(note) == {}
    assert placed.constraints["required"].location.line == 19


def test_templates_are_listed_as_not_run_and_latency_runs(contract):
    found = rules(contract)
    assert (found["CountCheck"].cause, found["CountCheck"].location.line) == ("foreign", 21)
    assert found["orders.placed.latency"].limit.days == 4


def test_a_typo_is_noted_in_the_words_of_2_2(contract):
    assert notices(contract) == [("key_ignored", 16)]
    assert "Did you mean `isUnique`?" in str(contract.notices[0])


def test_the_connection_becomes_a_server_without_its_password(contract):
    [server] = contract.servers
    assert (server.type, server.settings["host"].written) == ("postgres", "db.example.com")
    assert "hunter2" not in repr(contract)
