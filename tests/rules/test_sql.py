import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlglot import exp
from support import ROOT

from lastro.engines.duckdb import DuckDB
from lastro.messages import LastroError
from lastro.rules import sql
from lastro.rules.placeholders import filled


def test_every_template_in_the_source_parses_and_has_a_value_for_each_hole():
    sources = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "src").rglob("*.py"))
    calls = [node for tree in sources for node in ast.walk(tree) if isinstance(node, ast.Call)]
    uses = [
        each
        for each in calls
        if getattr(each.func, "attr", "") == "template" and isinstance(each.args[0], ast.Constant)
    ]
    assert uses
    for use in uses:
        shape, given = use.args[0].value, {keyword.arg for keyword in use.keywords}
        holes = {hole.name for hole in sql._parsed(shape).find_all(exp.Placeholder)}
        assert None in given or holes == given, shape


@pytest.fixture(scope="module")
def engine():
    with DuckDB() as opened:
        yield opened


@given(st.text("a'\"\\%:{}$;-\n\0é"), st.text("a'\"\\%:{}$;-\n é", min_size=1))
def test_any_text_is_a_value_or_a_name_and_never_sql(engine, value, name):
    query = sql.select([sql.column(name)], sql.select([sql.named(sql.literal(value), name)]))

    assert engine.fetch(query) == [(value,)]


def test_a_part_keeps_its_meaning_beside_an_operator(engine):
    total = sql.template(":a + :b", a=1, b=2)

    assert engine.fetch(sql.select([sql.template(":a * :b - :c", a=total, b=total, c=-1)])) == [(10,)]


TABLE = exp.Table(this=sql.name('a"t'), db=sql.name("s"))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select {property} from ${object}", 'select "it\'s" from "s"."a""t"'),
        ('from "{schema}"."{table}"', 'from "s"."a""t"'),
        ("from '{model}'", 'from "s"."a""t"'),
        ("where n = '{column}' and j = '{\"a\": 1}'", "where n = 'it''s' and j = '{\"a\": 1}'"),
        ('select "it\'s", {field} -- {catalog}', 'select "it\'s", "it\'s" -- {catalog}'),
    ],
)
def test_placeholders_become_names(query, expected):
    assert filled(query, "duckdb", TABLE, sql.column("it's"), TABLE) == expected


def test_a_column_placeholder_needs_a_column():
    with pytest.raises(LastroError, match="stands for nothing"):
        filled("select {property}", "duckdb", TABLE, None, TABLE)
