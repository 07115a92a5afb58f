import pytest
from support import write
from support.changes import VALOR, custom, document, save

import lastro

CREATE = "CREATE TABLE vendas (id varchar(20), valor numeric(12,2) NOT NULL);\n"


def after(statement, *contracts):
    write("migrations/1.sql", CREATE + statement)
    files = [save(f"{at}.json", each) for at, each in enumerate(contracts or [document(VALOR)])]
    changes = lastro.diff(*files, producer="migrations", dialect="postgres").changes
    return [(change.rule, change.response, change.line) for change in changes]


@pytest.mark.parametrize(
    ("statement", "rule", "response"),
    [
        ("ALTER TABLE vendas DROP COLUMN valor", "column-removed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE text", "type-changed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE numeric(8,2)", "type-narrowed", "block"),
        ("ALTER TABLE vendas ALTER valor TYPE numeric(18,2)", "type-widened", "warn"),
        ("ALTER TABLE vendas ALTER valor DROP NOT NULL", "required-removed", "block"),
        ("ALTER TABLE vendas ADD cupom text", "column-added", "notice"),
        ("ALTER TABLE vendas RENAME TO pedidos", "table-renamed", "block"),
        ("DROP TABLE vendas", "table-removed", "block"),
    ],
)
def test_a_migration_is_one_finding_at_its_line(statement, rule, response):
    assert after(statement) == [(rule, response, 2)]


def test_a_logical_type_is_kept_by_any_of_its_spellings():
    assert after("ALTER TABLE vendas ALTER id TYPE text") == []


@pytest.mark.parametrize("contract", [document(VALOR, status="draft"), document(VALOR | custom(criticality="low"))])
def test_a_draft_or_a_low_column_only_warns(contract):
    assert after("ALTER TABLE vendas DROP COLUMN valor", contract) == [("column-removed", "warn", 2)]


def test_each_major_version_is_held_to_its_own_promises():
    second = document(VALOR | {"name": "total"}, version="2.0.0")
    assert after("ALTER TABLE vendas RENAME valor TO total", document(VALOR), second) == [
        ("column-renamed", "block", 2)
    ]
