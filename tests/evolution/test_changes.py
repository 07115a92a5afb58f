import pytest
from support import cli, write
from support.changes import VALOR, compared, custom, document, levels, rules, save
from support.checking import column, sql_rule, table
from support.contracts import dcs_text

import lastro


def of_column(old, new, **options):
    return compared(document({"name": "c", **old}), document({"name": "c", **new}), **options)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("decimal(6,2)", "DECIMAL(6, 2)", []),
        ("timestamptz", "timestamp with time zone", []),
        ("int4", "INTEGER", []),
        ("varchar(3)", "varchar(4)", ["type-widened"]),
        ("varchar(4)", "varchar(3)", ["type-narrowed"]),
        ("text", "varchar(100)", ["type-narrowed"]),
        ("decimal(6,2)", "decimal(8,2)", ["type-widened"]),
        ("decimal(6,2)", "decimal(6,3)", ["type-changed"]),
        ("decimal(6,2)", "double", ["type-changed"]),
        ("int", "decimal(12,2)", ["type-widened"]),
        ("bigint", "decimal(12,2)", ["type-changed"]),
        ("uint32", "int32", ["type-changed"]),
        ("text", "uuid", ["type-changed"]),
        ("timestamp", "timestamptz", ["type-changed"]),
        ("date", "timestamp", ["type-changed"]),
        ("array<bigint>", "array<int>", ["type-narrowed"]),
        ("struct<a int>", "struct<b int>", ["type-unclear"]),
        ("timestamp(6)", "timestamp(0)", ["type-unclear"]),
    ],
)
def test_physical_types(old, new, expected):
    assert rules(of_column({"physicalType": old}, {"physicalType": new})) == expected


@pytest.mark.parametrize(
    ("wrap", "path"),
    [
        (lambda inner: inner, "vendas.c"),
        (lambda inner: {"properties": [{"name": "uf", **inner}]}, "vendas.c.uf"),
        (lambda inner: {"items": {"properties": [{"name": "uf", **inner}]}}, "vendas.c[].uf"),
        (lambda inner: {"logicalType": "map", "map": {"key": {"logicalType": "string"}, "value": inner}}, "vendas.c{}"),
    ],
)
def test_allowed_values_at_any_depth(wrap, path):
    old = wrap({"enum": ["a", "b", "c"]})
    [change] = of_column(old, wrap({"enum": ["a", "b"]})).changes
    assert (change.rule, change.level, change.path, change.breaks) == ("value-removed", "breaking", path, ("writers",))
    assert of_column(old, wrap({"enum": ["c", "b", "a"]})).changes == ()


def test_a_table_that_is_removed_or_renamed_fails_the_command():
    orders, refunds = table(VALOR, name="orders"), table(column("motivo"), name="refunds")
    save("old.json", document(schema=[orders, refunds]))
    for schema, rule in (([orders], "table-removed"), ([orders, refunds | {"name": "returns"}], "table-renamed")):
        done = cli("diff", "old.json", save("new.json", document(schema=schema)), "--format", "json")
        assert (done.code, [change["rule"] for change in done.json["changes"]]) == (1, [rule])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([VALOR | {"id": "v"}, column("uf")], [column("uf"), VALOR | {"id": "v", "name": "x"}], ["column-renamed"]),
        ([VALOR], [VALOR | {"name": "total", "physicalName": "valor"}], ["column-renamed"]),
        ([VALOR], [VALOR | {"name": "preco"}], ["column-renamed"]),
        ([VALOR], [VALOR | {"physicalName": "valor"}], []),
        ([VALOR], [column("nota", "string")], ["column-removed", "column-added"]),
        ([VALOR | {"id": "a"}], [VALOR | {"id": "b", "name": "x"}], ["column-removed", "required-column-added"]),
        (
            [column("a", id="1"), column("b", id="2")],
            [column("b", id="1"), column("a", id="2")],
            ["column-renamed"] * 2,
        ),
    ],
)
def test_how_a_rename_is_recognised(old, new, expected):
    assert rules(compared(document(*old), document(*new))) == expected


