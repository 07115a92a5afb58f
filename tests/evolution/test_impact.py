import json
from xml.etree import ElementTree

import pytest
from support import cli, write
from support.changes import VALOR, commit, compared, custom, document, line_with, save
from support.checking import column, table

import lastro


@pytest.fixture
def renamed():
    listed = [{"name": "Painel", "columns": ["valor"], "contact": "#bi"}, {"name": "CRM", "columns": ["id"]}, "Fisco"]
    save("vendas.json", document(VALOR, **custom(consumers=listed)))
    write("vendas.pipeline.yaml", "contract: vendas.json\ncolumns: {imposto: {derive: valor * 0.1}}")
    joins = "contract: x.json\njoins: {v: {source: silver.vendas, match: {venda: id}}}\n"
    write("joins.pipeline.yaml", joins + "columns: {liquido: {derive: v.valor - 1}, outro: {derive: valor}}")
    write("joins-id.pipeline.yaml", joins)
    query = "with t as (select id, valor * 2 as dobro from silver.vendas) select id, sum(dobro) as total from t"
    write("sums.pipeline.yaml", f"contract: y.json\nsource:\n  query: {query} group by id")
    write("counts.pipeline.yaml", "contract: z.json\nsource:\n  query: select count(*) as n from silver.vendas")
    fields = [
        column("pago", relationships=[{"to": "../vendas.json#vendas.valor"}]),
        column("venda", relationships=[{"to": "../vendas.json#vendas.id"}]),
        column("taxa", transformSourceObjects=["silver.vendas"], transformLogic="valor / 100"),
    ]
    save("finance/caixa.json", document(id="caixa", schema=[table(*fields, name="caixa")]))
    commit()
    save("vendas.json", document(VALOR | {"name": "valor_total"}, **custom(consumers=listed)))


@pytest.mark.usefixtures("renamed")
def test_consumers_are_named_to_the_column():
    [change] = lastro.diff(against="HEAD").changes
    assert {(each.kind, each.name, each.column) for each in change.consumers} == {
        ("listed", "Painel (#bi)", None),
        ("listed", "Fisco", None),
        ("pipeline", "vendas.pipeline.yaml", "imposto"),
        ("pipeline", "joins.pipeline.yaml", "liquido"),
        ("pipeline", "sums.pipeline.yaml", "total"),
        ("contract", "caixa", "caixa.pago"),
        ("contract", "caixa", "caixa.taxa"),
    }


@pytest.mark.usefixtures("renamed")
def test_every_format_has_the_finding_and_the_exit_code():
    names = ("text", "github", "markdown", "sarif", "junit")
    done = {name: cli("diff", "--against", "HEAD", "--format", name) for name in names}
    line = line_with("vendas.json", "valor_total")
    assert all(each.code == 1 and "Painel" in each.out for each in done.values())
    assert done["text"].out.startswith(f"vendas.json:{line}: block: `vendas.valor` is renamed to `valor_total`.")
    assert done["github"].out.startswith(f"::error file=vendas.json,line={line},title=column-renamed::")
    assert "**What to do:** Use `valor_total` in place of `valor`." in done["markdown"].out
    assert [each["level"] for each in json.loads(done["sarif"].out)["runs"][0]["results"]] == ["error"]
    assert ElementTree.fromstring(done["junit"].out).get("failures") == "1"


def test_wording_is_shown_side_by_side_and_stays_text():
    words = "<b>@all</b> | [see](x)\n# total"
    compared(document(column("a", description="Gross")), document(column("a", description=words), version="1.0.1"))
    assert "    old  Gross\n    new  <b>@all</b>" in cli("diff", "old", "new").out
    row = cli("diff", "old", "new", "--format", "markdown").out.splitlines()[-1]
    assert row.endswith(r"| Gross | &lt;b&gt;@<!-- -->all&lt;/b&gt; \| \[see\](x)<br>\# total |")
