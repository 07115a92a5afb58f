from decimal import Decimal

from support import cli, write
from support.projects import Project, column, counts, warned

CLIENTS = [column("id", "integer"), column("segmento")]
ORDERS = [column("id"), column("cliente_id", "integer"), column("segmento")]


def joining(source):
    joins = {"c": {"source": source, "match": {"cliente_id": "id"}}}
    return Project(ORDERS, {"joins": joins, "columns": {"segmento": {"derive": "c.segmento"}}})


def test_a_join_keeps_unmatched_rows_and_follows_its_table():
    clients = Project(CLIENTS, "dedupe: {key: id}", name="clientes")
    clients.load("id,segmento\n1,a\n,x\n,y\n", file="c.csv")
    orders = joining("silver.clientes")
    orders.load("id,cliente_id\no1,2\no2,1\no3,\n")
    assert (orders.values("segmento"), orders.run()["status"]) == ([None, "a", None], "unchanged")
    clients.load("id,segmento\n2,b\n", file="c.csv")
    orders.run()
    assert orders.values("segmento") == ["b", "a", None]


def test_a_joined_file_has_its_key_parsed_and_never_fans_out():
    write("c.csv", "ID;Segmento\n01;a\n")
    orders = joining("c.csv")
    orders.load("id,cliente_id\no1,1\n")
    assert orders.values("segmento") == ["a"]
    for rows, words in (("01;a\n1;b", "`1` more than once"), ("1;a\nx;b", "c.csv:3")):
        write("c.csv", f"ID;Segmento\n{rows}\n")
        assert words in orders.run(code=2)["message"]
    write("c.csv", "ID;Segmentos\n1;a\n")
    assert "Did you mean `Segmentos`?" in orders.run(code=2)["message"]


def child_of(target):
    return [column("id", "integer"), column("cliente_id", "integer", relationships=[{"to": target}])]


def test_an_orphan_is_invalid_until_its_parent_arrives():
    clients, orders = Project(CLIENTS, name="clientes"), Project(child_of("clientes.odcs.yaml#clientes.id"))
    assert warned(orders.load("id,cliente_id\n1,1\n2,2\n3,\n"), "foreignKey", "not run")
    clients.load("id,segmento\n1,a\n1,b\n", file="1.csv")
    assert (counts(orders.run()), orders.blame()) == ((3, 2, 1, 0, 0), {3: ["cliente_id.foreignKey"]})
    clients.load("id,segmento\n2,a\n", file="2.csv")
    assert counts(orders.run()) == (3, 3, 0, 0, 0)


def test_a_key_into_the_same_table_is_judged_on_the_whole():
    project = Project(child_of("t.id"))
    project.load("id,cliente_id\n1,2\n2,\n", file="1.csv")
    assert "foreignKey" in project.load("id,cliente_id\n3,9\n", file="2.csv", code=1)["message"]


def test_sql_keeps_each_rows_identity_and_what_it_omits_is_dropped():
    query = """
        with kept as (select preco_unitario, lower(status) as status, _line as place from bronze where status <> 'x')
        select status, place, try_cast(preco_unitario as decimal(9, 3)) as n from kept"""
    columns = [column("status"), column("place", "integer"), column("n", "decimal(9,3)", required=True)]
    project = Project(columns, {"sql": query, "columns": {"n": {"decimal_mark": ","}}})
    project.load("Status;Preço Unitário\nPAGO;1.299\nx;1\nOK;abc\nshort\nOK;2\n")
    assert [tuple(row.values()) for row in project.silver()] == [("pago", 2, Decimal("1.299")), ("ok", 6, 2)]
    assert project.blame() == {3: ["sql"], 4: ["n.required"], 5: ["row"]}
    assert (
        project.rejects()[0] | {"outcome": "dropped", "raw": {"Status": "x", "Preço Unitário": "1"}}
        == project.rejects()[0]
    )


def test_sql_with_a_star_still_notices_a_rename():
    project = Project([column("id"), column("status")], "sql: select * replace (lower(status) as status) from bronze")
    project.load("id,status\n1,PAGO\n", file="1.csv")
    assert project.values("status") == ["pago"]
    assert "`estado`" in project.load("id,estado\n2,PAGO\n", file="2.csv", code=1)["message"]


def test_a_folder_runs_in_order_and_holds_back_what_reads_a_halted_table():
    sales = Project([column("uf"), column("v", "decimal(9,2)", required=True)], "source: {path: v*.csv}", name="vendas")
    query = "select uf, sum(v) as total from silver.vendas group by uf order by uf"
    gold = Project(
        [column("uf"), column("total", "decimal(18,2)", maximum=100)], {"source": {"query": query}}, name="a_gold"
    )
    write("v1.csv", "uf;v\nSP;1,50\nSP;2\nMG;500\n")
    write("other.yaml", "{{ not ours")

    def run(code):
        finished = cli("run", ".", "--format", "json")
        assert finished.code == code
        return [(each["table"], each["status"]) for each in finished.json["tables"]]

    assert run(0) == [("vendas", "published"), ("a_gold", "published")]
    assert (gold.silver(), gold.blame()) == ([{"uf": "SP", "total": Decimal("3.50")}], {1: ["total.maximum"]})
    assert run(0) == [("vendas", "unchanged"), ("a_gold", "unchanged")]
    write("v2.csv", "uf;v\nSP;1\n")
    write("v3.csv", "uf;valor\nSP;1\n")
    assert (run(1), gold.values("total")) == ([("vendas", "halted"), ("a_gold", "halted")], [Decimal("3.50")])
    sales.command("runs", "discard")
    assert (run(0), gold.values("total")) == ([("vendas", "unchanged"), ("a_gold", "published")], [Decimal("4.50")])


def test_pipelines_that_read_one_another_are_refused():
    for name, other in ("ab", "ba"):
        Project([column("x")], {"source": {"query": f"from silver.{other}"}}, name=name)
    assert "one another" in cli("run", ".").err


def test_a_rollback_holds_a_change_in_a_joined_file():
    write("c.csv", "id;segmento\n1;a\n")
    orders = joining("c.csv")
    orders.load("id,cliente_id\no1,1\n")
    write("c.csv", "id;segmento\n1;wrong\n")
    orders.run()
    orders.command("rollback")
    assert (orders.run()["status"], orders.values("segmento")) == ("unchanged", ["a"])
    write("c.csv", "id;segmento\n1;right\n")
    orders.run()
    assert orders.values("segmento") == ["right"]