def test_what_refers_to_a_renamed_column_follows_it_without_a_finding():
    def version(name):
        twins = {"metric": "duplicateValues", "arguments": {"properties": ["id", name]}, "mustBe": 0}
        own = column(name, "timestamp", primaryKey=True, relationships=[{"to": "dias.dia"}])
        vendas = table(column("id"), own, name="vendas", quality=[twins, sql_rule(f"select count({name}) from x")])
        itens = table(column("quando", relationships=[{"to": f"vendas.{name}"}]), name="itens")
        fresh = {"property": "latency", "value": 1, "element": f"vendas.{name}"}
        return document(schema=[vendas, itens], slaProperties=[fresh])

    assert rules(compared(version("criado"), version("criado_em"))) == ["column-renamed"]


def test_another_version_of_the_standard_is_no_change():
    members = [{"username": "ana", "role": "Owner"}]
    old = document(
        column("n", "number", options={"minimum": 0, "exclusiveMinimum": True}),
        column("uf", "string", quality=[{"rule": "validValues", "validValues": ["MG", "SP"]}]),
        column("em", "date", "timestamp", quality=[sql_rule("SELECT count(*)\nFROM ${object};")]),
        column("o", "object", options={"required": ["a"]}, properties=[column("a")]),
        apiVersion="v3.0.2",
        team=members,
        slaDefaultElement="vendas.em",
        slaProperties=[{"property": "ly", "value": 1, "unit": "d"}],
    )
    new = document(
        column("o", "object", properties=[column("a", required=True)]),
        column("em", "timestamp", "timestamp", quality=[sql_rule("select COUNT(*) from {object}")]),
        column("uf", "string", enum=[{"value": "SP"}, {"value": "MG"}], required=False),
        column("n", "number", options={"exclusiveMinimum": 0.0}),
        team={"members": members},
        slaProperties=[{"property": "latency", "value": 24, "unit": "h", "element": "em"}],
    )
    result = compared(old, new)
    assert (result.changes, result.status, result.required_bump) == ((), "passed", "none")


@pytest.mark.parametrize("setting", [{"x-team": 1}, {"requird": True}, custom(shard="a"), {"transformLogic": "a + b"}])
def test_what_is_not_understood_is_risky(setting):
    assert [change.level for change in of_column({}, setting).changes if change.rule != "version-bump"] == ["risky"]


def test_a_bound_that_makes_no_sense_is_not_understood():
    old, new = ({"logicalType": "integer", "logicalTypeOptions": {"minimum": limit}} for limit in (1, "many"))
    assert rules(of_column(old, new)) == ["unknown-change"]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ({"availability": "99.9%"}, {"availability": "99.5%"}, "sla-loosened"),
        ({"retention": "3y"}, {"retention": "1y"}, "sla-loosened"),
        ({"frequency": "1d"}, {}, "sla-loosened"),
        ({"endOfLife": "2030-01-01"}, {"endOfLife": "2028-01-01"}, "sla-loosened"),
        ({"timeOfAvailability": "09:00"}, {"timeOfAvailability": "10:00"}, "unknown-change"),
    ],
)
def test_service_levels(old, new, rule):
    assert rules(compared(document(**levels(**old)), document(**levels(**new)))) == [rule]


def test_a_servers_password_is_not_repeated():
    old, new = (document(servers=[{"server": "p", "type": "postgres", "password": word}]) for word in ("s3cr", "s3cs"))
    result = compared(old, new)
    assert rules(result) == ["server-changed"]
    assert "s3c" not in str(result.to_dict())


def test_a_conversion_from_the_data_contract_specification_is_no_change():
    old = write("old.yaml", dcs_text("models: {vendas: {fields: {id: {type: string, title: Id, maxLength: 9}}}}"))
    fields = table(column("id", "string", options={"maxLength": 9}), name="vendas")
    new = save("new.json", document(schema=[fields], team={"name": "sales"}, status=None))
    assert lastro.diff(old, new).changes == ()


@pytest.mark.parametrize(("key", "old", "new"), [("precision", 10, 5), ("scale", 2, 0), ("pii", True, False)])
def test_a_custom_property_that_only_another_format_reads_is_not_passed(key, old, new):
    assert rules(of_column(custom(**{key: old}), custom(**{key: new}))) == ["unknown-change"]


@pytest.mark.parametrize(("port", "expected"), [(5432, []), (6432, ["table-moved"])])
def test_stating_the_usual_port_moves_nothing(port, expected):
    server = {"server": "prod", "type": "postgres", "host": "db", "database": "loja"}
    assert rules(compared(document(servers=[server]), document(servers=[server | {"port": port}]))) == expected
