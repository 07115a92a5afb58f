"""One project, built once by real dbt."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from support import write
from support.producers import contract_for, dbt, doubts, place

from lastro.contract.types import DataType
from lastro.evolution.dbt_impact import consumers
from lastro.evolution.producer import delivered
from lastro.messages import LastroError

PROJECT = {
    "dbt_project.yml": "{name: loja, version: '1.0', profile: loja}",
    "profiles.yml": "loja: {target: ci, outputs: {ci: {type: duckdb, path: loja.duckdb}}}",
    "seeds/ufs.csv": "uf,nome\nSP,São Paulo\n",
    "models/schema.yml": """
        sources: [{name: raw, schema: raw, tables: [{name: pedidos, columns: [{name: documented}]}, {name: lojas}]}]
        models: [{name: vendas, columns: [{name: id}, {name: valor}]}]
        exposures:
          - {name: painel, type: dashboard, owner: {name: Ana}, depends_on: ["ref('receita')"]}
          - {name: mapa, type: dashboard, owner: {name: Ana}, depends_on: ["ref('por_uf')"]}
    """,
    "models/vendas.sql": """

        {{ config(
            materialized='table'
        ) }}
        {# not compiled #}
        select
            id,
            {% for name in ['uf', 'loja'] %}
            {{ name }},
            {% endfor %}
            cast(valor as decimal(12, 2)) as valor_total
        from {{ source('raw', 'pedidos') }}
    """,
    "models/passo.sql": """\
        {{ config(materialized='ephemeral') }}
        with base as (select * from {{ source('raw', 'pedidos') }})
        select id,
            valor as preco
        from base
    """,
    "models/itens.sql": "with final as (select * from {{ ref('passo') }}) select * from final",
    "models/copia.sql": "select\n* from {{ source('raw', 'pedidos') }}",
    "models/largas.sql": "select * exclude (loja) from {{ ref('vendas') }} join {{ ref('ufs') }} using (uf)",
    "models/receita.sql": "select uf, sum(valor_total) as total from {{ ref('largas') }} group by 1",
    "models/por_uf.sql": "select uf, count(*) as n from {{ ref('vendas') }} group by uf",
    "models/grandes.sql": "with v as (select * from {{ ref('vendas') }}) select id from v where VALOR_TOTAL > 100",
    "models/outras.sql": "select l.valor_total from {{ source('raw', 'lojas') }} l, {{ ref('vendas') }} v",
    "models/todas.sql": "select 0 as v union all select valor_total from {{ ref('vendas') }}",
    "models/movida.sql": "{{ config(alias='fct_movida') }} select 1 as id",
    "models/desligada.sql": "{{ config(enabled=false) }} select 1 as id",
    "models/programa.py": "def model(dbt, session):\n    return session.sql('select 1 as id')",
    "snapshots/historia.sql": """
        {% snapshot historia %}
        {{ config(target_schema='main', unique_key='id', strategy='check', check_cols='all') }}
        select * from {{ ref('itens') }}
        {% endsnapshot %}
    """,
}
BUILT = ["vendas", "itens", "copia", "largas", "receita", "por_uf", "grandes", "todas", "ufs", "historia"]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbt")
    for name, text in PROJECT.items():
        write(folder / name, text)
    with closing(duckdb.connect(folder / "loja.duckdb")) as connection:
        connection.execute(
            "CREATE SCHEMA raw; CREATE TABLE raw.pedidos (id int, uf text, loja int, valor double);"
            "CREATE TABLE raw.lojas (valor_total double)"
        )
    dbt(folder, "build")
    return folder


@pytest.fixture
def project(built):
    return shutil.copytree(built, Path("loja"))


def table(source, name, **contract):
    delivery = delivered(str(source), [contract_for(name, **contract)])
    assert doubts(delivery) == []
    return delivery.tables["shop", name]


@pytest.mark.parametrize("source", ["loja", "loja/target/manifest.json"])
def test_an_alias_is_a_rename_on_its_own_line_whatever_is_documented(project, source):
    vendas = table(source, "vendas")
    assert [(column.name, column.location.line) for column in vendas.columns] == [
        ("id", 8),
        ("uf", 9),
        ("loja", 9),
        ("valor_total", 12),
    ]
    assert vendas.columns[-1].type == DataType("decimal", precision=12, scale=2)
    assert vendas.gone["valor"].renamed_to == "valor_total"
    assert Path(vendas.gone["valor"].location.path) == Path("loja/models/vendas.sql")


def test_a_rename_further_up_points_at_the_model_that_made_it(project):
    gone = table(project, "itens").gone["valor"]
    assert (gone.renamed_to, *place(gone.location)) == ("preco", "passo.sql", 4)


def test_a_column_that_the_contract_has_is_no_new_name(project):
    assert table(project, "itens", columns=("valor", "preco")).gone == {}


def test_what_only_a_run_can_tell_is_unresolved(project):
    delivery = delivered("loja", [contract_for("copia", "programa", "never")])
    assert delivery.tables == {}
    assert doubts(delivery) == [
        ("copia", "unknown_star", "copia.sql", 2),
        ("programa", "python_model", "programa.py", 1),
    ]


def test_the_columns_are_those_that_dbt_built(project):
    dbt(project, "docs", "generate")
    found = [delivered(source, [contract_for(*BUILT)]).tables for source in ("loja", "loja/loja.duckdb")]
    compiled, real = ({key: [column.name for column in its.columns] for key, its in each.items()} for each in found)
    assert len(real) == len(BUILT)
    assert compiled == real


def test_a_model_that_no_longer_builds_its_table(project):
    moved, disabled, ephemeral = (table(project, name) for name in ("movida", "desligada", "passo"))
    assert (moved.columns, moved.renamed_to) == (None, "fct_movida")
    assert (disabled.columns, disabled.renamed_to, ephemeral.columns) == (None, None, None)


def test_an_uncompiled_manifest_says_what_to_run(project):
    shutil.rmtree(project / "target")
    with pytest.raises(LastroError, match="Run `dbt compile` there"):
        table(project, "vendas")
    dbt(project, "parse")
    with pytest.raises(LastroError, match=r"no compiled SQL for the model `vendas`\. Run `dbt compile`"):
        table(project, "vendas")
    assert ("model", "por_uf", None) in consumers(project, contract_for("vendas").tables[0], "valor_total")


def test_a_manifest_older_than_the_model_is_refused(project):
    write(project / "models/vendas.sql", "select 1 as id")
    with pytest.raises(LastroError, match=r"vendas\.sql:1: .* Run `dbt compile` again"):
        table(project, "largas")


def test_a_manifest_away_from_its_project(built):
    shutil.copy(built / "target/manifest.json", "manifest.json")
    assert Path(table("manifest.json", "vendas").gone["valor"].location.path) == Path("models/vendas.sql")


@pytest.mark.parametrize(
    ("compiled", "reason", "file"),
    [
        ('select valor from "loja"."main"."vendas"', "stale_name", "vendas.sql"),
        ("select columns('.*') from vendas", "opaque_query", "por_uf.sql"),
        ("select from from", "unreadable_model", "por_uf.sql"),
    ],
)
def test_a_model_that_cannot_be_followed_is_never_passed(built, compiled, reason, file):
    manifest = json.loads((built / "target/manifest.json").read_bytes())
    manifest["nodes"]["model.loja.por_uf"]["compiled_code"] = compiled
    delivery = delivered(str(write("manifest.json", json.dumps(manifest))), [contract_for("por_uf")])
    assert [doubt[:3] for doubt in doubts(delivery)] == [("por_uf", reason, file)]


@pytest.mark.parametrize("content", ["{", "[]", json.dumps({"metadata": {}, "results": []})])
def test_another_file_is_no_manifest(content):
    with pytest.raises(LastroError, match="not a dbt manifest"):
        table(write("run_results.json", content), "vendas")


def fed(built, name, column):
    return set(consumers(built / "target/manifest.json", contract_for(name).tables[0], column))


def test_a_column_is_followed_through_stars_filters_and_unions(built):
    assert fed(built, "vendas", "valor_total") == {
        ("model", "largas", "valor_total"),
        ("model", "receita", "total"),
        ("model", "grandes", None),
        ("model", "todas", "v"),
        ("exposure", "painel", None),
    }


def test_a_source_is_followed_through_an_ephemeral_model(built):
    assert fed(built, "pedidos", "valor") >= {
        ("model", "copia", "valor"),
        ("model", "passo", "preco"),
        ("model", "itens", "preco"),
        ("model", "historia", "preco"),
        ("model", "receita", "total"),
    }
    assert fed(built, "pedidos", "loja") == {("model", "copia", "loja"), ("model", "vendas", "loja")}


def test_a_join_key_puts_the_whole_model_at_stake(built):
    assert {("model", "largas", None), ("model", "receita", None)} <= fed(built, "ufs", "uf")


def test_a_whole_table_has_all_that_is_downstream(built):
    assert fed(built, "largas", None) == {("model", "receita", None), ("exposure", "painel", None)}
    assert fed(built, "never", None) == set()
